/* gstfft transforms real lines only. So a spectrum is kept as the left half that real rows give,
 * and a complex column goes through as its real and imaginary parts. */
#include "methods/superpixels/gradient-kernels.h"

#include "image/blur.h"
#include "image/resize.h"
#include <agriseg/superpixels.h>

#include <gst/fft/gstfftf32.h>

enum {
  MAX_SIZE = 256,
};

static const AgsParam saliency_params[] = {
  AGS_PARAM_ANALYSIS_SIZE (AgsSaliencyParams, 384),
  AGS_PARAM_INT (AgsSaliencyParams, spectrum_size, 8, MAX_SIZE, 64, 64,
      "Side of the square that the picture is reduced to, rounded down to an even number"),
  AGS_PARAM_INT (AgsSaliencyParams, mean_radius, 1, 4, 1, 1,
      "Radius of the mean that is taken from the log spectrum (1 = 3×3)"),
  AGS_PARAM_DOUBLE (AgsSaliencyParams, sigma, 0, 32, 2.5, 2.5,
      "Sigma of the Gaussian on the saliency, in pixels of that square"),
  { 0 },
};

typedef GstFFTF32Complex Complex;

typedef struct {
  int size, half; /* the rows, and the columns that are kept */
  Complex *values;
} Spectrum;

static void
grey_rows (gpointer data, int begin, int end)
{
  const AgsPlane *const *planes = data;

  for (int y = begin; y < end; y++)
    AGS_CALL (ags_grey_row, ags_plane_row (planes[0], y), planes[1], y);
}

static AgsPlane *
grey_square (AgsContext *context, const AgsPlane *rgb, int size)
{
  g_autoptr (AgsPlane) grey = ags_plane_new (context, AGS_F32, rgb->width, rgb->height);

  ags_parallel_for (context, rgb->height, 8 * ags_row_grain (rgb->width), grey_rows,
      (const AgsPlane *[]){ grey, rgb });
  return ags_plane_resize (context, grey, size, size);
}

/* @sign is 1 for the forward transform and -1 for the inverse. */
static void
transform_columns (const Spectrum *spectrum, GstFFTF32 *forward, float sign)
{
  int size = spectrum->size, half = spectrum->half;
  float parts[2][MAX_SIZE];
  Complex of_real[MAX_SIZE / 2 + 1], of_imaginary[MAX_SIZE / 2 + 1];

  for (int x = 0; x < half; x++) {
    Complex *column = spectrum->values + x;

    for (int y = 0; y < size; y++) {
      parts[0][y] = column[y * half].r;
      parts[1][y] = column[y * half].i;
    }
    gst_fft_f32_fft (forward, parts[0], of_real);
    gst_fft_f32_fft (forward, parts[1], of_imaginary);
    for (int y = 0; y < half; y++) {
      Complex a = { of_real[y].r, sign * of_real[y].i };
      Complex b = { of_imaginary[y].r, sign * of_imaginary[y].i };

      column[y * half] = (Complex){ a.r - b.i, a.i + b.r };
      column[(y ? size - y : 0) * half] = (Complex){ a.r + b.i, b.r - a.i };
    }
  }
}

/* The log amplitudes, with @radius more on every side, where the whole spectrum wraps round. */
static AgsPlane *
log_amplitudes (AgsContext *context, const Spectrum *spectrum, int radius)
{
  int size = spectrum->size, half = spectrum->half;
  AgsPlane *logs = ags_plane_new (context, AGS_F32, half + 2 * radius, size + 2 * radius);
  ags_autofree float *kept = ags_new (context, float, size *half);

  for (int i = 0; i < size * half; i++) {
    Complex value = spectrum->values[i];

    kept[i] = logf (value.r * value.r + value.i * value.i + 1e-12f) / 2;
  }
  for (int y = 0; y < logs->height; y++) {
    int v = (y - radius + size) % size, mirrored = (size - v) % size;
    float *row = ags_plane_row (logs, y);

    for (int u = -radius; u < half + radius; u++)
      row[u + radius] =
          u >= 0 && u < half ? kept[v * half + u] : kept[mirrored * half + (u < 0 ? -u : size - u)];
  }
  return logs;
}

/* exp (R + i phase) is the spectrum over the geometric mean of the amplitudes around. */
static void
keep_residual (AgsContext *context, const Spectrum *spectrum, int radius)
{
  g_autoptr (AgsPlane) logs = log_amplitudes (context, spectrum, radius);
  int side = 2 * radius + 1;

  for (int y = 0; y < spectrum->size; y++) {
    float sums[MAX_SIZE / 2 + 1] = { 0 };

    for (int v = 0; v < side; v++) {
      const float *row = ags_plane_row (logs, y + v);

      for (int u = 0; u < side; u++)
        for (int x = 0; x < spectrum->half; x++)
          sums[x] += row[x + u];
    }
    for (int x = 0; x < spectrum->half; x++) {
      Complex *value = &spectrum->values[y * spectrum->half + x];
      float gain = expf (-sums[x] / (float) (side * side));

      *value = (Complex){ value->r * gain, value->i * gain };
    }
  }
}

static AgsPlane *
residual_power (AgsContext *context, const AgsPlane *grey, int mean_radius)
{
  int size = grey->width, half = size / 2 + 1;
  ags_autofree Complex *values = ags_new (context, Complex, size * half);
  Spectrum spectrum = { size, half, values };
  GstFFTF32 *forward = gst_fft_f32_new (size, FALSE), *inverse = gst_fft_f32_new (size, TRUE);
  AgsPlane *power = ags_plane_new_like (context, grey);

  for (int y = 0; y < size; y++)
    gst_fft_f32_fft (forward, ags_plane_row (grey, y), values + y * half);
  transform_columns (&spectrum, forward, 1);
  keep_residual (context, &spectrum, mean_radius);
  transform_columns (&spectrum, forward, -1);
  for (int y = 0; y < size; y++) {
    float *row = ags_plane_row (power, y);

    gst_fft_f32_inverse_fft (inverse, values + y * half, row);
    for (int x = 0; x < size; x++)
      row[x] *= row[x];
  }
  gst_fft_f32_free (forward);
  gst_fft_f32_free (inverse);
  return power;
}

static AgsRange
range_of (const AgsPlane *plane)
{
  AgsRange range = { G_MAXFLOAT, 0 };

  for (int y = 0; y < plane->height; y++)
    AGS_CALL (ags_widen_range, &range, ags_plane_row (plane, y), plane->width);
  return range;
}

static void
add_saliency (const AgsJob *job)
{
  const AgsSaliencyParams *params = job->params;
  AgsContext *context = job->context;
  int width = job->frame->width, height = job->frame->height, size = params->spectrum_size & ~1;

  ags_coarse_size (params->analysis_size, &width, &height);

  g_autoptr (AgsPlane) grey = grey_square (
      context, ags_analysis_rgb (context, job->analysis, job->frame, width, height), size);
  g_autoptr (AgsPlane) power = residual_power (context, grey, params->mean_radius);
  AgsPlane *saliency =
      ags_plane_blur_within (context, power, params->sigma, (int) lround (4 * params->sigma));
  AgsRange greys = range_of (grey), range = range_of (saliency);
  /* The spectrum of a flat picture is rounding noise, which whitening would magnify. */
  gboolean flat = greys.high - greys.low < 0.01f || range.high == range.low;

  for (int y = 0; y < size; y++) {
    float *row = ags_plane_row (saliency, y);

    for (int x = 0; x < size; x++)
      row[x] = flat ? 0 : (row[x] - range.low) / (range.high - range.low);
  }
  ags_analysis_take_plane (job->analysis, AGS_PLANE_SALIENCY, saliency);
}

const AgsStage ags_saliency_stage = {
  .name = "spectral-residual",
  .title = "Spectral residual saliency",
  .description = "Finds what stands out in the picture, from the residual of its log spectrum",
  .example = "seg-testsrc num-buffers=30 ! spectral-residual ! seg-plane plane=saliency ! fakesink",
  .provides = AGS_PART (SALIENCY),
  .takes_grey = TRUE,
  .params = saliency_params,
  .params_size = sizeof (AgsSaliencyParams),
  .run = add_saliency,
};
