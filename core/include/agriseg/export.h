/* A stream's records as the text of one file. */
#pragma once

#include <agriseg/objects.h>

G_BEGIN_DECLS

typedef enum {
  AGS_FORMAT_JSON, /* a line for each object if that is the table, and else for each frame */
  AGS_FORMAT_CSV,
  AGS_FORMAT_GEOJSON,
} AgsFormat;

typedef struct _AgsExport AgsExport;

/* It appends to @out, which outlives it, and which the caller may empty at any time. The header is
 * there when this returns. */
AgsExport *ags_export_new (AgsFormat format, AgsTable table, GString *out);
void ags_export_free (AgsExport *self);

void ags_export_add (AgsExport *self, const AgsRecord *record);

/* Writes the objects that are still being tracked. Another stream may follow. */
void ags_export_end_stream (AgsExport *self);

/* Ends the stream, and then the file. */
void ags_export_finish (AgsExport *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsExport, ags_export_free)

G_END_DECLS
