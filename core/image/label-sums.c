#include "image/label-sums.h"

#include "image/levels.h"

#include <string.h>

enum {
  PIXELS_PER_PART = 30000,
  MOST_PARTS = 4,
};

typedef struct {
  const AgsPlane *plane, *labels, *within;
  int rows_per_part;
  AgsLabelSum *sums; /* for each part in turn */
} Summing;

/* Sums run along a label in registers, since adding to memory pixel by pixel waits on itself. It
 * is inlined for each kind of label and number of channels. */
static inline __attribute__ ((always_inline)) void
sum_span (const Summing *job, AgsLabelSum *sums, int y, int x, int end, gboolean wide, int channels)
{
  const guint8 *values = ags_plane_row (job->plane, y), *bytes = ags_plane_row (job->labels, y);
  const gint32 *words = ags_plane_row (job->labels, y);
  ptrdiff_t stride = job->plane->stride;

  while (x < end) {
    int first = x, label = wide ? words[x] : bytes[x], run[3] = { 0 };

    for (; x < end && (wide ? words[x] : bytes[x]) == label; x++)
      for (int c = 0; c < channels; c++)
        run[c] += values[c * stride + x];
    sums[label].area += x - first;
    for (int c = 0; c < channels; c++)
      sums[label].sums[c] += run[c];
  }
}

static int
find_value (const guint8 *row, int from, int width, guint8 value)
{
  const guint8 *found = memchr (row + from, value, width - from);

  return found ? (int) (found - row) : width;
}

static void
sum_rows (gpointer data, int begin, int end)
{
  const Summing *job = data;
  AgsLabelSum *sums = job->sums + (gsize) (begin / job->rows_per_part) * job->labels->n_labels;
  int width = job->labels->width;
  gboolean wide = job->labels->type == AGS_I32;

  for (int y = begin; y < end; y++) {
    const guint8 *within = job->within ? ags_plane_row (job->within, y) : NULL;

    for (int stop = 0; stop < width;) {
      int x = within ? find_value (within, stop, width, 255) : 0;

      stop = within ? find_value (within, x, width, 0) : width;
      if (job->plane->channels == 3)
        sum_span (job, sums, y, x, stop, wide, 3);
      else if (wide)
        sum_span (job, sums, y, x, stop, TRUE, 1);
      else
        sum_span (job, sums, y, x, stop, FALSE, 1);
    }
  }
}

AgsLabelSum *
ags_sum_labels (
    AgsContext *context, const AgsPlane *plane, const AgsPlane *labels, const AgsPlane *within)
{
  int count = labels->n_labels;
  int parts = CLAMP (labels->width * labels->height / PIXELS_PER_PART, 1,
      MIN (ags_context_get_threads (context), MOST_PARTS));
  Summing job = { plane, labels, within, (labels->height + parts - 1) / parts,
    ags_new0 (context, AgsLabelSum, (gsize) parts * count) };

  ags_parallel_for (context, labels->height, job.rows_per_part, sum_rows, &job);
  for (gsize i = count; i < (gsize) parts * count; i++) {
    job.sums[i % count].area += job.sums[i].area;
    for (int c = 0; c < 3; c++)
      job.sums[i % count].sums[c] += job.sums[i].sums[c];
  }
  return job.sums;
}

AgsPlane *
ags_plane_pool (
    AgsContext *context, const AgsPlane *plane, const AgsPlane *labels, const AgsPlane *within)
{
  ags_autofree AgsLabelSum *sums = ags_sum_labels (context, plane, labels, within);
  ags_autofree guint8 *means = ags_new0 (context, guint8, MAX (labels->n_labels, 256));

  for (int i = 0; i < labels->n_labels; i++)
    means[i] = (guint8) ((sums[i].sums[0] + sums[i].area / 2) / MAX (sums[i].area, 1));
  return ags_plane_look_up (context, labels, means);
}
