#include "pipeline/movie-location.h"

#include <gst/base/gstbytereader.h>

/* Larger boxes hold cover art or telemetry, in which text could turn up by chance. */
#define MAX_TEXT_BOX 4096

/* Moves @boxes past the next box of @type, and sets @content to what that holds. */
static gboolean
find_box (GstByteReader *boxes, const char *type, GstByteReader *content)
{
  guint32 short_size;
  const guint8 *name;

  while (gst_byte_reader_get_uint32_be (boxes, &short_size) &&
      gst_byte_reader_get_data (boxes, 4, &name)) {
    guint64 size = short_size, header = short_size == 1 ? 16 : 8;

    if ((short_size == 1 && !gst_byte_reader_get_uint64_be (boxes, &size)) || size < header ||
        size - header > G_MAXUINT ||
        !gst_byte_reader_get_sub_reader (boxes, content, size - header))
      break;
    if (memcmp (name, type, 4) == 0)
      return TRUE;
  }
  return FALSE;
}

/* The movie's box may lie beyond the 4 GB that a byte reader spans. */
static gboolean
find_movie (const guint8 *file, gsize length, GstByteReader *movie)
{
  for (guint64 at = 0, size; length - at >= 16; at += size) {
    size = GST_READ_UINT32_BE (file + at);
    size = size == 1 ? GST_READ_UINT64_BE (file + at + 8) : size;
    if (size < 8 || size > length - at)
      break;
    if (memcmp (file + at + 4, "moov", 4) == 0) {
      GstByteReader box = GST_BYTE_READER_INIT (file + at, (guint) MIN (size, G_MAXUINT));

      return find_box (&box, "moov", movie);
    }
  }
  return FALSE;
}

/* 3GPP's box: a version, a language, a name and a role, then three numbers in 16.16 fixed point. */
static void
add_fixed_point (GstByteReader box, GstTagList *tags)
{
  gint32 longitude, latitude, altitude;

  if (!gst_byte_reader_skip (&box, 6) || !gst_byte_reader_skip_string_utf8 (&box) ||
      !gst_byte_reader_skip (&box, 1) || !gst_byte_reader_get_int32_be (&box, &longitude) ||
      !gst_byte_reader_get_int32_be (&box, &latitude) ||
      !gst_byte_reader_get_int32_be (&box, &altitude))
    return;
  gst_tag_list_add (tags, GST_TAG_MERGE_KEEP, GST_TAG_GEO_LOCATION_LATITUDE, latitude / 65536.0,
      GST_TAG_GEO_LOCATION_LONGITUDE, longitude / 65536.0, NULL);
  if (altitude)
    gst_tag_list_add (
        tags, GST_TAG_MERGE_KEEP, GST_TAG_GEO_LOCATION_ELEVATION, altitude / 65536.0, NULL);
}

/* The analysers read ISO 6709 from a comment named location, as Matroska has it. */
static void
add_text (GstByteReader box, GstTagList *tags)
{
  g_autoptr (GRegex) pattern = g_regex_new ("[-+][\\d.]+[-+][-+.\\dA-Z_]+/", G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (box.size <= MAX_TEXT_BOX &&
      g_regex_match_full (pattern, (const char *) box.data, box.size, 0, 0, &match, NULL)) {
    g_autofree char *text = g_match_info_fetch (match, 0);
    g_autofree char *comment = g_strconcat ("location=", text, NULL);

    gst_tag_list_add (tags, GST_TAG_MERGE_APPEND, GST_TAG_EXTENDED_COMMENT, comment, NULL);
  }
}

static gboolean
find_child (GstByteReader parent, const char *type, GstByteReader *child)
{
  return find_box (&parent, type, child);
}

void
movie_add_location (const char *path, GstTagList *tags)
{
  g_autoptr (GMappedFile) file =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new (path, FALSE, NULL) : NULL;
  GstByteReader movie, user_data, box;

  if (!file ||
      !find_movie (
          (guint8 *) g_mapped_file_get_contents (file), g_mapped_file_get_length (file), &movie))
    return;
  if (find_child (movie, "meta", &box))
    add_text (box, tags);
  if (!find_child (movie, "udta", &user_data))
    return;
  if (find_child (user_data, "\251xyz", &box))
    add_text (box, tags);
  if (find_child (user_data, "loci", &box))
    add_fixed_point (box, tags);
}
