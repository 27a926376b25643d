#include "labels/export.h"

#include "cli/cli.h"
#include "labels/text.h"
#include "pictures/listing.h"

#include <gio/gio.h>

/* Within the top folder; * stands for a split's name. The first that fits is taken. */
static const struct {
  const char *pictures, *labels;
  gboolean only_masks;
} layouts[] = {
  { "*/images", "*/labels" }, /* Roboflow's YOLO */
  { "images/*", "labels/*" }, /* Ultralytics */
  { "images/*", "annotations/instances_*.json" }, /* CVAT's COCO */
  { "obj_*_data", "obj_*_data" }, /* Darknet */
  { "JPEGImages", "SegmentationClass", TRUE }, /* Pascal VOC and CVAT */
  { "JPEGImages", "Annotations" }, { "images", "labels" }, { "images", "annotations" },
  { "*", "*" }, /* Roboflow's other formats */
};

static const struct {
  const char *name;
  Split split;
} split_names[] = {
  { "train", SPLIT_TRAIN },
  { "Train", SPLIT_TRAIN },
  { "default", SPLIT_TRAIN },
  { "val", SPLIT_VALIDATION },
  { "valid", SPLIT_VALIDATION },
  { "Validation", SPLIT_VALIDATION },
  { "test", SPLIT_TEST },
  { "Test", SPLIT_TEST },
};

static void
part_clear (gpointer data)
{
  ExportPart *part = data;

  g_free (part->folder);
  g_free (part->labels);
  g_ptr_array_unref (part->pictures);
}

static GArray *
parts_new (void)
{
  GArray *parts = g_array_new (FALSE, FALSE, sizeof (ExportPart));

  g_array_set_clear_func (parts, part_clear);
  return parts;
}

static ExportPart *
find_or_add_part (GArray *parts, Split split, const char *folder, const char *labels)
{
  for (guint i = 0; i < parts->len; i++) {
    ExportPart *part = &g_array_index (parts, ExportPart, i);

    if (part->split == split && g_str_equal (part->folder, folder))
      return part;
  }
  g_array_append_val (parts,
      ((ExportPart){
          split, g_strdup (folder), g_ptr_array_new_with_free_func (g_free), g_strdup (labels) }));
  return &g_array_index (parts, ExportPart, parts->len - 1);
}

static gboolean
exists (const char *path)
{
  return g_file_test (path, G_FILE_TEST_EXISTS);
}

static gboolean
is_real_folder (const char *path)
{
  return path_is_folder (path) && !g_file_test (path, G_FILE_TEST_IS_SYMLINK);
}

/* With its sub-folders, where the labels mirror them. */
static void
add_folder (GArray *parts, Split split, const char *folder, const char *labels)
{
  g_autoptr (GPtrArray) pictures = list_folder (folder, path_is_picture, NULL);
  g_autoptr (GPtrArray) inner = list_folder (folder, is_real_folder, NULL);

  if ((pictures && pictures->len) || !inner || inner->len == 0) {
    ExportPart *part = find_or_add_part (parts, split, folder, labels);

    if (pictures)
      g_ptr_array_extend_and_steal (part->pictures, g_steal_pointer (&pictures));
  }
  for (guint i = 0; inner && i < inner->len && !g_str_equal (folder, labels); i++) {
    g_autofree char *name = g_path_get_basename (inner->pdata[i]);
    g_autofree char *mirror = g_build_filename (labels, name, NULL);

    add_folder (parts, split, inner->pdata[i], path_is_folder (labels) ? mirror : labels);
  }
}

static char *
path_of_split (const char *top, const char *pattern, const char *name)
{
  g_autoptr (GString) inner = g_string_new (pattern);

  g_string_replace (inner, "*", name, 1);
  return g_build_filename (top, inner->str, NULL);
}

static void
add_by_layout (GArray *parts, const char *top, gboolean boxes)
{
  for (guint i = 0; i < G_N_ELEMENTS (layouts) && parts->len == 0; i++) {
    guint n_names = strchr (layouts[i].labels, '*') ? G_N_ELEMENTS (split_names) : 1;

    for (guint n = 0; n < n_names && !(boxes && layouts[i].only_masks); n++) {
      g_autofree char *folder = path_of_split (top, layouts[i].pictures, split_names[n].name);
      g_autofree char *labels = path_of_split (top, layouts[i].labels, split_names[n].name);

      if (exists (labels))
        add_folder (parts, split_names[n].split, folder, labels);
    }
  }
}

/* Exports are moved after they are written, and Roboflow starts its paths with a needless "../",
 * so the longest ending of @entry that exists in the top folder is meant. */
static char *
locate (const DataYaml *yaml, const char *top, const char *entry)
{
  g_autofree char *slashed = g_strdelimit (g_strdup (entry), "\\", '/');
  g_autofree char *rooted = yaml->root && !g_path_is_absolute (slashed)
      ? g_build_filename (yaml->root, slashed, NULL)
      : g_strdup (slashed);
  gsize shortest = strrchr (slashed, '/') ? strlen (strrchr (slashed, '/')) : 1;

  for (const char *ending = rooted; ending; ending = strchr (ending, '/')) {
    ending += strspn (ending, "/");

    g_autofree char *path = g_build_filename (top, ending, NULL);

    if (*ending != '.' && strlen (ending) >= shortest && exists (path))
      return g_steal_pointer (&path);
  }

  g_autofree char *as_written =
      g_path_is_absolute (rooted) ? g_strdup (rooted) : g_build_filename (top, rooted, NULL);

  return exists (as_written) ? g_steal_pointer (&as_written) : NULL;
}

/* As Ultralytics does: the last folder named "images" becomes "labels". */
static char *
labels_of_folder (const char *folder)
{
  g_auto (GStrv) names = g_strsplit (folder, "/", -1);

  for (int i = (int) g_strv_length (names) - 1; i >= 0; i--)
    if (g_str_equal (names[i], "images")) {
      memcpy (names[i], "labels", strlen (names[i]));
      break;
    }
  return g_strjoinv ("/", names);
}

static void
add_listed (GArray *parts, Split split, const DataYaml *yaml, const char *top, const char *list)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *text = text_load (list, &error);
  g_auto (GStrv) lines = g_strsplit (text ? text : "", "\n", -1);
  const char *missing = NULL;
  gboolean has_any = FALSE;

  for (char **line = lines; *line; line++) {
    char *picture = *g_strstrip (*line) ? locate (yaml, top, *line) : NULL;

    if (!picture) {
      missing = **line ? *line : missing;
      continue;
    }

    g_autofree char *folder = g_path_get_dirname (picture), *labels = labels_of_folder (folder);

    g_ptr_array_add (find_or_add_part (parts, split, folder, labels)->pictures, picture);
    has_any = TRUE;
  }
  if (error)
    cli_fail ("%s: %s", list, error->message);
  else if (missing && has_any)
    cli_fail ("%s: It lists pictures that are missing, such as %s", list, missing);
}

static void
add_by_yaml (GArray *parts, const char *top, const DataYaml *yaml)
{
  for (Split split = 0; split < N_SPLITS; split++)
    for (guint i = 0; i < yaml->splits[split]->len; i++) {
      g_autofree char *path = locate (yaml, top, yaml->splits[split]->pdata[i]);
      g_autofree char *labels = path ? labels_of_folder (path) : NULL;

      if (path && !path_is_folder (path))
        add_listed (parts, split, yaml, top, path);
      else if (path && exists (labels))
        add_folder (parts, split, path, labels);
    }
}

gboolean
path_is_export (const char *path)
{
  g_autofree char *yaml = data_yaml_find (path);
  g_autoptr (GArray) parts = parts_new ();

  if (!yaml)
    add_by_layout (parts, path, FALSE);
  return yaml || parts->len;
}

static gboolean
lies_within (const char *folder, const char *outer)
{
  g_autoptr (GFile) file = g_file_new_for_path (folder), other = g_file_new_for_path (outer);

  return g_file_equal (file, other) || g_file_has_prefix (file, other);
}

/* Training and scoring each take one split, so that a model is not scored on what it learnt. */
static void
keep_one_split (GArray *parts, const LabelOptions *options)
{
  static const char *const titles[N_SPLITS] = { "training", "validation", "test" };
  static const Split orders[][N_SPLITS] = {
    [LABELS_TO_TRAIN] = { SPLIT_TRAIN, SPLIT_VALIDATION, SPLIT_TEST },
    [LABELS_TO_SCORE] = { SPLIT_VALIDATION, SPLIT_TEST, SPLIT_TRAIN },
  };
  const Split *chosen = orders[options->use];
  guint present = 0;

  for (guint i = 0; i < parts->len; i++)
    present |= 1u << g_array_index (parts, ExportPart, i).split;
  while (!(present & 1u << *chosen))
    chosen++;
  for (guint i = parts->len; i--;)
    if (g_array_index (parts, ExportPart, i).split != *chosen)
      g_array_remove_index (parts, i);
  if (present != 1u << *chosen)
    cli_say ("Taking the %s pictures of %s; give --images a split's folder to choose another",
        titles[*chosen], label_options_path (options));
}

/* Pictures that lie outside the export can only be given to its one set of labels. */
static gboolean
use_own_pictures (GArray *parts, const LabelOptions *options, GError **error)
{
  ExportPart *part = &g_array_index (parts, ExportPart, 0);
  GPtrArray *pictures = list_pictures (options->images, error);

  if (!pictures)
    return FALSE;
  g_ptr_array_unref (part->pictures);
  part->pictures = pictures;
  return parts->len == 1 ||
      bad_data (error, "%s has several sets of labels: give the one for %s, such as %s",
          label_options_path (options), options->images, part->labels);
}

static gboolean
is_asked_for (const ExportPart *part, const LabelOptions *options)
{
  return part->pictures->len && lies_within (part->folder, options->images);
}

static gboolean
choose_parts (GArray *parts, const LabelOptions *options, GError **error)
{
  gboolean has_any = FALSE;

  for (guint i = 0; i < parts->len; i++)
    has_any |= is_asked_for (&g_array_index (parts, ExportPart, i), options);
  if (!has_any)
    return use_own_pictures (parts, options, error);
  for (guint i = parts->len; i--;)
    if (!is_asked_for (&g_array_index (parts, ExportPart, i), options))
      g_array_remove_index (parts, i);
  if (options->use != LABELS_ALL)
    keep_one_split (parts, options);
  return TRUE;
}

GArray *
export_parts (const LabelOptions *options, GError **error)
{
  const char *path = label_options_path (options);
  g_autofree char *file = data_yaml_find (path);
  g_autofree char *top = path_is_folder (path) ? g_strdup (path) : g_path_get_dirname (path);
  g_autoptr (DataYaml) yaml = file ? data_yaml_load (file, error) : NULL;
  g_autoptr (GArray) parts = parts_new ();

  if (file && !yaml)
    return NULL;
  if (yaml)
    add_by_yaml (parts, top, yaml);
  add_by_layout (parts, top, options->boxes != NULL);
  if (parts->len == 0) {
    bad_data (error, "%s has no folder of %s", top, options->boxes ? "boxes" : "labels");
    return NULL;
  }
  return choose_parts (parts, options, error) ? g_steal_pointer (&parts) : NULL;
}
