#include "labels/data-yaml.h"

#include "cli/cli.h"
#include "labels/text.h"
#include "pictures/listing.h"

#include <yaml.h>

/* libyaml's time grows with the square of the nesting. */
#define MAX_BYTES (256 << 10)

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (yaml_document_t, yaml_document_delete)

static const char *
scalar (yaml_document_t *document, int index)
{
  const yaml_node_t *node = yaml_document_get_node (document, index);

  return node->type == YAML_SCALAR_NODE ? (const char *) node->data.scalar.value : NULL;
}

/* From one string, or a list of them. */
static gboolean
read_strings (yaml_document_t *document, int index, GPtrArray *strings)
{
  const yaml_node_t *node = yaml_document_get_node (document, index);
  const char *text = scalar (document, index);

  if (text && *text)
    g_ptr_array_add (strings, g_strdup (text));
  if (node->type != YAML_SEQUENCE_NODE)
    return text != NULL;
  for (int *item = node->data.sequence.items.start; item < node->data.sequence.items.top; item++) {
    if (!scalar (document, *item))
      return FALSE;
    g_ptr_array_add (strings, g_strdup (scalar (document, *item)));
  }
  return TRUE;
}

/* From a list, or a map from numbers in any order. */
static gboolean
read_names (yaml_document_t *document, int index, GPtrArray *names)
{
  const yaml_node_t *node = yaml_document_get_node (document, index);

  if (node->type != YAML_MAPPING_NODE)
    return read_strings (document, index, names);
  for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
       pair < node->data.mapping.pairs.top; pair++) {
    const char *key = scalar (document, pair->key), *name = scalar (document, pair->value);
    guint64 number;

    if (!key || !name || !g_ascii_string_to_unsigned (key, 10, 0, G_MAXUINT16, &number, NULL))
      return FALSE;
    g_ptr_array_set_size (names, MAX (names->len, number + 1));
    if (names->pdata[number])
      return FALSE;
    names->pdata[number] = *name ? g_strdup (name) : NULL;
  }
  return TRUE;
}

static gboolean
read_entry (yaml_document_t *document, const char *key, int value, DataYaml *yaml)
{
  static const char *const split_keys[N_SPLITS] = { "train", "val", "test" };

  for (Split split = 0; split < N_SPLITS; split++)
    if (!g_strcmp0 (key, split_keys[split]))
      return read_strings (document, value, yaml->splits[split]);
  if (!g_strcmp0 (key, "path") && !yaml->root)
    yaml->root = g_strdup (scalar (document, value));
  yaml->has_key_points |= !g_strcmp0 (key, "kpt_shape");
  return g_strcmp0 (key, "names") ||
      (yaml->names->len == 0 && read_names (document, value, yaml->names));
}

static gboolean
read_document (const char *text, DataYaml *yaml, GError **error)
{
  g_auto (yaml_parser_t) parser = { 0 };
  g_auto (yaml_document_t) document = { 0 };

  if (strlen (text) > MAX_BYTES)
    return bad_data (error, "It is over the limit of %d kB", MAX_BYTES >> 10);
  yaml_parser_initialize (&parser);
  yaml_parser_set_input_string (&parser, (const guchar *) text, strlen (text));
  if (!yaml_parser_load (&parser, &document))
    return bad_data (error, "Bad YAML: line %" G_GSIZE_FORMAT ": %s", parser.problem_mark.line + 1,
        parser.problem);

  const yaml_node_t *root = yaml_document_get_root_node (&document);

  if (!root || root->type != YAML_MAPPING_NODE)
    return bad_data (error, "It has no entries such as \"names:\"");
  for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
       pair < root->data.mapping.pairs.top; pair++)
    if (!read_entry (&document, scalar (&document, pair->key), pair->value, yaml))
      return bad_data (error, "Its \"%s\" is not one plain list", scalar (&document, pair->key));
  return TRUE;
}

DataYaml *
data_yaml_parse (const char *text, GError **error)
{
  g_autoptr (DataYaml) yaml = g_new0 (DataYaml, 1);

  yaml->names = g_ptr_array_new_with_free_func (g_free);
  for (Split split = 0; split < N_SPLITS; split++)
    yaml->splits[split] = g_ptr_array_new_with_free_func (g_free);
  return read_document (text, yaml, error) ? g_steal_pointer (&yaml) : NULL;
}

DataYaml *
data_yaml_load (const char *path, GError **error)
{
  g_autofree char *text = text_load (path, error);
  DataYaml *yaml = text ? data_yaml_parse (text, error) : NULL;

  if (yaml)
    yaml->file = g_strdup (path);
  else
    g_prefix_error (error, "%s: ", path);
  return yaml;
}

void
data_yaml_free (DataYaml *yaml)
{
  for (Split split = 0; split < N_SPLITS; split++)
    g_ptr_array_unref (yaml->splits[split]);
  g_ptr_array_unref (yaml->names);
  g_free (yaml->root);
  g_free (yaml->file);
  g_free (yaml);
}

char *
data_yaml_find (const char *path)
{
  static const char *const names[] = { "data.yaml", "data.yml", "dataset.yaml", NULL };

  if (path_has_extension (path, "yaml") || path_has_extension (path, "yml"))
    return g_strdup (path);
  return find_in_folder (path, names);
}
