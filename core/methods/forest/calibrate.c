/* Chooses a forest's thresholds on the held-out pictures. Each is tallied once at every cut. */
#include "learn/forest/instances.h"
#include "methods/forest/training.h"

#include "image/resize.h"

enum {
  N_CUTS = 256,
};

/* A handful of pictures could not justify a threshold beyond these. */
#define LEAST_THRESHOLD 0.1
#define MOST_THRESHOLD 0.9

/* As good as the best score. Objects are few, so their score is the noisier. */
#define NEARLY(forest) ((forest)->finds_objects ? 0.05 : 0.01)

/* Pixels or objects, by their evidence. */
typedef struct {
  int right[N_CUTS], wrong[N_CUTS];
  int wanted;
} Tally;

typedef struct {
  const AgsTraining *training;
  const AgsForest *forest;
  gboolean smooth;
  Tally *tallies;
} Trial;

static void
tally_pixels (
    AgsContext *context, const AgsExample *example, const AgsPrediction *prediction, Tally *tally)
{
  g_autoptr (AgsPlane) labels = ags_example_labels (context, example);
  g_autoptr (AgsPlane) evidence =
      ags_plane_resize (context, prediction->evidence, labels->width, labels->height);

  for (int y = 0; y < labels->height; y++) {
    const guint8 *label = ags_plane_row (labels, y), *value = ags_plane_row (evidence, y);

    for (int x = 0; x < labels->width; x++)
      if (label[x] != AGS_UNLABELLED)
        (label[x] ? tally->right : tally->wrong)[value[x]]++;
  }
  for (int cut = 0; cut < N_CUTS; cut++)
    tally->wanted += tally->right[cut];
}

/* An object is right if it lies in a box that no better one has taken. */
static void
tally_objects (const AgsExample *example, const AgsPrediction *prediction, Tally *tally)
{
  g_autoptr (GArray) boxes = g_array_copy (example->boxes);

  tally->wanted = boxes->len;
  for (guint i = 0; i < prediction->objects->len; i++) {
    const AgsObject *object = &g_array_index (prediction->objects, AgsObject, i);
    double x = object->x / prediction->evidence->width,
           y = object->y / prediction->evidence->height;
    double nearest = INFINITY;
    int taken = -1;

    for (guint b = 0; b < boxes->len; b++) {
      const AgsBox *box = &g_array_index (boxes, AgsBox, b);
      double distance = hypot (box->x0 + box->x1 - 2 * x, box->y0 + box->y1 - 2 * y);

      if (x >= box->x0 && x <= box->x1 && y >= box->y0 && y <= box->y1 && distance < nearest) {
        nearest = distance;
        taken = b;
      }
    }
    (taken >= 0 ? tally->right : tally->wrong)[ags_score_from_probability (object->confidence)]++;
    if (taken >= 0)
      g_array_remove_index (boxes, taken);
  }
}

static void
try_examples (gpointer data, int begin, int end)
{
  const Trial *trial = data;
  g_autoptr (AgsContext) context = ags_context_new (1);

  for (int i = begin; i < end; i++) {
    const AgsExample *example = &trial->training->examples[i];
    int member = trial->training->held_out_of[i];

    if (member < 0)
      continue;

    AgsFrame frame = ags_frame_from_plane (example->rgb);
    g_auto (AgsPrediction) prediction = ags_forest_predict (&(AgsQuery){ context, trial->forest,
        &frame, frame.width, frame.height, { -1, LEAST_THRESHOLD, trial->smooth }, member });

    if (prediction.objects)
      tally_objects (example, &prediction, &trial->tallies[i]);
    else
      tally_pixels (context, example, &prediction, &trial->tallies[i]);
  }
}

typedef struct {
  double mean_iou, f1;
  double wary_f1; /* in which a false alarm counts as two misses */
} Score;

static void
score_cuts (const Tally *tallies, int count, Score scores[N_CUTS])
{
  double right[N_CUTS] = { 0 }, found[N_CUTS] = { 0 }, ious[N_CUTS] = { 0 }, wanted = 0;
  int n_with_targets = 0;

  for (const Tally *tally = tallies; tally < tallies + count; tally++) {
    double hits = 0, false_alarms = 0;

    wanted += tally->wanted;
    n_with_targets += tally->wanted > 0;
    for (int cut = N_CUTS - 1; cut >= 0; cut--) {
      hits += tally->right[cut];
      false_alarms += tally->wrong[cut];
      right[cut] += hits;
      found[cut] += hits + false_alarms;
      ious[cut] += tally->wanted ? hits / (tally->wanted + false_alarms) : 0;
    }
  }
  for (int cut = 0; cut < N_CUTS; cut++)
    scores[cut] =
        (Score){ ious[cut] / MAX (n_with_targets, 1), 2 * right[cut] / MAX (found[cut] + wanted, 1),
          3 * right[cut] / MAX (2 * found[cut] + wanted, 1) };
}

/* The middle of the cuts that score nearly best, which is steadier than the very best. Objects
 * are judged warily, since scenes unlike those of the training set bring more false alarms. */
static int
choose_cut (const AgsForest *forest, const Score scores[N_CUTS])
{
  double merits[N_CUTS], best = 0, sum = 0, total = 0;

  for (int cut = 0; cut < N_CUTS; cut++) {
    double threshold = ags_forest_probability (forest, cut);

    merits[cut] =
        forest->finds_objects ? scores[cut].wary_f1 : (scores[cut].f1 + scores[cut].mean_iou) / 2;
    if (threshold < LEAST_THRESHOLD || threshold > MOST_THRESHOLD)
      merits[cut] = -1;
    best = MAX (best, merits[cut]);
  }
  for (int cut = 0; cut < N_CUTS; cut++) {
    double weight = MAX (merits[cut] - best + NEARLY (forest), 0);

    sum += weight * cut;
    total += weight;
  }
  return lround (sum / total);
}

void
ags_forest_calibrate (const AgsTraining *training, AgsForest *forest, AgsTrainingReport *report)
{
  for (int smooth = 0; smooth < 2; smooth++) {
    g_autofree Tally *tallies = g_new0 (Tally, training->n_examples);
    Score scores[N_CUTS];

    ags_parallel_for (training->context, training->n_examples, 16, try_examples,
        &(Trial){ training, forest, smooth, tallies });
    score_cuts (tallies, training->n_examples, scores);

    int cut = choose_cut (forest, scores);

    forest->thresholds[smooth] = ags_forest_probability (forest, cut);

    /* Each kind is reported as it is meant to run: the published one without smoothing. */
    if (smooth != (forest->cascade != NULL))
      continue;
    report->threshold = forest->thresholds[smooth];
    if (forest->finds_objects) {
      report->detection_f1 = scores[cut].f1;
    } else {
      report->mean_iou = scores[cut].mean_iou;
      report->pixel_f1 = scores[cut].f1;
    }
  }
}
