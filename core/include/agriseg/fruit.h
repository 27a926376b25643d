/* Finds fruit of any kind and colour with a small network. */
#pragma once

#include <agriseg/stage.h>

G_BEGIN_DECLS

typedef struct {
  int analysis_size;
  double threshold;
} AgsFruitParams;

/* Adds a detection for each fruit, and the mask and instances. A detection's box is of the whole
 * fruit, and its mask of the part in view. The probability is each fruit's confidence. */
extern const AgsStage ags_fruit_stage;

G_END_DECLS
