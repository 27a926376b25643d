/* A search for the best circle, and then least squares for an ellipse near it. The constants were
 * chosen on fruit that was pasted, at known sizes, behind drawn leaves. */
#include "measure/depth/silhouette.h"

#include <math.h>

/* In the patch, the box has the radius RADIUS. */
enum {
  SIDE = 48,
  RADIUS = 15,
  MIN_RADIUS = 9,
  MAX_RADIUS = 18,
  MAX_SHIFT = 5,
  SHIFTS = 2 * MAX_SHIFT + 1,
  RAYS = 32,
  N_TERMS = 5, /* the radius, a shift, and an elongation along two pairs of axes */
  FITS = 4,
  SWEEPS = 40,
  MIN_BOX_SIDE = 12,
};

#define MIDDLE ((SIDE - 1) / 2.0)
#define MAX_ASPECT 1.5
#define BRIGHTNESS_WEIGHT 0.15f /* beside chromaticity, which shadows leave alone */
#define DARK_LEVEL 40 /* added to R + G + B, since the colour of a dark pixel is noise */
#define STRONG_EDGE 3 /* times the patch's mean */
#define CLEAR_SUPPORT 0.37 /* the median of the pasted fruit */

typedef struct {
  float samples[3][SIDE * SIDE]; /* two chromaticities, and the brightness */
  float xx[SIDE * SIDE], xy[SIDE * SIDE], yy[SIDE * SIDE]; /* the structure tensor */
  float gain[SIDE * SIDE];
  float edges[RAYS / 2][SIDE * SIDE]; /* 0 to 1: how clearly an edge lies across each ray */
  AgsPoint rays[RAYS];
} Patch;

typedef struct {
  AgsPoint centre;
  double radius, support;
} Circle;

/* The sample above and to the left of a point, and how far on the point lies. */
typedef struct {
  int x, y;
  float across, down;
} Cell;

static inline Cell
cell_at (double x, double y, int width, int height)
{
  x = CLAMP (x, 0, width - 1.001);
  y = CLAMP (y, 0, height - 1.001);
  return (Cell){ (int) x, (int) y, (float) (x - (int) x), (float) (y - (int) y) };
}

static inline float
blend (Cell cell, float top_left, float top_right, float bottom_left, float bottom_right)
{
  float upper = top_left + cell.across * (top_right - top_left);
  float lower = bottom_left + cell.across * (bottom_right - bottom_left);

  return upper + cell.down * (lower - upper);
}

/* Off the axis, a ball's picture is stretched away from it. The patch undoes that. Returns the
 * frame's pixels for each of the patch's. */
static double
read_patch (AgsContext *context, const AgsFrame *frame, AgsRect whole, AgsRect box, AgsPoint slope,
    Patch *patch)
{
  double stretch = sqrt (1 + slope.x * slope.x + slope.y * slope.y);
  double step = (box.width + box.height) / (2.0 * RADIUS * (1 + stretch));
  AgsPoint centre = { box.x + box.width / 2.0, box.y + box.height / 2.0 };
  int reach = (int) MIN (SIDE / 2.0 * step * stretch + 1, AGS_MAX_FRAME_SIDE);
  AgsRect part = ags_rect_intersect (
      (AgsRect){ (int) centre.x - reach, (int) centre.y - reach, 2 * reach, 2 * reach }, whole);
  AgsFrame view = ags_frame_view (frame, part);
  g_autoptr (AgsPlane) rgb = ags_frame_to_rgb (context, &view,
      MAX ((int) (part.width / MAX (step, 1)), 2), MAX ((int) (part.height / MAX (step, 1)), 2));
  double x_scale = (double) rgb->width / part.width, y_scale = (double) rgb->height / part.height;

  for (int i = 0; i < SIDE * SIDE; i++) {
    int column = i % SIDE, row = i / SIDE;
    double u = (column - MIDDLE) * step, v = (row - MIDDLE) * step;
    double outward = (u * slope.x + v * slope.y) / (1 + stretch);
    Cell cell = cell_at ((centre.x + u + outward * slope.x - part.x) * x_scale - 0.5,
        (centre.y + v + outward * slope.y - part.y) * y_scale - 0.5, rgb->width, rgb->height);
    float colour[3];

    for (int c = 0; c < 3; c++) {
      const guint8 *upper = (guint8 *) ags_plane_channel_row (rgb, cell.y, c) + cell.x;
      const guint8 *lower = upper + 3 * rgb->stride;

      colour[c] = blend (cell, upper[0], upper[1], lower[0], lower[1]);
    }
    patch->samples[2][i] = colour[0] + colour[1] + colour[2] + DARK_LEVEL;
    patch->samples[0][i] = (colour[0] - colour[1]) / patch->samples[2][i];
    patch->samples[1][i] = (colour[1] - colour[2]) / patch->samples[2][i];
  }
  return step;
}

/* By Sobel's operator. The patch's border stays 0. */
static void
add_gradients (Patch *patch, int channel)
{
  for (int y = 1; y < SIDE - 1; y++) {
    for (int i = y * SIDE + 1; i < (y + 1) * SIDE - 1; i++) {
      const float *at = patch->samples[channel] + i;
      float falling = at[SIDE + 1] - at[-SIDE - 1], rising = at[-SIDE + 1] - at[SIDE - 1];
      float weight = channel == 2 ? BRIGHTNESS_WEIGHT / at[0] : 1;
      float dx = weight * (2 * (at[1] - at[-1]) + falling + rising);
      float dy = weight * (2 * (at[SIDE] - at[-SIDE]) + falling - rising);

      patch->xx[i] += dx * dx;
      patch->xy[i] += dx * dy;
      patch->yy[i] += dy * dy;
    }
  }
}

static void
find_edges (Patch *patch)
{
  float sum = 0;

  for (int channel = 0; channel < 3; channel++)
    add_gradients (patch, channel);
  for (int i = 0; i < SIDE * SIDE; i++)
    sum += patch->gain[i] = sqrtf (patch->xx[i] + patch->yy[i]);
  for (int i = 0; i < SIDE * SIDE; i++)
    patch->gain[i] = 1 / (patch->gain[i] + STRONG_EDGE * sum / (SIDE * SIDE) + 1e-3f);

  for (int ray = 0; ray < RAYS / 2; ray++) {
    float c = (float) patch->rays[ray].x, s = (float) patch->rays[ray].y;

    for (int i = 0; i < SIDE * SIDE; i++) {
      float along = c * c * patch->xx[i] + 2 * c * s * patch->xy[i] + s * s * patch->yy[i];
      float across = patch->xx[i] + patch->yy[i] - along;
      float excess = sqrtf (fabsf (along)) - sqrtf (fabsf (across));

      patch->edges[ray][i] = MAX (excess, 0) * patch->gain[i];
    }
  }
}

/* The circle with the clearest edges, less its squared distance from the box's. */
static Circle
find_circle (const Patch *patch)
{
  Circle best = { 0 };
  double best_score = -G_MAXDOUBLE;

  for (int radius = MIN_RADIUS; radius <= MAX_RADIUS; radius++) {
    float sums[SHIFTS][SHIFTS] = { 0 };
    double growth = 2.0 * (radius - RADIUS) / (radius + RADIUS);

    for (int ray = 0; ray < RAYS; ray++) {
      int left = (int) (SIDE / 2.0 + radius * patch->rays[ray].x + 1e-6) - MAX_SHIFT;
      int top = (int) (SIDE / 2.0 + radius * patch->rays[ray].y + 1e-6) - MAX_SHIFT;

      for (int y = 0; y < SHIFTS; y++)
        for (int x = 0; x < SHIFTS; x++)
          sums[y][x] += patch->edges[ray % (RAYS / 2)][(top + y) * SIDE + left + x];
    }
    for (int y = -MAX_SHIFT; y <= MAX_SHIFT; y++) {
      for (int x = -MAX_SHIFT; x <= MAX_SHIFT; x++) {
        double support = sums[y + MAX_SHIFT][x + MAX_SHIFT] / RAYS;
        double score = support - growth * growth - (double) (x * x + y * y) / (RADIUS * RADIUS);

        if (score > best_score) {
          best_score = score;
          best = (Circle){ { MIDDLE + x, MIDDLE + y }, radius, support };
        }
      }
    }
  }
  return best;
}

/* Moves *@radius to the edges near it on one ray, and returns their weight. */
static double
find_edge (const Patch *patch, AgsPoint centre, int ray, double *radius)
{
  double total = 1e-9, moment = 0;

  for (int step = -6; step <= 6; step++) {
    double offset = step / 2.0, near = 1 - offset * offset / 16;
    Cell cell = cell_at (centre.x + (*radius + offset) * patch->rays[ray].x,
        centre.y + (*radius + offset) * patch->rays[ray].y, SIDE, SIDE);
    const float *at = &patch->edges[ray % (RAYS / 2)][cell.y * SIDE + cell.x];
    double edge = blend (cell, at[0], at[1], at[SIDE], at[SIDE + 1]);

    total += edge * edge * near * near * near;
    moment += edge * edge * near * near * near * offset;
  }
  *radius += moment / total;
  return total;
}

/* The longest radius of the ellipse. */
static double
fit_ellipse (const Patch *patch, Circle circle)
{
  /* These hold it to the circle where only an arc shows. */
  static const double ridges[N_TERMS] = { 1e-4, 0.01, 0.01, 0.02, 0.02 };
  double weights[N_TERMS] = { 0 };

  for (int round = 0; round < FITS; round++) {
    double products[N_TERMS][N_TERMS] = { 0 }, targets[N_TERMS] = { 0 }, total = 0;

    for (int ray = 0; ray < RAYS; ray++) {
      double c = patch->rays[ray].x, s = patch->rays[ray].y, radius = circle.radius;
      double terms[N_TERMS] = { 1, c, s, c * c - s * s, 2 * c * s };

      for (int i = 0; i < N_TERMS; i++)
        radius += weights[i] * terms[i];

      double weight = find_edge (patch, circle.centre, ray, &radius);

      total += weight;
      for (int i = 0; i < N_TERMS; i++) {
        targets[i] += weight * terms[i] * (radius - circle.radius);
        for (int j = 0; j < N_TERMS; j++)
          products[i][j] += weight * terms[i] * terms[j];
      }
    }
    for (int step = 0; step < SWEEPS * N_TERMS; step++) {
      int i = step % N_TERMS;
      double rest = targets[i];

      for (int j = 0; j < N_TERMS; j++)
        rest -= j == i ? 0 : products[i][j] * weights[j];
      weights[i] = rest / (products[i][i] + ridges[i] * total);
    }
  }
  return circle.radius + weights[0] + sqrt (weights[3] * weights[3] + weights[4] * weights[4]);
}

AgsSilhouette
ags_silhouette_fit (
    AgsContext *context, const AgsFrame *frame, AgsRect whole, AgsRect box, AgsPoint slope)
{
  if (MIN (box.width, box.height) < MIN_BOX_SIDE ||
      MAX (box.width, box.height) > MAX_ASPECT * MIN (box.width, box.height))
    return (AgsSilhouette){ 0 };

  ags_autofree Patch *patch = ags_new0 (context, Patch, 1);
  double step = read_patch (context, frame, whole, box, slope, patch);

  for (int ray = 0; ray < RAYS; ray++)
    patch->rays[ray] = (AgsPoint){ cos (2 * G_PI * ray / RAYS), sin (2 * G_PI * ray / RAYS) };
  find_edges (patch);

  Circle circle = find_circle (patch);

  return (AgsSilhouette){ 2 * step * fit_ellipse (patch, circle),
    MIN (circle.support / CLEAR_SUPPORT, 1) };
}
