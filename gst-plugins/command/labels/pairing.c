#include "labels/pairing.h"

#include "cli/cli.h"
#include "cli/files.h"
#include "cli/stamps.h"
#include "labels/export.h"
#include "labels/text.h"
#include "pictures/listing.h"
#include "pictures/tree.h"

#include <gio/gio.h>

typedef struct {
  const char *extension;
  AnnotationReader read; /* NULL for masks, which may be pictures of any type */
} Format;

static const Format formats[] = {
  { "png", NULL },
  { "csv", read_box_csv },
  { "json", read_json_labels },
  { "xml", read_voc },
  { "txt", read_yolo },
};

/* What tools add to a picture's stem to name its labels. */
static const char *const suffixes[] = { "", "_mask", "-mask", "_label", "_gt", "_seg" };

static void
pair_clear (gpointer data)
{
  g_free (((Pair *) data)->picture);
  g_free (((Pair *) data)->file);
}

static void
add_pair (GArray *pairs, const char *picture, const char *file, const Annotation *annotation)
{
  g_array_append_val (pairs, ((Pair){ g_strdup (picture), g_strdup (file), annotation }));
}

/* macOS saves accents in names as separate characters, and most tools do not. Takes over @name. */
static char *
compose (char *name)
{
  g_autofree char *taken = name;

  return g_utf8_validate (taken, -1, NULL) ? g_utf8_normalize (taken, -1, G_NORMALIZE_NFC)
                                           : g_steal_pointer (&taken);
}

static gboolean
read_annotations (const char *path, AnnotationReader read, GPtrArray *annotations, GError **error)
{
  g_autofree char *text = text_load (path, error);

  if (text && read (text, annotations, error))
    return TRUE;
  g_prefix_error (error, "%s: ", path);
  return FALSE;
}

/* Among entries of one stem, the one whose folders and extension end the picture's path. */
static const Annotation *
choose_entry (const GPtrArray *entries, const char *picture)
{
  g_autofree char *path = compose (g_canonicalize_filename (picture, NULL));

  for (guint i = 0; i < entries->len; i++) {
    const Annotation *entry = entries->pdata[i];
    g_autofree char *ending =
        compose (g_canonicalize_filename (entry->picture ? entry->picture : "", "/"));

    if (entries->len == 1 || g_str_has_suffix (path, ending))
      return entry;
  }
  return NULL;
}

static gboolean
pair_with_one_file (const GPtrArray *pictures, const char *file, GPtrArray *annotations,
    GArray *pairs, GError **error)
{
  g_autoptr (GHashTable) by_stem =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  AnnotationReader read = path_has_extension (file, "json") ? read_json_labels
      : path_has_extension (file, "xml")                    ? read_voc
                                                            : read_box_csv;
  guint first_entry = annotations->len, first_pair = pairs->len;
  const char *unlisted = NULL;

  if (!read_annotations (file, read, annotations, error))
    return FALSE;
  for (guint i = first_entry; i < annotations->len; i++) {
    Annotation *entry = annotations->pdata[i];
    const char *name = entry->picture ? entry->picture : file;
    g_autofree char *stem = compose (
        entry->picture && !path_is_picture (name) ? g_path_get_basename (name) : path_stem (name));

    if (!g_hash_table_contains (by_stem, stem))
      g_hash_table_insert (by_stem, g_strdup (stem), g_ptr_array_new ());
    g_ptr_array_add (g_hash_table_lookup (by_stem, stem), entry);
  }
  for (guint i = 0; i < pictures->len; i++) {
    const char *picture = pictures->pdata[i];
    g_autofree char *stem = compose (path_stem (picture));
    const GPtrArray *entries = g_hash_table_lookup (by_stem, stem);
    const Annotation *entry = entries ? choose_entry (entries, picture) : NULL;

    if (entry)
      add_pair (pairs, picture, file, entry);
    else if (entries)
      cli_fail ("%s: %u entries could mean %s", file, entries->len, picture);
    else
      unlisted = picture;
  }

  guint n_entries = annotations->len - first_entry, n_pairs = pairs->len - first_pair;

  if (unlisted && n_pairs)
    cli_say ("Left out: pictures that %s does not list, such as %s", file, unlisted);
  if (n_pairs && n_pairs < n_entries)
    cli_say ("Left out: %u entries of %s without a picture", n_entries - n_pairs, file);
  return TRUE;
}

static gboolean
any_file (const char *path)
{
  return TRUE;
}

/* For each picture, its file of @format among @files, or NULL. */
static GPtrArray *
match_files (const GPtrArray *pictures, const GPtrArray *files, const Format *format, guint *count)
{
  g_autoptr (GHashTable) by_stem = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *matches = g_ptr_array_new ();

  for (guint i = 0; i < files->len; i++) {
    char *file = files->pdata[i];
    g_autofree char *stem = compose (path_stem (file));

    if (path_has_extension (file, format->extension) ||
        (!format->read && path_is_picture (file) && !g_hash_table_contains (by_stem, stem)))
      g_hash_table_insert (by_stem, g_steal_pointer (&stem), file);
  }
  *count = 0;
  for (guint i = 0; i < pictures->len; i++) {
    g_autoptr (GFile) picture = g_file_new_for_path (pictures->pdata[i]);
    g_autofree char *name = compose (g_file_get_basename (picture)), *stem = path_stem (name);
    char *match = g_hash_table_lookup (by_stem, name);

    for (guint s = 0; s < G_N_ELEMENTS (suffixes) && !match; s++) {
      g_autofree char *key = g_strconcat (stem, suffixes[s], NULL);
      char *file = g_hash_table_lookup (by_stem, key);
      g_autoptr (GFile) candidate = file ? g_file_new_for_path (file) : NULL;

      match = file && !g_file_equal (candidate, picture) ? file : NULL;
    }
    g_ptr_array_add (matches, match);
    *count += match != NULL;
  }
  return matches;
}

static void
pair_with_own_file (const char *picture, const char *file, const Format *format,
    GPtrArray *annotations, GArray *pairs)
{
  g_autoptr (GError) error = NULL;
  guint before = annotations->len;

  if (!format->read)
    add_pair (pairs, picture, file, NULL);
  else if (!read_annotations (file, format->read, annotations, &error))
    cli_fail ("%s", error->message);
  else if (annotations->len != before + 1)
    cli_fail ("%s: It describes %u pictures rather than one", file, annotations->len - before);
  else
    add_pair (pairs, picture, file, annotations->pdata[before]);
}

/* A folder may hold one file for all its pictures. */
static const char *
only_table (const GPtrArray *files)
{
  const char *table = NULL;

  for (guint i = 0; i < files->len; i++)
    if (path_has_extension (files->pdata[i], "json") ||
        path_has_extension (files->pdata[i], "csv") ||
        path_has_extension (files->pdata[i], "xml")) {
      if (table)
        return NULL;
      table = files->pdata[i];
    }
  return table;
}

static gboolean
is_photograph (const char *file, const char *picture)
{
  if (path_has_extension (file, "jpg") || path_has_extension (file, "jpeg"))
    return TRUE;

  g_autoptr (GBytes) first = read_file (file, NULL), second = read_file (picture, NULL);

  return first && second && g_bytes_equal (first, second);
}

/* LabelMe and LabelImg save beside the photographs, so copies of them often lie among the labels.
 */
static gboolean
are_photographs (const GPtrArray *matches, const GPtrArray *pictures)
{
  guint i = 0;

  while (!matches->pdata[i])
    i++;
  return is_photograph (matches->pdata[i], pictures->pdata[i]);
}

/* The format that labels the most pictures, or NULL. Masks come last, and win a draw. */
static const Format *
choose_format (const GPtrArray *pictures, const GPtrArray *files, gboolean boxes,
    GPtrArray **matches, guint *most)
{
  const Format *format = NULL, *rival = NULL;

  *most = 0;
  for (int i = G_N_ELEMENTS (formats) - 1; i >= (boxes ? 1 : 0); i--) {
    guint count;
    g_autoptr (GPtrArray) candidates = match_files (pictures, files, &formats[i], &count);

    if (count == 0 || (!formats[i].read && format && are_photographs (candidates, pictures)))
      continue;
    rival = count >= *most ? format : &formats[i];
    if (count >= *most) {
      g_clear_pointer (matches, g_ptr_array_unref);
      *matches = g_steal_pointer (&candidates);
      format = &formats[i];
      *most = count;
    }
  }
  if (rival)
    cli_say ("The labels are in both .%s and .%s files: the .%s files are taken", format->extension,
        rival->extension, format->extension);
  return format;
}

static gboolean
has_labels_itself (const char *folder, const char *images, gboolean boxes)
{
  g_autoptr (GPtrArray) pictures = list_folder (images, path_is_picture, NULL);
  g_autoptr (GPtrArray) files = list_folder (folder, any_file, NULL);
  guint count = 0;

  for (guint i = boxes; pictures && files && i < G_N_ELEMENTS (formats) && !count; i++)
    g_ptr_array_unref (match_files (pictures, files, &formats[i], &count));

  const char *table = pictures && pictures->len && files ? only_table (files) : NULL;

  /* Label Studio's YOLO export has this file at its top. */
  return count > 0 || (table && !g_str_has_suffix (table, "/notes.json"));
}

static const Annotation *
empty_yolo (GPtrArray *annotations)
{
  Annotation *annotation = annotations_add (annotations, NULL);

  annotation->numbered = TRUE;
  return annotation;
}

static gboolean
pair_with_folder (const GPtrArray *pictures, const char *folder, gboolean boxes,
    GPtrArray *annotations, GArray *pairs, GError **error)
{
  g_autoptr (GPtrArray) files = list_folder (folder, any_file, error);
  g_autoptr (GPtrArray) matches = NULL;
  guint most;

  if (!files)
    return FALSE;

  const Format *format = choose_format (pictures, files, boxes, &matches, &most);

  if (!format && only_table (files))
    return pair_with_one_file (pictures, only_table (files), annotations, pairs, error);
  if (!format)
    return bad_data (error, "%s holds no %s, LabelMe or YOLO file named as a picture, such as %s",
        folder, boxes ? "CSV, VOC" : "PNG", (char *) pictures->pdata[0]);

  /* Masks may lie among the pictures. */
  g_autoptr (GHashTable) used = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < pictures->len; i++)
    if (matches->pdata[i])
      g_hash_table_add (used, g_canonicalize_filename (matches->pdata[i], NULL));
  for (guint i = 0; i < pictures->len; i++) {
    const char *picture = pictures->pdata[i];
    g_autofree char *stem = path_stem (picture), *whole = g_canonicalize_filename (picture, NULL);

    if (g_hash_table_contains (used, whole))
      continue;
    if (matches->pdata[i])
      pair_with_own_file (picture, matches->pdata[i], format, annotations, pairs);
    else if (format->read == read_yolo)
      add_pair (pairs, picture, folder, empty_yolo (annotations));
    else
      cli_fail ("%s: Its labels are missing: there is no %s.%s in %s", picture, stem,
          format->extension, folder);
  }
  if (format->read == read_yolo && most < pictures->len)
    cli_say ("Taken as empty, as YOLO does: %u pictures without a file in %s", pictures->len - most,
        folder);
  return TRUE;
}

static gboolean
pair_with_path (const GPtrArray *pictures, const char *path, gboolean boxes, GPtrArray *annotations,
    GArray *pairs, GError **error)
{
  return path_is_folder (path) ? pair_with_folder (pictures, path, boxes, annotations, pairs, error)
                               : pair_with_one_file (pictures, path, annotations, pairs, error);
}

static gboolean
check_one_kind (const LabelOptions *options, const GArray *pairs, GError **error)
{
  for (guint i = 1; i < pairs->len; i++)
    if (!g_array_index (pairs, Pair, i).annotation != !g_array_index (pairs, Pair, 0).annotation)
      return bad_data (error, "%s holds both masks and shapes: give one of its folders",
          label_options_path (options));
  return TRUE;
}

static gboolean
pair_with_export (
    const LabelOptions *options, GPtrArray *annotations, GArray *pairs, GError **error)
{
  g_autoptr (GArray) parts = export_parts (options, error);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; parts && i < parts->len; i++) {
    const ExportPart *part = &g_array_index (parts, ExportPart, i);
    g_autoptr (GPtrArray) pictures = g_ptr_array_new ();

    /* Splits may share pictures. */
    for (guint p = 0; p < part->pictures->len; p++)
      if (g_hash_table_add (seen, part->pictures->pdata[p]))
        g_ptr_array_add (pictures, part->pictures->pdata[p]);
    if (pictures->len &&
        !pair_with_path (pictures, part->labels, options->boxes != NULL, annotations, pairs, error))
      return FALSE;
  }
  return parts && check_one_kind (options, pairs, error);
}

static gboolean
is_users_picture (const char *path)
{
  return path_is_picture (path) && !stamp_exists (path);
}

/* A folder of labels mirrors the sub-folders; one file has the labels of them all. */
static gboolean
pair_with_tree (const LabelOptions *options, GPtrArray *annotations, GArray *pairs, GError **error)
{
  const char *path = label_options_path (options);
  gboolean boxes = options->boxes != NULL, is_mirrored = path_is_folder (path);
  g_autoptr (GPtrArray) tree = list_tree (options->images, &path, 1);
  g_autoptr (GPtrArray) all = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < tree->len; i++) {
    g_autofree char *folder = g_build_filename (options->images, tree->pdata[i], NULL);
    g_autofree char *labels = g_build_filename (path, tree->pdata[i], NULL);
    g_autoptr (GError) failure = NULL;
    g_autoptr (GPtrArray) pictures = list_folder (folder, is_users_picture, &failure);

    if (pictures && !is_mirrored)
      g_ptr_array_extend_and_steal (all, g_steal_pointer (&pictures));
    else if (pictures && pictures->len)
      pair_with_folder (pictures, labels, boxes, annotations, pairs, &failure);
    if (failure)
      cli_fail ("%s is left out: %s", folder, failure->message);
  }
  return is_mirrored ? check_one_kind (options, pairs, error)
                     : pair_with_one_file (all, path, annotations, pairs, error);
}

GArray *
pair_labels (const LabelOptions *options, GPtrArray *annotations, GError **error)
{
  const char *path = label_options_path (options);
  gboolean boxes = options->boxes != NULL;
  g_autoptr (GArray) pairs = g_array_new (FALSE, FALSE, sizeof (Pair));

  g_array_set_clear_func (pairs, pair_clear);
  if (options->recursive)
    return pair_with_tree (options, annotations, pairs, error) ? g_steal_pointer (&pairs) : NULL;
  if (path_is_export (path) && !has_labels_itself (path, options->images, boxes))
    return pair_with_export (options, annotations, pairs, error) ? g_steal_pointer (&pairs) : NULL;

  g_autoptr (GPtrArray) pictures = list_pictures (options->images, error);

  if (pictures && pair_with_path (pictures, path, boxes, annotations, pairs, error))
    return g_steal_pointer (&pairs);
  return NULL;
}
