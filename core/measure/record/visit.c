/* Reads a record by its fields. */
#include "measure/record/fields.h"

#include <math.h>

/* A field that has no members. Its text is not yet checked to be UTF-8, and a time is a number. */
static AgsValue
read_scalar (const AgsField *field, const AgsSummary *summary, gconstpointer owner)
{
  gconstpointer at = (const char *) owner + field->offset;
  AgsValue value = { AGS_VALUE_NULL, field->name, .decimals = field->decimals };

  if (field->type == AGS_FIELD_FLAG) {
    value.integer = *(const gboolean *) at;
    value.type = AGS_VALUE_FLAG;
  } else if (field->type == AGS_FIELD_TEXT) {
    value.text = *(const char *const *) at;
    if (value.text)
      value.type = AGS_VALUE_TEXT;
  } else if (field->type == AGS_FIELD_NUMBER) {
    value.number = *(const double *) at;
    for (int i = 0; i < field->mm_power; i++)
      value.number *= summary->findings.mm_per_pixel *
          (field->perspective ? sqrt (1 + G_STRUCT_MEMBER (double, owner, field->perspective)) : 1);
    if (fabs (value.number) < 1e18)
      value.type = AGS_VALUE_NUMBER;
  } else if (field->type == AGS_FIELD_TIME) {
    value.integer = *(const gint64 *) at;
    if (value.integer > 0)
      value.type = AGS_VALUE_TEXT;
  } else {
    value.integer = field->type == AGS_FIELD_INT ? *(const int *) at : *(const gint64 *) at;
    if (value.integer >= field->minimum)
      value.type = field->type == AGS_FIELD_INT ? AGS_VALUE_INTEGER : AGS_VALUE_LONG;
  }
  return value;
}

gboolean
ags_field_is_null (const AgsField *field, const AgsSummary *summary, gconstpointer owner)
{
  if (field->items)
    return field->type == AGS_FIELD_MAP && !field->items (&summary->findings, owner).size;
  if (field->members)
    return ags_field_is_null (field->members, summary, (const char *) owner + field->offset);
  return read_scalar (field, summary, owner).type == AGS_VALUE_NULL;
}

typedef struct {
  const AgsSummary *summary;
  AgsValueFunc func;
  gpointer data;
} Visit;

static void
emit (const Visit *visit, AgsValueType type, const char *name)
{
  visit->func (&(AgsValue){ type, name }, visit->data);
}

/* To the millisecond, and always of one length, so that times sort as text. */
static char *
format_time (gint64 time)
{
  gint64 milliseconds = time / 1000 + (time % 1000 >= 500);
  g_autoptr (GDateTime) date = g_date_time_new_from_unix_utc (milliseconds / 1000);
  g_autofree char *seconds = date ? g_date_time_format (date, "%Y-%m-%dT%H:%M:%S") : NULL;

  return seconds ? g_strdup_printf ("%s.%03dZ", seconds, (int) (milliseconds % 1000)) : NULL;
}

static void
visit_scalar (const Visit *visit, const AgsField *field, const char *name, gconstpointer owner)
{
  AgsValue value = read_scalar (field, visit->summary, owner);
  g_autofree char *text = NULL;

  if (value.type == AGS_VALUE_TEXT) {
    text = value.text ? g_utf8_make_valid (value.text, -1) : format_time (value.integer);
    value.type = text ? AGS_VALUE_TEXT : AGS_VALUE_NULL;
  }
  value.name = name;
  value.text = text;
  visit->func (&value, visit->data);
}

static void
visit_field (const Visit *visit, const AgsField *field, const char *name, gconstpointer owner)
{
  if (field->type == AGS_FIELD_WARNINGS) {
    emit (visit, AGS_VALUE_LIST, name);
    for (int bit = 0; ags_warning_code (bit); bit++)
      if (G_STRUCT_MEMBER (guint, owner, field->offset) >> bit & 1)
        visit->func (&(AgsValue){ AGS_VALUE_TEXT, .text = ags_warning_code (bit) }, visit->data);
    emit (visit, AGS_VALUE_END, NULL);
    return;
  }
  if (!field->members) {
    visit_scalar (visit, field, name, owner);
    return;
  }
  if (name && ags_field_is_null (field, visit->summary, owner)) {
    emit (visit, AGS_VALUE_NULL, name);
    return;
  }

  gboolean named = field->type == AGS_FIELD_OBJECT || field->type == AGS_FIELD_MAP;
  AgsItems items = field->items ? field->items (&visit->summary->findings, owner) : (AgsItems){ 0 };

  emit (visit, named ? AGS_VALUE_OBJECT : AGS_VALUE_LIST, name);
  for (guint i = 0; i < items.count; i++) {
    const char *item = items.first + i * items.size;
    g_autofree char *key = named
        ? g_utf8_make_valid (read_scalar (field->members, visit->summary, item).text, -1)
        : NULL;

    visit_field (visit, &field->members[named], key, item);
  }
  for (const AgsField *member = field->members; !field->items && member->name; member++)
    visit_field (visit, member, named ? member->name : NULL, (const char *) owner + field->offset);
  if (field->members == ags_frame_fields || field->members == ags_object_fields)
    ags_columns_visit (visit->summary, visit->func, visit->data);
  emit (visit, AGS_VALUE_END, NULL);
}

void
ags_columns_visit (const AgsSummary *summary, AgsValueFunc func, gpointer data)
{
  for (const AgsColumn *column = summary->record.columns; column && column->name; column++)
    func (&(AgsValue){ column->text ? AGS_VALUE_TEXT : AGS_VALUE_NULL, column->name,
              .text = column->text },
        data);
}

void
ags_field_visit (const AgsField *field, const char *name, const AgsSummary *summary,
    gconstpointer owner, AgsValueFunc func, gpointer data)
{
  visit_field (&(Visit){ summary, func, data }, field, name, owner);
}

void
ags_record_visit (const AgsRecord *record, AgsValueFunc func, gpointer data)
{
  static const AgsField frame = { .type = AGS_FIELD_OBJECT, .members = ags_frame_fields };
  AgsSummary summary = ags_record_summarise (record);

  ags_field_visit (&frame, NULL, &summary, &summary, func, data);
}

void
ags_object_visit (const AgsObject *object, AgsValueFunc func, gpointer data)
{
  static const AgsField whole = { .type = AGS_FIELD_OBJECT, .members = ags_object_fields };
  AgsSummary summary = ags_object_summarise (object);

  ags_field_visit (&whole, NULL, &summary, object, func, data);
}
