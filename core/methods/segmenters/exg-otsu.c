#include "methods/decision/decision.h"
#include "methods/decision/enlarge.h"
#include "methods/segmenters/index.h"

#include "image/components/components.h"
#include "image/levels.h"
#include "image/pointwise.h"

#include <string.h>

static const AgsChoices index_choices = {
  "AgsColourIndex",
  (const GEnumValue[]){
      { AGS_INDEX_EXG, "Excess green, 2G - R - B", "exg" },
      { AGS_INDEX_MILLET, "The millet paper's 3G - 2.5R - B", "millet" },
      { AGS_INDEX_NORMALISED_EXG, "Excess green over R + G + B", "normalised-exg" },
      { AGS_INDEX_EXGR, "Normalised excess green less excess red, 1.4r - g", "exgr" },
      { AGS_INDEX_GREY, "Grey", "grey" },
      { 0 },
  },
};

static const AgsParam exg_otsu_params[] = {
  AGS_PARAM_ANALYSIS_SIZE (AgsExgOtsuParams, 544),
  AGS_PARAM_CHOICE (
      AgsExgOtsuParams, index, &index_choices, AGS_INDEX_EXGR, AGS_INDEX_MILLET, "Colour index"),
  AGS_PARAM_BOOL (AgsExgOtsuParams, vegetation, FALSE, AGS_ANY,
      "Mask the vegetation instead of the target; grey takes the brighter class"),
  AGS_PARAM_JUDGED (AgsExgOtsuParams, "the lowest class of the whole picture is the target"),
  AGS_PARAM_INT (AgsExgOtsuParams, splits, 1, 15, 4, 1,
      "Number of thresholds; each further one splits the lowest class again"),
  AGS_PARAM_DOUBLE (AgsExgOtsuParams, largest_hole, 0, 1, 0.01, 0.01,
      "Largest hole that is filled in the target, without judged, as a share of the picture"),
  AGS_PARAM_GROUP (AgsExgOtsuParams, judge, ags_decision_params),
  { 0 },
};

/* Otsu splits bare soil and a closed canopy too, so the threshold stays between these colours. */
static const guint8 greenest_soil[3] = { 112, 124, 100 };

static AgsPlane *
mask_vegetation (AgsContext *context, const AgsPlane *levels, AgsColourIndex index)
{
  int counts[256] = { 0 };

  ags_plane_count_levels (levels, NULL, counts);

  int threshold = ags_otsu (counts, 0, 256);

  if (index != AGS_INDEX_GREY)
    threshold = CLAMP (threshold, ags_index_level (index, greenest_soil),
        ags_index_level (index, AGS_DULLEST_PLANT));
  return ags_plane_threshold (context, levels, MIN (threshold, 255));
}

/* Labels the levels from 0, the highest class, and returns the label of the lowest. */
static int
split_levels (const int counts[256], int splits, guint8 labels[256])
{
  int label = 0;

  memset (labels, 0, 256);
  for (int end = 256, threshold; label < splits; end = threshold) {
    threshold = ags_otsu (counts, 0, end);
    if (threshold == end)
      break;
    memset (labels, ++label, threshold);
  }
  return label;
}

static void
segment (const AgsJob *job)
{
  const AgsExgOtsuParams *params = job->params;
  AgsContext *context = job->context;
  gboolean judged = params->judged && !params->vegetation;

  if (judged)
    ags_decision_prepare (job, &params->judge);

  g_autoptr (AgsPlane) rgb = ags_reduced_picture (job, params->analysis_size);
  gboolean colourless = judged && ags_frame_is_monochrome (job->frame);
  g_autoptr (AgsPlane) levels =
      ags_colour_index (context, rgb, colourless ? AGS_INDEX_GREY : params->index);
  g_autoptr (AgsPlane) domain = judged ? ags_decision_domain (job, rgb) : NULL;
  int counts[256] = { 0 };
  guint8 table[256];

  if (params->vegetation) {
    ags_take_enlarged_mask (job, mask_vegetation (context, levels, params->index), "vegetation");
    return;
  }
  ags_plane_count_levels (levels, domain, counts);

  int lowest = split_levels (counts, params->splits, table);
  AgsPlane *labels = ags_plane_look_up (context, levels, table);

  labels->n_labels = lowest + 1;
  ags_analysis_take_plane (job->analysis, AGS_PLANE_CLUSTERS, labels);
  if (judged) {
    ags_decide_by_labels (job, &params->judge, labels);
    ags_enlarge_probability (job);
  } else {
    g_autoptr (AgsPlane) target = ags_plane_threshold (context, labels, MAX (lowest, 1));
    int largest_hole = (int) (params->largest_hole * rgb->width * rgb->height);

    ags_take_enlarged_mask (job, ags_mask_fill_holes (context, target, largest_hole),
        ags_target_name (job->analysis, params->judge.target));
  }
}

const AgsStage ags_exg_otsu_stage = {
  .name = "exg-otsu",
  .title = "Excess green and Otsu",
  .description = "Finds lesions, or simply vegetation, with a colour index and Otsu's threshold",
  .example = "seg-testsrc num-buffers=30 ! exg-otsu ! seg-regions ! seg-overlay ! fakesink",
  .provides = AGS_PART (CLUSTERS) | AGS_PART (MASK) | AGS_PART (PROBABILITY),
  .takes_grey = TRUE,
  .params = exg_otsu_params,
  .params_size = sizeof (AgsExgOtsuParams),
  .state_size = sizeof (AgsKeyframe),
  .clear_state = ags_keyframe_clear,
  .run = segment,
};
