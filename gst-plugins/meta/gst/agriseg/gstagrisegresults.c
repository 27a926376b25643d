#include "gstagrisegresults.h"

/**
 * gst_buffer_get_agriseg_record: (skip)
 * @buffer: a video frame
 * @record: (out caller-allocates): its record, which holds as long as the buffer does
 *
 * Returns: whether it has one, which it does after seg-regions
 */
gboolean
gst_buffer_get_agriseg_record (GstBuffer *buffer, AgsRecord *record)
{
  const GstAgrisegMeta *meta = gst_buffer_get_agriseg_meta (buffer);

  if (!meta || !meta->analysis->findings)
    return FALSE;
  *record = (AgsRecord){ meta->source, (gint64) meta->frame,
    GST_BUFFER_PTS_IS_VALID (buffer) ? (gint64) GST_BUFFER_PTS (buffer) + meta->pts_offset : -1,
    (gint64) meta->dropped, meta->analysis, meta->time, &meta->location };
  return TRUE;
}

/**
 * gst_buffer_get_agriseg_json:
 * @buffer: a video frame
 *
 * Returns: (transfer full) (nullable): its record as a line of JSON, if it has one
 */
char *
gst_buffer_get_agriseg_json (GstBuffer *buffer)
{
  AgsRecord record;

  if (!gst_buffer_get_agriseg_record (buffer, &record))
    return NULL;

  GString *line = g_string_new (NULL);

  ags_record_append_json (&record, line);
  return g_string_free (line, FALSE);
}

/* The containers that are open. The first is the record. */
typedef struct {
  struct {
    const char *name;
    GValue value;
  } stack[8];
  int depth;
  gboolean in_vertex;
} Builder;

static void
set_scalar (GValue *to, const AgsValue *from)
{
  if (from->type == AGS_VALUE_FLAG)
    g_value_set_boolean (g_value_init (to, G_TYPE_BOOLEAN), (gboolean) from->integer);
  else if (from->type == AGS_VALUE_INTEGER)
    g_value_set_int (g_value_init (to, G_TYPE_INT), (int) from->integer);
  else if (from->type == AGS_VALUE_LONG)
    g_value_set_uint64 (g_value_init (to, G_TYPE_UINT64), from->integer);
  else if (from->type == AGS_VALUE_NUMBER)
    g_value_set_double (g_value_init (to, G_TYPE_DOUBLE), from->number);
  else
    g_value_set_string (g_value_init (to, G_TYPE_STRING), from->text);
}

static void
build (const AgsValue *from, gpointer data)
{
  Builder *builder = data;
  const char *name = from->name;
  GValue value = G_VALUE_INIT;

  /* An array for each vertex would cost more than all the rest. */
  if ((from->type == AGS_VALUE_LIST && !name) ||
      (from->type == AGS_VALUE_END && builder->in_vertex)) {
    builder->in_vertex = !builder->in_vertex;
    return;
  }
  if (from->type == AGS_VALUE_LIST || from->type == AGS_VALUE_OBJECT) {
    if (from->type == AGS_VALUE_LIST)
      g_value_init (&value, GST_TYPE_ARRAY);
    else
      g_value_take_boxed (g_value_init (&value, GST_TYPE_STRUCTURE),
          gst_structure_new_empty (GST_AGRISEG_RECORD_NAME));
    builder->stack[builder->depth].name = name;
    builder->stack[builder->depth++].value = value;
    return;
  }
  if (from->type != AGS_VALUE_END) {
    set_scalar (&value, from);
  } else if (--builder->depth > 0) {
    name = builder->stack[builder->depth].name;
    value = builder->stack[builder->depth].value;
  } else {
    return;
  }

  GValue *parent = &builder->stack[builder->depth - 1].value;

  if (name)
    gst_structure_take_value (g_value_get_boxed (parent), name, &value);
  else
    gst_value_array_append_and_take_value (parent, &value);
}

/**
 * gst_buffer_get_agriseg_structure:
 * @buffer: a video frame
 *
 * Lists are arrays, objects are structures, and null is a %NULL string. An outline is one flat
 * array: x, y, x, y and so on.
 *
 * Returns: (transfer full) (nullable): its record, as in the bus message, if it has one
 */
GstStructure *
gst_buffer_get_agriseg_structure (GstBuffer *buffer)
{
  Builder builder = { 0 };
  AgsRecord record;

  if (!gst_buffer_get_agriseg_record (buffer, &record))
    return NULL;
  ags_record_visit (&record, build, &builder);
  return g_value_get_boxed (&builder.stack[0].value);
}

/**
 * gst_agriseg_object_to_structure: (skip)
 * @object: the answer for a tracked thing
 *
 * Returns: (transfer full): the same, as in its bus message
 */
GstStructure *
gst_agriseg_object_to_structure (const AgsObject *object)
{
  Builder builder = { 0 };

  ags_object_visit (object, build, &builder);

  GstStructure *structure = g_value_get_boxed (&builder.stack[0].value);

  gst_structure_set_name (structure, GST_AGRISEG_OBJECT_NAME);
  return structure;
}

/**
 * gst_buffer_get_agriseg_plane:
 * @buffer: a video frame
 * @name: such as "mask" or "leaf"
 * @width: (out): the plane's own, as a plane covers the analysed area at any size
 * @height: (out): likewise
 * @stride: (out): bytes from one row to the next
 * @sample_type: (out) (transfer none): "uint8", "uint16", "int32" or "float32"
 *
 * Returns: (transfer full) (nullable): the samples, not copied, if the frame has such a plane
 */
GBytes *
gst_buffer_get_agriseg_plane (GstBuffer *buffer, const char *name, int *width, int *height,
    int *stride, const char **sample_type)
{
  static const char *const types[] = {
    [AGS_U8] = "uint8",
    [AGS_U16] = "uint16",
    [AGS_I32] = "int32",
    [AGS_F32] = "float32",
  };
  const GstAgrisegMeta *meta = gst_buffer_get_agriseg_meta (buffer);

  *width = *height = *stride = 0;
  *sample_type = "";
  for (int id = 0; meta && id < AGS_N_PUBLIC_PLANES; id++) {
    const AgsPlane *plane = meta->analysis->planes[id];

    if (!plane || !g_str_equal (name, ags_plane_name (id)))
      continue;
    *width = plane->width;
    *height = plane->height;
    *stride = (int) plane->stride;
    *sample_type = types[plane->type];
    return g_bytes_new_with_free_func (plane->data,
        (plane->height - 1) * plane->stride + plane->width * ags_sample_size (plane->type),
        (GDestroyNotify) ags_plane_unref, ags_plane_ref (plane));
  }
  return NULL;
}

/**
 * gst_buffer_get_agriseg_area:
 * @buffer: a video frame
 * @x: (out): the left edge
 * @y: (out): the top edge
 * @width: (out): the width
 * @height: (out): the height
 *
 * Gets the part of the frame that the planes cover: all of it, or the region of interest.
 *
 * Returns: whether the frame has been analysed
 */
gboolean
gst_buffer_get_agriseg_area (GstBuffer *buffer, int *x, int *y, int *width, int *height)
{
  const GstAgrisegMeta *meta = gst_buffer_get_agriseg_meta (buffer);
  AgsRect area = meta ? meta->analysis->area : (AgsRect){ 0 };

  *x = area.x;
  *y = area.y;
  *width = area.width;
  *height = area.height;
  return meta != NULL;
}
