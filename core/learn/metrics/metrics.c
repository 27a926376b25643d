#include "learn/metrics/metrics.h"

#define MIN_OVERLAP 0.5
#define CENTROID_MARGIN 2
#define RECALL_STEPS 100

void
ags_counts_add (AgsCounts *sum, AgsCounts more)
{
  sum->hits += more.hits;
  sum->extras += more.extras;
  sum->misses += more.misses;
}

static double
share (gint64 part, gint64 whole)
{
  return whole ? (double) part / whole : NAN;
}

double
ags_counts_precision (AgsCounts counts)
{
  return share (counts.hits, MAX (counts.hits + counts.extras, 1));
}

double
ags_counts_recall (AgsCounts counts)
{
  return share (counts.hits, counts.hits + counts.misses);
}

double
ags_counts_f1 (AgsCounts counts)
{
  return share (2 * counts.hits, 2 * counts.hits + counts.extras + counts.misses);
}

double
ags_counts_iou (AgsCounts counts)
{
  return share (counts.hits, counts.hits + counts.extras + counts.misses);
}

AgsDetection
ags_detection_from_region (const AgsRegion *region)
{
  AgsRect box = region->box;

  return (AgsDetection){ { box.x, box.y, box.x + box.width, box.y + box.height },
    { region->centroid.x + 0.5, region->centroid.y + 0.5 },
    isnan (region->confidence) ? 1 : region->confidence, AGS_UNMATCHED };
}

static double
area (const AgsBox *box)
{
  return MAX (box->x1 - box->x0, 0) * MAX (box->y1 - box->y0, 0);
}

static double
common_area (const AgsBox *a, const AgsBox *b)
{
  return area (
      &(AgsBox){ MAX (a->x0, b->x0), MAX (a->y0, b->y0), MIN (a->x1, b->x1), MIN (a->y1, b->y1) });
}

double
ags_box_iou (const AgsBox *a, const AgsBox *b)
{
  double common = common_area (a, b);

  return common > 0 ? common / (area (a) + area (b) - common) : 0;
}

/* Above 0 if the rule lets the detection match the box, and the higher the better. */
static double
fit (AgsMatchRule rule, const AgsDetection *detection, const AgsBox *box)
{
  AgsPoint at = detection->centroid;

  if (rule == AGS_MATCH_OVERLAP) {
    double overlap = box->label == AGS_UNLABELLED
        ? common_area (&detection->box, box) / area (&detection->box)
        : ags_box_iou (&detection->box, box);

    return overlap >= MIN_OVERLAP ? overlap : 0;
  }
  if (at.x < box->x0 - CENTROID_MARGIN || at.x > box->x1 + CENTROID_MARGIN ||
      at.y < box->y0 - CENTROID_MARGIN || at.y > box->y1 + CENTROID_MARGIN)
    return 0;
  return 1 / (1 + hypot (box->x0 + box->x1 - 2 * at.x, box->y0 + box->y1 - 2 * at.y));
}

static int
compare_confidence (gconstpointer a, gconstpointer b, gpointer data)
{
  const AgsDetection *detections = data;
  double first = detections[*(const int *) a].confidence,
         second = detections[*(const int *) b].confidence;

  return (first < second) - (first > second);
}

/* The indices from the most confident down; equals keep their order. */
static GArray *
rank (const AgsDetection *detections, int count)
{
  GArray *order = g_array_sized_new (FALSE, FALSE, sizeof (int), count);

  for (int i = 0; i < count; i++)
    g_array_append_val (order, i);
  g_array_sort_with_data (order, compare_confidence, (gpointer) detections);
  return order;
}

static int
best_box (AgsMatchRule rule, const AgsDetection *detection, const AgsBox *boxes, int n_boxes,
    const gboolean *taken)
{
  int match = AGS_UNMATCHED;
  double best = 0;

  for (int b = 0; b < n_boxes; b++) {
    double value = taken[b] ? 0 : fit (rule, detection, &boxes[b]);

    if (boxes[b].label != AGS_UNLABELLED && value > best) {
      best = value;
      match = b;
    } else if (value > 0 && match == AGS_UNMATCHED) {
      match = AGS_IGNORED;
    }
  }
  return match;
}

AgsCounts
ags_match_detections (
    AgsMatchRule rule, AgsDetection *detections, int n_detections, const AgsBox *boxes, int n_boxes)
{
  g_autoptr (GArray) order = rank (detections, n_detections);
  g_autofree gboolean *taken = g_new0 (gboolean, n_boxes);
  AgsCounts counts = { 0 };

  for (int i = 0; i < n_detections; i++) {
    AgsDetection *detection = &detections[g_array_index (order, int, i)];

    detection->match = best_box (rule, detection, boxes, n_boxes, taken);
    if (detection->match >= 0)
      taken[detection->match] = TRUE;
    counts.hits += detection->match >= 0;
    counts.extras += detection->match == AGS_UNMATCHED;
  }
  for (int b = 0; b < n_boxes; b++)
    counts.misses += !taken[b] && boxes[b].label != AGS_UNLABELLED;
  return counts;
}

double
ags_average_precision (const AgsDetection *detections, int n_detections, gint64 n_boxes)
{
  if (n_boxes == 0)
    return NAN;

  g_autoptr (GArray) order = rank (detections, n_detections);
  double best_at[RECALL_STEPS + 1] = { 0 }, best_beyond = 0, sum = 0;
  AgsCounts counts = { 0 };

  for (int i = 0; i < n_detections; i++) {
    int match = detections[g_array_index (order, int, i)].match;

    counts.hits += match >= 0;
    counts.extras += match == AGS_UNMATCHED;

    double *best = &best_at[counts.hits * RECALL_STEPS / n_boxes];

    *best = MAX (*best, ags_counts_precision (counts));
  }
  for (int step = RECALL_STEPS; step >= 0; step--) {
    best_beyond = MAX (best_beyond, best_at[step]);
    sum += best_beyond;
  }
  return sum / (RECALL_STEPS + 1);
}
