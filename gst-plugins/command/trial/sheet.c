#include "trial/sheet.h"

#include "cli/cli.h"
#include "labels/text.h"

#include <csv.h>

typedef struct {
  GArray *rows;
  SheetRow row;
  gboolean has_open_quote;
} Reading;

const char *
sheet_cell (const SheetRow *row, guint column)
{
  return column < row->cells->len ? row->cells->pdata[column] : "";
}

static void
row_clear (gpointer row)
{
  g_ptr_array_unref (((SheetRow *) row)->cells);
}

static void
on_field (void *text, size_t length, void *data)
{
  g_autoptr (GString) cell = g_string_new_len (length ? text : "", (gssize) length);

  g_string_replace (cell, "\u00a0", " ", 0);
  g_ptr_array_add (((Reading *) data)->row.cells, g_strdup (g_strstrip (cell->str)));
}

static void
on_row (int terminator, void *data)
{
  Reading *reading = data;
  GPtrArray *cells = reading->row.cells;

  while (cells->len && !*(char *) cells->pdata[cells->len - 1])
    g_ptr_array_remove_index (cells, cells->len - 1);
  if (cells->len == 0)
    return;
  g_array_append_val (reading->rows, reading->row);
  reading->row.cells = g_ptr_array_new_with_free_func (g_free);
}

static int
is_space (unsigned char c)
{
  return c == ' ';
}

static Reading
parse (const char *text, char delimiter)
{
  Reading reading = { g_array_new (FALSE, FALSE, sizeof (SheetRow)),
    { 0, g_ptr_array_new_with_free_func (g_free) } };
  struct csv_parser parser;

  g_array_set_clear_func (reading.rows, row_clear);
  csv_init (&parser, 0);
  csv_set_delim (&parser, delimiter);
  csv_set_space_func (&parser, is_space);
  while (*text) {
    gsize length = strcspn (text, "\n");

    reading.row.line++;
    csv_parse (&parser, text, length, on_field, on_row, &reading);
    csv_parse (&parser, "\n", 1, on_field, on_row, &reading);
    text += length + (text[length] != '\0');
  }

  guint n_closed = reading.rows->len;

  csv_fini (&parser, on_field, on_row, &reading);
  csv_free (&parser);
  row_clear (&reading.row);
  reading.has_open_quote = reading.rows->len > n_closed;
  return reading;
}

/* R and pandas leave the heading of their row numbers empty, so a first cell always counts. */
static guint
count_filled (const SheetRow *row)
{
  guint count = 1;

  for (guint i = 1; i < row->cells->len; i++)
    count += *sheet_cell (row, i) != '\0';
  return count;
}

/* The width that at least half the rows reach; 0 without rows. */
static guint
usual_width (const GArray *rows)
{
  for (guint width = 1;; width++) {
    guint count = 0;

    for (guint i = 0; i < rows->len; i++)
      count += count_filled (&g_array_index (rows, SheetRow, i)) >= width;
    if (count == 0 || 2 * count < rows->len)
      return width - 1;
  }
}

static guint
find_header (const GArray *rows)
{
  guint width = usual_width (rows), first = 0;

  while (count_filled (&g_array_index (rows, SheetRow, first)) < width)
    first++;
  return first;
}

/* Where tables were joined, the header and some rows come again. */
static GArray *
drop_repeats (GArray *rows)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < rows->len;) {
    const GPtrArray *cells = g_array_index (rows, SheetRow, i).cells;
    GString *whole = g_string_new (NULL);

    for (guint c = 0; c < cells->len; c++)
      g_string_append_printf (whole, "%s\x1f", (const char *) cells->pdata[c]);
    if (g_hash_table_add (seen, g_string_free (whole, FALSE)))
      i++;
    else
      g_array_remove_index (rows, i);
  }
  return rows;
}

/* Excel's plain "CSV" is in the system's code page, which the file does not name. */
static char *
load_utf8 (const char *path, GError **error)
{
  g_autofree char *text = text_load (path, error);

  if (!text || g_utf8_validate (text, -1, NULL))
    return g_steal_pointer (&text);
  cli_say ("%s is not UTF-8, so it is read as Windows-1252", path);
  return g_convert (text, -1, "UTF-8", "WINDOWS-1252", NULL, NULL, error);
}

GArray *
sheet_load (const char *path, GError **error)
{
  g_autofree char *text = load_utf8 (path, error);
  g_autoptr (GArray) rows = NULL;
  gboolean has_open_quote = FALSE;
  guint best = 0;

  /* Commas come last and lose a draw, since they may be decimal. */
  for (const char *delimiter = "\t;|,"; text && *delimiter; delimiter++) {
    Reading reading = parse (text, *delimiter);
    g_autoptr (GArray) tried = reading.rows;
    guint width = usual_width (tried);

    if (width > best) {
      best = width;
      has_open_quote = reading.has_open_quote;
      g_clear_pointer (&rows, g_array_unref);
      rows = g_steal_pointer (&tried);
    }
  }
  if (!text)
    return NULL;
  if (has_open_quote)
    bad_data (error, "A quotation mark is never closed");
  else if (!rows || drop_repeats (g_array_remove_range (rows, 0, find_header (rows)))->len < 2)
    bad_data (error, "It needs a header and at least one row");
  else
    return g_steal_pointer (&rows);
  return NULL;
}
