/* Names the disease of each leaf in a frame. Its time grows with the number of leaves, up to
 * max_leaves. Along a video, a state keeps the names steady. Labels are interned, and
 * confidences are from 0 to 1. stage.h has the rules for ownership and threads.
 *
 * Each field of a struct of parameters is the element's property of that name, whose unit, range
 * and default are in the stage's `params` table and in the element reference. */
#pragma once

#include <agriseg/stage.h>

AGS_BEGIN_DECLS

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

AGS_END_DECLS
