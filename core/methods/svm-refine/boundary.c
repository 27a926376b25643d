#include "methods/svm-refine/boundary.h"

#include "methods/svm-refine/tile.h"

#include "image/pointwise.h"

/* How far noise moves the mean answer, where the margin is 1. */
#define NOISE_IN_MARGINS 0.25
/* The most samples that become support vectors when two plain colours meet. */
#define CLEAN_SHARE 0.06

typedef struct {
  int x, y; /* in the frame */
  struct svm_node nodes[AGS_REFINE_MAX_FEATURES + 1];
} Sample;

typedef struct {
  const AgsJob *job;
  Sample *samples;
} Sampling;

static guint64
common_divisor (guint64 a, guint64 b)
{
  return b ? common_divisor (b, a % b) : a;
}

/* Visits the pixels in steps of the golden ratio, and takes the first that are marked. That spreads
 * them evenly, and picks mostly the same ones in the next frame, so the boundary holds still. */
static int
pick (const AgsJob *job, const AgsPlane *marks, int wanted, Sample *samples)
{
  const AgsRefineParams *params = job->params;
  guint64 size = (guint64) marks->width * marks->height, step = size * 0.6180339887498949;
  int count = 0;

  while (common_divisor (size, step) != 1)
    step++;

  guint64 start = params->seed * G_GUINT64_CONSTANT (2654435761) % size;
  int x = start % marks->width, y = start / marks->width;
  int step_x = step % marks->width, step_y = step / marks->width;

  wanted = MIN ((guint64) wanted, ags_plane_sum (marks) / 255);
  while (count < wanted) {
    if (marks->data[y * marks->stride + x]) {
      samples[count].x = (x + 0.5) * job->frame->width / marks->width;
      samples[count++].y = (y + 0.5) * job->frame->height / marks->height;
    }
    x += step_x;
    y += step_y + (x >= marks->width);
    x -= x >= marks->width ? marks->width : 0;
    y -= y >= marks->height ? marks->height : 0;
  }
  return count;
}

static void
describe_samples (gpointer data, int begin, int end)
{
  const Sampling *sampling = data;
  g_auto (AgsTile) tile = ags_tile_new (sampling->job, 1, 1);
  int n_features = tile.features->height;

  for (Sample *sample = sampling->samples + begin; sample < sampling->samples + end; sample++) {
    ags_tile_read (&tile, (AgsRect){ sample->x, sample->y, 1, 1 });
    ags_tile_describe_row (&tile, 0);
    for (int f = 0; f < n_features; f++)
      sample->nodes[f] = (struct svm_node){ f + 1, *(float *) ags_plane_row (tile.features, f) };
    sample->nodes[n_features].index = -1;
  }
}

static void
read_model (AgsBoundary *boundary, const AgsJob *job, const SvmModel *model, int count)
{
  const AgsRefineParams *params = job->params;
  gboolean linear = params->kernel == AGS_SVM_LINEAR;
  gboolean folds = linear || (params->kernel == AGS_SVM_POLYNOMIAL && params->degree == 1);

  /* Where the classes lie well apart, the edge is sharp and a bias would only misplace it. */
  double overlap = CLAMP (((double) model->l / count - CLEAN_SHARE) / CLEAN_SHARE, 0, 1);

  /* The weights add up to 0, so a first-degree kernel's coef0 drops out. */
  *boundary = (AgsBoundary){ .n_vectors = folds ? 0 : model->l,
    .offset = params->bias * overlap - model->rho[0] };
  boundary->vectors = ags_alloc (job->context, model->l * sizeof *boundary->vectors);
  for (int i = 0; i < model->l; i++) {
    double weight = model->sv_coef[0][i];

    boundary->vectors[i].weight = weight;
    for (const struct svm_node *node = model->SV[i]; node->index > 0; node++) {
      boundary->vectors[i].features[node->index - 1] = node->value;
      if (folds)
        boundary->normal[node->index - 1] += weight * node->value * (linear ? 1 : params->gamma);
    }
  }
}

static double
linear_answer (const AgsBoundary *boundary, const Sample *sample)
{
  double answer = boundary->offset;

  for (const struct svm_node *node = sample->nodes; node->index > 0; node++)
    answer += boundary->normal[node->index - 1] * node->value;
  return answer;
}

/* Noise in the samples moves the boundary a little from frame to frame, and with it the edges. */
static void
steady (AgsBoundary *boundary, AgsBoundary *before, const Sample *samples, int count, float kept)
{
  double disagreement = 0;

  for (int i = 0; i < count; i++)
    disagreement +=
        fabs (linear_answer (boundary, &samples[i]) - linear_answer (before, &samples[i]));
  if (disagreement < NOISE_IN_MARGINS * count) {
    boundary->offset += (before->offset - boundary->offset) * kept;
    for (int f = 0; f < AGS_REFINE_MAX_FEATURES; f++)
      boundary->normal[f] += (before->normal[f] - boundary->normal[f]) * kept;
  }
  *before = *boundary;
  before->vectors = NULL;
}

gboolean
ags_boundary_train (
    AgsBoundary *boundary, const AgsJob *job, const AgsPlane *target, const AgsPlane *background)
{
  static const int kernel_types[] = { LINEAR, POLY, RBF };
  const AgsRefineParams *params = job->params;
  int most = params->target_samples + params->background_samples;
  ags_autofree Sample *samples = ags_new (job->context, Sample, most);
  int n_target = pick (job, target, params->target_samples, samples);
  int n_background =
      n_target ? pick (job, background, params->background_samples, samples + n_target) : 0;
  int count = n_target + n_background;

  if (!n_background)
    return FALSE;
  ags_parallel_for (job->context, count, 32, describe_samples, &(Sampling){ job, samples });

  ags_autofree double *labels = ags_new (job->context, double, count);
  ags_autofree struct svm_node **rows = ags_new (job->context, struct svm_node *, count);

  /* libsvm's answer is positive for the label that comes first. */
  for (int i = 0; i < count; i++) {
    labels[i] = i < n_target;
    rows[i] = samples[i].nodes;
  }

  /* A class that is short of samples weighs as much as it would with all of them. */
  struct svm_parameter parameter = {
    .svm_type = C_SVC,
    .kernel_type = kernel_types[params->kernel],
    .degree = params->degree,
    .gamma = params->gamma,
    .coef0 = params->coef0,
    .cache_size = 16,
    .eps = params->tolerance,
    .C = params->cost,
    .nr_weight = 2,
    .weight_label = (int[]){ 1, 0 },
    .weight = (double[]){ (double) params->target_samples / n_target,
        (double) params->background_samples / n_background },
  };
  g_autoptr (SvmModel) model =
      ags_svm_train (&(struct svm_problem){ count, labels, rows }, &parameter);

  read_model (boundary, job, model, count);
  if (boundary->n_vectors == 0)
    steady (boundary, job->state, samples, count, params->steadiness);
  return TRUE;
}
