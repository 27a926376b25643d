#include "place/gstagrisegplace.h"

#include "base/gstagrisegcommon.h"
#include "base/gstagrisegtiming.h"
#include "place/gstagrisegtags.h"

enum {
  START_TIME,
  LOCATION,
  GPX,
};

void
gst_agriseg_place_install (GObjectClass *klass, guint first_id)
{
  static const char *const properties[GST_AGRISEG_PLACE_N_PROPERTIES][2] = {
    [START_TIME] = { "start-time",
        "When the video began, such as 2025-06-01T09:30:00Z (unset = from the stream)" },
    [LOCATION] = { "location",
        "Where the camera is now: LATITUDE,LONGITUDE[,ALTITUDE] (unset = from the stream)" },
    [GPX] = { "gpx", "A GPX file, on whose route each frame is placed by its time" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (properties); i++)
    g_object_class_install_property (klass, first_id + i,
        g_param_spec_string (properties[i][0], NULL, properties[i][1], NULL,
            G_PARAM_READWRITE | GST_PARAM_MUTABLE_PLAYING));
}

static gint64
parse_start_time (const char *text, GError **error)
{
  gint64 time = time_from_text (text, NULL);

  if (!time)
    g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
        "start-time is a time with its zone, such as 2025-06-01T11:30:00+02:00, not \"%s\"", text);
  return time;
}

static AgsLocation
parse_location (const char *text, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (text, ",", 3);
  AgsLocation location = AGS_NO_LOCATION;

  if (g_strv_length (parts) < 2 || !number_from_text (parts[0], 90, &location.latitude) ||
      !number_from_text (parts[1], 180, &location.longitude) ||
      (parts[2] && !number_from_text (parts[2], MAX_ALTITUDE, &location.altitude)))
    g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
        "location is LATITUDE,LONGITUDE[,ALTITUDE] in degrees and metres, not \"%s\"", text);
  return location;
}

void
gst_agriseg_place_set_property (
    GstAgrisegPlace *self, GstElement *element, guint index, const GValue *value)
{
  const char *text = g_value_get_string (value);
  gboolean given = text && *text;
  g_autoptr (GError) error = NULL;
  gint64 start_time = given && index == START_TIME ? parse_start_time (text, &error) : 0;
  AgsLocation location =
      given && index == LOCATION ? parse_location (text, &error) : AGS_NO_LOCATION;
  Route *route = given && index == GPX ? route_load (text, &error) : NULL;

  GST_OBJECT_LOCK (element);
  g_free (self->texts[index]);
  self->texts[index] = given && !error ? g_strdup (text) : NULL;
  g_clear_error (&self->errors[index]);
  if (GST_STATE (element) <= GST_STATE_READY)
    self->errors[index] = g_steal_pointer (&error);
  if (index == START_TIME) {
    self->start_time = start_time;
  } else if (index == LOCATION) {
    self->location = location;
  } else {
    g_clear_pointer (&self->route, g_array_unref);
    self->route = route;
  }
  GST_OBJECT_UNLOCK (element);

  if (error)
    GST_ELEMENT_WARNING (element, RESOURCE, SETTINGS, ("%s", error->message), (NULL));
}

void
gst_agriseg_place_get_property (
    GstAgrisegPlace *self, GstElement *element, guint index, GValue *value)
{
  GST_OBJECT_LOCK (element);
  g_value_set_string (value, self->texts[index]);
  GST_OBJECT_UNLOCK (element);
}

gboolean
gst_agriseg_place_check (GstAgrisegPlace *self, GstElement *element)
{
  g_autoptr (GError) error = NULL;

  GST_OBJECT_LOCK (element);
  for (int i = 0; i < GST_AGRISEG_PLACE_N_PROPERTIES && !error; i++)
    if (self->errors[i])
      error = g_error_copy (self->errors[i]);
  GST_OBJECT_UNLOCK (element);

  if (error)
    gst_agriseg_post_error (element, error);
  return !error;
}

void
gst_agriseg_place_clear (GstAgrisegPlace *self)
{
  for (int i = 0; i < GST_AGRISEG_PLACE_N_PROPERTIES; i++) {
    g_free (self->texts[i]);
    g_clear_error (&self->errors[i]);
  }
  g_clear_pointer (&self->route, g_array_unref);
}

/* 0 if either is unknown. */
static gint64
time_in_video (gint64 start_time, GstBaseTransform *element, GstBuffer *buffer)
{
  GstClockTime offset = gst_agriseg_stream_time (&element->segment, buffer);

  return start_time && GST_CLOCK_TIME_IS_VALID (offset) ? start_time + (gint64) (offset / 1000) : 0;
}

static void
read_stream (GstBaseTransform *element, GstBuffer *buffer, gboolean live, GstAgrisegMeta *meta)
{
  gint64 start_time = gst_agriseg_read_tags (element->sinkpad, &meta->location);

  meta->time = gst_agriseg_reference_time (buffer);
  if (!meta->time)
    meta->time = live ? gst_agriseg_capture_time (GST_ELEMENT (element), &element->segment, buffer)
                      : time_in_video (start_time, element, buffer);
}

void
gst_agriseg_place_frame (
    GstAgrisegPlace *self, GstBaseTransform *element, GstBuffer *buffer, gboolean live)
{
  GstAgrisegMeta *meta = gst_buffer_get_agriseg_meta (buffer);

  if (!meta->placed)
    read_stream (element, buffer, live, meta);
  meta->placed = TRUE;

  GST_OBJECT_LOCK (element);
  if (self->start_time)
    meta->time = time_in_video (self->start_time, element, buffer);
  if (self->route)
    meta->location = route_locate (self->route, meta->time);
  else if (self->texts[LOCATION])
    meta->location = self->location;
  GST_OBJECT_UNLOCK (element);
}
