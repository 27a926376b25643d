#include "methods/superpixels/gradient-kernels.h"

#include "image/morphology/morphology.h"
#include "image/morphology/watershed.h"
#include "image/pointwise.h"
#include <agriseg/superpixels.h>

static const AgsParam mmgr_params[] = {
  AGS_PARAM_DOUBLE (AgsMmgrParams, saliency_weight, 0, 10, 0.3, 1,
      "How much of the saliency, if there is one, is added to the gradient"),
  AGS_PARAM_INT (AgsMmgrParams, first_radius, 1, 100, 1, 2,
      "Radius of the smallest disk, in pixels of the gradient; smaller basins are merged"),
  AGS_PARAM_INT (
      AgsMmgrParams, max_scales, 1, 200, 1, 50, "Most disks to try, each a pixel larger in radius"),
  AGS_PARAM_DOUBLE (AgsMmgrParams, eta, 0, 1, 1e-4, 1e-4,
      "Stop when a disk raises the mean of the reconstructed gradient by less than this"),
  { 0 },
};

enum {
  MAX_BATCH = 8,
};

/* Scales that are worked on side by side. */
typedef struct {
  AgsContext *context;
  const AgsPlane *levels;
  int first_radius;
  AgsPlane *planes[MAX_BATCH]; /* each the eroded levels, then its scale's result */
} Batch;

static void
reconstruct_scale (gpointer data, int index, int end)
{
  Batch *batch = data;
  AgsContext *context = batch->context;
  g_autoptr (AgsPlane) eroded = batch->planes[index];
  g_autoptr (AgsPlane) opened = ags_plane_reconstruct_by_dilation (context, eroded, batch->levels);
  g_autoptr (AgsPlane) dilated = ags_plane_dilate (context, opened, batch->first_radius + index);

  batch->planes[index] = ags_plane_reconstruct_by_erosion (context, dilated, opened);
}

static void
replace (AgsPlane **plane, AgsPlane *with)
{
  ags_plane_unref (*plane);
  *plane = with;
}

AgsPlane *
ags_mmgr (AgsContext *context, const AgsPlane *levels, double step, const AgsMmgrParams *params,
    int *n_scales)
{
  int n_threads = ags_context_get_threads (context), used = 0;
  int batch_size = n_threads == 1 ? 1 : MIN (2 * n_threads, MAX_BATCH);
  g_autoptr (AgsPlane) eroded = ags_plane_ref (levels);
  AgsOctagon eroded_by = { 0, 0 };
  AgsPlane *best = ags_plane_new_zeroed (context, AGS_U8, levels->width, levels->height);
  guint64 total = 0;

  for (gboolean settled = FALSE; !settled && used < params->max_scales;) {
    Batch batch = { context, levels, params->first_radius + used };
    int count = MIN (batch_size, params->max_scales - used);

    for (int i = 0; i < count; i++) {
      AgsOctagon shape = ags_octagon (batch.first_radius + i);
      AgsOctagon growth = { shape.square - eroded_by.square, shape.diamond - eroded_by.diamond };

      replace (&eroded, ags_plane_erode_by (context, eroded, growth));
      eroded_by = shape;
      batch.planes[i] = ags_plane_ref (eroded);
    }
    ags_parallel_for (context, count, 1, reconstruct_scale, &batch);
    for (int i = 0; i < count; i++) {
      g_autoptr (AgsPlane) closed = batch.planes[i];
      guint64 before = total;

      if (settled)
        continue;
      replace (&best, ags_plane_maximum (context, best, closed));
      total = ags_plane_sum (best);
      settled = ++used > 1 &&
          (double) (total - before) * step < params->eta * levels->width * levels->height;
    }
  }
  if (n_scales)
    *n_scales = used;
  return best;
}

/* The gradient plus the saliency in 256 levels, of which one is *@step. */
static AgsPlane *
quantised_relief (const AgsJob *job, double *step)
{
  const AgsMmgrParams *params = job->params;
  const AgsPlane *gradient = job->analysis->planes[AGS_PLANE_GRADIENT];
  int width = gradient->width, height = gradient->height;
  g_autoptr (AgsPlane) saliency = params->saliency_weight > 0
      ? ags_analysis_plane_at_size (job->context, job->analysis, AGS_PLANE_SALIENCY, width, height)
      : NULL;
  ags_autofree float *scratch = ags_new (job->context, float, width + 64);
  AgsPlane *levels = ags_plane_new (job->context, AGS_U8, width, height);
  AgsRange range = { 0, 1e-6f };

  for (int pass = 0; pass < 2; pass++) {
    for (int y = 0; y < height; y++) {
      const float *row = ags_plane_row (gradient, y);

      if (saliency) {
        AGS_CALL (ags_add_scaled_row, scratch, row, ags_plane_row (saliency, y),
            params->saliency_weight, width);
        row = scratch;
      }
      if (pass == 0)
        AGS_CALL (ags_widen_range, &range, row, width);
      else
        AGS_CALL (ags_quantise_row, ags_plane_row (levels, y), row, 255 / range.high, width);
    }
  }
  *step = range.high / 255.0;
  return levels;
}

static void
add_superpixels (const AgsJob *job)
{
  double step;
  g_autoptr (AgsPlane) levels = quantised_relief (job, &step);
  g_autoptr (AgsPlane) relief = ags_mmgr (job->context, levels, step, job->params, NULL);

  ags_analysis_take_plane (
      job->analysis, AGS_PLANE_SUPERPIXELS, ags_watershed (job->context, relief));
}

const AgsStage ags_mmgr_stage = {
  .name = "mmgr-watershed",
  .title = "MMGR watershed superpixels",
  .description = "Cuts the picture into superpixels: the watershed of the gradient, after "
                 "multiscale morphological reconstruction",
  .example = "seg-testsrc num-buffers=30 ! lab-gradient ! mmgr-watershed ! seg-plane "
             "plane=superpixels ! fakesink",
  .provides = AGS_PART (SUPERPIXELS),
  .needs = AGS_PART (GRADIENT),
  .takes_grey = TRUE,
  .params = mmgr_params,
  .params_size = sizeof (AgsMmgrParams),
  .run = add_superpixels,
};
