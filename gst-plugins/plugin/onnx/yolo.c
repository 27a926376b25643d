#include "onnx/yolo.h"

#include <string.h>

#define MAX_SIDE 8192

G_GNUC_PRINTF (2, 3)
static gboolean
refuse (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (AGS_ERROR, AGS_ERROR_BAD_MODEL, format, arguments));
  va_end (arguments);
  return FALSE;
}

static void
yolo_free (gpointer data)
{
  Yolo *yolo = data;

  g_clear_pointer (&yolo->onnx, onnx_model_free);
  g_ptr_array_unref (yolo->names);
  g_free (yolo);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Yolo, yolo_free)

/* The entries are Python literals, which GVariant's text format reads but for \x escapes. */
static GVariant *
read_entry (const Yolo *yolo, const char *key, const char *type)
{
  g_autofree char *text = onnx_model_metadata (yolo->onnx, key);

  if (!text || !g_utf8_validate (text, -1, NULL))
    return NULL;

  g_autoptr (GRegex) escape = g_regex_new ("(?<!\\\\)((?:\\\\\\\\)*)\\\\x", 0, 0, NULL);
  g_autofree char *literal = g_regex_replace (escape, text, -1, 0, "\\1\\\\u00", 0, NULL);

  return g_variant_parse (G_VARIANT_TYPE (type), literal, NULL, NULL, NULL);
}

static gboolean
read_names (Yolo *yolo, GError **error)
{
  g_autoptr (GVariant) names = read_entry (yolo, "names", "a{us}");
  guint count = names ? g_variant_n_children (names) : 0, index;

  g_ptr_array_set_size (yolo->names, (int) count);
  for (guint i = 0; i < count; i++) {
    const char *name;

    g_variant_get_child (names, i, "{u&s}", &index, &name);
    if (index >= count || yolo->names->pdata[index])
      return refuse (error, "its classes are not numbered from 0");
    yolo->names->pdata[index] = g_strdup (name);
  }
  return count > 0 || refuse (error, "it has no class names");
}

static gboolean
read_task (Yolo *yolo, GError **error)
{
  g_autofree char *task = onnx_model_metadata (yolo->onnx, "task");
  g_autofree char *head = onnx_model_metadata (yolo->onnx, "head");
  g_autofree char *description = onnx_model_metadata (yolo->onnx, "description");
  g_autofree char *end_to_end = onnx_model_metadata (yolo->onnx, "end2end");
  g_autofree char *arguments = onnx_model_metadata (yolo->onnx, "args");

  if (!task || !g_utf8_validate (task, -1, NULL))
    return refuse (error, "it has none of Ultralytics' metadata");
  yolo->has_masks = g_str_equal (task, "segment");
  if (!yolo->has_masks && !g_str_equal (task, "detect"))
    return refuse (error, "its task is %s", task);
  /* Its outputs can have the same shapes as a YOLO's, with another meaning. */
  if (g_strcmp0 (head, "RTDETRDecoder") == 0 ||
      (!head && description && strstr (description, "detr")))
    return refuse (error, "it is an RT-DETR");
  yolo->is_end_to_end =
      g_strcmp0 (end_to_end, "True") == 0 || (arguments && strstr (arguments, "'nms': True"));
  return TRUE;
}

static gboolean
read_size (Yolo *yolo, GError **error)
{
  OnnxTensor input = onnx_model_input (yolo->onnx);
  gint64 height = input.sizes[2], width = input.sizes[3];

  if (input.rank != 4 || input.sizes[1] != 3)
    return refuse (error, "its input is not one picture with three channels");
  if (input.sizes[0] > 1)
    return refuse (error, "it was exported with batch=%" G_GINT64_FORMAT ", not 1", input.sizes[0]);
  if (!input.is_float)
    return refuse (error, "its input is not of 32-bit floats: export it without half");
  if (width < 0 || height < 0) {
    g_autoptr (GVariant) size = read_entry (yolo, "imgsz", "ax");
    g_autoptr (GVariant) stride = read_entry (yolo, "stride", "q");

    if (size && g_variant_n_children (size) == 2 && stride) {
      g_variant_get_child (size, 0, "x", &height);
      g_variant_get_child (size, 1, "x", &width);
      yolo->stride = g_variant_get_uint16 (stride);
    }
  }
  if (MIN (width, height) < 1 || MAX (width, height) > MAX_SIDE)
    return refuse (error, "the sides of its input are not 1 to %d", MAX_SIDE);
  yolo->width = (int) width;
  yolo->height = (int) height;
  return TRUE;
}

static gpointer
compile (const AgsModel *model, GError **error)
{
  if (!onnx_open_runtime (error))
    return NULL;

  g_autoptr (Yolo) yolo = g_new0 (Yolo, 1);

  yolo->names = g_ptr_array_new_with_free_func (g_free);
  yolo->onnx = onnx_model_new (model->bytes, error);
  if (yolo->onnx && read_task (yolo, error) && read_names (yolo, error) && read_size (yolo, error))
    return g_steal_pointer (&yolo);
  g_prefix_error (error, YOLO_EXPECTED ", and ");
  return NULL;
}

const AgsModelKind yolo_kind = { "yolo", "yolo export format=onnx", compile, yolo_free,
  .foreign = TRUE };
