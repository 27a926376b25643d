#include "methods/nr-segment/swarm.h"

#include "image/histogram.h"

#include "image/components/components.h"
#include "image/levels.h"
#include "image/morphology/morphology.h"
#include "image/pointwise.h"

enum {
  SMALLEST_CORE = 5, /* pixels; noise makes none so large */
  SMALLEST_SPECK = 3,
  LARGEST_SPECK = 12,
  MOST_SLENDER = 14, /* length over width */
};

static AgsPlane *
remove_small (AgsContext *context, const AgsPlane *grey, int radius, gboolean bright)
{
  g_autoptr (AgsPlane) marker =
      (bright ? ags_plane_erode : ags_plane_dilate) (context, grey, radius);

  return (bright ? ags_plane_reconstruct_by_dilation : ags_plane_reconstruct_by_erosion) (
      context, marker, grey);
}

static double
variance_about (const AgsPlane *plane, double origin)
{
  int counts[256] = { 0 };
  double sum = 0;

  ags_plane_count_levels (plane, NULL, counts);
  for (int level = 0; level < 256; level++)
    sum += counts[level] * (level - origin) * (level - origin);
  return sum / plane->width / plane->height;
}

static int
largest_radius (const AgsPlane *plane, const AgsNrParams *params)
{
  return MAX ((int) lround (params->swarm_radius * MAX (plane->width, plane->height)), 1);
}

AgsPlane *
ags_swarm_contrast (AgsContext *context, const AgsPlane *grey, const AgsNrParams *params)
{
  int radius = largest_radius (grey, params);
  g_autoptr (AgsPlane) opened = remove_small (context, grey, radius, TRUE);
  g_autoptr (AgsPlane) closed = remove_small (context, grey, radius, FALSE);
  g_autoptr (AgsPlane) peaks = ags_plane_difference (context, grey, opened);
  g_autoptr (AgsPlane) pits = ags_plane_difference (context, grey, closed);
  /* The gaps in a crowd look like pests of the other kind, so the crowd goes first. */
  gboolean mostly_bright = variance_about (peaks, 0) > variance_about (pits, 0);
  g_autoptr (AgsPlane) ground =
      remove_small (context, mostly_bright ? opened : closed, radius, !mostly_bright);

  return ags_plane_difference (context, grey, ground);
}

gboolean
ags_is_swarm (const AgsPlane *grey, const AgsPlane *contrast)
{
  double mean = (double) ags_plane_sum (grey) / grey->width / grey->height;

  return variance_about (contrast, 0) > variance_about (grey, mean) / 2;
}

static gboolean
is_vein (const AgsBlob *piece)
{
  return pow (piece->box.width, 2) + pow (piece->box.height, 2) > MOST_SLENDER * piece->area;
}

static AgsPlane *
drop_debris (AgsContext *context, const AgsPlane *mask, double share)
{
  g_autoptr (AgsComponents) pieces = ags_components_find (context, mask, AGS_CONNECT_8);
  ags_autofree guint8 *values = ags_new (context, guint8, pieces->n_blobs);
  AgsHistogram areas = { 0, 256 };

  for (int i = 0; i < pieces->n_blobs; i++)
    ags_histogram_add (&areas, (float) pieces->blobs[i].area, 1);

  double least = share * ags_histogram_quantile (&areas, 0.75);

  for (int i = 0; i < pieces->n_blobs; i++)
    values[i] = pieces->blobs[i].area >= least && !is_vein (&pieces->blobs[i]) ? 255 : 0;
  return ags_components_paint (context, pieces, values);
}

/* Opening cuts pests from veins and from each other, but leaves nothing of mere specks. So these
 * are spared if they hold most of the strong contrast. */
static AgsPlane *
find_bodies (AgsContext *context, const AgsPlane *candidates, const AgsPlane *strong)
{
  g_autoptr (AgsPlane) solid = ags_plane_open (context, candidates, 1);
  g_autoptr (AgsPlane) cores = ags_mask_drop_small (context, strong, SMALLEST_CORE);
  g_autoptr (AgsPlane) large = ags_mask_drop_small (context, cores, LARGEST_SPECK);

  if (2 * ags_plane_sum (large) >= ags_plane_sum (cores))
    return ags_plane_reconstruct_by_dilation (context, cores, solid);

  g_autoptr (AgsPlane) specks = ags_mask_drop_small (context, strong, SMALLEST_SPECK);
  g_autoptr (AgsPlane) either = ags_plane_maximum (context, solid, specks);

  return ags_plane_reconstruct_by_dilation (context, specks, either);
}

AgsPlane *
ags_swarm_select (AgsContext *context, const AgsPlane *candidates, const AgsPlane *contrast,
    const AgsNrParams *params)
{
  g_autoptr (AgsPlane) strong =
      ags_plane_threshold (context, contrast, (int) params->swarm_contrast);
  g_autoptr (AgsPlane) bodies = find_bodies (context, candidates, strong);
  g_autoptr (AgsPlane) pests = drop_debris (context, bodies, params->debris);

  /* A round body darkens toward its outline, which therefore lies outside the threshold. */
  g_autoptr (AgsPlane) grown = ags_plane_dilate (context, pests, 1);
  g_autoptr (AgsPlane) faint =
      ags_plane_threshold (context, contrast, (int) (params->swarm_contrast / 3));

  return ags_plane_minimum (context, grown, faint);
}

AgsPlane *
ags_swarm_weigh (AgsContext *context, const AgsPlane *contrast, const AgsPlane *shares)
{
  AgsPlane *weighted = ags_plane_new_like (context, contrast);

  for (int y = 0; y < contrast->height; y++) {
    const guint8 *level = ags_plane_row (contrast, y), *share = ags_plane_row (shares, y);
    guint8 *restrict out = ags_plane_row (weighted, y);

    for (int x = 0, width = contrast->width; x < width; x++)
      out[x] = MIN (level[x] * (88 + share[x] / 4) / 128, 255);
  }
  return weighted;
}
