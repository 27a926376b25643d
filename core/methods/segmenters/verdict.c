#include "methods/segmenters/verdict.h"

#include "image/histogram.h"
#include "image/resize-kernels.h"
#include "methods/segmenters/edges.h"
#include "methods/segmenters/index-kernels.h"

#include "image/components/components.h"
#include "image/levels.h"
#include "image/morphology/morphology.h"
#include "image/pointwise.h"
#include "image/resize.h"
#include <agriseg/exg-otsu.h>

#include <string.h>

/* In grey: the least contrast of a leaf and its backdrop, and the shares of the picture from which
 * a shape is a leaf. */
#define LEAF_CONTRAST 25
#define SMALLEST_LEAF 0.08
#define LARGEST_PEST 0.18
/* The contrast that is ordinary however smooth the picture, and that makes an evidence of 1. */
#define ORDINARY_CONTRAST 8
#define UNIT_CONTRAST 40

AgsPlane *
ags_reduced_picture (const AgsJob *job, int analysis_size, const AgsJudgeParams *judge)
{
  int width = job->frame->width, height = job->frame->height;

  /* The leaf is found at its own size, which would push this one out of the cache. */
  if (judge && judge->target == AGS_TARGET_LESION && !ags_is_grey (job->frame))
    ags_ensure_leaf (job, judge->host);
  ags_fit_size (analysis_size, &width, &height);
  return ags_plane_ref (ags_analysis_rgb (job->context, job->analysis, job->frame, width, height));
}

gboolean
ags_is_grey (const AgsFrame *frame)
{
  return frame->model == AGS_FRAME_GREY || ags_frame_is_monochrome (frame);
}

/* Of the distances from @origin. */
static int
median_distance (const int counts[256], int origin)
{
  AgsHistogram histogram = { 0, 256 };

  for (int level = 0; level < 256; level++)
    ags_histogram_add (&histogram, (float) ABS (level - origin), (float) counts[level]);
  return (int) ags_histogram_quantile (&histogram, 0.5);
}

static void
count_edge (const AgsPlane *grey, int counts[256])
{
  for (int y = 0; y < grey->height; y++) {
    const guint8 *row = ags_plane_row (grey, y);
    int step = y == 0 || y == grey->height - 1 ? 1 : MAX (grey->width - 1, 1);

    for (int x = 0; x < grey->width; x += step)
      counts[row[x]]++;
  }
}

/* The large shapes that stand out from the picture's edge; or all, if the leaf fills the view. */
static AgsPlane *
find_grey_leaf (
    AgsContext *context, const AgsPlane *grey, int backdrop, int spread, double least_share)
{
  guint8 table[256];
  int counts[256] = { 0 };

  for (int level = 0; level < 256; level++)
    table[level] = ABS (level - backdrop);

  g_autoptr (AgsPlane) distances = ags_plane_look_up (context, grey, table);

  ags_plane_count_levels (distances, NULL, counts);

  /* Otsu's threshold leaves the leaf's shadow with the backdrop. */
  int least = MAX (ags_otsu (counts, 0, 256), LEAF_CONTRAST + 3 * spread);
  g_autoptr (AgsPlane) unlike = ags_plane_threshold (context, distances, MIN (least, 255));
  g_autoptr (AgsPlane) whole = ags_mask_fill_holes (context, unlike, G_MAXINT);
  g_autoptr (AgsPlane) leaf =
      ags_mask_drop_small (context, whole, (int) (least_share * grey->width * grey->height));

  return ags_plane_sum (leaf) ? g_steal_pointer (&leaf) : ags_plane_invert (context, leaf);
}

/* The evidence is the distance from the leaf's usual grey. */
static AgsEvidence
weigh_grey (const AgsJob *job, AgsTarget target, const AgsPlane *rgb)
{
  AgsContext *context = job->context;
  g_autoptr (AgsPlane) noisy = ags_colour_index (context, rgb, AGS_INDEX_GREY);
  g_autoptr (AgsPlane) grey = ags_plane_median (context, noisy);
  AgsEvidence evidence = { 0 };
  int counts[256] = { 0 };
  guint8 table[256];

  count_edge (grey, counts);

  int usual = median_distance (counts, 0), spread = median_distance (counts, usual);

  if (!job->analysis->planes[AGS_PLANE_LEAF])
    ags_analysis_take_plane (job->analysis, AGS_PLANE_LEAF,
        find_grey_leaf (context, grey, usual, spread,
            target == AGS_TARGET_PEST ? LARGEST_PEST : SMALLEST_LEAF));

  g_autoptr (AgsPlane) leaf =
      ags_analysis_plane_at_size (context, job->analysis, AGS_PLANE_LEAF, rgb->width, rgb->height);

  /* The leaf's rim is mixed with the backdrop. */
  evidence.domain = ags_plane_erode (context, leaf, 2);
  memset (counts, 0, sizeof counts);
  ags_plane_count_levels (grey, evidence.domain, counts);
  usual = median_distance (counts, 0);
  spread = median_distance (counts, usual);
  for (int level = 0; level < 256; level++) {
    int excess = ABS (level - usual) - ORDINARY_CONTRAST - 2 * spread;

    table[level] = CLAMP (excess * AGS_EVIDENCE_UNIT / UNIT_CONTRAST, 0, 255);
  }

  g_autoptr (AgsPlane) strength = ags_plane_look_up (context, grey, table);

  evidence.strength = ags_plane_minimum (context, strength, evidence.domain);
  return evidence;
}

AgsEvidence
ags_weigh_picture (const AgsJob *job, const AgsJudgeParams *params, const AgsPlane *rgb)
{
  if (ags_is_grey (job->frame))
    return weigh_grey (job, params->target, rgb);
  return ags_judge_weigh (job, params, rgb->width, rgb->height);
}

void
ags_take_clusters (const AgsJob *job, AgsPlane *labels, int count)
{
  labels->n_labels = count;
  ags_analysis_take_plane (job->analysis, AGS_PLANE_CLUSTERS, labels);
}

typedef struct {
  AgsContext *context;
  const AgsPlane *coarse;
  const AgsTaps *rows;
  AgsPlane *mask;
} Enlargement;

static void
enlarge_rows (gpointer data, int begin, int end)
{
  const Enlargement *job = data;
  const AgsPlane *coarse = job->coarse;
  ags_autofree guint16 *levels = ags_new (job->context, guint16, coarse->width + 64);

  for (int y = begin; y < end; y++) {
    AGS_CALL (ags_mix_rows_u8, levels, coarse->data, coarse->stride, job->rows, y, coarse->width);
    AGS_CALL (ags_enlarge_mask_row, ags_plane_row (job->mask, y), job->mask->width, levels,
        coarse->width);
  }
}

static void
enlarge (const AgsJob *job, const AgsPlane *coarse)
{
  int width = job->frame->width, height = job->frame->height;
  ags_autofree AgsTaps *rows = ags_taps_new (job->context, 0, coarse->height, height);
  g_autoptr (AgsPlane) levels = coarse->width == width && coarse->height == height
      ? ags_plane_ref (coarse)
      : ags_unmix_edges (job->context, coarse,
            ags_analysis_rgb (
                job->context, job->analysis, job->frame, coarse->width, coarse->height));
  Enlargement enlargement = { job->context, levels, rows,
    ags_plane_new (job->context, AGS_U8, width, height) };

  ags_parallel_for (job->context, height, 16 * ags_row_grain (width), enlarge_rows, &enlargement);
  ags_analysis_take_plane (job->analysis, AGS_PLANE_MASK, enlargement.mask);
}

void
ags_take_verdict (const AgsJob *job, AgsPlane *mask, const char *class_name)
{
  ags_analysis_take_mask (job->analysis, mask, &class_name, 1);
  enlarge (job, mask);
}

void
ags_enlarge_verdict (const AgsJob *job)
{
  enlarge (job, job->analysis->planes[AGS_PLANE_PROBABILITY]);
}
