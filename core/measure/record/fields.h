/* The definition of the record, for the code that writes it. */
#pragma once

#include <agriseg/record.h>

/* The top level of a record, gathered into one struct for the fields to point into. */
typedef struct {
  AgsRecord record;
  AgsFindings findings;
  gint64 analysed_frame;
  int width, height, leaf_count, region_count;
  AgsDiagnosis disease;
} AgsSummary;

typedef enum {
  AGS_FIELD_FLAG,
  AGS_FIELD_INT,
  AGS_FIELD_INT64,
  AGS_FIELD_NUMBER,
  AGS_FIELD_TEXT,
  AGS_FIELD_TUPLE, /* a list in JSON, named columns in CSV; null if its first member is */
  AGS_FIELD_OBJECT, /* null if its first member is */
  AGS_FIELD_LIST, /* of items that its one member describes; not in CSV */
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
} AgsField;

/* The first fields of a frame, which tell it from others. */
#define AGS_N_KEY_FIELDS 3

G_GNUC_INTERNAL extern const AgsField ags_frame_fields[], ags_leaf_fields[], ags_region_fields[];

G_GNUC_INTERNAL AgsSummary ags_record_summarise (const AgsRecord *record);

G_GNUC_INTERNAL AgsItems ags_array_items (GArray *array);

/* A field of @owner that has no members. Its text is not yet checked to be UTF-8. */
G_GNUC_INTERNAL AgsValue ags_field_read (
    const AgsField *field, const AgsSummary *summary, gconstpointer owner);

/* A flag, integer or number, as JSON and CSV both spell it. */
G_GNUC_INTERNAL void ags_append_numeric (GString *out, const AgsValue *value);
