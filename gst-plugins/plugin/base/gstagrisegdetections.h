/* The boxes that an upstream detector attached to a frame. */
#pragma once

#include <agriseg/frame.h>

#include <gst/video/video.h>

typedef struct {
  AgsRect box; /* cut to the frame */
  GQuark type; /* 0 if it has none */
  double confidence; /* NAN if unknown */
  int entry; /* its id in the analytics meta, or -1 for a region-of-interest meta */
} GstAgrisegBox;

/* Those of @type, or of any for 0 or "*", as GstAgrisegBox. A box that is there as both kinds of
 * meta comes once. */
GArray *gst_agriseg_read_boxes (GstBuffer *buffer, const GstVideoInfo *info, GQuark type);

/* The same, as AgsRect. */
GArray *gst_agriseg_read_detections (GstBuffer *buffer, const GstVideoInfo *info, GQuark type);

/* The smallest rectangle around @boxes; empty if there are none. */
AgsRect gst_agriseg_detections_bounds (const GArray *boxes);
