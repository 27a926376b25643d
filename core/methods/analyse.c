/* A method is the lesion chain, or a stage that makes a mask where there was none. */
#include <agriseg/agriseg.h>

static gboolean
is_method (const AgsStage *stage)
{
  return stage->provides & ~stage->needs & AGS_PART (MASK);
}

GStrv
ags_method_names (void)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  g_strv_builder_add (names, AGS_DEFAULT_METHOD);
  for (const AgsStage *const *stage = ags_stages (); *stage; stage++)
    if (is_method (*stage))
      g_strv_builder_add (names, (*stage)->name);
  return g_strv_builder_end (names);
}

const AgsStage **
ags_method_stages (const char *method)
{
  const AgsStage *last = ags_stage_find (method);

  if (last ? !is_method (last) : !g_str_equal (method, AGS_DEFAULT_METHOD))
    return NULL;

  GPtrArray *stages = g_ptr_array_new ();
  const AgsStage *const *link = ags_lesion_chain ();

  /* A stage of the chain follows those before it, but finds the leaf with its own settings. */
  for (; *link && *link != last; link++)
    if (!last || !((*link)->provides & AGS_PART (LEAF)))
      g_ptr_array_add (stages, (gpointer) *link);
  if (last && !*link)
    g_ptr_array_set_size (stages, 0);
  if (last)
    g_ptr_array_add (stages, (gpointer) last);
  g_ptr_array_add (stages, NULL);
  return (const AgsStage **) g_ptr_array_free (stages, FALSE);
}

static gboolean
run_stages (const AgsStage **stages, AgsJob job, const AgsModel *model, GError **error)
{
  for (; *stages; stages++) {
    job.model = model && model->kind == (*stages)->model_kind ? model : NULL;
    if (!ags_stage_run (*stages, &job, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
check_method (const char *method, const AgsStage **stages, const AgsModel *model, GError **error)
{
  if (!stages) {
    g_auto (GStrv) names = ags_method_names ();
    g_autofree char *list = g_strjoinv (", ", names);

    g_set_error (error, AGS_ERROR, AGS_ERROR_UNKNOWN_METHOD, "\"%s\" is not one of the methods: %s",
        method, list);
    return FALSE;
  }
  while (model && *stages && (*stages)->model_kind != model->kind)
    stages++;
  if (!*stages)
    g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_MODEL, "%s takes no %s model", method,
        model ? model->kind->name : "");
  return *stages != NULL;
}

AgsAnalysis *
ags_analyse (AgsContext *context, const char *method, const AgsModel *model, const AgsFrame *frame,
    GError **error)
{
  g_autofree const AgsStage **stages = ags_method_stages (method);

  if (!check_method (method, stages, model, error) ||
      !ags_frame_check_size (frame->width, frame->height, error))
    return NULL;

  g_autoptr (AgsContext) own_context = context ? NULL : ags_context_new (0);
  g_autoptr (AgsAnalysis) analysis = ags_analysis_new (frame->width, frame->height);
  AgsJob job = { context ? context : own_context, frame, analysis };

  ags_context_trim (job.context);
  if (run_stages (stages, job, model, error) && ags_stage_run (&ags_regions_stage, &job, error))
    return g_steal_pointer (&analysis);
  return NULL;
}
