/* An ONNX model with one picture as its input, run by ONNX Runtime. The library is opened when the
 * first model is, so the rest of the plugin works without it. */
#pragma once

#include <glib.h>

#define ONNX_MAX_OUTPUTS 2
#define ONNX_MAX_RANK 4

typedef struct _OnnxModel OnnxModel;

typedef struct {
  int rank;
  gint64 sizes[ONNX_MAX_RANK]; /* -1 where the model takes any */
  gboolean is_float;
  float *data;
  gpointer owner;
} OnnxTensor;

typedef struct {
  int count;
  OnnxTensor tensors[ONNX_MAX_OUTPUTS];
} OnnxOutputs;

/* Opens the library, if it is not yet open. */
gboolean onnx_open_runtime (GError **error);

OnnxModel *onnx_model_new (GBytes *file, GError **error);
void onnx_model_free (OnnxModel *model);

/* NULL if the file has no such entry. */
char *onnx_model_metadata (const OnnxModel *model, const char *key);

/* Its rank is 0 unless the model has one input, and up to ONNX_MAX_OUTPUTS outputs. */
OnnxTensor onnx_model_input (const OnnxModel *model);

/* Safe from any thread. @outputs is zeroed, and must be cleared even after a failure. */
gboolean onnx_model_run (
    OnnxModel *model, int n_threads, const OnnxTensor *input, OnnxOutputs *outputs, GError **error);

void onnx_outputs_clear (OnnxOutputs *outputs);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (OnnxOutputs, onnx_outputs_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (OnnxModel, onnx_model_free)
