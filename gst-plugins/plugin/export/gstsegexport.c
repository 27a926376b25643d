/* Turns each frame's record into text, and pushes it at once. */
#include "base/gstagrisegcommon.h"
#include "gstagrisegelements.h"

#include <agriseg/track.h>

#include <gst/agriseg/gstagrisegresults.h>

static const GEnumValue formats[] = {
  { AGS_FORMAT_JSON, "A line of JSON for each frame, or for each object", "json" },
  { AGS_FORMAT_CSV, "A CSV table", "csv" },
  { AGS_FORMAT_GEOJSON, "The table as a GeoJSON collection of points", "geojson" },
  { 0 },
};

static const GEnumValue tables[] = {
  { AGS_TABLE_FRAMES, "A row for each frame", "frames" },
  { AGS_TABLE_REGIONS, "A row for each region", "regions" },
  { AGS_TABLE_LEAVES, "A row for each leaf", "leaves" },
  { AGS_TABLE_OBJECTS, "A row for each tracked thing", "objects" },
  { 0 },
};

typedef struct {
  AgsFormat format;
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
  AgsExport *export;
  GString *text; /* written, and not yet pushed */
  GstBuffer *header; /* until it is pushed */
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

/* Takes the text so far. */
static GstBuffer *
take_text (GstSegExport *self)
{
  GstBuffer *buffer = gst_buffer_new_memdup (self->text->str, self->text->len);

  g_string_truncate (self->text, 0);
  return buffer;
}

static void
begin_file (GstSegExport *self)
{
  g_clear_pointer (&self->export, ags_export_free);
  gst_clear_buffer (&self->header);
  self->export =
      ags_export_new (self->layout.format, self->layout.table, g_string_truncate (self->text, 0));
  if (self->text->len) {
    self->header = take_text (self);
    GST_BUFFER_FLAG_SET (self->header, GST_BUFFER_FLAG_HEADER);
  }
}

/* @frame may be NULL. */
static GstFlowReturn
push_text (GstSegExport *self, GstBuffer *frame)
{
  GstFlowReturn flow =
      self->header ? gst_pad_push (self->srcpad, g_steal_pointer (&self->header)) : GST_FLOW_OK;

  if (flow != GST_FLOW_OK)
    return flow;
  if (self->text->len == 0) {
    if (frame && GST_BUFFER_PTS_IS_VALID (frame))
      gst_pad_push_event (
          self->srcpad, gst_event_new_gap (GST_BUFFER_PTS (frame), GST_BUFFER_DURATION (frame)));
    return gst_pad_get_last_flow_return (self->srcpad);
  }

  GstBuffer *lines = take_text (self);

  if (frame) {
    GST_BUFFER_PTS (lines) = GST_BUFFER_PTS (frame);
    GST_BUFFER_DURATION (lines) = GST_BUFFER_DURATION (frame);
  }
  return gst_pad_push (self->srcpad, lines);
}

/* tcpserversink gives the stream header to clients that join later. */
static gboolean
push_caps (GstSegExport *self)
{
  g_autoptr (GstCaps) caps = gst_caps_make_writable (gst_pad_get_pad_template_caps (self->srcpad));

  if (self->layout.format == AGS_FORMAT_CSV && self->header) {
    GValue headers = G_VALUE_INIT, header = G_VALUE_INIT;

    g_value_take_boxed (g_value_init (&header, GST_TYPE_BUFFER), gst_buffer_copy (self->header));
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
  if (self->layout.table == AGS_TABLE_OBJECTS && record.analysis->findings->count < 0 &&
      record.analysis->area.width > 0) {
    GST_ELEMENT_ERROR (self, STREAM, FAILED,
        ("seg-export needs tracks for table=objects: add seg-track before it"), (NULL));
    return GST_FLOW_ERROR;
  }
  ags_export_add (self->export, &record);
  return push_text (self, frame);
}

static gboolean
sink_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstSegExport *self = EXPORT (parent);
  g_autoptr (GstEvent) segment = gst_pad_get_sticky_event (pad, GST_EVENT_SEGMENT, 0);

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_CAPS:
      gst_event_unref (event);
      return gst_pad_has_current_caps (self->srcpad) || push_caps (self);
    case GST_EVENT_STREAM_START:
      ags_export_end_stream (self->export);
      break;
    case GST_EVENT_FLUSH_STOP:
      /* filesink empties its file on a flush. */
      begin_file (self);
      break;
    case GST_EVENT_EOS:
      ags_export_finish (self->export);
      if (segment)
        push_text (self, NULL);
      break;
    default:
      break;
  }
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
    begin_file (self);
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
finalize (GObject *object)
{
  GstSegExport *self = EXPORT (object);

  g_clear_pointer (&self->export, ags_export_free);
  gst_clear_buffer (&self->header);
  g_string_free (self->text, TRUE);
  G_OBJECT_CLASS (gst_seg_export_parent_class)->finalize (object);
}

static void
gst_seg_export_init (GstSegExport *self)
{
  GstPad *sinkpad = gst_pad_new_from_static_template (&sink_template, "sink");

  self->text = g_string_new (NULL);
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
  object_class->finalize = finalize;
  g_object_class_install_property (object_class, PROP_FORMAT,
      g_param_spec_enum ("format", NULL, "The kind of text",
          g_enum_register_static ("GstSegExportFormat", formats), AGS_FORMAT_JSON, flags));
  g_object_class_install_property (object_class, PROP_TABLE,
      g_param_spec_enum ("table", NULL, "What a row stands for",
          g_enum_register_static ("GstSegExportTable", tables), AGS_TABLE_FRAMES, flags));

  klass->change_state = change_state;
  gst_agriseg_element_class_describe (klass, "Result export", "Converter/Video/Text",
      "Turns the results into a stream of JSON lines, CSV or GeoJSON",
      "seg-testsrc truth=true num-buffers=30 ! seg-regions ! seg-export format=csv table=regions ! "
      "fdsink");
  gst_element_class_add_static_pad_template (klass, &sink_template);
  gst_element_class_add_static_pad_template (klass, &src_template);
}
