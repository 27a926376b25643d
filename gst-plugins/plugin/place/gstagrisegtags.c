#include "place/gstagrisegtags.h"

#include "place/route.h"

#define NTP_EPOCH (G_GINT64_CONSTANT (-2208988800) * G_USEC_PER_SEC)

/* A clock that was never set counts from 1970, and Matroska's from the first moment of 2001. */
#define EARLIEST_TIME (G_GINT64_CONSTANT (978307201) * G_USEC_PER_SEC)

enum {
  MAX_LOCATION_BOX = 128,
};

static gint64
if_plausible (gint64 time)
{
  return time >= EARLIEST_TIME ? time : 0;
}

static gint64
time_from_tags (const GstTagList *tags)
{
  g_autoptr (GstDateTime) tag = NULL;

  if (!gst_tag_list_get_date_time_index (tags, GST_TAG_DATE_TIME, 0, &tag) ||
      !gst_date_time_has_second (tag))
    return 0;

  g_autoptr (GDateTime) date = gst_date_time_to_g_date_time (tag);

  return if_plausible (time_from_date (date));
}

/* ISO 6709 in decimal degrees, as phones write it: +41.6176+000.6200+155.0/ */
static void
read_iso_6709 (const char *text, gssize length, AgsLocation *location)
{
  static GRegex *pattern;
  g_autoptr (GMatchInfo) match = NULL;

  if (g_once_init_enter (&pattern))
    g_once_init_leave (&pattern,
        g_regex_new ("([-+]\\d{1,2}\\.\\d+)([-+]\\d{1,3}\\.\\d+)([-+][\\d.]+)?(CRS\\w+)?/",
            G_REGEX_RAW, 0, NULL));
  if (!g_regex_match_full (pattern, text, length, 0, 0, &match, NULL))
    return;

  g_auto (GStrv) parts = g_match_info_fetch_all (match);
  AgsLocation found = AGS_NO_LOCATION;

  if (parts[3])
    number_from_text (parts[3], MAX_ALTITUDE, &found.altitude);
  if (number_from_text (parts[1], 90, &found.latitude) &&
      number_from_text (parts[2], 180, &found.longitude))
    *location = found;
}

/* The demuxers do not know the tags in which phones keep the place, and pass them on as they are.
 */
static void
read_unparsed_location (const GstTagList *tags, AgsLocation *location)
{
  for (guint i = 0; i < gst_tag_list_get_tag_size (tags, "private-qt-tag"); i++) {
    GstSample *sample =
        gst_value_get_sample (gst_tag_list_get_value_index (tags, "private-qt-tag", i));
    GstBuffer *box = gst_sample_get_buffer (sample);
    char text[MAX_LOCATION_BOX];

    if (box && gst_buffer_get_size (box) <= sizeof text)
      read_iso_6709 (text, (gssize) gst_buffer_extract (box, 0, text, sizeof text), location);
  }

  const char *comment;

  for (guint i = 0; gst_tag_list_peek_string_index (tags, GST_TAG_EXTENDED_COMMENT, i, &comment);
       i++)
    if (g_ascii_strncasecmp (comment, "location", 8) == 0)
      read_iso_6709 (comment, -1, location);
}

static void
read_location (const GstTagList *tags, AgsLocation *location)
{
  AgsLocation found = AGS_NO_LOCATION;

  gst_tag_list_get_double_index (tags, GST_TAG_GEO_LOCATION_LATITUDE, 0, &found.latitude);
  gst_tag_list_get_double_index (tags, GST_TAG_GEO_LOCATION_LONGITUDE, 0, &found.longitude);
  gst_tag_list_get_double_index (tags, GST_TAG_GEO_LOCATION_ELEVATION, 0, &found.altitude);
  if (fabs (found.latitude) <= 90 && fabs (found.longitude) <= 180)
    *location = found;
  else
    read_unparsed_location (tags, location);
}

gint64
gst_agriseg_read_tags (GstPad *sink_pad, AgsLocation *location)
{
  gint64 start_time = 0;
  GstEvent *event;

  /* There is one for the file and one for the stream. */
  for (guint i = 0; (event = gst_pad_get_sticky_event (sink_pad, GST_EVENT_TAG, i)); i++) {
    GstTagList *tags;

    gst_event_parse_tag (event, &tags);
    if (!start_time)
      start_time = time_from_tags (tags);
    read_location (tags, location);
    gst_event_unref (event);
  }
  return start_time;
}

gint64
gst_agriseg_reference_time (GstBuffer *buffer)
{
  gpointer position = NULL;
  GstMeta *meta;

  while ((meta = gst_buffer_iterate_meta_filtered (
              buffer, &position, GST_REFERENCE_TIMESTAMP_META_API_TYPE))) {
    const GstReferenceTimestampMeta *stamp = (GstReferenceTimestampMeta *) meta;
    gint64 time = (gint64) (stamp->timestamp / 1000);

    if (!GST_CLOCK_TIME_IS_VALID (stamp->timestamp) || gst_caps_get_size (stamp->reference) == 0)
      continue;

    const GstStructure *clock = gst_caps_get_structure (stamp->reference, 0);

    if (gst_structure_has_name (clock, "timestamp/x-unix"))
      return if_plausible (time);
    if (gst_structure_has_name (clock, "timestamp/x-ntp"))
      return if_plausible (time + NTP_EPOCH);
  }
  return 0;
}
