#include "cli/cli.h"
#include "labels/json-labels.h"

typedef struct {
  GPtrArray *annotations;
  GHashTable *pictures, *categories; /* from an id to its Annotation, and to its name */
} Coco;

typedef gboolean (*EntryReader) (Coco *coco, JsonNode *entry, GError **error);

static gboolean
add_by_id (GHashTable *table, JsonNode *entry, gpointer value, GError **error)
{
  char *id = node_to_text (node_member (entry, "id"));

  if (!id)
    return bad_data (error, "it has no id");
  return g_hash_table_insert (table, id, value) || bad_data (error, "its id is used twice");
}

static gpointer
find_by_id (GHashTable *table, JsonNode *entry, const char *member, GError **error)
{
  g_autofree char *id = node_to_text (node_member (entry, member));
  gpointer value = id ? g_hash_table_lookup (table, id) : NULL;

  if (!value)
    bad_data (error, "its %s is %s", member, id ? "not listed in the file" : "missing");
  return value;
}

static gboolean
read_image (Coco *coco, JsonNode *entry, GError **error)
{
  const char *name = node_string (node_member (entry, "file_name"));

  if (!name)
    return bad_data (error, "it has no file_name");

  Annotation *annotation = annotations_add (coco->annotations, name);

  annotation->width = node_side (node_member (entry, "width"));
  annotation->height = node_side (node_member (entry, "height"));
  return add_by_id (coco->pictures, entry, annotation, error);
}

static gboolean
read_category (Coco *coco, JsonNode *entry, GError **error)
{
  g_autofree char *name = node_to_text (node_member (entry, "name"));

  if (!name)
    return bad_data (error, "it has no name");
  return add_by_id (coco->categories, entry, (gpointer) g_intern_string (name), error);
}

/* Each length is signed, five bits to a character from '0' up, low bits first, with a sixth bit
 * that says more follow. From the fourth on it is the difference from the last but one. */
static gboolean
unpack_lengths (const char *text, GArray *lengths)
{
  while (*text) {
    gint64 value = 0;
    int shift = 0, code;

    do {
      code = *text++ - '0';
      if (code < 0 || code > 63 || shift > 35)
        return FALSE;
      value |= (gint64) (code & 31) << shift;
      shift += 5;
    } while (code & 32);
    if (code & 16)
      value -= (gint64) 1 << shift;

    double length =
        value + (lengths->len > 2 ? g_array_index (lengths, double, lengths->len - 2) : 0);

    g_array_append_val (lengths, length);
  }
  return TRUE;
}

static gboolean
read_runs (JsonNode *segmentation, Annotation *annotation, Shape *shape, GError **error)
{
  JsonNode *counts = node_member (segmentation, "counts");
  JsonArray *size = node_array (node_member (segmentation, "size"));
  double total = 0;

  if (!size || json_array_get_length (size) != 2)
    return bad_data (error, "its run-length mask has no size");

  int height = node_side (json_array_get_element (size, 0));
  int width = node_side (json_array_get_element (size, 1));

  if (!annotation->width || !annotation->height) {
    annotation->width = width;
    annotation->height = height;
  }
  if (!width || !height || width != annotation->width || height != annotation->height)
    return bad_data (error, "its run-length mask is %dx%d, and its picture %dx%d", width, height,
        annotation->width, annotation->height);
  if (node_string (counts) ? !unpack_lengths (node_string (counts), shape->numbers)
                           : !node_collect_numbers (counts, shape->numbers))
    return bad_data (error, "its run lengths cannot be read");
  for (guint i = 0; i < shape->numbers->len; i++) {
    double length = g_array_index (shape->numbers, double, i);

    total += length < 0 ? INFINITY : length;
  }
  return total <= (double) width * height || bad_data (error, "its runs overflow the picture");
}

/* A list of rings, each a list of x and y; some tools write one ring without the outer list. */
static gboolean
read_rings (JsonNode *segmentation, Shape *shape, GError **error)
{
  JsonArray *rings = node_array (segmentation);
  gboolean is_nested = node_array (json_array_get_element (rings, 0)) != NULL;

  for (guint i = 0; i < (is_nested ? json_array_get_length (rings) : 1); i++) {
    JsonNode *ring = is_nested ? json_array_get_element (rings, i) : segmentation;
    guint before = shape->numbers->len;

    if (!node_collect_numbers (ring, shape->numbers) || shape->numbers->len % 2)
      return bad_data (error, "its polygon is not pairs of numbers");
    if (shape->numbers->len > before)
      shape_add_point (shape, NAN, NAN);
  }
  return TRUE;
}

static gboolean
read_annotation (Coco *coco, JsonNode *entry, GError **error)
{
  Annotation *annotation = find_by_id (coco->pictures, entry, "image_id", error);
  const char *name = annotation ? find_by_id (coco->categories, entry, "category_id", error) : NULL;

  if (!name)
    return FALSE;

  JsonNode *segmentation = node_member (entry, "segmentation");
  Shape *shape = annotation_add (annotation, SHAPE_POLYGON, name);
  JsonNode *crowd = node_member (entry, "iscrowd");

  shape->is_ignored = node_side (crowd) ||
      (crowd && json_node_get_value_type (crowd) == G_TYPE_BOOLEAN &&
          json_node_get_boolean (crowd));
  if (node_member (segmentation, "counts")) {
    shape->kind = SHAPE_COLUMN_RUNS;
    return read_runs (segmentation, annotation, shape, error);
  }
  if (node_array (segmentation) && json_array_get_length (node_array (segmentation)) &&
      !read_rings (segmentation, shape, error))
    return FALSE;
  if (shape->numbers->len)
    return TRUE;

  shape->kind = SHAPE_BOX;
  if (!node_collect_numbers (node_member (entry, "bbox"), shape->numbers) ||
      shape->numbers->len != 4)
    return bad_data (error, "it has neither a segmentation nor a bbox of four numbers");
  for (int axis = 0; axis < 2; axis++)
    g_array_index (shape->numbers, double, axis + 2) +=
        g_array_index (shape->numbers, double, axis);
  return TRUE;
}

static gboolean
read_list (Coco *coco, JsonNode *root, const char *name, EntryReader read, GError **error)
{
  JsonArray *list = node_array (node_member (root, name));

  if (!list)
    return bad_data (error, "It has no list of \"%s\"", name);
  for (guint i = 0; i < json_array_get_length (list); i++)
    if (!read (coco, json_array_get_element (list, i), error)) {
      g_prefix_error (error, "Entry %u of \"%s\": ", i + 1, name);
      return FALSE;
    }
  return TRUE;
}

gboolean
read_coco (JsonNode *root, GPtrArray *annotations, GError **error)
{
  g_autoptr (GHashTable) pictures = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) categories = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Coco coco = { annotations, pictures, categories };

  return read_list (&coco, root, "images", read_image, error) &&
      read_list (&coco, root, "categories", read_category, error) &&
      read_list (&coco, root, "annotations", read_annotation, error);
}
