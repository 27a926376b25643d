/* The file leaf-encoder.model and the constants here are part of a recipe, so they never change. */
#include "methods/disease-svm/encoder.h"

#include "image/pointwise.h"
#include "image/resize.h"
#include "learn/network/network.h"

#include <math.h>

#define USUAL_BRIGHTNESS 115
#define EXPOSURE_CORRECTION 0.8 /* short of 1, since a pale leaf may be a symptom */
#define CENTRE_BIAS 2 /* in a field, the leaf that is meant joins its neighbours */

static const char *const layers[] = { "early", "late", "leafness", NULL };

char *
ags_encoder_feature_name (int index)
{
  int group = index / ENCODER_CHANNELS;

  if (index == N_ENCODER_FEATURES - 1)
    return g_strdup ("leafness");
  return g_strdup_printf (
      "%s-%s.%d", layers[group / 2], group % 2 ? "spread" : "mean", index % ENCODER_CHANNELS);
}

static const AgsModel *
encoder (void)
{
  static AgsModel *model;

  if (g_once_init_enter (&model))
    g_once_init_leave (
        &model, ags_model_load_bundled (&ags_network_kind, "leaf-encoder.model", NULL));
  return model;
}

static double
mean_within (const AgsPlane *rgb, int channel, const AgsPlane *region, double area)
{
  guint64 total = 0;

  for (int y = 0, width = rgb->width; y < rgb->height; y++) {
    const guint8 *row = ags_plane_channel_row (rgb, y, channel),
                 *inside = ags_plane_row (region, y);
    guint32 sum = 0;

    for (int x = 0; x < width; x++)
      sum += row[x] & inside[x];
    total += sum;
  }
  return (double) total / area;
}

/* The leaf at the usual exposure, on its own mean colour. */
static AgsPlane *
isolate (AgsContext *context, const AgsPlane *rgb, const AgsPlane *region)
{
  AgsPlane *shown = ags_plane_new_like (context, rgb);
  double area = (double) ags_plane_sum (region) / 255, means[3];

  for (int c = 0; c < 3; c++)
    means[c] = mean_within (rgb, c, region, area);

  double brightness = (means[0] + means[1] + means[2]) / 3 + 1;
  guint32 gain = lround (256 * pow (USUAL_BRIGHTNESS / brightness, EXPOSURE_CORRECTION));

  for (int y = 0, width = rgb->width; y < rgb->height; y++) {
    for (int c = 0; c < 3; c++) {
      const guint8 *row = ags_plane_channel_row (rgb, y, c), *inside = ags_plane_row (region, y);
      guint8 *out = ags_plane_channel_row (shown, y, c), fill = lround (means[c]);

      for (int x = 0; x < width; x++)
        out[x] = MIN ((((row[x] & inside[x]) | (fill & ~inside[x])) * gain + 128) >> 8, 255);
    }
  }
  return shown;
}

/* For each cell of a tensor; they add up to 1. */
static double *
weigh_cells (AgsContext *context, const AgsPlane *region, int width, int height)
{
  g_autoptr (AgsPlane) cover = ags_plane_resize (context, region, width, height);
  double *weights = ags_new (context, double, (gsize) width *height), total = 0;

  for (int y = 0; y < height; y++) {
    const guint8 *row = ags_plane_row (cover, y);

    for (int x = 0; x < width; x++) {
      double across = (2.0 * x + 1) / width - 1, down = (2.0 * y + 1) / height - 1;

      total += weights[y * width + x] =
          row[x] * exp (-CENTRE_BIAS * (across * across + down * down));
    }
  }
  for (int i = 0; i < width * height; i++)
    weights[i] /= total;
  return weights;
}

/* Writes the means of the first @count channels, and their deviations if @spreads is not NULL. */
static void
pool (const AgsTensor *tensor, const double *weights, int count, float *means, float *spreads)
{
  double sums[ENCODER_CHANNELS] = { 0 }, squares[ENCODER_CHANNELS] = { 0 };

  for (int y = 0; y < tensor->height; y++) {
    for (int x = 0; x < tensor->width; x++, weights++) {
      const guint8 *cell = ags_tensor_pixel (tensor, x, y);

      for (int c = 0; c < count; c++) {
        sums[c] += *weights * cell[c];
        squares[c] += *weights * cell[c] * cell[c];
      }
    }
  }
  for (int c = 0; c < count; c++) {
    means[c] = (float) (tensor->scales[c] * (sums[c] - tensor->zeros[c]));
    if (spreads)
      spreads[c] = (float) (tensor->scales[c] * sqrt (fmax (squares[c] - sums[c] * sums[c], 0)));
  }
}

void
ags_encoder_features (
    AgsContext *context, const AgsPlane *rgb, const AgsPlane *region, float *features)
{
  g_autoptr (AgsPlane) shown = isolate (context, rgb, region);
  ags_autofree double *weights =
      weigh_cells (context, region, rgb->width / ENCODER_STRIDE, rgb->height / ENCODER_STRIDE);
  AgsTensor *tensors[3];

  ags_network_run (context, encoder (), shown, layers, tensors);
  for (int i = 0; i < 2; i++, features += (ptrdiff_t) 2 * ENCODER_CHANNELS)
    pool (tensors[i], weights, ENCODER_CHANNELS, features, features + ENCODER_CHANNELS);
  pool (tensors[2], weights, 1, features, NULL);
  for (int i = 0; i < 3; i++)
    ags_tensor_free (tensors[i]);
}
