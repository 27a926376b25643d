/* Pest segmentation by neighbourhood relations. */
#pragma once

#include <agriseg/evidence.h>

G_BEGIN_DECLS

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

G_END_DECLS
