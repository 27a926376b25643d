/* A frame that has been through a chain. */
#pragma once

#include "pictures/picture.h"
#include "pipeline/feed.h"

#include <gst/agriseg/gstagrisegmeta.h>

typedef struct {
  GstBuffer *buffer;
  GstVideoInfo info;
  const AgsAnalysis *analysis; /* the buffer's; NULL if the frame was skipped */
} Result;

/* It shares the picture's samples. */
GstSample *sample_from_picture (const Picture *picture);
GdkPixbuf *picture_from_buffer (GstBuffer *buffer, const GstVideoInfo *info);

/* The next frame of the feed's stream. */
gboolean analyse_frame (Feed *feed, GstSample *sample, Result *result, GError **error);

/* A picture on its own. One that the method cannot read, being monochrome, is an error. */
gboolean analyse_still (
    Feed *feed, GstSample *sample, const char *name, Result *result, GError **error);
gboolean analyse_picture (
    Feed *feed, GdkPixbuf *picture, const char *name, Result *result, GError **error);

/* Whether an error of these two would come again with any other input. */
gboolean error_is_fatal (const GError *error);

/* The mask at the frame's size, with background outside the region of interest. */
AgsPlane *result_mask (const Result *result, AgsContext *context);

/* The result must have findings. */
void result_add_warning (Result *result, AgsWarning warning);

void result_clear (Result *result);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Result, result_clear)
