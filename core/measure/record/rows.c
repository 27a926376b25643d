/* Flattens a record into the rows of a table, for CSV and GeoJSON. */
#include "measure/record/fields.h"

static void
append_pair (const AgsValue *value, gpointer data)
{
  GString *text = data;

  if (value->type == AGS_VALUE_OBJECT || value->type == AGS_VALUE_LIST ||
      value->type == AGS_VALUE_END)
    return;
  if (!value->name) {
    g_string_append_printf (text, "%s%s", text->len ? ";" : "", value->text);
    return;
  }
  g_string_append_printf (text, "%s%s=", text->len ? ";" : "", value->name);
  if (value->type != AGS_VALUE_NULL)
    ags_append_numeric (text, value);
}

static void
write_cell (const AgsRowWriter *writer, const AgsField *field, const char *name,
    const AgsSummary *summary, gconstpointer owner)
{
  if (!owner || (field->type == AGS_FIELD_MAP && ags_field_is_null (field, summary, owner))) {
    writer->cell (&(AgsValue){ AGS_VALUE_NULL, name }, writer->data);
  } else if (field->type == AGS_FIELD_MAP || field->type == AGS_FIELD_WARNINGS) {
    g_autoptr (GString) pairs = g_string_new (NULL);

    ags_field_visit (field, name, summary, owner, append_pair, pairs);
    writer->cell (&(AgsValue){ AGS_VALUE_TEXT, name, .text = pairs->str }, writer->data);
  } else {
    ags_field_visit (field, name, summary, owner, writer->cell, writer->data);
  }
}

/* Without an @owner, the cells are null. */
static void
write_cells (const AgsRowWriter *writer, const AgsField *field, int count,
    const AgsSummary *summary, gconstpointer owner)
{
  for (; field->name && count--; field++) {
    if (field->type == AGS_FIELD_TUPLE || field->type == AGS_FIELD_OBJECT) {
      gboolean present = owner && !ags_field_is_null (field, summary, owner);

      for (const AgsField *member = field->members; member->name; member++) {
        char name[64];

        g_stpcpy (g_stpcpy (g_stpcpy (name, field->name), "_"), member->name);
        write_cell (
            writer, member, name, summary, present ? (const char *) owner + field->offset : NULL);
      }
    } else if (field->type != AGS_FIELD_LIST) {
      write_cell (writer, field, field->name, summary, owner);
    }
  }
}

/* @item is the row's region, leaf or object. */
static void
write_row (const AgsRowWriter *writer, AgsTable table, const AgsSummary *summary,
    gconstpointer item, const AgsLocation *location)
{
  if (writer->begin)
    writer->begin (location, writer->data);
  if (table == AGS_TABLE_FRAMES) {
    write_cells (writer, ags_frame_fields, G_MAXINT, summary, summary);
  } else if (table == AGS_TABLE_OBJECTS) {
    write_cells (writer, ags_object_fields, G_MAXINT, summary, item);
  } else {
    write_cells (writer, ags_frame_fields, AGS_N_KEY_FIELDS, summary, summary);
    write_cells (writer, table == AGS_TABLE_REGIONS ? ags_region_fields : ags_leaf_fields, G_MAXINT,
        summary, item);
    write_cells (writer, ags_place_fields, G_MAXINT, summary, summary);
  }
  if (summary)
    ags_columns_visit (summary, writer->cell, writer->data);
  writer->end (writer->data);
}

void
ags_write_empty_row (AgsTable table, const AgsRowWriter *writer)
{
  write_row (writer, table, NULL, NULL, &AGS_NO_LOCATION);
}

void
ags_write_rows (const AgsRecord *record, AgsTable table, const AgsRowWriter *writer)
{
  AgsSummary summary = ags_record_summarise (record);

  if (table == AGS_TABLE_FRAMES) {
    write_row (writer, table, &summary, NULL, &summary.location);
  } else if (table != AGS_TABLE_OBJECTS) {
    AgsItems items = ags_array_items (
        table == AGS_TABLE_REGIONS ? summary.findings.regions : summary.findings.leaves);

    for (guint i = 0; i < items.count; i++)
      write_row (writer, table, &summary, items.first + i * items.size, &summary.location);
  }
}

void
ags_write_object_row (const AgsObject *object, const AgsRowWriter *writer)
{
  AgsSummary summary = ags_object_summarise (object);

  write_row (writer, AGS_TABLE_OBJECTS, &summary, object, &object->location);
}
