#include "labels/names.h"

#include "cli/cli.h"
#include "labels/data-yaml.h"
#include "labels/raster.h"
#include "labels/text.h"

Names *
names_new (void)
{
  Names *names = g_new0 (Names, 1);

  names->names = g_ptr_array_new_with_free_func (g_free);
  names->keys = g_array_new (FALSE, FALSE, sizeof (guint32));
  return names;
}

void
names_free (Names *names)
{
  g_free (names->file);
  g_ptr_array_unref (names->names);
  g_array_unref (names->keys);
  g_free (names);
}

void
names_read_list (Names *names, const char *text, const char *separator)
{
  g_auto (GStrv) words = g_strsplit (text, separator, -1);

  for (char **word = words; *word; word++)
    if (*g_strstrip (*word))
      g_ptr_array_add (names->names, g_strdup (*word));
}

static gboolean
read_map_line (Names *names, const GRegex *pattern, const char *line)
{
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match (pattern, line, 0, &match))
    return FALSE;

  g_auto (GStrv) parts = g_match_info_fetch_all (match);
  gboolean has_colour = *parts[1] != '\0';
  guint64 values[3] = { 0 };

  for (int i = 0; i < (has_colour ? 3 : 1); i++)
    if (!g_ascii_string_to_unsigned (parts[has_colour ? 2 + i : 5], 10, 0, 255, &values[i], NULL))
      return FALSE;

  guint32 key = has_colour ? key_of_colour (values[0], values[1], values[2]) : values[0];

  g_ptr_array_add (names->names, g_strstrip (g_strdup (parts[has_colour ? 1 : 6])));
  g_array_append_val (names->keys, key);
  return TRUE;
}

gboolean
names_read_label_map (Names *names, const char *text, GError **error)
{
  g_autoptr (GRegex) pattern = g_regex_new (
      "^(?:(.+?): *(\\d+) *, *(\\d+) *, *(\\d+) *(?::.*)?|(\\d+) *, *(.+))$", G_REGEX_RAW, 0, NULL);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  for (int i = 0; lines[i]; i++) {
    const char *line = g_strstrip (lines[i]);

    if (*line && *line != '#' && !g_str_has_prefix (line, "Pixel Value") &&
        !read_map_line (names, pattern, line))
      return bad_data (error, "Line %d is neither NAME:RED,GREEN,BLUE:: nor NUMBER,NAME", i + 1);
  }
  return TRUE;
}

static gboolean
load_yaml (Names *names, GError **error)
{
  g_autoptr (DataYaml) yaml = data_yaml_load (names->file, error);

  if (!yaml)
    return FALSE;
  g_ptr_array_unref (names->names);
  names->names = g_ptr_array_ref (yaml->names);
  names->is_yaml = TRUE;
  names->has_key_points = yaml->has_key_points;
  return TRUE;
}

static gboolean
load_text (Names *names, gboolean is_map, GError **error)
{
  g_autofree char *text = text_load (names->file, error);

  if (text && !is_map)
    names_read_list (names, text, "\n");
  if (text && (!is_map || names_read_label_map (names, text, error)))
    return TRUE;
  g_prefix_error (error, "%s: ", names->file);
  return FALSE;
}

/* Leaves names->file NULL if @folder has no such file. */
static gboolean
load_from (Names *names, const char *folder, gboolean for_masks, GError **error)
{
  static const char *const maps[] = { "labelmap.txt", "_classes.csv", NULL };
  static const char *const lists[] = { "classes.txt", "class_names.txt", "obj.names",
    "_darknet.labels", NULL };

  if ((names->file = for_masks ? find_in_folder (folder, maps) : data_yaml_find (folder)))
    return for_masks ? load_text (names, TRUE, error) : load_yaml (names, error);
  names->file = find_in_folder (folder, lists);
  return !names->file || load_text (names, FALSE, error);
}

/* The top of a YOLO export is up to two folders above its labels, and that of masks one. */
Names *
names_find (const LabelOptions *options, const char *folder, gboolean for_masks, GError **error)
{
  g_autoptr (Names) names = names_new ();
  g_autofree char *above = g_build_filename (folder, "..", NULL);
  g_autofree char *top = g_build_filename (above, "..", NULL);
  const char *places[] = { label_options_path (options), folder, above, for_masks ? NULL : top,
    NULL };

  for (const char **place = places; *place && !names->file; place++)
    if (!load_from (names, *place, for_masks, error))
      return NULL;
  return g_steal_pointer (&names);
}
