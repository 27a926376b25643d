/* The figures that scores add up to. */
#pragma once

#include "eval/score.h"

typedef enum {
  POOL_MEAN, /* over the pictures that have a target */
  POOL_SUM, /* the measure of the summed counts */
  POOL_ALARMS, /* its sum over the pictures that have no target */
} Pooling;

typedef struct {
  const char *key, *heading;
  double (*of) (const Score *score);
  Pooling pooling;
  int decimals;
} Measure;

/* Ends with { 0 }. The first ranks the pictures. */
const Measure *measures_for (const LabelSet *set);

/* Those that each class gets, when there are several. */
const Measure *class_measures_for (const LabelSet *set);

/* Over an array of Score. NAN when no picture bears on it. */
double measure_pool (const Measure *measure, const GArray *scores);

/* The pooled figure as a table shows it. */
char *measure_format (const Measure *measure, const GArray *scores);
