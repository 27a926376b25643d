/* The stage. The network knows fruit of 6 to 120 pixels, so it also looks at smaller copies. */
#include <agriseg/segmenters.h>

#include "image/resize.h"
#include "methods/fruit-segment/outline.h"

#define OUTPUT "fruit"

enum {
  SIDE_MULTIPLE = 16, /* the bundled network's coarsest stride, so that no work goes on padding */
  LEVEL_RATIO = 4,
  MAX_LEVELS = 6, /* enough for AGS_MAX_FRAME_SIDE */
  SHORTEST_SIDE = 64, /* of a smaller copy */
  LARGEST_FRUIT = 128, /* that a level is trusted with */
  SHARED_FRUIT = 80, /* from this size, the next level may report it too */
};

static const AgsParam fruit_params[] = {
  AGS_PARAM_INT (AgsFruitParams, analysis_size, -1, 32767, -1, AGS_ANY,
      "Longest side of the network's picture in pixels (0 = the frame's, -1 = a half to all of "
      "it)"),
  AGS_PARAM_DOUBLE (
      AgsFruitParams, threshold, 0.05, 0.99, 0.49, AGS_ANY, "The least confidence of a fruit"),
  { 0 },
};

static gpointer
compile (const AgsModel *model, GError **error)
{
  static const AgsNetworkOutput outputs[] = { { OUTPUT, N_OUTPUT_CHANNELS, CELL }, { 0 } };

  return ags_network_compile (model, "fruit", outputs, error);
}

static const AgsModelKind fruit_kind = AGS_NETWORK_KIND (compile);

/* By default all of a small frame, three quarters from 640×384 to 720p, and half from 1080p. */
static double
finest_scale (const AgsFrame *frame, int analysis_size)
{
  double pixels = (double) frame->width * frame->height;

  if (analysis_size < 0)
    return CLAMP (MAX (sqrt (480 * 288 / pixels), MIN (sqrt (960 * 540 / pixels), 0.75)), 0.5, 1);
  return analysis_size ? MIN ((double) analysis_size / MAX (frame->width, frame->height), 1) : 1;
}

static int
network_side (double pixels)
{
  return SIDE_MULTIPLE * MAX ((int) lround (pixels / SIDE_MULTIPLE), 1);
}

/* Returns the number of levels. */
static int
run_levels (const AgsJob *job, Level levels[MAX_LEVELS])
{
  const AgsFrame *area = job->frame;
  double scale = finest_scale (area, ((const AgsFruitParams *) job->params)->analysis_size);
  g_autoptr (AgsPlane) rgb = ags_frame_to_rgb (
      job->context, area, network_side (area->width * scale), network_side (area->height * scale));
  double least_size = 0;

  for (int count = 0;;) {
    int shorter = MIN (rgb->width, rgb->height);
    double ratio = MIN ((double) shorter / SHORTEST_SIDE, LEVEL_RATIO);

    levels[count++] = (Level){ ags_network_run_one (job->context, job->model, rgb, OUTPUT),
      (double) area->width / rgb->width, (double) area->height / rgb->height, least_size };
    if (shorter <= LARGEST_FRUIT || count == MAX_LEVELS)
      return count;

    g_autoptr (AgsPlane) finer = rgb;

    rgb = ags_plane_resize (job->context, finer, network_side (finer->width / ratio),
        network_side (finer->height / ratio));
    least_size = SHARED_FRUIT / ratio;
  }
}

static GArray *
to_detections (const AgsJob *job, const GArray *fruit)
{
  AgsRect area = job->analysis->area;
  GArray *detections = ags_detections_new ();

  for (guint i = 0; i < fruit->len; i++) {
    const Fruit *one = &g_array_index (fruit, Fruit, i);
    int left = (int) lround (one->box.x0), top = (int) lround (one->box.y0);
    AgsRect box = ags_rect_intersect (
        (AgsRect){ left, top, (int) lround (one->box.x1) - left, (int) lround (one->box.y1) - top },
        (AgsRect){ 0, 0, area.width, area.height });

    if (box.width == 0)
      continue;

    AgsDetected detection = { { area.x + box.x, area.y + box.y, box.width, box.height }, 0,
      one->confidence, ags_outline_fruit (job->context, fruit, i, box) };

    g_array_append_val (detections, detection);
  }
  return detections;
}

static AgsPlane *
paint_confidences (AgsContext *context, const AgsAnalysis *analysis)
{
  const AgsPlane *instances = analysis->planes[AGS_PLANE_INSTANCES];
  AgsPlane *plane = ags_plane_new_zeroed (context, AGS_U8, instances->width, instances->height);

  for (int i = 0; i < (int) analysis->detections->len; i++) {
    const AgsDetected *detection = &g_array_index (analysis->detections, AgsDetected, i);
    AgsRect box = detection->box;
    int left = box.x - analysis->area.x, top = box.y - analysis->area.y;
    guint8 value = (guint8) lround (255 * detection->confidence);

    for (int y = top; y < top + box.height; y++) {
      const gint32 *labels = ags_plane_row (instances, y);
      guint8 *row = ags_plane_row (plane, y);

      for (int x = left; x < left + box.width; x++)
        row[x] = labels[x] == i + 1 ? value : row[x];
    }
  }
  return plane;
}

static void
find_fruit (const AgsJob *job)
{
  Level levels[MAX_LEVELS];
  int n_levels = run_levels (job, levels);
  g_autoptr (GArray) fruit =
      ags_find_fruit (levels, n_levels, ((const AgsFruitParams *) job->params)->threshold);

  ags_analysis_take_detections (job->context, job->analysis, to_detections (job, fruit),
      (const char *const *) job->model->classes, 1);
  ags_analysis_take_plane (
      job->analysis, AGS_PLANE_PROBABILITY, paint_confidences (job->context, job->analysis));
  for (int i = 0; i < n_levels; i++)
    ags_tensor_free (levels[i].output);
}

const AgsStage ags_fruit_stage = {
  .name = "fruit-segment",
  .title = "Fruit network",
  .description = "Finds fruit of any kind and colour, each with its own mask and confidence",
  .example = "seg-testsrc num-buffers=30 scene=apples ! fruit-segment ! seg-regions ! fakesink",
  .provides = AGS_PART (PROBABILITY) | AGS_PART (MASK) | AGS_PART (INSTANCES),
  .params = fruit_params,
  .params_size = sizeof (AgsFruitParams),
  .model_kind = &fruit_kind,
  .bundled_model = "fruit.model",
  .run = find_fruit,
};
