#include "methods/sffcm/superpixel-sums.h"

enum {
  PIXELS_PER_PART = 30000,
  MOST_PARTS = 4,
};

typedef struct {
  const AgsPlane *labels, *rgb;
  const AgsEvidence *evidence;
  int rows_per_part;
  AgsSuperpixel *sums; /* for each part in turn */
} Summing;

/* Sums run along a label in registers, since adding to memory pixel by pixel waits on itself. */
static void
sum_rows (gpointer data, int begin, int end)
{
  const Summing *job = data;
  AgsSuperpixel *sums = job->sums + (gsize) (begin / job->rows_per_part) * job->labels->n_labels;
  int width = job->labels->width;

  for (int y = begin; y < end; y++) {
    const gint32 *label = ags_plane_row (job->labels, y);
    const guint8 *red = ags_plane_row (job->rgb, y), *green = red + job->rgb->stride;
    const guint8 *blue = green + job->rgb->stride;
    const guint8 *strength =
        job->evidence->strength ? ags_plane_row (job->evidence->strength, y) : red;
    const guint8 *domain = job->evidence->domain ? ags_plane_row (job->evidence->domain, y) : red;

    for (int x = 0; x < width;) {
      int first = x, r = 0, g = 0, b = 0, evidence = 0, inside = 0;

      for (; x < width && label[x] == label[first]; x++) {
        r += red[x];
        g += green[x];
        b += blue[x];
        evidence += strength[x];
        inside += domain[x] & 1;
      }

      AgsSuperpixel *sum = &sums[label[first]];

      *sum = (AgsSuperpixel){ { sum->colour[0] + r, sum->colour[1] + g, sum->colour[2] + b },
        sum->area + x - first, sum->evidence + evidence, sum->inside + inside };
    }
  }
}

AgsSuperpixel *
ags_sum_superpixels (
    AgsContext *context, const AgsPlane *labels, const AgsPlane *rgb, const AgsEvidence *evidence)
{
  int count = labels->n_labels;
  int parts = CLAMP (labels->width * labels->height / PIXELS_PER_PART, 1,
      MIN (ags_context_get_threads (context), MOST_PARTS));
  Summing job = { labels, rgb, evidence, (labels->height + parts - 1) / parts,
    ags_new0 (context, AgsSuperpixel, (gsize) parts * count) };

  ags_parallel_for (context, labels->height, job.rows_per_part, sum_rows, &job);
  for (gsize i = count; i < (gsize) parts * count; i++) {
    AgsSuperpixel *sum = &job.sums[i % count];

    for (int c = 0; c < 3; c++)
      sum->colour[c] += job.sums[i].colour[c];
    sum->area += job.sums[i].area;
    sum->evidence += job.sums[i].evidence;
    sum->inside += job.sums[i].inside;
  }
  return job.sums;
}
