/* The inside of an AgsTrainingSet. */
#pragma once

#include <agriseg/forest.h>

typedef struct {
  int width, height; /* as it was given */
  AgsPlane *rgb; /* perhaps reduced */
  AgsPlane *labels; /* of the size of rgb; NULL with boxes */
  /* With a class named leaf, the labels as given; in `labels` that class is background. NULL if the
   * picture has targets and nobody outlined its leaf. */
  AgsPlane *leaf;
  GArray *boxes; /* of AgsBox, in shares of the width and the height; NULL with labels */

  double target_share; /* of the labelled pixels */
  double thickness; /* of the targets, or the median side of the boxes, over √area; 0 if none */
  gboolean has_background, has_unlabelled, has_leaf;
  gboolean has_class[AGS_MAX_CLASSES];
} AgsExample;

struct _AgsTrainingSet {
  GStrv classes;
  int n_classes, n_pictures;
  int leaf_label; /* 0 unless one of several classes is named leaf */
  AgsExample *examples; /* rgb is NULL in those that were never put */
};

/* A new reference to its labels. Boxes become ellipses with an unlabelled rim. */
AgsPlane *ags_example_labels (AgsContext *context, const AgsExample *example);

/* Sorts @values, which are doubles and not none. */
double ags_median (GArray *values);
