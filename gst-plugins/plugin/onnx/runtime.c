#include "onnx/runtime.h"

#include <agriseg/stage.h>

#include <gmodule.h>
#include <onnxruntime_c_api.h>

/* The oldest that has all that we call, so that any release from 1.12 serves. */
#define API_VERSION 12

struct _OnnxModel {
  GBytes *file;
  OrtModelMetadata *metadata;
  OnnxTensor input;
  char *input_name, *output_names[ONNX_MAX_OUTPUTS];
  int n_outputs;

  /* A session's threads are fixed, so there is one for each number that is asked for. */
  GMutex lock;
  GHashTable *sessions;
  OrtSession *unused; /* the one that read the file; it has one thread */
};

/* Set once, and kept until the process ends. */
static const OrtApi *ort;
static OrtEnv *environment;
static OrtAllocator *allocator;
static OrtMemoryInfo *cpu_memory;

static gboolean
succeeds (OrtStatus *status, GError **error)
{
  if (!status)
    return TRUE;

  g_autofree char *message = g_utf8_make_valid (ort->GetErrorMessage (status), -1);

  g_set_error (
      error, AGS_ERROR, AGS_ERROR_BAD_MODEL, "ONNX Runtime says: %s", g_strchomp (message));
  ort->ReleaseStatus (status);
  return FALSE;
}

static gpointer
load_library (gpointer unused)
{
  GModule *module = g_module_open (ONNXRUNTIME_LIBRARY, G_MODULE_BIND_LOCAL);
  const OrtApiBase *(*get_base) (void);
  GError *error = NULL;

  if (!module || !g_module_symbol (module, "OrtGetApiBase", (gpointer *) &get_base)) {
    const char *reason = g_module_error ();

    return g_error_new (G_FILE_ERROR, G_FILE_ERROR_FAILED, "ONNX Runtime cannot be opened: %s%s",
        reason,
        strstr (reason, "libstdc++")
            ? ". Set LD_PRELOAD to the libstdc++.so.6 that came with ONNX Runtime"
            : "");
  }
  if (!(ort = get_base ()->GetApi (API_VERSION)))
    return g_error_new (G_FILE_ERROR, G_FILE_ERROR_FAILED, "ONNX Runtime %s is older than 1.%d",
        get_base ()->GetVersionString (), API_VERSION);
  if (succeeds (ort->CreateEnv (ORT_LOGGING_LEVEL_FATAL, "agriseg", &environment), &error) &&
      succeeds (ort->DisableTelemetryEvents (environment), &error) &&
      succeeds (ort->GetAllocatorWithDefaultOptions (&allocator), &error))
    succeeds (
        ort->CreateCpuMemoryInfo (OrtDeviceAllocator, OrtMemTypeDefault, &cpu_memory), &error);
  return error;
}

gboolean
onnx_open_runtime (GError **error)
{
  static GOnce once = G_ONCE_INIT;
  const GError *failure = g_once (&once, load_library, NULL);

  if (failure)
    g_propagate_error (error, g_error_copy (failure));
  return !failure;
}

static OrtSession *
new_session (GBytes *file, int n_threads, GError **error)
{
  OrtSessionOptions *options = NULL;
  OrtSession *session = NULL;

  /* Threads that spin between frames would take the cores from the rest of the pipeline. */
  if (succeeds (ort->CreateSessionOptions (&options), error) &&
      succeeds (ort->SetIntraOpNumThreads (options, n_threads), error) &&
      succeeds (
          ort->AddSessionConfigEntry (options, "session.intra_op.allow_spinning", "0"), error))
    succeeds (ort->CreateSessionFromArray (environment, g_bytes_get_data (file, NULL),
                  g_bytes_get_size (file), options, &session),
        error);
  ort->ReleaseSessionOptions (options);
  return session;
}

static char *
take_string (char *text)
{
  char *copy = g_strdup (text);

  if (text)
    allocator->Free (allocator, text);
  return copy;
}

/* Leaves the rank 0 if it is too high. */
static gboolean
read_shape (const OrtTensorTypeAndShapeInfo *info, OnnxTensor *tensor, GError **error)
{
  ONNXTensorElementDataType type;
  size_t rank;

  if (!succeeds (ort->GetTensorElementType (info, &type), error) ||
      !succeeds (ort->GetDimensionsCount (info, &rank), error))
    return FALSE;
  tensor->is_float = type == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT;
  tensor->rank = rank <= ONNX_MAX_RANK ? (int) rank : 0;
  return succeeds (ort->GetDimensions (info, tensor->sizes, tensor->rank), error);
}

static gboolean
read_interface (OnnxModel *model, const OrtSession *session, GError **error)
{
  size_t n_inputs, n_outputs;
  char *name;

  if (!succeeds (ort->SessionGetModelMetadata (session, &model->metadata), error) ||
      !succeeds (ort->SessionGetInputCount (session, &n_inputs), error) ||
      !succeeds (ort->SessionGetOutputCount (session, &n_outputs), error))
    return FALSE;
  if (n_inputs != 1 || n_outputs > ONNX_MAX_OUTPUTS)
    return TRUE;
  for (size_t i = 0; i < n_outputs; i++) {
    if (!succeeds (ort->SessionGetOutputName (session, i, allocator, &name), error))
      return FALSE;
    model->output_names[model->n_outputs++] = take_string (name);
  }
  if (!succeeds (ort->SessionGetInputName (session, 0, allocator, &name), error))
    return FALSE;
  model->input_name = take_string (name);

  OrtTypeInfo *type = NULL;
  const OrtTensorTypeAndShapeInfo *info = NULL;
  gboolean read = succeeds (ort->SessionGetInputTypeInfo (session, 0, &type), error) &&
      succeeds (ort->CastTypeInfoToTensorInfo (type, &info), error) &&
      (!info || read_shape (info, &model->input, error));

  ort->ReleaseTypeInfo (type);
  return read;
}

OnnxModel *
onnx_model_new (GBytes *file, GError **error)
{
  if (!onnx_open_runtime (error))
    return NULL;

  g_autoptr (OnnxModel) model = g_new0 (OnnxModel, 1);

  g_mutex_init (&model->lock);
  model->file = g_bytes_ref (file);
  model->sessions = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) ort->ReleaseSession);
  model->unused = new_session (file, 1, error);
  return model->unused && read_interface (model, model->unused, error) ? g_steal_pointer (&model)
                                                                       : NULL;
}

void
onnx_model_free (OnnxModel *model)
{
  ort->ReleaseSession (model->unused);
  ort->ReleaseModelMetadata (model->metadata);
  g_hash_table_unref (model->sessions);
  g_mutex_clear (&model->lock);
  g_bytes_unref (model->file);
  g_free (model->input_name);
  for (int i = 0; i < model->n_outputs; i++)
    g_free (model->output_names[i]);
  g_free (model);
}

char *
onnx_model_metadata (const OnnxModel *model, const char *key)
{
  char *value = NULL;

  succeeds (
      ort->ModelMetadataLookupCustomMetadataMap (model->metadata, allocator, key, &value), NULL);
  return take_string (value);
}

OnnxTensor
onnx_model_input (const OnnxModel *model)
{
  return model->input;
}

static OrtSession *
session_with (OnnxModel *model, int n_threads, GError **error)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&model->lock);
  OrtSession *session = g_hash_table_lookup (model->sessions, GINT_TO_POINTER (n_threads));

  if (session)
    return session;
  if (n_threads == 1)
    session = g_steal_pointer (&model->unused);
  ort->ReleaseSession (g_steal_pointer (&model->unused));
  if (session || (session = new_session (model->file, n_threads, error)))
    g_hash_table_insert (model->sessions, GINT_TO_POINTER (n_threads), session);
  return session;
}

static gboolean
read_output (OnnxTensor *tensor, GError **error)
{
  OrtTensorTypeAndShapeInfo *info = NULL;
  gboolean read = succeeds (ort->GetTensorTypeAndShape (tensor->owner, &info), error) &&
      read_shape (info, tensor, error) &&
      succeeds (ort->GetTensorMutableData (tensor->owner, (void **) &tensor->data), error);

  ort->ReleaseTensorTypeAndShapeInfo (info);
  return read;
}

gboolean
onnx_model_run (
    OnnxModel *model, int n_threads, const OnnxTensor *input, OnnxOutputs *outputs, GError **error)
{
  OrtSession *session = session_with (model, n_threads, error);
  OrtValue *given = NULL, *results[ONNX_MAX_OUTPUTS] = { NULL };
  gsize size = sizeof (float);

  for (int i = 0; i < input->rank; i++)
    size *= input->sizes[i];

  gboolean ran = session &&
      succeeds (ort->CreateTensorWithDataAsOrtValue (cpu_memory, input->data, size, input->sizes,
                    input->rank, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, &given),
          error) &&
      succeeds (ort->Run (session, NULL, (const char *const *) &model->input_name,
                    (const OrtValue *const *) &given, 1, (const char *const *) model->output_names,
                    model->n_outputs, results),
          error);

  ort->ReleaseValue (given);
  outputs->count = model->n_outputs;
  for (int i = 0; i < outputs->count; i++) {
    outputs->tensors[i].owner = results[i];
    ran = ran && read_output (&outputs->tensors[i], error);
  }
  return ran;
}

void
onnx_outputs_clear (OnnxOutputs *outputs)
{
  for (int i = 0; i < outputs->count; i++)
    ort->ReleaseValue (outputs->tensors[i].owner);
}
