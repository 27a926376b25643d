/* json-glib writes the text. It does not write the numbers, as it turns 0.93 into
 * 0.93000000000000005. */
#include "measure/record/fields.h"

#include <json-glib/json-glib.h>

typedef struct {
  GString *out;
  gboolean needs_comma;
  guint lists; /* a stack of bits: whether each open container is a list */
  gboolean *has_feature;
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

/* Nearly every name is a field's, and needs no escapes. */
static void
append_name (GString *out, const char *name)
{
  const char *end = name;

  while (g_ascii_isalnum (*end) || *end == '_')
    end++;
  if (*end) {
    append_text (out, name);
  } else {
    g_string_append_c (out, '"');
    g_string_append_len (out, name, end - name);
    g_string_append_c (out, '"');
  }
  g_string_append_c (out, ':');
}

static void
write_value (const AgsValue *value, gpointer data)
{
  Writer *writer = data;
  GString *out = writer->out;

  if (writer->needs_comma && value->type != AGS_VALUE_END)
    g_string_append_c (out, ',');
  writer->needs_comma = TRUE;
  if (value->name)
    append_name (out, value->name);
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

void
ags_object_append_json (const AgsObject *object, GString *out)
{
  ags_object_visit (object, write_value, &(Writer){ out });
  g_string_append_c (out, '\n');
}

static void
write_coordinate (Writer *writer, double degrees)
{
  write_value (
      &(AgsValue){ AGS_VALUE_NUMBER, .number = degrees, .decimals = AGS_DEGREE_DECIMALS }, writer);
}

/* RFC 7946: longitude comes first, and a feature without a place has a null geometry. The altitude
 * is left to the properties, since there it would have to be above the ellipsoid. */
static void
begin_feature (const AgsLocation *location, gpointer data)
{
  Writer *writer = data;

  if (*writer->has_feature)
    g_string_append_c (writer->out, ',');
  *writer->has_feature = TRUE;
  g_string_append (writer->out, "{\"type\":\"Feature\",\"geometry\":");
  if (isnan (location->latitude)) {
    g_string_append (writer->out, "null");
  } else {
    g_string_append (writer->out, "{\"type\":\"Point\",\"coordinates\":[");
    writer->needs_comma = FALSE;
    write_coordinate (writer, location->longitude);
    write_coordinate (writer, location->latitude);
    g_string_append (writer->out, "]}");
  }
  g_string_append (writer->out, ",\"properties\":{");
  writer->needs_comma = FALSE;
}

static void
end_feature (gpointer data)
{
  g_string_append (((Writer *) data)->out, "}}\n");
}

void
ags_record_append_features (
    const AgsRecord *record, AgsTable table, gboolean *has_feature, GString *out)
{
  Writer writer = { out, .has_feature = has_feature };

  ags_write_rows (
      record, table, &(AgsRowWriter){ begin_feature, write_value, end_feature, &writer });
}

void
ags_object_append_features (const AgsObject *object, gboolean *has_feature, GString *out)
{
  Writer writer = { out, .has_feature = has_feature };

  ags_write_object_row (
      object, &(AgsRowWriter){ begin_feature, write_value, end_feature, &writer });
}
