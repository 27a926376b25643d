/* Turns each frame's record into text, and pushes it at once. */
#include "base/gstagrisegcommon.h"
#include "gstagrisegelements.h"

#include <gst/agriseg/gstagrisegresults.h>

typedef enum {
  FORMAT_JSON,
  FORMAT_CSV,
} Format;

static const GEnumValue formats[] = {
  { FORMAT_JSON, "A line of JSON for each frame", "json" },
  { FORMAT_CSV, "A CSV table", "csv" },
  { 0 },
};

static const GEnumValue tables[] = {
  { AGS_TABLE_FRAMES, "A row for each frame", "frames" },
  { AGS_TABLE_REGIONS, "A row for each region", "regions" },
  { AGS_TABLE_LEAVES, "A row for each leaf", "leaves" },
  { 0 },
};

typedef struct {
  Format format;
  AgsTable table;
} Layout;

enum {
  PROP_FORMAT = 1,
  PROP_TABLE,
};

typedef struct {
  GstElement parent;
  GstPad *srcpad;
  Layout chosen; /* under the object lock */
  Layout layout; /* fixed when the element starts, so that a file has one */
  gboolean needs_header;
} GstSegExport;

typedef GstElementClass GstSegExportClass;

static GType gst_seg_export_get_type (void);
G_DEFINE_TYPE (GstSegExport, gst_seg_export, GST_TYPE_ELEMENT)
GST_ELEMENT_REGISTER_DEFINE (seg_export, "seg-export", GST_RANK_NONE, gst_seg_export_get_type ())

#define EXPORT(object) ((GstSegExport *) (object))

static GstStaticPadTemplate sink_template = GST_STATIC_PAD_TEMPLATE (
    "sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS ("video/x-raw(ANY)"));
static GstStaticPadTemplate src_template = GST_STATIC_PAD_TEMPLATE (
    "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS ("text/x-raw, format = (string) utf8"));

static GstBuffer *
wrap_text (GString *text)
{
  gsize length = text->len;

  return gst_buffer_new_wrapped (g_string_free (text, FALSE), length);
}

static GstBuffer *
new_header (const GstSegExport *self)
{
  GString *text = g_string_new (NULL);

  ags_record_append_csv_header (self->layout.table, text);

  GstBuffer *header = wrap_text (text);

  GST_BUFFER_FLAG_SET (header, GST_BUFFER_FLAG_HEADER);
  return header;
}

static GstFlowReturn
push_header_if_due (GstSegExport *self)
{
  if (!self->needs_header || self->layout.format != FORMAT_CSV)
    return GST_FLOW_OK;
  self->needs_header = FALSE;
  return gst_pad_push (self->srcpad, new_header (self));
}

/* tcpserversink gives the stream header to clients that join later. */
static gboolean
push_caps (GstSegExport *self)
{
  g_autoptr (GstCaps) caps = gst_caps_make_writable (gst_pad_get_pad_template_caps (self->srcpad));

  if (self->layout.format == FORMAT_CSV) {
    GValue headers = G_VALUE_INIT, header = G_VALUE_INIT;

    g_value_take_boxed (g_value_init (&header, GST_TYPE_BUFFER), new_header (self));
    gst_value_array_append_and_take_value (g_value_init (&headers, GST_TYPE_ARRAY), &header);
    gst_structure_take_value (gst_caps_get_structure (caps, 0), "streamheader", &headers);
  }
  return gst_pad_push_event (self->srcpad, gst_event_new_caps (caps));
}

static GstFlowReturn
chain (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  GstSegExport *self = EXPORT (parent);
  g_autoptr (GstBuffer) frame = buffer;
  AgsRecord record;

  if (!gst_buffer_get_agriseg_record (frame, &record)) {
    g_autoptr (GError) error = g_error_new (
        AGS_ERROR, AGS_ERROR_MISSING_INPUT, "seg-export needs regions: add seg-regions before it");

    gst_agriseg_explain_missing_input (pad, AGS_PART_FINDINGS, NULL, error);
    gst_agriseg_post_error (GST_ELEMENT (self), error);
    return GST_FLOW_ERROR;
  }

  GstFlowReturn flow = push_header_if_due (self);

  if (flow != GST_FLOW_OK)
    return flow;

  g_autoptr (GString) text = g_string_new (NULL);

  if (self->layout.format == FORMAT_JSON)
    ags_record_append_json (&record, text);
  else
    ags_record_append_csv (&record, self->layout.table, text);
  if (text->len == 0) {
    if (GST_BUFFER_PTS_IS_VALID (frame))
      gst_pad_push_event (
          self->srcpad, gst_event_new_gap (GST_BUFFER_PTS (frame), GST_BUFFER_DURATION (frame)));
    return gst_pad_get_last_flow_return (self->srcpad);
  }

  GstBuffer *lines = wrap_text (g_steal_pointer (&text));

  GST_BUFFER_PTS (lines) = GST_BUFFER_PTS (frame);
  GST_BUFFER_DURATION (lines) = GST_BUFFER_DURATION (frame);
  return gst_pad_push (self->srcpad, lines);
}

static gboolean
sink_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstSegExport *self = EXPORT (parent);

  if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS) {
    gst_event_unref (event);
    return gst_pad_has_current_caps (self->srcpad) || push_caps (self);
  }
  /* filesink empties its file on a flush. */
  if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP)
    self->needs_header = TRUE;
  return gst_pad_event_default (pad, parent, event);
}

/* No pixel is read, so upstream need not repack any. */
static gboolean
sink_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) != GST_QUERY_ALLOCATION)
    return gst_pad_query_default (pad, parent, query);
  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  return TRUE;
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  GstSegExport *self = EXPORT (element);

  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED) {
    GST_OBJECT_LOCK (self);
    self->layout = self->chosen;
    GST_OBJECT_UNLOCK (self);
    self->needs_header = TRUE;
  }
  return GST_ELEMENT_CLASS (gst_seg_export_parent_class)->change_state (element, transition);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GST_OBJECT_LOCK (object);
  if (id == PROP_FORMAT)
    EXPORT (object)->chosen.format = g_value_get_enum (value);
  else
    EXPORT (object)->chosen.table = g_value_get_enum (value);
  GST_OBJECT_UNLOCK (object);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  const Layout *chosen = &EXPORT (object)->chosen;

  GST_OBJECT_LOCK (object);
  g_value_set_enum (value, id == PROP_FORMAT ? (int) chosen->format : (int) chosen->table);
  GST_OBJECT_UNLOCK (object);
}

static void
gst_seg_export_init (GstSegExport *self)
{
  GstPad *sinkpad = gst_pad_new_from_static_template (&sink_template, "sink");

  gst_pad_set_chain_function (sinkpad, chain);
  gst_pad_set_event_function (sinkpad, sink_event);
  gst_pad_set_query_function (sinkpad, sink_query);
  gst_element_add_pad (GST_ELEMENT (self), sinkpad);
  self->srcpad = gst_pad_new_from_static_template (&src_template, "src");
  gst_element_add_pad (GST_ELEMENT (self), self->srcpad);
}

static void
gst_seg_export_class_init (GstSegExportClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamFlags flags = G_PARAM_READWRITE | GST_PARAM_MUTABLE_READY;

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  g_object_class_install_property (object_class, PROP_FORMAT,
      g_param_spec_enum ("format", NULL, "The kind of text",
          g_enum_register_static ("GstSegExportFormat", formats), FORMAT_JSON, flags));
  g_object_class_install_property (object_class, PROP_TABLE,
      g_param_spec_enum ("table", NULL, "What a CSV row stands for",
          g_enum_register_static ("GstSegExportTable", tables), AGS_TABLE_FRAMES, flags));

  klass->change_state = change_state;
  gst_agriseg_element_class_describe (klass, "Result export", "Converter/Video/Text",
      "Turns the results into a stream of JSON lines or CSV",
      "seg-testsrc truth=true num-buffers=30 ! seg-regions ! seg-export format=csv table=regions ! "
      "fdsink");
  gst_element_class_add_static_pad_template (klass, &sink_template);
  gst_element_class_add_static_pad_template (klass, &src_template);
}
