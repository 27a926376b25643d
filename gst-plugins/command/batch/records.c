#include "batch/records.h"

#include "cli/cli.h"

#include <gst/agriseg/gstagrisegresults.h>

static const char *const table_names[] = {
  [AGS_TABLE_FRAMES] = "frames",
  [AGS_TABLE_REGIONS] = "regions",
  [AGS_TABLE_LEAVES] = "leaves",
  [AGS_TABLE_OBJECTS] = "objects",
};

static void
add_export (Records *records, RecordForm form, AgsFormat format)
{
  records->exported[form] = g_string_new (NULL);
  records->exports[form] = ags_export_new (format, records->table, records->exported[form]);
  /* The header is written with the plan's columns. */
  if (form == RECORDS_CSV)
    g_string_truncate (records->exported[form], 0);
}

gboolean
records_plan (Records *records, const BatchOptions *options, BatchDescribe describe, Claims *claims,
    GError **error)
{
  const SaveOptions *save = &options->save;
  gboolean has_table = options->csv || options->geojson;
  gboolean has_output = has_table || options->json || save->masks || save->annotated ||
      save->labelme || options->trial.report;

  *records = (Records){ { options->json, options->csv, options->geojson }, .describe = describe,
    .route = options->gpx };
  while (options->table && !g_str_equal (options->table, table_names[records->table]))
    if (++records->table == G_N_ELEMENTS (table_names))
      return bad_data (
          error, "--table is frames, regions, leaves or objects, not \"%s\"", options->table);

  gboolean of_objects = records->table == AGS_TABLE_OBJECTS;

  if (options->table && !has_table && !of_objects)
    return bad_data (error, "--table needs --csv or --geojson");
  if (of_objects && !has_table && !options->json)
    records->paths[RECORDS_CSV] = "-";
  else if (!has_output)
    records->paths[RECORDS_PLAIN] = "-";

  if (of_objects && !has_table && options->json)
    add_export (records, RECORDS_JSON, AGS_FORMAT_JSON);
  if (of_objects && records->paths[RECORDS_CSV])
    add_export (records, RECORDS_CSV, AGS_FORMAT_CSV);
  if (options->geojson)
    add_export (records, RECORDS_GEOJSON, AGS_FORMAT_GEOJSON);
  return text_output_claim (claims, options->json, error) &&
      text_output_claim (claims, options->csv, error) &&
      text_output_claim (claims, options->geojson, error);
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
  for (int form = 0; form < N_RECORD_FORMS; form++) {
    g_clear_pointer (&records->outputs[form], text_output_free);
    g_clear_pointer (&records->exports[form], ags_export_free);
    if (records->exported[form])
      g_string_free (g_steal_pointer (&records->exported[form]), TRUE);
  }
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

static void
keep_record (Entry *entry, const AgsRecord *record)
{
  AgsAnalysis *light =
      ags_analysis_new (record->analysis->frame_width, record->analysis->frame_height);

  light->frame = record->analysis->frame;
  light->findings = ags_findings_ref (entry->findings);
  entry->location = *record->location;
  entry->record = *record;
  entry->record.analysis = light;
  entry->record.location = &entry->location;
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
  keep_record (entry, &record);
  if (records->paths[RECORDS_JSON] && !records->exports[RECORDS_JSON])
    ags_record_append_json (&record, entry->forms[RECORDS_JSON]);
  if (records->paths[RECORDS_CSV])
    ags_record_append_csv (&record, records->table, entry->forms[RECORDS_CSV]);
  if (records->paths[RECORDS_PLAIN])
    append_plain (records, input, &record, entry->forms[RECORDS_PLAIN]);
  return entry;
}

static gboolean
write_text (Records *records, RecordForm form, const GString *text, GError **error)
{
  if (!records->outputs[form] || text_output_write (records->outputs[form], text, error))
    return TRUE;
  g_clear_pointer (&records->outputs[form], text_output_free);
  return FALSE;
}

static gboolean
write_exported (Records *records, RecordForm form, GError **error)
{
  GString *text = records->exported[form];
  gboolean written = !text || write_text (records, form, text, error);

  if (text)
    g_string_truncate (text, 0);
  return written;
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
  records->n_without_time += !entry->record.time;
  records->n_off_route += entry->record.time && isnan (entry->location.latitude);
  for (int form = 0; form < N_RECORD_FORMS; form++) {
    if (records->exports[form])
      ags_export_add (records->exports[form], &entry->record);
    if (!write_text (records, form, entry->forms[form], error) ||
        !write_exported (records, form, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
end_exports (Records *records, void (*end) (AgsExport *), GError **error)
{
  for (int form = 0; records->has_begun && form < N_RECORD_FORMS; form++) {
    if (records->exports[form])
      end (records->exports[form]);
    if (!write_exported (records, form, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
records_end_video (Records *records, GError **error)
{
  return end_exports (records, ags_export_end_stream, error);
}

gboolean
records_finish (Records *records, GError **error)
{
  if (records->route && records->n_without_time)
    cli_say ("Frames with no time, and so no place on the route: %" G_GUINT64_FORMAT
             ". A picture may need --time-zone, and a video --set start-time=TIME",
        records->n_without_time);
  if (records->route && records->n_off_route)
    cli_say ("Frames outside the route's times, which have no location: %" G_GUINT64_FORMAT,
        records->n_off_route);
  return end_exports (records, ags_export_finish, error);
}

void
entry_free (Entry *entry)
{
  for (int form = 0; form < N_RECORD_FORMS; form++)
    g_string_free (entry->forms[form], TRUE);
  ags_findings_unref (entry->findings);
  ags_analysis_unref ((AgsAnalysis *) entry->record.analysis);
  g_free (entry);
}
