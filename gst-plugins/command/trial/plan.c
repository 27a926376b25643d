/* The key is the column, or pair of columns, that gives the most inputs a row of their own. */
#include "trial/plan.h"

#include "cli/cli.h"
#include "pictures/listing.h"
#include "trial/sheet.h"

#include <agriseg/record.h>

#define ROW(plan, i) (&g_array_index ((plan)->rows, SheetRow, i))

/* Beside the numbers of rows, which start from 1 after the header. */
enum {
  NO_ROW = 0,
  SEVERAL_ROWS = -1,
};

struct Plan {
  GArray *rows;
  GPtrArray *names, *mismatches;
  int *row_of_input;
};

typedef struct {
  int column, outer_column; /* the second names a folder around the first's; -1 for none */
  int *rows; /* of each input */
  gint64 merit; /* 0 if it names no input */
} Join;

typedef struct {
  const Plan *plan;
  const GPtrArray *keys; /* for each input */
  const GPtrArray *indices; /* for each column */
  gboolean names_repeat;
  Join best;
  int rival; /* a column that does as well with other rows, or -1 */
} Matching;

/* Spreadsheets and people change a name's case, accents, slashes and leading zeros. */
static char *
fold_key (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *lower = g_utf8_casefold (valid, -1);
  g_autofree char *normal = g_utf8_normalize (lower, -1, G_NORMALIZE_NFKC);
  g_auto (GStrv) parts = g_strsplit_set (normal, "/\\", -1);
  GString *key = g_string_new (NULL);

  for (char **part = parts; *part; part++) {
    const char *name = g_strstrip (*part);
    gboolean is_number = name[strspn (name, "0123456789")] == '\0';

    while (is_number && name[0] == '0' && name[1])
      name++;
    if (*name && !g_str_equal (name, "."))
      g_string_append_printf (key, key->len ? "/%s" : "%s", name);
  }
  return g_string_free (key, FALSE);
}

static void
add_endings (GPtrArray *keys, const char *path)
{
  g_autofree char *key = fold_key (path);

  for (const char *ending = key; ending && *ending; ending = strchr (ending + 1, '/'))
    g_ptr_array_add (keys, g_strdup (ending + (*ending == '/')));
}

/* What a row may call @input, the most specific first: the endings of its path with and without the
 * extension, and then those of its folder and of each one above that --recursive went through. */
static GPtrArray *
keys_of_input (const Input *input)
{
  GPtrArray *keys = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *path =
      input->path ? g_canonicalize_filename (input->path, NULL) : g_strdup (input->source);
  g_autofree char *folder = g_path_get_dirname (path), *stem = path_stem (path);
  g_autofree char *bare = g_build_filename (folder, stem, NULL);

  add_endings (keys, path);
  add_endings (keys, bare);
  add_endings (keys, folder);
  for (const char *c = input->subfolder; c && (c = strchr (c + 1, '/')) && strrchr (folder, '/');) {
    *strrchr (folder, '/') = '\0';
    add_endings (keys, folder);
  }
  return keys;
}

/* From each key of @column to a GArray of the rows that have it. */
static GHashTable *
index_column (const Plan *plan, guint column)
{
  GHashTable *index =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);

  for (int r = 1; r < (int) plan->rows->len; r++) {
    g_autofree char *key = fold_key (sheet_cell (ROW (plan, r), column));
    GArray *rows = g_hash_table_lookup (index, key);

    if (!rows) {
      rows = g_array_new (FALSE, FALSE, sizeof (int));
      g_hash_table_insert (index, g_steal_pointer (&key), rows);
    }
    g_array_append_val (rows, r);
  }
  return index;
}

static const GArray *
rows_with_key (const Matching *matching, int column, const char *key)
{
  return g_hash_table_lookup (matching->indices->pdata[column], key);
}

/* Whether @row has in @column one of the @keys that follow keys[@used]. */
static gboolean
has_later_key (const Matching *matching, int row, int column, const GPtrArray *keys, guint used)
{
  g_autofree char *own = fold_key (sheet_cell (ROW (matching->plan, row), column));

  for (guint k = used + 1; k < keys->len; k++)
    if (g_str_equal (own, keys->pdata[k]))
      return TRUE;
  return FALSE;
}

static int
find_row (const Matching *matching, const Join *join, const GPtrArray *keys)
{
  int found = NO_ROW;

  for (guint k = 0; k < keys->len && found == NO_ROW; k++) {
    const GArray *rows = rows_with_key (matching, join->column, keys->pdata[k]);

    for (guint i = 0; rows && i < rows->len && found != SEVERAL_ROWS; i++) {
      int row = g_array_index (rows, int, i);

      if (join->outer_column < 0 || has_later_key (matching, row, join->outer_column, keys, k))
        found = found == NO_ROW ? row : SEVERAL_ROWS;
    }
  }
  return found;
}

/* 2 for a heading that says that it holds names, 1 for one that often does. */
static int
rank_heading (const char *heading)
{
  if (g_regex_match_simple (
          "^(file|folder|directory|path|picture|photo|image|source)s?([ _.-]?(name|id))?$", heading,
          G_REGEX_CASELESS, 0))
    return 2;
  return g_regex_match_simple ("^(plot|sample|name|id)([ _.-]|$)", heading, G_REGEX_CASELESS, 0);
}

/* Numbers of blocks or rows match numbered pictures by chance, so a heading counts for more than
 * the matches. Where folders repeat their files' names, a name alone could be another folder's row.
 */
static Join
try_join (const Matching *matching, int column, int outer_column)
{
  guint count = matching->keys->len;
  Join join = { column, outer_column, g_new (int, count) };
  gint64 rank = rank_heading (plan_heading (matching->plan, column)), n_joined = 0, n_named = 0;

  for (guint i = 0; i < count; i++) {
    join.rows[i] = find_row (matching, &join, matching->keys->pdata[i]);
    n_joined += join.rows[i] > NO_ROW;
    n_named += join.rows[i] != NO_ROW;
  }
  if (outer_column >= 0 && rank == 2 && matching->names_repeat)
    rank++;
  if (n_named)
    join.merit = rank << 40 | n_joined << 2 | (outer_column < 0) << 1 | 1;
  return join;
}

static void
consider (Matching *matching, Join join)
{
  Join *best = &matching->best;

  if (join.merit > best->merit) {
    g_free (best->rows);
    *best = join;
    matching->rival = -1;
    return;
  }
  if (best->rows && join.merit == best->merit &&
      memcmp (join.rows, best->rows, matching->keys->len * sizeof (int)) != 0)
    matching->rival = join.column == best->column ? join.outer_column : join.column;
  g_free (join.rows);
}

static void
find_best_join (Matching *matching)
{
  int count = (int) plan_count_columns (matching->plan);
  g_autofree gboolean *names_any = g_new (gboolean, count);

  for (int c = 0; c < count; c++) {
    Join join = try_join (matching, c, -1);

    names_any[c] = join.merit > 0;
    consider (matching, join);
  }
  for (int c = 0; c < count; c++)
    for (int outer = 0; names_any[c] && outer < count; outer++)
      if (outer != c && names_any[outer])
        consider (matching, try_join (matching, c, outer));
}

static void
list_mismatches (Plan *plan, const GArray *inputs, int column)
{
  g_autofree gboolean *is_used = g_new0 (gboolean, plan->rows->len);

  for (guint i = 0; i < inputs->len; i++) {
    is_used[plan->row_of_input[i]] = TRUE;
    if (plan->row_of_input[i] == NO_ROW)
      g_ptr_array_add (plan->mismatches,
          g_strdup_printf ("%s has no row in the plan", g_array_index (inputs, Input, i).source));
  }
  for (guint r = 1; r < plan->rows->len; r++)
    if (!is_used[r])
      g_ptr_array_add (plan->mismatches,
          g_strdup_printf ("Line %d of the plan, \"%s\", has no picture", ROW (plan, r)->line,
              sheet_cell (ROW (plan, r), column)));
}

static gboolean
choose_join (Plan *plan, const GArray *inputs, GError **error)
{
  g_autoptr (GPtrArray) keys = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GPtrArray) indices =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);
  g_autoptr (GHashTable) stems = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Matching matching = { plan, keys, indices, .rival = -1 };

  for (guint i = 0; i < inputs->len; i++) {
    g_ptr_array_add (keys, keys_of_input (&g_array_index (inputs, Input, i)));
    matching.names_repeat |=
        !g_hash_table_add (stems, input_stem (&g_array_index (inputs, Input, i)));
  }
  for (guint c = 0; c < plan_count_columns (plan); c++)
    g_ptr_array_add (indices, index_column (plan, c));
  find_best_join (&matching);
  plan->row_of_input = matching.best.rows;

  const char *heading = plan_heading (plan, matching.best.column);

  if (!plan->row_of_input)
    return bad_data (error, "No column names a picture or its folder, such as %s",
        g_array_index (inputs, Input, 0).source);
  if (matching.rival >= 0)
    return bad_data (error,
        "Both \"%s\" and \"%s\" could name the pictures: head the right one \"file\" or \"folder\"",
        heading, plan_heading (plan, matching.rival));
  for (guint i = 0; i < inputs->len; i++)
    if (plan->row_of_input[i] == SEVERAL_ROWS)
      return bad_data (error, "Several rows that differ name %s in the column \"%s\"",
          g_array_index (inputs, Input, i).source, heading);
  list_mismatches (plan, inputs, matching.best.column);
  return TRUE;
}

/* Every column of every table, between commas, and the fields that only JSON has. */
static char *
list_record_names (void)
{
  GString *names = g_string_new (",folder,leaves,regions,disease,location,");

  for (AgsTable table = AGS_TABLE_FRAMES; table <= AGS_TABLE_OBJECTS; table++)
    ags_record_append_csv_header (table, names);
  return g_strdelimit (g_string_free (names, FALSE), "\n", ',');
}

static void
name_columns (Plan *plan)
{
  g_autofree char *taken = list_record_names ();
  guint count = 0;

  for (guint r = 0; r < plan->rows->len; r++)
    count = MAX (count, ROW (plan, r)->cells->len);
  for (guint c = 0; c < count; c++) {
    const char *heading = plan_heading (plan, c);
    g_autofree char *between = g_strconcat (",", heading, ",", NULL);
    GString *name = g_string_new (heading);

    if (!*heading)
      g_string_printf (name, "plan_%u", c + 1);
    else if (!strchr (heading, ',') && strstr (taken, between))
      g_string_prepend (name, "plan_");
    while (g_ptr_array_find_with_equal_func (plan->names, name->str, g_str_equal, NULL))
      g_string_append_printf (name, "_%u", c + 1);
    g_ptr_array_add (plan->names, g_string_free (name, FALSE));
  }
}

Plan *
plan_join (const char *path, const GArray *inputs, GError **error)
{
  Plan *plan = g_new0 (Plan, 1);

  plan->names = g_ptr_array_new_with_free_func (g_free);
  plan->mismatches = g_ptr_array_new_with_free_func (g_free);
  if (path_has_extension (path, "xlsx") || path_has_extension (path, "xls") ||
      path_has_extension (path, "ods"))
    bad_data (error, "It is a workbook: save its sheet as CSV");
  else if ((plan->rows = sheet_load (path, error)))
    name_columns (plan);
  if (plan->rows && choose_join (plan, inputs, error))
    return plan;
  g_prefix_error (error, "%s: ", path);
  plan_free (plan);
  return NULL;
}

void
plan_free (Plan *plan)
{
  g_clear_pointer (&plan->rows, g_array_unref);
  g_ptr_array_unref (plan->names);
  g_ptr_array_unref (plan->mismatches);
  g_free (plan->row_of_input);
  g_free (plan);
}

guint
plan_count_columns (const Plan *plan)
{
  return plan->names->len;
}

const char *
plan_heading (const Plan *plan, guint column)
{
  return sheet_cell (ROW (plan, 0), column);
}

const char *
plan_column_name (const Plan *plan, guint column)
{
  return plan->names->pdata[column];
}

int
plan_find_column (const Plan *plan, const char *heading)
{
  g_autofree char *wanted = fold_key (heading);

  for (guint c = 0; c < plan_count_columns (plan); c++) {
    g_autofree char *own = fold_key (plan_heading (plan, c));

    if (g_str_equal (own, wanted) || g_str_equal (plan_column_name (plan, c), heading))
      return (int) c;
  }
  return -1;
}

const char *
plan_cell (const Plan *plan, guint input, guint column)
{
  int row = plan->row_of_input[input];
  const char *cell = row == NO_ROW ? "" : sheet_cell (ROW (plan, row), column);

  return *cell ? cell : NULL;
}

const GPtrArray *
plan_mismatches (const Plan *plan)
{
  return plan->mismatches;
}
