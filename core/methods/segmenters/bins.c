#include "methods/segmenters/bins.h"

#include "methods/segmenters/index-kernels.h"

#include "image/lab.h"
#include "image/levels.h"

enum {
  COLOUR_BINS = 1 << 15,
  MOST_CLUSTERS_TRIED = 8,
  ALPHAS_TRIED = 6, /* 1, 0.9, ... 0.5 */
};

/* What a step of L counts for, beside a step of a or b over L + 16, which shade leaves alone. */
#define LIGHT_WEIGHT 0.004f

static AgsPlane *
colour_points (AgsContext *context, const int *bins, int count, gboolean ignoring_shade)
{
  AgsPlane *points = ags_plane_new (context, AGS_F32, count, 3), as_channels = *points;
  float *rows[3];

  for (int c = 0; c < 3; c++) {
    rows[c] = ags_plane_row (points, c);
    for (int i = 0; i < count; i++)
      rows[c][i] = (float) (bins[i] >> (10 - 5 * c) & 31) * 8 + 3.5f;
  }
  as_channels.height = 1;
  as_channels.channels = 3;
  ags_plane_convert_to_lab (&as_channels);
  for (int i = 0; ignoring_shade && i < count; i++) {
    rows[1][i] /= rows[0][i] + 16;
    rows[2][i] /= rows[0][i] + 16;
    rows[0][i] *= LIGHT_WEIGHT;
  }
  return points;
}

AgsBins
ags_bins_count (AgsContext *context, const AgsPlane *picture, const AgsPlane *domain)
{
  gboolean grey = picture->channels == 1;
  int n_bins = grey ? 256 : COLOUR_BINS, count = 0;
  ags_autofree int *counts = ags_new0 (context, int, n_bins);
  AgsBins bins = {
    grey ? ags_plane_ref (picture)
         : ags_plane_new (context, AGS_U16, picture->width, picture->height),
    n_bins,
    ags_new0 (context, int, n_bins),
    .weights = ags_new0 (context, float, n_bins),
  };

  if (!grey)
    AGS_CALL (ags_colour_bins, bins.of_pixels, picture);
  ags_plane_count_levels (bins.of_pixels, domain, counts);
  for (int bin = 0; bin < n_bins; bin++) {
    if (counts[bin]) {
      /* The root keeps the healthy tissue from drawing all the centres to itself. */
      bins.weights[count] = domain ? sqrtf ((float) counts[bin]) : (float) counts[bin];
      bins.occupied[count++] = bin;
    }
  }
  count = MAX (count, 1);

  if (grey) {
    bins.points = ags_plane_new (context, AGS_F32, count, 1);
    for (int i = 0; i < count; i++)
      ((float *) ags_plane_row (bins.points, 0))[i] = (float) bins.occupied[i];
  } else {
    bins.points = colour_points (context, bins.occupied, count, domain != NULL);
  }
  return bins;
}

void
ags_bins_clear (AgsBins *bins)
{
  ags_plane_unref (bins->of_pixels);
  ags_plane_unref (bins->points);
  ags_free (bins->occupied);
  ags_free (bins->weights);
}

static double
squared_distance (const float *a, const float *b, int dimensions)
{
  double sum = 0;

  for (int d = 0; d < dimensions; d++)
    sum += (a[d] - b[d]) * (a[d] - b[d]);
  return sum;
}

/* The scatter of the points about their centres, over the squared distance of the closest two. */
static double
xie_beni (const AgsBins *bins, const AgsPlane *memberships, const AgsFcmClusters *clusters)
{
  int dimensions = bins->points->height;
  double scatter = 0, closest = G_MAXDOUBLE;

  for (int i = 0; i < bins->points->width; i++) {
    float point[AGS_FCM_MAX_DIMENSIONS];

    for (int d = 0; d < dimensions; d++)
      point[d] = ((const float *) ags_plane_row (bins->points, d))[i];
    scatter += bins->weights[i] *
        squared_distance (
            point, clusters->centres[ags_fcm_best_cluster (memberships, i)], dimensions);
  }
  for (int k = 1; k < memberships->height; k++)
    for (int other = 0; other < k; other++)
      closest = fmin (
          closest, squared_distance (clusters->centres[k], clusters->centres[other], dimensions));
  return closest > 0 ? scatter / closest : G_MAXDOUBLE;
}

AgsPlane *
ags_bins_cluster (AgsContext *context, const AgsBins *bins, const AgsFcmParams *params)
{
  int fewest = params->clusters ? params->clusters : 2;
  int most = params->clusters ? params->clusters : MOST_CLUSTERS_TRIED;
  int n_alphas = params->alpha > 0 ? 1 : ALPHAS_TRIED;
  AgsFcmParams trial = *params;
  AgsPlane *best = NULL;
  double best_index = 0;

  for (trial.clusters = fewest; trial.clusters <= most; trial.clusters++) {
    for (int i = 0; i < n_alphas; i++) {
      trial.alpha = params->alpha > 0 ? params->alpha : 1 - 0.1 * i;

      AgsFcmClusters clusters = ags_fcm_start (bins->points, bins->weights, trial.clusters);
      g_autoptr (AgsPlane) memberships =
          ags_fcm (context, bins->points, bins->weights, &trial, &clusters);
      double index = fewest < most || n_alphas > 1 ? xie_beni (bins, memberships, &clusters) : 0;

      if (!best || index < best_index) {
        g_clear_pointer (&best, ags_plane_unref);
        best = g_steal_pointer (&memberships);
        best_index = index;
      }
    }
  }
  return best;
}
