/* Names the disease of each leaf in a frame. */
#pragma once

#include <agriseg/stage.h>

G_BEGIN_DECLS

/* The label of a leaf that is unlike those that the model was trained on. */
#define AGS_UNKNOWN_DISEASE "unknown"

typedef struct {
  double novelty_limit;
  int steady_frames;
  double hysteresis;
  int max_leaves;
} AgsDiseaseParams;

/* Adds a diagnosis to the leaves of the findings, and makes those first if there are none. */
extern const AgsStage ags_disease_stage;

G_END_DECLS
