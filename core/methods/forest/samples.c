#include "methods/forest/samples.h"

#include "learn/forest/cascade-kernels.h"
#include "learn/forest/views.h"

#include <string.h>

enum {
  SAMPLES_PER_VIEW = 6 * AGS_BLOCK,
};

typedef struct {
  const AgsTraining *training;
  const AgsCascade *cascade;
  const AgsPass *pass;
  guint32 seed;
  GArray *order; /* of the examples */
  AgsPassSamples *samples;
} Job;

typedef struct {
  int x, y;
  float inverse_chance;
} Pick;

static int
head_of (const AgsPass *pass, int index)
{
  return g_array_index (pass->heads, AgsHeadTrees, index).head;
}

/* Adds how useful each pixel is to a head: most where its score is wrong or unsure, and
 * nothing where it is settled or unlabelled. Returns the sum of what was added. */
static guint64
rate_pixels (AgsContext *context, const Job *job, const AgsView *view, AgsMaps *maps, int head,
    AgsPlane *ratings)
{
  const AgsPass *pass = job->pass;
  const AgsPlane *target = ags_maps_score (maps, pass->level, AGS_HEAD_TARGET);
  g_autoptr (AgsPlane) truth = ags_view_truth (context, view, pass->level, head);
  g_autoptr (AgsPlane) belief =
      ags_score_to_probability (context, ags_maps_score (maps, pass->level, head));
  /* Without a prior or a pass, the best guess is that targets are rare; of classes there is none.
   */
  guint8 trust = job->cascade->passes->len > 1 || job->cascade->backbone.target_prior != AGS_NO_MAP
      ? 255
      : 0,
         low = pass->low, high = pass->high;
  guint16 least = trust ? 3 : 16, guessed = head < AGS_HEAD_FIRST_CLASS ? G_MAXUINT16 : 0;
  guint64 total = 0;

  for (int y = 0, width = truth->width; y < truth->height; y++) {
    const guint8 *goal = ags_plane_channel_row (truth, y, AGS_TRUTH_GOAL);
    const guint8 *weight = ags_plane_channel_row (truth, y, AGS_TRUTH_WEIGHT);
    const guint8 *score = ags_plane_row (target, y), *p = ags_plane_row (belief, y);
    guint16 *rating = ags_plane_row (ratings, y);
    guint32 sum = 0;

    for (int x = 0; x < width; x++) {
      guint8 believed = p[x] & trust, doubt = MIN (believed, 255 - believed);
      guint8 error = MAX (goal[x], believed) - MIN (goal[x], believed);
      guint16 counts = (score[x] >= low) & (score[x] <= high) & (weight[x] > 0);
      guint16 added = (guint16) (((error + doubt) & guessed) + least) & -counts;

      rating[x] += added;
      sum += added;
    }
    total += sum;
  }
  return total;
}

/* Systematic sampling, in reading order. */
static int
pick_pixels (const AgsPlane *ratings, guint64 total, GRand *random, Pick *picks)
{
  gint64 step = total / SAMPLES_PER_VIEW + 1, left = step * g_rand_double (random);
  int n = 0;

  for (int y = 0; y < ratings->height; y++) {
    const guint16 *rating = ags_plane_row (ratings, y);

    for (int x = 0, width = ratings->width; x < width; x++) {
      left -= rating[x];
      if (left < 0) {
        picks[n++] = (Pick){ x, y, MAX ((float) step / rating[x], 1) };
        left += (step - 1 - left) / step * step;
      }
    }
  }
  return n;
}

static int
choose_pixels (AgsContext *context, const Job *job, const AgsView *view, AgsMaps *maps,
    GRand *random, Pick *picks)
{
  const AgsPlane *shape = ags_maps_score (maps, job->pass->level, AGS_HEAD_TARGET);
  g_autoptr (AgsPlane) ratings =
      ags_plane_new_zeroed (context, AGS_U16, shape->width, shape->height);
  guint64 total = 0;

  for (int h = 0; h < job->samples->n_heads; h++)
    if (h == 0 || head_of (job->pass, h) == AGS_HEAD_CENTRE)
      total += rate_pixels (context, job, view, maps, head_of (job->pass, h), ratings);
  return pick_pixels (ratings, total, random, picks);
}

static void
copy_features (
    AgsContext *context, const Job *job, AgsMaps *maps, const Pick *picks, int n_picks, gsize first)
{
  const AgsBlocks *features = &job->samples->features;
  gsize n_features = features->n_features;
  ags_autofree AgsBoundFeature *bound = ags_pass_bind (context, job->pass, maps);
  ags_autofree guint8 *block = ags_alloc (context, n_features * AGS_BLOCK);
  ptrdiff_t stride = ags_maps_score (maps, job->pass->level, AGS_HEAD_TARGET)->stride, filled = -1;

  for (int i = 0; i < n_picks; i++) {
    ptrdiff_t offset = picks[i].y * stride + picks[i].x / AGS_BLOCK * AGS_BLOCK;
    gsize lane = (first + i) % AGS_BLOCK;
    guint8 *to = features->blocks + (first + i - lane) * n_features + lane;
    const guint8 *from = block + picks[i].x % AGS_BLOCK;

    if (offset != filled)
      AGS_CALL (
          ags_block_fill, block, bound, n_features, (ptrdiff_t[]){ offset, offset + AGS_RUN }, 1);
    filled = offset;
    for (gsize f = 0; f < n_features; f++)
      to[f * AGS_BLOCK] = from[f * AGS_BLOCK];
  }
}

/* A mistake costs a picture's IoU more, the less target it has. An exponent of -1 would suit mean
 * IoU alone, and 0 the pooled F1. */
static float
picture_weight (const AgsExample *example)
{
  return example->boxes ? 1 : pow (example->target_share + 0.01, -0.7);
}

static void
sample_view (AgsContext *context, const Job *job, int index)
{
  const AgsTraining *training = job->training;
  int chosen = g_array_index (job->order, int, index % job->order->len), level = job->pass->level;
  const AgsExample *example = &training->examples[chosen];
  g_autoptr (GRand) random = g_rand_new_with_seed (job->seed + index);
  g_auto (AgsView) view = ags_view_draw (
      context, example, training->working_size, job->cascade->objects.usual_size, random);
  g_autoptr (AgsMaps) maps =
      ags_maps_new (context, view.rgb, job->cascade->n_heads, &job->cascade->backbone);
  gsize first = (gsize) index * SAMPLES_PER_VIEW;
  Pick picks[SAMPLES_PER_VIEW];

  job->samples->held_out_of[index] = training->held_out_of[chosen];
  ags_cascade_run (
      context, job->cascade, 0, job->cascade->passes->len - 1, training->held_out_of[chosen], maps);

  int n_picks = choose_pixels (context, job, &view, maps, random, picks);

  for (int h = 0; h < job->samples->n_heads; h++) {
    g_autoptr (AgsPlane) truth = ags_view_truth (context, &view, level, head_of (job->pass, h));
    const AgsPlane *prior = ags_maps_score (maps, level, head_of (job->pass, h));
    const AgsGoals *goals = &job->samples->heads[h];
    float scale = picture_weight (example) / 255;

    for (int i = 0; i < n_picks; i++) {
      const guint8 *at = (const guint8 *) ags_plane_row (truth, picks[i].y) + picks[i].x;
      int weight = at[AGS_TRUTH_WEIGHT * truth->stride];

      goals->values[first + i] = MIN (255 * at[AGS_TRUTH_GOAL] / MAX (weight, 1), 255);
      goals->weights[first + i] = weight * scale * picks[i].inverse_chance;
      goals->priors[first + i] = prior->data[picks[i].y * prior->stride + picks[i].x];
    }
  }
  copy_features (context, job, maps, picks, n_picks, first);
}

static void
sample_views (gpointer data, int begin, int end)
{
  g_autoptr (AgsContext) context = ags_context_new (1);

  for (int index = begin; index < end; index++) {
    sample_view (context, data, index);
    ags_context_trim (context);
  }
}

AgsPassSamples *
ags_pass_samples_new (const AgsTraining *training, const AgsCascade *cascade, int n_views)
{
  const AgsPass *pass = cascade->passes->pdata[cascade->passes->len - 1];
  AgsPassSamples *samples = g_new (AgsPassSamples, 1);
  gsize n = (gsize) n_views * SAMPLES_PER_VIEW;
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (int));

  for (int i = 0; i < training->n_examples; i++)
    if (cascade->n_members > 1 || training->held_out_of[i] < 0)
      g_array_insert_val (order, g_rand_int_range (training->random, 0, order->len + 1), i);

  samples->features = (AgsBlocks){ pass->features->len, n / AGS_BLOCK,
    ags_alloc0 (training->context, n * pass->features->len) };
  samples->n_views = n_views;
  samples->held_out_of = g_new (int, n_views);
  samples->n_heads = pass->heads->len;
  samples->heads = g_new (AgsGoals, samples->n_heads);
  for (int h = 0; h < samples->n_heads; h++)
    samples->heads[h] = (AgsGoals){ g_malloc0 (n), g_malloc0 (n), g_new0 (float, n) };

  /* Views have their own seeds and their own samples, so any division among threads will do. */
  ags_parallel_for (training->context, n_views,
      n_views / ags_context_get_threads (training->context) + 1, sample_views,
      &(Job){ training, cascade, pass, g_rand_int (training->random), order, samples });
  return samples;
}

void
ags_pass_samples_free (AgsPassSamples *samples)
{
  for (int h = 0; h < samples->n_heads; h++) {
    g_free (samples->heads[h].values);
    g_free (samples->heads[h].priors);
    g_free (samples->heads[h].weights);
  }
  g_free (samples->heads);
  g_free (samples->held_out_of);
  ags_free (samples->features.blocks);
  g_free (samples);
}

float *
ags_pass_samples_weights (const AgsPassSamples *samples, int head, int member)
{
  gsize view_size = SAMPLES_PER_VIEW * sizeof (float);
  float *weights = g_memdup2 (samples->heads[head].weights, samples->n_views * view_size);

  for (int view = 0; view < samples->n_views; view++)
    if (samples->held_out_of[view] == member)
      memset (weights + (gsize) view * SAMPLES_PER_VIEW, 0, view_size);
  return weights;
}
