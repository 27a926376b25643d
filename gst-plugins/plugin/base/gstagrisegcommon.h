/* What every element shares, whatever its base class. */
#pragma once

#include <agriseg/stage.h>

#include <gst/gst.h>

/* @example is a launch line that the manual shows and the tests run. The strings are static. */
void gst_agriseg_element_class_describe (gpointer klass, const char *long_name,
    const char *classification, const char *description, const char *example);

/* Adds the template of a pad that is always there, named "sink" or "src". */
void gst_agriseg_element_class_add_pad (
    gpointer klass, GstPadDirection direction, const char *caps);

/* Posts an error of libagriseg on @element's bus. */
void gst_agriseg_post_error (GstElement *element, const GError *error);

/* Analysers answer this query, with the AGS_PART () bits that they and those before them add. */
gboolean gst_agriseg_is_parts_query (GstQuery *query);
void gst_agriseg_answer_parts_query (GstQuery *query, GstPad *sink_pad, guint provides);

gboolean gst_agriseg_has_analyser_upstream (GstPad *sink_pad);

/* If an analyser upstream adds one of the @needs that @analysis lacks, an element in between has
 * dropped it, and @error is reworded to say so. @analysis may be NULL. */
void gst_agriseg_explain_missing_input (
    GstPad *sink_pad, guint needs, const AgsAnalysis *analysis, GError *error);
