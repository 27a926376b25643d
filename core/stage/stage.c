#include <agriseg/stage.h>

#include <string.h>

AgsModel *
ags_stage_load_model (const AgsStage *stage, const char *path, GError **error)
{
  if (path)
    return ags_model_load (stage->model_kind, path, error);
  if (stage->bundled_model)
    return ags_model_load_bundled (stage->model_kind, stage->bundled_model, error);
  g_set_error (error, AGS_ERROR, AGS_ERROR_MISSING_INPUT,
      "%s needs a model: set model=FILE to one made by `%s`", stage->name,
      stage->model_kind->trainer);
  return NULL;
}

void
ags_stage_reset_state (const AgsStage *stage, gpointer state)
{
  if (!state)
    return;
  if (stage->clear_state)
    stage->clear_state (state);
  memset (state, 0, stage->state_size);
}
