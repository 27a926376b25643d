/* The user's table of a trial, joined to the inputs by their file or folder names. */
#pragma once

#include "batch/inputs.h"

typedef struct Plan Plan;

/* Errors name the file. */
Plan *plan_join (const char *path, const GArray *inputs, GError **error);
void plan_free (Plan *plan);

guint plan_count_columns (const Plan *plan);
/* As the user wrote it. */
const char *plan_heading (const Plan *plan, guint column);
/* The heading, changed where it is empty, repeated or one of the record's own names. */
const char *plan_column_name (const Plan *plan, guint column);
/* The column with this heading or name, in any case of letters; or -1. */
int plan_find_column (const Plan *plan, const char *heading);

/* NULL if the cell is empty, or the input has no row. */
const char *plan_cell (const Plan *plan, guint input, guint column);

/* A sentence for each input without a row, and each row without an input. */
const GPtrArray *plan_mismatches (const Plan *plan);
