/* What a classifier's file holds. */
#pragma once

#include "methods/disease-svm/classifier.h"

#include "learn/svm/libsvm.h"

typedef struct {
  AgsClassifierInfo info;
  const double *offsets, *scales; /* a scaled feature is (feature - offset) × scale */
  AgsSamples references; /* scaled training leaves, the support vectors first; without classes */
  const guint32 *support_counts; /* of each class */
  const double *coefficients; /* libsvm's sv_coef, row after row */
  const double *rho;
  double sharpness; /* probabilities are the softmax of the margins times this */
  double novelty_unit; /* a squared distance between scaled leaves */
} Payload;

static inline int
count_pairs (int n_classes)
{
  return n_classes * (n_classes - 1) / 2;
}

G_GNUC_INTERNAL int ags_payload_count_support (const Payload *payload);

/* Floating. */
G_GNUC_INTERNAL GVariant *ags_payload_write (const Payload *payload);

/* Checks everything. @payload points into the model. */
G_GNUC_INTERNAL gboolean ags_payload_read (const AgsModel *model, Payload *payload, GError **error);

G_GNUC_INTERNAL void ags_payload_scale (
    const Payload *payload, const float *features, float *scaled);

/* Fills n_chosen + 1 nodes from scaled features. */
G_GNUC_INTERNAL void ags_payload_nodes (
    const Payload *payload, const float *scaled, struct svm_node *nodes);

/* The squared distance from @point to the nearest of @samples other than @skipped. */
G_GNUC_INTERNAL double ags_nearest_distance (
    const AgsSamples *samples, const float *point, int skipped);

G_GNUC_INTERNAL void ags_softmax (
    const double *values, int count, double sharpness, double *shares);

/* AgsModel.compiled. */
typedef struct {
  Payload payload;
  SvmModel machine;
  struct svm_node *nodes;
  double least_leafness; /* below it a thing is no leaf; -INFINITY if the recipe cannot tell */
} Classifier;
