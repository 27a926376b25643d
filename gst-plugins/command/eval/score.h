/* How well a result matches its labels. Every class but the leaf counts as the target, and
 * unlabelled pixels and crowds count for nothing. */
#pragma once

#include "labels/labels.h"

#include "learn/metrics/metrics.h"

/* Of one picture. */
typedef struct {
  AgsCounts counts; /* of pixels against masks; of objects, by overlap, against boxes */
  AgsCounts by_centroid;
  GArray *detections; /* of AgsDetection, matched by overlap; NULL against masks */
  gint64 rest; /* background pixels rightly left alone */
  double correlation;
  double milliseconds;
} Score;

Score score_mask (const LabelSet *set, const LabelledPicture *truth, const AgsPlane *mask);
Score score_regions (const GArray *boxes, const GArray *regions);

/* Each fills a score for every class of @set. Classes are matched by name. */
void score_mask_classes (const LabelSet *set, const AgsPlane *labels, const AgsAnalysis *analysis,
    const AgsPlane *mask, Score *scores);
void score_region_classes (
    const LabelSet *set, const GArray *boxes, const AgsAnalysis *analysis, Score *scores);

void score_clear (Score *score);
gboolean score_has_target (const Score *score);

/* An array that owns its scores. */
GArray *scores_new (void);
guint scores_count_empty (const GArray *scores);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Score, score_clear)
