#include "learn/forest/cascade-kernels.h"

#include <string.h>

#define BATCH 32 /* runs that are filled together */

static void
head_clear (gpointer head)
{
  g_array_unref (((AgsHeadTrees *) head)->trees);
}

static void
pass_free (gpointer data)
{
  AgsPass *pass = data;

  g_array_unref (pass->features);
  g_array_unref (pass->heads);
  g_free (pass);
}

AgsCascade *
ags_cascade_new (int n_heads, int n_members)
{
  AgsCascade *cascade = g_new (AgsCascade, 1);

  *cascade = (AgsCascade){ n_heads, n_members, g_ptr_array_new_with_free_func (pass_free),
    { NULL, 0, AGS_NO_MAP, AGS_NO_MAP } };
  return cascade;
}

void
ags_cascade_free (AgsCascade *cascade)
{
  g_ptr_array_unref (cascade->passes);
  g_clear_pointer (&cascade->backbone.network, ags_model_unref);
  g_free (cascade);
}

AgsPass *
ags_cascade_add_pass (AgsCascade *cascade, int level)
{
  AgsPass *pass = g_new (AgsPass, 1);

  *pass = (AgsPass){ level, 0, 255, g_array_new (FALSE, FALSE, sizeof (AgsFeature)),
    g_array_new (FALSE, FALSE, sizeof (AgsHeadTrees)) };
  g_array_set_clear_func (pass->heads, head_clear);
  g_ptr_array_add (cascade->passes, pass);
  return pass;
}

GArray *
ags_pass_add_head (AgsPass *pass, int head)
{
  AgsHeadTrees added = { head, g_array_new (FALSE, FALSE, sizeof (AgsTree)) };

  g_array_append_val (pass->heads, added);
  return added.trees;
}

static const guint8 *
address (AgsMaps *maps, int level, AgsProbe probe)
{
  const AgsPlane *map = ags_maps_get (maps, level, probe.channel, probe.blur);

  return map->data + probe.dy * map->stride + probe.dx;
}

static AgsProbe
ring_point (const AgsFeature *feature, int index)
{
  static const gint8 directions[8][2] = { { 1, 0 }, { 1, 1 }, { 0, 1 }, { -1, 1 }, { -1, 0 },
    { -1, -1 }, { 0, -1 }, { 1, -1 } };
  AgsProbe point = feature->probe;
  int reach = index % 2 ? (point.dx * 181 + 128) / 256 : point.dx;

  point.dx = directions[index][0] * reach;
  point.dy = directions[index][1] * reach;
  if (feature->shape >= AGS_SHAPE_ROUNDNESS)
    point.channel += index % AGS_N_DIRECTIONS;
  return point;
}

AgsBoundFeature *
ags_pass_bind (AgsContext *context, const AgsPass *pass, AgsMaps *maps)
{
  AgsBoundFeature *bound = ags_new (context, AgsBoundFeature, pass->features->len);

  for (guint f = 0; f < pass->features->len; f++) {
    const AgsFeature *feature = &g_array_index (pass->features, AgsFeature, f);

    bound[f].shape = feature->shape;
    bound[f].subtracted =
        feature->subtracts ? address (maps, pass->level, feature->subtracted) : NULL;
    if (feature->shape == AGS_SHAPE_POINT)
      bound[f].points[0] = address (maps, pass->level, feature->probe);
    else
      for (int i = 0; i < 8; i++)
        bound[f].points[i] = address (maps, pass->level, ring_point (feature, i));
  }
  return bound;
}

typedef struct {
  AgsContext *context;
  const AgsPass *pass;
  int n_members, first_member, n_voting;
  const AgsBoundFeature *features;
  const AgsPlane *target;
  AgsPlane **scores; /* of the pass's heads */
} Sweep;

static void
update_block (const Sweep *sweep, const guint8 *block, const ptrdiff_t *runs, int n_runs)
{
  const AgsPass *pass = sweep->pass;
  gint16 sums[AGS_BLOCK];

  for (guint h = 0; h < pass->heads->len; h++) {
    const GArray *trees = g_array_index (pass->heads, AgsHeadTrees, h).trees;
    int share = trees->len / sweep->n_members;

    AGS_CALL (ags_block_sum, sums, block,
        &g_array_index (trees, AgsTree, sweep->first_member * share), sweep->n_voting * share);
    for (int r = 0; r < n_runs; r++)
      AGS_CALL (ags_run_update, sweep->scores[h]->data + runs[r], sums + r * AGS_RUN,
          sweep->n_voting * AGS_LEAF_PER_LOGIT / AGS_SCORE_PER_LOGIT, sweep->target->data + runs[r],
          pass->low, pass->high);
  }
}

/* @runs has room for one more, to make up an odd number. */
static void
update_runs (const Sweep *sweep, guint8 *blocks, ptrdiff_t *runs, int count)
{
  int n_features = sweep->pass->features->len;

  runs[count] = 0;
  AGS_CALL (ags_block_fill, blocks, sweep->features, n_features, runs, (count + 1) / 2);
  for (int r = 0; r < count; r += 2)
    update_block (sweep, blocks + r * n_features * AGS_RUN, runs + r, MIN (count - r, 2));
}

/* Runs start at unsettled pixels, so little is spent on the others. */
static void
sweep_rows (gpointer data, int begin, int end)
{
  const Sweep *sweep = data;
  const AgsPass *pass = sweep->pass;
  const AgsPlane *target = sweep->target;
  ags_autofree guint8 *blocks = ags_alloc (sweep->context, BATCH * pass->features->len * AGS_RUN);
  ptrdiff_t runs[BATCH + 1];
  int count = 0;

  for (int y = begin; y < end; y++) {
    for (int x = 0; x < target->width;) {
      guint64 unsettled = AGS_CALL (
          ags_block_unsettled, target->data + y * target->stride + x, pass->low, pass->high);

      x += unsettled ? __builtin_ctzll (unsettled) : AGS_BLOCK;
      if (!unsettled || x >= target->width)
        continue;
      runs[count++] = y * target->stride + x;
      x += AGS_RUN;
      if (count == BATCH) {
        update_runs (sweep, blocks, runs, count);
        count = 0;
      }
    }
  }
  update_runs (sweep, blocks, runs, count);
}

static void
run_pass (Sweep *sweep, AgsMaps *maps)
{
  const AgsPass *pass = sweep->pass;
  ags_autofree AgsBoundFeature *features = ags_pass_bind (sweep->context, pass, maps);
  ags_autofree AgsPlane **scores = ags_new (sweep->context, AgsPlane *, pass->heads->len);

  for (guint h = 0; h < pass->heads->len; h++) {
    const AgsPlane *before =
        ags_maps_score (maps, pass->level, g_array_index (pass->heads, AgsHeadTrees, h).head);

    scores[h] = ags_maps_new_plane (maps, pass->level);
    memcpy (scores[h]->data, before->data, before->height * before->stride);
  }
  sweep->features = features;
  sweep->scores = scores;
  sweep->target = ags_maps_score (maps, pass->level, AGS_HEAD_TARGET);
  ags_parallel_for (sweep->context, sweep->target->height, 16, sweep_rows, sweep);
  for (guint h = 0; h < pass->heads->len; h++)
    ags_maps_take_score (
        maps, pass->level, g_array_index (pass->heads, AgsHeadTrees, h).head, scores[h]);
}

void
ags_cascade_run (AgsContext *context, const AgsCascade *cascade, guint first, guint end, int member,
    AgsMaps *maps)
{
  Sweep sweep = { context, NULL, cascade->n_members, MAX (member, 0),
    member == AGS_ALL_MEMBERS ? cascade->n_members : 1 };

  for (guint p = first; p < end; p++) {
    sweep.pass = cascade->passes->pdata[p];
    run_pass (&sweep, maps);
  }
}
