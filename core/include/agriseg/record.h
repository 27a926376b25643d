/* A frame's results as JSON, CSV, GeoJSON or single values. One table of fields lies behind
 * every format, and docs/results.md gives their units. Output is valid UTF-8, and the same in
 * every locale.
 *
 * A record only borrows what it points to. The functions append to the caller's string, keep no
 * state, and are safe from any thread. Their time grows with the regions, and in JSON with the
 * vertices of their outlines. */
#pragma once

#include <agriseg/analysis.h>

#include <math.h>

AGS_BEGIN_DECLS

/* WGS 84. */
typedef struct {
  double latitude, longitude; /* degrees; NAN if the place is unknown */
  double altitude; /* metres; NAN if unknown */
} AgsLocation;

#define AGS_NO_LOCATION ((AgsLocation){ NAN, NAN, NAN })

/* A field that a program adds, such as a cell of a trial's plan. Both are UTF-8. */
typedef struct {
  const char *name, *text; /* the text may be NULL */
} AgsColumn;

typedef struct {
  const char *source; /* may be NULL */
  gint64 frame;
  gint64 pts; /* nanoseconds, or -1 */
  gint64 dropped;
  const AgsAnalysis *analysis; /* with findings */
  gint64 time; /* when it was taken: microseconds since 1970 in UTC, or 0 if unknown */
  const AgsLocation *location; /* where; may be NULL */
  const AgsColumn *columns; /* follow the record's own fields, up to one without a name; or NULL */
} AgsRecord;

/* A copy of @source, which may be NULL, that is fit for a record: records are passed around, and a
 * camera's address often holds its password. */
char *ags_source_without_login (const char *source);

/* One line, with its newline. */
void ags_record_append_json (const AgsRecord *record, GString *out);

typedef enum {
  AGS_TABLE_FRAMES,
  AGS_TABLE_REGIONS,
  AGS_TABLE_LEAVES,
  AGS_TABLE_OBJECTS, /* its rows come from track.h, and a record has none */
} AgsTable;

void ags_record_append_csv_header (AgsTable table, GString *out);

/* The record's rows, of which there may be none. */
void ags_record_append_csv (const AgsRecord *record, AgsTable table, GString *out);

/* A cell, quoted if need be. What a spreadsheet would take for a formula gets an apostrophe. */
void ags_csv_append_text (GString *out, const char *text);

typedef enum {
  AGS_VALUE_NULL,
  AGS_VALUE_FLAG,
  AGS_VALUE_INTEGER,
  AGS_VALUE_LONG, /* an integer that may need 64 bits */
  AGS_VALUE_NUMBER,
  AGS_VALUE_TEXT,
  AGS_VALUE_LIST, /* its members follow, without names, up to an AGS_VALUE_END */
  AGS_VALUE_OBJECT, /* likewise, with names */
  AGS_VALUE_END,
} AgsValueType;

typedef struct {
  AgsValueType type;
  const char *name; /* valid UTF-8; holds until its value ends; NULL in a list, and at the top */
  gint64 integer; /* not negative; also a flag */
  double number; /* finite */
  int decimals; /* how many of the number's are meaningful */
  const char *text; /* valid UTF-8; holds during the call */
} AgsValue;

typedef void (*AgsValueFunc) (const AgsValue *value, gpointer data);

/* For other formats: gives @func the record as an object, one value at a time. */
void ags_record_visit (const AgsRecord *record, AgsValueFunc func, gpointer data);

AGS_END_DECLS
