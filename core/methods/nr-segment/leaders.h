/* Leader clustering of sparse vectors of unit length. */
#pragma once

#include <agriseg/segmenters.h>

#define AGS_MAX_TERMS 256
#define AGS_MAX_LEADERS 256

typedef struct {
  int term;
  float weight;
} AgsTerm;

/* Vector i has the terms from starts[i] up to starts[i + 1]. */
typedef struct {
  int count;
  const int *starts;
  const AgsTerm *terms;
} AgsVectors;

/* Gives each vector that has terms a label, and returns the number of labels. @of_terms gets the
 * label of the centre that is nearest to each term alone. */
G_GNUC_INTERNAL int ags_cluster_by_leaders (AgsContext *context, const AgsVectors *vectors,
    const AgsNrParams *params, guint8 *labels, guint8 of_terms[AGS_MAX_TERMS]);
