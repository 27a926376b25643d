#include "trial/trial.h"

#include "cli/text-output.h"

#define FOLDER_COLUMN "folder"
#define NO_GROUP "(none)"

static gboolean
choose_group_column (Trial *trial, GError **error)
{
  const char *wanted = trial->options->group_by;

  trial->group_column = wanted && trial->plan ? plan_find_column (trial->plan, wanted) : -1;
  if (!wanted || trial->group_column >= 0 || g_str_equal (wanted, FOLDER_COLUMN))
    return TRUE;
  if (!trial->plan)
    return bad_data (error, "--group-by %s needs a --plan with that column", wanted);

  g_autoptr (GString) headings = g_string_new (NULL);

  for (guint c = 0; c < plan_count_columns (trial->plan); c++)
    g_string_append_printf (headings, c ? ", \"%s\"" : "\"%s\"", plan_heading (trial->plan, c));
  return bad_data (
      error, "%s has no column \"%s\": it has %s", trial->options->plan, wanted, headings->str);
}

static void
add_columns (const Trial *trial, Input *input, guint index)
{
  guint count = trial->plan ? plan_count_columns (trial->plan) : 0;
  AgsColumn *column = input->columns = g_new0 (AgsColumn, count + 2);

  if (input->folder)
    *column++ = (AgsColumn){ FOLDER_COLUMN, input->folder };
  for (guint c = 0; c < count; c++)
    *column++ = (AgsColumn){ plan_column_name (trial->plan, c), plan_cell (trial->plan, index, c) };
}

gboolean
trial_plan (Trial *trial, GArray *inputs, Claims *claims, GError **error)
{
  const TrialOptions *options = trial->options;
  gboolean has_picture = FALSE;

  trial->groups = groups_new ();
  if ((options->plan && !(trial->plan = plan_join (options->plan, inputs, error))) ||
      !choose_group_column (trial, error))
    return FALSE;
  for (guint i = 0; i < inputs->len; i++) {
    add_columns (trial, &g_array_index (inputs, Input, i), i);
    has_picture |= g_array_index (inputs, Input, i).kind == INPUT_PICTURE;
  }
  if ((options->report || options->group_by) && !has_picture)
    return bad_data (error, "--report and --group-by are for pictures");
  return text_output_claim (claims, options->report, error);
}

gboolean
trial_start (Trial *trial, const char *method, const char *tail, const ChainOptions *chain,
    int n_workers, GError **error)
{
  const GPtrArray *mismatches = trial->plan ? plan_mismatches (trial->plan) : NULL;

  if (trial->options->report &&
      (!(trial->settings = chain_describe (method, tail, chain, error)) ||
          !(trial->report = report_new (chain, n_workers, error))))
    return FALSE;
  for (guint i = 0; mismatches && i < mismatches->len; i++) {
    cli_say ("%s", (const char *) mismatches->pdata[i]);
    trial_add_note (trial, mismatches->pdata[i]);
  }
  return TRUE;
}

gboolean
trial_add_picture (Trial *trial, const Input *input, guint index, const AgsFindings *findings,
    GBytes *thumbnail, GError **error)
{
  if (!trial->report && !trial->options->group_by)
    return TRUE;

  g_autofree char *parent = g_path_get_dirname (input->path);
  const char *value = trial->group_column >= 0 ? plan_cell (trial->plan, index, trial->group_column)
      : input->folder                          ? input->folder
                                               : parent;
  g_autofree char *name = cli_printable (value ? value : NO_GROUP);
  const Group *group = groups_add (trial->groups, name, findings);

  return !thumbnail ||
      report_add_picture (trial->report, input->source, group, findings, thumbnail, error);
}

void
trial_add_note (Trial *trial, const char *note)
{
  if (trial->report)
    report_add_note (trial->report, note);
}

gboolean
trial_finish (Trial *trial, GError **error)
{
  for (guint i = 0; trial->options->group_by && i < trial->groups->len; i++) {
    Group *group = trial->groups->pdata[i];
    GroupFigures figures = group_figures (group);

    if (group->severities->len)
      cli_say ("%s: mean severity %.2f%%, incidence %.0f%% of %u", group->name, figures.mean,
          figures.incidence, group->severities->len);
  }
  for (const GList *failure = cli_failures (); failure; failure = failure->next)
    trial_add_note (trial, failure->data);
  return !trial->report ||
      report_write (trial->report, trial->options->report, trial->groups,
          trial->group_column < 0 ? "Folder" : plan_heading (trial->plan, trial->group_column),
          trial->settings, error);
}

void
trial_clear (Trial *trial)
{
  g_clear_pointer (&trial->plan, plan_free);
  g_clear_pointer (&trial->groups, g_ptr_array_unref);
  g_clear_pointer (&trial->report, report_free);
  g_free (trial->settings);
}
