/* Superpixel fast fuzzy c-means (Lei et al. 2019): clusters superpixels instead of pixels, so a
 * round costs superpixels times clusters, whatever the frame's size. stage.h has the rules for
 * ownership and threads.
 *
 * Each field of a struct of parameters is the element's property of that name, whose unit, range
 * and default are in the stage's `params` table and in the element reference. */
#pragma once

#include <agriseg/evidence.h>

AGS_BEGIN_DECLS

typedef struct {
  AgsFcmParams fcm;
  gboolean judged, pooled;
  double area_exponent, cluster_weight;
  AgsDecisionParams judge; /* used if judged */
} AgsSffcmParams;

/* Reads the superpixels. Adds the clusters and a mask of their size; if judged, the probability. */
extern const AgsStage ags_sffcm_stage;

AGS_END_DECLS
