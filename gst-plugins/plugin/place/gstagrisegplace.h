/* When and where each frame was taken: the properties `start-time`, `location` and `gpx`, and what
 * the stream itself says. */
#pragma once

#include "place/route.h"

#include <gst/agriseg/gstagrisegmeta.h>
#include <gst/base/gstbasetransform.h>

#define GST_AGRISEG_PLACE_N_PROPERTIES 3

/* Zeroed at first, and under the element's object lock. */
typedef struct {
  char *texts[GST_AGRISEG_PLACE_N_PROPERTIES];
  GError *errors[GST_AGRISEG_PLACE_N_PROPERTIES];
  gint64 start_time;
  AgsLocation location; /* if its text is set */
  Route *route;
} GstAgrisegPlace;

void gst_agriseg_place_install (GObjectClass *klass, guint first_id);

/* @index counts from the first id. A bad value is an error when the element starts. While it plays,
 * a bad value gives a warning and unsets the property, as the old one would place frames wrongly.
 */
void gst_agriseg_place_set_property (
    GstAgrisegPlace *self, GstElement *element, guint index, const GValue *value);
void gst_agriseg_place_get_property (
    GstAgrisegPlace *self, GstElement *element, guint index, GValue *value);

/* Posts an error and returns FALSE if a property has a bad value. */
gboolean gst_agriseg_place_check (GstAgrisegPlace *self, GstElement *element);

void gst_agriseg_place_clear (GstAgrisegPlace *self);

/* Sets the time and location in @buffer's meta. The first element to do so reads the stream; later
 * ones change only what their own properties say. */
void gst_agriseg_place_frame (
    GstAgrisegPlace *self, GstBaseTransform *element, GstBuffer *buffer, gboolean live);
