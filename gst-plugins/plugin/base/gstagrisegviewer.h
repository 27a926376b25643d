/* The base class of the elements that turn an analysis into pixels. It owns their properties, which
 * come from a table, and refuses what every agriseg element refuses. */
#pragma once

#include <agriseg/stage.h>

#include <gst/base/gstbasetransform.h>
#include <gst/video/video.h>

typedef struct {
  GstBaseTransform parent;
  gpointer params; /* the subclass's struct, under the object lock */
  GstVideoInfo info; /* of the input */
} GstAgrisegViewer;

typedef struct {
  GstBaseTransformClass parent;
} GstAgrisegViewerClass;

GType gst_agriseg_viewer_get_type (void);

/* Installs the properties of @table, a sink pad for our formats and a source pad for @source_caps.
 */
void gst_agriseg_viewer_class_setup (
    gpointer klass, const AgsParam *table, const char *source_caps);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstAgrisegViewer, gst_object_unref)
