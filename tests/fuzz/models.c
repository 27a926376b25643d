/* Loads the input as a model of each kind, and runs what loads on a small leaf. */
#include "fuzzer.h"

#include "learn/network/layer.h"
#include "methods/disease-svm/classifier.h"
#include <agriseg/disease.h>
#include <agriseg/forest.h>

#include <string.h>

/* The MD5 of the body ends the header. */
#define DIGEST_OFFSET 16
#define HEADER_SIZE 32
#define SIDE 48

static void
mend_checksum (guint8 *file, gsize size)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_MD5);

  g_checksum_update (checksum, file + HEADER_SIZE, size - HEADER_SIZE);
  g_checksum_get_digest (checksum, file + DIGEST_OFFSET, &(gsize){ HEADER_SIZE - DIGEST_OFFSET });
}

static AgsPlane *
square (AgsContext *context, int margin)
{
  AgsPlane *plane = ags_plane_new_zeroed (context, AGS_U8, SIDE, SIDE);

  for (int y = margin; y < SIDE - margin; y++)
    memset ((guint8 *) ags_plane_row (plane, y) + margin, 255, SIDE - 2 * margin);
  return plane;
}

static void
load_and_run (const AgsStage *stage, GBytes *file)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsModel) model = ags_model_from_bytes (stage->model_kind, file, &error);
  guint8 pixels[SIDE * SIDE * 3];

  g_assert (!model != !error);
  if (!model)
    return;

  g_autoptr (AgsContext) context = ags_context_new (1);
  g_autoptr (AgsAnalysis) analysis = ags_analysis_new (SIDE, SIDE);
  AgsFrame frame = ags_frame_from_rgb (pixels, SIDE, SIDE, SIDE * 3, 3);

  for (guint i = 0; i < sizeof pixels; i++)
    pixels[i] = i % 3 == 1 ? 120 + i % 97 : i * i % 131;
  ags_analysis_take_plane (analysis, AGS_PLANE_LEAF, square (context, 4));
  ags_analysis_take_mask (analysis, square (context, 18), (const char *[]){ "lesion" }, 1);
  ags_stage_run (stage, &(AgsJob){ context, &frame, analysis, .model = model }, &error);
  g_assert_no_error (error);
}

static void
load_and_run_network (GBytes *file)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsModel) model = ags_model_from_bytes (&ags_network_kind, file, &error);

  g_assert (!model != !error);
  if (!model)
    return;

  const AgsNetwork *network = model->compiled;
  g_autoptr (AgsContext) context = ags_context_new (1);
  g_autoptr (AgsPlane) rgb = ags_plane_new_channels (context, AGS_U8, 37, 11, 3);
  guint n_names;
  g_autofree const char **names =
      (const char **) g_hash_table_get_keys_as_array (network->names, &n_names);
  g_autofree AgsTensor **tensors = g_new (AgsTensor *, n_names);

  for (int y = 0; y < 3 * rgb->height; y++)
    memset (rgb->data + y * rgb->stride, 255 - y, rgb->width);
  ags_network_run (context, model, rgb, names, tensors);
  for (guint i = 0; i < n_names; i++) {
    ags_plane_unref (ags_tensor_unshuffle (context, tensors[i], 3));
    ags_tensor_free (tensors[i]);
  }
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  guint8 *copy = g_memdup2 (data, size);

  if (size >= HEADER_SIZE)
    mend_checksum (copy, size);

  g_autoptr (GBytes) file = g_bytes_new_take (copy, size);

  load_and_run (&ags_disease_stage, file);
  load_and_run (&ags_pixel_rf_stage, file);
  load_and_run (&ags_pixel_rf_stage, file);
  load_and_run_network (file);
  return 0;
}
