/* The segmenters that are one stage each: a colour index with Otsu's threshold, fuzzy clustering
 * of the histogram (intuitionistic FCM, and FRFCM of Lei et al. 2018), pest segmentation by
 * neighbourhood relations, and the networks that find objects.
 *
 * Each works on the frame reduced to analysis_size pixels on its longest side, and its time
 * grows with the square of that. The planes that functions return are the caller's. stage.h has
 * the rules for threads.
 *
 * Each field of a struct of parameters is the element's property of that name, whose unit, range
 * and default are in the stage's `params` table and in the element reference. */
#pragma once

#include <agriseg/evidence.h>

AGS_BEGIN_DECLS

typedef enum {
  AGS_INDEX_EXG,
  AGS_INDEX_MILLET,
  AGS_INDEX_NORMALISED_EXG,
  AGS_INDEX_EXGR,
  AGS_INDEX_GREY,
} AgsColourIndex;

/* The index of a U8 plane of R, G and B, with its whole range mapped to 0..255. */
AgsPlane *ags_colour_index (AgsContext *context, const AgsPlane *rgb, AgsColourIndex index);

typedef struct {
  int analysis_size;
  AgsColourIndex index;
  gboolean vegetation, judged;
  int splits;
  double largest_hole;
  AgsDecisionParams judge; /* used if judged */
} AgsExgOtsuParams;

/* Adds the clusters plane and the mask. */
extern const AgsStage ags_exg_otsu_stage;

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

typedef enum {
  AGS_PESTS_AUTO,
  AGS_PESTS_LARGE,
  AGS_PESTS_SWARM,
} AgsPestSize;

typedef struct {
  int analysis_size;
  AgsTarget target;
  AgsHost host;
  gboolean domains;
  double grey_weight;
  int window_radius, neighbours, epsilon;
  int levels, min_domain;
  double shrink, tolerance;
  int max_rounds;
  int step;
  gboolean judged;
  AgsPestSize pests;
  double swarm_radius, swarm_contrast, debris;
} AgsNrParams;

/* Adds the domains as the superpixels plane, the clusters plane and the mask. */
extern const AgsStage ags_nr_stage;

typedef struct {
  int analysis_size;
  double threshold;
} AgsFruitParams;

/* Adds a detection for each fruit, and the mask and instances. A detection's box is of the whole
 * fruit, and its mask of the part in view. The probability is each fruit's confidence. */
extern const AgsStage ags_fruit_stage;

AGS_END_DECLS
