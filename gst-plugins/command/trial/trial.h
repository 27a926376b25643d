/* What a batch does for a trial: the columns of its folders and plan, its groups and its report. */
#pragma once

#include "cli/claims.h"
#include "trial/plan.h"
#include "trial/report.h"

/* Each may be NULL. */
typedef struct {
  char *plan, *group_by, *report;
} TrialOptions;

/* clang-format off */
#define TRIAL_OPTION_ENTRIES(options) \
  { "plan", 0, 0, G_OPTION_ARG_FILENAME, &(options).plan, \
    "Join a CSV table by file or folder name, and add its columns to the results", "FILE" }, \
  { "group-by", 0, 0, G_OPTION_ARG_FILENAME, &(options).group_by, \
    "The plan's column to average by (default: the folder)", "COLUMN" }, \
  { "report", 0, 0, G_OPTION_ARG_FILENAME, &(options).report, \
    "Write an HTML page of each group's severity, and every picture", "FILE" }
/* clang-format on */

typedef struct {
  const TrialOptions *options;
  Plan *plan;
  int group_column; /* of the plan; -1 for the folder */
  GPtrArray *groups;
  Report *report; /* NULL unless one is asked for */
  char *settings;
} Trial;

/* Gives the @inputs their columns, and claims the report. Errors are for claims_refuse (). */
gboolean trial_plan (Trial *trial, GArray *inputs, Claims *claims, GError **error);

/* Takes the chain as chains_start () does. */
gboolean trial_start (Trial *trial, const char *method, const char *tail, const ChainOptions *chain,
    int n_workers, GError **error);

/* @index is the input's. @thumbnail is from report_draw (), if there is a report. */
gboolean trial_add_picture (Trial *trial, const Input *input, guint index,
    const AgsFindings *findings, GBytes *thumbnail, GError **error);

/* Tells the report of something that was left out. It lists what cli_fail () said by itself. */
void trial_add_note (Trial *trial, const char *note);

/* Prints the groups, with --group-by, and writes the report. */
gboolean trial_finish (Trial *trial, GError **error);

void trial_clear (Trial *trial);
