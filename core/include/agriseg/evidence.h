/* What is a lesion or a pest, and what is leaf. A small network says so, and every segmenter that
 * needs no training reads its answer, unless it runs as its paper published it.
 *
 * The network sees the frame reduced to analysis_size pixels on its longest side, and its time
 * grows with the square of that. stage.h has the rules for ownership and threads.
 *
 * Each field of a struct of parameters is the element's property of that name, whose unit, range
 * and default are in the stage's `params` table and in the element reference. */
#pragma once

#include <agriseg/stage.h>

AGS_BEGIN_DECLS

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

AGS_END_DECLS
