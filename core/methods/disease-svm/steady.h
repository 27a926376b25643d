/* Keeps a leaf's label steady along a video. */
#pragma once

#include "methods/disease-svm/classifier.h"
#include <agriseg/disease.h>

typedef struct {
  AgsRect box;
  double area;
  float features[AGS_MAX_LEAF_FEATURES];
  /* The probability of each class and then of unknown, averaged over the recent frames. */
  double beliefs[AGS_MAX_CLASSES + 1];
  int trust; /* frames for which it may still be followed by its place alone */
  int label; /* an index in beliefs */
} Sighting;

/* What one frame says of a leaf whose box, area and features are set. */
G_GNUC_INTERNAL void ags_sighting_classify (
    Sighting *sighting, const AgsModel *model, const AgsDiseaseParams *params);

/* Blends in the same leaf's sighting from @earlier, if that has one. */
G_GNUC_INTERNAL void ags_sighting_steady (Sighting *sighting, const GArray *earlier,
    const AgsModel *model, const AgsDiseaseParams *params);

G_GNUC_INTERNAL AgsDiagnosis ags_sighting_diagnosis (
    const Sighting *sighting, const AgsModel *model);
