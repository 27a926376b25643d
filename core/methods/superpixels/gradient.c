#include "image/lab-kernels.h"
#include "methods/superpixels/gradient-kernels.h"

#include "image/blur.h"
#include "image/resize.h"
#include <agriseg/superpixels.h>

static const AgsParam gradient_params[] = {
  AGS_PARAM_ANALYSIS_SIZE (AgsGradientParams, 384),
  AGS_PARAM_DOUBLE (AgsGradientParams, sigma, 0, 20, 1, 1,
      "Sigma of the Gaussian before the gradient (0 = none)"),
  AGS_PARAM_INT (AgsGradientParams, blur_radius, 0, 60, 2, 2,
      "How far the Gaussian reaches, in pixels (2 = 5×5)"),
  AGS_PARAM_DOUBLE (AgsGradientParams, min_contrast, 0, 200, 2, 0,
      "A channel whose strongest edge is a smaller step than this, in Lab units, is not stretched "
      "to full scale"),
  { 0 },
};

enum {
  SOBEL_GAIN = 4,
};

typedef struct {
  AgsContext *context;
  const AgsPlane *smooth;
  AgsPlane *magnitudes, *gradient;
  int grain;
  AgsRange *ranges; /* per piece and channel */
  float offsets[3], scales[3];
} Gradient;

/* Converts row @y to Lab, in the place that it has in a ring of three rows. */
static void
load_row (AgsPlane *ring, const AgsPlane *rgb, int y)
{
  AgsPlane from = *rgb, to = *ring;

  from.data = ags_plane_row (rgb, CLAMP (y, 0, rgb->height - 1));
  to.data = ags_plane_row (ring, (y + 3) % 3);
  AGS_CALL (ags_lab_rows, &to, &from, 0, 1);
  for (int c = 0; c < 3; c++) {
    float *row = ags_plane_channel_row (&to, 0, c);

    row[-1] = row[0];
    row[rgb->width] = row[rgb->width - 1];
  }
}

static void
sobel_rows (gpointer data, int begin, int end)
{
  const Gradient *job = data;
  int width = job->smooth->width;
  g_autoptr (AgsPlane) ring = ags_plane_new_channels (job->context, AGS_F32, width, 3, 3);
  AgsRange *ranges = job->ranges + begin / job->grain * 3;

  for (int c = 0; c < 3; c++)
    ranges[c] = (AgsRange){ G_MAXFLOAT, 0 };
  load_row (ring, job->smooth, begin - 1);
  load_row (ring, job->smooth, begin);
  for (int y = begin; y < end; y++) {
    load_row (ring, job->smooth, y + 1);
    for (int c = 0; c < 3; c++) {
      float *out = ags_plane_channel_row (job->magnitudes, y, c), *rows[3];

      for (int k = 0; k < 3; k++)
        rows[k] = ags_plane_channel_row (ring, (y + 2 + k) % 3, c);
      AGS_CALL (ags_sobel_row, out, rows, width);
      AGS_CALL (ags_widen_range, &ranges[c], out, width);
    }
  }
}

static void
combine_rows (gpointer data, int begin, int end)
{
  const Gradient *job = data;

  for (int y = begin; y < end; y++)
    AGS_CALL (ags_length_row, ags_plane_row (job->gradient, y), job->magnitudes, y, job->offsets,
        job->scales);
}

static void
add_gradient (const AgsJob *job)
{
  const AgsGradientParams *params = job->params;
  AgsContext *context = job->context;
  int width = job->frame->width, height = job->frame->height;

  ags_coarse_size (params->analysis_size, &width, &height);

  int grain = MAX (ags_row_grain (width), 30), n_pieces = (height + grain - 1) / grain;
  g_autoptr (AgsPlane) smooth = ags_plane_blur_within (context,
      ags_analysis_rgb (context, job->analysis, job->frame, width, height), params->sigma,
      params->blur_radius);
  g_autoptr (AgsPlane) magnitudes = ags_plane_new_channels (context, AGS_F32, width, height, 3);
  ags_autofree AgsRange *ranges = ags_new (context, AgsRange, 3 * n_pieces);
  Gradient work = { context, smooth, magnitudes, ags_plane_new (context, AGS_F32, width, height),
    grain, ranges };

  ags_parallel_for (context, height, grain, sobel_rows, &work);
  for (int c = 0; c < 3; c++) {
    AgsRange range = ranges[c];

    for (int i = c; i < 3 * n_pieces; i += 3)
      range = (AgsRange){ MIN (range.low, ranges[i].low), MAX (range.high, ranges[i].high) };

    double span = MAX (range.high - range.low, SOBEL_GAIN * params->min_contrast);

    work.offsets[c] = range.low;
    work.scales[c] = span > 1e-6 ? 1 / span : 0;
  }
  ags_parallel_for (context, height, grain, combine_rows, &work);
  ags_analysis_take_plane (job->analysis, AGS_PLANE_GRADIENT, work.gradient);
}

const AgsStage ags_gradient_stage = {
  .name = "lab-gradient",
  .title = "Lab gradient",
  .description = "Measures the strength of colour edges in CIE Lab",
  .example = "seg-testsrc num-buffers=30 ! lab-gradient ! seg-plane plane=gradient ! fakesink",
  .provides = AGS_PART (GRADIENT),
  .takes_grey = TRUE,
  .params = gradient_params,
  .params_size = sizeof (AgsGradientParams),
  .run = add_gradient,
};
