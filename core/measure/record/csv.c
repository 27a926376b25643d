/* Every cell is written with a comma after it, and a row's last comma becomes its newline. */
#include "measure/record/fields.h"

#include <string.h>

void
ags_csv_append_text (GString *out, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autoptr (GString) cell = g_string_new (valid);
  gboolean is_negative = *valid == '-' && g_ascii_isdigit (valid[1]) &&
      valid[1 + strspn (valid + 1, "0123456789.,")] == '\0';

  if (*valid && strchr ("=+-@\t\r", *valid) && !is_negative)
    g_string_prepend_c (cell, '\'');
  if (strpbrk (valid, ",;\"\t\r\n")) {
    g_string_replace (cell, "\"", "\"\"", 0);
    g_string_prepend_c (cell, '"');
    g_string_append_c (cell, '"');
  }
  g_string_append (out, cell->str);
}

static void
append_name (const AgsValue *value, gpointer out)
{
  g_string_append_printf (out, "%s,", value->name);
}

static void
append_cell (const AgsValue *value, gpointer out)
{
  if (value->type == AGS_VALUE_TEXT)
    ags_csv_append_text (out, value->text);
  else if (value->type != AGS_VALUE_NULL)
    ags_append_numeric (out, value);
  g_string_append_c ((GString *) out, ',');
}

static void
end_row (gpointer data)
{
  GString *out = data;

  out->str[out->len - 1] = '\n';
}

void
ags_record_append_csv_header (AgsTable table, GString *out)
{
  ags_write_empty_row (table, &(AgsRowWriter){ NULL, append_name, end_row, out });
}

void
ags_record_append_csv (const AgsRecord *record, AgsTable table, GString *out)
{
  ags_write_rows (record, table, &(AgsRowWriter){ NULL, append_cell, end_row, out });
}

void
ags_object_append_csv (const AgsObject *object, GString *out)
{
  ags_write_object_row (object, &(AgsRowWriter){ NULL, append_cell, end_row, out });
}
