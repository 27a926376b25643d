/* Superpixel fast fuzzy c-means (Lei et al. 2019): clusters superpixels instead of pixels. */
#pragma once

#include <agriseg/evidence.h>

G_BEGIN_DECLS

typedef struct {
  AgsFcmParams fcm;
  gboolean judged, pooled;
  double area_exponent, cluster_weight;
  AgsDecisionParams judge; /* used if judged */
} AgsSffcmParams;

/* Reads the superpixels. Adds the clusters and a mask of their size; if judged, the probability. */
extern const AgsStage ags_sffcm_stage;

G_END_DECLS
