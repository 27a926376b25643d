/* The text that a batch writes as it goes: JSON lines, a table, or lines for a person. */
#pragma once

#include "batch/batch.h"
#include "cli/text-output.h"

typedef enum {
  RECORDS_JSON,
  RECORDS_CSV,
  RECORDS_PLAIN,
  N_RECORD_FORMS,
} RecordForm;

typedef struct {
  const char *paths[N_RECORD_FORMS];
  TextOutput *outputs[N_RECORD_FORMS];
  AgsTable table;
  BatchDescribe describe;
  const AgsColumn *columns; /* of any input, for their names */
  gboolean has_begun;
} Records;

/* One frame in each form that is written. */
typedef struct {
  GString *forms[N_RECORD_FORMS];
  AgsFindings *findings;
} Entry;

/* Errors are for claims_refuse (). */
gboolean records_plan (Records *records, const BatchOptions *options, BatchDescribe describe,
    Claims *claims, GError **error);
gboolean records_open (Records *records, GError **error);
void records_clear (Records *records);

/* Safe from any thread. */
Entry *records_format (const Records *records, const Input *input, const Result *result);

gboolean records_write (Records *records, const Entry *entry, GError **error);

void entry_free (Entry *entry);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Entry, entry_free)
