/* Regions that a plane of labels defines. Only the labels under the mask are read. */
#include "image/components/runs.h"
#include "measure/regions/measure.h"

#include <string.h>

typedef struct {
  int *columns; /* of the instances plane, for each of the mask's */
  GHashTable *blob_numbers; /* from a label to its blob plus 1 */
  GArray *runs;
} Regrouping;

static void
add_run (Regrouping *job, AgsRun run, int label)
{
  int number = GPOINTER_TO_INT (g_hash_table_lookup (job->blob_numbers, GINT_TO_POINTER (label)));
  AgsRun *last = job->runs->len ? &g_array_index (job->runs, AgsRun, job->runs->len - 1) : NULL;

  if (!number) {
    number = (int) g_hash_table_size (job->blob_numbers) + 1;
    g_hash_table_insert (job->blob_numbers, GINT_TO_POINTER (label), GINT_TO_POINTER (number));
  }
  run.blob = number - 1;
  run.value = label ? run.value : 0;
  if (last && last->blob == run.blob && last->y == run.y && last->end == run.begin)
    last->end = run.end;
  else
    g_array_append_val (job->runs, run);
}

static void
divide_run (Regrouping *job, AgsRun run, const gint32 *labels)
{
  for (AgsRun part = run; part.begin < run.end; part.begin = part.end) {
    int label = labels[job->columns[part.begin]], x = part.begin + 1;

    while (x < run.end && labels[job->columns[x]] == label)
      x++;
    part.end = (gint16) x;
    add_run (job, part, label);
  }
}

AgsComponents *
ags_components_regroup (AgsContext *context, const AgsComponents *mask, const AgsPlane *instances)
{
  ags_autofree int *columns = ags_new (context, int, mask->width);
  g_autoptr (GHashTable) blob_numbers = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) runs = g_array_sized_new (FALSE, FALSE, sizeof (AgsRun), mask->n_runs + 1);
  Regrouping job = { columns, blob_numbers, runs };
  int *row_starts = ags_new0 (context, int, mask->height + 1);
  AgsComponents *groups = g_new (AgsComponents, 1);

  for (int x = 0; x < mask->width; x++)
    columns[x] = ags_nearest_sample (x, mask->width, instances->width);
  for (int y = 0; y < mask->height; y++) {
    const gint32 *labels =
        ags_plane_row (instances, ags_nearest_sample (y, mask->height, instances->height));

    for (int i = mask->row_starts[y]; i < mask->row_starts[y + 1]; i++)
      divide_run (&job, mask->runs[i], labels);
    row_starts[y + 1] = (int) runs->len;
  }
  *groups = (AgsComponents){ mask->width, mask->height, (int) runs->len,
    (int) g_hash_table_size (blob_numbers), ags_new (context, AgsRun, runs->len), row_starts };
  memcpy (groups->runs, runs->data, runs->len * sizeof (AgsRun));
  ags_components_describe (context, groups);
  return groups;
}
