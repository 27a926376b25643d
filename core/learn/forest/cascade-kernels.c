#include "learn/forest/cascade-kernels.h"

#include "base/vector.h"

/* The lanes of a block from @x on, given where its two runs start. */
AGS_INLINE VU8
load_lanes (const guint8 *map, const ptrdiff_t runs[2], int x)
{
#if AGS_VECTOR_BYTES == 64
  return (VU8) _mm512_inserti64x4 (
      _mm512_castsi256_si512 (_mm256_loadu_si256 ((const void *) (map + runs[0]))),
      _mm256_loadu_si256 ((const void *) (map + runs[1])), 1);
#else
  return load_u8 (map + runs[x / AGS_RUN] + x % AGS_RUN);
#endif
}

AGS_INLINE VU8
mean_of_eight (const VU8 p[8])
{
  VU8 straight = ~average_u8 (~average_u8 (p[0], p[4]), ~average_u8 (p[2], p[6]));
  VU8 slanted = ~average_u8 (~average_u8 (p[1], p[5]), ~average_u8 (p[3], p[7]));

  return average_u8 (straight, slanted);
}

/* Joins opposite points with @pair, and the four pairs with @all. */
#define REDUCE(p, pair, all) \
  all (all (pair (p[0], p[4]), pair (p[1], p[5])), all (pair (p[2], p[6]), pair (p[3], p[7])))

AGS_INLINE VU8
read_shape (const AgsBoundFeature *feature, AgsFeatureShape shape, const ptrdiff_t runs[2], int x)
{
  VU8 p[8];

  if (shape == AGS_SHAPE_POINT)
    return load_lanes (feature->points[0], runs, x);

  for (int i = 0; i < 8; i++)
    p[i] = load_lanes (feature->points[i], runs, x);
  switch (shape) {
    case AGS_SHAPE_RING_MIN:
      return REDUCE (p, min_u8, min_u8);
    case AGS_SHAPE_RING_MAX:
      return REDUCE (p, max_u8, max_u8);
    case AGS_SHAPE_BETWEEN_HIGHS:
      return REDUCE (p, min_u8, max_u8);
    case AGS_SHAPE_BETWEEN_LOWS:
      return REDUCE (p, max_u8, min_u8);
    case AGS_SHAPE_RADIAL_SLOPE:
      return mean_of_eight ((VU8[]){ p[0], p[1], p[2], p[3], ~p[4], ~p[5], ~p[6], ~p[7] });
    default:
      return mean_of_eight (p);
  }
}

AGS_INLINE void
fill_feature (guint8 *out, gsize block_size, AgsBoundFeature feature, AgsFeatureShape shape,
    const ptrdiff_t *offsets, int n_blocks)
{
  for (int b = 0; b < n_blocks; b++, out += block_size) {
    ptrdiff_t runs[2] = { offsets[2 * b], offsets[2 * b + 1] };

    for (int x = 0; x < AGS_BLOCK; x += LANES_8) {
      VU8 value = read_shape (&feature, shape, runs, x);

      if (feature.subtracted) {
        VU8 other = load_lanes (feature.subtracted, runs, x), larger = max_u8 (value, other);

        value =
            128 + min_u8 (larger - other, splat_u8 (127)) - min_u8 (larger - value, splat_u8 (128));
      }
      store_u8 (out + x, value);
    }
  }
}

/* Feature by feature, so that a map's lines are fetched once for all the blocks. */
void
AGS_KERNEL (ags_block_fill) (guint8 *blocks, const AgsBoundFeature *features, int n_features,
    const ptrdiff_t *offsets, int n_blocks)
{
  gsize size = (gsize) n_features * AGS_BLOCK;

  for (int f = 0; f < n_features; f++, blocks += AGS_BLOCK) {
    if (features[f].shape == AGS_SHAPE_POINT)
      fill_feature (blocks, size, features[f], AGS_SHAPE_POINT, offsets, n_blocks);
    else
      fill_feature (blocks, size, features[f], features[f].shape, offsets, n_blocks);
  }
}

AGS_INLINE VU8
reached_leaves (const AgsTree *tree, const guint8 *block)
{
  const guint8 *leaves = (const guint8 *) tree->leaves;
  VI8 above[AGS_TREE_DEPTH];

  for (int d = 0; d < AGS_TREE_DEPTH; d++)
    above[d] = load_u8 (block + tree->features[d] * AGS_BLOCK) > splat_u8 (tree->thresholds[d]);

  VU8 index = (VU8) ((above[0] & 1) | (above[1] & 2) | (above[2] & 4) | (above[3] & 8));

  return select_u8 (above[5],
      select_u8 (above[4], look_up_u8 (leaves + 48, index), look_up_u8 (leaves + 32, index)),
      select_u8 (above[4], look_up_u8 (leaves + 16, index), look_up_u8 (leaves, index)));
}

void
AGS_KERNEL (ags_block_sum) (gint16 *sums, const guint8 *block, const AgsTree *trees, int n_trees)
{
  for (int x = 0; x < AGS_BLOCK; x += LANES_8) {
    /* Sums pairs of unsigned bytes as words, and takes the odd bytes' share out at the end. */
    VU16 pairs = { 0 }, odd = { 0 };

    for (int t = 0; t < n_trees; t++) {
      VU16 leaves = (VU16) (reached_leaves (&trees[t], block + x) ^ 128);

      pairs += leaves;
      odd += leaves >> 8;
    }

    guint16 bias = 128 * n_trees, even_sums[LANES_16], odd_sums[LANES_16];

    store_u16 (even_sums, pairs - (odd << 8) - bias);
    store_u16 (odd_sums, odd - bias);
    for (int i = 0; i < LANES_16; i++) {
      sums[x + 2 * i] = even_sums[i];
      sums[x + 2 * i + 1] = odd_sums[i];
    }
  }
}

guint64
AGS_KERNEL (ags_block_unsettled) (const guint8 *scores, int low, int high)
{
  guint64 bits = 0;

  for (int x = 0; x < AGS_BLOCK; x += LANES_8) {
    VU8 score = load_u8 (scores + x);

    bits |= lane_bits ((score >= (guint8) low) & (score <= (guint8) high)) << x;
  }
  return bits;
}

void
AGS_KERNEL (ags_run_update) (
    guint8 *scores, const gint16 *sums, int per_step, const guint8 *targets, int low, int high)
{
  float steps[AGS_RUN], scale = 1.0f / per_step;

  for (int x = 0; x < AGS_RUN; x++)
    steps[x] = sums[x] * scale;
  for (int x = 0; x < AGS_RUN; x += LANES_32) {
    VI32 target = load_u8_as_i32 (targets + x);
    VF32 step = select_f32 ((target >= low) & (target <= high), load_f32 (steps + x), (VF32){ 0 });

    store_f32_as_u8 (scores + x, load_u8_as_f32 (scores + x) + step);
  }
}
