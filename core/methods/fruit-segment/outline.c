/* The network marks all fruit in one mask. Each fruit takes the part that is near its own centre.
 */
#include "methods/fruit-segment/outline.h"

#include "image/pointwise.h"
#include "image/resize.h"
#include "learn/metrics/metrics.h"

enum {
  SAMPLE = CELL / 2, /* pixels of the network's picture */
  MAX_NEIGHBOURS = 16,
};

/* Logits for each unit of squared_reach (). */
#define BORDER_STEEPNESS 8
#define FARTHEST_REACH 1.3

/* 1 on the ellipse that fills the box. */
static double
squared_reach (const AgsBox *box, double x, double y)
{
  double across = (2 * x - box->x0 - box->x1) / (box->x1 - box->x0);
  double down = (2 * y - box->y0 - box->y1) / (box->y1 - box->y0);

  return across * across + down * down;
}

typedef struct {
  const Fruit *own;
  AgsBox others[MAX_NEIGHBOURS];
  int n_others;
} Cluster;

static Cluster
find_cluster (const GArray *fruit, guint index)
{
  Cluster cluster = { &g_array_index (fruit, Fruit, index) };

  for (guint i = 0; i < fruit->len && cluster.n_others < MAX_NEIGHBOURS; i++) {
    const AgsBox *box = &g_array_index (fruit, Fruit, i).box;

    if (i != index && ags_box_iou (box, &cluster.own->box) > 0)
      cluster.others[cluster.n_others++] = *box;
  }
  return cluster;
}

static double
logit_at (const Cluster *cluster, int column, int row)
{
  const Level *level = cluster->own->level;
  double x = (column + 0.5) * SAMPLE * level->x_scale, y = (row + 0.5) * SAMPLE * level->y_scale;
  double logit = ags_tensor_value (
      level->output, column / 2, row / 2, MASK_CHANNELS + row % 2 * 2 + column % 2);
  double limit = FARTHEST_REACH;

  for (int i = 0; i < cluster->n_others; i++)
    limit = fmin (limit, squared_reach (&cluster->others[i], x, y));
  limit = BORDER_STEEPNESS * (limit - squared_reach (&cluster->own->box, x, y));
  return MIN (logit, limit);
}

AgsPlane *
ags_outline_fruit (AgsContext *context, const GArray *fruit, guint index, AgsRect box)
{
  Cluster cluster = find_cluster (fruit, index);
  const Level *level = cluster.own->level;
  double x_step = SAMPLE * level->x_scale, y_step = SAMPLE * level->y_scale;
  AgsRect inner = ags_rect_scale (box, 1 / x_step, 1 / y_step);
  AgsRect samples =
      ags_rect_intersect ((AgsRect){ inner.x - 1, inner.y - 1, inner.width + 2, inner.height + 2 },
          (AgsRect){ 0, 0, level->output->picture_width / SAMPLE,
              level->output->picture_height / SAMPLE });
  g_autoptr (AgsPlane) coarse = ags_plane_new (context, AGS_U8, samples.width, samples.height);
  int highest = 0;

  for (int y = 0; y < samples.height; y++) {
    guint8 *row = ags_plane_row (coarse, y);

    for (int x = 0; x < samples.width; x++) {
      double byte = AGS_LOGIT_ZERO + 0.5 +
          AGS_LOGIT_STEPS * logit_at (&cluster, samples.x + x, samples.y + y);

      row[x] = (guint8) CLAMP (byte, 0, 255);
      highest = MAX (highest, row[x]);
    }
  }

  AgsRect whole = ags_rect_unite (ags_rect_scale (samples, x_step, y_step), box);
  g_autoptr (AgsPlane) fine = ags_plane_resize (context, coarse, whole.width, whole.height);
  g_autoptr (AgsPlane) logits = ags_plane_crop (
      context, fine, (AgsRect){ box.x - whole.x, box.y - whole.y, box.width, box.height });

  /* Even a fruit that hardly shows keeps its likeliest pixels. */
  return ags_plane_threshold (
      context, logits, CLAMP (highest - AGS_LOGIT_STEPS, 1, AGS_LOGIT_ZERO));
}
