#include "methods/disease-svm/surface.h"

#include "methods/disease-svm/surface-kernels.h"

#include <math.h>
#include <string.h>

enum {
  N_BANDS = 3,
  LONGEST_STEP = 1 << N_BANDS,
  GAP = 2 * LONGEST_STEP, /* between lines: the reach of all the blurs together */
  N_PERCENTILES = 9,
  MEDIAN = N_PERCENTILES / 2,
  N_PERCENTILE_FEATURES = N_TONES * N_PERCENTILES,
  N_TONE_FEATURES = N_PERCENTILE_FEATURES + 3 * N_TISSUES,
  N_BAND_FEATURES = 46,
};

G_STATIC_ASSERT (N_SURFACE_FEATURES == N_TONE_FEATURES + N_BANDS * N_BAND_FEATURES);
G_STATIC_ASSERT (GAP >= SURFACE_BLOCK);

/* Pixels of the usual colour that every tissue is taken to have, so that a rare one is steady. */
#define TISSUE_PRIOR 10

static const double percentiles[N_PERCENTILES] = { 0.5, 2, 10, 25, 50, 75, 90, 98, 99.5 };

char *
ags_surface_feature_name (int index)
{
  static const char *const tones[N_TONES] = { "lightness", "redness", "yellowness", "hue",
    "saturation" };
  static const char *const tissues[N_TISSUES] = { "brown", "orange", "yellow", "lime", "green" };
  static const char *const traits[] = { "share", "lightness", "saturation" };
  static const char *const bands[N_BANDS] = { "fine", "medium", "coarse" };
  static const char *const contrasts[] = { "mean", "rise", "fall", "peak", "pit", "correlation" };
  static const char *const spots[N_SPOT_KINDS] = { "dark", "pale", "red", "yellow" };
  static const char *const forms[] = { "pit-roundness", "peak-roundness", "streaks" };

  if (index < N_PERCENTILE_FEATURES)
    return g_strdup_printf (
        "%s.permille-%.0f", tones[index / N_PERCENTILES], 10 * percentiles[index % N_PERCENTILES]);
  if (index < N_TONE_FEATURES)
    return g_strdup_printf ("tissues.%s-%s", tissues[(index - N_PERCENTILE_FEATURES) / 3],
        traits[(index - N_PERCENTILE_FEATURES) % 3]);

  const char *band = bands[(index - N_TONE_FEATURES) / N_BAND_FEATURES];
  int i = (index - N_TONE_FEATURES) % N_BAND_FEATURES, n_contrasts = G_N_ELEMENTS (contrasts);

  if (i < 3 * n_contrasts)
    return g_strdup_printf (
        "%s-contrast.%s-%s", band, tones[i / n_contrasts], contrasts[i % n_contrasts]);
  i -= 3 * n_contrasts;
  if (i < 3 * N_SPOT_KINDS)
    return g_strdup_printf ("%s-spots.%s-%s", band, spots[i / 3], tones[i % 3]);
  i -= 3 * N_SPOT_KINDS;
  if (i < 3 * N_FORM_CHANNELS)
    return g_strdup_printf ("%s-form.%s-%s", band, tones[i / 3], forms[i % 3]);
  return g_strdup_printf ("%s-patterns.%d", band, i - 3 * N_FORM_CHANNELS);
}

static double
add_parts (const float parts[SURFACE_BLOCK])
{
  double sum = 0;

  for (int part = 0; part < SURFACE_BLOCK; part++)
    sum += parts[part];
  return sum;
}

/* Undoes the exposure, which scales every difference in Lab as it does L + 16. */
static double
gain_at (double lightness)
{
  return 50 / (lightness + 16);
}

/* How much of the leaf has each hue, and how that part differs from the usual colour. */
static void
describe_tissues (float (*sums)[SURFACE_BLOCK], double area, float *features)
{
  double lightness = features[MEDIAN],
         saturation = features[(N_TONES - 1) * N_PERCENTILES + MEDIAN];
  float *out = features + N_PERCENTILE_FEATURES;

  for (int t = 0; t < N_TISSUES; t++, sums += 3) {
    double weight = add_parts (sums[0]), damped = weight + TISSUE_PRIOR;

    *out++ = (float) log (damped / area);
    *out++ = (float) (gain_at (lightness) * (add_parts (sums[1]) - weight * lightness) / damped);
    *out++ = (float) ((add_parts (sums[2]) - weight * saturation) / damped);
  }
}

/* Returns the number of the leaf's pixels. */
static double
describe_tones (const Surface *surface, float *const colours[3], float *features)
{
  guint32 histograms[N_TONES][N_TONE_BINS + 1] = { 0 };
  float tissues[3 * N_TISSUES][SURFACE_BLOCK] = { 0 };
  double area = 0;

  AGS_CALL (ags_surface_count_tones, surface, colours, histograms, tissues);
  for (int bin = 0; bin < N_TONE_BINS; bin++)
    area += histograms[0][bin];

  for (int t = 0; t < N_TONES; t++) {
    for (int p = 0, bin = 0, below = 0; p < N_PERCENTILES; p++) {
      double rank = area * percentiles[p] / 100;

      while (below + histograms[t][bin] < rank)
        below += (int) histograms[t][bin++];
      features[t * N_PERCENTILES + p] = (float) (tone_ranges[t].low +
          tone_ranges[t].span * (bin + (rank - below) / histograms[t][bin]) / N_TONE_BINS);
    }
  }
  describe_tissues (tissues, area, features);
  return area;
}

static float *
describe_contrast (const double *means, double gain, float *out)
{
  for (int c = 0; c < 3; c++) {
    const double *square = &means[SUM_SQUARE + 2 * c], *fourth = &means[SUM_FOURTH + 2 * c];
    const double *next = &means[SUM_SQUARE + 2 * ((c + 1) % 3)];
    double sizes[] = { means[SUM_ABSOLUTE + c], sqrt (square[0]), sqrt (square[1]),
      sqrt (sqrt (fourth[0])), sqrt (sqrt (fourth[1])) };

    for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
      *out++ = (float) log (gain * sizes[i] + FAINT);
    *out++ = (float) (means[SUM_CROSS + c] /
        (sqrt ((square[0] + square[1]) * (next[0] + next[1])) + FAINT * FAINT));
  }
  return out;
}

/* How each kind of spot differs from the leaf's usual colour. */
static float *
describe_spots (const double *means, const double usual[3], double gain, float *out)
{
  for (int kind = 0; kind < N_SPOT_KINDS; kind++) {
    double weight = means[SUM_SPOT_WEIGHT + kind];

    for (int c = 0; c < 3; c++) {
      double shift = means[SUM_SPOT_COLOUR + 3 * kind + c] - weight * usual[c];

      *out++ = (float) asinh (gain * shift / (weight + pow (FAINT, 4)) / 4);
    }
  }
  return out;
}

static float *
describe_form (const double *means, float *out)
{
  for (int c = 0; c < N_FORM_CHANNELS; c++) {
    const double *slope = &means[SUM_SLOPE + 3 * c];

    for (int i = 2 * c; i < 2 * c + 2; i++)
      *out++ = (float) (means[SUM_ROUNDNESS + i] / (means[SUM_CURVATURE + i] + pow (FAINT, 4)));
    *out++ =
        (float) (hypot (slope[0] - slope[1], 2 * slope[2]) / (slope[0] + slope[1] + FAINT * FAINT));
  }
  for (int p = 0; p < N_PATTERNS; p++)
    *out++ = (float) sqrt (means[SUM_PATTERN + p]);
  return out;
}

static void
average_band (const Surface *surface, float *const fine[3], float *const coarse[3], int step,
    double area, double means[N_BAND_SUMS])
{
  float sums[N_BAND_SUMS][SURFACE_BLOCK] = { 0 };

  AGS_CALL (ags_surface_sum_band, surface, fine, coarse, step, sums);
  for (int i = 0; i < N_BAND_SUMS; i++)
    means[i] = add_parts (sums[i]) / area;
}

/* Each pair holds one blur and the next. */
typedef struct {
  Surface surface;
  float *weighted[2][4], *colours[2][3];
  float *memory;
} Ladder;

static Ladder
ladder_new (AgsContext *context, const AgsPlane *rgb, const AgsPlane *region)
{
  int pitch = rgb->width + GAP;
  /* Empty lines above and below let derivatives at the edge read blurred colours. */
  int border = LONGEST_STEP / 2;
  gsize count = ((gsize) pitch * (rgb->height + 2 * border) / SURFACE_BLOCK + 1) * SURFACE_BLOCK;
  gsize margin = ((gsize) (pitch + 1) * LONGEST_STEP / SURFACE_BLOCK + 1) * SURFACE_BLOCK;
  gsize stride = margin + count;
  Ladder ladder = { .memory = ags_new0 (context, float, (2 * (4 + 3) + 1) * stride + margin) };
  float *next = ladder.memory + margin;

  for (int i = 0; i < 2; i++) {
    for (int c = 0; c < 4; c++, next += stride)
      ladder.weighted[i][c] = next;
    for (int c = 0; c < 3; c++, next += stride)
      ladder.colours[i][c] = next;
  }
  for (int y = 0; y < rgb->height; y++) {
    const guint8 *channels[3];
    float *lines[4];

    for (int c = 0; c < 3; c++)
      channels[c] = ags_plane_channel_row (rgb, y, c);
    for (int c = 0; c < 4; c++)
      lines[c] = ladder.weighted[0][c] + (gsize) (border + y) * pitch;
    AGS_CALL (ags_surface_load, lines, channels, ags_plane_row (region, y), rgb->width);
  }
  ladder.surface =
      (Surface){ (int) count, pitch, memcpy (next, ladder.weighted[0][3], count * sizeof (float)) };
  return ladder;
}

static float *const *
blur_to_level (const Ladder *ladder, int level)
{
  AGS_CALL (ags_surface_blur, &ladder->surface, ladder->weighted[(level + 1) % 2],
      ladder->colours[level % 2], ladder->weighted[level % 2], 1 << level);
  return ladder->colours[level % 2];
}

/* What the first blur removes is mostly noise and sharpening, which tell of the camera. */
void
ags_surface_features (
    AgsContext *context, const AgsPlane *rgb, const AgsPlane *region, float *features)
{
  Ladder ladder = ladder_new (context, rgb, region);
  float *const *fine = blur_to_level (&ladder, 0);
  double area = describe_tones (&ladder.surface, fine, features), usual[3];

  for (int c = 0; c < 3; c++)
    usual[c] = features[c * N_PERCENTILES + MEDIAN];
  features += N_TONE_FEATURES;

  for (int band = 0; band < N_BANDS; band++) {
    float *const *coarse = blur_to_level (&ladder, band + 1);
    double means[N_BAND_SUMS], gain = gain_at (usual[0]);

    average_band (&ladder.surface, fine, coarse, 1 << band, area, means);
    features = describe_contrast (means, gain, features);
    features = describe_spots (means, usual, gain, features);
    features = describe_form (means, features);
    fine = coarse;
  }
  ags_free (ladder.memory);
}
