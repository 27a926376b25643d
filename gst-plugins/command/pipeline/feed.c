#include "pipeline/feed.h"

#include "cli/cli.h"

struct Feed {
  GstElement *pipeline, *bin;
  GstPad *input, *output;
  GstBuffer *last_output;
  GstCaps *caps; /* NULL at the start of a stream */
  GstSegment segment;
  GstTagList *tags;
  guint n_streams;

  GMutex lock; /* for the rest, which elements' threads set */
  GCond changed;
  GError *error, *warning;
  gboolean ended;
};

static GstBusSyncReply
on_message (GstBus *bus, GstMessage *message, gpointer data)
{
  Feed *feed = data;

  g_mutex_lock (&feed->lock);
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR && !feed->error)
    gst_message_parse_error (message, &feed->error, NULL);
  else if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING && !feed->warning)
    gst_message_parse_warning (message, &feed->warning, NULL);
  feed->ended |= GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS;
  g_cond_signal (&feed->changed);
  g_mutex_unlock (&feed->lock);
  gst_message_unref (message);
  return GST_BUS_DROP;
}

static GstFlowReturn
on_output (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  Feed *feed = gst_pad_get_element_private (pad);

  gst_clear_buffer (&feed->last_output);
  feed->last_output = buffer;
  return GST_FLOW_OK;
}

static gboolean
on_output_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  gst_event_unref (event);
  return TRUE;
}

static GError *
take (Feed *feed, GError **slot)
{
  g_mutex_lock (&feed->lock);
  GError *taken = g_steal_pointer (slot);
  g_mutex_unlock (&feed->lock);
  return taken;
}

/* An element's own word on a failure is better than @otherwise. */
static gboolean
check (Feed *feed, gboolean succeeded, const char *otherwise, GError **error)
{
  GError *posted = take (feed, &feed->error);

  if (posted)
    g_propagate_error (error, posted);
  return !posted && (succeeded || bad_data (error, "%s", otherwise));
}

static GstPad *
new_active_pad (GstPadDirection direction)
{
  g_autoptr (GstPadTemplate) any =
      gst_object_ref_sink (gst_pad_template_new ("any", direction, GST_PAD_ALWAYS, GST_CAPS_ANY));
  GstPad *pad = gst_object_ref_sink (gst_pad_new_from_template (any, NULL));

  gst_pad_set_active (pad, TRUE);
  return pad;
}

Feed *
feed_new (GstElement *bin, GError **error)
{
  g_autoptr (Feed) feed = g_new0 (Feed, 1);
  g_autoptr (GstPad) sink = gst_element_get_static_pad (bin, "sink");
  g_autoptr (GstPad) source = gst_element_get_static_pad (bin, "src");

  g_mutex_init (&feed->lock);
  g_cond_init (&feed->changed);
  feed->pipeline = gst_object_ref_sink (gst_pipeline_new (NULL));
  feed->bin = bin;
  feed->input = new_active_pad (GST_PAD_SRC);
  feed->output = new_active_pad (GST_PAD_SINK);
  gst_bus_set_sync_handler (GST_ELEMENT_BUS (feed->pipeline), on_message, feed, NULL);
  gst_bin_add (GST_BIN (feed->pipeline), bin);

  gst_pad_set_element_private (feed->output, feed);
  gst_pad_set_chain_function (feed->output, on_output);
  gst_pad_set_event_function (feed->output, on_output_event);
  gst_pad_link_full (feed->input, sink, GST_PAD_LINK_CHECK_NOTHING);
  if (source)
    gst_pad_link_full (source, feed->output, GST_PAD_LINK_CHECK_NOTHING);

  GstStateChangeReturn result = gst_element_set_state (feed->pipeline, GST_STATE_PLAYING);

  if (!check (feed, result != GST_STATE_CHANGE_FAILURE, "The pipeline cannot start", error))
    return NULL;
  return g_steal_pointer (&feed);
}

void
feed_free (Feed *feed)
{
  gst_element_set_state (feed->pipeline, GST_STATE_NULL);
  gst_object_unref (feed->pipeline);
  gst_object_unref (feed->input);
  gst_object_unref (feed->output);
  gst_clear_buffer (&feed->last_output);
  gst_clear_caps (&feed->caps);
  gst_clear_tag_list (&feed->tags);
  g_clear_error (&feed->error);
  g_clear_error (&feed->warning);
  g_mutex_clear (&feed->lock);
  g_cond_clear (&feed->changed);
  g_free (feed);
}

GstElement *
feed_get_bin (const Feed *feed)
{
  return feed->bin;
}

void
feed_restart (Feed *feed)
{
  gst_clear_caps (&feed->caps);
}

void
feed_take_tags (Feed *feed, GstTagList *tags)
{
  gst_clear_tag_list (&feed->tags);
  feed->tags = tags;
}

gboolean
feed_push (Feed *feed, GstBuffer *buffer, GstCaps *caps, const GstSegment *segment, GError **error)
{
  gboolean starts = feed->caps == NULL;
  GstSegment whole;

  gst_segment_init (&whole, GST_FORMAT_TIME);
  if (!segment || segment->format != GST_FORMAT_TIME)
    segment = &whole;
  if (starts) {
    g_autofree char *id = g_strdup_printf ("agriseg-%u", feed->n_streams++);

    gst_pad_push_event (feed->input, gst_event_new_stream_start (id));
  }
  if (starts || !gst_caps_is_equal (caps, feed->caps))
    gst_pad_push_event (feed->input, gst_event_new_caps (caps));
  if (starts || !gst_segment_is_equal (segment, &feed->segment))
    gst_pad_push_event (feed->input, gst_event_new_segment (segment));
  if (starts && feed->tags)
    gst_pad_push_event (feed->input, gst_event_new_tag (gst_tag_list_ref (feed->tags)));
  gst_caps_replace (&feed->caps, caps);
  feed->segment = *segment;

  GstFlowReturn flow = gst_pad_push (feed->input, buffer);

  return check (feed, flow == GST_FLOW_OK, gst_flow_get_name (flow), error);
}

GstBuffer *
feed_take_output (Feed *feed)
{
  return g_steal_pointer (&feed->last_output);
}

GError *
feed_take_warning (Feed *feed)
{
  return take (feed, &feed->warning);
}

gboolean
feed_finish (Feed *feed, GError **error)
{
  gboolean accepted = gst_pad_push_event (feed->input, gst_event_new_eos ());

  g_mutex_lock (&feed->lock);
  while (accepted && !feed->ended && !feed->error)
    g_cond_wait (&feed->changed, &feed->lock);
  g_mutex_unlock (&feed->lock);
  return check (feed, accepted, "The stream cannot be finished", error);
}
