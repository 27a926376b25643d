#include "learn/forest/maps-kernels.h"

#include <agriseg/analysis.h>

#include <math.h>
#include <string.h>

enum {
  UNSET = -1,
  REFERENCE_LEVEL = 2,
  PIXELS_PER_PIECE = 1 << 16,
};

/* Of a prior's log-odds, in 16ths. The trees can then overrule what the network is sure of. */
#define PRIOR_WEIGHT 10

struct _AgsMaps {
  AgsContext *context;
  int width, height, n_heads;
  const AgsBackbone *backbone;
  AgsTensor *tensors[AGS_MAX_BACKBONE_TENSORS];
  AgsPlane *rgb[AGS_N_LEVELS];
  AgsPlane *planes[AGS_N_LEVELS][AGS_N_CHANNELS][AGS_N_BLURS];
  AgsPlane *(*scores)[AGS_N_LEVELS];
  int score_levels[AGS_HEAD_FIRST_CLASS + AGS_MAX_CLASSES]; /* at which each was last set */
  gboolean has_foliage;
  int foliage[AGS_N_COLOURS];
};

double
ags_score_as_probability (int score)
{
  return 1 / (1 + exp ((double) (AGS_SCORE_EVEN - score) / AGS_SCORE_PER_LOGIT));
}

int
ags_score_from_probability (double probability)
{
  double score = AGS_SCORE_EVEN + AGS_SCORE_PER_LOGIT * log (probability / (1 - probability));

  return lround (CLAMP (score, 0, 255));
}

static void
forget_channels (AgsMaps *maps, AgsChannel first, AgsChannel end)
{
  for (int level = 0; level < AGS_N_LEVELS; level++)
    for (int channel = first; channel < (int) end; channel++)
      for (int blur = 0; blur < AGS_N_BLURS; blur++)
        g_clear_pointer (&maps->planes[level][channel][blur], ags_plane_unref);
}

static void
forget_score (AgsMaps *maps, int head)
{
  for (int level = 0; level < AGS_N_LEVELS; level++)
    g_clear_pointer (&maps->scores[head][level], ags_plane_unref);
}

void
ags_maps_free (AgsMaps *maps)
{
  forget_channels (maps, 0, AGS_N_CHANNELS);
  for (int i = 0; i < AGS_MAX_BACKBONE_TENSORS; i++)
    ags_tensor_free (maps->tensors[i]);
  for (int head = 0; head < maps->n_heads; head++)
    forget_score (maps, head);
  for (int level = 0; level < AGS_N_LEVELS; level++)
    g_clear_pointer (&maps->rgb[level], ags_plane_unref);
  ags_free (maps->scores);
  ags_free (maps);
}

static int
at_level (int size, int level)
{
  return ((size - 1) >> level) + 1;
}

/* The side borders lie in the margins that every plane's rows have. */
AgsPlane *
ags_maps_new_plane (const AgsMaps *maps, int level)
{
  AgsPlane *plane = ags_plane_new (maps->context, AGS_U8, at_level (maps->width, level),
      at_level (maps->height, level) + 2 * AGS_MAP_BORDER);

  plane->data += AGS_MAP_BORDER * plane->stride;
  plane->height -= 2 * AGS_MAP_BORDER;
  return plane;
}

static void
fill_border (AgsPlane *plane)
{
  int width = plane->width, last = plane->height - 1;
  guint8 *left = plane->data - AGS_MAP_BORDER;
  ptrdiff_t stride = plane->stride;

  for (int y = 0; y <= last; y++) {
    guint8 *row = plane->data + y * stride;

    memset (row - AGS_MAP_BORDER, row[0], AGS_MAP_BORDER);
    memset (row + width, row[width - 1], AGS_MAP_BORDER);
  }
  for (int y = 1; y <= AGS_MAP_BORDER; y++) {
    memcpy (left - y * stride, left, width + 2 * AGS_MAP_BORDER);
    memcpy (left + (last + y) * stride, left + last * stride, width + 2 * AGS_MAP_BORDER);
  }
}

static void
run_filter (AgsContext *context, AgsRangeFunc kernel, AgsMapFilter *filter)
{
  const AgsPlane *out = filter->out[0];

  ags_parallel_for (context, out->height, PIXELS_PER_PIECE / out->width + 1, kernel, filter);
}

/* Makes @count maps, and returns the first. */
static AgsPlane *
filter_maps (AgsMaps *maps, int level, AgsRangeFunc kernel, AgsMapFilter *filter, int count)
{
  for (int i = 0; i < count; i++)
    filter->out[i] = ags_maps_new_plane (maps, level);
  run_filter (maps->context, kernel, filter);
  for (int i = 0; i < count; i++)
    fill_border (filter->out[i]);
  return filter->out[0];
}

#define FILTER(maps, level, kernel, plane, amount) \
  filter_maps ( \
      maps, level, AGS_CHOOSE (kernel), &(AgsMapFilter){ { plane }, .argument = (amount) }, 1)

AgsPlane *
ags_score_to_probability (AgsContext *context, const AgsPlane *score)
{
  AgsMapFilter filter = { { score }, { ags_plane_new_like (context, score) } };

  run_filter (context, AGS_CHOOSE (ags_map_probability), &filter);
  return filter.out[0];
}

AgsPlane *
ags_plane_halve (AgsContext *context, const AgsPlane *plane)
{
  AgsPlane *half = ags_plane_new_channels (
      context, AGS_U8, at_level (plane->width, 1), at_level (plane->height, 1), plane->channels);

  run_filter (context, AGS_CHOOSE (ags_map_halve), &(AgsMapFilter){ { plane }, { half } });
  return half;
}

const AgsPlane *
ags_maps_score (AgsMaps *maps, int level, int head)
{
  AgsPlane **scores = maps->scores[head];
  int known = maps->score_levels[head];

  if (scores[level])
    return scores[level];
  if (known == UNSET && head == AGS_HEAD_CENTRE)
    return ags_maps_score (maps, level, AGS_HEAD_TARGET);
  if (known == UNSET) {
    AgsPlane *even = scores[level] = ags_maps_new_plane (maps, level);

    for (int y = 0; y < even->height; y++)
      memset (ags_plane_row (even, y), AGS_SCORE_EVEN, even->width);
    fill_border (even);
  } else if (known > level) {
    scores[level] = FILTER (maps, level, ags_map_double, ags_maps_score (maps, level + 1, head), 0);
  } else {
    scores[level] = FILTER (maps, level, ags_map_halve, ags_maps_score (maps, level - 1, head), 0);
  }
  return scores[level];
}

void
ags_maps_take_score (AgsMaps *maps, int level, int head, AgsPlane *score)
{
  forget_channels (maps, AGS_CHANNEL_SCORE, AGS_CHANNEL_NETWORK);
  forget_score (maps, head);
  fill_border (score);
  maps->scores[head][level] = score;
  maps->score_levels[head] = level;
}

static const AgsPlane *
rgb_at (AgsMaps *maps, int level)
{
  if (!maps->rgb[level])
    maps->rgb[level] = ags_plane_halve (maps->context, rgb_at (maps, level - 1));
  return maps->rgb[level];
}

/* A filter whose first inputs are @count channels in a row. */
static AgsMapFilter
reading (AgsMaps *maps, int level, AgsChannel first, int count, int blur)
{
  AgsMapFilter filter = { 0 };

  for (int i = 0; i < count; i++)
    filter.in[i] = ags_maps_get (maps, level, first + i, blur);
  return filter;
}

/* The mean of a colour channel, in which a pixel counts by how green it is. */
static int
foliage_colour (AgsMaps *maps, int colour)
{
  if (maps->has_foliage)
    return maps->foliage[colour];

  const AgsPlane *planes[AGS_N_COLOURS];
  gint64 sums[AGS_N_COLOURS] = { 0 }, total = 0;

  for (int c = 0; c < AGS_N_COLOURS; c++)
    planes[c] = ags_maps_get (maps, REFERENCE_LEVEL, c, 0);
  for (int y = 0; y < planes[0]->height; y++) {
    for (ptrdiff_t x = 0, i = y * planes[0]->stride; x < planes[0]->width; x++, i++) {
      int greenness = 128 - planes[AGS_CHANNEL_REDNESS]->data[i];
      int weight = 1 + CLAMP (greenness, 0, 16) * 4;

      total += weight;
      for (int c = 0; c < AGS_N_COLOURS; c++)
        sums[c] += weight * planes[c]->data[i];
    }
  }
  for (int c = 0; c < AGS_N_COLOURS; c++)
    maps->foliage[c] = (sums[c] + total / 2) / total;
  maps->has_foliage = TRUE;
  return maps->foliage[colour];
}

static AgsPlane *
colour_likeness (AgsMaps *maps, int level)
{
  enum {
    N_BINS = 1 << 13,
    EMPTY_PIXELS = 2
  };
  AgsMapFilter colours = reading (maps, level, 0, 3, 0);
  const AgsPlane *probability = ags_maps_get (maps, level, AGS_CHANNEL_PROBABILITY, 0);
  int width = probability->width, height = probability->height;
  g_autoptr (AgsPlane) bins = ags_plane_new (maps->context, AGS_U16, width, height);
  ags_autofree struct {
    float sum, count;
  } *tally = ags_alloc0 (maps->context, N_BINS * sizeof *tally);
  AgsPlane *likeness = ags_maps_new_plane (maps, level);
  guint8 means[N_BINS];

  for (int y = 0; y < height; y++) {
    const guint8 *l = ags_plane_row (colours.in[0], y), *a = ags_plane_row (colours.in[1], y);
    const guint8 *b = ags_plane_row (colours.in[2], y), *p = ags_plane_row (probability, y);
    guint16 *bin = ags_plane_row (bins, y);

    for (int x = 0; x < width; x++)
      bin[x] = l[x] >> 5 << 10 | a[x] >> 3 << 5 | b[x] >> 3;
    for (int x = 0; x < width; x++) {
      tally[bin[x]].sum += p[x];
      tally[bin[x]].count++;
    }
  }
  for (int i = 0; i < N_BINS; i++)
    means[i] = sqrtf (255 * tally[i].sum / (tally[i].count + EMPTY_PIXELS));
  for (int y = 0; y < height; y++) {
    const guint16 *bin = ags_plane_row (bins, y);
    guint8 *out = ags_plane_row (likeness, y);

    for (int x = 0; x < width; x++)
      out[x] = means[bin[x]];
  }
  fill_border (likeness);
  return likeness;
}

static int
best_score (AgsMaps *maps, int level)
{
  const AgsPlane *score = ags_maps_get (maps, level, AGS_CHANNEL_SCORE, 1);
  guint8 best = 0;

  for (int y = 0; y < score->height; y++) {
    const guint8 *row = ags_plane_row (score, y);

    for (int x = 0; x < score->width; x++)
      best = MAX (best, row[x]);
  }
  return best;
}

static AgsPlane *
from_scores (AgsMaps *maps, int level, AgsChannel channel)
{
  const AgsPlane *score = ags_maps_score (
      maps, level, channel == AGS_CHANNEL_CENTRE ? AGS_HEAD_CENTRE : AGS_HEAD_TARGET);

  int known = maps->score_levels[AGS_HEAD_TARGET];

  switch (channel) {
    case AGS_CHANNEL_PROBABILITY:
      if (known != UNSET && known < level)
        return FILTER (maps, level, ags_map_halve, ags_maps_get (maps, level - 1, channel, 0), 0);
      return FILTER (maps, level, ags_map_probability, score, 0);
    case AGS_CHANNEL_LIKENESS:
      return colour_likeness (maps, level);
    case AGS_CHANNEL_BELOW_BEST:
      return FILTER (maps, level, ags_map_add, score, 224 - best_score (maps, level));
    default:
      return ags_plane_ref (score);
  }
}

static AgsPlane *
from_network (AgsMaps *maps, int level, AgsChannel channel)
{
  int map = channel - AGS_CHANNEL_NETWORK, own = ags_backbone_map_level (maps->backbone, map);

  if (own > level)
    return FILTER (maps, level, ags_map_double, ags_maps_get (maps, level + 1, channel, 0), 0);
  if (own < level)
    return FILTER (maps, level, ags_map_halve, ags_maps_get (maps, level - 1, channel, 0), 0);

  g_autoptr (AgsPlane) bare = ags_backbone_map (maps->context, maps->backbone, maps->tensors, map);
  AgsPlane *plane = ags_maps_new_plane (maps, level);

  for (int y = 0; y < plane->height; y++)
    memcpy (ags_plane_row (plane, y), ags_plane_row (bare, y), plane->width);
  fill_border (plane);
  return plane;
}

/* A texture channel as measured at level @from, averaged down to @level. */
static AgsPlane *
pooled (AgsMaps *maps, int level, int from, AgsChannel texture)
{
  if (level == from)
    return ags_plane_ref (ags_maps_get (maps, level, texture, 0));

  AgsChannel finer = level - 1 == from ? texture : texture - AGS_CHANNEL_EDGE + AGS_CHANNEL_FINEST;

  return FILTER (maps, level, ags_map_halve, ags_maps_get (maps, level - 1, finer, 0), 0);
}

/* Makes the channels from @first to before @end, which one kernel yields together. */
static void
make_family (AgsMaps *maps, int level, AgsRangeFunc kernel, AgsChannel first, AgsChannel end)
{
  AgsMapFilter filter =
      first == 0 ? (AgsMapFilter){ { rgb_at (maps, level) } } : reading (maps, level, 0, 3, 0);

  filter_maps (maps, level, kernel, &filter, end - first);
  for (AgsChannel channel = first; channel < end; channel++)
    maps->planes[level][channel][0] = filter.out[channel - first];
}

static AgsPlane *
make_channel (AgsMaps *maps, int level, AgsChannel channel)
{
  if (channel >= AGS_CHANNEL_NETWORK)
    return from_network (maps, level, channel);
  if (channel >= AGS_CHANNEL_SCORE)
    return from_scores (maps, level, channel);
  if (channel == AGS_CHANNEL_COHERENCE) {
    AgsMapFilter filter = reading (maps, level,
        AGS_CHANNEL_FINER + AGS_CHANNEL_ORIENTED - AGS_CHANNEL_EDGE, AGS_N_DIRECTIONS, 1);

    return filter_maps (maps, level, AGS_CHOOSE (ags_map_coherence), &filter, 1);
  }
  if (channel >= AGS_CHANNEL_FINEST)
    return pooled (maps, level, 0, channel - AGS_CHANNEL_FINEST + AGS_CHANNEL_EDGE);
  if (channel >= AGS_CHANNEL_FINER)
    return pooled (maps, level, MAX (level - 1, 0), channel - AGS_CHANNEL_FINER + AGS_CHANNEL_EDGE);
  if (channel >= AGS_CHANNEL_RELATIVE && channel < AGS_CHANNEL_EDGE) {
    int colour = channel - AGS_CHANNEL_RELATIVE;

    return FILTER (maps, level, ags_map_add, ags_maps_get (maps, level, colour, 0),
        128 - foliage_colour (maps, colour));
  }
  if (channel >= AGS_CHANNEL_ORIENTED)
    make_family (
        maps, level, AGS_CHOOSE (ags_map_directions), AGS_CHANNEL_ORIENTED, AGS_CHANNEL_FINER);
  else if (channel >= AGS_CHANNEL_EDGE)
    make_family (
        maps, level, AGS_CHOOSE (ags_map_strengths), AGS_CHANNEL_EDGE, AGS_CHANNEL_ORIENTED);
  else
    make_family (maps, level, AGS_CHOOSE (ags_map_colours), 0, AGS_N_COLOURS);
  return maps->planes[level][channel][0];
}

static AgsPlane *
make_blur (AgsMaps *maps, int level, AgsChannel channel, int blur)
{
  const AgsPlane *sharper = ags_maps_get (maps, level, channel, blur - 1);
  int step = 1 << (blur - 1);

  if (channel != AGS_CHANNEL_GUIDED)
    return FILTER (maps, level, ags_map_blur, sharper, step);

  AgsMapFilter filter = reading (maps, level, 0, 3, 0);

  filter.in[3] = sharper;
  filter.argument = step;
  return filter_maps (maps, level, AGS_CHOOSE (ags_map_guided_blur), &filter, 1);
}

const AgsPlane *
ags_maps_get (AgsMaps *maps, int level, AgsChannel channel, int blur)
{
  AgsPlane **plane = &maps->planes[level][channel][blur];

  if (!*plane)
    *plane = blur ? make_blur (maps, level, channel, blur) : make_channel (maps, level, channel);
  return *plane;
}

static void
set_prior (AgsMaps *maps, int head, int map)
{
  if (map == AGS_NO_MAP)
    return;

  int level = ags_backbone_map_level (maps->backbone, map);
  const AgsPlane *logits = ags_maps_get (maps, level, AGS_CHANNEL_NETWORK + map, 0);
  AgsPlane *score = ags_maps_new_plane (maps, level);

  for (int y = 0, width = score->width; y < score->height; y++) {
    const guint8 *logit = ags_plane_row (logits, y);
    guint8 *restrict row = ags_plane_row (score, y);

    for (int x = 0; x < width; x++)
      row[x] = (logit[x] * PRIOR_WEIGHT + AGS_SCORE_EVEN * (16 - PRIOR_WEIGHT) + 8) >> 4;
  }
  ags_maps_take_score (maps, level, head, score);
}

AgsMaps *
ags_maps_new (AgsContext *context, const AgsPlane *rgb, int n_heads, const AgsBackbone *backbone)
{
  AgsMaps *maps = ags_new0 (context, AgsMaps, 1);

  maps->context = context;
  maps->width = rgb->width;
  maps->height = rgb->height;
  maps->n_heads = n_heads;
  maps->backbone = backbone;
  maps->rgb[0] = ags_plane_ref (rgb);
  maps->scores = ags_alloc0 (context, n_heads * sizeof *maps->scores);
  for (int head = 0; head < n_heads; head++)
    maps->score_levels[head] = UNSET;
  if (backbone->network) {
    ags_backbone_run (context, backbone, rgb_at (maps, backbone->level), maps->tensors);
    set_prior (maps, AGS_HEAD_TARGET, backbone->target_prior);
    set_prior (maps, AGS_HEAD_LEAF, backbone->leaf_prior);
  }
  return maps;
}
