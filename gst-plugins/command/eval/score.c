#include "eval/score.h"

#include <math.h>

/* Yao and Xia's sum(W W') / (|W| |W'|), which comes to |W'| / |W| when W' is W times a mask. */
static double
normalised_correlation (const AgsFrame *frame, const AgsPlane *mask)
{
  const AgsComponent *red = &frame->components[0];
  guint64 whole = 0, marked = 0;

  for (int y = 0; y < mask->height; y++) {
    const guint8 *found = ags_plane_row (mask, y), *pixel = red->data + y * red->stride;

    for (int x = 0; x < mask->width; x++, pixel += red->step) {
      guint32 grey = (77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2] + 128) >> 8;

      whole += grey * grey;
      marked += found[x] ? grey * grey : 0;
    }
  }
  return sqrt ((double) marked / MAX (whole, 1));
}

Score
score_mask (const LabelSet *set, const LabelledPicture *truth, const AgsPlane *mask)
{
  guint8 leaf = set->leaf_label;
  gint64 labelled = 0, wanted = 0, marked = 0, hits = 0;

  for (int y = 0; y < mask->height; y++) {
    const guint8 *labels = ags_plane_row (truth->labels, y), *found = ags_plane_row (mask, y);

    for (int x = 0; x < mask->width; x++) {
      guint8 counts = labels[x] != LABEL_UNLABELLED;
      guint8 is_wanted = counts & (labels[x] != LABEL_BACKGROUND) & (labels[x] != leaf),
             is_marked = counts & (found[x] != 0);

      labelled += counts;
      wanted += is_wanted;
      marked += is_marked;
      hits += is_wanted & is_marked;
    }
  }
  return (Score){ { hits, marked - hits, wanted - hits }, .rest = labelled - wanted - marked + hits,
    .correlation = normalised_correlation (&truth->frame, mask) };
}

/* Takes over @detections. */
static Score
score_detections (const GArray *boxes, GArray *detections)
{
  AgsDetection *found = (AgsDetection *) detections->data;
  const AgsBox *wanted = (const AgsBox *) boxes->data;
  Score score = { .detections = detections };

  score.by_centroid =
      ags_match_detections (AGS_MATCH_CENTROID, found, detections->len, wanted, boxes->len);
  score.counts =
      ags_match_detections (AGS_MATCH_OVERLAP, found, detections->len, wanted, boxes->len);
  return score;
}

/* Of every class if @class_name is NULL. */
static GArray *
detections_of (const GArray *regions, const char *class_name)
{
  GArray *detections = g_array_new (FALSE, FALSE, sizeof (AgsDetection));

  for (guint i = 0; i < regions->len; i++) {
    const AgsRegion *region = &g_array_index (regions, AgsRegion, i);
    AgsDetection detection = ags_detection_from_region (region);

    if (!class_name || !g_strcmp0 (class_name, region->class_name))
      g_array_append_val (detections, detection);
  }
  return detections;
}

Score
score_regions (const GArray *boxes, const GArray *regions)
{
  return score_detections (boxes, detections_of (regions, NULL));
}

void
score_region_classes (
    const LabelSet *set, const GArray *boxes, const AgsAnalysis *analysis, Score *scores)
{
  for (int c = 0; c < set->n_classes; c++) {
    g_autoptr (GArray) own = g_array_new (FALSE, FALSE, sizeof (AgsBox));

    for (guint i = 0; i < boxes->len; i++) {
      AgsBox box = g_array_index (boxes, AgsBox, i);

      if (box.label == c + 1 || box.label == LABEL_UNLABELLED)
        g_array_append_val (own, box);
    }
    scores[c] =
        score_detections (own, detections_of (analysis->findings->regions, set->classes[c]));
  }
}

/* The whole leaf, lesions included, against the leaf plane. */
static Score
score_leaf (const AgsPlane *labels, const AgsAnalysis *analysis)
{
  g_autoptr (AgsContext) context = ags_context_new (1);
  AgsRect area = analysis->area;
  g_autoptr (AgsPlane) leaf = area.width
      ? ags_analysis_plane_at_size (context, analysis, AGS_PLANE_LEAF, area.width, area.height)
      : NULL;
  AgsCounts counts = { 0 };

  for (int y = 0; y < labels->height; y++) {
    const guint8 *truth = ags_plane_row (labels, y);
    const guint8 *row =
        leaf && y >= area.y && y < area.y + area.height ? ags_plane_row (leaf, y - area.y) : NULL;

    for (int x = 0; x < labels->width; x++) {
      gboolean found = row && x >= area.x && x < area.x + area.width && row[x - area.x];

      if (truth[x] == LABEL_BACKGROUND)
        counts.extras += found;
      else if (truth[x] != LABEL_UNLABELLED)
        ++*(found ? &counts.hits : &counts.misses);
    }
  }
  return (Score){ counts };
}

void
score_mask_classes (const LabelSet *set, const AgsPlane *labels, const AgsAnalysis *analysis,
    const AgsPlane *mask, Score *scores)
{
  guint8 label_of[256] = { 0 };
  gint64 wanted[256] = { 0 }, marked[256] = { 0 }, both[256] = { 0 };

  for (int c = 0; c < analysis->n_classes; c++)
    for (int i = 0; i < set->n_classes; i++)
      if (g_str_equal (analysis->classes[c], set->classes[i]))
        label_of[ags_analysis_class_value (analysis, c)] = i + 1;
  for (int y = 0; y < mask->height; y++) {
    const guint8 *truth = ags_plane_row (labels, y), *found = ags_plane_row (mask, y);

    for (int x = 0; x < mask->width; x++)
      if ((truth[x] || found[x]) && truth[x] != LABEL_UNLABELLED) {
        wanted[truth[x]]++;
        marked[label_of[found[x]]]++;
        both[truth[x]] += truth[x] == label_of[found[x]];
      }
  }
  for (int i = 1; i <= set->n_classes; i++)
    scores[i - 1] = i == set->leaf_label
        ? score_leaf (labels, analysis)
        : (Score){ { both[i], marked[i] - both[i], wanted[i] - both[i] } };
}

void
score_clear (Score *score)
{
  g_clear_pointer (&score->detections, g_array_unref);
}

gboolean
score_has_target (const Score *score)
{
  return score->counts.hits + score->counts.misses > 0;
}

GArray *
scores_new (void)
{
  GArray *scores = g_array_new (FALSE, TRUE, sizeof (Score));

  g_array_set_clear_func (scores, (GDestroyNotify) score_clear);
  return scores;
}

guint
scores_count_empty (const GArray *scores)
{
  guint count = 0;

  for (guint i = 0; i < scores->len; i++)
    count += !score_has_target (&g_array_index (scores, Score, i));
  return count;
}
