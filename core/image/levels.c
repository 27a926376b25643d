#include "image/levels-kernels.h"

#include "image/levels.h"

typedef struct {
  AgsContext *context;
  const AgsPlane *in;
  AgsPlane *out;
  const guint8 *table;
} Mapping;

static inline int
level_at (gconstpointer row, AgsSampleType type, int x)
{
  if (type == AGS_U8)
    return ((const guint8 *) row)[x];
  return type == AGS_U16 ? ((const guint16 *) row)[x] : ((const gint32 *) row)[x];
}

void
ags_plane_count_levels (const AgsPlane *plane, const AgsPlane *within, int *counts)
{
  AgsSampleType type = plane->type;

  for (int y = 0; y < plane->height; y++) {
    gconstpointer row = ags_plane_row (plane, y);
    const guint8 *inside = within ? ags_plane_row (within, y) : NULL;

    for (int x = 0, width = plane->width; x < width; x++)
      if (!inside || inside[x])
        counts[level_at (row, type, x)]++;
  }
}

int
ags_otsu (const int *counts, int begin, int end)
{
  double count = 0, sum = 0, low_count = 0, low_sum = 0, best = 0;
  int first = end, last = end;

  for (int level = begin; level < end; level++) {
    count += counts[level];
    sum += (double) counts[level] * level;
  }
  for (int level = begin; level < end && low_count < count; level++) {
    double excess = low_sum * count - sum * low_count;
    double variance = low_count > 0 ? excess * excess / (low_count * (count - low_count)) : 0;

    if (variance > best) {
      best = variance;
      first = last = level;
    } else if (last == level - 1 && counts[last] == 0) {
      last = level;
    }
    low_count += counts[level];
    low_sum += (double) counts[level] * level;
  }
  return (first + last) / 2;
}

static void
look_up_rows (gpointer data, int begin, int end)
{
  const Mapping job = *(Mapping *) data;
  AgsSampleType type = job.in->type;

  for (int y = begin; y < end; y++) {
    gconstpointer row = ags_plane_row (job.in, y);
    guint8 *out = ags_plane_row (job.out, y);

    for (int x = 0, width = job.in->width; x < width; x++)
      out[x] = job.table[level_at (row, type, x)];
  }
}

AgsPlane *
ags_plane_look_up (AgsContext *context, const AgsPlane *plane, const guint8 *table)
{
  Mapping job = { context, plane, ags_plane_new (context, AGS_U8, plane->width, plane->height),
    table };

  ags_parallel_for (context, plane->height, 2 * ags_row_grain (plane->width), look_up_rows, &job);
  return job.out;
}

static void
median_rows (gpointer data, int begin, int end)
{
  const Mapping *job = data;
  g_autoptr (AgsPlane) scratch = ags_plane_new (job->context, AGS_U8, job->in->width, 3);

  AGS_CALL (ags_median_rows, job->out, job->in, scratch, begin, end);
}

AgsPlane *
ags_plane_median (AgsContext *context, const AgsPlane *plane)
{
  Mapping job = { context, plane, ags_plane_new_like (context, plane) };

  ags_parallel_for (context, plane->height, 8 * ags_row_grain (plane->width), median_rows, &job);
  return job.out;
}
