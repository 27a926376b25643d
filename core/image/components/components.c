/* Strips of rows are labelled side by side, with union-find on runs, and then stitched. A root is
 * always its component's first run, so the numbering does not depend on the strips. */
#include "image/components/components-kernels.h"
#include "image/components/runs.h"

#include <string.h>

typedef struct {
  const AgsPlane *plane;
  AgsConnect connect;
  guint64 *edges;
  gsize words_per_row;
  AgsComponents *found; /* until they are numbered, a run's blob is its parent run */
} Labelling;

static void
mark_rows (gpointer data, int begin, int end)
{
  const Labelling *job = data;

  for (int y = begin; y < end; y++)
    job->found->row_starts[y + 1] =
        AGS_CALL (ags_mark_run_edges, job->edges + y * job->words_per_row,
            ags_plane_row (job->plane, y), job->plane->width, job->connect);
}

static void
read_runs (const Labelling *job, int y)
{
  const guint8 *row = ags_plane_row (job->plane, y);
  const guint64 *edges = job->edges + y * job->words_per_row;
  AgsRun *runs = job->found->runs;
  int next = job->found->row_starts[y], last = job->found->row_starts[y + 1], begin = -1;
  gboolean may_abut = (job->connect & AGS_CONNECT_EQUAL) && !(job->connect & AGS_CONNECT_ZEROS);

  for (int word = 0; next < last; word++) {
    for (guint64 bits = edges[word]; bits; bits &= bits - 1) {
      int x = word * 64 + __builtin_ctzll (bits);

      if (begin < 0) {
        begin = x;
        continue;
      }
      runs[next] = (AgsRun){ (gint16) y, (gint16) begin, (gint16) x, row[begin], next };
      next++;
      begin = may_abut && next < last && row[x] ? x : -1;
    }
  }
}

static inline int
find_root (AgsRun *runs, int i)
{
  while (runs[i].blob != i) {
    runs[i].blob = runs[runs[i].blob].blob;
    i = runs[i].blob;
  }
  return i;
}

static void
join_to_row_above (const Labelling *job, int y)
{
  AgsRun *runs = job->found->runs;
  const int *starts = job->found->row_starts;
  int reach = job->connect & AGS_CONNECT_4 ? 0 : 1;
  int value_bits = job->connect & AGS_CONNECT_EQUAL ? 255 : 0;
  int above = starts[y - 1], first = starts[y], last = starts[y + 1];

  for (int i = first; i < last; i++) {
    AgsRun run = runs[i];
    int root = find_root (runs, i);

    while (above < first && runs[above].end + reach <= run.begin)
      above++;
    for (int j = above; j < first && runs[j].begin < run.end + reach; j++) {
      if ((runs[j].value ^ run.value) & value_bits)
        continue;

      int other = find_root (runs, j);

      runs[MAX (root, other)].blob = MIN (root, other);
      root = MIN (root, other);
    }
  }
}

static void
label_strip (gpointer data, int begin, int end)
{
  for (int y = begin; y < end; y++) {
    read_runs (data, y);
    if (y > begin)
      join_to_row_above (data, y);
  }
}

void
ags_components_describe (AgsContext *context, AgsComponents *components)
{
  AgsBlob *blobs = components->blobs = ags_new0 (context, AgsBlob, components->n_blobs);

  /* At first a box holds its far corner, and a centroid twice the sum of the coordinates. */
  for (int i = 0; i < components->n_runs; i++) {
    AgsRun run = components->runs[i];
    AgsBlob *blob = &blobs[run.blob];
    int length = run.end - run.begin;

    if (!blob->area) {
      blob->box = (AgsRect){ run.begin, run.y };
      blob->value = run.value;
    }
    blob->area += length;
    blob->box.x = MIN (blob->box.x, run.begin);
    blob->box.width = MAX (blob->box.width, run.end);
    blob->box.height = run.y + 1;
    blob->centroid.x += (double) length * (run.begin + run.end - 1);
    blob->centroid.y += (double) length * (2 * run.y);
  }
  for (AgsBlob *blob = blobs; blob < blobs + components->n_blobs; blob++) {
    blob->touches_edge = blob->box.x == 0 || blob->box.y == 0 ||
        blob->box.width == components->width || blob->box.height == components->height;
    blob->box.width -= blob->box.x;
    blob->box.height -= blob->box.y;
    blob->centroid.x /= 2.0 * blob->area;
    blob->centroid.y /= 2.0 * blob->area;
  }
}

AgsComponents *
ags_components_find_limited (
    AgsContext *context, const AgsPlane *plane, AgsConnect connect, int max_runs)
{
  g_assert (plane->type == AGS_U8 && MAX (plane->width, plane->height) <= G_MAXINT16);

  int height = plane->height, strip = 16 * ags_row_grain (plane->width);
  gsize words_per_row = plane->width / 64 + 1;
  ags_autofree guint64 *edges = ags_new (context, guint64, words_per_row * height);
  g_autoptr (AgsComponents) found = g_new (AgsComponents, 1);
  Labelling job = { plane, connect, edges, words_per_row, found };

  *found =
      (AgsComponents){ plane->width, height, .row_starts = ags_new (context, int, height + 1) };
  ags_parallel_for (context, height, strip, mark_rows, &job);
  found->row_starts[0] = 0;
  for (int y = 0; y < height; y++)
    found->row_starts[y + 1] += found->row_starts[y];
  found->n_runs = found->row_starts[height];
  if (found->n_runs > max_runs)
    return NULL;

  AgsRun *runs = found->runs = ags_new (context, AgsRun, found->n_runs);

  ags_parallel_for (context, height, strip, label_strip, &job);
  for (int y = strip; y < height; y += strip)
    join_to_row_above (&job, y);
  /* A parent comes before its children, so it has its number by then. */
  for (int i = 0; i < found->n_runs; i++)
    runs[i].blob = runs[i].blob == i ? found->n_blobs++ : runs[runs[i].blob].blob;
  ags_components_describe (context, found);
  return g_steal_pointer (&found);
}

AgsComponents *
ags_components_find (AgsContext *context, const AgsPlane *plane, AgsConnect connect)
{
  return ags_components_find_limited (context, plane, connect, G_MAXINT);
}

void
ags_components_free (AgsComponents *components)
{
  ags_free (components->runs);
  ags_free (components->row_starts);
  ags_free (components->blobs);
  g_free (components);
}

static int
compare_ranks (gconstpointer a, gconstpointer b, gpointer data)
{
  const AgsBlob *blobs = data;

  return blobs[*(const int *) b].area - blobs[*(const int *) a].area;
}

int
ags_components_rank (
    const AgsComponents *components, const guint8 *skipped, int limit, int *ranking)
{
  const AgsBlob *blobs = components->blobs;
  g_autoptr (GArray) best = g_array_sized_new (FALSE, FALSE, sizeof (int), 1);
  int area_to_beat = 0;

  /* Candidates gather until they are twice too many. The sort is stable. */
  for (int i = 0; i < components->n_blobs; i++) {
    if (blobs[i].area > area_to_beat && !(skipped && skipped[i]))
      g_array_append_val (best, i);
    if ((int) best->len / 2 >= limit) {
      g_array_sort_with_data (best, compare_ranks, components->blobs);
      g_array_set_size (best, limit);
      area_to_beat = blobs[g_array_index (best, int, limit - 1)].area;
    }
  }
  g_array_sort_with_data (best, compare_ranks, components->blobs);
  limit = MIN (limit, (int) best->len);
  memcpy (ranking, best->data, limit * sizeof (int));
  return limit;
}
