/* Parts leaves that touch. Each blob of the leaf plane that is far from convex is reduced to a few
 * thousand samples, and split where it narrows. */
#include "measure/regions/measure.h"

#include <agriseg/regions.h>

enum {
  REDUCED_AREA = 8000,
  LEAST_AREA = 200, /* of a blob that is worth trying, in samples of the leaf plane */
  HOLE_RATIO = 100, /* a hole this many times smaller than its blob was eaten, and is no gap */
  PIECE_RATIO = 12, /* a piece this many times smaller than the largest is a lobe or a stalk */
};

#define CONVEX_SOLIDITY 0.95
#define NECK 0.8

/* A blob with more of the area's edge than this, over its own width, is a canopy. */
#define CANOPY_CONTACT 1.0

#define LABEL(plane, x, y) (((gint32 *) ags_plane_row (plane, y))[x])

static AgsShape
gather_runs (const AgsComponents *parts, int blob, AgsRun *runs)
{
  AgsRect box = parts->blobs[blob].box;
  int count = 0;

  for (int i = parts->row_starts[box.y]; i < parts->row_starts[box.y + box.height]; i++)
    if (parts->runs[i].blob == blob)
      runs[count++] = parts->runs[i];
  return (AgsShape){ runs, count };
}

double
ags_edge_contact (const AgsComponents *parts, int blob)
{
  int length = 0;

  for (int i = 0; parts->blobs[blob].touches_edge && i < parts->n_runs; i++) {
    AgsRun run = parts->runs[i];

    if (run.blob == blob)
      length += run.y == 0 || run.y == parts->height - 1
          ? run.end - run.begin
          : (run.begin == 0) + (run.end == parts->width);
  }
  return length / sqrt (parts->blobs[blob].area);
}

/* Takes every @step-th sample of the blob's box. */
static AgsPlane *
reduce_shape (AgsContext *context, AgsShape shape, const AgsBlob *blob, int step)
{
  AgsRect box = blob->box;
  g_autoptr (AgsPlane) mask =
      ags_plane_new_zeroed (context, AGS_U8, box.width / step + 1, box.height / step + 1);

  for (const AgsRun *run = shape.runs; run < shape.runs + shape.n_runs; run++)
    for (int x = (run->begin - box.x + step - 1) / step;
         (run->y - box.y) % step == 0 && x * step < run->end - box.x; x++)
      ((guint8 *) ags_plane_row (mask, (run->y - box.y) / step))[x] = 255;
  return ags_mask_fill_holes (context, mask, blob->area / (step * step * HOLE_RATIO));
}

/* Clears the small pieces, and returns how many are left. */
static int
drop_small_pieces (AgsContext *context, AgsPlane *pieces)
{
  ags_autofree int *areas = ags_new0 (context, int, pieces->n_labels);
  int largest = 0, count = 0;

  for (int y = 0; y < pieces->height; y++)
    for (int x = 0; x < pieces->width; x++)
      areas[LABEL (pieces, x, y)]++;
  for (int i = 1; i < pieces->n_labels; i++)
    largest = MAX (largest, areas[i]);
  for (int i = 1; i < pieces->n_labels; i++)
    count += areas[i] * PIECE_RATIO >= largest;
  for (int y = 0; count > 1 && y < pieces->height; y++)
    for (int x = 0; x < pieces->width; x++)
      if (areas[LABEL (pieces, x, y)] * PIECE_RATIO < largest)
        LABEL (pieces, x, y) = 0;
  return count;
}

/* Gives every sample the label of the nearest piece, by a breadth-first search. */
static void
spread_pieces (AgsContext *context, AgsPlane *pieces)
{
  int width = pieces->width, height = pieces->height, count = 0;
  ags_autofree int *queue = ags_new (context, int, (gsize) width *height);

  for (int i = 0; i < width * height; i++)
    if (LABEL (pieces, i % width, i / width))
      queue[count++] = i;
  for (int i = 0; i < count; i++) {
    int x = queue[i] % width, y = queue[i] / width;

    for (int v = MAX (y - 1, 0); v <= MIN (y + 1, height - 1); v++) {
      for (int u = MAX (x - 1, 0); u <= MIN (x + 1, width - 1); u++) {
        if (!LABEL (pieces, u, v)) {
          LABEL (pieces, u, v) = LABEL (pieces, x, y);
          queue[count++] = v * width + u;
        }
      }
    }
  }
}

static AgsPlane *
label_blobs (AgsContext *context, const AgsComponents *parts)
{
  AgsPlane *labels = ags_plane_new (context, AGS_I32, parts->width, parts->height);

  for (const AgsRun *run = parts->runs; run < parts->runs + parts->n_runs; run++)
    for (int x = run->begin; x < run->end; x++)
      LABEL (labels, x, run->y) = run->blob + 1;
  labels->n_labels = parts->n_blobs + 1;
  return labels;
}

AgsComponents *
ags_part_leaves (AgsContext *context, const AgsComponents *parts, const guint8 *is_leaf)
{
  ags_autofree AgsRun *runs = ags_new (context, AgsRun, parts->n_runs);
  ags_autofree AgsVertex *hull = ags_new (context, AgsVertex, 2 * parts->n_runs);
  g_autoptr (AgsPlane) labels = NULL;

  for (int i = 0; i < parts->n_blobs; i++) {
    const AgsBlob *blob = &parts->blobs[i];

    if (!is_leaf[i] || blob->area < LEAST_AREA || ags_edge_contact (parts, i) > CANOPY_CONTACT)
      continue;

    AgsShape shape = gather_runs (parts, i, runs);

    if (ags_shape_solidity (shape, blob->area, hull) > CONVEX_SOLIDITY)
      continue;

    int step = (int) ceil (sqrt ((double) blob->area / REDUCED_AREA));
    g_autoptr (AgsPlane) mask = reduce_shape (context, shape, blob, step);
    g_autoptr (AgsPlane) pieces = ags_mask_split (context, mask, NECK);

    if (drop_small_pieces (context, pieces) < 2)
      continue;
    spread_pieces (context, pieces);
    labels = labels ? labels : label_blobs (context, parts);
    for (const AgsRun *run = shape.runs; run < shape.runs + shape.n_runs; run++)
      for (int x = run->begin; x < run->end; x++)
        LABEL (labels, x, run->y) = labels->n_labels +
            LABEL (pieces, (x - blob->box.x) / step, (run->y - blob->box.y) / step);
    labels->n_labels += pieces->n_labels;
  }
  return labels ? ags_components_regroup (context, parts, labels) : NULL;
}
