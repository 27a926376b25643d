/* A cascade knows objects within an octave or so of the usual size. Larger ones are sought in the
 * frame at half, a quarter, ... of the scale, which adds a third to the time. A larger scale takes
 * much longer, so it is tried only when the objects that were found are small. */
#include "learn/forest/instances.h"
#include "methods/forest/forest-model.h"

#include "image/pointwise.h"
#include "image/resize.h"

enum {
  ENLARGED, /* the first layer */
  FIRST_GUESS,
  N_LAYERS = 6,
};

/* In usual sizes. */
#define SMALL 0.75
#define LEFT_TO_FINER_LAYER 0.75

#define FAINT 0.1 /* a confidence that is enough to hint at the objects' size */
#define SURE 0.5
#define MEMBER_SIZE 0.7 /* of a cluster, at most */

/* The objects in a frame are mostly of a size. What other layers see is likelier a part of one or a
 * cluster, and loses this much score for each octave away. */
#define DOUBT_PER_OCTAVE 32

typedef struct {
  const AgsQuery *query;
  AgsObjectScale scale;
  double threshold;
  GArray *objects; /* in the frame's pixels */
  AgsPlane *scores[N_LAYERS];
  double scales[N_LAYERS];
  double support[N_LAYERS]; /* the area of its objects, of which the sure ones count by far most */
} Search;

/* Whether two smaller objects have surely been found within @object. */
static gboolean
is_cluster (const Search *search, const AgsPeak *object)
{
  int members = 0;

  for (guint i = 0; i < search->objects->len; i++) {
    const AgsPeak *other = &g_array_index (search->objects, AgsPeak, i);

    members += other->confidence >= SURE && other->size < MEMBER_SIZE * object->size &&
        hypot (other->x - object->x, other->y - object->y) < object->size / 2;
  }
  return members >= 2;
}

/* Returns the typical size of what it saw, in usual sizes. */
static double
search_layer (Search *search, int layer, double scale)
{
  const AgsQuery *query = search->query;
  g_autoptr (AgsMaps) maps = ags_forest_run_cascade (query, scale);
  g_autoptr (GArray) found = ags_find_objects (
      maps, search->scale, query->forest->n_classes, MIN (search->threshold, FAINT));
  const AgsPlane *picture = ags_maps_get (maps, 0, AGS_CHANNEL_LIGHTNESS, 0);

  for (guint i = 0; i < found->len; i++) {
    AgsPeak object = g_array_index (found, AgsPeak, i);

    if (layer > FIRST_GUESS && object.size < LEFT_TO_FINER_LAYER * search->scale.usual_size)
      continue;
    object.x *= (double) query->frame->width / picture->width;
    object.y *= (double) query->frame->height / picture->height;
    object.size /= scale;
    object.layer = layer;
    if (layer > FIRST_GUESS && is_cluster (search, &object))
      continue;
    search->support[layer] += pow (object.confidence, 8) * object.size * object.size;
    g_array_append_val (search->objects, object);
  }
  search->scales[layer] = scale;
  if (found->len || layer == FIRST_GUESS)
    search->scores[layer] =
        ags_plane_ref (ags_maps_get (maps, 0, AGS_CHANNEL_GUIDED, 2 * query->params.smooth));
  return ags_typical_size (found, search->scale);
}

static void
keep_likely_objects (const Search *search)
{
  AgsPeak *objects = (AgsPeak *) search->objects->data;
  int best = FIRST_GUESS, cut = ags_score_from_probability (search->threshold), kept = 0;

  for (int layer = 0; layer < N_LAYERS; layer++)
    best = search->support[layer] > search->support[best] ? layer : best;
  for (guint i = 0; i < search->objects->len; i++) {
    double octaves = fabs (log2 (search->scales[objects[i].layer] / search->scales[best]));
    int score =
        ags_score_from_probability (objects[i].confidence) - lround (DOUBT_PER_OCTAVE * octaves);

    objects[i].confidence = ags_score_as_probability (score);
    if (score >= cut)
      objects[kept++] = objects[i];
  }
  ags_thin_objects (g_array_set_size (search->objects, kept));
}

static void
search_layers (Search *search, double scale)
{
  const AgsQuery *query = search->query;
  int shorter = MIN (query->frame->width, query->frame->height);
  double size = search_layer (search, FIRST_GUESS, scale);

  /* Specks lack the detail to be known at other scales, where grain and whole organs pass for them.
   */
  if (search->scale.level == 0) {
    keep_likely_objects (search);
    return;
  }

  /* Sizes at the end of the range are overestimated, hence more than their inverse. */
  double closer = MIN (scale * MIN (pow (size, -1.5), 2), AGS_MAX_ENLARGEMENT);

  if (size < SMALL && query->params.analysis_size < 0 && closer > 1.2 * scale)
    search_layer (search, ENLARGED, closer);
  for (int layer = FIRST_GUESS + 1; layer < N_LAYERS; layer++) {
    scale /= 2;
    if (shorter * scale >= search->scale.usual_size)
      search_layer (search, layer, scale);
  }
  keep_likely_objects (search);
}

static AgsPlane *
paint_classes (AgsContext *context, const AgsPlane *instances, const GArray *objects)
{
  AgsPlane *classes = ags_plane_new (context, AGS_U8, instances->width, instances->height);

  for (int y = 0; y < classes->height; y++) {
    const gint32 *instance = ags_plane_row (instances, y);
    guint8 *label = ags_plane_row (classes, y);

    for (int x = 0; x < classes->width; x++)
      label[x] = instance[x] ? g_array_index (objects, AgsPeak, instance[x] - 1).label : 0;
  }
  return classes;
}

AgsPrediction
ags_forest_detect (const AgsQuery *query, double scale, double threshold)
{
  AgsContext *context = query->context;
  Search search = { query, query->forest->cascade->objects, threshold,
    g_array_new (FALSE, FALSE, sizeof (AgsPeak)) };

  search_layers (&search, scale);

  /* The prediction has the size of the first guess. */
  g_autoptr (AgsPlane) best = ags_plane_ref (search.scores[FIRST_GUESS]);
  int width = best->width, height = best->height;
  AgsPlane *scores[N_LAYERS] = { 0 };
  AgsPrediction prediction = { ags_plane_new_zeroed (context, AGS_U8, width, height),
    AGS_SCORE_EVEN, .objects = search.objects };

  for (guint i = 0; i < search.objects->len; i++) {
    AgsPeak *object = &g_array_index (search.objects, AgsPeak, i);
    int layer = object->layer;

    object->x *= (double) width / query->frame->width;
    object->y *= (double) height / query->frame->height;
    object->size *= scale;
    if (!scores[layer]) {
      g_autoptr (AgsPlane) so_far = best;

      scores[layer] = ags_plane_resize (context, search.scores[layer], width, height);
      best = ags_plane_maximum (context, so_far, scores[layer]);
    }
  }
  prediction.probability = ags_score_to_probability (context, best);
  prediction.instances = ags_claim_pixels (context, search.objects, scores, prediction.evidence);
  if (query->forest->n_classes > 1)
    prediction.classes = paint_classes (context, prediction.instances, search.objects);

  for (int layer = 0; layer < N_LAYERS; layer++) {
    g_clear_pointer (&scores[layer], ags_plane_unref);
    g_clear_pointer (&search.scores[layer], ags_plane_unref);
  }
  return prediction;
}
