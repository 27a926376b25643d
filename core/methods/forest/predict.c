#include "methods/forest/forest-model.h"

#include "image/blur.h"
#include "image/resize.h"

#define VOTE_SIGMA 3.0

double
ags_forest_probability (const AgsForest *forest, int evidence)
{
  return forest->cascade ? ags_score_as_probability (evidence) : evidence / 255.0;
}

static double
threshold_of (const AgsQuery *query)
{
  const AgsForestParams *params = &query->params;

  return params->threshold >= 0 ? params->threshold : query->forest->thresholds[params->smooth];
}

static double
frame_size (const AgsQuery *query)
{
  return sqrt ((double) query->full_width * query->full_height);
}

/* A larger frame may show the same scene in more pixels, or more of the scene. For labels the first
 * is the rule. For objects it is nearer the second, as coarser scales cost little to add. */
static double
first_scale (const AgsQuery *query)
{
  const AgsForest *forest = query->forest;
  int asked = query->params.analysis_size;

  if (asked > 0)
    return MIN ((double) asked / MAX (query->frame->width, query->frame->height), 1);
  if (asked == 0 || forest->working_size == 0)
    return 1;

  double size = frame_size (query);
  double scale = forest->working_size /
      (forest->finds_objects ? pow (size, 0.25) * pow (forest->trained_size, 0.75) : size);

  /* Resampling softens fine texture, so it is not done for a small gain. */
  return fabs (log2 (scale)) < 0.15 ? 1 : MIN (scale, AGS_MAX_ENLARGEMENT);
}

static AgsPlane *
picture_at (const AgsQuery *query, double scale)
{
  const AgsFrame *frame = query->frame;

  return ags_frame_to_rgb (query->context, frame, MAX (lround (frame->width * scale), 1),
      MAX (lround (frame->height * scale), 1));
}

static AgsPrediction
predict_by_vote (const AgsQuery *query)
{
  const AgsForest *forest = query->forest;
  g_autoptr (AgsPlane) rgb = picture_at (query, first_scale (query));
  AgsPrediction prediction = { .cut = MAX (lround (255 * threshold_of (query)), 1) };

  if (forest->n_classes > 1)
    prediction.classes = ags_plane_new (query->context, AGS_U8, rgb->width, rgb->height);

  g_autoptr (AgsPlane) shares = ags_bagging_vote (query->context, forest->bagging,
      forest->n_classes, rgb, threshold_of (query), prediction.classes);

  prediction.evidence =
      ags_plane_blur (query->context, shares, query->params.smooth ? VOTE_SIGMA : 0);
  prediction.probability = ags_plane_ref (prediction.evidence);
  return prediction;
}

AgsMaps *
ags_forest_run_cascade (const AgsQuery *query, double scale)
{
  const AgsCascade *cascade = query->forest->cascade;
  g_autoptr (AgsPlane) rgb = picture_at (query, scale);
  AgsMaps *maps = ags_maps_new (query->context, rgb, cascade->n_heads, &cascade->backbone);

  ags_cascade_run (query->context, cascade, 0, cascade->passes->len, query->member, maps);
  return maps;
}

static AgsPlane *
likeliest_classes (AgsContext *context, AgsMaps *maps, int n_classes)
{
  const AgsPlane *target = ags_maps_score (maps, 0, AGS_HEAD_TARGET);
  g_autoptr (AgsPlane) best = ags_plane_new_zeroed (context, AGS_U8, target->width, target->height);
  AgsPlane *classes = ags_plane_new_like (context, best);

  for (int c = 0; c < n_classes; c++) {
    const AgsPlane *scores = ags_maps_score (maps, 0, AGS_HEAD_FIRST_CLASS + c);

    for (int y = 0, width = best->width; y < best->height; y++) {
      const guint8 *score = ags_plane_row (scores, y);
      guint8 *restrict most = ags_plane_row (best, y), *restrict label = ags_plane_row (classes, y);

      for (int x = 0; x < width; x++) {
        label[x] = score[x] >= most[x] ? c + 1 : label[x];
        most[x] = MAX (most[x], score[x]);
      }
    }
  }
  return classes;
}

static AgsPrediction
predict_by_cascade (const AgsQuery *query)
{
  AgsContext *context = query->context;
  const AgsForest *forest = query->forest;
  g_autoptr (AgsMaps) maps = ags_forest_run_cascade (query, first_scale (query));
  AgsPrediction prediction = { .cut = ags_score_from_probability (threshold_of (query)) };
  const AgsPlane *score = ags_maps_get (maps, 0, AGS_CHANNEL_GUIDED, query->params.smooth);

  prediction.probability = ags_score_to_probability (context, score);
  prediction.evidence = ags_plane_ref (score);
  if (forest->n_classes > 1)
    prediction.classes = likeliest_classes (context, maps, forest->n_classes);
  if (ags_cascade_has_leaf (forest->cascade))
    prediction.leaf = ags_plane_ref (ags_maps_score (maps, 0, AGS_HEAD_LEAF));
  return prediction;
}

AgsPrediction
ags_forest_predict (const AgsQuery *query)
{
  if (query->forest->finds_objects)
    return ags_forest_detect (query, first_scale (query), threshold_of (query));
  return query->forest->cascade ? predict_by_cascade (query) : predict_by_vote (query);
}

void
ags_prediction_clear (AgsPrediction *prediction)
{
  g_clear_pointer (&prediction->evidence, ags_plane_unref);
  g_clear_pointer (&prediction->probability, ags_plane_unref);
  g_clear_pointer (&prediction->classes, ags_plane_unref);
  g_clear_pointer (&prediction->leaf, ags_plane_unref);
  g_clear_pointer (&prediction->instances, ags_plane_unref);
  g_clear_pointer (&prediction->objects, g_array_unref);
}
