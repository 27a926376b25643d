/* A pipeline that the caller pushes samples into. Elements without a thread of their own have done
 * their work when the push returns. */
#pragma once

#include <gst/gst.h>

typedef struct Feed Feed;

/* Starts @bin, whose floating reference it takes, and which has a pad named "sink". */
Feed *feed_new (GstElement *bin, GError **error);
void feed_free (Feed *feed);

GstElement *feed_get_bin (const Feed *feed);

/* What is pushed next has nothing to do with what came before. */
void feed_restart (Feed *feed);

/* Takes over @tags, which the streams that start from now on have. */
void feed_take_tags (Feed *feed, GstTagList *tags);

/* Takes over @buffer. @segment may be NULL. */
gboolean feed_push (
    Feed *feed, GstBuffer *buffer, GstCaps *caps, const GstSegment *segment, GError **error);

/* The buffer that last came out of the bin's pad named "src", or NULL. */
GstBuffer *feed_take_output (Feed *feed);

/* The first warning that an element posted since the last call, or NULL. */
GError *feed_take_warning (Feed *feed);

/* Ends the stream, and waits until the bin's sinks have all of it. */
gboolean feed_finish (Feed *feed, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Feed, feed_free)
