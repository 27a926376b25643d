#include "image/resize-kernels.h"
#include "methods/svm-refine/boundary.h"
#include "methods/svm-refine/instances.h"
#include "methods/svm-refine/tile.h"

#include "image/blur.h"
#include "image/morphology/morphology.h"
#include "image/pointwise.h"
#include "image/resize.h"

#include <string.h>

static const AgsChoices kernel_choices = {
  "AgsSvmKernel",
  (const GEnumValue[]){
      { AGS_SVM_LINEAR, "x·y", "linear" },
      { AGS_SVM_POLYNOMIAL, "(gamma x·y + coef0)^degree", "polynomial" },
      { AGS_SVM_RBF, "exp(-gamma |x - y|²)", "rbf" },
      { 0 },
  },
};

static const AgsChoices colour_choices = {
  "AgsRefineColours",
  (const GEnumValue[]){
      { AGS_REFINE_RGB, "R, G and B, from 0 to 1", "rgb" },
      { AGS_REFINE_OPPONENT, "Lightness, and red-green and yellow-blue as shares of it",
          "opponent" },
      { 0 },
  },
};

#define P AgsRefineParams
static const AgsParam refine_params[] = {
  AGS_PARAM_ANALYSIS_SIZE (P, 1280),
  AGS_PARAM_SEED (P),
  AGS_PARAM_INT (
      P, inner_margin, 0, 64, 0, 2, "Target samples lie this many coarse pixels inside the mask"),
  AGS_PARAM_INT (P, outer_margin, 0, 64, 1, 2,
      "Background samples lie this many coarse pixels outside the mask"),
  AGS_PARAM_INT (P, target_samples, 1, 500, 90, 50, "Training pixels from the target"),
  AGS_PARAM_INT (P, background_samples, 1, 500, 90, 50, "Training pixels from the background"),
  AGS_PARAM_CHOICE (
      P, colours, &colour_choices, AGS_REFINE_OPPONENT, AGS_REFINE_RGB, "Colour features"),
  AGS_PARAM_INT (P, smoothing, 0, 4, 1, 0, "Radius over which colours are averaged, in pixels"),
  AGS_PARAM_BOOL (
      P, texture, FALSE, FALSE, "Add a texture feature: the contrast of the 5×5 window"),
  AGS_PARAM_CHOICE (P, kernel, &kernel_choices, AGS_SVM_LINEAR, AGS_SVM_POLYNOMIAL, "Kernel"),
  AGS_PARAM_INT (P, degree, 1, 3, 2, 1, "Degree of the polynomial kernel"),
  AGS_PARAM_DOUBLE (
      P, gamma, 0.001, 10, 1.0 / 3, 1.0 / 3, "Scale of the polynomial and RBF kernels"),
  AGS_PARAM_DOUBLE (P, coef0, 0, 10, 1, 1, "Constant of the polynomial kernel"),
  AGS_PARAM_DOUBLE (P, cost, 0.001, 1000, 0.1, 100, "Cost of a misfit sample (C)"),
  AGS_PARAM_DOUBLE (P, tolerance, 0.001, 1, 0.3, 0.001, "Training stops at this tolerance"),
  AGS_PARAM_DOUBLE (P, prior_weight, 0, 100, 1.1, 0,
      "Say of the incoming mask beside the machine's; above 1, only its edges can move"),
  AGS_PARAM_DOUBLE (P, bias, -1, 1, -0.1, 0,
      "Added to the machine's answer if the classes overlap; more grows the mask"),
  AGS_PARAM_DOUBLE (P, steadiness, 0, 0.95, 0.85, 0,
      "Share of a linear machine that is kept from earlier frames, while the two agree"),
  AGS_PARAM_INT (P, reach, 0, 64, 8, AGS_ANY, "How far the mask may grow, in coarse pixels"),
  { 0 },
};
#undef P

enum {
  BLOCK = 32, /* the columns that are skipped or classified together */
  BAND = 16, /* and the rows */
  TILE_BLOCKS = 8,
};

typedef struct {
  const AgsJob *job;
  const AgsBoundary *boundary;
  const AgsPlane *prior; /* U8, coarse: 128 is undecided */
  const AgsTaps *columns, *rows; /* from the prior to the frame */
  AgsPlane *mask;
} Pass;

/* What a sample of the prior adds to the machine's answer. */
static float
prior_term (const AgsRefineParams *params, float sample)
{
  return (sample - 127.5f) * (float) (params->prior_weight / 127.5);
}

static int
last_input (const AgsTaps *taps, int output)
{
  return taps->first[output] + taps->used[output] - 1;
}

/* The mask's value throughout @block if the prior leaves the machine no say there, or else -1. */
static int
foregone_value (const Pass *pass, AgsRect block, const guint8 *lowest, const guint8 *highest)
{
  guint8 low = 255, high = 0;

  for (int x = pass->columns->first[block.x];
       x <= last_input (pass->columns, block.x + block.width - 1); x++) {
    low = MIN (low, lowest[x]);
    high = MAX (high, highest[x]);
  }
  return prior_term (pass->job->params, high) <= -1 ? 0
      : prior_term (pass->job->params, low) > 1     ? 255
                                                    : -1;
}

static void
classify_tile (const Pass *pass, AgsTile *tile, AgsPlane *priors, AgsRect area)
{
  const AgsRefineParams *params = pass->job->params;
  const AgsTaps *columns = pass->columns, *rows = pass->rows;
  int top = rows->first[area.y], bottom = last_input (rows, area.y + area.height - 1);

  for (int y = top; y <= bottom && params->prior_weight > 0; y++) {
    const guint8 *coarse = ags_plane_row (pass->prior, y);
    float *wide = ags_plane_row (priors, y - top);

    for (int x = 0; x < area.width; x++) {
      const guint8 *pair = coarse + columns->first[area.x + x];
      const float *weights = columns->weights + (area.x + x) * columns->span;

      wide[x] = prior_term (params, pair[0] * weights[0] + pair[1] * weights[1]);
    }
  }
  ags_tile_read (tile, area);
  for (int y = area.y; y < area.y + area.height; y++) {
    ags_tile_describe_row (tile, y - area.y);
    AGS_CALL (ags_refine_decide, (guint8 *) ags_plane_row (pass->mask, y) + area.x, tile->features,
        area.width, pass->boundary, params, ags_plane_row (priors, rows->first[y] - top),
        ags_plane_row (priors, last_input (rows, y) - top), rows->weights[y * rows->span + 1]);
  }
}

static void
classify_band (gpointer data, int begin, int end)
{
  const Pass *pass = data;
  AgsContext *context = pass->job->context;
  int width = pass->mask->width, coarse_width = pass->prior->width;
  g_auto (AgsTile) tile = ags_tile_new (pass->job, TILE_BLOCKS * BLOCK, BAND);
  g_autoptr (AgsPlane) priors =
      ags_plane_new_zeroed (context, AGS_F32, TILE_BLOCKS * BLOCK, BAND + 2);
  g_autoptr (AgsPlane) extremes = ags_plane_new_zeroed (context, AGS_U8, coarse_width, 2);
  guint8 *restrict lowest = ags_plane_row (extremes, 0),
                   *restrict highest = ags_plane_row (extremes, 1);
  AgsRect open = { 0, begin, 0, end - begin };

  memset (lowest, 255, coarse_width);
  for (int y = pass->rows->first[begin]; y <= last_input (pass->rows, end - 1); y++) {
    const guint8 *prior = ags_plane_row (pass->prior, y);

    for (int x = 0; x < coarse_width; x++) {
      lowest[x] = MIN (lowest[x], prior[x]);
      highest[x] = MAX (highest[x], prior[x]);
    }
  }

  for (int x = 0; x < width; x += BLOCK) {
    AgsRect block = { x, begin, MIN (BLOCK, width - x), end - begin };
    int value = foregone_value (pass, block, lowest, highest);

    if (value < 0)
      open.width += block.width;
    else
      for (int y = begin; y < end; y++)
        memset ((guint8 *) ags_plane_row (pass->mask, y) + x, value, BLOCK);
    if (value >= 0 || open.width == TILE_BLOCKS * BLOCK || x + BLOCK >= width) {
      if (open.width > 0)
        classify_tile (pass, &tile, priors, open);
      open = (AgsRect){ x + BLOCK, begin, 0, end - begin };
    }
  }
}

/* The segmenter's probability if it gave one, or else its mask, softened; and 0 out of reach. */
static AgsPlane *
make_prior (const AgsJob *job, const AgsPlane *target)
{
  const AgsRefineParams *params = job->params;
  g_autoptr (AgsPlane) reach = ags_plane_dilate (job->context, target, params->reach);
  g_autoptr (AgsPlane) probability = ags_analysis_plane_at_size (
      job->context, job->analysis, AGS_PLANE_PROBABILITY, target->width, target->height);
  g_autoptr (AgsPlane) soft = probability
      ? ags_plane_ref (probability)
      : ags_plane_blur (job->context, target, params->reach / 2.0);

  return ags_plane_minimum (job->context, soft, reach);
}

/* What lies clear of the target, on the leaf if that has any room. */
static AgsPlane *
find_background (const AgsJob *job, const AgsPlane *target)
{
  const AgsRefineParams *params = job->params;
  g_autoptr (AgsPlane) near = ags_plane_dilate (job->context, target, params->outer_margin);
  g_autoptr (AgsPlane) clear = ags_plane_invert (job->context, near);
  g_autoptr (AgsPlane) leaf = ags_analysis_plane_at_size (
      job->context, job->analysis, AGS_PLANE_LEAF, target->width, target->height);

  if (leaf && params->prior_weight > 0)
    return ags_plane_minimum (job->context, clear, leaf);
  return g_steal_pointer (&clear);
}

/* Gives each pixel of @refined the class that is nearest in @coarse. */
static AgsPlane *
restore_classes (
    const AgsJob *job, const AgsPlane *refined, const AgsPlane *coarse, const AgsPlane *target)
{
  const AgsRefineParams *params = job->params;
  g_autoptr (AgsPlane) grown = ags_plane_dilate (job->context, coarse, params->reach + 1);
  g_autoptr (AgsPlane) outside = ags_plane_invert (job->context, target);
  g_autoptr (AgsPlane) rim = ags_plane_minimum (job->context, grown, outside);
  g_autoptr (AgsPlane) classes = ags_plane_maximum (job->context, rim, coarse);
  g_autoptr (AgsPlane) large =
      ags_plane_resize_nearest (job->context, classes, refined->width, refined->height);

  return ags_plane_minimum (job->context, refined, large);
}

/* What classifying needs, in two halves that can be made side by side. */
typedef struct {
  const AgsJob *job;
  const AgsPlane *target;
  AgsBoundary boundary;
  gboolean trained;
  AgsPlane *prior;
  AgsTaps *columns, *rows;
} Preparation;

static void
prepare_half (gpointer data, int half, int end)
{
  Preparation *ready = data;
  const AgsJob *job = ready->job;
  const AgsRefineParams *params = job->params;
  const AgsPlane *target = ready->target;

  if (half == 0) {
    g_autoptr (AgsPlane) inside = ags_plane_erode (job->context, target, params->inner_margin);
    g_autoptr (AgsPlane) background = find_background (job, target);

    ready->trained = ags_boundary_train (&ready->boundary, job, inside, background);
  } else {
    ready->prior = params->prior_weight > 0 ? make_prior (job, target) : ags_plane_ref (target);
    ready->columns = ags_taps_new (job->context, 0, target->width, job->frame->width);
    ready->rows = ags_taps_new (job->context, 0, target->height, job->frame->height);
  }
}

static AgsPlane *
refine (const AgsJob *job, const AgsPlane *target)
{
  AgsRefineParams params = *(const AgsRefineParams *) job->params;
  Preparation ready = { job, target };

  ags_parallel_for (job->context, 2, 1, prepare_half, &ready);

  /* With one class only there is nothing to learn, and the mask alone decides. */
  if (!ready.trained)
    params.prior_weight = 100;

  Pass pass = { &(AgsJob){ job->context, job->frame, job->analysis, &params }, &ready.boundary,
    ready.trained ? ready.prior : target, ready.columns, ready.rows,
    ags_plane_new (job->context, AGS_U8, job->frame->width, job->frame->height) };

  ags_parallel_for (job->context, job->frame->height, BAND, classify_band, &pass);
  ags_free (ready.boundary.vectors);
  ags_plane_unref (ready.prior);
  ags_free (ready.columns);
  ags_free (ready.rows);
  return pass.mask;
}

static void
run (const AgsJob *job)
{
  const AgsRefineParams *params = job->params;
  AgsAnalysis *analysis = job->analysis;
  int width = MIN (analysis->planes[AGS_PLANE_MASK]->width, job->frame->width);
  int height = MIN (analysis->planes[AGS_PLANE_MASK]->height, job->frame->height);

  ags_fit_size (params->analysis_size, &width, &height);

  g_autoptr (AgsPlane) coarse =
      ags_analysis_plane_at_size (job->context, analysis, AGS_PLANE_MASK, width, height);
  g_autoptr (AgsPlane) target = ags_plane_threshold (job->context, coarse, 1);
  g_autoptr (AgsPlane) refined = refine (job, target);

  AgsPlane *mask = analysis->n_classes > 1 ? restore_classes (job, refined, coarse, target)
                                           : g_steal_pointer (&refined);

  /* The objects are the same ones, so they keep their probability and their labels. */
  if (analysis->planes[AGS_PLANE_INSTANCES])
    ags_analysis_take_plane (analysis, AGS_PLANE_INSTANCES,
        ags_extend_instances (job->context, analysis->planes[AGS_PLANE_INSTANCES], mask));
  ags_analysis_take_plane (analysis, AGS_PLANE_MASK, mask);
  ags_analysis_take_findings (analysis, NULL);
}

const AgsStage ags_refine_stage = {
  .name = "svm-refine",
  .title = "SVM mask refinement",
  .description = "Redraws any mask at full size with an SVM trained on the frame's own pixels",
  .example = "seg-testsrc num-buffers=30 ! lab-gradient ! mmgr-watershed ! sffcm "
             "! svm-refine kernel=rbf texture=true ! seg-overlay ! fakesink",
  .provides = AGS_PART (MASK),
  .needs = AGS_PART (MASK),
  .takes_grey = TRUE,
  .params = refine_params,
  .params_size = sizeof (AgsRefineParams),
  .state_size = sizeof (AgsBoundary),
  .run = run,
};
