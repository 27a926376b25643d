#include "methods/svm-refine/refine-kernels.h"

#include "base/vector-math.h"

/* With features of about unit size, libsvm converges in a few hundred steps. */
#define LIGHT_SCALE 0.025f
#define CHROMA_SCALE 5.5f
/* As the 16 of Lab, keeps the noise of dark pixels from becoming colour. */
#define BLACK_LEVEL 35.0f

AGS_INLINE VF32
sum_across (const float *columns, int radius)
{
  VF32 sum = load_f32 (columns - radius);

  for (int dx = 1 - radius; dx <= radius; dx++)
    sum += load_f32 (columns + dx);
  return sum;
}

/* The deviation of green, the least noisy channel, as a share of its mean. */
static void
add_texture (float *texture, AgsPlane *sums, const AgsPlane *tile, int y, int count, int apron)
{
  const int radius = AGS_REFINE_TEXTURE_RADIUS;
  const float share = 1.0f / ((2 * radius + 1) * (2 * radius + 1));
  float *totals = ags_plane_row (sums, 3), *squares = ags_plane_row (sums, 4);

  for (int x = 0; x < count + 2 * apron; x += LANES_32) {
    VF32 total = { 0 }, square = { 0 };

    for (int dy = -radius; dy <= radius; dy++) {
      VF32 green = load_u8_as_f32 ((guint8 *) ags_plane_channel_row (tile, y + apron + dy, 1) + x);

      total += green;
      square += green * green;
    }
    store_f32 (totals + x, total);
    store_f32 (squares + x, square);
  }
  for (int x = 0; x < count; x += LANES_32) {
    VF32 mean = sum_across (totals + x + apron, radius) * share;
    VF32 variance = sum_across (squares + x + apron, radius) * share - mean * mean;

    store_f32 (texture + x, sqrt_f32 (max_f32 (variance, splat_f32 (0))) * 4 / (mean + 32));
  }
}

void
AGS_KERNEL (ags_refine_features) (AgsPlane *features, AgsPlane *sums, const AgsPlane *tile, int y,
    int count, const AgsRefineParams *params)
{
  int apron = ags_refine_apron (params), radius = params->smoothing;
  float share = 1.0f / ((2 * radius + 1) * (2 * radius + 1)), *columns[3], *out[3];

  for (int c = 0; c < 3; c++) {
    const guint8 *top = ags_plane_channel_row (tile, y + apron - radius, c);

    columns[c] = ags_plane_row (sums, c);
    out[c] = ags_plane_row (features, c);
    for (int x = 0; x < count + 2 * apron; x += LANES_32) {
      VI32 sum = { 0 };

      for (int dy = 0; dy <= 2 * radius; dy++)
        sum += load_u8_as_i32 (top + dy * 3 * tile->stride + x);
      store_f32 (columns[c] + x, to_f32 (sum) * share);
    }
  }
  for (int x = 0; x < count; x += LANES_32) {
    VF32 colour[3];

    for (int c = 0; c < 3; c++)
      colour[c] = sum_across (columns[c] + x + apron, radius);
    if (params->colours == AGS_REFINE_OPPONENT) {
      VF32 light = colour[0] * 0.25f + colour[1] * 0.65f + colour[2] * 0.1f + BLACK_LEVEL;
      VF32 scale = CHROMA_SCALE / light;

      store_f32 (out[0] + x, (light - 160) * LIGHT_SCALE);
      store_f32 (out[1] + x, (colour[0] * 0.8f - colour[1] + colour[2] * 0.2f) * scale);
      store_f32 (out[2] + x, ((colour[0] + colour[1]) * 0.4f - colour[2] * 0.8f) * scale - 1.3f);
    } else {
      for (int c = 0; c < 3; c++)
        store_f32 (out[c] + x, colour[c] * (1.0f / 255));
    }
  }
  if (params->texture)
    add_texture (ags_plane_row (features, 3), sums, tile, y, count, apron);
}

AGS_INLINE VF32
kernel_value (const VF32 *pixel, const float *vector, int n_features, const AgsRefineParams *params)
{
  VF32 sum = { 0 }, power = splat_f32 (1);

  if (params->kernel == AGS_SVM_RBF) {
    for (int f = 0; f < n_features; f++)
      sum += (pixel[f] - vector[f]) * (pixel[f] - vector[f]);
    return exp2_f32 (sum * (float) (-params->gamma / G_LN2));
  }
  for (int f = 0; f < n_features; f++)
    sum += pixel[f] * vector[f];
  for (int degree = 0; degree < params->degree; degree++)
    power *= sum * (float) params->gamma + (float) params->coef0;
  return power;
}

void
AGS_KERNEL (ags_refine_decide) (guint8 *mask, const AgsPlane *features, int count,
    const AgsBoundary *boundary, const AgsRefineParams *params, const float *above,
    const float *below, float down)
{
  const AgsBoundary machine = *boundary;
  int n_features = features->height;

  for (int x = 0; x < count; x += LANES_32) {
    VF32 pixel[AGS_REFINE_MAX_FEATURES], answer = splat_f32 (machine.offset);
    VF32 prior = load_f32 (above + x) + (load_f32 (below + x) - load_f32 (above + x)) * down;

    for (int f = 0; f < n_features; f++) {
      pixel[f] = load_f32 ((const float *) ags_plane_row (features, f) + x);
      answer += pixel[f] * machine.normal[f];
    }
    for (int i = 0; i < machine.n_vectors; i++)
      answer += machine.vectors[i].weight *
          kernel_value (pixel, machine.vectors[i].features, n_features, params);
    store_i32_as_u8 (mask + x, (clamp_f32 (answer, -1, 1) + prior > 0) & 255);
  }
}
