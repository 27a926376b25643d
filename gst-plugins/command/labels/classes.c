#include "labels/classes.h"

#include "cli/cli.h"
#include "pictures/listing.h"

#include <agriseg/analysis.h>

#define ONLY_CLASS "target"

/* LABEL_BACKGROUND or LABEL_UNLABELLED for the names that tools reserve; otherwise -1. */
static int
reserved_label (const char *name, const LabelOptions *options)
{
  g_autofree char *lower = g_ascii_strdown (name, -1);

  if (!g_strcmp0 (name, options->background) ||
      g_strv_contains (
          (const char *[]){ "background", "_background_", "__background__", NULL }, lower))
    return LABEL_BACKGROUND;
  if (!g_strcmp0 (name, options->unlabelled) || g_str_equal (lower, "__ignore__"))
    return LABEL_UNLABELLED;
  return -1;
}

/* From --classes, or else the @listed ones. */
static GPtrArray *
chosen_names (const Names *listed, const LabelOptions *options)
{
  g_autoptr (Names) names = names_new ();

  if (options->classes)
    names_read_list (names, options->classes, ",");
  for (guint i = 0; !options->classes && i < listed->names->len; i++)
    g_ptr_array_add (names->names, g_strdup (listed->names->pdata[i]));
  return g_ptr_array_ref (names->names);
}

static char *
class_name_new (const char *name)
{
  g_autofree char *valid = g_utf8_make_valid (name, -1);

  return g_utf8_normalize (
      g_ascii_strcasecmp (valid, AGS_LEAF_CLASS) ? valid : AGS_LEAF_CLASS, -1, G_NORMALIZE_NFC);
}

static void
add_class (LabelSet *set, const char *name)
{
  g_autofree char *valid = class_name_new (name);

  set->classes[set->n_classes] = g_strv_contains ((const char **) set->classes, valid)
      ? g_strdup_printf ("%s-%d", valid, set->n_classes + 1)
      : g_strdup (valid);
  set->n_classes++;
}

static void
report_empty_classes (const LabelSet *set, const GPtrArray *names, const LabelOptions *options)
{
  for (guint i = 0; options->classes && i < names->len; i++) {
    g_autofree char *name = class_name_new (names->pdata[i]);

    if (reserved_label (name, options) < 0 && !g_strv_contains ((const char **) set->classes, name))
      cli_fail (
          "%s: The class \"%s\" is empty: no label has it", label_options_path (options), name);
  }
}

/* The one line of @map that has @key, or -1. Masks of plain numbers count its lines instead. */
static int
find_line (const Names *map, const Legend *legend, guint32 key, gboolean by_number, GError **error)
{
  int line = -1;

  if (by_number)
    return key < map->keys->len ? (int) key : -1;
  for (guint i = 0; i < map->keys->len; i++)
    if (legend_resolve (legend, g_array_index (map->keys, guint32, i)) == key) {
      if (line >= 0 && error && !*error)
        bad_data (error, "%s gives \"%s\" and \"%s\" the same colour", map->file,
            (char *) map->names->pdata[line], (char *) map->names->pdata[i]);
      line = i;
    }
  return line;
}

/* What a key means that the label map does not decide; otherwise -1. */
static int
label_of_special_key (
    guint32 key, gboolean is_listed, const Legend *legend, const LabelOptions *options)
{
  guint32 given;

  if (options->background && key_parse (options->background, &given) &&
      key == legend_resolve (legend, given))
    return LABEL_BACKGROUND;
  if (options->unlabelled && key_parse (options->unlabelled, &given) &&
      key == legend_resolve (legend, given))
    return LABEL_UNLABELLED;
  if (is_listed)
    return -1;
  return key == 0                                  ? LABEL_BACKGROUND
      : key == KEY_WHITE || key == KEY_TRANSPARENT ? LABEL_UNLABELLED
                                                   : -1;
}

/* The map's names; or, if --classes brings any other, its names in the map's order. */
static GPtrArray *
rename_map (const Names *map, const GPtrArray *given, const LabelOptions *options, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  gboolean renames = FALSE;
  guint next = 0;

  for (guint i = 0; options->classes && i < given->len; i++)
    renames |= !g_ptr_array_find_with_equal_func (map->names, given->pdata[i], g_str_equal, NULL);
  for (guint i = 0; i < map->names->len; i++) {
    char *name = map->names->pdata[i];

    if (renames && reserved_label (name, options) < 0 && next++ < given->len)
      name = given->pdata[next - 1];
    g_ptr_array_add (names, name);
  }
  if (!renames || next == given->len)
    return g_steal_pointer (&names);
  bad_data (error, "--classes names %u classes, and %s has %u", given->len, map->file, next);
  return NULL;
}

static gboolean
holds_line_numbers (const GArray *keys, const Names *map, const Legend *legend)
{
  gboolean has_any = FALSE;

  for (guint i = 0; i < keys->len; i++) {
    guint32 key = g_array_index (keys, guint32, i);

    if (key != 0 && key != KEY_WHITE && key != KEY_TRANSPARENT) {
      if (key >= map->keys->len || legend_has_voc_colours (legend))
        return FALSE;
      has_any |= find_line (map, legend, key, FALSE, NULL) < 0;
    }
  }
  return has_any && g_str_has_suffix (map->file, ".txt");
}

static gboolean
name_by_map (LabelSet *set, Legend *legend, const Names *map, const GPtrArray *names,
    const LabelOptions *options, GError **error)
{
  g_autoptr (GArray) keys = legend_keys (legend);
  g_autofree int *labels = g_new0 (int, names->len);
  g_autofree int *lines = g_new (int, keys->len);
  gboolean by_number = holds_line_numbers (keys, map, legend);
  GError *twins = NULL;

  for (guint i = 0; i < keys->len; i++) {
    guint32 key = g_array_index (keys, guint32, i);
    int line = find_line (map, legend, key, by_number, &twins);
    int label = label_of_special_key (key, line >= 0, legend, options);
    g_autofree char *value = key_to_string (key);

    if (twins) {
      g_propagate_error (error, twins);
      return FALSE;
    }
    if (label < 0 && line < 0)
      return bad_data (error, "The masks hold %s, which %s does not list", value, map->file);
    label = label < 0 ? reserved_label (names->pdata[line], options) : label;
    lines[i] = label < 0 ? line : -1;
    if (label < 0)
      labels[line] = TRUE;
    else
      legend_set_label (legend, key, label);
  }
  for (guint line = 0; line < names->len; line++)
    if (labels[line]) {
      if (set->n_classes == AGS_MAX_CLASSES)
        return bad_data (error, "The labels are over the limit of %d classes", AGS_MAX_CLASSES);
      add_class (set, names->pdata[line]);
      labels[line] = set->n_classes;
    }
  for (guint i = 0; i < keys->len; i++)
    if (lines[i] >= 0)
      legend_set_label (legend, g_array_index (keys, guint32, i), labels[lines[i]]);
  set->named = TRUE;
  return TRUE;
}

static gboolean
name_by_order (
    LabelSet *set, Legend *legend, GPtrArray *names, const LabelOptions *options, GError **error)
{
  int count = legend_settle (legend, options, error);

  if (count < 0)
    return FALSE;
  while (names->len && reserved_label (names->pdata[0], options) >= 0)
    g_ptr_array_remove_index (names, 0);

  /* Names go to the classes in order, or by number when some are absent. */
  gboolean in_order = (int) names->len == count;

  set->named = count > 0;
  for (int label = 1; label <= count && !in_order; label++)
    set->named &= legend_key (legend, label) - 1 < names->len;
  if (options->classes && count && !set->named)
    return bad_data (error, "--classes names %u classes, and the masks of %s hold %d", names->len,
        options->masks, count);
  for (int label = 1; label <= count; label++) {
    guint32 key = legend_key (legend, label);
    g_autofree char *value = key_to_string (key);
    g_autofree char *made_up = g_strconcat ("class-", value + (*value == '#'), NULL);

    if (set->named)
      add_class (set, names->pdata[in_order ? (guint) label - 1 : key - 1]);
    else
      add_class (set, count == 1 ? ONLY_CLASS : made_up);
  }
  return TRUE;
}

gboolean
find_mask_classes (
    LabelSet *set, Legend *legend, const Names *listed, const LabelOptions *options, GError **error)
{
  g_autoptr (GPtrArray) names = chosen_names (listed, options);
  g_autoptr (GPtrArray) mapped =
      listed->keys->len ? rename_map (listed, names, options, error) : NULL;

  if (listed->keys->len ? !mapped || !name_by_map (set, legend, listed, mapped, options, error)
                        : !name_by_order (set, legend, names, options, error))
    return FALSE;

  g_autofree char *description = legend_describe (legend, (const char **) set->classes);

  if (description)
    cli_say ("%s", description);
  report_empty_classes (set, names, options);
  return TRUE;
}

/* NULL for a class number that the @names lack. */
static const char *
shape_name (const Shape *shape, const Annotation *annotation, const GPtrArray *names)
{
  guint64 number = annotation->numbered ? g_ascii_strtoull (shape->class_name, NULL, 10) : 0;

  if (annotation->numbered && names->len)
    return number < names->len ? names->pdata[number] : NULL;
  return shape->class_name && *shape->class_name ? shape->class_name : ONLY_CLASS;
}

/* Names are typed by hand, so case, accents' encoding and a full stop make no new class. */
static char *
fold_name (const char *name)
{
  if (!g_utf8_validate (name, -1, NULL))
    return g_strdup (name);

  g_autofree char *lower = g_utf8_casefold (name, -1);
  char *folded = g_utf8_normalize (lower, -1, G_NORMALIZE_NFKC);

  if (g_str_has_suffix (folded, "."))
    folded[strlen (folded) - 1] = '\0';
  return folded;
}

/* The first spelling of @name that was seen. */
static const char *
first_spelling (GHashTable *spellings, const char *name)
{
  g_autofree char *folded = fold_name (name);
  const char *first = g_hash_table_lookup (spellings, folded);

  if (!first)
    g_hash_table_insert (spellings, g_steal_pointer (&folded), (gpointer) name);
  return first ? first : name;
}

#define FOR_EACH_SHAPE(pairs, annotation, shape) \
  for (guint p = 0, s = 0; p < (pairs)->len; p++, s = 0) \
    for (const Annotation *annotation = g_array_index (pairs, Pair, p).annotation; \
         s < annotation->shapes->len && (shape = annotation->shapes->pdata[s]); s++)

gboolean
find_shape_classes (LabelSet *set, const GArray *pairs, const Names *listed,
    const LabelOptions *options, GError **error)
{
  g_autoptr (GPtrArray) names = chosen_names (listed, options);
  g_autoptr (GPtrArray) found = g_ptr_array_new ();
  g_autoptr (GHashTable) spellings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gboolean has_outlines = FALSE, numbered = FALSE;
  Shape *shape;
  guint index;

  FOR_EACH_SHAPE (pairs, annotation, shape) {
    if (!shape_name (shape, annotation, names))
      return bad_data (error, "%s has class %s, and %s has no name for it; the first is class 0",
          g_array_index (pairs, Pair, p).file, shape->class_name,
          options->classes ? "--classes" : listed->file);
    if (shape->is_ignored)
      continue;

    const char *name = first_spelling (spellings, shape_name (shape, annotation, names));

    has_outlines |= shape->kind != SHAPE_BOX;
    numbered |= annotation->numbered;
    set->named |= annotation->numbered ? names->len > 0 : shape->class_name != NULL;
    if (reserved_label (name, options) < 0 &&
        !g_ptr_array_find_with_equal_func (found, name, g_str_equal, NULL))
      g_ptr_array_add (found, (gpointer) name);
    if (found->len > AGS_MAX_CLASSES)
      return bad_data (error, "The labels are over the limit of %d classes", AGS_MAX_CLASSES);
  }
  if (options->masks && found->len && !has_outlines)
    return bad_data (error, "%s holds only boxes: give it as --boxes", options->masks);

  g_ptr_array_sort (found, compare_names);
  FOR_EACH_SHAPE (pairs, annotation, shape) {
    const char *name = first_spelling (spellings, shape_name (shape, annotation, names));

    shape->label = g_ptr_array_find_with_equal_func (found, name, g_str_equal, &index)
        ? (int) index + 1
        : reserved_label (name, options);
    if (shape->is_ignored)
      shape->label = LABEL_UNLABELLED;
  }
  for (guint i = 0; i < found->len; i++) {
    g_autofree char *made_up = g_strconcat ("class-", found->pdata[i], NULL);

    if (set->named)
      add_class (set, found->pdata[i]);
    else if (found->len > 1)
      add_class (set, made_up);
    else
      add_class (set, options->classes && names->len && !numbered ? names->pdata[0] : ONLY_CLASS);
  }
  set->named |= options->classes != NULL;
  report_empty_classes (set, names, options);
  return TRUE;
}
