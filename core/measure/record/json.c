/* json-glib writes the text. It does not write the numbers, as it turns 0.93 into
 * 0.93000000000000005. */
#include "measure/record/fields.h"

#include <json-glib/json-glib.h>

typedef struct {
  GString *out;
  gboolean needs_comma;
  guint lists; /* a stack of bits: whether each open container is a list */
} Writer;

static void
append_text (GString *out, const char *text)
{
  g_autoptr (JsonNode) node = json_node_init_string (json_node_alloc (), text);
  g_autofree char *json = json_to_string (node, FALSE);
  g_autoptr (GString) quoted = g_string_new (json);

  /* The one control character that json-glib 1.6 lets through. */
  g_string_replace (quoted, "\x1f", "\\u001f", 0);
  g_string_append (out, quoted->str);
}

static void
write_value (const AgsValue *value, gpointer data)
{
  Writer *writer = data;
  GString *out = writer->out;

  if (writer->needs_comma && value->type != AGS_VALUE_END)
    g_string_append_c (out, ',');
  writer->needs_comma = TRUE;
  if (value->name) {
    g_string_append_c (out, '"');
    g_string_append (out, value->name);
    g_string_append (out, "\":");
  }
  switch (value->type) {
    case AGS_VALUE_NULL:
      g_string_append (out, "null");
      break;
    case AGS_VALUE_TEXT:
      append_text (out, value->text);
      break;
    case AGS_VALUE_LIST:
    case AGS_VALUE_OBJECT:
      writer->lists = writer->lists << 1 | (value->type == AGS_VALUE_LIST);
      writer->needs_comma = FALSE;
      g_string_append_c (out, writer->lists & 1 ? '[' : '{');
      break;
    case AGS_VALUE_END:
      g_string_append_c (out, writer->lists & 1 ? ']' : '}');
      writer->lists >>= 1;
      break;
    default:
      ags_append_numeric (out, value);
  }
}

void
ags_record_append_json (const AgsRecord *record, GString *out)
{
  ags_record_visit (record, write_value, &(Writer){ out });
  g_string_append_c (out, '\n');
}
