#include "methods/fruit-segment/boxes.h"

#include "base/sort.h"
#include "learn/metrics/metrics.h"

#define UNIT_DISTANCE 12 /* pixels */
#define SAME_FRUIT_IOU 0.4
#define COVERED_SHARE 0.75 /* of a box, within surer ones */

/* Fruit of one crop are of one size, so a far smaller find is more often wrong, or in another row.
 */
#define SURE 0.65 /* the confidence of those that set the usual size */
#define SMALL_SHARE 0.7 /* of the usual size; confidence falls from here to half of this */
#define SMALL_PENALTY 0.3

enum {
  LEAST_SURE_FRUIT = 3,
  MAX_FRUIT = 10000, /* bounds the time, which grows with the square of their number */
};

static double
confidence_at (const AgsTensor *output, int x, int y)
{
  return 1 / (1 + exp (-(double) ags_tensor_value (output, x, y, SCORE_CHANNEL)));
}

static AgsRect
neighbours (const AgsTensor *output, int x, int y)
{
  return ags_rect_intersect (
      (AgsRect){ x - 1, y - 1, 3, 3 }, (AgsRect){ 0, 0, output->width, output->height });
}

static gboolean
is_peak (const AgsTensor *output, AgsRect around, guint8 score)
{
  for (int y = around.y; y < around.y + around.height; y++)
    for (int x = around.x; x < around.x + around.width; x++)
      if (ags_tensor_pixel (output, x, y)[SCORE_CHANNEL] > score)
        return FALSE;
  return TRUE;
}

/* The mean of the cells' boxes, weighted toward the confident, in the network's picture. */
static AgsBox
vote (const AgsTensor *output, AgsRect around)
{
  double sides[4] = { 0 }, total = 0;

  for (int y = around.y; y < around.y + around.height; y++) {
    for (int x = around.x; x < around.x + around.width; x++) {
      double weight = pow (confidence_at (output, x, y), 4) + 1e-12;

      for (int side = 0; side < 4; side++) {
        double logarithm = ags_tensor_value (output, x, y, DISTANCE_CHANNELS + side);
        double distance = UNIT_DISTANCE * exp (CLAMP (logarithm, -4, 3));

        sides[side] +=
            weight * (CELL * ((side % 2 ? y : x) + 0.5) + (side < 2 ? -1 : 1) * distance);
      }
      total += weight;
    }
  }
  return (AgsBox){ sides[0] / total, sides[1] / total, sides[2] / total, sides[3] / total };
}

static void
add_peaks (GArray *peaks, const Level *level, double threshold)
{
  const AgsTensor *output = level->output;
  double least_score = output->zeros[SCORE_CHANNEL] +
      log (threshold / (1 - threshold)) / output->scales[SCORE_CHANNEL];

  for (int y = 0; y < output->picture_height / CELL; y++) {
    for (int x = 0; x < output->picture_width / CELL; x++) {
      guint8 score = ags_tensor_pixel (output, x, y)[SCORE_CHANNEL];

      if (score < least_score || !is_peak (output, neighbours (output, x, y), score))
        continue;

      AgsBox box = vote (output, neighbours (output, x, y));
      Fruit fruit = { { box.x0 * level->x_scale, box.y0 * level->y_scale, box.x1 * level->x_scale,
                          box.y1 * level->y_scale },
        confidence_at (output, x, y), level };

      if (MAX (box.x1 - box.x0, box.y1 - box.y0) >= level->least_size)
        g_array_append_val (peaks, fruit);
    }
  }
}

static int
compare_confidences (gconstpointer left, gconstpointer right)
{
  double a = ((const Fruit *) left)->confidence, b = ((const Fruit *) right)->confidence;

  return (a < b) - (a > b);
}

static double
share_within (const AgsBox *part, const AgsBox *whole)
{
  double width = MIN (part->x1, whole->x1) - MAX (part->x0, whole->x0);
  double height = MIN (part->y1, whole->y1) - MAX (part->y0, whole->y0);

  return MAX (width, 0) * MAX (height, 0) / ((part->x1 - part->x0) * (part->y1 - part->y0));
}

/* A level may take a blush on a large fruit for a small one, or a cluster for one fruit. */
static gboolean
is_covered (const Fruit *fruit, const GArray *surer)
{
  double share = 0;

  for (guint i = 0; i < surer->len && share < COVERED_SHARE; i++) {
    const AgsBox *other = &g_array_index (surer, Fruit, i).box;

    if (ags_box_iou (&fruit->box, other) >= SAME_FRUIT_IOU)
      return TRUE;
    share += share_within (&fruit->box, other);
  }
  return share >= COVERED_SHARE;
}

static double
size_of (const AgsBox *box)
{
  return sqrt ((box->x1 - box->x0) * (box->y1 - box->y0));
}

/* 0 if too few are sure. */
static double
usual_size (const GArray *fruit)
{
  g_autoptr (GArray) sizes = g_array_new (FALSE, FALSE, sizeof (double));

  for (guint i = 0; i < fruit->len && g_array_index (fruit, Fruit, i).confidence > SURE; i++) {
    double size = size_of (&g_array_index (fruit, Fruit, i).box);

    g_array_append_val (sizes, size);
  }
  g_array_sort (sizes, ags_compare_doubles);
  return sizes->len < LEAST_SURE_FRUIT ? 0 : g_array_index (sizes, double, sizes->len / 2);
}

static void
doubt_the_small (GArray *fruit, double threshold)
{
  double small = SMALL_SHARE * usual_size (fruit);

  for (guint i = fruit->len; i-- > 0;) {
    Fruit *one = &g_array_index (fruit, Fruit, i);

    one->confidence -= SMALL_PENALTY * log (CLAMP (small / size_of (&one->box), 1, 2));
    if (one->confidence < threshold)
      g_array_remove_index (fruit, i);
  }
}

GArray *
ags_find_fruit (const Level *levels, int n_levels, double threshold)
{
  g_autoptr (GArray) peaks = g_array_new (FALSE, FALSE, sizeof (Fruit));
  GArray *kept = g_array_new (FALSE, FALSE, sizeof (Fruit));

  for (int i = 0; i < n_levels; i++)
    add_peaks (peaks, &levels[i], MIN (threshold, SURE));
  g_array_sort (peaks, compare_confidences);
  for (guint i = 0; i < peaks->len && kept->len < MAX_FRUIT; i++)
    if (!is_covered (&g_array_index (peaks, Fruit, i), kept))
      g_array_append_val (kept, g_array_index (peaks, Fruit, i));
  doubt_the_small (kept, threshold);
  return kept;
}
