#include "gstagrisegcommon.h"

#include "gstagrisegelements.h"

#define PARTS_QUERY "agriseg-parts"

void
gst_agriseg_element_class_describe (gpointer klass, const char *long_name,
    const char *classification, const char *description, const char *example)
{
  gst_element_class_set_static_metadata (
      klass, long_name, classification, description, "The agriseg authors");
  gst_element_class_add_static_metadata (klass, "example", example);
}

void
gst_agriseg_element_class_add_pad (gpointer klass, GstPadDirection direction, const char *caps)
{
  g_autoptr (GstCaps) parsed = gst_caps_from_string (caps);

  gst_element_class_add_pad_template (klass,
      gst_pad_template_new (
          direction == GST_PAD_SINK ? "sink" : "src", direction, GST_PAD_ALWAYS, parsed));
}

void
gst_agriseg_post_error (GstElement *element, const GError *error)
{
  if (error->domain != AGS_ERROR || error->code == AGS_ERROR_BAD_MODEL)
    GST_ELEMENT_ERROR (element, RESOURCE, OPEN_READ, ("%s", error->message), (NULL));
  else if (error->code == AGS_ERROR_MISSING_INPUT)
    GST_ELEMENT_ERROR (element, STREAM, FAILED, ("%s", error->message), (NULL));
  else
    GST_ELEMENT_ERROR (element, STREAM, FORMAT, ("%s", error->message), (NULL));
}

gboolean
gst_agriseg_is_parts_query (GstQuery *query)
{
  return GST_QUERY_TYPE (query) == GST_QUERY_CUSTOM && gst_query_get_structure (query) &&
      gst_structure_has_name (gst_query_get_structure (query), PARTS_QUERY);
}

/* Returns whether any analyser answered. */
static gboolean
query_parts (GstPad *sink_pad, guint *parts)
{
  g_autoptr (GstQuery) query =
      gst_query_new_custom (GST_QUERY_CUSTOM, gst_structure_new_empty (PARTS_QUERY));

  *parts = 0;
  return gst_pad_peer_query (sink_pad, query) &&
      gst_structure_get_uint (gst_query_get_structure (query), "parts", parts);
}

void
gst_agriseg_answer_parts_query (GstQuery *query, GstPad *sink_pad, guint provides)
{
  guint parts;

  query_parts (sink_pad, &parts);
  if (provides & AGS_PART (MASK))
    parts &= ~AGS_PART_FINDINGS;
  gst_structure_set (
      gst_query_writable_structure (query), "parts", G_TYPE_UINT, parts | provides, NULL);
}

gboolean
gst_agriseg_has_analyser_upstream (GstPad *sink_pad)
{
  return query_parts (sink_pad, &(guint){ 0 });
}

void
gst_agriseg_explain_missing_input (
    GstPad *sink_pad, guint needs, const AgsAnalysis *analysis, GError *error)
{
  guint missing = needs, upstream;

  for (int id = 0; analysis && id < AGS_N_PLANES; id++)
    missing &= ~((guint) (analysis->planes[id] != NULL) << id);
  if (analysis && analysis->findings)
    missing &= ~AGS_PART_FINDINGS;
  if (!g_error_matches (error, AGS_ERROR, AGS_ERROR_MISSING_INPUT) ||
      !query_parts (sink_pad, &upstream) || !(missing & upstream))
    return;
  g_free (error->message);
  error->message = g_strdup_printf (
      "%s gets no results from the stages before it: an element between them, such as videocrop, "
      "videoflip or a scaler that adds borders, moves the pixels and so drops the results. Put "
      "that element before the first stage",
      GST_OBJECT_NAME (gst_element_get_factory (GST_PAD_PARENT (sink_pad))));
}
