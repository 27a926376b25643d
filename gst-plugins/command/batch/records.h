/* The text that a batch writes as it goes: JSON lines, a table, or lines for a person. */
#pragma once

#include "batch/batch.h"
#include "cli/text-output.h"

#include <agriseg/track.h>

typedef enum {
  RECORDS_JSON,
  RECORDS_CSV,
  RECORDS_GEOJSON,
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

  /* For the forms that depend on earlier frames, and so are made in order: objects, and GeoJSON. */
  AgsExport *exports[N_RECORD_FORMS];
  GString *exported[N_RECORD_FORMS];

  const char *route;
  guint64 n_without_time, n_off_route;
} Records;

/* One frame in each form that is written. */
typedef struct {
  GString *forms[N_RECORD_FORMS];
  AgsFindings *findings;
  AgsRecord record; /* its analysis is the entry's, and has no planes */
  AgsLocation location;
} Entry;

/* Errors are for claims_refuse (). */
gboolean records_plan (Records *records, const BatchOptions *options, BatchDescribe describe,
    Claims *claims, GError **error);
gboolean records_open (Records *records, GError **error);
void records_clear (Records *records);

/* Safe from any thread. */
Entry *records_format (const Records *records, const Input *input, const Result *result);

gboolean records_write (Records *records, const Entry *entry, GError **error);

/* Writes the objects that were still being followed. */
gboolean records_end_video (Records *records, GError **error);
gboolean records_finish (Records *records, GError **error);

void entry_free (Entry *entry);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Entry, entry_free)
