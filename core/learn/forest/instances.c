#include "learn/forest/instances.h"

/* In radii of an object. */
#define NEAREST_NEIGHBOUR 0.8
#define CORE 0.35
#define REACH 1.05

#define DOUBTFUL 0.3 /* a confidence that counts as much as the guess that sizes are usual */

enum {
  MAX_OBJECTS = 10000,
  SCORE_PER_PIXEL = 24, /* the slope of the score at the core's edge and at the reach */
};

static gboolean
is_peak (const guint8 *at, ptrdiff_t stride)
{
  for (int i = 0; i < 9; i++)
    if (at[(i / 3 - 1) * stride + i % 3 - 1] > *at)
      return FALSE;
  return TRUE;
}

/* The top of the parabola through three scores, from the middle one. */
static double
peak_offset (const guint8 *at, ptrdiff_t step)
{
  return 0.5 * (at[step] - at[-step]) / MAX (2 * *at - at[step] - at[-step], 1);
}

static int
most_confident_first (gconstpointer a, gconstpointer b)
{
  double first = ((const AgsPeak *) a)->confidence, second = ((const AgsPeak *) b)->confidence;

  return (first < second) - (first > second);
}

static gboolean
is_crowded_out (const AgsPeak *object, const AgsPeak *better, int count)
{
  for (int i = 0; i < count; i++) {
    double dx = object->x - better[i].x, dy = object->y - better[i].y;
    double nearest = NEAREST_NEIGHBOUR * MAX (object->size, better[i].size) / 2;

    if (dx * dx + dy * dy < nearest * nearest)
      return TRUE;
  }
  return FALSE;
}

static int
likeliest_class (AgsMaps *maps, int level, int n_classes, int x, int y)
{
  int best = 0, most = 0;

  for (int c = 0; c < n_classes && n_classes > 1; c++) {
    const guint8 *row = ags_plane_row (ags_maps_score (maps, level, AGS_HEAD_FIRST_CLASS + c), y);

    best = row[x] > most ? c : best;
    most = MAX (most, row[x]);
  }
  return best + 1;
}

double
ags_typical_size (const GArray *objects, AgsObjectScale scale)
{
  double octaves = 0, weights = DOUBTFUL * DOUBTFUL;

  for (guint i = 0; i < objects->len; i++) {
    const AgsPeak *object = &g_array_index (objects, AgsPeak, i);

    octaves += object->confidence * object->confidence * log2 (object->size / scale.usual_size);
    weights += object->confidence * object->confidence;
  }
  return exp2 (octaves / weights);
}

/* A peak should be as broad as the picture's objects, so the larger they are, the more of its
 * confidence comes from a wider blur. That also tells against fragments, and against the far
 * background. */
static void
weigh_breadth (AgsMaps *maps, AgsObjectScale scale, GArray *objects)
{
  const AgsPlane *around = ags_maps_get (maps, scale.level, AGS_CHANNEL_CENTRE, 2);
  double octaves = log2 (ags_typical_size (objects, scale)), wider = CLAMP (0.6 + octaves, 0, 1);

  for (guint i = 0; i < objects->len; i++) {
    AgsPeak *object = &g_array_index (objects, AgsPeak, i);
    const guint8 *row = ags_plane_row (around, (int) object->y >> scale.level);
    int score = ags_score_from_probability (object->confidence);

    score += lround (wider * (row[(int) object->x >> scale.level] - score));
    object->confidence = ags_score_as_probability (score);
  }
}

GArray *
ags_find_objects (AgsMaps *maps, AgsObjectScale scale, int n_classes, double least)
{
  const AgsPlane *centres = ags_maps_get (maps, scale.level, AGS_CHANNEL_CENTRE, 1);
  const AgsPlane *sizes = ags_maps_score (maps, scale.level, AGS_HEAD_SIZE);
  GArray *objects = g_array_new (FALSE, FALSE, sizeof (AgsPeak));
  int cut = ags_score_from_probability (least);

  for (int y = 0; y < centres->height; y++) {
    const guint8 *row = ags_plane_row (centres, y), *size = ags_plane_row (sizes, y);

    for (int x = 0; x < centres->width; x++) {
      if (row[x] < cut || !is_peak (row + x, centres->stride))
        continue;

      AgsPeak object = { (x + 0.5 + peak_offset (row + x, 1)) * (1 << scale.level),
        (y + 0.5 + peak_offset (row + x, centres->stride)) * (1 << scale.level),
        scale.usual_size * exp2 (4 * ags_score_as_probability (size[x]) - 2),
        ags_score_as_probability (row[x]), likeliest_class (maps, scale.level, n_classes, x, y) };

      g_array_append_val (objects, object);
    }
  }
  ags_thin_objects (objects);
  weigh_breadth (maps, scale, objects);
  return objects;
}

void
ags_thin_objects (GArray *objects)
{
  AgsPeak *all = (AgsPeak *) objects->data;
  int kept = 0;

  g_array_sort (objects, most_confident_first);
  for (guint i = 0; i < objects->len && kept < MAX_OBJECTS; i++)
    if (!is_crowded_out (&all[i], all, kept))
      all[kept++] = all[i];
  g_array_set_size (objects, kept);
}

/* A pixel goes to the object from which it is fewest radii away. */
static void
claim (const AgsPeak *object, int label, const AgsPlane *score, AgsPlane *distances,
    AgsPlane *labels, AgsPlane *claimed)
{
  /* The labels reach a little further than the score, which is interpolated when it is enlarged. */
  float radius = object->size / 2, margin = radius * REACH + 3;
  int left = MAX (object->x - margin, 0), right = MIN (object->x + margin + 1, score->width);

  for (int y = MAX (object->y - margin, 0); y < MIN (object->y + margin + 1, score->height); y++) {
    const guint8 *in = ags_plane_row (score, y);
    guint8 *out = ags_plane_row (claimed, y);
    gint32 *owner = ags_plane_row (labels, y);
    float *nearest = ags_plane_row (distances, y), dy = y + 0.5 - object->y;

    for (int x = left; x < right; x++) {
      float dx = x + 0.5 - object->x, distance = sqrtf (dx * dx + dy * dy);

      if (owner[x] && nearest[x] <= distance / radius)
        continue;

      float most = AGS_SCORE_EVEN + SCORE_PER_PIXEL * (REACH * radius - distance);
      float least = AGS_SCORE_EVEN + SCORE_PER_PIXEL * (CORE * radius - distance);
      float bounded = CLAMP (in[x], least, most);

      owner[x] = label;
      nearest[x] = distance / radius;
      out[x] = CLAMP (bounded, 0, 255);
    }
  }
}

void
ags_bound_objects (GArray *objects, const AgsPlane *labels, const AgsPlane *claimed)
{
  for (int y = 0; y < labels->height; y++) {
    const gint32 *owner = ags_plane_row (labels, y);
    const guint8 *score = ags_plane_row (claimed, y);

    for (int x = 0; x < labels->width; x++) {
      if (score[x] >= AGS_SCORE_EVEN) {
        AgsRect *box = &g_array_index (objects, AgsPeak, owner[x] - 1).box;

        *box = ags_rect_unite (*box, (AgsRect){ x, y, 1, 1 });
      }
    }
  }
}

AgsPlane *
ags_claim_pixels (
    AgsContext *context, const GArray *objects, AgsPlane *const *scores, AgsPlane *claimed)
{
  AgsPlane *labels = ags_plane_new_zeroed (context, AGS_I32, claimed->width, claimed->height);
  g_autoptr (AgsPlane) distances =
      ags_plane_new (context, AGS_F32, claimed->width, claimed->height);

  for (guint i = 0; i < objects->len; i++) {
    const AgsPeak *object = &g_array_index (objects, AgsPeak, i);

    claim (object, i + 1, scores[object->layer], distances, labels, claimed);
  }
  labels->n_labels = objects->len + 1;
  return labels;
}
