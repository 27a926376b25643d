#include "methods/decision/enlarge.h"

#include "image/resize-kernels.h"
#include "image/resize.h"
#include "methods/decision/edges.h"
#include "methods/decision/enlarge-kernels.h"

AgsPlane *
ags_reduced_picture (const AgsJob *job, int analysis_size)
{
  int width = job->frame->width, height = job->frame->height;

  ags_fit_size (analysis_size, &width, &height);
  return ags_plane_ref (ags_analysis_rgb (job->context, job->analysis, job->frame, width, height));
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
ags_take_enlarged_mask (const AgsJob *job, AgsPlane *mask, const char *class_name)
{
  ags_analysis_take_mask (job->analysis, mask, &class_name, 1);
  enlarge (job, mask);
}

void
ags_enlarge_probability (const AgsJob *job)
{
  enlarge (job, job->analysis->planes[AGS_PLANE_PROBABILITY]);
}
