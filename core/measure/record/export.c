#include "measure/record/fields.h"

#include <agriseg/track.h>

struct _AgsExport {
  AgsFormat format;
  AgsTable table;
  GString *out;
  AgsObjects *objects;
  gboolean has_feature;
};

static void
write_object (const AgsObject *object, gpointer data)
{
  AgsExport *self = data;

  if (self->format == AGS_FORMAT_JSON)
    ags_object_append_json (object, self->out);
  else if (self->format == AGS_FORMAT_CSV)
    ags_object_append_csv (object, self->out);
  else
    ags_object_append_features (object, &self->has_feature, self->out);
}

AgsExport *
ags_export_new (AgsFormat format, AgsTable table, GString *out)
{
  AgsExport *self = g_new (AgsExport, 1);

  *self = (AgsExport){ format, table, out, ags_objects_new (write_object, self) };
  if (format == AGS_FORMAT_CSV)
    ags_record_append_csv_header (table, out);
  else if (format == AGS_FORMAT_GEOJSON)
    g_string_append (out, "{\"type\":\"FeatureCollection\",\"features\":[\n");
  return self;
}

void
ags_export_free (AgsExport *self)
{
  ags_objects_free (self->objects);
  g_free (self);
}

void
ags_export_add (AgsExport *self, const AgsRecord *record)
{
  if (self->table == AGS_TABLE_OBJECTS)
    ags_objects_add (self->objects, record);
  else if (self->format == AGS_FORMAT_JSON)
    ags_record_append_json (record, self->out);
  else if (self->format == AGS_FORMAT_CSV)
    ags_record_append_csv (record, self->table, self->out);
  else
    ags_record_append_features (record, self->table, &self->has_feature, self->out);
}

void
ags_export_end_stream (AgsExport *self)
{
  ags_objects_finish (self->objects);
}

void
ags_export_finish (AgsExport *self)
{
  ags_export_end_stream (self);
  if (self->format == AGS_FORMAT_GEOJSON)
    g_string_append (self->out, "]}\n");
}
