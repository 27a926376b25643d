/* A frame's results in forms that any language can read. */
#pragma once

#include <gst/agriseg/gstagrisegmeta.h>

#include <agriseg/track.h>

G_BEGIN_DECLS

/**
 * GST_AGRISEG_RECORD_NAME:
 *
 * The name of the record's structure in bus messages, and of the parameters of our regions of
 * interest.
 */
#define GST_AGRISEG_RECORD_NAME "agriseg"

/**
 * GST_AGRISEG_OBJECT_NAME:
 *
 * The name of the structure in a bus message that gives the answer for one tracked thing.
 */
#define GST_AGRISEG_OBJECT_NAME "agriseg-object"

GstStructure *gst_agriseg_object_to_structure (const AgsObject *object);

gboolean gst_buffer_get_agriseg_record (GstBuffer *buffer, AgsRecord *record);

char *gst_buffer_get_agriseg_json (GstBuffer *buffer);

GstStructure *gst_buffer_get_agriseg_structure (GstBuffer *buffer);

GBytes *gst_buffer_get_agriseg_plane (GstBuffer *buffer, const char *name, int *width, int *height,
    int *stride, const char **sample_type);

gboolean gst_buffer_get_agriseg_area (GstBuffer *buffer, int *x, int *y, int *width, int *height);

G_END_DECLS
