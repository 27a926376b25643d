#include "trial/groups.h"

#include "pictures/listing.h"

#include "base/sort.h"

#include <math.h>

#define Z_95 1.959964

static void
group_free (gpointer data)
{
  Group *group = data;

  g_free (group->name);
  g_array_unref (group->severities);
  g_free (group);
}

GPtrArray *
groups_new (void)
{
  return g_ptr_array_new_with_free_func (group_free);
}

static Group *
find_group (GPtrArray *groups, const char *name)
{
  guint place = groups->len;
  int order = -1;

  while (
      place > 0 && (order = compare_names (&name, &((Group *) groups->pdata[place - 1])->name)) < 0)
    place--;
  if (order == 0)
    return groups->pdata[place - 1];

  Group *group = g_new0 (Group, 1);

  group->name = g_strdup (name);
  group->severities = g_array_new (FALSE, FALSE, sizeof (double));
  g_ptr_array_insert (groups, (int) place, group);
  return group;
}

Group *
groups_add (GPtrArray *groups, const char *name, const AgsFindings *findings)
{
  Group *group = find_group (groups, name);

  group->n_pictures++;
  group->n_doubtful += findings->warnings != 0;
  for (guint i = 0; i < findings->leaves->len; i++)
    if (!isnan (g_array_index (findings->leaves, AgsLeaf, i).severity))
      g_array_append_val (group->severities, g_array_index (findings->leaves, AgsLeaf, i).severity);
  return group;
}

GroupFigures
group_figures (Group *group)
{
  GroupFigures figures = { NAN, NAN, { NAN, NAN, NAN, NAN, NAN }, NAN, NAN, NAN };
  const double *values = (const double *) group->severities->data;
  guint count = group->severities->len, n_diseased = 0;
  double sum = 0, squares = 0;

  if (count == 0)
    return figures;
  g_array_sort (group->severities, ags_compare_doubles);
  for (guint i = 0; i < count; i++) {
    sum += values[i];
    n_diseased += values[i] > 0;
  }
  figures.mean = sum / count;
  for (guint i = 0; i < count; i++)
    squares += (values[i] - figures.mean) * (values[i] - figures.mean);
  figures.deviation = count > 1 ? sqrt (squares / (count - 1)) : NAN;

  /* Interpolated, as R and spreadsheets do. */
  for (int q = 0; q <= 4; q++) {
    double place = (count - 1) * q / 4.0, below = values[(guint) place];

    figures.quartiles[q] = below + (place - floor (place)) * (values[(guint) ceil (place)] - below);
  }

  double share = (double) n_diseased / count, pull = Z_95 * Z_95 / count;
  double reach = sqrt (pull * share * (1 - share) + pull * pull / 4);

  figures.incidence = 100 * share;
  figures.incidence_low = MAX (100 * (share + pull / 2 - reach) / (1 + pull), 0);
  figures.incidence_high = 100 * (share + pull / 2 + reach) / (1 + pull);
  return figures;
}
