/* A watershed of the distance transform, flooded from the peaks down. Where two basins meet, the
 * lower one joins the other unless the pass between them is narrow. */
#include "image/components/components.h"
#include "image/morphology/distance.h"
#include <agriseg/regions.h>

enum {
  LEVELS_PER_PIXEL = 4,
};

/* Shallower basins come from the pixel grid. */
static const float MIN_DEPTH = 1.2f;

typedef struct {
  gint16 x, y;
} Pixel;

typedef struct {
  int parent;
  float peak;
} Basin;

typedef struct {
  const AgsPlane *mask, *distance;
  AgsPlane *labels;
  GArray *basins; /* by label */
  float neck;
} Flood;

#define SAMPLE(Type, plane, x, y) (((Type *) ags_plane_row (plane, y))[x])

static int
find_root (Basin *basins, int label)
{
  while (basins[label].parent != label)
    label = basins[label].parent = basins[basins[label].parent].parent;
  return label;
}

static void
meet (const Flood *flood, int one, int other, float pass)
{
  Basin *basins = (Basin *) flood->basins->data;
  int a = find_root (basins, one), b = find_root (basins, other);
  int low = basins[a].peak < basins[b].peak ? a : b;

  if (pass >= flood->neck * basins[low].peak || basins[low].peak - pass < MIN_DEPTH)
    basins[low].parent = a + b - low;
}

/* A pixel joins the neighbour that it rises to most steeply. */
static void
flood_pixel (const Flood *flood, int x, int y)
{
  float height = SAMPLE (float, flood->distance, x, y), steepest = -G_MAXFLOAT;
  int label = 0, around[8], n_around = 0;

  for (int v = MAX (y - 1, 0); v <= MIN (y + 1, flood->mask->height - 1); v++) {
    for (int u = MAX (x - 1, 0); u <= MIN (x + 1, flood->mask->width - 1); u++) {
      int other = SAMPLE (gint32, flood->labels, u, v);

      if (!other || SAMPLE (guint8, flood->mask, u, v) != SAMPLE (guint8, flood->mask, x, y))
        continue;

      float rise = SAMPLE (float, flood->distance, u, v) - height;
      float slope = u != x && v != y ? rise / (float) G_SQRT2 : rise;

      around[n_around++] = other;
      if (slope > steepest) {
        steepest = slope;
        label = other;
      }
    }
  }
  if (!label) {
    label = (int) flood->basins->len;
    g_array_append_vals (flood->basins, &(Basin){ label, height }, 1);
  }
  for (int i = 0; i < n_around; i++)
    if (around[i] != label)
      meet (flood, label, around[i], height);
  SAMPLE (gint32, flood->labels, x, y) = label;
}

static int
level_at (const AgsPlane *distance, int x, int y)
{
  return (int) (SAMPLE (float, distance, x, y) * LEVELS_PER_PIXEL);
}

/* A counting sort of the mask's pixels, nearest to its edge first. */
static Pixel *
sort_pixels (AgsContext *context, const AgsComponents *parts, const AgsPlane *distance, int *count)
{
  int n_levels = (MIN (parts->width, parts->height) / 2 + 2) * LEVELS_PER_PIXEL;
  ags_autofree int *starts = ags_new0 (context, int, n_levels + 1);
  const AgsRun *end = parts->runs + parts->n_runs;

  for (const AgsRun *run = parts->runs; run < end; run++)
    for (int x = run->begin; x < run->end; x++)
      starts[level_at (distance, x, run->y) + 1]++;
  for (int level = 0; level < n_levels; level++)
    starts[level + 1] += starts[level];
  *count = starts[n_levels];

  Pixel *pixels = ags_new (context, Pixel, *count);

  for (const AgsRun *run = parts->runs; run < end; run++)
    for (gint16 x = run->begin; x < run->end; x++)
      pixels[starts[level_at (distance, x, run->y)]++] = (Pixel){ x, run->y };
  return pixels;
}

AgsPlane *
ags_mask_split (AgsContext *context, const AgsPlane *mask, double neck)
{
  g_autoptr (AgsComponents) parts = ags_components_find (context, mask, AGS_CONNECT_8);
  g_autoptr (AgsPlane) distance = ags_mask_distance (context, mask, TRUE);
  g_autoptr (GArray) basins = g_array_new (FALSE, TRUE, sizeof (Basin));
  AgsPlane *labels = ags_plane_new_zeroed (context, AGS_I32, mask->width, mask->height);
  Flood flood = { mask, distance, labels, g_array_set_size (basins, 1), (float) neck };
  int count;
  ags_autofree Pixel *pixels = sort_pixels (context, parts, distance, &count);

  for (int i = count - 1; i >= 0; i--)
    flood_pixel (&flood, pixels[i].x, pixels[i].y);

  ags_autofree int *numbers = ags_new0 (context, int, basins->len);

  labels->n_labels = 1;
  for (const AgsRun *run = parts->runs; run < parts->runs + parts->n_runs; run++) {
    gint32 *row = ags_plane_row (labels, run->y);

    for (int x = run->begin; x < run->end; x++) {
      int *number = &numbers[find_root ((Basin *) basins->data, row[x])];

      row[x] = *number = *number ? *number : labels->n_labels++;
    }
  }
  return labels;
}
