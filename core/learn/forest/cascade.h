/* The default forest: passes of boosted trees, from coarse to fine. Each pass sees the scores of
 * those before it, blurred and from all around, and corrects them.
 *
 * The trees are oblivious: all the nodes at one depth make the same test. A tree is therefore six
 * byte comparisons and a table look-up, made for a whole vector of pixels at once. */
#pragma once

#include "learn/forest/maps.h"

enum {
  AGS_TREE_DEPTH = 6,
  AGS_TREE_LEAVES = 1 << AGS_TREE_DEPTH,
  AGS_LEAF_PER_LOGIT = 128,
  AGS_BLOCK = 64, /* pixels whose features are held together, feature by feature */
  AGS_RUN = 32, /* neighbours in a row; a block is two runs, from anywhere */
  AGS_MAX_FEATURES = 1024, /* in a pass */
};

/* How a feature reads its map. A ring is eight points at distance dx. Stored in models. */
typedef enum {
  AGS_SHAPE_POINT,
  AGS_SHAPE_RING_MEAN,
  AGS_SHAPE_RING_MIN,
  AGS_SHAPE_RING_MAX,
  AGS_SHAPE_BETWEEN_HIGHS, /* the best pair of opposite points, by its lower one */
  AGS_SHAPE_BETWEEN_LOWS,
  AGS_SHAPE_ROUNDNESS, /* of four directed channels: each point reads that of its own direction */
  AGS_SHAPE_RADIAL_SLOPE, /* likewise, and opposite points have opposite signs */
  AGS_N_SHAPES,
} AgsFeatureShape;

typedef struct {
  guint8 channel, blur;
  gint8 dx, dy;
} AgsProbe;

/* This and AgsTree are stored in models as they are. */
typedef struct {
  guint8 shape, subtracts;
  AgsProbe probe, subtracted; /* the second is a point */
} AgsFeature;

typedef struct {
  guint16 features[AGS_TREE_DEPTH];
  guint8 thresholds[AGS_TREE_DEPTH]; /* bit d of the leaf's number is feature > threshold */
  gint8 leaves[AGS_TREE_LEAVES];
} AgsTree;

typedef struct {
  int head;
  GArray *trees; /* of AgsTree: an equal share for each member, one after the other */
} AgsHeadTrees;

typedef struct {
  int level;
  int low, high; /* a pixel whose target score is outside these is settled, and left as it is */
  GArray *features; /* of AgsFeature */
  GArray *heads; /* of AgsHeadTrees */
} AgsPass;

/* How objects appear to a cascade that was trained on boxes. */
typedef struct {
  int level; /* at which their centres and sizes are scored */
  double usual_size; /* the side of a typical box at level 0 */
} AgsObjectScale;

/* An ensemble: each member is trained without some of the pictures, and their scores are averaged.
 */
typedef struct {
  int n_heads, n_members;
  GPtrArray *passes; /* of AgsPass */
  AgsBackbone backbone;
  AgsObjectScale objects;
} AgsCascade;

#define AGS_ALL_MEMBERS (-1)

static inline int
ags_count_heads (int n_classes)
{
  return AGS_HEAD_FIRST_CLASS + (n_classes > 1 ? n_classes : 0);
}

static inline gboolean
ags_cascade_has_leaf (const AgsCascade *cascade)
{
  return cascade->backbone.leaf_prior != AGS_NO_MAP;
}

/* It has no backbone yet. */
AgsCascade *ags_cascade_new (int n_heads, int n_members);
void ags_cascade_free (AgsCascade *cascade);

/* The pass is the cascade's. */
AgsPass *ags_cascade_add_pass (AgsCascade *cascade, int level);
GArray *ags_pass_add_head (AgsPass *pass, int head);

/* Runs the passes from @first to before @end. */
void ags_cascade_run (AgsContext *context, const AgsCascade *cascade, guint first, guint end,
    int member, AgsMaps *maps);

/* A feature, as addresses for the pixel (0, 0). */
typedef struct {
  AgsFeatureShape shape;
  const guint8 *points[8], *subtracted;
} AgsBoundFeature;

/* Free the result with ags_free (). */
AgsBoundFeature *ags_pass_bind (AgsContext *context, const AgsPass *pass, AgsMaps *maps);
