#include "methods/disease-svm/steady.h"

#include "image/components/components.h"
#include "image/pointwise.h"
#include "image/resize.h"
#include "methods/lesion-evidence/evidence.h"
#include <agriseg/regions.h>

#include <string.h>

enum {
  PAPER_LONGEST_SIDE = 403,
};

static const AgsParam disease_params[] = {
  AGS_PARAM_DOUBLE (AgsDiseaseParams, novelty_limit, 0.01, 1e6, 1, AGS_ANY,
      "A leaf is unknown beyond this distance from the training leaves (1 = as set in training)"),
  AGS_PARAM_INT (AgsDiseaseParams, steady_frames, 1, 10000, 10, 1,
      "Frames over which a leaf's probabilities are averaged (1 = classify each frame alone)"),
  AGS_PARAM_DOUBLE (AgsDiseaseParams, hysteresis, 0, 0.9, 0.3, AGS_ANY,
      "Lead in averaged probability that a new label needs over the current one"),
  AGS_PARAM_INT (AgsDiseaseParams, max_leaves, 1, AGS_MAX_LEAVES, 32, AGS_ANY,
      "Diagnose at most this many leaves a frame, the largest"),
  { 0 },
};

typedef struct {
  AgsModel *model; /* that the sightings were classified by */
  GArray *sightings; /* the last frame's */
} State;

static void
state_clear (gpointer data)
{
  State *state = data;

  g_clear_pointer (&state->model, ags_model_unref);
  g_clear_pointer (&state->sightings, g_array_unref);
}

static AgsComponents *
find_leaves (AgsContext *context, const AgsAnalysis *analysis)
{
  g_autoptr (AgsPlane) labels = ags_leaf_labels (context, analysis);

  return ags_components_find (context, labels, AGS_CONNECT_EQUAL);
}

/* Leaf @index alone, within its box. */
static AgsPlane *
cut_out_leaf (AgsContext *context, const AgsComponents *leaves, int index)
{
  AgsRect box = leaves->blobs[index].box;
  AgsPlane *leaf = ags_plane_new_zeroed (context, AGS_U8, box.width, box.height);

  for (int i = leaves->row_starts[box.y]; i < leaves->row_starts[box.y + box.height]; i++) {
    AgsRun run = leaves->runs[i];
    guint8 *row = ags_plane_row (leaf, run.y - box.y);

    if (run.blob == index)
      memset (row + run.begin - box.x, 255, run.end - run.begin);
  }
  return leaf;
}

static AgsPlane *
cut_out_lesions (AgsContext *context, const AgsAnalysis *analysis, AgsRect box)
{
  g_autoptr (AgsPlane) mask = ags_analysis_plane_at_size (
      context, analysis, AGS_PLANE_MASK, analysis->area.width, analysis->area.height);
  g_autoptr (AgsPlane) part = ags_plane_crop (context, mask, box);

  return ags_plane_threshold (context, part, 1);
}

static gboolean
describe (AgsContext *context, const AgsFrame *frame, const AgsAnalysis *analysis,
    const AgsComponents *leaves, const AgsLeafRecipe *recipe, int id, float *features)
{
  int index = -1;

  for (int i = 0; i < leaves->n_blobs; i++)
    if (leaves->blobs[i].value == id &&
        (index < 0 || leaves->blobs[i].area > leaves->blobs[index].area))
      index = i;
  if (index < 0)
    return FALSE;

  AgsRect area = analysis->area;
  AgsRect box = ags_rect_scale (leaves->blobs[index].box, (double) area.width / leaves->width,
      (double) area.height / leaves->height);
  AgsFrame view =
      ags_frame_view (frame, (AgsRect){ area.x + box.x, area.y + box.y, box.width, box.height });
  g_autoptr (AgsPlane) leaf = cut_out_leaf (context, leaves, index);
  g_autoptr (AgsPlane) lesions =
      recipe->reads_lesions ? cut_out_lesions (context, analysis, box) : NULL;
  double paper_scale = MIN ((double) PAPER_LONGEST_SIDE / MAX (area.width, area.height), 1);

  return recipe->describe (context, &(AgsLeafView){ &view, leaf, lesions, paper_scale }, features);
}

gboolean
ags_describe_leaf (AgsContext *context, const AgsFrame *frame, const AgsAnalysis *analysis,
    const AgsLeafRecipe *recipe, int id, float *features)
{
  g_autoptr (AgsComponents) leaves = find_leaves (context, analysis);

  return describe (context, frame, analysis, leaves, recipe, id, features);
}

typedef struct {
  const AgsJob *job;
  const AgsComponents *shapes;
  AgsLeaf *leaves;
  Sighting *sightings;
} Round;

static void
diagnose_leaves (gpointer data, int begin, int end)
{
  const Round *round = data;
  const AgsJob *job = round->job;
  const State *state = job->state;

  for (int i = begin; i < end; i++) {
    AgsLeaf *leaf = &round->leaves[i];
    Sighting *sighting = &round->sightings[i];

    if (!describe (job->context, job->frame, job->analysis, round->shapes,
            ags_classifier_info (job->model)->recipe, leaf->id, sighting->features)) {
      leaf->disease = (AgsDiagnosis){ g_intern_static_string (AGS_UNKNOWN_DISEASE), 1 };
      continue;
    }
    sighting->box = leaf->box;
    sighting->area = leaf->area;
    ags_sighting_classify (sighting, job->model, job->params);
    if (state->model == job->model)
      ags_sighting_steady (sighting, state->sightings, job->model, job->params);
    leaf->disease = ags_sighting_diagnosis (sighting, job->model);
  }
}

static void
diagnose (const AgsJob *job)
{
  const AgsDiseaseParams *params = job->params;
  AgsAnalysis *analysis = job->analysis;
  State *state = job->state;

  if (!analysis->findings || !analysis->planes[AGS_PLANE_LEAF]) {
    ags_ensure_leaf (job, AGS_HOST_LEAF);
    ags_stage_run (&ags_regions_stage, &(AgsJob){ job->context, job->frame, analysis }, NULL);
  }

  AgsFindings *findings = ags_findings_copy (analysis->findings);
  g_autoptr (AgsComponents) shapes = find_leaves (job->context, analysis);
  int count = MIN ((int) findings->leaves->len, params->max_leaves);
  GArray *sightings = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Sighting)), count);

  ags_parallel_for (job->context, count, 1, diagnose_leaves,
      &(Round){ job, shapes, (AgsLeaf *) findings->leaves->data, (Sighting *) sightings->data });
  ags_analysis_take_findings (analysis, findings);
  state_clear (state);
  *state = (State){ ags_model_ref (job->model), sightings };
}

const AgsStage ags_disease_stage = {
  .name = "disease-svm",
  .title = "Disease classifier",
  .description = "Names each leaf's disease, with a calibrated confidence, or calls it unknown",
  .example = "seg-testsrc num-buffers=30 ! lesion-segment ! disease-svm ! seg-overlay ! fakesink",
  .needs = AGS_PART (MASK),
  .reports = TRUE,
  .params = disease_params,
  .params_size = sizeof (AgsDiseaseParams),
  .state_size = sizeof (State),
  .clear_state = state_clear,
  .model_kind = &ags_classifier_kind,
  .bundled_model = "citrus.model",
  .run = diagnose,
};
