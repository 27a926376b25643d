/* The stages. */
#include "methods/forest/forest-model.h"

#include "image/pointwise.h"
#include "image/resize.h"

static const AgsParam forest_params[] = {
  AGS_PARAM_INT (AgsForestParams, analysis_size, -1, 32767, -1, 0,
      "Longest side of the coarse planes in pixels (0 = the frame's, -1 = what suits the model)"),
  AGS_PARAM_DOUBLE (AgsForestParams, threshold, -1, 1, -1, AGS_ANY,
      "The least probability of a target pixel, or of an object if the model was trained on boxes "
      "(-1 = the one that training chose)"),
  AGS_PARAM_BOOL (
      AgsForestParams, smooth, TRUE, FALSE, "Average the trees' answers over neighbouring pixels"),
  { 0 },
};

static AgsPlane *
make_mask (AgsContext *context, const AgsPrediction *prediction, int width, int height)
{
  g_autoptr (AgsPlane) evidence = ags_plane_resize (context, prediction->evidence, width, height);
  g_autoptr (AgsPlane) targets = ags_plane_threshold (context, evidence, prediction->cut);

  if (!prediction->classes)
    return g_steal_pointer (&targets);

  g_autoptr (AgsPlane) classes =
      ags_plane_resize_nearest (context, prediction->classes, width, height);

  return ags_plane_minimum (context, targets, classes);
}

static void
add_leaf (const AgsJob *job, const AgsPlane *score)
{
  g_autoptr (AgsPlane) enlarged =
      ags_plane_resize (job->context, score, job->frame->width, job->frame->height);

  ags_analysis_take_plane (
      job->analysis, AGS_PLANE_LEAF, ags_plane_threshold (job->context, enlarged, AGS_SCORE_EVEN));
}

/* Models from before the backbone keep their results. */
static gboolean
finds_only_leaves (const AgsModel *model)
{
  const AgsForest *forest = model->compiled;

  return model->n_classes == 1 && g_str_equal (model->classes[0], AGS_LEAF_CLASS) &&
      !forest->finds_objects && forest->cascade && forest->cascade->backbone.network;
}

static void
run_trees (const AgsJob *job)
{
  AgsAnalysis *analysis = job->analysis;
  g_auto (AgsPrediction) prediction = ags_forest_predict (
      &(AgsQuery){ job->context, job->model->compiled, job->frame, analysis->frame_width,
          analysis->frame_height, *(const AgsForestParams *) job->params, AGS_ALL_MEMBERS });

  ags_analysis_take_mask (analysis,
      make_mask (job->context, &prediction, job->frame->width, job->frame->height),
      (const char *const *) job->model->classes, job->model->n_classes);
  ags_analysis_take_plane (
      analysis, AGS_PLANE_PROBABILITY, g_steal_pointer (&prediction.probability));
  ags_analysis_take_plane (analysis, AGS_PLANE_INSTANCES, g_steal_pointer (&prediction.instances));
  if (prediction.leaf)
    add_leaf (job, prediction.leaf);
  else if (finds_only_leaves (job->model))
    ags_analysis_take_plane (
        analysis, AGS_PLANE_LEAF, ags_plane_ref (analysis->planes[AGS_PLANE_MASK]));
}

/* The parameters are the trees', so whoever sets one gets those. */
static void
run_best (const AgsJob *job)
{
  const AgsForest *forest = job->model->compiled;
  const AgsForestParams *params = job->params;

  if (!forest->defaults || params->analysis_size >= 0 || params->threshold >= 0 ||
      !params->smooth) {
    run_trees (job);
    return;
  }

  ags_forest_run_defaults (job, forest->cascade->backbone.network, forest->defaults);
  job->analysis->classes[0] = g_intern_string (job->model->classes[0]);
}

const AgsStage ags_pixel_rf_stage = {
  .name = "pixel-rf",
  .title = "Trained pixel forest",
  .description = "Finds whatever classes a model from `agriseg train` has learnt",
  .example = "seg-testsrc num-buffers=30 ! pixel-rf model=crop.model ! seg-regions ! fakesink",
  .provides = AGS_PART (PROBABILITY) | AGS_PART (MASK) | AGS_PART (INSTANCES),
  .params = forest_params,
  .params_size = sizeof (AgsForestParams),
  .model_kind = &ags_forest_kind,
  .run = run_best,
};

const AgsStage ags_greenapple_rf_stage = {
  .name = "greenapple-rf",
  .title = "Green apple forest",
  .description = "Finds green apples in foliage, each on its own even in a cluster",
  .example = "seg-testsrc num-buffers=30 scene=apples ! greenapple-rf ! seg-regions ! fakesink",
  .provides = AGS_PART (PROBABILITY) | AGS_PART (MASK) | AGS_PART (INSTANCES),
  .params = forest_params,
  .params_size = sizeof (AgsForestParams),
  .model_kind = &ags_forest_kind,
  .bundled_model = "green-apple.model",
  .run = run_trees,
};
