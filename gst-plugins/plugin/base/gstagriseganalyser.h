/* The base class of the elements that run an AgsStage on each frame and leave its pixels alone.
 * It owns formats, properties, presets, threads, the region of interest, `interval` and models, so
 * that most elements are only a stage. */
#pragma once

#include "gstagrisegelements.h"
#include "gstagrisegpace.h"
#include "gstagrisegpublisher.h"
#include "place/gstagrisegplace.h"

#include <agriseg/stage.h>

/* Registers the element that runs @stage and does nothing else. */
gboolean gst_agriseg_analyser_register (GstPlugin *plugin, const AgsStage *stage);

/* What follows is for an element that is more than its stage. */

/* What every analyser has, beside its stage's parameters. */
typedef struct {
  int n_threads, interval;
  gboolean drop_late;
  int roi_x, roi_y, roi_width, roi_height;
  GQuark roi_type;
} GstAgrisegSettings;

typedef struct _GstAgrisegStream GstAgrisegStream;

typedef struct {
  GstBaseTransform parent;
  const AgsStage *stage;
  GstAgrisegPace pace;
  GstAgrisegPublisher publisher;
  GstAgrisegPlace place;
  GstAgrisegStream *stream; /* set while started */

  /* Under the object lock. */
  GstAgrisegSettings settings;
  gpointer params;
  char *model_path;
  AgsModel *model; /* set while started */
} GstAgrisegAnalyser;

typedef struct {
  GstBaseTransformClass parent;
  const AgsStage *stage;

  /* Optional: completes the @job for @buffer, just before it runs. */
  gboolean (*prepare) (GstAgrisegAnalyser *self, GstBuffer *buffer, AgsJob *job, GError **error);
} GstAgrisegAnalyserClass;

GType gst_agriseg_analyser_get_type (void);

#define GST_AGRISEG_ANALYSER(object) ((GstAgrisegAnalyser *) (object))
#define GST_AGRISEG_ANALYSER_GET_CLASS(object) \
  ((GstAgrisegAnalyserClass *) G_OBJECT_GET_CLASS (object))

void gst_agriseg_analyser_class_set_stage (gpointer klass, const AgsStage *stage);
