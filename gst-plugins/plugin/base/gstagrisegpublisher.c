#include "gstagrisegpublisher.h"

#include "gstagriseganalytics.h"
#include "gstagrisegtiming.h"

#include <gst/agriseg/gstagrisegresults.h>

#include <math.h>
#include <string.h>

void
gst_agriseg_publisher_install (GObjectClass *klass, guint first_id)
{
  GParamFlags flags = G_PARAM_READWRITE | GST_PARAM_MUTABLE_PLAYING;

  g_object_class_install_property (klass, first_id,
      g_param_spec_boolean (
          "post-messages", NULL, "Post each frame's record on the bus", TRUE, flags));
  g_object_class_install_property (klass, first_id + 1,
      g_param_spec_string ("source", NULL,
          "What the records call the input (unset = the source element's location)", NULL, flags));
}

void
gst_agriseg_publisher_set_property (
    GstAgrisegPublisher *self, GObject *object, GParamSpec *pspec, const GValue *value)
{
  GST_OBJECT_LOCK (object);
  if (G_IS_PARAM_SPEC_BOOLEAN (pspec)) {
    self->post_messages = g_value_get_boolean (value);
  } else {
    g_free (self->source);
    self->source = g_value_dup_string (value);
  }
  GST_OBJECT_UNLOCK (object);
}

void
gst_agriseg_publisher_get_property (
    GstAgrisegPublisher *self, GObject *object, GParamSpec *pspec, GValue *value)
{
  GST_OBJECT_LOCK (object);
  if (G_IS_PARAM_SPEC_BOOLEAN (pspec))
    g_value_set_boolean (value, self->post_messages);
  else
    g_value_set_string (value, self->source);
  GST_OBJECT_UNLOCK (object);
}

void
gst_agriseg_publisher_init (GstAgrisegPublisher *self)
{
  self->post_messages = TRUE;
  self->next_frame = G_MAXUINT64;
}

void
gst_agriseg_publisher_clear (GstAgrisegPublisher *self)
{
  g_free (self->source);
  g_free (self->upstream_source);
  g_clear_pointer (&self->objects, ags_objects_free);
}

/* Others are not asked: appsink's answer is no URI, which GStreamer reports as critical. */
static gint
compare_uri (gconstpointer item, gconstpointer uri)
{
  GObject *element = g_value_get_object (item);
  gboolean is_file_source =
      gst_uri_handler_get_uri_type (GST_URI_HANDLER (element)) == GST_URI_SRC &&
      g_object_class_find_property (G_OBJECT_GET_CLASS (element), "location");
  g_autofree char *own =
      is_file_source ? gst_uri_handler_get_uri (GST_URI_HANDLER (element)) : NULL;

  return g_strcmp0 (own, uri);
}

/* A file's URI is absolute; its source element still has the path as the user gave it. */
static char *
path_as_given (GstObject *element, const char *uri)
{
  g_autoptr (GstObject) top = gst_object_ref (element);
  g_auto (GValue) found = G_VALUE_INIT;
  char *path = NULL;

  for (GstObject *parent; (parent = gst_object_get_parent (top)); top = parent)
    gst_object_unref (top);
  if (GST_IS_BIN (top)) {
    g_autoptr (GstIterator) handlers =
        gst_bin_iterate_all_by_interface (GST_BIN (top), GST_TYPE_URI_HANDLER);

    if (gst_iterator_find_custom (handlers, compare_uri, &found, (gpointer) uri))
      g_object_get (g_value_get_object (&found), "location", &path, NULL);
  }
  return path ? path : g_strdup (uri);
}

static char *
query_source (GstBaseTransform *element)
{
  g_autoptr (GstQuery) query = gst_query_new_uri ();
  g_autofree char *uri = NULL;

  if (gst_pad_peer_query (element->sinkpad, query))
    gst_query_parse_uri (query, &uri);
  if (uri && gst_uri_has_protocol (uri, "file"))
    return path_as_given (GST_OBJECT (element), uri);
  return g_steal_pointer (&uri);
}

static void
name_source (GstAgrisegPublisher *self, GstBaseTransform *element, GstAgrisegMeta *meta)
{
  GST_OBJECT_LOCK (element);
  g_autofree char *source = g_strdup (self->source);
  GST_OBJECT_UNLOCK (element);

  if (!source && meta->source)
    return;
  if (!source) {
    /* Frame numbers start again with each stream. */
    if (meta->frame < self->next_frame) {
      g_free (self->upstream_source);
      self->upstream_source = query_source (element);
    }
    self->next_frame = meta->frame + 1;
    source = g_strdup (self->upstream_source);
  }
  g_free (meta->source);
  meta->source = ags_source_without_login (source);
}

static gboolean
remove_our_region (GstBuffer *buffer, GstMeta **meta, gpointer unused)
{
  if ((*meta)->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE &&
      gst_video_region_of_interest_meta_get_param (
          (GstVideoRegionOfInterestMeta *) *meta, GST_AGRISEG_RECORD_NAME))
    *meta = NULL;
  return TRUE;
}

static void
attach_region (GstBuffer *buffer, const AgsRegion *region)
{
  AgsRect box = region->box;
  GstVideoRegionOfInterestMeta *meta = gst_buffer_add_video_region_of_interest_meta (
      buffer, region->class_name, box.x, box.y, box.width, box.height);
  GstStructure *params = gst_structure_new_empty (GST_AGRISEG_RECORD_NAME);

  if (!isnan (region->confidence))
    gst_structure_set (params, "confidence", G_TYPE_DOUBLE, region->confidence, NULL);
  if (region->track)
    gst_structure_set (params, "track", G_TYPE_UINT64, (guint64) region->track, NULL);
  meta->id = region->id;
  gst_video_region_of_interest_meta_add_param (meta, params);
}

static void
attach_diagnosis (GstBuffer *buffer, const AgsLeaf *leaf, int id)
{
  AgsRect box = leaf->box;
  GstVideoRegionOfInterestMeta *meta = gst_buffer_add_video_region_of_interest_meta (
      buffer, leaf->disease.label, box.x, box.y, box.width, box.height);

  meta->id = id;
  gst_video_region_of_interest_meta_add_param (meta,
      gst_structure_new (GST_AGRISEG_RECORD_NAME, "leaf", G_TYPE_INT, leaf->id, "label",
          G_TYPE_STRING, leaf->disease.label, "confidence", G_TYPE_DOUBLE, leaf->disease.confidence,
          NULL));
}

static void
post_record (GstBaseTransform *element, GstBuffer *buffer)
{
  GstStructure *record = gst_buffer_get_agriseg_structure (buffer);

  gst_structure_set (record, "timestamp", G_TYPE_UINT64, GST_BUFFER_PTS (buffer), "stream-time",
      G_TYPE_UINT64, gst_agriseg_stream_time (&element->segment, buffer), "running-time",
      G_TYPE_UINT64, gst_agriseg_running_time (&element->segment, buffer), "duration",
      G_TYPE_UINT64, GST_BUFFER_DURATION (buffer), NULL);
  gst_element_post_message (
      GST_ELEMENT (element), gst_message_new_element (GST_OBJECT (element), record));
}

static void
post_object (const AgsObject *object, gpointer element)
{
  gst_element_post_message (
      element, gst_message_new_element (element, gst_agriseg_object_to_structure (object)));
}

static void
post_ended_objects (GstAgrisegPublisher *self, GstBaseTransform *element, GstBuffer *buffer)
{
  AgsRecord record;

  if (!gst_buffer_get_agriseg_record (buffer, &record) || record.analysis->findings->count < 0)
    return;
  if (!self->objects)
    self->objects = ags_objects_new (post_object, element);
  ags_objects_add (self->objects, &record);
}

void
gst_agriseg_publisher_end_stream (GstAgrisegPublisher *self)
{
  if (self->objects)
    ags_objects_finish (self->objects);
}

void
gst_agriseg_publish (GstAgrisegPublisher *self, GstBaseTransform *element, GstBuffer *buffer)
{
  GstAgrisegMeta *meta = gst_buffer_get_agriseg_meta (buffer);
  const GArray *regions = meta->analysis->findings->regions;
  const GArray *leaves = meta->analysis->findings->leaves;

  name_source (self, element, meta);
  gst_buffer_foreach_meta (buffer, remove_our_region, NULL);
  for (guint i = 0; i < regions->len; i++)
    attach_region (buffer, &g_array_index (regions, AgsRegion, i));
  for (guint i = 0; i < leaves->len; i++)
    if (g_array_index (leaves, AgsLeaf, i).disease.label)
      attach_diagnosis (buffer, &g_array_index (leaves, AgsLeaf, i), (int) (regions->len + i + 1));
#ifdef HAVE_ANALYTICS
  gst_agriseg_attach_analytics (buffer, meta->analysis);
#endif

  GST_OBJECT_LOCK (element);
  gboolean post_messages = self->post_messages;
  GST_OBJECT_UNLOCK (element);

  if (post_messages) {
    post_record (element, buffer);
    post_ended_objects (self, element, buffer);
  } else {
    g_clear_pointer (&self->objects, ags_objects_free);
  }
}
