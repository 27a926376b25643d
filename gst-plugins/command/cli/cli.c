#include "cli/cli.h"

#include "cli/progress.h"
#include "cli/stamps.h"

#include <agriseg/context.h>
#include <agriseg/record.h>

#include <errno.h>

#define FORMAT_ARGUMENTS(text, format) \
  g_autofree char *text = NULL; \
  va_list arguments; \
  va_start (arguments, format); \
  text = g_strdup_vprintf (format, arguments); \
  va_end (arguments)

/* As for the elements' n-threads. */
#define MAX_CORES 256

#define MAX_FAILURES_KEPT 5000

static int status;
static GQueue failures = G_QUEUE_INIT;
G_LOCK_DEFINE_STATIC (failures);
static GString *command_line;

static void
remember_arguments (int argc, char **argv)
{
  command_line = g_string_new ("agriseg");
  for (int i = 0; i < argc; i++) {
    g_autofree char *word = ags_source_without_login (argv[i]), *quoted = g_shell_quote (word);
    gboolean is_plain =
        *word && !word[strspn (word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./=,:")];

    g_string_append_printf (command_line, " %s", is_plain ? word : quoted);
  }
}

const char *
cli_command_line (void)
{
  return command_line->str;
}

gboolean
cli_parse (const Usage *usage, int argc, char **argv)
{
  g_autoptr (GOptionContext) context = g_option_context_new (usage->arguments);
  g_autofree char *name = g_strconcat ("agriseg ", argv[0], NULL);
  g_autofree char *examples = g_strconcat ("Examples:\n", usage->examples, NULL);
  g_autoptr (GError) error = NULL;

  remember_arguments (argc, argv);
  g_set_prgname (name);
  g_option_context_set_summary (context, usage->summary);
  g_option_context_set_description (context, examples);
  for (guint i = 0; i < G_N_ELEMENTS (usage->options) && usage->options[i]; i++)
    g_option_context_add_main_entries (context, usage->options[i], NULL);
  g_option_context_add_main_entries (context, stamp_option_entries, NULL);

  if (!g_option_context_parse (context, &argc, &argv, &error))
    return !cli_usage_error ("%s", error->message);
  for (int i = 1; i < argc; i++)
    if (!g_str_equal (argv[i], "--"))
      return !cli_usage_error ("unexpected argument \"%s\"", argv[i]);
  return TRUE;
}

gboolean
cli_parse_preset (const char *name, AgsPreset *preset)
{
  if (!name || g_str_equal (name, "default"))
    *preset = AGS_PRESET_DEFAULT;
  else if (g_str_equal (name, "published"))
    *preset = AGS_PRESET_PUBLISHED;
  else
    return !cli_usage_error ("there is no preset \"%s\": choose default or published", name);
  return TRUE;
}

gboolean
cli_check_jobs (int jobs)
{
  return jobs >= 0 || !cli_usage_error ("--jobs cannot be negative");
}

int
cli_cores (int jobs)
{
  return jobs > 0 ? MIN (jobs, MAX_CORES) : (int) g_get_num_processors ();
}

int
cli_usage_error (const char *format, ...)
{
  FORMAT_ARGUMENTS (text, format);
  cli_say ("agriseg: %s\nTry `%s --help`.", text, g_get_prgname ());
  return EXIT_USAGE;
}

char *
cli_printable (const char *text)
{
  char *printable = g_utf8_make_valid (text, -1);

  for (char *c = printable; *c; c++)
    if (g_ascii_iscntrl (*c) && *c != '\n')
      *c = '?';
  return printable;
}

void
cli_say (const char *format, ...)
{
  FORMAT_ARGUMENTS (text, format);
  g_autofree char *line = cli_printable (text);

  progress_print_above (line);
}

int
cli_fail (const char *format, ...)
{
  FORMAT_ARGUMENTS (text, format);
  cli_say ("agriseg: %s", text);
  g_atomic_int_set (&status, EXIT_FAILED);
  G_LOCK (failures);
  if (failures.length < MAX_FAILURES_KEPT)
    g_queue_push_tail (&failures, g_steal_pointer (&text));
  G_UNLOCK (failures);
  return EXIT_FAILED;
}

const GList *
cli_failures (void)
{
  return failures.head;
}

ExitStatus
cli_status (void)
{
  return g_atomic_int_get (&status);
}

gboolean
bad_data (GError **error, const char *format, ...)
{
  FORMAT_ARGUMENTS (text, format);
  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_BAD_DATA, text);
  return FALSE;
}

gboolean
file_error (GError **error, const char *verb, const char *path)
{
  int cause = errno;

  g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (cause), "Cannot %s %s: %s", verb, path,
      g_strerror (cause));
  return FALSE;
}
