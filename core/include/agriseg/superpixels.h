/* The three stages of the citrus method that cut the picture into superpixels.
 *
 * They work on the frame reduced to analysis_size pixels on its longest side, so their time
 * grows with the square of that, and radii and sigmas are in those pixels. The planes that
 * functions return are the caller's. stage.h has the rules for threads.
 *
 * Each field of a struct of parameters is the element's property of that name, whose unit, range
 * and default are in the stage's `params` table and in the element reference. */
#pragma once

#include <agriseg/stage.h>

AGS_BEGIN_DECLS

typedef struct {
  int analysis_size;
  double sigma;
  int blur_radius;
  double min_contrast;
} AgsGradientParams;

/* Adds the gradient plane: the length of the Sobel magnitudes of L, a and b, each scaled to 0..1.
 */
extern const AgsStage ags_gradient_stage;

typedef struct {
  int analysis_size;
  int spectrum_size, mean_radius;
  double sigma;
} AgsSaliencyParams;

/* Adds the saliency plane, at the size of the spectrum (Hou and Zhang 2007). */
extern const AgsStage ags_saliency_stage;

typedef struct {
  double saliency_weight;
  int first_radius, max_scales;
  double eta;
} AgsMmgrParams;

/* Adds the superpixels plane, at the gradient's size. */
extern const AgsStage ags_mmgr_stage;

/* Multiscale morphological gradient reconstruction (Lei et al. 2019) of a U8 plane, one level of
 * which is @step in the units of eta. @n_scales may be NULL. */
AgsPlane *ags_mmgr (AgsContext *context, const AgsPlane *levels, double step,
    const AgsMmgrParams *params, int *n_scales);

AGS_END_DECLS
