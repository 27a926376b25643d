#pragma once

#include "base/kernel.h"

/* Arrays come in whole blocks of this many floats, which is the widest vector. */
#define SVM_BLOCK 16

static inline int
whole_blocks (int count)
{
  return (count + SVM_BLOCK - 1) / SVM_BLOCK * SVM_BLOCK;
}

/* The machine between two classes, whose samples are two ranges of the kernel matrix. A sample's
 * weight is its alpha with its class's sign. One that has no room either way takes no part, but
 * its residual is kept, which yields its decision value. */
typedef struct {
  const float *kernel;
  int size; /* of the matrix, and of the arrays below */
  int begin[2], end[2];
  float *room_up, *room_down; /* how far each weight may still rise and fall */
  float *residual; /* the class's sign, less the decision value without the bias */
} PairProblem;

/* Returns the bias. */
AGS_DECLARE_KERNEL (float, ags_solve_pair, const PairProblem *problem);

AGS_DECLARE_KERNEL (
    void, ags_rbf_kernel, float *kernel, const float *distances, int count, float gamma);

/* Writes the squared distances between two blocks of samples, as SVM_BLOCK rows. A block holds each
 * of @n_features for all its samples in turn. */
AGS_DECLARE_KERNEL (void, ags_block_distances, float *distances, const float *rows,
    const float *columns, int n_features);
