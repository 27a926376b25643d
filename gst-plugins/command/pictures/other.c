#include "cli/cli.h"
#include "pictures/decoders.h"

#include <string.h>

typedef struct {
  GError *refusal;
  int height;
  gint64 rows_decoded;
} Decoding;

/* A size of zero stops gdk-pixbuf's own loaders before they allocate. */
static void
check_size (GdkPixbufLoader *loader, int width, int height, Decoding *decoding)
{
  decoding->height = height;
  if (!decoding->refusal && !ags_frame_check_size (width, height, &decoding->refusal))
    gdk_pixbuf_loader_set_size (loader, 0, 0);
}

static void
count_rows (GdkPixbufLoader *loader, int x, int y, int width, int height, Decoding *decoding)
{
  decoding->rows_decoded += height;
}

static double
read_option (GdkPixbuf *pixbuf, const char *name)
{
  const char *text = gdk_pixbuf_get_option (pixbuf, name);

  return text ? g_ascii_strtod (text, NULL) : 0;
}

/* The BMP loader allocates what a header declares for itself and for the gap before the pixels. */
static gboolean
is_bmp_beyond_its_end (GBytes *file)
{
  gsize size;
  const guint8 *bytes = g_bytes_get_data (file, &size);
  guint32 lengths[2];

  if (size < 18 || memcmp (bytes, "BM", 2) != 0)
    return FALSE;
  memcpy (lengths, bytes + 10, sizeof lengths);
  return GUINT32_FROM_LE (lengths[0]) > size || GUINT32_FROM_LE (lengths[1]) > size;
}

gboolean
decode_other_picture (GBytes *file, Picture *picture, GError **error)
{
  if (is_bmp_beyond_its_end (file))
    return bad_data (error, "The picture is truncated");

  g_autoptr (GdkPixbufLoader) loader = gdk_pixbuf_loader_new ();
  g_autoptr (GError) failure = NULL;
  Decoding decoding = { 0 };

  g_signal_connect (loader, "size-prepared", G_CALLBACK (check_size), &decoding);
  g_signal_connect (loader, "area-updated", G_CALLBACK (count_rows), &decoding);

  gboolean decoded = gdk_pixbuf_loader_write_bytes (loader, file, &failure) &&
      gdk_pixbuf_loader_close (loader, &failure);
  GdkPixbuf *pixbuf = gdk_pixbuf_loader_get_pixbuf (loader);

  if (decoding.refusal) {
    g_propagate_error (error, decoding.refusal);
    return FALSE;
  }
  if (!decoded)
    return bad_data (error, "%s", failure ? failure->message : "The picture is damaged");
  /* The old BMP loader stops short in silence. glycin fails, or else reports every row at once. */
  if (!pixbuf || (decoding.rows_decoded && decoding.rows_decoded < decoding.height))
    return bad_data (error, "The picture is truncated");
  /* A loader that sets no orientation has turned the picture itself. */
  gdk_pixbuf_set_option (pixbuf, "orientation", "1");
  picture->pixbuf = g_object_ref (pixbuf);
  picture->dpi = (AgsPoint){ read_option (pixbuf, "x-dpi"), read_option (pixbuf, "y-dpi") };
  return TRUE;
}
