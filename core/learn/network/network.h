/* A small convolutional network in 8-bit integers, as tests/training/export.py writes it. Results
 * are the same bytes on every CPU level and thread count. */
#pragma once

#include <agriseg/frame.h>
#include <agriseg/stage.h>

G_BEGIN_DECLS

/* In a tensor of logits, a byte is AGS_LOGIT_ZERO + AGS_LOGIT_STEPS * logit, clamped. */
enum {
  AGS_LOGIT_ZERO = 128,
  AGS_LOGIT_STEPS = 16,
};

/* A named tensor that a caller depends on. */
typedef struct {
  const char *name;
  int channels; /* at least */
  int reduction; /* pixels of the picture to one of the tensor, along a side */
} AgsNetworkOutput;

/* Loads any network. A stage has a kind of its own instead, which loads only those that suit it:
 *
 *   static gpointer compile (const AgsModel *model, GError **error)
 *   { return ags_network_compile (model, "lesion", outputs, error); }
 *
 *   const AgsModelKind kind = AGS_NETWORK_KIND (compile);
 */
extern const AgsModelKind ags_network_kind;

#define AGS_NETWORK_KIND(compile) \
  { \
    "network", "tests/training", compile, ags_network_free \
  }

/* Fails unless the network was exported for @purpose and has all the @outputs, which end with an
 * empty one. Either may be NULL. */
gpointer ags_network_compile (
    const AgsModel *model, const char *purpose, const AgsNetworkOutput *outputs, GError **error);
void ags_network_free (gpointer compiled);

/* The channels of a pixel follow each other. It must not outlive its model. */
typedef struct {
  int width, height; /* of the padded picture, divided by @reduction */
  int channels; /* a multiple of 16 */
  int reduction;
  int picture_width, picture_height; /* before padding */
  ptrdiff_t stride; /* bytes from a row to the next */
  guint8 *data;
  const float *scales; /* a channel's value is scale * (byte - zero) */
  const guint8 *zeros;
} AgsTensor;

static inline guint8 *
ags_tensor_pixel (const AgsTensor *tensor, int x, int y)
{
  return tensor->data + y * tensor->stride + (ptrdiff_t) x * tensor->channels;
}

static inline float
ags_tensor_value (const AgsTensor *tensor, int x, int y, int channel)
{
  return tensor->scales[channel] *
      (ags_tensor_pixel (tensor, x, y)[channel] - tensor->zeros[channel]);
}

void ags_tensor_free (AgsTensor *tensor);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsTensor, ags_tensor_free)

/* Runs the layers that the tensors in @names need, and gives the caller one of @tensors for each.
 * @names ends with NULL, and the model has them all. @rgb is U8, with three channels. Its last
 * column and row are repeated up to a multiple of the network's largest reduction. */
void ags_network_run (AgsContext *context, const AgsModel *model, const AgsPlane *rgb,
    const char *const *names, AgsTensor **tensors);

/* The same, for one tensor. */
AgsTensor *ags_network_run_one (
    AgsContext *context, const AgsModel *model, const AgsPlane *rgb, const char *name);

/* One channel's bytes, without the padding: the picture's size over the reduction, rounded up. */
AgsPlane *ags_tensor_channel (AgsContext *context, const AgsTensor *tensor, int channel);

/* The same at twice the size: channel 4 @index + 2 y + x gives pixel (x, y) of each 2 by 2. */
AgsPlane *ags_tensor_unshuffle (AgsContext *context, const AgsTensor *tensor, int index);

G_END_DECLS
