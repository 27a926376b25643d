/* A forest of either kind, as a model holds it, and what it makes of a picture. */
#pragma once

#include "learn/forest/bagging.h"
#include "learn/forest/cascade.h"

#include <agriseg/forest.h>

#define AGS_MAX_WORKING_SIZE 4096
#define AGS_MAX_ENLARGEMENT 2.0

/* Stored in models. */
typedef enum {
  AGS_DEFAULTS_NONE,
  AGS_DEFAULTS_LESION,
  AGS_DEFAULTS_PEST,
  AGS_DEFAULTS_FRUIT,
} AgsDefaults;

typedef struct {
  AgsCascade *cascade; /* one of these two is NULL */
  AgsBagging *bagging;
  int n_classes;
  gboolean finds_objects;
  /* Sizes are roots of areas. Pictures of the trained size were analysed at the working size, which
   * is 0 for their own. */
  double working_size, trained_size;
  double thresholds[2]; /* probabilities: without smoothing, and with it */
  AgsDefaults defaults; /* what did as well as the trees in training */
} AgsForest;

void ags_forest_free (AgsForest *forest);

/* Adds to the job's analysis what the method finds with @network. */
void ags_forest_run_defaults (const AgsJob *job, const AgsModel *network, AgsDefaults defaults);

/* In format.c. */
GVariant *ags_forest_to_variant (const AgsForest *forest);

/* The planes are of one size, and cover the frame's view. */
typedef struct {
  AgsPlane *evidence; /* U8; a pixel is a target from the cut up */
  int cut;
  AgsPlane *probability;
  AgsPlane *classes; /* U8 labels, from 1; NULL if there is only one class */
  AgsPlane *leaf; /* a score; NULL unless the forest has learnt the leaf */
  AgsPlane *instances; /* NULL unless the forest finds objects */
  GArray *objects; /* likewise; of AgsPeak, in the planes' pixels */
} AgsPrediction;

/* @frame is the view of an area of a frame of @full_width × @full_height. */
typedef struct {
  AgsContext *context;
  const AgsForest *forest;
  const AgsFrame *frame;
  int full_width, full_height;
  AgsForestParams params;
  int member;
} AgsQuery;

AgsPrediction ags_forest_predict (const AgsQuery *query);
void ags_prediction_clear (AgsPrediction *prediction);

/* The two halves of predicting objects. @scale is in level-0 pixels to a pixel of the frame. */
AgsMaps *ags_forest_run_cascade (const AgsQuery *query, double scale);
AgsPrediction ags_forest_detect (const AgsQuery *query, double scale, double threshold);

/* The probability that a value of the evidence plane stands for. */
double ags_forest_probability (const AgsForest *forest, int evidence);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsForest, ags_forest_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsPrediction, ags_prediction_clear)
