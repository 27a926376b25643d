#include "pictures/exif-tags.h"

#include <math.h>

/* Empty if there is no such entry. */
static char *
read_text (ExifData *exif, ExifIfd directory, int tag)
{
  const ExifEntry *entry = exif_content_get_entry (exif->ifd[directory], (ExifTag) tag);

  return entry && entry->data ? g_strstrip (g_strndup ((char *) entry->data, entry->size))
                              : g_strdup ("");
}

/* A GPS entry of @count fractions, each worth a sixtieth of the one before; NAN if it is not. */
static double
read_sixtieths (ExifData *exif, int tag, guint count)
{
  const ExifEntry *entry = exif_content_get_entry (exif->ifd[EXIF_IFD_GPS], (ExifTag) tag);
  double sum = 0;

  if (!entry || entry->format != EXIF_FORMAT_RATIONAL || entry->size < 8 * count)
    return NAN;
  for (gsize i = count; i-- > 0;) {
    ExifRational part = exif_get_rational (entry->data + 8 * i, exif_data_get_byte_order (exif));

    /* Some write 0/0 for minutes or seconds that they do not use. */
    if (part.denominator == 0 && (i == 0 || part.numerator))
      return NAN;
    sum = sum / 60 + (part.numerator ? (double) part.numerator / part.denominator : 0);
  }
  return sum;
}

/* @signs names the positive side, and then the negative. */
static double
read_degrees (ExifData *exif, int tag, int side_tag, const char *signs)
{
  g_autofree char *side = read_text (exif, EXIF_IFD_GPS, side_tag);
  double degrees = read_sixtieths (exif, tag, 3);

  return *side == signs[0] ? degrees : *side == signs[1] ? -degrees : NAN;
}

static void
add_location (ExifData *exif, GstTagList *tags)
{
  g_autofree char *status = read_text (exif, EXIF_IFD_GPS, EXIF_TAG_GPS_STATUS);
  g_autofree char *below_sea = read_text (exif, EXIF_IFD_GPS, EXIF_TAG_GPS_ALTITUDE_REF);
  double latitude = read_degrees (exif, EXIF_TAG_GPS_LATITUDE, EXIF_TAG_GPS_LATITUDE_REF, "NS");
  double longitude = read_degrees (exif, EXIF_TAG_GPS_LONGITUDE, EXIF_TAG_GPS_LONGITUDE_REF, "EW");
  double altitude = read_sixtieths (exif, EXIF_TAG_GPS_ALTITUDE, 1);

  /* A receiver without a fix writes V for void, or zeros. */
  if (*status == 'V' || isnan (latitude + longitude) || (latitude == 0 && longitude == 0))
    return;
  gst_tag_list_add (tags, GST_TAG_MERGE_REPLACE, GST_TAG_GEO_LOCATION_LATITUDE, latitude,
      GST_TAG_GEO_LOCATION_LONGITUDE, longitude, NULL);
  if (!isnan (altitude))
    gst_tag_list_add (tags, GST_TAG_MERGE_REPLACE, GST_TAG_GEO_LOCATION_ELEVATION,
        *below_sea == 1 ? -altitude : altitude, NULL);
}

/* EXIF has colons in its dates, where ISO 8601 has hyphens. */
static GDateTime *
parse_date (char *text, GTimeZone *zone)
{
  for (int i = 0; i < 10 && text[i]; i++)
    if (text[i] == ':')
      text[i] = '-';
  return g_date_time_new_from_iso8601 (text, zone);
}

static GDateTime *
read_camera_time (ExifData *exif, const char *offset, GTimeZone *zone)
{
  g_autofree char *date = read_text (exif, EXIF_IFD_EXIF, EXIF_TAG_DATE_TIME_ORIGINAL);
  g_autofree char *fraction = read_text (exif, EXIF_IFD_EXIF, EXIF_TAG_SUB_SEC_TIME_ORIGINAL);
  g_autofree char *text = g_strconcat (date, *fraction ? "." : "", fraction, offset, NULL);

  return parse_date (text, zone);
}

static GDateTime *
read_gps_time (ExifData *exif)
{
  g_autofree char *day = read_text (exif, EXIF_IFD_GPS, EXIF_TAG_GPS_DATE_STAMP);
  g_autofree char *text = g_strconcat (day, "T00:00:00Z", NULL);
  g_autoptr (GDateTime) midnight = parse_date (text, NULL);
  double hours = read_sixtieths (exif, EXIF_TAG_GPS_TIME_STAMP, 3);

  return midnight && hours <= 24 ? g_date_time_add (midnight, llround (hours * G_TIME_SPAN_HOUR))
                                 : NULL;
}

GstTagList *
tags_from_exif (ExifData *exif, GTimeZone *zone)
{
  GstTagList *tags = gst_tag_list_new_empty ();

  if (!exif)
    return tags;

  g_autofree char *offset = read_text (exif, EXIF_IFD_EXIF, EXIF_TAG_OFFSET_TIME_ORIGINAL);
  g_autoptr (GDateTime) date = read_camera_time (exif, offset, NULL);

  if (date || (date = read_gps_time (exif)) ||
      (zone && (date = read_camera_time (exif, "", zone)))) {
    GDateTime *utc = g_date_time_to_utc (date);
    g_autoptr (GstDateTime) tag = utc ? gst_date_time_new_from_g_date_time (utc) : NULL;

    if (tag)
      gst_tag_list_add (tags, GST_TAG_MERGE_REPLACE, GST_TAG_DATE_TIME, tag, NULL);
  }
  add_location (exif, tags);
  return tags;
}
