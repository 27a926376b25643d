/* Scores the held-out pictures, to choose a forest's thresholds and to compare it with the
 * defaults. Each picture is tallied once for all cuts. */
#include "learn/forest/instances.h"
#include "learn/metrics/metrics.h"
#include "methods/forest/training.h"

#include "image/resize.h"

enum {
  N_CUTS = 256,
  MASK_CUT = 128,
};

/* A handful of pictures could not justify a threshold beyond these. */
#define LEAST_THRESHOLD 0.1
#define MOST_THRESHOLD 0.9

/* As good as the best score. Objects are few, so their score is the noisier. */
#define NEARLY(forest) ((forest)->finds_objects ? 0.03 : 0.01)

/* The trees must beat the defaults by a standard error, and by this over the squared number of
 * pictures: a handful may leave out whole kinds of target, which the trees then learn to ignore. */
#define SMALL_SET_MARGIN 3.0
#define SURE_GAIN 0.25 /* is always enough */

/* Pixels or objects, by their evidence. */
typedef struct {
  int right[N_CUTS], wrong[N_CUTS];
  int wanted;
} Tally;

typedef struct {
  const AgsTraining *training;
  const AgsForest *forest; /* NULL to score the defaults */
  gboolean smooth;
  AgsDefaults defaults;
  Tally *tallies;
} Trial;

static void
tally_pixels (AgsContext *context, const AgsExample *example, const AgsPlane *found, Tally *tally)
{
  g_autoptr (AgsPlane) labels = ags_example_labels (context, example);
  g_autoptr (AgsPlane) evidence = ags_plane_resize (context, found, labels->width, labels->height);

  for (int y = 0; y < labels->height; y++) {
    const guint8 *label = ags_plane_row (labels, y), *value = ags_plane_row (evidence, y);

    for (int x = 0; x < labels->width; x++)
      if (label[x] != AGS_UNLABELLED)
        (label[x] ? tally->right : tally->wrong)[value[x]]++;
  }
  for (int cut = 0; cut < N_CUTS; cut++)
    tally->wanted += tally->right[cut];
}

static void
scale_box (AgsBox *box, double x_scale, double y_scale)
{
  *box = (AgsBox){ box->x0 * x_scale, box->y0 * y_scale, box->x1 * x_scale, box->y1 * y_scale,
    box->label };
}

/* Matches in the pixels of the picture as it was given, as `agriseg eval` does. The @detections are
 * in those of @plane. */
static void
tally_detections (const AgsTraining *training, const AgsExample *example, GArray *detections,
    const AgsPlane *plane, Tally *tally)
{
  g_autoptr (GArray) boxes = g_array_copy (example->boxes);
  AgsDetection *found = (AgsDetection *) detections->data;
  double x_scale = (double) example->width / plane->width;
  double y_scale = (double) example->height / plane->height;

  for (guint i = 0; i < boxes->len; i++)
    scale_box (&g_array_index (boxes, AgsBox, i), example->width, example->height);
  for (guint i = 0; i < detections->len; i++) {
    scale_box (&found[i].box, x_scale, y_scale);
    found[i].centroid = (AgsPoint){ found[i].centroid.x * x_scale, found[i].centroid.y * y_scale };
  }
  ags_match_detections (training->has_specks ? AGS_MATCH_CENTROID : AGS_MATCH_OVERLAP, found,
      detections->len, (AgsBox *) boxes->data, boxes->len);
  tally->wanted = boxes->len;
  for (guint i = 0; i < detections->len; i++)
    (found[i].match >= 0 ? tally->right
                         : tally->wrong)[ags_score_from_probability (found[i].confidence)]++;
}

static AgsDetection
detection_in (AgsRect box, double confidence)
{
  return (AgsDetection){ { box.x, box.y, box.x + box.width, box.y + box.height },
    { box.x + box.width / 2.0, box.y + box.height / 2.0 }, confidence };
}

static void
try_forest (AgsContext *context, const Trial *trial, int index)
{
  const AgsExample *example = &trial->training->examples[index];
  AgsFrame frame = ags_frame_from_plane (example->rgb);
  g_auto (AgsPrediction) prediction =
      ags_forest_predict (&(AgsQuery){ context, trial->forest, &frame, frame.width, frame.height,
          { -1, LEAST_THRESHOLD, trial->smooth }, trial->training->held_out_of[index] });

  if (!prediction.objects) {
    tally_pixels (context, example, prediction.evidence, &trial->tallies[index]);
    return;
  }

  g_autoptr (GArray) detections = g_array_new (FALSE, FALSE, sizeof (AgsDetection));

  ags_bound_objects (prediction.objects, prediction.instances, prediction.evidence);
  for (guint i = 0; i < prediction.objects->len; i++) {
    const AgsPeak *object = &g_array_index (prediction.objects, AgsPeak, i);
    AgsDetection detection = detection_in (object->box, object->confidence);

    if (object->box.width)
      g_array_append_val (detections, detection);
  }
  tally_detections (
      trial->training, example, detections, prediction.evidence, &trial->tallies[index]);
}

static void
try_defaults (AgsContext *context, const Trial *trial, int index)
{
  const AgsExample *example = &trial->training->examples[index];
  AgsFrame frame = ags_frame_from_plane (example->rgb);
  g_autoptr (AgsAnalysis) analysis = ags_analysis_new (frame.width, frame.height);

  ags_forest_run_defaults (
      &(AgsJob){ context, &frame, analysis }, trial->training->network, trial->defaults);
  if (!example->boxes) {
    tally_pixels (context, example, analysis->planes[AGS_PLANE_MASK], &trial->tallies[index]);
    return;
  }

  g_autoptr (GArray) detections = g_array_new (FALSE, FALSE, sizeof (AgsDetection));

  for (guint i = 0; i < analysis->detections->len; i++) {
    const AgsDetected *fruit = &g_array_index (analysis->detections, AgsDetected, i);
    AgsDetection detection = detection_in (fruit->box, fruit->confidence);

    g_array_append_val (detections, detection);
  }
  tally_detections (trial->training, example, detections, example->rgb, &trial->tallies[index]);
}

static void
try_examples (gpointer data, int begin, int end)
{
  const Trial *trial = data;
  const AgsTraining *training = trial->training;
  g_autoptr (AgsContext) context = ags_context_new (1);

  for (int i = begin; i < end; i++) {
    if (training->n_held_out ? training->held_out_of[i] >= 0 : training->examples[i].thickness > 0)
      (trial->forest ? try_forest : try_defaults) (context, trial, i);
    ags_context_trim (context);
  }
}

static Tally *
run_trial (Trial trial)
{
  trial.tallies = g_new0 (Tally, trial.training->n_examples);
  ags_parallel_for (trial.training->context, trial.training->n_examples, 16, try_examples, &trial);
  return trial.tallies;
}

static AgsCounts
counts_at (const Tally *tally, int cut)
{
  AgsCounts counts = { 0 };

  for (int level = cut; level < N_CUTS; level++) {
    counts.hits += tally->right[level];
    counts.extras += tally->wrong[level];
  }
  counts.misses = tally->wanted - counts.hits;
  return counts;
}

typedef struct {
  double mean_iou, f1;
  double strict_f1; /* in which a false alarm counts as two misses */
} Score;

static Score
score_at (const AgsTraining *training, const Tally *tallies, int cut)
{
  AgsCounts all = { 0 };
  double ious = 0;
  int n_with_targets = 0;

  for (const Tally *tally = tallies; tally < tallies + training->n_examples; tally++) {
    AgsCounts counts = counts_at (tally, cut);

    ags_counts_add (&all, counts);
    n_with_targets += tally->wanted > 0;
    ious += tally->wanted ? ags_counts_iou (counts) : 0;
  }
  return (Score){ ious / MAX (n_with_targets, 1), all.hits ? ags_counts_f1 (all) : 0,
    3.0 * all.hits / MAX (3 * all.hits + 2 * all.extras + all.misses, 1) };
}

/* The middle of the cuts that score nearly best, which is steadier than the very best. Mean IoU
 * keeps a few crowded pictures from deciding alone. Any new scene has grain that passes for specks,
 * so those are scored strictly. */
static int
choose_cut (const AgsTraining *training, const AgsForest *forest, const Tally *tallies)
{
  double merits[N_CUTS], best = 0, sum = 0, total = 0;

  for (int cut = 0; cut < N_CUTS; cut++) {
    double threshold = ags_forest_probability (forest, cut);

    merits[cut] = -1;
    if (threshold >= LEAST_THRESHOLD && threshold <= MOST_THRESHOLD) {
      Score score = score_at (training, tallies, cut);

      merits[cut] = training->has_specks ? score.strict_f1 : (score.f1 + score.mean_iou) / 2;
    }
    best = MAX (best, merits[cut]);
  }
  for (int cut = 0; cut < N_CUTS; cut++) {
    double weight = MAX (merits[cut] - best + NEARLY (forest), 0);

    sum += weight * cut;
    total += weight;
  }
  return lround (sum / total);
}

AgsBaseline
ags_score_defaults (const AgsTraining *training)
{
  gboolean boxes = training->examples[0].boxes != NULL;
  AgsBaseline best = { .score = -1, .ious = g_new (double, training->n_examples) };

  for (AgsDefaults defaults = boxes ? AGS_DEFAULTS_FRUIT : AGS_DEFAULTS_LESION;
       defaults <= (boxes ? AGS_DEFAULTS_FRUIT : AGS_DEFAULTS_PEST); defaults++) {
    g_autofree Tally *tallies = run_trial ((Trial){ training, .defaults = defaults });
    int cut = boxes ? 0 : MASK_CUT;
    Score score = score_at (training, tallies, cut);

    if ((boxes ? score.f1 : score.mean_iou) <= best.score)
      continue;
    best.defaults = defaults;
    best.score = boxes ? score.f1 : score.mean_iou;
    for (int i = 0; i < training->n_examples; i++)
      best.ious[i] = ags_counts_iou (counts_at (&tallies[i], cut));
  }
  return best;
}

void
ags_baseline_clear (AgsBaseline *baseline)
{
  g_free (baseline->ious);
}

/* A paired test, since pictures differ far more than methods do. */
static gboolean
beats_defaults (
    const AgsTraining *training, const Tally *tallies, int cut, const AgsBaseline *baseline)
{
  double sum = 0, squares = 0;
  int n = 0;

  for (int i = 0; i < training->n_examples; i++) {
    if (tallies[i].wanted) {
      double gain = ags_counts_iou (counts_at (&tallies[i], cut)) - baseline->ious[i];

      sum += gain;
      squares += gain * gain;
      n++;
    }
  }

  double mean = sum / MAX (n, 1);
  double error = n > 1 ? sqrt (MAX (squares / n - mean * mean, 0) / (n - 1)) : 0;

  return mean > MIN (error + SMALL_SET_MARGIN / MAX (n * n, 1), SURE_GAIN);
}

void
ags_forest_calibrate (const AgsTraining *training, const AgsBaseline *baseline, AgsForest *forest,
    AgsTrainingReport *report)
{
  for (int smooth = 0; smooth < 2; smooth++) {
    g_autofree Tally *tallies = run_trial ((Trial){ training, forest, smooth });
    int cut = choose_cut (training, forest, tallies);
    Score score = score_at (training, tallies, cut);

    forest->thresholds[smooth] = ags_forest_probability (forest, cut);

    /* Each kind is reported as it is meant to run: the published one without smoothing. */
    if (smooth != (forest->cascade != NULL))
      continue;
    report->threshold = forest->thresholds[smooth];
    if (forest->finds_objects) {
      report->detection_f1 = score.f1;
      report->by_centroid = training->has_specks;
    } else {
      report->mean_iou = score.mean_iou;
      report->pixel_f1 = score.f1;
    }
    if (forest->cascade) {
      report->defaults_score = baseline->score;
      report->helped = beats_defaults (training, tallies, cut, baseline);
    }
  }
}
