/* A region's geometry, from its runs alone. */
#include "measure/regions/measure.h"
#include "measure/regions/simplify-kernels.h"

#include <math.h>
#include <stdlib.h>

static inline int
overlap (AgsRun a, AgsRun b, int shift)
{
  return MAX (MIN (a.end + shift, b.end) - MAX (a.begin + shift, b.begin), 0);
}

/* How often lines enter the shape, which is once for each pixel that has no neighbour in their
 * direction: right, down and right, down, and down and left. */
static void
count_entries (AgsShape shape, double area, AgsNeighbours *neighbours, double entries[4])
{
  const AgsRun *runs = shape.runs;
  int pairs[3] = { 0 };

  for (int i = 0, above = 0; i < shape.n_runs; i++) {
    AgsRun run = runs[i];

    neighbours[i] = (AgsNeighbours){ -1, -1 };
    while (runs[above].y < run.y - 1 || (runs[above].y < run.y && runs[above].end < run.begin))
      above++;
    for (int j = above; runs[j].y < run.y && runs[j].begin <= run.end; j++) {
      neighbours[i].first_above = above;
      neighbours[j].last_below = i;
      for (int k = 0; k < 3; k++)
        pairs[k] += overlap (runs[j], run, 1 - k);
    }
  }
  entries[0] = shape.n_runs;
  for (int k = 0; k < 3; k++)
    entries[k + 1] = area - pairs[k];
}

/* Crofton's formula: the perimeter follows from the entries. */
double
ags_shape_perimeter (AgsShape shape, double area, AgsNeighbours *neighbours)
{
  double entries[4];

  count_entries (shape, area, neighbours, entries);
  return G_PI / 4 * (entries[0] + entries[2] + (entries[1] + entries[3]) / G_SQRT2);
}

/* The same for pixels of any shape: each direction counts by the spacing of its lines, and by the
 * angle for which it is the nearest. */
static double
skewed_perimeter (AgsShape shape, double area, AgsNeighbours *neighbours, AgsPixelShape pixel)
{
  AgsPoint down = pixel.down, right = pixel.right;
  const AgsPoint steps[4] = { right, { down.x + right.x, down.y }, down,
    { down.x - right.x, down.y } };
  double entries[4], angles[6], sum = 0;

  count_entries (shape, area, neighbours, entries);
  for (int k = 0; k < 4; k++)
    angles[k + 1] = atan2 (steps[k].y, steps[k].x);
  angles[0] = angles[4] - G_PI;
  angles[5] = G_PI;
  for (int k = 0; k < 4; k++)
    sum += (angles[k + 2] - angles[k]) / 2 * entries[k] / hypot (steps[k].x, steps[k].y);
  return sum;
}

static void
fit_ellipse (AgsShape shape, AgsPixelShape pixel, AgsRegion *region)
{
  double xx = 0, xy = 0, yy = 0;

  for (const AgsRun *run = shape.runs; run < shape.runs + shape.n_runs; run++) {
    double length = run->end - run->begin;
    double x = (run->begin + run->end - 1) / 2.0 - region->centroid.x;
    double y = run->y - region->centroid.y;

    xx += length * (x * x + (length * length - 1) * (1.0 / 12));
    xy += length * x * y;
    yy += length * y * y;
  }

  double width = pixel.right.x, shear = pixel.down.x, height = pixel.down.y;

  xx = width * width * xx + 2 * width * shear * xy + shear * shear * yy;
  xy = (width * xy + shear * yy) * height;
  yy *= height * height;

  double spread = sqrt ((xx - yy) * (xx - yy) + 4 * xy * xy);

  region->major_axis = sqrt (8 * (xx + yy + spread) / region->area);
  region->minor_axis = sqrt (8 * MAX (xx + yy - spread, 0) / region->area);
  region->angle = atan2 (2 * xy, xx - yy) * 90 / G_PI;
}

static inline gint64
cross (AgsVertex origin, AgsVertex a, AgsVertex b)
{
  return (gint64) (a.x - origin.x) * (b.y - origin.y) -
      (gint64) (a.y - origin.y) * (b.x - origin.x);
}

static inline int
extend_chain (AgsVertex *chain, int count, AgsVertex next)
{
  while (count > 1 && cross (chain[count - 2], chain[count - 1], next) <= 0)
    count--;
  chain[count] = next;
  return count + 1;
}

/* Of the pixels' centres, or with a @margin of 1 their corners: down the right, up the left. */
static inline int
convex_hull (AgsShape shape, int margin, AgsVertex *hull)
{
  const AgsRun *runs = shape.runs;
  int last = shape.n_runs - 1, right = 0, left = 0;

  for (int i = 0; i <= last; i++)
    if (i == last || runs[i + 1].y != runs[i].y)
      for (int y = 2 * runs[i].y - margin; y <= 2 * runs[i].y + margin; y += 2)
        right = extend_chain (hull, right, (AgsVertex){ 2 * runs[i].end - 2 + margin, y });
  for (int i = last; i >= 0; i--)
    if (i == 0 || runs[i - 1].y != runs[i].y)
      for (int y = 2 * runs[i].y + margin; y >= 2 * runs[i].y - margin; y -= 2)
        left = extend_chain (hull + right, left, (AgsVertex){ 2 * runs[i].begin - margin, y });
  return right + left;
}

int
ags_shape_hull (AgsShape shape, AgsVertex *hull)
{
  return convex_hull (shape, 0, hull);
}

static int
greatest_common_divisor (int a, int b)
{
  return b ? greatest_common_divisor (b, a % b) : a;
}

/* The pixels on or inside the hull, by Pick's theorem. */
static double
count_hull_pixels (const AgsVertex *hull, int count)
{
  gint64 area_8 = 0, boundary_2 = 0;

  for (int i = 0, j = count - 1; i < count; j = i++) {
    area_8 += cross (hull[0], hull[j], hull[i]);
    boundary_2 +=
        greatest_common_divisor (abs (hull[i].x - hull[j].x), abs (hull[i].y - hull[j].y));
  }
  return (double) area_8 / 8 + (double) boundary_2 / 4 + 1;
}

double
ags_shape_solidity (AgsShape shape, double area, AgsVertex *hull)
{
  return area / count_hull_pixels (hull, ags_shape_hull (shape, hull));
}

static gboolean
spans_box (const AgsVertex *outline, int count, AgsRect box)
{
  int left = G_MAXINT, right = 0, bottom = 0;

  for (int i = 0; i < count; i++) {
    left = MIN (left, outline[i].x);
    right = MAX (right, outline[i].x);
    bottom = MAX (bottom, outline[i].y);
  }
  return right - left == 2 * box.width && bottom + 1 == 2 * (box.y + box.height);
}

int
ags_shape_measure (AgsShape shape, const AgsScale *scale, double tolerance, AgsRegion *region,
    AgsNeighbours *neighbours, AgsVertex *outline)
{
  AgsPixelShape pixel = ags_scale_at (scale, region->centroid);

  region->perspective = pixel.weight - 1;
  region->perimeter = scale->uniform ? ags_shape_perimeter (shape, region->area, neighbours)
                                     : skewed_perimeter (shape, region->area, neighbours, pixel);
  region->circularity = MIN (4 * G_PI * region->area / (region->perimeter * region->perimeter), 1);
  region->solidity = ags_shape_solidity (shape, region->area, outline);
  fit_ellipse (shape, pixel, region);

  int count = ags_outline_trace (shape, neighbours, outline);

  /* An object in pieces, such as an apple behind a twig, is outlined by its hull. */
  if (!spans_box (outline, count, region->box))
    return convex_hull (shape, 1, outline);
  return AGS_CALL (ags_simplify_outline, outline, count, (float) tolerance);
}
