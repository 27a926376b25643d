/* A table as spreadsheets save it: with commas, semicolons or tabs, and titles above its header. */
#pragma once

#include <glib.h>

typedef struct {
  int line; /* in the file, from 1 */
  GPtrArray *cells; /* UTF-8, trimmed, up to the last that is filled */
} SheetRow;

/* An array of SheetRow: the header, then the rows that hold anything, each once. Errors do not name
 * the file.
 */
GArray *sheet_load (const char *path, GError **error);

/* "" past the row's end. */
const char *sheet_cell (const SheetRow *row, guint column);
