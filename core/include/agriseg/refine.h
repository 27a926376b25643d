/* Redraws any mask at the frame's size, with a support vector machine that is trained on this
 * frame's own pixels from inside and outside that mask.
 *
 * Training time grows with the samples, and the rest with the length of the mask's edges. Along
 * a video, a state keeps the edges steady. stage.h has the rules for ownership and threads.
 *
 * Each field of a struct of parameters is the element's property of that name, whose unit, range
 * and default are in the stage's `params` table and in the element reference. Margins and reach
 * are in pixels of the coarse mask. */
#pragma once

#include <agriseg/stage.h>

AGS_BEGIN_DECLS

typedef enum {
  AGS_SVM_LINEAR,
  AGS_SVM_POLYNOMIAL,
  AGS_SVM_RBF,
} AgsSvmKernel;

typedef enum {
  AGS_REFINE_RGB,
  AGS_REFINE_OPPONENT,
} AgsRefineColours;

typedef struct {
  int analysis_size, seed;
  int inner_margin, outer_margin, target_samples, background_samples;
  AgsRefineColours colours;
  int smoothing;
  gboolean texture;
  AgsSvmKernel kernel;
  int degree;
  double gamma, coef0, cost, tolerance;
  double prior_weight, bias, steadiness;
  int reach;
} AgsRefineParams;

/* Reads the mask, and the probability and leaf if they are there. Replaces the mask, and
 * extends the instances over it. */
extern const AgsStage ags_refine_stage;

AGS_END_DECLS
