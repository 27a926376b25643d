/* The one meta in which agriseg's results travel with a video frame. */
#pragma once

#include <agriseg/record.h>

#include <gst/video/video.h>

G_BEGIN_DECLS

typedef struct _GstAgrisegMeta GstAgrisegMeta;

/**
 * GstAgrisegMeta:
 * @meta: the parent
 * @frame: the number of this frame in its stream, from 0
 * @dropped: how many frames were lost just before this one
 * @source: (nullable): what the record calls the input
 *
 * The planes and findings of a frame. When `interval` skips the frame, they are an earlier one's.
 */
struct _GstAgrisegMeta {
  GstMeta meta;
  guint64 frame, dropped;
  char *source;
  /*< private >*/
  AgsAnalysis *analysis;
  gboolean placed; /* time and location have been looked for */
  gint64 time; /* as in AgsRecord */
  AgsLocation location;
  gint64 pts_offset; /* from the buffer's timestamp to its stream time, which players show */
};

GType gst_agriseg_meta_api_get_type (void);
const GstMetaInfo *gst_agriseg_meta_get_info (void);

GstAgrisegMeta *gst_buffer_get_agriseg_meta (GstBuffer *buffer);

const AgsAnalysis *gst_buffer_get_agriseg_analysis (GstBuffer *buffer, const GstVideoInfo *info);

GstAgrisegMeta *gst_buffer_set_agriseg_analysis (GstBuffer *buffer, const AgsAnalysis *analysis);

G_END_DECLS
