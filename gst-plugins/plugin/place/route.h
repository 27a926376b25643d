/* A recorded route, from a GPX file. It is reference counted, and never changes. */
#pragma once

#include <agriseg/record.h>

typedef GArray Route;

/* Reads the track points and route points that have a time. */
Route *route_load (const char *path, GError **error);

/* Interpolates between two points of one segment. Before the first point, after the last and
 * between segments, there is no location. @time is as in AgsRecord. */
AgsLocation route_locate (const Route *route, gint64 time);

/* As in AgsRecord; 0 if @text is not an ISO 8601 time. Without @zone, it must have its own. */
gint64 time_from_text (const char *text, GTimeZone *zone);
gint64 time_from_date (GDateTime *date);

/* Sets *@number if all of @text, but for spaces around it, is one that lies within ±@limit. */
gboolean number_from_text (const char *text, double limit, double *number);

#define MAX_ALTITUDE 1e6
