/* Reads the input as a PNG or a deep TIFF mask, finds its classes and paints it. */
#include "fuzzer.h"
#include "labels/classes.h"
#include "labels/deep-tiff.h"

#include <zlib.h>

#define SIGNATURE "\x89PNG\r\n\x1a\n"
#define MAX_SIDE 300

static guint32
read_number (const guint8 *bytes)
{
  return (guint32) bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

/* A chunk is a length, a type, its data, and a checksum of the last two. */
static void
mend_checksums (guint8 *file, gsize size)
{
  for (gsize at = 8, length;
       at + 12 <= size && (length = read_number (file + at)) <= size - at - 12; at += length + 12) {
    guint32 sum = GUINT32_TO_BE (crc32 (0, file + at + 4, length + 4));

    memcpy (file + at + 8 + length, &sum, sizeof sum);
  }
}

static gboolean
is_small_deep_tiff (GBytes *file)
{
  DeepTiff tiff;

  deep_tiff_decode (file, &tiff, NULL);

  g_autofree guint16 *samples = tiff.samples;

  return samples && tiff.width <= MAX_SIDE && tiff.height <= MAX_SIDE;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  gboolean is_png = size >= 24 && memcmp (data, SIGNATURE, 8) == 0;
  guint8 *copy = g_memdup2 (data, size);
  g_autoptr (GBytes) file = g_bytes_new_take (copy, size);

  if (is_png ? read_number (data + 16) > MAX_SIDE || read_number (data + 20) > MAX_SIDE
             : !is_small_deep_tiff (file))
    return 0;
  if (is_png)
    mend_checksums (copy, size);

  g_autoptr (Raster) raster = raster_decode (file, NULL);
  g_autoptr (Legend) legend = legend_new ();
  g_auto (GStrv) classes = g_new0 (char *, LABEL_UNLABELLED);
  LabelOptions options = { .masks = "masks",
    .classes = size % 2 ? "a,b,c" : NULL,
    .unlabelled = size % 3 ? NULL : "0",
    .background = size % 5 ? NULL : "2" };
  LabelSet set = { .classes = classes };
  g_autoptr (Names) names = names_new ();

  names->file = g_strdup ("labelmap.txt");
  if (size % 7 == 0)
    names_read_label_map (names, "background:0,0,0::\na:128,0,0::\nb:255,0,0::\nc:2,2,2::", NULL);
  if (!raster || !legend_add (legend, raster, NULL) ||
      !find_mask_classes (&set, legend, names, &options, NULL))
    return 0;

  g_autoptr (AgsContext) context = ags_context_new (1);
  g_autoptr (AgsPlane) plane = ags_plane_new (context, AGS_U8, raster->width, raster->height);

  legend_paint (legend, raster, plane);
  for (int y = 0; y < plane->height; y++)
    for (int x = 0; x < plane->width; x++) {
      int label = ((const guint8 *) ags_plane_row (plane, y))[x];

      g_assert (label <= set.n_classes || label == LABEL_UNLABELLED);
    }
  return 0;
}
