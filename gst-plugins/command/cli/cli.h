/* What the subcommands share: options, messages and exit statuses. Messages go to standard error,
 * are safe from any thread, and keep clear of the progress bar. */
#pragma once

#include <agriseg/stage.h>

typedef enum {
  EXIT_DONE,
  EXIT_FAILED, /* some input failed, and the rest were processed; or an output failed */
  EXIT_USAGE,
} ExitStatus;

typedef struct {
  const char *arguments; /* what follows [OPTION...] in the usage line */
  const char *summary;
  const char *examples; /* indented lines */
  /* Tables that end with G_OPTION_ENTRY_NULL. Paths are G_OPTION_ARG_FILENAME. Without a
   * G_OPTION_REMAINING entry, other arguments are refused. */
  const GOptionEntry *options[4];
} Usage;

/* Exits after --help. On bad usage it says why and returns FALSE. */
gboolean cli_parse (const Usage *usage, int argc, char **argv);

/* The arguments that cli_parse () was given, as a shell would take them, without logins. */
const char *cli_command_line (void);

/* The value of --preset, which may be NULL. On bad usage it says why and returns FALSE. */
gboolean cli_parse_preset (const char *name, AgsPreset *preset);

/* clang-format off */
#define JOBS_OPTION_ENTRY(jobs) \
  { "jobs", 'j', 0, G_OPTION_ARG_INT, &(jobs), "Cores to use (default: all)", "N" }
/* clang-format on */

/* On bad usage it says why and returns FALSE. */
gboolean cli_check_jobs (int jobs);
/* The number of cores that --jobs stands for. */
int cli_cores (int jobs);

/* Returns EXIT_USAGE. */
int cli_usage_error (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Valid UTF-8 without control codes, so that a file's name cannot drive the terminal. */
char *cli_printable (const char *text);

/* Prints a line as it is, for summaries. */
void cli_say (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Prints "agriseg: ..." and returns EXIT_FAILED, as cli_status () does from then on. */
int cli_fail (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* What cli_fail () has said, up to a limit. No other thread may be running. */
const GList *cli_failures (void);

/* What a command that has run to its end returns. */
ExitStatus cli_status (void);

/* Sets an AGS_ERROR_BAD_DATA and returns FALSE. */
gboolean bad_data (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Sets the G_FILE_ERROR "Cannot @verb @path: cause" from errno and returns FALSE. */
gboolean file_error (GError **error, const char *verb, const char *path);
