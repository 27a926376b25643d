/* Gathers the samples that a pass is trained on, from a stream of views that are never kept. */
#pragma once

#include "learn/forest/boost.h"
#include "methods/forest/training.h"

typedef struct {
  AgsBlocks samples;
  int n_lessons;
  AgsLesson *lessons; /* one for each head of the pass */
} AgsHarvest;

/* For the last pass of @cascade, which has features and heads but no trees yet. Each view is of an
 * example that @member may see, scored by the passes before as if it were new. */
AgsHarvest *ags_harvest_new (const AgsTraining *training, const AgsCascade *cascade, int member,
    double working_size, int n_views);
void ags_harvest_free (AgsHarvest *harvest);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsHarvest, ags_harvest_free)
