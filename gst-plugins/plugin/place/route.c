#include "place/route.h"

#include <expat.h>

#include <string.h>

#define NAMESPACE_END ' '

typedef struct {
  gint64 time;
  AgsLocation location;
  guint segment;
} Point;

typedef struct {
  XML_Parser parser;
  Route *route;
  GTimeZone *utc;
  GString *text;
  Point point;
  int depth, point_depth; /* the latter is 0 outside a point */
  const char *problem;
} Reader;

gint64
time_from_date (GDateTime *date)
{
  return MAX (g_date_time_to_unix (date) * G_USEC_PER_SEC + g_date_time_get_microsecond (date), 0);
}

gint64
time_from_text (const char *text, GTimeZone *zone)
{
  g_autoptr (GDateTime) date = g_date_time_new_from_iso8601 (text, zone);

  return date ? time_from_date (date) : 0;
}

gboolean
number_from_text (const char *text, double limit, double *number)
{
  char *end;
  double value = g_ascii_strtod (text, &end);

  if (end == text || end[strspn (end, " \t\r\n")] || !(fabs (value) <= limit))
    return FALSE;
  *number = value;
  return TRUE;
}

static const char *
local_name (const char *name)
{
  const char *end = strrchr (name, NAMESPACE_END);

  return end ? end + 1 : name;
}

static void
give_up (Reader *reader, const char *problem)
{
  reader->problem = problem;
  XML_StopParser (reader->parser, XML_FALSE);
}

static void
begin_point (Reader *reader, const char **attributes)
{
  AgsLocation *location = &reader->point.location;

  reader->point_depth = reader->depth;
  reader->point.time = 0;
  *location = AGS_NO_LOCATION;
  for (; *attributes; attributes += 2)
    if (g_str_equal (attributes[0], "lat"))
      number_from_text (attributes[1], 90, &location->latitude);
    else if (g_str_equal (attributes[0], "lon"))
      number_from_text (attributes[1], 180, &location->longitude);
  if (isnan (location->latitude) || isnan (location->longitude))
    give_up (reader, "a point's lat and lon are not degrees");
}

static void
on_start (void *data, const char *full_name, const char **attributes)
{
  Reader *reader = data;
  const char *name = local_name (full_name);

  g_string_truncate (reader->text, 0);
  if (++reader->depth == 1 && !g_str_equal (name, "gpx"))
    give_up (reader, "it is XML, but not GPX");
  else if (g_str_equal (name, "trkseg") || g_str_equal (name, "rte"))
    reader->point.segment++;
  else if (g_str_equal (name, "trkpt") || g_str_equal (name, "rtept"))
    begin_point (reader, attributes);
}

static void
on_text (void *data, const char *text, int length)
{
  g_string_append_len (((Reader *) data)->text, text, length);
}

static void
on_end (void *data, const char *full_name)
{
  Reader *reader = data;
  const char *name = local_name (full_name);
  g_autofree char *text = g_strstrip (g_strdup (reader->text->str));

  if (reader->point_depth && reader->depth == reader->point_depth + 1 && *text) {
    if (g_str_equal (name, "ele"))
      number_from_text (text, MAX_ALTITUDE, &reader->point.location.altitude);
    else if (g_str_equal (name, "time") &&
        !(reader->point.time = time_from_text (text, reader->utc)))
      give_up (reader, "a point's time is not an ISO 8601 time after 1970");
  } else if (reader->depth == reader->point_depth) {
    if (reader->point.time)
      g_array_append_val (reader->route, reader->point);
    reader->point_depth = 0;
  }
  g_string_truncate (reader->text, 0);
  reader->depth--;
}

static int
compare_times (gconstpointer left, gconstpointer right)
{
  const Point *a = left, *b = right;

  return (a->time > b->time) - (a->time < b->time);
}

static gboolean
parse (Route *route, const char *text, gsize size, GError **error)
{
  g_autoptr (GTimeZone) utc = g_time_zone_new_utc ();
  g_autoptr (GString) content = g_string_new (NULL);
  Reader reader = { XML_ParserCreateNS (NULL, NAMESPACE_END), route, utc, content };

  XML_SetUserData (reader.parser, &reader);
  XML_SetElementHandler (reader.parser, on_start, on_end);
  XML_SetCharacterDataHandler (reader.parser, on_text);

  gboolean parsed = XML_Parse (reader.parser, text, (int) MIN (size, G_MAXINT), TRUE);

  if (!parsed)
    g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "line %lu: %s",
        (gulong) XML_GetCurrentLineNumber (reader.parser),
        reader.problem ? reader.problem : XML_ErrorString (XML_GetErrorCode (reader.parser)));
  else if (route->len == 0)
    g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "it has no track point with a time");
  XML_ParserFree (reader.parser);
  return parsed && route->len > 0;
}

Route *
route_load (const char *path, GError **error)
{
  g_autoptr (GArray) route = g_array_new (FALSE, FALSE, sizeof (Point));
  g_autofree char *text = NULL;
  gsize size;

  if (!g_file_get_contents (path, &text, &size, error) || !parse (route, text, size, error)) {
    g_autofree char *name = g_filename_display_name (path);

    g_prefix_error (error, "Cannot read the route %s: ", name);
    return NULL;
  }
  g_array_sort (route, compare_times);
  return g_steal_pointer (&route);
}

AgsLocation
route_locate (const Route *route, gint64 time)
{
  const Point *points = (const Point *) route->data;
  guint low = 0, high = route->len;

  while (low < high) {
    guint middle = low + (high - low) / 2;

    if (points[middle].time < time)
      low = middle + 1;
    else
      high = middle;
  }
  if (low < route->len && points[low].time == time)
    return points[low].location;
  if (low == 0 || low == route->len || points[low - 1].segment != points[low].segment)
    return AGS_NO_LOCATION;

  AgsLocation from = points[low - 1].location, to = points[low].location;
  double share =
      (double) (time - points[low - 1].time) / (double) (points[low].time - points[low - 1].time);

  /* The remainders take the short way across the 180th meridian. */
  return (AgsLocation){ from.latitude + share * (to.latitude - from.latitude),
    remainder (from.longitude + share * remainder (to.longitude - from.longitude, 360), 360),
    from.altitude + share * (to.altitude - from.altitude) };
}
