/* Turns a mask into measured regions and leaves, at the cost of about one pass over the mask.
 * The planes that functions return are the caller's. stage.h has the rules for threads.
 *
 * Each field of a struct of parameters is the element's property of that name, whose unit, range
 * and default are in the stage's `params` table and in the element reference. Areas are in the
 * frame's pixels, and the scale in millimetres. */
#pragma once

#include <agriseg/stage.h>

AGS_BEGIN_DECLS

#define AGS_MAX_LEAVES 255

typedef struct {
  double mm_per_pixel;
  int min_area, max_area;
  int max_regions;
  gboolean split;
  double split_neck;
  double outline_tolerance;
  double tag_size;
  gboolean split_leaves;
} AgsRegionsParams;

/* Adds the findings, and keeps the diagnoses of earlier ones. What the size filters reject is also
 * taken out of the mask. */
extern const AgsStage ags_regions_stage;

/* The leaves of @analysis, which has a leaf plane, as a U8 plane of AgsLeaf ids that covers its
 * area. Leaves are the 8-connected components, or their pieces if the findings have parted them.
 * They are numbered from 1 by falling size; those under a hundredth of the largest are left out. */
AgsPlane *ags_leaf_labels (AgsContext *context, const AgsAnalysis *analysis);

/* Tells touching objects apart: an I32 plane of labels, 0 where the U8 @mask is. Two objects are
 * parted where the mask narrows to less than @neck times the width of the thinner one. */
AgsPlane *ags_mask_split (AgsContext *context, const AgsPlane *mask, double neck);

AGS_END_DECLS
