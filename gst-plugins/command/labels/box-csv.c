/* A table of boxes or circles, whose header says which column is which. */
#include "cli/cli.h"
#include "labels/annotation.h"
#include "labels/text.h"

#include <csv.h>

typedef enum {
  CORNERS,
  CORNER_AND_SIZE,
  CENTRE_AND_SIZE,
  CENTRE_AND_RADIUS,
} Geometry;

#define WIDTH_SPELLINGS " boxwidth boxw bboxwidth bboxw w width "
#define HEIGHT_SPELLINGS " boxheight boxh bboxheight bboxh h height "

/* Headers are compared in lower case, by their letters and digits alone. The first match wins,
 * of layouts and of spellings: beside w and h, width and height are the picture's. */
static const struct {
  Geometry geometry;
  const char *columns[4]; /* each with its spellings between spaces */
} layouts[] = {
  { CORNERS,
      { " x0 xmin minx left xtl ", " y0 ymin miny top ytl ", " x1 xmax maxx right xbr ",
          " y1 ymax maxy bottom ybr " } },
  { CORNERS, { " x1 ", " y1 ", " x2 ", " y2 " } },
  { CENTRE_AND_SIZE,
      { " cx xc xcenter xcentre centerx centrex ", " cy yc ycenter ycentre centery centrey ",
          WIDTH_SPELLINGS, HEIGHT_SPELLINGS } },
  { CORNER_AND_SIZE,
      { " boxx bboxx bx xmin left x0 x ", " boxy bboxy by ymin top y0 y ", WIDTH_SPELLINGS,
          HEIGHT_SPELLINGS } },
  { CENTRE_AND_RADIUS, { " cx x ", " cy y ", " r radius ", " r radius " } },
};
static const char class_spellings[] = " classname labelname class label category ";
static const char picture_spellings[] =
    " filename file imagename imagepath image picture path imageid ";

typedef struct {
  GPtrArray *annotations;
  GHashTable *by_picture;
  GError *error;
  int line;
  GPtrArray *row;

  guint n_columns; /* 0 until the header is found */
  Geometry geometry;
  const char *first_spellings;
  int columns[4], class_column, picture_column;
  int side_columns[2]; /* of the picture's width and height, where the box's are others */
  gboolean is_own; /* written by `agriseg segment --table regions` */
} Table;

/* Where @heading stands among the @spellings, or NULL. */
static const char *
find_spelling (const char *heading, const char *spellings)
{
  g_autoptr (GString) word = g_string_new (" ");

  /* A unit may follow in brackets. */
  for (const char *c = heading; *c && *c != '(' && *c != '['; c++)
    if (g_ascii_isalnum (*c))
      g_string_append_c (word, g_ascii_tolower (*c));
  return strstr (spellings, g_string_append_c (word, ' ')->str);
}

static int
find_column (const GPtrArray *header, const char *spellings)
{
  const char *best = NULL;
  int column = -1;

  for (guint i = 0; i < header->len; i++) {
    const char *spelling = find_spelling (header->pdata[i], spellings);

    if (spelling && (!best || spelling < best)) {
      best = spelling;
      column = i;
    }
  }
  return column;
}

static void
check_twins (Table *table, int column, const char *spellings)
{
  char **headings = (char **) table->row->pdata;

  for (guint i = column + 1; i < table->row->len && !table->error; i++)
    if (find_spelling (headings[i], spellings) == find_spelling (headings[column], spellings))
      bad_data (&table->error,
          "It has two columns named \"%s\": rename the one that is not the box's",
          headings[column]);
}

static void
try_as_header (Table *table)
{
  for (guint i = 0; i < G_N_ELEMENTS (layouts) && !table->n_columns; i++) {
    int found = 0;

    for (int c = 0; c < 4; c++)
      found += (table->columns[c] = find_column (table->row, layouts[i].columns[c])) >= 0;
    table->geometry = layouts[i].geometry;
    table->first_spellings = layouts[i].columns[0];
    table->n_columns = found == 4 ? table->row->len : 0;
    for (int c = 0; c < 4 && found == 4; c++)
      check_twins (table, table->columns[c], layouts[i].columns[c]);
  }
  for (int axis = 0; axis < 2; axis++) {
    int column = find_column (table->row, axis ? " height " : " width ");
    gboolean has_size = table->geometry == CORNER_AND_SIZE || table->geometry == CENTRE_AND_SIZE;

    table->side_columns[axis] = has_size && column != table->columns[axis + 2] ? column : -1;
  }
  table->is_own =
      find_column (table->row, " source ") == 0 && find_column (table->row, " boxx ") > 0;
  table->class_column = find_column (table->row, class_spellings);
  table->picture_column = table->is_own ? 0 : find_column (table->row, picture_spellings);
}

static const char *
cell (const Table *table, int column)
{
  return column >= 0 && column < (int) table->row->len ? table->row->pdata[column] : "";
}

/* The command writes an apostrophe before text that a spreadsheet would take for a formula. */
static const char *
text_cell (const Table *table, int column)
{
  const char *text = cell (table, column);

  return text + (table->is_own && text[0] == '\'' && text[1] && strchr ("=+-@", text[1]));
}

static int
side_cell (const Table *table, int axis)
{
  double side;

  return number_parse (cell (table, table->side_columns[axis]), &side) ? CLAMP (side, 0, G_MAXINT)
                                                                       : 0;
}

static Annotation *
annotation_of_row (Table *table)
{
  const char *picture = text_cell (table, table->picture_column);
  Annotation *annotation = g_hash_table_lookup (table->by_picture, picture);

  if (!annotation) {
    annotation = annotations_add (table->annotations, *picture ? picture : NULL);
    annotation->relative = table->geometry != CENTRE_AND_RADIUS && !table->is_own;
    annotation->width = side_cell (table, 0);
    annotation->height = side_cell (table, 1);
    g_hash_table_insert (table->by_picture, g_strdup (picture), annotation);
  }
  return annotation;
}

static gboolean
read_coordinate (const char *text, double *number, GError **error)
{
  g_autofree char *with_point = g_strdelimit (g_strdup (text), ",", '.');
  const char *comma = strchr (text, ',');

  if (!number_parse (with_point, number))
    return bad_data (error, "\"%s\" is not a number", text);
  if (comma && strlen (comma) == 4 && *number >= 1 && *number < 10)
    return bad_data (error,
        "the comma in \"%s\" may mark thousands or decimals: save the numbers "
        "with a decimal point and no thousands separator",
        text);
  return TRUE;
}

static gboolean
read_row (Table *table, guint n_filled, GError **error)
{
  const char *class_name = text_cell (table, table->class_column);
  gboolean has_coordinates = FALSE;
  double v[4];

  if (table->row->len < table->n_columns || n_filled > table->n_columns)
    return bad_data (
        error, "it has %u fields, and the header has %u", table->row->len, table->n_columns);
  if (table->picture_column >= 0 && !*cell (table, table->picture_column))
    return bad_data (error, "it names no picture");

  Annotation *annotation = annotation_of_row (table);

  /* A picture's name alone says that it has no boxes. */
  for (int c = 0; c < 4; c++)
    has_coordinates |= *cell (table, table->columns[c]) != '\0';
  if (!has_coordinates && table->picture_column >= 0)
    return TRUE;
  for (int c = 0; c < 4; c++) {
    if (!read_coordinate (cell (table, table->columns[c]), &v[c], error))
      return FALSE;
    annotation->relative &= v[c] <= 1;
  }
  if (table->geometry == CORNERS ? v[2] < v[0] || v[3] < v[1] : v[2] < 0 || v[3] < 0)
    return bad_data (error, "the box has a negative width or height");

  Shape *shape =
      annotation_add (annotation, table->geometry == CENTRE_AND_RADIUS ? SHAPE_CIRCLE : SHAPE_BOX,
          *class_name ? class_name : NULL);

  for (int axis = 0; axis < 2; axis++) {
    v[axis] -= table->geometry == CENTRE_AND_SIZE ? v[axis + 2] / 2 : 0;
    v[axis + 2] += shape->kind == SHAPE_BOX && table->geometry != CORNERS ? v[axis] : 0;
  }
  g_array_append_vals (shape->numbers, v, 4);
  return TRUE;
}

/* As where files were joined. */
static gboolean
repeats_header (const Table *table)
{
  return find_column (table->row, table->first_spellings) == table->columns[0];
}

static void
on_field (void *text, size_t length, void *data)
{
  g_ptr_array_add (((Table *) data)->row, g_strstrip (g_strndup (length ? text : "", length)));
}

static void
on_row (int terminator, void *data)
{
  Table *table = data;
  guint n_filled = table->row->len;

  while (n_filled && !*cell (table, n_filled - 1))
    n_filled--;

  gboolean is_comment = n_filled == 1 && *cell (table, 0) == '#';

  /* Rows above the header are titles. */
  if (!table->n_columns) {
    g_ptr_array_set_size (table->row, n_filled);
    try_as_header (table);
  } else if (n_filled && !is_comment && !repeats_header (table) && !table->error &&
      !read_row (table, n_filled, &table->error))
    g_prefix_error (&table->error, "Line %d: ", table->line);
  g_ptr_array_set_size (table->row, 0);
}

static int
is_space (unsigned char c)
{
  return c == ' ';
}

static void
read_table (const char *text, char delimiter, Table *table)
{
  struct csv_parser parser;

  csv_init (&parser, 0);
  csv_set_delim (&parser, delimiter);
  csv_set_space_func (&parser, is_space);
  for (table->line = 1; *text; table->line++) {
    gsize length = strcspn (text, "\n");

    csv_parse (&parser, text, length, on_field, on_row, table);
    csv_parse (&parser, "\n", 1, on_field, on_row, table);
    text += length + (text[length] != '\0');
  }
  csv_fini (&parser, on_field, on_row, table);
  csv_free (&parser);
}

gboolean
read_box_csv (const char *text, GPtrArray *annotations, GError **error)
{
  g_autoptr (GHashTable) by_picture = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) row = g_ptr_array_new_with_free_func (g_free);
  Table table = { annotations, by_picture, .row = row };

  for (const char *delimiter = ",;\t|"; *delimiter && !table.n_columns; delimiter++)
    read_table (text, *delimiter, &table);
  if (table.error) {
    g_propagate_error (error, table.error);
    return FALSE;
  }
  if (!table.n_columns && text[strspn (text, " \t\n")])
    return bad_data (error, "It has no header such as x0,y0,x1,y1 or x,y,width,height");
  if (g_hash_table_size (by_picture) == 0)
    annotations_add (annotations, NULL);
  return TRUE;
}
