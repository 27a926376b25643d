/* Every cell is written with a comma after it, and a row's last comma becomes its newline. */
#include "measure/record/fields.h"

#include <string.h>

void
ags_csv_append_text (GString *out, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autoptr (GString) cell = g_string_new (valid);

  if (*valid && strchr ("=+-@\t\r", *valid))
    g_string_prepend_c (cell, '\'');
  if (strpbrk (valid, ",;\"\t\r\n")) {
    g_string_replace (cell, "\"", "\"\"", 0);
    g_string_prepend_c (cell, '"');
    g_string_append_c (cell, '"');
  }
  g_string_append (out, cell->str);
}

static void
append_names (GString *out, const AgsField *field, int count, const char *group)
{
  for (; field->name && count--; field++) {
    if (!field->members)
      g_string_append_printf (out, "%s%s%s,", group, *group ? "_" : "", field->name);
    else if (field->type != AGS_FIELD_LIST)
      append_names (out, field->members, G_MAXINT, field->name);
  }
}

/* Without an @owner, the cells are empty. */
static void
append_cells (
    GString *out, const AgsField *field, int count, const AgsSummary *summary, gconstpointer owner)
{
  for (; field->name && count--; field++) {
    if (!field->members) {
      AgsValue value = owner ? ags_field_read (field, summary, owner) : (AgsValue){ 0 };

      if (value.type == AGS_VALUE_TEXT)
        ags_csv_append_text (out, value.text);
      else if (value.type != AGS_VALUE_NULL)
        ags_append_numeric (out, &value);
      g_string_append_c (out, ',');
    } else if (field->type != AGS_FIELD_LIST) {
      gconstpointer group = (const char *) owner + field->offset;
      gboolean present = ags_field_read (field->members, summary, group).type != AGS_VALUE_NULL;

      append_cells (out, field->members, G_MAXINT, summary, present ? group : NULL);
    }
  }
}

static void
end_row (GString *out)
{
  out->str[out->len - 1] = '\n';
}

static const AgsField *
item_fields (AgsTable table)
{
  return table == AGS_TABLE_REGIONS ? ags_region_fields : ags_leaf_fields;
}

void
ags_record_append_csv_header (AgsTable table, GString *out)
{
  append_names (out, ags_frame_fields, table == AGS_TABLE_FRAMES ? G_MAXINT : AGS_N_KEY_FIELDS, "");
  if (table != AGS_TABLE_FRAMES)
    append_names (out, item_fields (table), G_MAXINT, "");
  end_row (out);
}

void
ags_record_append_csv (const AgsRecord *record, AgsTable table, GString *out)
{
  AgsSummary summary = ags_record_summarise (record);

  if (table == AGS_TABLE_FRAMES) {
    append_cells (out, ags_frame_fields, G_MAXINT, &summary, &summary);
    end_row (out);
    return;
  }

  AgsItems items = ags_array_items (
      table == AGS_TABLE_REGIONS ? summary.findings.regions : summary.findings.leaves);

  for (guint i = 0; i < items.count; i++) {
    append_cells (out, ags_frame_fields, AGS_N_KEY_FIELDS, &summary, &summary);
    append_cells (out, item_fields (table), G_MAXINT, &summary, items.first + i * items.size);
    end_row (out);
  }
}
