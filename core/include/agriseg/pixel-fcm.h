/* Fuzzy clustering of a picture's histogram: intuitionistic FCM, and FRFCM (Lei et al. 2018). */
#pragma once

#include <agriseg/evidence.h>

G_BEGIN_DECLS

typedef enum {
  AGS_FEATURES_GREY,
  AGS_FEATURES_COLOUR,
} AgsPixelFeatures;

typedef enum {
  AGS_CLUSTERING_INTUITIONISTIC,
  AGS_CLUSTERING_FUZZY,
  AGS_CLUSTERING_K_MEANS,
} AgsClustering;

typedef struct {
  int analysis_size;
  AgsPixelFeatures features;
  AgsFcmParams fcm; /* where clusters or alpha is 0, it is chosen for each picture */
  AgsClustering clustering; /* ifcm's */
  int reconstruction_radius; /* frfcm's */
  gboolean median; /* frfcm's */
  gboolean judged;
  AgsDecisionParams judge; /* used if judged */
} AgsPixelFcmParams;

/* Each adds the clusters plane and the mask. */
extern const AgsStage ags_ifcm_stage, ags_frfcm_stage;

G_END_DECLS
