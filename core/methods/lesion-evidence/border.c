#include "methods/lesion-evidence/border.h"

#include "image/histogram.h"

#include "learn/fcm/fcm.h"

enum {
  SAMPLES_PER_SIDE = 64,
  SAMPLES = 4 * SAMPLES_PER_SIDE,
  FEWEST_SAMPLES = SAMPLES / 20, /* fewer are a lesion at the edge, not a background */
};

/* What a step of light counts for, beside a step of a or b. */
#define LIGHT_WEIGHT 0.003f
#define PLAIN_TONE_RANGE 0.1f
#define PLAIN_SHARE 0.7f

static int
sample_edge (const AgsPlane *lab, const AgsPlane *excluded, AgsTone *tones)
{
  /* The outermost pixels are often a frame or a rim of compression. */
  int inset = MIN (MIN (lab->width, lab->height) / 16, 2), count = 0;

  for (int i = 0; i < SAMPLES; i++) {
    int side = i / SAMPLES_PER_SIDE, along = 2 * (i % SAMPLES_PER_SIDE) + 1;
    int x = side < 2 ? along * lab->width / (2 * SAMPLES_PER_SIDE)
        : side == 2  ? inset
                     : lab->width - 1 - inset;
    int y = side >= 2 ? along * lab->height / (2 * SAMPLES_PER_SIDE)
        : side == 0   ? inset
                      : lab->height - 1 - inset;

    if (!excluded || !((const guint8 *) ags_plane_row (excluded, y))[x])
      tones[count++] = ags_tone_at (lab, x, y);
  }
  return count;
}

static void
find_typical (AgsBorder *border, const AgsTone *tones, int count)
{
  AgsHistogram light = { 16, 116 }, a = { -1.5f, 1.5f }, b = a;
  int alike = 0;

  for (int i = 0; i < count; i++) {
    ags_histogram_add (&light, tones[i].light, 1);
    ags_histogram_add (&a, tones[i].a, 1);
    ags_histogram_add (&b, tones[i].b, 1);
  }
  border->typical = (AgsTone){ ags_histogram_quantile (&light, 0.5),
    ags_histogram_quantile (&a, 0.5), ags_histogram_quantile (&b, 0.5) };
  for (int i = 0; i < count; i++)
    alike +=
        hypotf (tones[i].a - border->typical.a, tones[i].b - border->typical.b) < PLAIN_TONE_RANGE;
  border->plain = alike > PLAIN_SHARE * SAMPLES;
}

AgsBorder
ags_border_describe (AgsContext *context, const AgsPlane *lab, const AgsPlane *excluded, int count)
{
  AgsTone tones[SAMPLES];
  int n_tones = sample_edge (lab, excluded, tones);
  AgsBorder border = { 0 };

  if (n_tones < FEWEST_SAMPLES)
    return border;
  find_typical (&border, tones, n_tones);
  if (count == 0)
    return border;

  g_autoptr (AgsPlane) points = ags_plane_new (context, AGS_F32, n_tones, 3);
  float *light = ags_plane_row (points, 0), *a = ags_plane_row (points, 1);
  float *b = ags_plane_row (points, 2), weights[SAMPLES];

  for (int i = 0; i < n_tones; i++) {
    light[i] = tones[i].light * LIGHT_WEIGHT;
    a[i] = tones[i].a;
    b[i] = tones[i].b;
    weights[i] = 1;
  }

  AgsFcmClusters clusters = ags_fcm_start (points, weights, count);
  g_autoptr (AgsPlane) memberships =
      ags_fcm (context, points, weights, &(AgsFcmParams){ count, 2, 1, 0.01, 12 }, &clusters);

  border.count = count;
  for (int k = 0; k < count; k++) {
    const float *centre = clusters.centres[k], *membership = ags_plane_row (memberships, k);

    border.colours[k] = (AgsTone){ centre[0] / LIGHT_WEIGHT, centre[1], centre[2] };
    for (int i = 0; i < n_tones; i++)
      border.shares[k] += membership[i] / SAMPLES;
  }
  return border;
}
