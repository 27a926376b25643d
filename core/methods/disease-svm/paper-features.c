#include "methods/disease-svm/paper-features.h"

#include "measure/regions/measure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  N_LEVELS = 16,
  OUTSIDE = N_LEVELS, /* the level of pixels that are not in the region */
};

const char *const ags_paper_feature_names[N_PAPER_FEATURES] = { "red-mean", "green-mean",
  "blue-mean", "red-deviation", "green-deviation", "blue-deviation", "red-skew", "green-skew",
  "blue-skew", "max-probability", "energy", "entropy", "contrast", "correlation", "grey-mean",
  "circularity", "rectangularity", "complexity", "width-to-length" };

static void
describe_colour (const AgsPlane *rgb, const AgsComponents *region, double area, float *features)
{
  for (int c = 0; c < 3; c++) {
    gint64 sums[3] = { 0 };

    for (const AgsRun *run = region->runs; run < region->runs + region->n_runs; run++) {
      const guint8 *row = ags_plane_channel_row (rgb, run->y, c);

      for (int x = run->begin; x < run->end; x++) {
        guint32 value = row[x];

        sums[0] += value;
        sums[1] += (gint64) (value * value);
        sums[2] += (gint64) (value * value * value);
      }
    }

    double mean = (double) sums[0] / area, square = (double) sums[1] / area;

    features[c] = (float) mean;
    features[3 + c] = (float) sqrt (MAX (square - mean * mean, 0));
    features[6 + c] =
        (float) cbrt ((double) sums[2] / area - mean * (3 * square - 2 * mean * mean));
  }
}

/* Counts each pixel with its right and three lower neighbours, and returns the sum of the greys. */
static gint64
count_neighbours (AgsContext *context, const AgsPlane *rgb, const AgsComponents *region,
    guint32 pairs[4][N_LEVELS][N_LEVELS + 1])
{
  gsize pitch = rgb->width + 2;
  ags_autofree guint8 *levels = ags_alloc (context, pitch * (rgb->height + 1));
  const AgsRun *end = region->runs + region->n_runs;
  gint64 sum = 0;

  memset (levels, OUTSIDE, pitch * (rgb->height + 1));
  for (const AgsRun *run = region->runs; run < end; run++) {
    const guint8 *r = ags_plane_channel_row (rgb, run->y, 0);
    const guint8 *g = ags_plane_channel_row (rgb, run->y, 1);
    const guint8 *b = ags_plane_channel_row (rgb, run->y, 2);
    guint8 *row = levels + run->y * pitch + 1;

    for (int x = run->begin, stop = run->end; x < stop; x++) {
      int grey = (9798 * r[x] + 19235 * g[x] + 3735 * b[x] + 16384) >> 15; /* BT.601 */

      row[x] = (guint8) (grey / (256 / N_LEVELS));
      sum += grey;
    }
  }
  for (const AgsRun *run = region->runs; run < end; run++) {
    const guint8 *row = levels + run->y * pitch + 1, *below = row + pitch;

    for (int x = run->begin; x < run->end; x++) {
      int level = row[x];

      pairs[0][level][row[x + 1]]++;
      pairs[1][level][below[x - 1]]++;
      pairs[2][level][below[x]]++;
      pairs[3][level][below[x + 1]]++;
    }
  }
  return sum;
}

/* The matrix is symmetric, so both of its margins have one mean and one variance. */
static void
describe_texture (AgsContext *context, const AgsPlane *rgb, const AgsComponents *region,
    double area, float *features)
{
  guint32 pairs[4][N_LEVELS][N_LEVELS + 1] = { 0 };
  double grey = (double) count_neighbours (context, rgb, region, pairs) / area;
  double matrix[N_LEVELS][N_LEVELS] = { 0 }, total = 0;
  double largest = 0, energy = 0, entropy = 0, contrast = 0, mean = 0, square = 0;

  for (int i = 0; i < N_LEVELS; i++) {
    for (int j = 0; j < N_LEVELS; j++) {
      for (int direction = 0; direction < 4; direction++)
        matrix[i][j] += pairs[direction][i][j] + pairs[direction][j][i];
      total += matrix[i][j];
    }
  }
  for (int i = 0; i < N_LEVELS; i++) {
    for (int j = 0; j < N_LEVELS; j++) {
      if (matrix[i][j] == 0)
        continue;

      double p = matrix[i][j] / total;

      largest = MAX (largest, p);
      energy += p * p;
      entropy -= p * log2 (p);
      contrast += p * (i - j) * (i - j);
      mean += p * i;
      square += p * i * i;
    }
  }

  double variance = square - mean * mean;
  double values[N_TEXTURE_FEATURES] = { largest, energy, entropy, contrast,
    variance > 1e-12 ? 1 - contrast / (2 * variance) : 1, grey };

  for (int i = 0; i < N_TEXTURE_FEATURES; i++)
    features[i] = (float) values[i];
}

typedef struct {
  double length, width;
} Rectangle;

/* One side of the smallest enclosing rectangle lies along an edge of the hull. The hull joins the
 * pixels' centres, in half pixels, so each side is a pixel longer. */
static Rectangle
smallest_rectangle (const AgsVertex *hull, int count)
{
  Rectangle best = { 1, 1 };
  double least = INFINITY;

  for (int i = 0, j = count - 1; i < count; j = i++) {
    double x = hull[i].x - hull[j].x, y = hull[i].y - hull[j].y, unit = 2 * hypot (x, y);
    double back = 0, forth = 0, across = 0;

    for (int k = 0; k < count; k++) {
      double dx = hull[k].x - hull[j].x, dy = hull[k].y - hull[j].y;

      back = MIN (back, dx * x + dy * y);
      forth = MAX (forth, dx * x + dy * y);
      across = MAX (across, fabs (dy * x - dx * y));
    }
    if (unit == 0)
      continue;

    double a = (forth - back) / unit + 1, b = across / unit + 1;

    if (a * b < least) {
      least = a * b;
      best = (Rectangle){ MAX (a, b), MIN (a, b) };
    }
  }
  return best;
}

static int
compare_blobs (gconstpointer left, gconstpointer right)
{
  const AgsRun *a = left, *b = right;

  if (a->blob != b->blob)
    return a->blob - b->blob;
  return a->y != b->y ? a->y - b->y : a->begin - b->begin;
}

/* The mean over the components, weighted by area. Leaves the runs sorted by component. */
static void
describe_shape (AgsContext *context, AgsComponents *region, double area, float *features)
{
  gsize n_runs = region->n_runs;
  ags_autofree AgsNeighbours *neighbours = ags_new (context, AgsNeighbours, n_runs);
  ags_autofree AgsVertex *hull = ags_new (context, AgsVertex, 2 * n_runs);
  AgsShape shape = { region->runs };
  double means[N_SHAPE_FEATURES] = { 0 };

  qsort (region->runs, region->n_runs, sizeof (AgsRun), compare_blobs);
  for (int blob = 0; blob < region->n_blobs; blob++) {
    shape = (AgsShape){ shape.runs + shape.n_runs };
    while (
        shape.runs + shape.n_runs < region->runs + n_runs && shape.runs[shape.n_runs].blob == blob)
      shape.n_runs++;

    double size = region->blobs[blob].area;
    double complexity = pow (ags_shape_perimeter (shape, size, neighbours), 2) / size;
    Rectangle box = smallest_rectangle (hull, ags_shape_hull (shape, hull));
    double values[N_SHAPE_FEATURES] = { 4 * G_PI / complexity, size / (box.length * box.width),
      complexity, box.width / box.length };

    for (int i = 0; i < N_SHAPE_FEATURES; i++)
      means[i] += values[i] * size / area;
  }
  for (int i = 0; i < N_SHAPE_FEATURES; i++)
    features[i] = (float) means[i];
}

void
ags_paper_features (
    AgsContext *context, const AgsPlane *rgb, const AgsPlane *region, float *features)
{
  g_autoptr (AgsComponents) components = ags_components_find (context, region, AGS_CONNECT_8);
  double area = 0;

  for (int i = 0; i < components->n_blobs; i++)
    area += components->blobs[i].area;
  describe_colour (rgb, components, area, features);
  describe_texture (context, rgb, components, area, features + N_COLOUR_FEATURES);
  describe_shape (context, components, area, features + N_COLOUR_FEATURES + N_TEXTURE_FEATURES);
}
