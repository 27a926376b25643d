/* Describes one leaf by a list of numbers. No pixel outside the leaf has any say. */
#pragma once

#include <agriseg/frame.h>
#include <agriseg/stage.h>

G_BEGIN_DECLS

#define AGS_MAX_LEAF_FEATURES 640

/* The planes cover the frame, each at its own size. */
typedef struct {
  const AgsFrame *frame; /* a view of the leaf's box */
  const AgsPlane *leaf; /* U8, 0 or 255; this leaf alone */
  const AgsPlane *lesions; /* U8, 0 or 255; only for a recipe that reads them */
  double paper_scale; /* shrinks the whole picture to the size of the paper's */
} AgsLeafView;

/* A model names its recipe, so a recipe never changes: other features need another name. */
typedef struct {
  const char *name;
  int n_features;
  gboolean reads_lesions;
  /* As "group.feature", or just "feature" for one that is selected alone. */
  char *(*feature_name) (int index);
  /* FALSE if the leaf is too thin or small to describe. */
  gboolean (*describe) (AgsContext *context, const AgsLeafView *view, float *features);
  /* They come last, and end with the logit that it is a leaf at all. */
  int n_network_features;
} AgsLeafRecipe;

/* Published: 19 features of the lesions, or of the leaf when it has none. Default: those 19 of the
 * leaf, its colour percentiles, its spots and patterns at three scales, and a network's features.
 * It sees every leaf at one area and needs no lesion mask, so neither the camera's distance nor the
 * segmenter sways it. */
const AgsLeafRecipe *ags_leaf_recipe (AgsPreset preset);

/* NULL if there is none of that name. */
const AgsLeafRecipe *ags_leaf_recipe_find (const char *name);

/* The name of the neighbouring features that are selected together with this one. */
char *ags_leaf_recipe_group (const AgsLeafRecipe *recipe, int index);

G_END_DECLS
