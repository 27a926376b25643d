#include "eval/measures.h"

#include <math.h>

/* A picture without a target raises a false alarm when more than this share of it is marked. */
#define FALSE_ALARM_SHARE 0.001

static double
iou (const Score *s)
{
  return ags_counts_iou (s->counts);
}

static double
f1 (const Score *s)
{
  return ags_counts_f1 (s->counts);
}

static double
recall (const Score *s)
{
  return ags_counts_recall (s->counts);
}

static double
precision (const Score *s)
{
  return ags_counts_precision (s->counts);
}

static double
ap50 (const Score *s)
{
  return ags_average_precision (
      (AgsDetection *) s->detections->data, s->detections->len, s->counts.hits + s->counts.misses);
}

static double
centroid_f1 (const Score *s)
{
  return ags_counts_f1 (s->by_centroid);
}

static double
accuracy (const Score *s)
{
  gint64 right = s->counts.hits + s->rest;

  return (double) right / MAX (right + s->counts.extras + s->counts.misses, 1);
}

static double
false_alarm (const Score *s)
{
  return !score_has_target (s) &&
      s->counts.extras > FALSE_ALARM_SHARE * (s->counts.extras + s->rest);
}

static double
correlation (const Score *s)
{
  return s->correlation;
}

static double
milliseconds (const Score *s)
{
  return s->milliseconds;
}

/* clang-format off */
#define DETECTION_MEASURES \
  { "f1", "F1", f1, POOL_SUM, 3 }, \
  { "recall", "Recall", recall, POOL_SUM, 3 }, \
  { "precision", "Precision", precision, POOL_SUM, 3 }, \
  { "ap50", "AP50", ap50, POOL_SUM, 3 }, \
  { "centroid_f1", "Centroid F1", centroid_f1, POOL_SUM, 3 }
/* clang-format on */

const Measure *
measures_for (const LabelSet *set)
{
  static const Measure for_masks[] = {
    { "iou", "IoU", iou, POOL_MEAN, 3 },
    { "dice", "Dice", f1, POOL_MEAN, 3 },
    { "recall", "Recall", recall, POOL_MEAN, 3 },
    { "precision", "Precision", precision, POOL_MEAN, 3 },
    { "accuracy", "Accuracy", accuracy, POOL_MEAN, 3 },
    { "f1", "Pixel F1", f1, POOL_SUM, 3 },
    { "false_alarms", "False alarms", false_alarm, POOL_ALARMS, 0 },
    { "nc", "NC", correlation, POOL_MEAN, 3 },
    { "ms", "ms/picture", milliseconds, POOL_SUM, 1 },
    { 0 },
  };
  static const Measure for_boxes[] = {
    DETECTION_MEASURES,
    { "false_alarms", "False alarms", false_alarm, POOL_ALARMS, 0 },
    { "ms", "ms/picture", milliseconds, POOL_SUM, 1 },
    { 0 },
  };

  return set->only_boxes ? for_boxes : for_masks;
}

const Measure *
class_measures_for (const LabelSet *set)
{
  static const Measure for_masks[] = { { "iou", "IoU", iou, POOL_SUM, 3 }, { 0 } };
  static const Measure for_boxes[] = { DETECTION_MEASURES, { 0 } };

  return set->only_boxes ? for_boxes : for_masks;
}

double
measure_pool (const Measure *measure, const GArray *scores)
{
  guint n_with_target = scores->len - scores_count_empty (scores);
  g_auto (Score) total = { .detections = g_array_new (FALSE, FALSE, sizeof (AgsDetection)) };
  double sum = 0;

  for (guint i = 0; i < scores->len; i++) {
    const Score *score = &g_array_index (scores, Score, i);

    if (measure->pooling != POOL_SUM && score_has_target (score) == (measure->pooling == POOL_MEAN))
      sum += measure->of (score);
    ags_counts_add (&total.counts, score->counts);
    ags_counts_add (&total.by_centroid, score->by_centroid);
    if (score->detections)
      g_array_append_vals (total.detections, score->detections->data, score->detections->len);
    total.milliseconds += score->milliseconds / scores->len;
  }
  if (measure->pooling == POOL_MEAN)
    return n_with_target ? sum / n_with_target : NAN;
  return measure->pooling == POOL_SUM ? measure->of (&total) : sum;
}

char *
measure_format (const Measure *measure, const GArray *scores)
{
  double value = measure_pool (measure, scores);

  if (measure->pooling == POOL_ALARMS)
    return g_strdup_printf ("%.0f/%u", value, scores_count_empty (scores));
  return isnan (value) ? g_strdup ("-") : g_strdup_printf ("%.*f", measure->decimals, value);
}
