/* GObject properties made from a table of AgsParam. */
#pragma once

#include <agriseg/stage.h>

#include <gst/base/gstbasetransform.h>

/* Installs a controllable property for each entry of @table, with ids from @first_id. The
 * instance must be a GstObject; the functions below use its lock. */
void gst_agriseg_install_params (GObjectClass *klass, guint first_id, const AgsParam *table);

/* For set_property and get_property: @params is the struct of the table that @pspec came from. */
void gst_agriseg_set_param (
    GObject *object, GParamSpec *pspec, gpointer params, const GValue *value);
void gst_agriseg_get_param (
    GObject *object, GParamSpec *pspec, gconstpointer params, GValue *value);

/* The same property for a bin that forwards it. @pspec is from a table, or a string. */
GParamSpec *gst_agriseg_copy_param_spec (GParamSpec *pspec);

/* Applies @object's controllers at @buffer's stream time. */
void gst_agriseg_sync_controllers (GstObject *object, const GstSegment *segment, GstBuffer *buffer);

/* The same as a before_transform. */
void gst_agriseg_sync_properties (GstBaseTransform *transform, GstBuffer *buffer);

/* Sets the empty @value to the paper's, if @pspec is from a table that gives one. */
gboolean gst_agriseg_published_value (GParamSpec *pspec, GValue *value);
