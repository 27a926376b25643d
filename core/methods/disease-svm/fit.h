#pragma once

#include "methods/disease-svm/classifier.h"

/* Scales, selects, tunes and trains on the samples whose entry in @folds is not @left_out. */
G_GNUC_INTERNAL AgsModel *ags_classifier_fit (
    const AgsClassifierJob *job, const int *folds, int left_out, double sharpness, GError **error);
