/* A stage reads a frame and the analysis so far, and adds to the analysis. Every method is made
 * of stages, and every analyser element is one.
 *
 *   AgsRegionsParams params;
 *
 *   ags_params_init (ags_regions_stage.params, &params, AGS_PRESET_DEFAULT);
 *   params.mm_per_pixel = 0.2;
 *   ags_stage_run (&ags_regions_stage, &(AgsJob){ context, &frame, analysis, &params }, &error);
 *
 * A job only borrows what it points to. Stages may run at once on different analyses and states,
 * and share a context, parameters and models. Parameters must lie within their table's ranges.
 * For a video, load the model once and pass it with every job.
 *
 * A parameter is declared once, in a table beside its struct. The defaults, the `published`
 * preset, the element's property and its line in the manual all come from that entry.
 *
 * A model file is a checksummed GVariant with the class names, the credit and licence of the
 * training data, and a payload that belongs to the model's kind. A loaded model is reference-
 * counted and never changes. */
#pragma once

#include <agriseg/analysis.h>

#include <glib-object.h>
#include <math.h>

AGS_BEGIN_DECLS

typedef enum {
  AGS_PRESET_DEFAULT, /* arranged to be right on real pictures */
  AGS_PRESET_PUBLISHED, /* the paper's steps and constants */
} AgsPreset;

typedef enum {
  AGS_PARAM_TYPE_BOOL,
  AGS_PARAM_TYPE_INT,
  AGS_PARAM_TYPE_DOUBLE,
  AGS_PARAM_TYPE_CHOICE,
  AGS_PARAM_TYPE_GROUP, /* a nested struct with a table of its own */
} AgsParamType;

typedef struct {
  const char *type_name; /* for the GType */
  const GEnumValue *values; /* value, description, short name; ends with { 0 } */
} AgsChoices;

/* A table ends with { 0 }. */
typedef struct _AgsParam {
  const char *name; /* the field's; as a property it has hyphens */
  gsize offset;
  AgsParamType type;
  double minimum, maximum, by_default, published;
  const char *description;
  const AgsChoices *choices;
  const struct _AgsParam *group;
} AgsParam;

/* As a published value: the paper has no say, so the preset leaves the parameter alone. */
#define AGS_ANY NAN

/* clang-format off */
#define AGS_PARAM_BOOL(Struct, field, by_default, published, description) \
  { #field, offsetof (Struct, field), AGS_PARAM_TYPE_BOOL, 0, 1, by_default, published, description }
#define AGS_PARAM_INT(Struct, field, minimum, maximum, by_default, published, description) \
  { #field, offsetof (Struct, field), AGS_PARAM_TYPE_INT, minimum, maximum, by_default, published, \
    description }
#define AGS_PARAM_DOUBLE(Struct, field, minimum, maximum, by_default, published, description) \
  { #field, offsetof (Struct, field), AGS_PARAM_TYPE_DOUBLE, minimum, maximum, by_default, \
    published, description }
#define AGS_PARAM_CHOICE(Struct, field, choices, by_default, published, description) \
  { #field, offsetof (Struct, field), AGS_PARAM_TYPE_CHOICE, 0, 0, by_default, published, \
    description, choices }
#define AGS_PARAM_GROUP(Struct, field, table) \
  { #field, offsetof (Struct, field), AGS_PARAM_TYPE_GROUP, .group = table }
/* clang-format on */

#define AGS_PARAM_SEED(Struct) \
  AGS_PARAM_INT (Struct, seed, 0, G_MAXINT, 0, AGS_ANY, "Seed of the random numbers")
#define AGS_PARAM_ANALYSIS_SIZE(Struct, by_default) \
  AGS_PARAM_INT (Struct, analysis_size, 0, 32767, by_default, 0, \
      "Longest side of the coarse planes in pixels (0 = the frame's)")

/* Of fuzzy c-means, which several stages use. */
typedef struct {
  int clusters;
  double fuzziness; /* m, 1 or more */
  double alpha; /* of Yager's non-membership, in (0, 1]; below 1 makes it intuitionistic */
  double tolerance; /* stop when no membership moves by this much */
  int max_iterations;
} AgsFcmParams;

/* Every entry of @table and its groups, as AgsParam with offsets from the outer struct. */
GArray *ags_params_flatten (const AgsParam *table);

/* Sets every field of @params. */
void ags_params_init (const AgsParam *table, gpointer params, AgsPreset preset);

double ags_param_get (const AgsParam *param, gconstpointer params);
void ags_param_set (const AgsParam *param, gpointer params, double value);

#define AGS_MODEL_FORMAT_VERSION 1
#define AGS_MAX_MODEL_BYTES (256 << 20)

typedef struct _AgsModel AgsModel;

typedef struct {
  const char *name; /* stored in the file */
  const char *trainer; /* the command that makes one, for error messages */
  /* Checks the untrusted payload and returns what prediction needs, or fails with
   * AGS_ERROR_BAD_MODEL. */
  gpointer (*compile) (const AgsModel *model, GError **error);
  GDestroyNotify free;
  /* The file is in another program's format: compile () reads the model's bytes, and the model has
   * no classes, credit, licence or payload. */
  gboolean foreign;
} AgsModelKind;

struct _AgsModel {
  const AgsModelKind *kind;
  GStrv classes;
  int n_classes;
  char *credit, *licence;
  GVariant *payload; /* the feature recipe and the weights */
  gpointer compiled;
  GBytes *bytes; /* the file */
};

/* Consumes a floating @payload. @credit and @licence may be NULL. */
AgsModel *ags_model_new (const AgsModelKind *kind, const char *const *classes, const char *credit,
    const char *licence, GVariant *payload, GError **error);

AgsModel *ags_model_from_bytes (const AgsModelKind *kind, GBytes *bytes, GError **error);

/* Callers that load the same bytes get the same model. */
AgsModel *ags_model_load (const AgsModelKind *kind, const char *path, GError **error);

/* A model built into the library, by its file name in core/methods/bundled. */
AgsModel *ags_model_load_bundled (const AgsModelKind *kind, const char *name, GError **error);

/* Replaces @path atomically. */
gboolean ags_model_save (const AgsModel *model, const char *path, GError **error);

AgsModel *ags_model_ref (const AgsModel *model);
void ags_model_unref (AgsModel *model);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsModel, ags_model_unref)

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

AGS_END_DECLS
