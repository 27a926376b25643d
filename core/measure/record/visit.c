/* Reads a record by its fields. */
#include "measure/record/fields.h"

#include <math.h>

AgsValue
ags_field_read (const AgsField *field, const AgsSummary *summary, gconstpointer owner)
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
      value.number *= summary->findings.mm_per_pixel;
    if (fabs (value.number) < 1e18)
      value.type = AGS_VALUE_NUMBER;
  } else {
    value.integer = field->type == AGS_FIELD_INT ? *(const int *) at : *(const gint64 *) at;
    if (value.integer >= field->minimum)
      value.type = field->type == AGS_FIELD_INT ? AGS_VALUE_INTEGER : AGS_VALUE_LONG;
  }
  return value;
}

typedef struct {
  AgsSummary summary;
  AgsValueFunc func;
  gpointer data;
} Visit;

static void
emit (const Visit *visit, AgsValueType type, const char *name)
{
  visit->func (&(AgsValue){ type, name }, visit->data);
}

static void
visit_field (const Visit *visit, const AgsField *field, const char *name, gconstpointer owner)
{
  gconstpointer at = (const char *) owner + field->offset;

  if (!field->members) {
    AgsValue value = ags_field_read (field, &visit->summary, owner);
    g_autofree char *valid = value.text ? g_utf8_make_valid (value.text, -1) : NULL;

    value.name = name;
    value.text = valid;
    visit->func (&value, visit->data);
  } else if (field->type == AGS_FIELD_LIST) {
    AgsItems items = field->items (&visit->summary.findings, owner);

    emit (visit, AGS_VALUE_LIST, name);
    for (guint i = 0; i < items.count; i++)
      visit_field (visit, field->members, NULL, items.first + i * items.size);
    emit (visit, AGS_VALUE_END, NULL);
  } else if (name && ags_field_read (field->members, &visit->summary, at).type == AGS_VALUE_NULL) {
    emit (visit, AGS_VALUE_NULL, name);
  } else {
    gboolean named = field->type == AGS_FIELD_OBJECT;

    emit (visit, named ? AGS_VALUE_OBJECT : AGS_VALUE_LIST, name);
    for (const AgsField *member = field->members; member->name; member++)
      visit_field (visit, member, named ? member->name : NULL, at);
    emit (visit, AGS_VALUE_END, NULL);
  }
}

void
ags_record_visit (const AgsRecord *record, AgsValueFunc func, gpointer data)
{
  static const AgsField frame = { .type = AGS_FIELD_OBJECT, .members = ags_frame_fields };
  Visit visit = { ags_record_summarise (record), func, data };

  visit_field (&visit, &frame, NULL, &visit.summary);
}
