/* The untrained methods, run on a forest's own network. Training compares the trees with them, and
 * a model whose trees did no better runs them instead. */
#include "methods/forest/forest-model.h"
#include "methods/lesion-evidence/evidence.h"

#include <agriseg/segmenters.h>

static void
run_stage (const AgsStage *stage, const AgsJob *job, gconstpointer params, const AgsModel *network)
{
  g_autofree gpointer defaults = g_malloc0 (stage->params_size);
  g_autofree gpointer state = g_malloc0 (stage->state_size);

  ags_params_init (stage->params, defaults, AGS_PRESET_DEFAULT);
  stage->run (&(AgsJob){ job->context, job->frame, job->analysis, params ? params : defaults, state,
      stage->model_kind ? network : NULL });
  ags_stage_reset_state (stage, state);
}

void
ags_forest_run_defaults (const AgsJob *job, const AgsModel *network, AgsDefaults defaults)
{
  if (defaults == AGS_DEFAULTS_FRUIT) {
    run_stage (&ags_fruit_stage, job, NULL, network);
    return;
  }

  AgsEvidenceParams params = ags_evidence_defaults (
      defaults == AGS_DEFAULTS_PEST ? AGS_TARGET_PEST : AGS_TARGET_LESION, AGS_HOST_AUTO);

  for (const AgsStage *const *stage = ags_lesion_chain (); *stage; stage++)
    run_stage (*stage, job, *stage == &ags_evidence_stage ? &params : NULL, network);
}
