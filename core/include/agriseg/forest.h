/* Pixel classifiers made of decision trees, and their training.
 *
 * Prediction's time grows with the square of analysis_size. Training takes seconds to minutes on
 * the context's threads, and returns a model that is the caller's. A training set copies what it
 * is given. Thresholds and scores are from 0 to 1.
 *
 * Each field of a struct of parameters is the element's property of that name, whose unit, range
 * and default are in the stage's `params` table and in the element reference. */
#pragma once

#include <agriseg/stage.h>

AGS_BEGIN_DECLS

typedef struct {
  int analysis_size;
  double threshold;
  gboolean smooth;
} AgsForestParams;

extern const AgsModelKind ags_forest_kind;

/* Both add the probability plane and the mask, and the instances plane if the model was trained on
 * boxes. They add the leaf plane if it was trained with AGS_LEAF_CLASS. The second has a bundled
 * model, and always runs the trees. */
extern const AgsStage ags_pixel_rf_stage, ags_greenapple_rf_stage;

/* In a plane of labels, 0 is the background and the classes are 1, 2, ... */
#define AGS_UNLABELLED 255

/* Among the classes of labels, this one is the leaf that the others lie on, and no target. */
#define AGS_LEAF_CLASS "leaf"

/* Pixel (x, y) covers [x, x + 1) and [y, y + 1). */
typedef struct {
  double x0, y0, x1, y1;
  int label; /* its class, from 1 */
} AgsBox;

/* Labelled pictures, reduced as they are put in so that any number of them fits in memory. */
typedef struct _AgsTrainingSet AgsTrainingSet;

AgsTrainingSet *ags_training_set_new (const char *const *classes, int n_pictures);
void ags_training_set_free (AgsTrainingSet *set);

/* A set takes either labels, as a U8 plane of the frame's size, or boxes. Threads may put different
 * pictures at once, and an @index that is never put is left out. */
void ags_training_set_put_labels (
    AgsTrainingSet *set, int index, const AgsFrame *frame, const AgsPlane *labels);
void ags_training_set_put_boxes (
    AgsTrainingSet *set, int index, const AgsFrame *frame, const AgsBox *boxes, int n_boxes);

typedef enum {
  AGS_RECIPE_CONTEXT, /* boosted trees on colour, texture, shape and a network's features */
  AGS_RECIPE_PUBLISHED, /* 200 bootstrapped trees on the paper's eight features */
  AGS_RECIPE_PUBLISHED_COLOUR, /* on its two colour features */
  AGS_RECIPE_PUBLISHED_TEXTURE, /* on its six texture features */
} AgsRecipe;

#define AGS_MAX_EFFORT 4

/* All zeros are the defaults. */
typedef struct {
  AgsRecipe recipe;
  guint32 seed;
  double effort; /* multiplies the number of augmented pictures drawn; 0 stands for 1 */
  const char *credit, *licence; /* of the pictures */
  void (*progress) (double share, gpointer data);
  gpointer progress_data;
} AgsTrainingOptions;

/* Each picture is scored by trees that were trained without it. */
typedef struct {
  int n_held_out; /* 0 if the set is too small to spare any; the scores are then NAN */
  double threshold; /* the probability that scored best */
  double mean_iou, pixel_f1; /* from labels */
  double detection_f1; /* from boxes */
  gboolean by_centroid; /* the boxes are specks, so they were not matched by overlap */
  /* The mean IoU of lesion-segment, or the detection F1 of fruit-segment, on the same pictures. NAN
   * for the published recipes. */
  double defaults_score;
  gboolean helped; /* the trees beat that by more than chance would */
  gboolean uses_defaults; /* they did not, so pixel-rf will run that method in their place */
} AgsTrainingReport;

/* The same pictures and options give the same bytes, on any number of threads. */
AgsModel *ags_forest_train (AgsContext *context, const AgsTrainingSet *set,
    const AgsTrainingOptions *options, AgsTrainingReport *report, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsTrainingSet, ags_training_set_free)

AGS_END_DECLS
