#include "learn/forest/pool.h"

#include <math.h>
#include <string.h>

/* Of the features. The rest are differences of two maps at the pixel itself. */
#define PLAIN_SHARE 0.25
#define ROUNDNESS_SHARE 0.08
#define RING_SHARE 0.3
#define DISPLACED_SHARE 0.15

typedef struct {
  GRand *random;
  int level;
  const AgsBackbone *backbone;
  gboolean refines;
} Pool;

static int
below (const Pool *pool, int end)
{
  return g_rand_int_range (pool->random, 0, end);
}

/* A refining pass has many pixels, and leaves the wide view to those before it. */
static int
n_blurs (const Pool *pool)
{
  return pool->refines ? 3 : AGS_N_BLURS;
}

/* Directions cancel in a wide blur, which would only cost time. */
static gboolean
is_directed (AgsChannel channel)
{
  return channel >= AGS_CHANNEL_ORIENTED && channel < AGS_CHANNEL_FINEST &&
      (channel < AGS_CHANNEL_FINER || channel >= AGS_CHANNEL_FINER + 3);
}

/* Enlarging a hundred coarse maps to a fine level would take more time and memory than all else. */
static gboolean
is_affordable (const Pool *pool, int map)
{
  return pool->level >= pool->backbone->level + 2 ||
      map < ags_backbone_count_results (pool->backbone) ||
      ags_backbone_map_level (pool->backbone, map) <= MAX (pool->level, pool->backbone->level) + 1;
}

static gboolean
is_useful (const Pool *pool, AgsChannel channel)
{
  if (channel >= AGS_CHANNEL_NETWORK)
    return is_affordable (pool, channel - AGS_CHANNEL_NETWORK);
  if (pool->refines)
    return channel < AGS_CHANNEL_ORIENTED || channel >= AGS_CHANNEL_SCORE;
  return pool->level > 1 || channel < AGS_CHANNEL_FINEST || channel >= AGS_CHANNEL_COHERENCE;
}

/* Each group of channels is equally likely, which favours colours and scores. */
static AgsChannel
draw_channel (const Pool *pool)
{
  const AgsChannel groups[][2] = {
    { 0, AGS_N_COLOURS },
    { 0, AGS_N_COLOURS },
    { 0, AGS_CHANNEL_EDGE },
    { AGS_CHANNEL_EDGE, AGS_CHANNEL_ORIENTED },
    { AGS_CHANNEL_FINER, AGS_CHANNEL_FINER + 3 },
    { AGS_CHANNEL_EDGE, AGS_CHANNEL_SCORE },
    { AGS_CHANNEL_SCORE, AGS_CHANNEL_LIKENESS },
    { AGS_CHANNEL_SCORE, AGS_CHANNEL_NETWORK },
    { AGS_CHANNEL_LIKENESS, AGS_CHANNEL_NETWORK },
    { AGS_CHANNEL_NETWORK, AGS_CHANNEL_NETWORK + ags_backbone_count_results (pool->backbone) },
    { AGS_CHANNEL_NETWORK, AGS_CHANNEL_NETWORK + ags_backbone_count_maps (pool->backbone) },
  };

  for (;;) {
    const AgsChannel *group = groups[below (pool, G_N_ELEMENTS (groups))];

    if (group[0] == group[1])
      continue;

    AgsChannel channel = group[0] + below (pool, group[1] - group[0]);

    if (is_useful (pool, channel))
      return channel;
  }
}

/* Even on a scale of octaves, and further for wider blurs. */
static int
draw_reach (const Pool *pool, int blur)
{
  double reach = exp2 (blur * 0.7 + g_rand_double (pool->random) * 2.5);

  return MIN (reach, AGS_MAP_BORDER);
}

static AgsProbe
draw_probe (const Pool *pool, AgsChannel channel, gboolean displaced)
{
  AgsProbe probe = { channel,
    below (pool,
        is_directed (channel) || channel >= AGS_CHANNEL_NETWORK ? 3 : n_blurs (pool) - displaced) };

  if (displaced) {
    int reach = draw_reach (pool, probe.blur);

    probe.dx = below (pool, 2 * reach + 1) - reach;
    probe.dy = below (pool, 2 * reach + 1) - reach;
  }
  return probe;
}

static AgsFeature
draw_ring (const Pool *pool, AgsFeatureShape shape, AgsChannel channel)
{
  AgsFeature feature = { shape, FALSE, { channel, below (pool, MIN (n_blurs (pool) - 1, 3)) } };

  feature.probe.dx = draw_reach (pool, feature.probe.blur);
  return feature;
}

static AgsFeature
draw_feature (const Pool *pool)
{
  AgsChannel channel = draw_channel (pool);
  AgsFeature feature = { AGS_SHAPE_POINT, FALSE, draw_probe (pool, channel, FALSE) };
  double kind = g_rand_double (pool->random);

  if ((kind -= PLAIN_SHARE) < 0)
    return feature;
  if ((kind -= ROUNDNESS_SHARE) < 0 && !pool->refines) {
    if (below (pool, 2))
      return draw_ring (pool, AGS_SHAPE_RADIAL_SLOPE, AGS_CHANNEL_SLOPE);
    return draw_ring (pool, AGS_SHAPE_ROUNDNESS,
        AGS_CHANNEL_ORIENTED + below (pool, 2) * (AGS_CHANNEL_FINER - AGS_CHANNEL_EDGE));
  }
  if ((kind -= RING_SHARE) < 0) {
    feature = draw_ring (pool, AGS_SHAPE_RING_MEAN + below (pool, 5), channel);
    feature.subtracts = below (pool, 2);
  } else if ((kind -= DISPLACED_SHARE) < 0) {
    feature.probe = draw_probe (pool, channel, TRUE);
    feature.subtracts = below (pool, 3) > 0;
  } else {
    feature.subtracts = TRUE;
    if (below (pool, 3) == 0) {
      /* Two channels at one blur, for boundaries that are oblique to both. */
      feature.subtracted = feature.probe;
      feature.subtracted.channel = draw_channel (pool);
      return feature;
    }
  }
  if (feature.subtracts)
    feature.subtracted = (AgsProbe){ channel, below (pool, MAX (feature.probe.blur, 1) + 1) };
  return feature;
}

static int
compare_features (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (AgsFeature));
}

void
ags_pass_draw_features (
    AgsPass *pass, int count, const AgsBackbone *backbone, gboolean refines, GRand *random)
{
  Pool pool = { random, pass->level, backbone, refines };
  AgsChannel end_channel = AGS_CHANNEL_NETWORK + ags_backbone_count_maps (backbone);

  /* Every colour, score and map of the network is there as it is. */
  for (AgsChannel channel = 0; channel < end_channel; channel++)
    if (channel < AGS_CHANNEL_ORIENTED || channel >= AGS_CHANNEL_SCORE)
      if (is_useful (&pool, channel))
        g_array_append_val (pass->features, ((AgsFeature){ .probe = { channel } }));

  for (int tries = 0; (int) pass->features->len < count && tries < 20 * count; tries++) {
    AgsFeature feature = draw_feature (&pool);
    gboolean is_new = memcmp (&feature.probe, &feature.subtracted, sizeof (AgsProbe)) != 0;

    for (guint f = 0; f < pass->features->len && is_new; f++)
      is_new = compare_features (&feature, &g_array_index (pass->features, AgsFeature, f)) != 0;
    if (is_new)
      g_array_append_val (pass->features, feature);
  }
  /* Like shapes together keep the branches of ags_block_fill () predictable. */
  g_array_sort (pass->features, compare_features);
}

void
ags_pass_prune (AgsPass *pass)
{
  g_autoptr (GPtrArray) tests = g_ptr_array_new ();
  gboolean used[AGS_MAX_FEATURES] = { 0 };
  guint16 numbers[AGS_MAX_FEATURES];
  AgsFeature *features = (AgsFeature *) pass->features->data;
  guint kept = 0;

  for (guint h = 0; h < pass->heads->len; h++) {
    GArray *trees = g_array_index (pass->heads, AgsHeadTrees, h).trees;

    for (guint t = 0; t < trees->len; t++)
      for (int d = 0; d < AGS_TREE_DEPTH; d++)
        g_ptr_array_add (tests, &g_array_index (trees, AgsTree, t).features[d]);
  }
  for (guint i = 0; i < tests->len; i++)
    used[*(guint16 *) tests->pdata[i]] = TRUE;
  for (guint f = 0; f < pass->features->len; f++) {
    numbers[f] = kept;
    if (used[f])
      features[kept++] = features[f];
  }
  g_array_set_size (pass->features, kept);
  for (guint i = 0; i < tests->len; i++)
    *(guint16 *) tests->pdata[i] = numbers[*(guint16 *) tests->pdata[i]];
}
