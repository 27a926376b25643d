/* Warnings about the picture itself and the segmenter's confidence. The picture is read along a few
 * lines through its leaves, so the cost does not grow with its size. */
#include "measure/regions/measure.h"

enum {
  N_LINES = 16, /* each way */
  LINE_SAMPLES = 256,
  WIDE_STEP = 4,
  CLIPPED_LEVEL = 250,
};

/* docs/trials.md shows what these limits do to the errors on labelled pictures. */
#define LEAST_SHARPNESS 0.47
#define DARKEST_MEAN 30
#define BRIGHTEST_MEAN 230
#define MOST_CLIPPED 0.25
#define MOST_DOUBTFUL 0.08

typedef struct {
  const AgsFrame *frame;
  const AgsPlane *leaf; /* NULL if every pixel counts */
  int n_samples, n_clipped;
  double sum;
} Exposure;

/* Green, or luma, from 0 to 255. */
static int
read_level (Exposure *exposure, int x, int y)
{
  const AgsFrame *frame = exposure->frame;
  const AgsPlane *leaf = exposure->leaf;
  const AgsComponent *from = &frame->components[frame->model == AGS_FRAME_RGB];
  int level = from->data[(frame->top + y) * from->stride + (frame->left + x) * from->step];

  if (frame->limited_range)
    level = (level - 16) * 255 / 219;
  if (!leaf ||
      ((guint8 *) ags_plane_row (leaf,
          ags_nearest_sample (y, frame->height,
              leaf->height)))[ags_nearest_sample (x, frame->width, leaf->width)]) {
    exposure->n_samples++;
    exposure->n_clipped += level >= CLIPPED_LEVEL;
    exposure->sum += level;
  }
  return level;
}

static double
fourth_power (double value)
{
  return value * value * value * value;
}

/* Compares the changes over one step and over WIDE_STEP steps: 1 for perfect edges, and 0.35 for
 * ramps. Fourth powers leave the say to the strongest edges, and none to noise. */
static double
measure_sharpness (Exposure *exposure, AgsRect box, gboolean down)
{
  int step = MAX (box.width, box.height) / LINE_SAMPLES + 1;
  int count = ((down ? box.height : box.width) + step - 1) / step, levels[LINE_SAMPLES];
  double narrow = 0, wide = 0;

  for (int line = 0; line < N_LINES; line++) {
    int across = ags_nearest_sample (line, N_LINES, down ? box.width : box.height);

    for (int i = 0; i < count; i++)
      levels[i] = down ? read_level (exposure, box.x + across, box.y + i * step)
                       : read_level (exposure, box.x + i * step, box.y + across);
    for (int i = 1; i < count; i++) {
      narrow += fourth_power (levels[i] - levels[i - 1]);
      wide += fourth_power (levels[i] - levels[MAX (i - WIDE_STEP, 0)]);
    }
  }
  return wide > 0 ? sqrt (sqrt (WIDE_STEP * narrow / wide)) : 1;
}

/* The largest leaf with a margin that takes in its outline, or else the whole area. */
static AgsRect
subject_box (const AgsFrame *frame, const AgsFindings *findings)
{
  AgsRect whole = { 0, 0, frame->width, frame->height };

  if (findings->leaves->len == 0)
    return whole;

  AgsRect box = g_array_index (findings->leaves, AgsLeaf, 0).box;
  int margin = MAX (box.width, box.height) / 20;

  return ags_rect_intersect (whole,
      (AgsRect){ box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin });
}

/* The share of the leaves that is marked but may well be healthy; without leaves, of the targets.
 */
static gboolean
is_doubtful (const AgsFindings *findings)
{
  double doubtful = 0;

  for (guint i = 0; i < findings->regions->len; i++) {
    const AgsRegion *region = &g_array_index (findings->regions, AgsRegion, i);

    doubtful += region->area * (1 - region->confidence);
  }
  return doubtful >
      (findings->leaves->len ? MOST_DOUBTFUL * findings->leaf_area : findings->target_area / 2);
}

guint
ags_find_warnings (const AgsJob *job, const AgsFindings *findings)
{
  Exposure exposure = { job->frame,
    findings->leaves->len ? job->analysis->planes[AGS_PLANE_LEAF] : NULL };
  AgsRect box = subject_box (job->frame, findings);
  double across = measure_sharpness (&exposure, box, FALSE);
  double down = measure_sharpness (&exposure, box, TRUE);
  double mean = exposure.sum / exposure.n_samples;
  guint warnings = 0;

  if (findings->leaf_area == 0)
    warnings |= AGS_WARNING_NO_LEAF;
  if (MIN (across, down) < LEAST_SHARPNESS)
    warnings |= AGS_WARNING_BLUR;
  if (mean < DARKEST_MEAN)
    warnings |= AGS_WARNING_UNDEREXPOSED;
  /* Without a leaf to read, a white backdrop would pass for too much light. */
  if (exposure.leaf &&
      (mean > BRIGHTEST_MEAN || exposure.n_clipped > MOST_CLIPPED * exposure.n_samples))
    warnings |= AGS_WARNING_OVEREXPOSED;
  if (is_doubtful (findings))
    warnings |= AGS_WARNING_LOW_CONFIDENCE;
  return warnings;
}
