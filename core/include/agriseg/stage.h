/* A stage reads a frame and the analysis so far, and adds to the analysis. Every method is one, and
 * every analyser element is a stage in a pipeline.
 *
 *   g_autoptr (AgsAnalysis) analysis = ags_analysis_new (frame.width, frame.height);
 *   ags_stage_run (&ags_leaf_stage, &(AgsJob){ context, &frame, analysis }, &error);
 */
#pragma once

#include <agriseg/analysis.h>
#include <agriseg/error.h>
#include <agriseg/model.h>
#include <agriseg/params.h>

G_BEGIN_DECLS

typedef struct {
  AgsContext *context;
  const AgsFrame *frame; /* the whole frame; a stage's run () sees only the analysis's area */
  AgsAnalysis *analysis;
  gconstpointer params; /* the stage's struct; NULL for the defaults */
  gpointer state; /* what it remembers along a video, zeroed at first; NULL for a still */
  const AgsModel *model; /* NULL for the bundled one */
  guint64 time; /* of the frame, in nanoseconds on any clock; G_MAXUINT64 if unknown */
  const AgsPlane *depth; /* U16, covering the whole frame at any size; NULL if there is none */
} AgsJob;

/* The parts of an analysis that a stage needs or provides, as bits. */
#define AGS_PART_FINDINGS (1u << AGS_N_PLANES)
#define AGS_PART(plane) (1u << AGS_PLANE_##plane)

typedef struct {
  const char *name; /* also the element's */
  const char *title, *description;
  const char *example; /* a launch line that the manual shows and the tests run */
  guint needs, provides; /* of AGS_PART () */
  gboolean takes_grey;
  gboolean reports; /* it makes or adds to the findings */
  gboolean continuous; /* it runs on an empty area too, and its state outlives a change of size */

  const AgsParam *params;
  gsize params_size;
  gsize state_size;
  GDestroyNotify clear_state; /* frees what the state points to */
  const AgsModelKind *model_kind;
  const char *bundled_model;

  /* Optional: whether it reads the leaf plane of this analysis, which is then computed with the
   * defaults if it is missing. */
  gboolean (*reads_leaf) (const AgsAnalysis *analysis);

  /* Its needs are met, the area is not empty, and params, state and model are set. */
  void (*run) (const AgsJob *job);
  /* In place of run, for a stage that can fail. */
  gboolean (*try_run) (const AgsJob *job, GError **error);
} AgsStage;

/* Every stage, then NULL. */
const AgsStage *const *ags_stages (void);

/* The stage of this name, or NULL. */
const AgsStage *ags_stage_find (const char *name);

/* The stages of lesion-segment, in order, then NULL. */
const AgsStage *const *ags_lesion_chain (void);

/* Fails, naming the cure, when a need is not met. An empty area yields empty findings. */
gboolean ags_stage_run (const AgsStage *stage, const AgsJob *job, GError **error);

/* Fails, telling @user which element to add, if @analysis is NULL or lacks the plane. */
gboolean ags_require_plane (
    const AgsAnalysis *analysis, AgsPlaneId id, const char *user, GError **error);

/* The model at @path, or the stage's bundled one if @path is NULL. */
AgsModel *ags_stage_load_model (const AgsStage *stage, const char *path, GError **error);

/* Makes the stage forget the frames so far. */
void ags_stage_reset_state (const AgsStage *stage, gpointer state);

G_END_DECLS
