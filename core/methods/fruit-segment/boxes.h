/* From the fruit network's output to a box for each fruit. */
#pragma once

#include "learn/network/network.h"
#include <agriseg/forest.h>

/* The output, as tests/training/fruit.py lays it out. */
enum {
  CELL = 4, /* pixels of the network's picture */
  SCORE_CHANNEL = 0, /* the logit that a fruit's centre is in the cell */
  DISTANCE_CHANNELS = 1, /* logarithms of the distances to its left, top, right and bottom */
  MASK_CHANNELS = 5, /* logits of the cell's four quarters */
  N_OUTPUT_CHANNELS = 9,
};

/* The network's view of the area at one size. */
typedef struct {
  AgsTensor *output;
  double x_scale, y_scale; /* pixels of the area to one of the network's picture */
  double least_size; /* in that picture; smaller fruit is left to the finer level */
} Level;

typedef struct {
  AgsBox box; /* in the area */
  double confidence;
  const Level *level;
} Fruit;

/* Of Fruit. @levels go from fine to coarse. */
G_GNUC_INTERNAL GArray *ags_find_fruit (const Level *levels, int n_levels, double threshold);
