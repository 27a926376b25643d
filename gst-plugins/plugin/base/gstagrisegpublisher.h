/* What every analyser that reports does with its findings: the record's source, the standard
 * region-of-interest metas and the bus messages. */
#pragma once

#include <agriseg/track.h>

#include <gst/base/gstbasetransform.h>

typedef struct {
  /* Under the object lock. */
  gboolean post_messages;
  char *source;

  /* The streaming thread's. */
  char *upstream_source;
  guint64 next_frame;
  AgsObjects *objects; /* NULL until a tracked frame is posted */
} GstAgrisegPublisher;

/* Installs `post-messages` and `source`, with ids from @first_id. */
void gst_agriseg_publisher_install (GObjectClass *klass, guint first_id);

void gst_agriseg_publisher_set_property (
    GstAgrisegPublisher *self, GObject *object, GParamSpec *pspec, const GValue *value);
void gst_agriseg_publisher_get_property (
    GstAgrisegPublisher *self, GObject *object, GParamSpec *pspec, GValue *value);

void gst_agriseg_publisher_init (GstAgrisegPublisher *self);
void gst_agriseg_publisher_clear (GstAgrisegPublisher *self);

/* @buffer is writable, and has findings. */
void gst_agriseg_publish (GstAgrisegPublisher *self, GstBaseTransform *element, GstBuffer *buffer);

/* Posts the answers for the things that are still being tracked. */
void gst_agriseg_publisher_end_stream (GstAgrisegPublisher *self);
