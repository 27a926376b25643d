#include "batch/records.h"

#include "cli/cli.h"

#include <gst/agriseg/gstagrisegresults.h>

static const char *const table_names[] = {
  [AGS_TABLE_FRAMES] = "frames",
  [AGS_TABLE_REGIONS] = "regions",
  [AGS_TABLE_LEAVES] = "leaves",
};

gboolean
records_plan (Records *records, const BatchOptions *options, BatchDescribe describe, Claims *claims,
    GError **error)
{
  const SaveOptions *save = &options->save;
  gboolean has_output = options->json || options->csv || save->masks || save->annotated ||
      save->labelme || options->trial.report;

  *records =
      (Records){ { options->json, options->csv, has_output ? NULL : "-" }, .describe = describe };
  if (options->table && !options->csv)
    return bad_data (error, "--table needs --csv");
  while (options->table && !g_str_equal (options->table, table_names[records->table]))
    if (++records->table == G_N_ELEMENTS (table_names))
      return bad_data (error, "--table is frames, regions or leaves, not \"%s\"", options->table);
  return text_output_claim (claims, options->json, error) &&
      text_output_claim (claims, options->csv, error);
}

gboolean
records_open (Records *records, GError **error)
{
  for (int form = 0; form < N_RECORD_FORMS; form++)
    if (records->paths[form] &&
        !(records->outputs[form] = text_output_open (records->paths[form], error)))
      return FALSE;
  return TRUE;
}

void
records_clear (Records *records)
{
  for (int form = 0; form < N_RECORD_FORMS; form++)
    g_clear_pointer (&records->outputs[form], text_output_free);
}

void
describe_regions (const AgsFindings *findings, GString *line)
{
  guint count = findings->regions->len;

  g_string_append_printf (line, "%u region%s", count, count == 1 ? "" : "s");
  if (!isnan (findings->severity))
    g_string_append_printf (line, ", severity %.2f%%", findings->severity);
  if (findings->count >= 0)
    g_string_append_printf (line, ", %" G_GINT64_FORMAT " counted so far", findings->count);
}

static void
append_plain (const Records *records, const Input *input, const AgsRecord *record, GString *line)
{
  g_string_append (line, input->source);
  if (input->kind == INPUT_VIDEO)
    g_string_append_printf (line, ", frame %" G_GINT64_FORMAT, record->frame);
  g_string_append (line, ": ");
  records->describe (record->analysis->findings, line);
  for (int bit = 0; ags_warning_code (bit); bit++)
    if (record->analysis->findings->warnings >> bit & 1)
      g_string_append_printf (line, " [%s]", ags_warning_code (bit));

  g_autofree char *printable = cli_printable (line->str);

  g_string_printf (line, "%s\n", printable);
}

Entry *
records_format (const Records *records, const Input *input, const Result *result)
{
  AgsRecord record;

  if (!result->buffer || !gst_buffer_get_agriseg_record (result->buffer, &record))
    return NULL;

  Entry *entry = g_new0 (Entry, 1);

  record.source = input->source;
  record.columns = input->columns;
  entry->findings = ags_findings_ref (record.analysis->findings);
  for (int form = 0; form < N_RECORD_FORMS; form++)
    entry->forms[form] = g_string_new (NULL);
  if (records->paths[RECORDS_JSON])
    ags_record_append_json (&record, entry->forms[RECORDS_JSON]);
  if (records->paths[RECORDS_CSV])
    ags_record_append_csv (&record, records->table, entry->forms[RECORDS_CSV]);
  if (records->paths[RECORDS_PLAIN])
    append_plain (records, input, &record, entry->forms[RECORDS_PLAIN]);
  return entry;
}

gboolean
records_write (Records *records, const Entry *entry, GError **error)
{
  if (!records->has_begun && records->outputs[RECORDS_CSV]) {
    g_autoptr (GString) header = g_string_new (NULL);

    ags_record_append_csv_header (records->table, header);
    for (const AgsColumn *column = records->columns; column->name; column++) {
      header->str[header->len - 1] = ',';
      ags_csv_append_text (header, column->name);
      g_string_append_c (header, '\n');
    }
    g_string_prepend (entry->forms[RECORDS_CSV], header->str);
  }
  records->has_begun = TRUE;
  for (int form = 0; form < N_RECORD_FORMS; form++)
    if (records->outputs[form] &&
        !text_output_write (records->outputs[form], entry->forms[form], error)) {
      g_clear_pointer (&records->outputs[form], text_output_free);
      return FALSE;
    }
  return TRUE;
}

void
entry_free (Entry *entry)
{
  for (int form = 0; form < N_RECORD_FORMS; form++)
    g_string_free (entry->forms[form], TRUE);
  ags_findings_unref (entry->findings);
  g_free (entry);
}
