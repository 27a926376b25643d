/* A layer is computed in tiles of a few pixels of one row by one or two blocks of channels, whose
 * sums stay in registers. Arguments that give a tile's shape are constants once it is inlined. */
#include "learn/network/layer-kernels.h"

#include "learn/network/dot-vector.h"

#ifndef __has_feature
#define __has_feature(name) 0
#endif

/* Unrolled and instrumented, this file takes minutes to compile. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || \
    __has_feature(address_sanitizer)
#define UNROLLED for
#else
#define UNROLLED _Pragma ("GCC unroll 32") for
#endif
#define NOT_UNROLLED _Pragma ("GCC unroll 1") for

enum {
  BLOCK = AGS_CHANNEL_BLOCK,
  BLOCK_VECTORS = BLOCK / LANES_32,
#if AGS_VECTOR_BYTES == 64
  TILE_PIXELS = 8,
  TILE_BLOCKS = 2,
#elif AGS_VECTOR_BYTES == 32 || defined(__ARM_FEATURE_DOTPROD)
  TILE_PIXELS = 4,
  TILE_BLOCKS = 1,
#else
  TILE_PIXELS = 2,
  TILE_BLOCKS = 1,
#endif
  TILE_VECTORS = TILE_BLOCKS * BLOCK_VECTORS,
};

/* What the tiles of one row share, from their first channel on. It is a copy, so that the compiler
 * need not read it again after each store of bytes. */
typedef struct {
  const guint8 *source; /* the top left of the first pixel's window */
  const guint8 *addend;
  guint8 *result;
  ptrdiff_t source_stride, source_step, channels, filter_size;
  int kernel;
  const void *weights;
  const gint32 *biases;
  const float *multipliers, *addend_multipliers;
} Row;

typedef VI32 Sums[TILE_PIXELS][TILE_VECTORS];

AGS_INLINE Row
row_of (const AgsLayerJob *job, int y, int channel)
{
  const AgsLayer *layer = job->layer;
  int reach = layer->kernel / 2;

  return (Row){
    .source = ags_tensor_pixel (job->source, -reach, y * layer->stride - reach),
    .addend = job->addend ? ags_tensor_pixel (job->addend, 0, y) + channel : NULL,
    .result = ags_tensor_pixel (job->result, 0, y) + channel,
    .source_stride = job->source->stride,
    .source_step = job->source->channels * layer->stride,
    .channels = layer->channels,
    .filter_size = layer->filter_size,
    .kernel = layer->kernel,
    .biases = layer->biases + channel,
    .multipliers = layer->multipliers + channel,
    .addend_multipliers = job->addend ? layer->addend_multipliers + channel : NULL,
  };
}

AGS_INLINE void
start_tile (const Row *row, Sums sums, int pixels, int vectors)
{
  UNROLLED (int p = 0; p < pixels; p++)
    UNROLLED (int v = 0; v < vectors; v++)
      sums[p][v] = load_i32 (row->biases + v * LANES_32);
}

AGS_INLINE void
store_sums (const Row *row, int x, Sums sums, int pixels, int vectors, gboolean add)
{
  UNROLLED (int p = 0; p < pixels; p++) {
    ptrdiff_t at = (x + p) * row->channels;
    VI32 rounded[TILE_VECTORS];

    UNROLLED (int v = 0; v < vectors; v++) {
      int c = v * LANES_32;
      VF32 value = to_f32 (sums[p][v]) * load_f32 (row->multipliers + c);

      if (add)
        value += load_u8_as_f32 (row->addend + at + c) * load_f32 (row->addend_multipliers + c);
      rounded[v] = round_to_i32 (value);
    }
    UNROLLED (int v = 0; v < vectors; v += BLOCK_VECTORS)
      store_block (row->result + at + v * LANES_32, rounded + v);
  }
}

AGS_INLINE void
store_tile (const Row *row, int x, Sums sums, int pixels, int vectors)
{
  if (row->addend)
    store_sums (row, x, sums, pixels, vectors, TRUE);
  else
    store_sums (row, x, sums, pixels, vectors, FALSE);
}

AGS_INLINE void
add_group (const Row *row, Sums sums, const guint8 *source, const gint8 *weights, int pixels,
    int vectors, int group)
{
  PartialSum partial[TILE_PIXELS][TILE_VECTORS];

  UNROLLED (int i = 0; i < group; i += 4) {
    UNROLLED (int p = 0; p < pixels; p++) {
      Group bytes = load_group (source + p * row->source_step);

      UNROLLED (int v = 0; v < vectors; v++) {
        const gint8 *block = weights + v / BLOCK_VECTORS * BLOCK * row->filter_size;

        partial[p][v] = add_products (i ? partial[p][v] : open_sum (sums[p][v]), bytes, i / 4,
            load_i8 (block + i * BLOCK + v % BLOCK_VECTORS * LANES_8));
        if (i + 4 == group)
          sums[p][v] = close_sum (sums[p][v], partial[p][v]);
      }
    }
  }
}

/* A row of the window is @span bytes that follow each other, a multiple of @group. */
AGS_INLINE void
convolve_tile (const Row *row, int x, int pixels, int vectors, int span, int group)
{
  const guint8 *source = row->source + x * row->source_step;
  const gint8 *weights = row->weights;
  Sums sums;
  int rows_left = row->kernel;

  start_tile (row, sums, pixels, vectors);
  do {
    int i = 0;

    do {
      add_group (row, sums, source + i, weights, pixels, vectors, group);
      weights += group * BLOCK;
    } while ((i += group) < span);
    source += row->source_stride;
  } while (--rows_left);
  store_tile (row, x, sums, pixels, vectors);
}

AGS_INLINE void
convolve_blocks (const AgsLayerJob *job, int y, int channel, int blocks, int span, int group)
{
  Row row = row_of (job, y, channel);
  int x = 0, width = job->result->width, vectors = blocks * BLOCK_VECTORS;

  row.weights = (const gint8 *) job->layer->weights + channel * row.filter_size;
#ifndef __x86_64__
  row.biases = job->layer->signed_biases + channel;
#endif
  for (; x + TILE_PIXELS <= width; x += TILE_PIXELS)
    convolve_tile (&row, x, TILE_PIXELS, vectors, span, group);
  for (; x + TILE_PIXELS / 2 <= width; x += TILE_PIXELS / 2)
    convolve_tile (&row, x, TILE_PIXELS / 2, vectors, span, group);
  for (; x < width; x++)
    convolve_tile (&row, x, 1, vectors, span, group);
}

AGS_INLINE void
convolve_row (const AgsLayerJob *job, int y, int span, int group)
{
  int channel = 0;

  for (; channel + TILE_BLOCKS * BLOCK <= job->layer->channels; channel += TILE_BLOCKS * BLOCK)
    convolve_blocks (job, y, channel, TILE_BLOCKS, span, group);
  if (TILE_BLOCKS > 1 && channel < job->layer->channels)
    convolve_blocks (job, y, channel, 1, span, group);
}

static G_GNUC_NO_INLINE void
convolve_picture_row (const AgsLayerJob *job, int y)
{
  convolve_row (job, y, 3 * AGS_PICTURE_CHANNELS, 3 * AGS_PICTURE_CHANNELS);
}

static G_GNUC_NO_INLINE void
convolve_tensor_row (const AgsLayerJob *job, int y)
{
  convolve_row (job, y, job->layer->kernel * job->source->channels, AGS_WEIGHT_GROUP);
}

/* Each source pixel is widened once, for all the pixels of the tile whose windows hold it. */
AGS_INLINE void
depthwise_tile (const Row *row, int x, int pixels, int kernel, int stride)
{
  const guint8 *source = row->source + x * row->source_step;
  const gint32 *weights = row->weights;
  Sums sums;

  start_tile (row, sums, pixels, BLOCK_VECTORS);
  NOT_UNROLLED (int dy = 0; dy < kernel; dy++) {
    UNROLLED (int v = 0; v < BLOCK_VECTORS; v++) {
      UNROLLED (int i = 0; i < (pixels - 1) * stride + kernel; i++) {
        VI32 bytes = load_u8_as_i32 (source + i * row->channels + v * LANES_32);

        UNROLLED (int p = 0; p < pixels; p++) {
          int dx = i - p * stride;

          if (dx >= 0 && dx < kernel)
            sums[p][v] += multiply_bytes (bytes, load_i32 (weights + dx * BLOCK + v * LANES_32));
        }
      }
    }
    source += row->source_stride;
    weights += kernel * BLOCK;
  }
  store_tile (row, x, sums, pixels, BLOCK_VECTORS);
}

AGS_INLINE void
depthwise_blocks (const AgsLayerJob *job, int y, int kernel, int stride)
{
  for (int channel = 0; channel < job->layer->channels; channel += BLOCK) {
    Row row = row_of (job, y, channel);
    int x = 0, width = job->result->width;

    row.source += channel;
    row.weights = (const gint32 *) job->layer->weights + channel * row.filter_size;
    for (; x + TILE_PIXELS <= width; x += TILE_PIXELS)
      depthwise_tile (&row, x, TILE_PIXELS, kernel, stride);
    for (; x < width; x++)
      depthwise_tile (&row, x, 1, kernel, stride);
  }
}

static G_GNUC_NO_INLINE void
depthwise_row (const AgsLayerJob *job, int y)
{
  if (job->layer->kernel == 3 && job->layer->stride == 1)
    depthwise_blocks (job, y, 3, 1);
  else if (job->layer->kernel == 3)
    depthwise_blocks (job, y, 3, 2);
  else if (job->layer->stride == 1)
    depthwise_blocks (job, y, 5, 1);
  else
    depthwise_blocks (job, y, 5, 2);
}

/* A block of channels in 16 bits. Masks and shifts part the bytes more cheaply than unpacking. */
typedef guint16 BytePairs __attribute__ ((vector_size (BLOCK)));

typedef struct {
  BytePairs even, odd;
} WideBlock;

/* 3 @near + @far, and 2 towards the rounding of a second such blend. */
AGS_INLINE WideBlock
blend_rows (const guint8 *near, const guint8 *far)
{
  BytePairs a, b;

  memcpy (&a, near, BLOCK);
  memcpy (&b, far, BLOCK);
  return (WideBlock){ (a & 255) * 3 + (b & 255) + 2, (a >> 8) * 3 + (b >> 8) + 2 };
}

AGS_INLINE void
blend_columns (guint8 *to, WideBlock near, WideBlock far)
{
  BytePairs bytes = (near.even * 3 + far.even) >> 4 | (near.odd * 3 + far.odd) >> 4 << 8;

  memcpy (to, &bytes, BLOCK);
}

static void
upsample_row (const AgsLayerJob *job, int y)
{
  const AgsTensor *source = job->source;
  int far_y = y % 2 ? MIN (y / 2 + 1, source->height - 1) : MAX (y / 2 - 1, 0);
  ptrdiff_t channels = source->channels, end = source->width * channels;

  for (int channel = 0; channel < channels; channel += BLOCK) {
    const guint8 *near = ags_tensor_pixel (source, 0, y / 2) + channel;
    const guint8 *far = ags_tensor_pixel (source, 0, far_y) + channel;
    guint8 *to = ags_tensor_pixel (job->result, 0, y) + channel;
    WideBlock left = blend_rows (near, far);

    blend_columns (to, left, left);
    for (ptrdiff_t i = channels; i < end; i += channels) {
      WideBlock right = blend_rows (near + i, far + i);

      blend_columns (to + 2 * i - channels, left, right);
      blend_columns (to + 2 * i, right, left);
      left = right;
    }
    blend_columns (to + 2 * end - channels, left, left);
  }
}

static void
picture_row (const AgsLayerJob *job, int y)
{
  int width = job->rgb->width, padded_width = job->result->width;
  const guint8 *red = ags_plane_row (job->rgb, MIN (y, job->rgb->height - 1));
  const guint8 *green = red + job->rgb->stride, *blue = green + job->rgb->stride;
  guint32 *restrict pixels = (guint32 *) ags_tensor_pixel (job->result, 0, y);

  for (int x = 0; x < width; x++)
    pixels[x] = red[x] | green[x] << 8 | blue[x] << 16;
  for (int x = width; x < padded_width; x++)
    pixels[x] = pixels[width - 1];
}

void
AGS_KERNEL (ags_layer_rows) (gpointer data, int begin, int end)
{
  const AgsLayerJob *job = data;

  for (int y = begin; y < end; y++) {
    switch (job->layer->operation) {
      case AGS_LAYER_CONVOLUTION:
        (job->layer->source ? convolve_tensor_row : convolve_picture_row) (job, y);
        break;
      case AGS_LAYER_DEPTHWISE:
        depthwise_row (job, y);
        break;
      case AGS_LAYER_UPSAMPLE:
        upsample_row (job, y);
        break;
      case AGS_LAYER_PICTURE:
        picture_row (job, y);
        break;
    }
  }
}
