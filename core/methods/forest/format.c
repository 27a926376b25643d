/* A forest as a model's payload, and back. Everything that prediction uses as an index, an offset
 * or a size is checked here. A change to what a recipe means needs a new name for it. */
#include "methods/forest/forest-model.h"

#include <string.h>

#define NETWORK_RECIPE "network-1"
#define CASCADE_RECIPE "context-1" /* without a backbone; no longer written */
#define BAGGING_RECIPE "published-1"

/* Recipe, whether it finds objects, working and trained size, the two thresholds, the trees. */
#define PAYLOAD_TYPE "(sbddddv)"
/* Members, and passes: level, low, high, features, and heads with their trees. */
#define CASCADE_TYPE "(ya(yyyaya(qay)))"
/* The network's file, its level, the priors of target and leaf, the defaults, the level and usual
 * size of objects, and the cascade. */
#define NETWORK_TYPE "(ayyyyyyd" CASCADE_TYPE ")"
/* Edges, and the nodes of each tree. */
#define BAGGING_TYPE "(ayaay)"

enum {
  MAX_PASSES = 64,
  MAX_OBJECT_LEVEL = 2,
};

static const AgsObjectScale cascade_recipe_objects = { 2, 56 };

G_STATIC_ASSERT (sizeof (AgsFeature) == 10 && sizeof (AgsTree) == 82 && sizeof (AgsNode) == 4);
G_STATIC_ASSERT (AGS_N_CHANNELS <= 256);

static GVariant *
pack (gconstpointer data, gsize size)
{
  return g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, data, size, 1);
}

static GVariant *
pack_array (GArray *array)
{
  return pack (array->data, (gsize) array->len * g_array_get_element_size (array));
}

/* Fails unless @bytes holds from one to @limit whole elements. */
static gboolean
unpack_array (GVariant *bytes, GArray *array, gsize limit)
{
  gsize size, element = g_array_get_element_size (array);
  gconstpointer data = g_variant_get_fixed_array (bytes, &size, 1);

  if (size == 0 || size % element || size / element > limit)
    return FALSE;
  g_array_append_vals (array, data, size / element);
  return TRUE;
}

static GVariant *
write_cascade (const AgsCascade *cascade)
{
  GVariantBuilder passes, heads;

  g_variant_builder_init (&passes, G_VARIANT_TYPE_ARRAY);
  for (guint p = 0; p < cascade->passes->len; p++) {
    const AgsPass *pass = cascade->passes->pdata[p];

    g_variant_builder_init (&heads, G_VARIANT_TYPE_ARRAY);
    for (guint h = 0; h < pass->heads->len; h++) {
      const AgsHeadTrees *head = &g_array_index (pass->heads, AgsHeadTrees, h);

      g_variant_builder_add (&heads, "(q@ay)", head->head, pack_array (head->trees));
    }
    g_variant_builder_add (&passes, "(yyy@ay@a(qay))", pass->level, pass->low, pass->high,
        pack_array (pass->features), g_variant_builder_end (&heads));
  }
  return g_variant_new ("(y@*)", cascade->n_members, g_variant_builder_end (&passes));
}

static gboolean
probe_is_sound (const AgsCascade *cascade, AgsProbe probe, int n_channels)
{
  return probe.channel + n_channels <=
      AGS_CHANNEL_NETWORK + ags_backbone_count_maps (&cascade->backbone) &&
      probe.blur < AGS_N_BLURS && ABS (probe.dx) <= AGS_MAP_BORDER &&
      ABS (probe.dy) <= AGS_MAP_BORDER;
}

static gboolean
feature_is_sound (const AgsCascade *cascade, const AgsFeature *feature)
{
  return feature->shape < AGS_N_SHAPES &&
      probe_is_sound (
          cascade, feature->probe, feature->shape >= AGS_SHAPE_ROUNDNESS ? AGS_N_DIRECTIONS : 1) &&
      probe_is_sound (cascade, feature->subtracted, 1);
}

static gboolean
read_head (const AgsCascade *cascade, AgsPass *pass, GVariant *variant, int *previous)
{
  g_autoptr (GVariant) bytes = NULL;
  guint16 head;

  g_variant_get (variant, "(q@ay)", &head, &bytes);
  if (head <= *previous || head >= cascade->n_heads)
    return FALSE;
  *previous = head;

  GArray *trees = ags_pass_add_head (pass, head);

  if (!unpack_array (bytes, trees, G_MAXUINT16) || trees->len % cascade->n_members)
    return FALSE;
  for (guint t = 0; t < trees->len; t++)
    for (int d = 0; d < AGS_TREE_DEPTH; d++)
      if (g_array_index (trees, AgsTree, t).features[d] >= pass->features->len)
        return FALSE;
  return TRUE;
}

static gboolean
read_pass (AgsCascade *cascade, GVariant *variant)
{
  g_autoptr (GVariant) features = NULL, heads = NULL;
  guint8 level, low, high;

  g_variant_get (variant, "(yyy@ay@a(qay))", &level, &low, &high, &features, &heads);

  AgsPass *pass = ags_cascade_add_pass (cascade, level);
  gboolean sound =
      level < AGS_N_LEVELS && unpack_array (features, pass->features, AGS_MAX_FEATURES);
  int previous = -1;

  pass->low = low;
  pass->high = high;
  for (guint f = 0; sound && f < pass->features->len; f++)
    sound = feature_is_sound (cascade, &g_array_index (pass->features, AgsFeature, f));
  for (gsize h = 0; sound && h < g_variant_n_children (heads); h++) {
    g_autoptr (GVariant) head = g_variant_get_child_value (heads, h);

    sound = read_head (cascade, pass, head, &previous);
  }
  return sound && pass->heads->len > 0;
}

static gboolean
read_cascade (AgsForest *forest, GVariant *variant, AgsBackbone backbone, AgsObjectScale objects)
{
  g_autoptr (GVariant) passes = NULL;
  guint8 n_members;

  if (!g_variant_is_of_type (variant, G_VARIANT_TYPE (CASCADE_TYPE)))
    return FALSE;
  g_variant_get (variant, "(y@*)", &n_members, &passes);
  forest->cascade = ags_cascade_new (ags_count_heads (forest->n_classes), n_members);
  forest->cascade->backbone = backbone;
  forest->cascade->objects = objects;
  if (backbone.network)
    ags_model_ref (backbone.network);

  gsize n_passes = g_variant_n_children (passes);
  gboolean sound = n_members > 0 && n_passes > 0 && n_passes <= MAX_PASSES;

  for (gsize p = 0; sound && p < n_passes; p++) {
    g_autoptr (GVariant) pass = g_variant_get_child_value (passes, p);

    sound = read_pass (forest->cascade, pass);
  }
  return sound && forest->working_size >= 1;
}

/* False for NAN. */
static gboolean
within (double value, double low, double high)
{
  return value >= low && value <= high;
}

static gboolean
read_bare_cascade (AgsForest *forest, GVariant *variant)
{
  return read_cascade (
      forest, variant, (AgsBackbone){ NULL, 0, AGS_NO_MAP, AGS_NO_MAP }, cascade_recipe_objects);
}

static GVariant *
write_network_cascade (const AgsForest *forest)
{
  const AgsCascade *cascade = forest->cascade;
  AgsBackbone backbone = cascade->backbone;

  return g_variant_new ("(@ayyyyyyd@*)",
      g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, backbone.network->bytes, TRUE),
      backbone.level, backbone.target_prior, backbone.leaf_prior, forest->defaults,
      cascade->objects.level, cascade->objects.usual_size, write_cascade (cascade));
}

static gboolean
prior_is_sound (const AgsForest *forest, int map)
{
  return map == AGS_NO_MAP || (map <= AGS_MAP_PEST && !forest->finds_objects);
}

static gboolean
defaults_are_sound (const AgsForest *forest, int defaults)
{
  return defaults == AGS_DEFAULTS_NONE ||
      (forest->n_classes == 1 &&
          (forest->finds_objects ? defaults == AGS_DEFAULTS_FRUIT : defaults <= AGS_DEFAULTS_PEST));
}

static gboolean
read_network_cascade (AgsForest *forest, GVariant *variant)
{
  g_autoptr (GVariant) file = NULL, cascade = NULL;
  guint8 level, target_prior, leaf_prior, defaults, object_level;
  double usual_size;

  if (!g_variant_is_of_type (variant, G_VARIANT_TYPE (NETWORK_TYPE)))
    return FALSE;
  g_variant_get (variant, "(@ayyyyyyd@*)", &file, &level, &target_prior, &leaf_prior, &defaults,
      &object_level, &usual_size, &cascade);
  forest->defaults = defaults;

  g_autoptr (GBytes) bytes = g_variant_get_data_as_bytes (file);
  g_autoptr (AgsModel) network = ags_model_from_bytes (
      forest->finds_objects ? &ags_fruit_backbone_kind : &ags_lesion_backbone_kind, bytes, NULL);

  return network && level <= AGS_MAX_BACKBONE_LEVEL && prior_is_sound (forest, target_prior) &&
      prior_is_sound (forest, leaf_prior) && defaults_are_sound (forest, defaults) &&
      object_level <= MAX_OBJECT_LEVEL && (!forest->finds_objects || within (usual_size, 4, 256)) &&
      read_cascade (forest, cascade, (AgsBackbone){ network, level, target_prior, leaf_prior },
          (AgsObjectScale){ object_level, usual_size });
}

static GVariant *
write_bagging (const AgsBagging *bagging)
{
  GVariantBuilder trees;

  g_variant_builder_init (&trees, G_VARIANT_TYPE_ARRAY);
  for (guint t = 0; t < bagging->trees->len; t++)
    g_variant_builder_add_value (&trees, pack_array (bagging->trees->pdata[t]));
  return g_variant_new (
      "(@ay@aay)", pack (bagging->edges, sizeof bagging->edges), g_variant_builder_end (&trees));
}

/* Children come after their parent, so every walk ends. */
static gboolean
nodes_are_sound (const GArray *nodes, int n_classes)
{
  for (guint i = 0; i < nodes->len; i++) {
    AgsNode node = g_array_index (nodes, AgsNode, i);

    if (node.feature >= AGS_N_PAPER_FEATURES ||
        (node.first_child ? node.first_child <= i || node.first_child + 1u >= nodes->len
                          : node.value > n_classes))
      return FALSE;
  }
  return TRUE;
}

static gboolean
read_bagging (AgsForest *forest, GVariant *variant)
{
  g_autoptr (GVariant) edges = NULL, trees = NULL;

  if (!g_variant_is_of_type (variant, G_VARIANT_TYPE (BAGGING_TYPE)))
    return FALSE;
  g_variant_get (variant, "(@ay@aay)", &edges, &trees);

  AgsBagging *bagging = forest->bagging = ags_bagging_new ();
  gsize n_trees = g_variant_n_children (trees);
  gboolean sound = g_variant_get_size (edges) == sizeof bagging->edges && n_trees > 0 &&
      n_trees <= AGS_MAX_VOTERS && !forest->finds_objects;

  if (sound)
    memcpy (bagging->edges, g_variant_get_data (edges), sizeof bagging->edges);
  for (gsize t = 0; sound && t < n_trees; t++) {
    g_autoptr (GVariant) bytes = g_variant_get_child_value (trees, t);
    GArray *nodes = g_array_new (FALSE, FALSE, sizeof (AgsNode));

    g_ptr_array_add (bagging->trees, nodes);
    sound =
        unpack_array (bytes, nodes, AGS_MAX_NODES) && nodes_are_sound (nodes, forest->n_classes);
  }
  return sound;
}

GVariant *
ags_forest_to_variant (const AgsForest *forest)
{
  return g_variant_new (PAYLOAD_TYPE, forest->cascade ? NETWORK_RECIPE : BAGGING_RECIPE,
      forest->finds_objects, forest->working_size, forest->trained_size, forest->thresholds[0],
      forest->thresholds[1],
      forest->cascade ? write_network_cascade (forest) : write_bagging (forest->bagging));
}

void
ags_forest_free (AgsForest *forest)
{
  g_clear_pointer (&forest->cascade, ags_cascade_free);
  g_clear_pointer (&forest->bagging, ags_bagging_free);
  g_free (forest);
}

static gpointer
compile (const AgsModel *model, GError **error)
{
  g_autoptr (AgsForest) forest = g_new0 (AgsForest, 1);
  g_autoptr (GVariant) trees = NULL;
  g_autofree char *recipe = NULL;

  forest->n_classes = model->n_classes;
  if (g_variant_is_of_type (model->payload, G_VARIANT_TYPE (PAYLOAD_TYPE))) {
    g_variant_get (model->payload, PAYLOAD_TYPE, &recipe, &forest->finds_objects,
        &forest->working_size, &forest->trained_size, &forest->thresholds[0],
        &forest->thresholds[1], &trees);

    gboolean (*read) (AgsForest *, GVariant *) = g_str_equal (recipe, NETWORK_RECIPE)
        ? read_network_cascade
        : g_str_equal (recipe, CASCADE_RECIPE) ? read_bare_cascade
        : g_str_equal (recipe, BAGGING_RECIPE) ? read_bagging
                                               : NULL;

    if (!read) {
      g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_MODEL,
          "the forest has the recipe \"%s\", which this agriseg does not know: upgrade agriseg",
          recipe);
      return NULL;
    }
    if (within (forest->working_size, 0, AGS_MAX_WORKING_SIZE) &&
        within (forest->trained_size, 1, AGS_MAX_FRAME_SIDE) &&
        within (forest->thresholds[0], 0, 1) && within (forest->thresholds[1], 0, 1) &&
        read (forest, trees))
      return g_steal_pointer (&forest);
  }
  g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_MODEL, "the forest in the model is malformed");
  return NULL;
}

const AgsModelKind ags_forest_kind = { "forest", "agriseg train", compile,
  (GDestroyNotify) ags_forest_free };
