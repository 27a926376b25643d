/* Runs a stage, once what it needs is there. */
#include "methods/lesion-evidence/evidence.h"

static const char *
provider_of (guint part)
{
  if (part != AGS_PART (MASK))
    for (const AgsStage *const *stage = ags_stages (); *stage; stage++)
      if ((*stage)->provides & part)
        return (*stage)->name;
  return "a segmenter, such as lesion-segment,";
}

gboolean
ags_require_plane (const AgsAnalysis *analysis, AgsPlaneId id, const char *user, GError **error)
{
  if (analysis && analysis->planes[id])
    return TRUE;
  g_set_error (error, AGS_ERROR, AGS_ERROR_MISSING_INPUT, "%s needs the %s plane: add %s before it",
      user, ags_plane_name (id), provider_of (1u << id));
  return FALSE;
}

static gboolean
check_needs (const AgsStage *stage, const AgsJob *job, GError **error)
{
  if (job->frame->model == AGS_FRAME_GREY && !stage->takes_grey) {
    g_set_error (error, AGS_ERROR, AGS_ERROR_NEEDS_COLOUR,
        "%s needs colour, and the picture is monochrome; ifcm and nr-segment work on grey",
        stage->name);
    return FALSE;
  }
  for (int id = 0; id < AGS_N_PLANES; id++)
    if ((stage->needs & (1u << id)) && !ags_require_plane (job->analysis, id, stage->name, error))
      return FALSE;
  if ((stage->needs & AGS_PART_FINDINGS) && !job->analysis->findings) {
    g_set_error (error, AGS_ERROR, AGS_ERROR_MISSING_INPUT, "%s needs regions: add %s before it",
        stage->name, provider_of (AGS_PART_FINDINGS));
    return FALSE;
  }
  return TRUE;
}

gboolean
ags_stage_run (const AgsStage *stage, const AgsJob *job, GError **error)
{
  if (job->analysis->area.width == 0) {
    if (stage->reports)
      ags_analysis_take_findings (job->analysis, ags_findings_new ());
    if (!stage->continuous)
      return TRUE;
  }
  if (!check_needs (stage, job, error))
    return FALSE;

  AgsFrame view = ags_frame_view (job->frame, job->analysis->area);
  AgsJob complete = *job;
  g_autoptr (AgsModel) model = NULL;
  g_autofree gpointer params = NULL, state = NULL;

  complete.frame = &view;
  if (stage->model_kind && !job->model) {
    complete.model = model = ags_stage_load_model (stage, NULL, error);
    if (!model)
      return FALSE;
  }
  if (!job->params) {
    complete.params = params = g_malloc0 (stage->params_size);
    ags_params_init (stage->params, params, AGS_PRESET_DEFAULT);
  }
  if (!job->state)
    complete.state = state = g_malloc0 (stage->state_size);

  if (stage->reads_leaf && stage->reads_leaf (job->analysis))
    ags_ensure_leaf (&complete, AGS_HOST_AUTO);

  gboolean succeeded = TRUE;

  if (stage->try_run)
    succeeded = stage->try_run (&complete, error);
  else
    stage->run (&complete);
  ags_stage_reset_state (stage, state);
  return succeeded;
}
