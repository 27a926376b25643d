/* Normalised cross-correlation, which ignores changes of exposure, from coarse to fine: a full
 * search on a tiny picture, a climb on a thumbnail, and a climb on a grid of single pixels. */
#include "measure/track/camera.h"

#include "measure/track/correlate-kernels.h"

#include "image/resize.h"

#include <math.h>
#include <stdlib.h>

enum {
  THUMBNAIL_SIDE = 128,
  COARSE_SIDE = 32,
  MIN_COARSE_SIDE = 4,
  PROBES_PER_SIDE = 32,
  MAX_CLIMB = 8,
};

G_STATIC_ASSERT (AGS_MAX_CORRELATED_SAMPLES >= THUMBNAIL_SIDE * THUMBNAIL_SIDE);

#define MIN_CORRELATION 0.4
/* Added to each variance, so that a flat picture correlates with nothing. */
#define NOISE_VARIANCE 2.0
#define PENALTY_PER_STEP_FROM_GUESS 0.015

typedef struct {
  const AgsPlane *before;
  AgsPlane *after;
  const AgsFrame *frame; /* if set, @after is scratch for the probes of this frame */
} Pair;

static const AgsComponent *
brightness_of (const AgsFrame *frame)
{
  return &frame->components[frame->model == AGS_FRAME_RGB];
}

/* The centre of part @index when @length is cut into @parts. */
static int
part_centre (int index, int parts, int length)
{
  return (2 * index + 1) * length / (2 * parts);
}

/* Four pixels stand for each cell: reading them all would cost more than the rest of tracking. */
static AgsPlane *
new_thumbnail (AgsContext *context, const AgsFrame *frame, int width, int height)
{
  const AgsComponent *source = brightness_of (frame);
  AgsPlane *thumbnail = ags_plane_new (context, AGS_U8, width, height);
  int columns[2 * THUMBNAIL_SIDE] = { 0 };

  for (int x = 0; x < 2 * width; x++)
    columns[x] = part_centre (x, 2 * width, frame->width) * source->step;
  for (int y = 0; y < height; y++) {
    const guint8 *upper =
        source->data + part_centre (2 * y, 2 * height, frame->height) * source->stride;
    const guint8 *lower =
        source->data + part_centre (2 * y + 1, 2 * height, frame->height) * source->stride;
    guint8 *out = ags_plane_row (thumbnail, y);

    for (int x = 0; x < width; x++) {
      int left = columns[2 * x], right = columns[2 * x + 1];

      out[x] = (upper[left] + upper[right] + lower[left] + lower[right]) / 4;
    }
  }
  return thumbnail;
}

/* Reads the grid moved by (@dx, @dy), and returns the probes that stay within the frame. */
static AgsRect
read_probes (const AgsFrame *frame, int dx, int dy, AgsPlane *probes)
{
  const AgsComponent *source = brightness_of (frame);
  int columns[PROBES_PER_SIDE];
  AgsRect inside = { 0 };

  for (int i = 0; i < PROBES_PER_SIDE; i++) {
    int x = part_centre (i, PROBES_PER_SIDE, frame->width) + dx;

    inside.x += x < 0;
    inside.width += x >= 0 && x < frame->width;
    columns[i] = x * source->step;
  }
  for (int j = 0; j < PROBES_PER_SIDE; j++) {
    int y = part_centre (j, PROBES_PER_SIDE, frame->height) + dy;
    guint8 *out = ags_plane_row (probes, j);

    inside.y += y < 0;
    if (y < 0 || y >= frame->height)
      continue;
    inside.height++;
    for (int i = inside.x; i < inside.x + inside.width; i++)
      out[i] = source->data[y * source->stride + columns[i]];
  }
  return inside;
}

static double
correlation_at (const Pair *pair, int dx, int dy)
{
  int width = pair->before->width, height = pair->before->height;
  AgsRect part;

  if (pair->frame) {
    part = read_probes (pair->frame, dx, dy, pair->after);
    dx = dy = 0;
  } else {
    part =
        ags_rect_intersect ((AgsRect){ 0, 0, width, height }, (AgsRect){ -dx, -dy, width, height });
  }

  double n = part.width * part.height;

  if (n == 0)
    return -1;

  AgsProductSums sums =
      AGS_CALL (ags_sum_products, (guint8 *) ags_plane_row (pair->before, part.y) + part.x,
          (guint8 *) ags_plane_row (pair->after, part.y + dy) + part.x + dx, pair->after->stride,
          part.width, part.height);
  double a = sums.a / n, b = sums.b / n;

  return (sums.ab / n - a * b) /
      sqrt ((sums.aa / n - a * a + NOISE_VARIANCE) * (sums.bb / n - b * b + NOISE_VARIANCE));
}

/* Where the parabola through three evenly spaced heights peaks. */
static double
peak_between (double before, double centre, double after)
{
  double curvature = before - 2 * centre + after;

  return curvature < 0 ? CLAMP ((before - after) / (2 * curvature), -0.5, 0.5) : 0;
}

/* Moves *@shift, which is in frame pixels, uphill to the nearest peak, and returns its height. */
static double
climb (const Pair *pair, AgsPoint cell, AgsPoint *shift)
{
  static const int steps[4][2] = { { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } };
  int x = lround (shift->x / cell.x), y = lround (shift->y / cell.y);
  double height = correlation_at (pair, x, y), around[4];

  for (int climbed = 0;; climbed++) {
    int best = 0;

    for (int i = 0; i < 4; i++) {
      around[i] = correlation_at (pair, x + steps[i][0], y + steps[i][1]);
      if (around[i] > around[best])
        best = i;
    }
    if (around[best] <= height || climbed == MAX_CLIMB)
      break;
    height = around[best];
    x += steps[best][0];
    y += steps[best][1];
  }
  *shift = (AgsPoint){ (x + peak_between (around[0], height, around[1])) * cell.x,
    (y + peak_between (around[2], height, around[3])) * cell.y };
  return height;
}

/* Tries every shift of up to a third of the frame, in rings around the guess, until the penalty
 * alone rules out the rest. */
static AgsPoint
search (const Pair *pair, AgsPoint cell, AgsPoint guess)
{
  int reach_x = pair->before->width / 3, reach_y = pair->before->height / 3;
  int from_x = lround (CLAMP (guess.x / cell.x, -reach_x, reach_x));
  int from_y = lround (CLAMP (guess.y / cell.y, -reach_y, reach_y));
  double best_score = -G_MAXDOUBLE;
  AgsPoint best = guess;

  for (int ring = 0; ring < COARSE_SIDE; ring++) {
    double penalty = ring * PENALTY_PER_STEP_FROM_GUESS;

    if (1 - penalty <= best_score)
      break;
    for (int y = MAX (from_y - ring, -reach_y); y <= MIN (from_y + ring, reach_y); y++) {
      for (int x = from_x - ring; x <= from_x + ring; x += abs (y - from_y) < ring ? 2 * ring : 1) {
        double score = abs (x) <= reach_x ? correlation_at (pair, x, y) - penalty : -G_MAXDOUBLE;

        if (score > best_score) {
          best_score = score;
          best = (AgsPoint){ x * cell.x, y * cell.y };
        }
      }
    }
  }
  return best;
}

static AgsPoint
cell_of (const AgsPlane *plane, const AgsFrame *frame)
{
  return (AgsPoint){ (double) frame->width / plane->width, (double) frame->height / plane->height };
}

static gboolean
measure (const AgsCamera *before, const AgsCamera *after, const AgsFrame *frame, AgsPoint *shift)
{
  Pair coarse = { before->coarse, after->coarse };
  Pair thumbnails = { before->thumbnail, after->thumbnail };
  Pair probes = { before->probes, after->probes, frame };
  AgsPoint rough = search (&coarse, cell_of (after->coarse, frame), *shift);

  if (climb (&coarse, cell_of (after->coarse, frame), &rough) < MIN_CORRELATION)
    return FALSE;
  climb (&thumbnails, cell_of (after->thumbnail, frame), &rough);

  AgsPoint fine = rough;

  *shift = climb (&probes, (AgsPoint){ 1, 1 }, &fine) < MIN_CORRELATION ? rough : fine;
  return TRUE;
}

gboolean
ags_camera_follow (AgsCamera *camera, AgsContext *context, const AgsFrame *frame, AgsPoint *shift)
{
  int width = frame->width, height = frame->height;
  AgsCamera now;

  ags_fit_size (THUMBNAIL_SIDE, &width, &height);
  now.thumbnail = new_thumbnail (context, frame, width, height);
  ags_fit_size (COARSE_SIDE, &width, &height);
  now.coarse = ags_plane_resize (context, now.thumbnail, width, height);
  now.probes = ags_plane_new (context, AGS_U8, PROBES_PER_SIDE, PROBES_PER_SIDE);

  gboolean measured = camera->coarse && MIN (width, height) >= MIN_COARSE_SIDE &&
      measure (camera, &now, frame, shift);

  read_probes (frame, 0, 0, now.probes);
  ags_camera_clear (camera);
  *camera = now;
  return measured;
}

void
ags_camera_clear (AgsCamera *camera)
{
  g_clear_pointer (&camera->coarse, ags_plane_unref);
  g_clear_pointer (&camera->thumbnail, ags_plane_unref);
  g_clear_pointer (&camera->probes, ags_plane_unref);
}
