/* A network as it is run: a list of layers, each of which writes one tensor. */
#pragma once

#include "learn/network/network.h"

/* Purpose, named tensors, and for each layer: operation, source, addend, kernel, stride, weights,
 * biases, multipliers, addend multipliers, scales and zeros. */
#define AGS_LAYER_TYPE "(uuuuuayaiadadaday)"
#define AGS_NETWORK_TYPE "(sa(su)a" AGS_LAYER_TYPE ")"

typedef enum {
  AGS_LAYER_CONVOLUTION,
  AGS_LAYER_DEPTHWISE,
  AGS_LAYER_UPSAMPLE, /* bilinear, by two */
  AGS_LAYER_PICTURE, /* the first, which is not stored */
} AgsLayerOperation;

enum {
  AGS_PICTURE_CHANNELS = 4, /* the fourth is 0 */
  AGS_CHANNEL_BLOCK = 16,
  AGS_MAX_LAYERS = 256,

  /* A convolution sums products in 16 bits before it widens them, which halves its cost without
   * dot-product instructions. Each row of a filter is cut into groups of 16 weights, and a group
   * into two halves by bit 1 of the index. Within a half, the positive weights sum to at most this,
   * and so do the negative ones, so that no picture can overflow the 16 bits. */
  AGS_WEIGHT_GROUP = 16,
  AGS_MAX_WEIGHT_SUM = 128,
};

/* A byte of the result is
 *
 *   (float) (bias + sum of weight * source byte) * multiplier + addend byte * addend multiplier
 *
 * rounded to even and clamped, which is also the ReLU. Beyond its edges, a source holds its zeros.
 */
typedef struct {
  AgsLayerOperation operation;
  int source, addend; /* earlier layers; an addend of 0 is none */
  int kernel, stride, channels, reduction;
  int border; /* pixels around the result that later layers read */
  int filter_size; /* weights for one channel of the result */

  /* For a convolution: gint8 [block][weight / 4][channel in block][weight % 4].
   * For a depthwise layer: gint32 [block][weight][channel in block]. */
  gpointer weights;
  gint32 *biases;
  gint32 *signed_biases; /* the same for source bytes less 128, which ARM multiplies */
  float *multipliers, *addend_multipliers, *scales;
  guint8 *zeros;
} AgsLayer;

typedef struct {
  AgsLayer layers[AGS_MAX_LAYERS];
  int n_layers, largest_reduction;
  GHashTable *names; /* to the index of a layer */
  AgsContext *memory; /* for the weights, which must be aligned */
} AgsNetwork;

/* A layer's result for @rgb, padded to a multiple of @multiple. Only its border is set. */
AgsTensor *ags_tensor_new (
    AgsContext *context, const AgsLayer *layer, const AgsPlane *rgb, int multiple);
AgsTensor *ags_tensor_ref (AgsTensor *tensor);
