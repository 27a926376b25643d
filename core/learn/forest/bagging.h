/* The published forest: bootstrapped trees, grown in full, that vote on each pixel. */
#pragma once

#include "learn/forest/texture.h"

enum {
  AGS_N_RANKS = 256,
  AGS_MAX_VOTERS = 255,
  AGS_MAX_NODES = 65535, /* in a tree */
};

/* Stored in models as it is. A node's children follow it, side by side. */
typedef struct {
  guint8 feature;
  guint8 value; /* a pixel of higher rank goes to the second child; in a leaf, the label */
  guint16 first_child; /* 0 in a leaf */
} AgsNode;

typedef struct {
  /* A value's rank is the number of its feature's edges that lie below it; the last is unused. */
  float edges[AGS_N_PAPER_FEATURES][AGS_N_RANKS];
  GPtrArray *trees; /* of GArray of AgsNode */
} AgsBagging;

typedef guint8 AgsRanks[AGS_N_PAPER_FEATURES];

AgsBagging *ags_bagging_new (void);
void ags_bagging_free (AgsBagging *bagging);

guint8 ags_bagging_rank (const AgsBagging *bagging, int feature, float value);

/* Returns the share of the votes, out of 255, that go to any class, and sets @classes, unless it is
 * NULL, to the class with most. A pixel's poll ends once it cannot be expected to reach @needed, a
 * share; with 0, every tree votes. */
AgsPlane *ags_bagging_vote (AgsContext *context, const AgsBagging *bagging, int n_classes,
    const AgsPlane *rgb, double needed, AgsPlane *classes);
