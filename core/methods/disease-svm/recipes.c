#include "methods/disease-svm/leaf-features.h"

#include "methods/disease-svm/encoder.h"
#include "methods/disease-svm/paper-features.h"
#include "methods/disease-svm/surface.h"

#include "image/morphology/morphology.h"
#include "image/pointwise.h"
#include "image/resize.h"

#include <string.h>

/* These are part of the recipes, which stored models rely on. */
enum {
  LEAF_AREA = 10000, /* pixels that the measured features give a leaf */
  MAX_BOX_AREA = 16 * LEAF_AREA,
  ENCODER_AREA = 42000, /* and the network's */
  MAX_ENCODER_BOX_AREA = 4 * ENCODER_AREA,
  RIM = 2, /* left out, since the backdrop bleeds into it */
  LEAST_AREA = 64,
  N_MEASURED_FEATURES = N_PAPER_FEATURES + N_SURFACE_FEATURES,
};

static AgsPlane *
scaled_colours (AgsContext *context, const AgsFrame *frame, double scale)
{
  AgsRect size = ags_rect_scale ((AgsRect){ 0, 0, frame->width, frame->height }, scale, scale);

  return ags_frame_to_rgb (context, frame, size.width, size.height);
}

/* The pixels of @like that @mask covers to at least @level of 255. */
static AgsPlane *
covered (AgsContext *context, const AgsPlane *mask, const AgsPlane *like, int level)
{
  g_autoptr (AgsPlane) coverage = ags_plane_resize (context, mask, like->width, like->height);

  return ags_plane_threshold (context, coverage, level);
}

static double
area_of (const AgsPlane *mask)
{
  return (double) ags_plane_sum (mask) / 255;
}

static gboolean
describe_lesions (AgsContext *context, const AgsLeafView *view, float *features)
{
  g_autoptr (AgsPlane) rgb = scaled_colours (context, view->frame, view->paper_scale);
  g_autoptr (AgsPlane) leaf = covered (context, view->leaf, rgb, 255);
  g_autoptr (AgsPlane) marked = covered (context, view->lesions, rgb, 128);
  g_autoptr (AgsPlane) lesions = ags_plane_minimum (context, leaf, marked);

  if (area_of (leaf) < LEAST_AREA)
    return FALSE;
  ags_paper_features (context, rgb, area_of (lesions) > 0 ? lesions : leaf, features);
  return TRUE;
}

static AgsPlane *
without_rim (AgsContext *context, const AgsPlane *leaf, const AgsPlane *like)
{
  g_autoptr (AgsPlane) whole = covered (context, leaf, like, 255);

  /* Erosion takes no notice of the box's edge, where the leaf ends too. */
  for (int y = 0; y < whole->height; y++) {
    guint8 *row = ags_plane_row (whole, y);

    row[0] = row[whole->width - 1] = 0;
    if (y == 0 || y == whole->height - 1)
      memset (row, 0, whole->width);
  }
  return ags_plane_erode_by (context, whole, (AgsOctagon){ .square = RIM });
}

static double
scale_for_area (const AgsLeafView *view, double leaf_area, double max_box_area)
{
  double share = area_of (view->leaf) / view->leaf->width / view->leaf->height;

  return sqrt (MIN (leaf_area / share, max_box_area) / view->frame->width / view->frame->height);
}

static gboolean
describe_leaf (AgsContext *context, const AgsLeafView *view, float *features)
{
  g_autoptr (AgsPlane) rgb =
      scaled_colours (context, view->frame, scale_for_area (view, LEAF_AREA, MAX_BOX_AREA));
  g_autoptr (AgsPlane) region = without_rim (context, view->leaf, rgb);

  if (area_of (region) < LEAST_AREA)
    return FALSE;
  ags_paper_features (context, rgb, region, features);
  ags_surface_features (context, rgb, region, features + N_PAPER_FEATURES);
  return TRUE;
}

static gboolean
describe_and_encode_leaf (AgsContext *context, const AgsLeafView *view, float *features)
{
  if (!describe_leaf (context, view, features))
    return FALSE;

  double cells = scale_for_area (view, ENCODER_AREA, MAX_ENCODER_BOX_AREA) / ENCODER_STRIDE;
  AgsRect size =
      ags_rect_scale ((AgsRect){ 0, 0, view->frame->width, view->frame->height }, cells, cells);
  g_autoptr (AgsPlane) rgb = ags_frame_to_rgb (
      context, view->frame, size.width * ENCODER_STRIDE, size.height * ENCODER_STRIDE);
  g_autoptr (AgsPlane) region = without_rim (context, view->leaf, rgb);

  if (area_of (region) < LEAST_AREA)
    return FALSE;
  ags_encoder_features (context, rgb, region, features + N_MEASURED_FEATURES);
  return TRUE;
}

static char *
name_lesion_feature (int index)
{
  return g_strdup (ags_paper_feature_names[index]);
}

static char *
name_leaf_feature (int index)
{
  const char *group = index < N_COLOUR_FEATURES        ? "colour-moments"
      : index < N_COLOUR_FEATURES + N_TEXTURE_FEATURES ? "co-occurrence"
                                                       : "shape";

  if (index >= N_MEASURED_FEATURES)
    return ags_encoder_feature_name (index - N_MEASURED_FEATURES);
  if (index >= N_PAPER_FEATURES)
    return ags_surface_feature_name (index - N_PAPER_FEATURES);
  return g_strconcat (group, ".", ags_paper_feature_names[index], NULL);
}

static const AgsLeafRecipe recipes[] = {
  [AGS_PRESET_DEFAULT] = { "leaf-602", N_MEASURED_FEATURES + N_ENCODER_FEATURES, FALSE,
      name_leaf_feature, describe_and_encode_leaf, N_ENCODER_FEATURES },
  [AGS_PRESET_PUBLISHED] = { "lesion-19", N_PAPER_FEATURES, TRUE, name_lesion_feature,
      describe_lesions },
  { "leaf-217", N_MEASURED_FEATURES, FALSE, name_leaf_feature, describe_leaf },
};

const AgsLeafRecipe *
ags_leaf_recipe (AgsPreset preset)
{
  return &recipes[preset];
}

const AgsLeafRecipe *
ags_leaf_recipe_find (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (recipes); i++)
    if (g_str_equal (recipes[i].name, name))
      return &recipes[i];
  return NULL;
}

char *
ags_leaf_recipe_group (const AgsLeafRecipe *recipe, int index)
{
  char *name = recipe->feature_name (index);

  name[strcspn (name, ".")] = '\0';
  return name;
}
