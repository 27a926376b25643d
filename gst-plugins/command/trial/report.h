/* A trial's page: its groups, every picture, and what made it. Thumbnails wait in a temporary file,
 * so memory does not grow with their number. */
#pragma once

#include "pipeline/chain.h"
#include "pipeline/result.h"
#include "trial/groups.h"

typedef struct Report Report;

/* Each of @n_workers may draw at the same time. */
Report *report_new (const ChainOptions *chain, int n_workers, GError **error);
void report_free (Report *report);

/* A small JPEG of the picture @original with its @result drawn on. */
GBytes *report_draw (
    Report *report, int worker, const AgsFrame *original, const Result *result, GError **error);

gboolean report_add_picture (Report *report, const char *source, const Group *group,
    const AgsFindings *findings, GBytes *thumbnail, GError **error);

/* A sentence about something that was left out. */
void report_add_note (Report *report, const char *note);

/* @heading is what the @groups are by, and @settings are lines of chain_describe (). Without any
 * picture, nothing is written. */
gboolean report_write (Report *report, const char *path, const GPtrArray *groups,
    const char *heading, const char *settings, GError **error);
