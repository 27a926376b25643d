#include "base/sort.h"
#include "measure/track/majority.h"

#include <agriseg/track.h>

#include <stdlib.h>

/* A long track keeps this many whole views at most, evenly spaced. */
#define MAX_VIEWS 64

typedef enum {
  AREA,
  MAJOR_AXIS,
  MINOR_AXIS,
  DIAMETER,
  SEVERITY,
  LESION_COUNT,
  N_MEASURES,
} Measure;

typedef struct {
  double measures[N_MEASURES]; /* NAN where it has none */
  AgsDiagnosis disease;
} View;

/* A region or a leaf in one frame. */
typedef struct {
  gint64 track;
  const char *class_name;
  gboolean counted, touches_edge, is_part_of_leaf;
  AgsRect box;
  double confidence, perspective;
  const double *position; /* may be NULL */
  View view;
} Sighting;

typedef struct {
  AgsObject object; /* all but what the views give */
  AgsMajority class_vote;
  gboolean counted, is_part_of_leaf;
  double best_rank;
  View largest;
  GArray *views; /* of View */
  gint64 n_whole, spacing;
} History;

struct _AgsObjects {
  AgsObjectFunc func;
  gpointer data;
  GHashTable *histories; /* by track */
  char *source;
  const AgsColumn *columns;
  gint64 analysed_frame;
};

static void
history_free (gpointer data)
{
  g_array_unref (((History *) data)->views);
  g_free (data);
}

AgsObjects *
ags_objects_new (AgsObjectFunc func, gpointer data)
{
  AgsObjects objects = { func, data,
    g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, history_free), .analysed_frame = -1 };

  return g_memdup2 (&objects, sizeof objects);
}

void
ags_objects_free (AgsObjects *objects)
{
  g_hash_table_unref (objects->histories);
  g_free (objects->source);
  g_free (objects);
}

static double
typical (const History *history, Measure measure)
{
  double values[MAX_VIEWS];
  int n = 0;

  for (guint i = 0; i < history->views->len; i++) {
    values[n] = g_array_index (history->views, View, i).measures[measure];
    n += !isnan (values[n]);
  }
  qsort (values, n, sizeof *values, ags_compare_doubles);
  return n ? (values[(n - 1) / 2] + values[n / 2]) / 2 : history->largest.measures[measure];
}

static AgsDiagnosis
typical_disease (const History *history)
{
  const View *views = (const View *) history->views->data;
  AgsDiagnosis best = history->largest.disease;
  double best_sum = 0;

  for (guint i = 0; i < history->views->len; i++) {
    double sum = 0;
    int n = 0;

    for (guint j = 0; views[i].disease.label && j < history->views->len; j++)
      if (views[j].disease.label == views[i].disease.label) {
        sum += views[j].disease.confidence;
        n++;
      }
    if (sum > best_sum) {
      best_sum = sum;
      best = (AgsDiagnosis){ views[i].disease.label, sum / n };
    }
  }
  return best;
}

static void
end_track (AgsObjects *objects, History *history)
{
  AgsObject *object = &history->object;

  if (history->counted && !history->is_part_of_leaf) {
    double lesion_count = typical (history, LESION_COUNT);

    object->source = objects->source;
    object->columns = objects->columns;
    object->class_name = history->class_vote.label;
    object->touches_edge = history->n_whole == 0;
    object->area = typical (history, AREA);
    object->major_axis = typical (history, MAJOR_AXIS);
    object->minor_axis = typical (history, MINOR_AXIS);
    object->diameter = typical (history, DIAMETER);
    object->severity = typical (history, SEVERITY);
    object->lesion_count = isnan (lesion_count) ? -1 : (int) lround (lesion_count);
    object->disease = typical_disease (history);
    objects->func (object, objects->data);
  }
  g_hash_table_remove (objects->histories, &object->track);
}

static void
keep_whole_view (History *history, const View *view)
{
  if (history->n_whole++ % history->spacing)
    return;
  if (history->views->len == MAX_VIEWS) {
    for (guint i = 1; i < MAX_VIEWS / 2; i++)
      g_array_index (history->views, View, i) = g_array_index (history->views, View, 2 * (gsize) i);
    g_array_set_size (history->views, MAX_VIEWS / 2);
    history->spacing *= 2;
  }
  g_array_append_vals (history->views, view, 1);
}

/* Greater is better. Near the middle, the camera's location is nearest to the thing's own. */
static double
rank_of (const AgsAnalysis *analysis, const Sighting *sighting)
{
  AgsRect box = sighting->box;
  double across = (box.x + box.width / 2.0) / analysis->frame_width - 0.5;
  double down = (box.y + box.height / 2.0) / analysis->frame_height - 0.5;

  return 2 * !sighting->touches_edge + (sighting->position && !isnan (sighting->position[2])) -
      (across * across + down * down);
}

static History *
begin_history (AgsObjects *objects, gint64 track, AgsMoment now)
{
  History *history = g_new0 (History, 1);

  history->object = (AgsObject){ .track = track, .first = now, .confidence = NAN };
  history->views = g_array_new (FALSE, FALSE, sizeof (View));
  history->spacing = 1;
  history->best_rank = -INFINITY;
  g_hash_table_insert (objects->histories, &history->object.track, history);
  return history;
}

static void
add_sighting (AgsObjects *objects, const AgsRecord *record, const Sighting *sighting)
{
  AgsMoment now = { record->frame, record->pts, record->time };
  History *history = g_hash_table_lookup (objects->histories, &sighting->track);

  if (!history)
    history = begin_history (objects, sighting->track, now);

  AgsObject *object = &history->object;
  double rank = rank_of (record->analysis, sighting);

  object->last = now;
  object->sightings++;
  object->confidence = fmax (object->confidence, sighting->confidence);
  history->counted |= sighting->counted;
  history->is_part_of_leaf |= sighting->is_part_of_leaf;
  ags_majority_vote (&history->class_vote, sighting->class_name);
  if (sighting->view.measures[AREA] >= history->largest.measures[AREA])
    history->largest = sighting->view;
  if (!sighting->touches_edge)
    keep_whole_view (history, &sighting->view);
  if (rank > history->best_rank) {
    history->best_rank = rank;
    object->best = now;
    object->box = sighting->box;
    object->location = record->location ? *record->location : AGS_NO_LOCATION;
    object->mm_per_pixel =
        record->analysis->findings->mm_per_pixel * sqrt (1 + sighting->perspective);
    for (int i = 0; i < 3; i++)
      object->position[i] = sighting->position ? sighting->position[i] : NAN;
  }
}

static Sighting
sighting_of_region (const AgsRegion *region)
{
  return (Sighting){ region->track, region->class_name, region->counted, region->touches_edge,
    region->leaf && g_strcmp0 (region->class_name, "lesion") == 0, region->box, region->confidence,
    region->perspective, region->position,
    { { region->area, region->major_axis, region->minor_axis, region->diameter, NAN, NAN } } };
}

static Sighting
sighting_of_leaf (const AgsLeaf *leaf)
{
  return (Sighting){ leaf->track, "leaf", leaf->counted, leaf->touches_edge, FALSE, leaf->box, NAN,
    leaf->perspective, NULL,
    { { leaf->area, NAN, NAN, NAN, leaf->severity,
          leaf->lesion_count < 0 ? NAN : (double) leaf->lesion_count },
        leaf->disease } };
}

void
ags_objects_add (AgsObjects *objects, const AgsRecord *record)
{
  const AgsFindings *findings = record->analysis->findings;

  /* With an interval, several frames carry one analysis. */
  if (findings->count < 0 || (gint64) record->analysis->frame == objects->analysed_frame)
    return;
  objects->analysed_frame = (gint64) record->analysis->frame;
  objects->columns = record->columns;
  if (g_strcmp0 (objects->source, record->source) != 0) {
    g_free (objects->source);
    objects->source = g_strdup (record->source);
  }

  for (guint i = 0; i < findings->track_updates->len; i++) {
    const AgsTrackUpdate *update = &g_array_index (findings->track_updates, AgsTrackUpdate, i);
    History *history = g_hash_table_lookup (objects->histories, &update->track);

    if (history)
      history->counted |= update->counted;
    if (history && update->ended)
      end_track (objects, history);
  }
  for (guint i = 0; i < findings->regions->len; i++) {
    Sighting sighting = sighting_of_region (&g_array_index (findings->regions, AgsRegion, i));

    add_sighting (objects, record, &sighting);
  }
  for (guint i = 0; i < findings->leaves->len; i++) {
    Sighting sighting = sighting_of_leaf (&g_array_index (findings->leaves, AgsLeaf, i));

    add_sighting (objects, record, &sighting);
  }
}

static int
compare_tracks (gconstpointer left, gconstpointer right)
{
  gint64 a = ((const History *) left)->object.track, b = ((const History *) right)->object.track;

  return (a > b) - (a < b);
}

void
ags_objects_finish (AgsObjects *objects)
{
  g_autoptr (GList) all =
      g_list_sort (g_hash_table_get_values (objects->histories), compare_tracks);

  for (const GList *link = all; link; link = link->next)
    end_track (objects, link->data);
  objects->analysed_frame = -1;
}
