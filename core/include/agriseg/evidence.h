/* What is a lesion or a pest, and what is leaf. A small network says so, and every segmenter that
 * needs no training reads its answer, unless it runs as its paper published it. */
#pragma once

#include <agriseg/stage.h>

G_BEGIN_DECLS

typedef struct {
  int analysis_size;
  AgsTarget target;
  AgsHost host;
  int closer_looks;
  double steadiness;
} AgsEvidenceParams;

/* Adds the evidence plane, and the leaf plane unless there is one of the same host. It runs the
 * network once for the frame, and once more for each small leaf on a backdrop. */
extern const AgsStage ags_evidence_stage;

typedef struct {
  int analysis_size;
  AgsHost host;
  double min_size;
  int closing;
} AgsLeafParams;

/* Replaces the leaf plane with the network's, closed and without its small pieces. */
extern const AgsStage ags_leaf_stage;

/* How a segmenter turns the evidence into a mask. If the analysis has no evidence of this target
 * and host, the segmenter has it computed with ags_evidence_stage's other defaults. */
typedef struct {
  AgsTarget target;
  AgsHost host;
  double spot_weight, threshold, certainty;
  double steadiness;
} AgsDecisionParams;

G_END_DECLS
