/* Random networks, and the plain loops that define what the engine must give for them. */
#pragma once

#include "learn/network/layer.h"

typedef struct {
  guint32 operation, source, addend, kernel, stride;
  int channels, n_weights;
  gint8 weights[48 * 9 * 48];
  gint32 biases[48];
  double multipliers[48], addend_multipliers[48];
  guint8 zeros[48];
} NaiveLayer;

/* The first layer stands for the picture. */
typedef struct {
  NaiveLayer layers[24];
  int n_layers;
} NaiveNetwork;

/* Adds a layer with random weights, some of them at their limits, and returns its index. */
int add_random_layer (NaiveNetwork *network, AgsLayerOperation operation, int source, int addend,
    int kernel, int stride, int channels);

/* Its purpose is "test", and each layer is named by its index. */
AgsModel *naive_network_to_model (
    const NaiveNetwork *network, const AgsModelKind *kind, GError **error);

/* A plane for each layer, from @rgb padded to a multiple of @multiple. */
GPtrArray *run_naive_network (
    AgsContext *context, const NaiveNetwork *network, const AgsPlane *rgb, int multiple);
