/* The definition of the record, for the code that writes it. */
#pragma once

#include <agriseg/track.h>

/* The top level of a record, gathered into one struct for the fields to point into. */
typedef struct {
  AgsRecord record;
  AgsFindings findings;
  gint64 analysed_frame;
  int width, height, leaf_count, region_count;
  AgsDiagnosis disease;
  AgsLocation location;
} AgsSummary;

typedef enum {
  AGS_FIELD_FLAG,
  AGS_FIELD_INT,
  AGS_FIELD_INT64,
  AGS_FIELD_NUMBER,
  AGS_FIELD_TEXT,
  AGS_FIELD_TIME, /* microseconds since 1970, written as ISO 8601; null if 0 */
  AGS_FIELD_WARNINGS, /* a list of codes in JSON, "code;code" in CSV */
  AGS_FIELD_TUPLE, /* a list in JSON, named columns in CSV; null if its first member is */
  AGS_FIELD_OBJECT, /* null if its first member is */
  AGS_FIELD_LIST, /* of items that its one member describes; not in CSV */
  /* Of items with two members, a name and a value: an object in JSON, "name=value;..." in CSV. Null
   * if the AgsItems have no size. */
  AGS_FIELD_MAP,
} AgsFieldType;

typedef struct {
  const char *first;
  guint count;
  gsize size;
} AgsItems;

/* A table ends with { 0 }. */
typedef struct _AgsField {
  const char *name;
  AgsFieldType type;
  gsize offset;
  int minimum; /* an integer below it is null */
  int decimals;
  int mm_power; /* 1 turns a length into millimetres, 2 an area */
  const struct _AgsField *members;
  AgsItems (*items) (const AgsFindings *findings, gconstpointer owner);
  gsize perspective; /* the offset of the one that goes with mm_power, or 0 */
} AgsField;

#define AGS_DEGREE_DECIMALS 8 /* about a millimetre */

/* The first fields of a frame, which tell it from others. */
#define AGS_N_KEY_FIELDS 3

G_GNUC_INTERNAL extern const AgsField ags_frame_fields[], ags_leaf_fields[], ags_region_fields[];
G_GNUC_INTERNAL extern const AgsField ags_object_fields[], ags_place_fields[];

G_GNUC_INTERNAL AgsSummary ags_record_summarise (const AgsRecord *record);
G_GNUC_INTERNAL AgsSummary ags_object_summarise (const AgsObject *object);

G_GNUC_INTERNAL AgsItems ags_array_items (GArray *array);

/* Whether a field of @owner is null. */
G_GNUC_INTERNAL gboolean ags_field_is_null (
    const AgsField *field, const AgsSummary *summary, gconstpointer owner);

/* Gives @func the value of a field of @owner, under @name. */
G_GNUC_INTERNAL void ags_field_visit (const AgsField *field, const char *name,
    const AgsSummary *summary, gconstpointer owner, AgsValueFunc func, gpointer data);

/* Gives @func the summary's AgsColumns. */
G_GNUC_INTERNAL void ags_columns_visit (
    const AgsSummary *summary, AgsValueFunc func, gpointer data);

/* Takes the rows of a table, whose cells are flat. */
typedef struct {
  void (*begin) (const AgsLocation *location, gpointer data); /* may be NULL */
  AgsValueFunc cell;
  void (*end) (gpointer data);
  gpointer data;
} AgsRowWriter;

/* One row of nulls, for the columns' names. */
G_GNUC_INTERNAL void ags_write_empty_row (AgsTable table, const AgsRowWriter *writer);
G_GNUC_INTERNAL void ags_write_rows (
    const AgsRecord *record, AgsTable table, const AgsRowWriter *writer);
G_GNUC_INTERNAL void ags_write_object_row (const AgsObject *object, const AgsRowWriter *writer);

/* A flag, integer or number, as JSON and CSV both spell it. */
G_GNUC_INTERNAL void ags_append_numeric (GString *out, const AgsValue *value);

/* A line of GeoJSON for each row, with the columns as its properties. *@has_feature tells whether
 * one has been written before, which a comma must then follow. */
G_GNUC_INTERNAL void ags_record_append_features (
    const AgsRecord *record, AgsTable table, gboolean *has_feature, GString *out);
G_GNUC_INTERNAL void ags_object_append_features (
    const AgsObject *object, gboolean *has_feature, GString *out);
