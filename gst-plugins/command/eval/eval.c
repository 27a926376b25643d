#include "cli/cli.h"
#include "cli/text-output.h"
#include "commands.h"
#include "eval/evaluation.h"

typedef struct {
  char **methods;
  char *json, *report;
  ChainOptions chain;
  LabelOptions labels;
} Options;

static void
options_clear (Options *options)
{
  g_strfreev (options->methods);
  g_free (options->json);
  g_free (options->report);
  chain_options_clear (&options->chain);
  label_options_clear (&options->labels);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, options_clear)

static gboolean
parse_options (Options *options, int argc, char **argv)
{
  const GOptionEntry entries[] = {
    LABEL_OPTION_ENTRIES (options->labels),
    { "method", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->methods,
        "Segmenter to score (default: " DEFAULT_METHOD "); repeat it to compare several", "NAME" },
    CHAIN_OPTION_ENTRIES (options->chain),
    { "json", 0, 0, G_OPTION_ARG_FILENAME, &options->json,
        "Write a line of JSON for each method; - is standard output", "FILE" },
    { "report", 0, 0, G_OPTION_ARG_FILENAME, &options->report,
        "Write an HTML page with the worst and best cases", "FILE" },
    { 0 },
  };
  const Usage usage = {
    "--images DIR (--masks PATH | --boxes PATH)",
    "Scores methods against labelled pictures.",
    "  agriseg eval --images photos --masks masks --report report.html\n"
    "  agriseg eval --method lesion-segment --method frfcm --images photos --masks masks\n"
    "  agriseg eval --model apples.model --images orchard --boxes orchard.coco.json\n",
    { entries },
  };

  return cli_parse (&usage, argc, argv) && label_options_check (&options->labels);
}

/* Plain names may also be given between commas. */
static char **
list_methods (const Options *options)
{
  g_autofree char *joined = options->methods ? g_strjoinv (",", options->methods) : NULL;

  if (joined && strchr (joined, ' '))
    return g_strdupv (options->methods);
  return g_strsplit (joined && *joined ? joined : chain_default_method (&options->chain), ",", -1);
}

static gboolean
claim_outputs (const Options *options, const LabelSet *set, GError **error)
{
  g_autoptr (Claims) claims = claims_new ();

  claims_add_input (claims, options->chain.model);
  label_set_claim_inputs (set, claims);
  return text_output_claim (claims, options->json, error) &&
      text_output_claim (claims, options->report, error);
}

static gboolean
write_text (const char *path, const GString *text, GError **error)
{
  g_autoptr (TextOutput) output = text_output_open (path, error);

  return output && text_output_write (output, text, error);
}

static gboolean
write_figures (const Options *options, const Evaluation *evaluation, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);

  evaluation_append_text (evaluation, text);
  if (!g_strcmp0 (options->json, "-") || !g_strcmp0 (options->report, "-"))
    cli_say ("%.*s", (int) text->len - 1, text->str);
  else if (!write_text ("-", text, error))
    return FALSE;
  if (options->json) {
    evaluation_append_json (evaluation, g_string_truncate (text, 0));
    if (!write_text (options->json, text, error))
      return FALSE;
  }
  return !options->report ||
      (evaluation_append_html (evaluation, &options->labels, g_string_truncate (text, 0), error) &&
          write_text (options->report, text, error));
}

int
command_eval (int argc, char **argv)
{
  g_auto (Options) options = { .labels.use = LABELS_TO_SCORE };
  g_autoptr (GError) error = NULL;

  if (!parse_options (&options, argc, argv))
    return EXIT_USAGE;
  if (!chain_init (&error))
    return cli_fail ("%s", error->message);

  g_auto (GStrv) methods = list_methods (&options);

  if (!chain_check_usage ((const char **) methods, EVALUATION_TAIL, &options.chain))
    return EXIT_USAGE;

  g_autoptr (LabelSet) set = label_set_open (&options.labels, &error);

  if (!set)
    return cli_fail ("%s", error->message);
  if (!claim_outputs (&options, set, &error))
    return claims_refuse (error);

  g_autoptr (Evaluation) evaluation = evaluation_new (set, methods, &options.chain, &error);

  if (evaluation && evaluation_run (evaluation)) {
    cli_say ("Pictures scored: %u, of which without a target: %u", evaluation->scored->len,
        scores_count_empty (evaluation->methods[0].scores));
    write_figures (&options, evaluation, &error);
  }
  if (error)
    return cli_fail ("%s", error->message);
  return cli_status ();
}
