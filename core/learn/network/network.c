/* Runs the layers in order, and frees each tensor after its last reader. */
#include "base/dot-product.h"
#include "learn/network/layer-kernels.h"

/* Multiply-adds that are worth handing to another thread. */
#define GRAIN (1 << 20)

static int
index_of (const AgsNetwork *network, const char *name)
{
  int index = GPOINTER_TO_INT (g_hash_table_lookup (network->names, name));

  g_assert (index > 0);
  return index;
}

static void
run_layer (AgsContext *context, AgsLayerJob *job)
{
  /* Storing a byte costs about as much as 16 multiply-adds. */
  gint64 row_cost =
      (gint64) job->result->width * job->layer->channels * (job->layer->filter_size + 16);

  ags_parallel_for (context, job->result->height, GRAIN / row_cost + 1,
      ags_cpu_has_dot_product () ? ags_layer_rows_dot : AGS_CHOOSE (ags_layer_rows), job);
}

void
ags_network_run (AgsContext *context, const AgsModel *model, const AgsPlane *rgb,
    const char *const *names, AgsTensor **tensors)
{
  const AgsNetwork *network = model->compiled;
  AgsTensor *results[AGS_MAX_LAYERS] = { NULL };
  int readers[AGS_MAX_LAYERS] = { 0 };

  g_assert (rgb->type == AGS_U8 && rgb->channels == 3);
  for (int i = 0; names[i]; i++)
    readers[index_of (network, names[i])]++;
  for (int i = network->n_layers - 1; i > 0; i--) {
    if (readers[i]) {
      readers[network->layers[i].source]++;
      readers[network->layers[i].addend] += network->layers[i].addend > 0;
    }
  }

  for (int i = 0; i < network->n_layers; i++) {
    const AgsLayer *layer = &network->layers[i];

    if (!readers[i])
      continue;
    results[i] = ags_tensor_new (context, layer, rgb, network->largest_reduction);
    run_layer (context,
        &(AgsLayerJob){ layer, rgb, results[layer->source],
            layer->addend ? results[layer->addend] : NULL, results[i] });
    if (i > 0 && --readers[layer->source] == 0)
      ags_tensor_free (results[layer->source]);
    if (layer->addend && --readers[layer->addend] == 0)
      ags_tensor_free (results[layer->addend]);
  }

  /* Two names may be of one tensor. */
  for (int i = 0; names[i]; i++) {
    int index = index_of (network, names[i]);

    tensors[i] = --readers[index] ? ags_tensor_ref (results[index]) : results[index];
  }
}

AgsTensor *
ags_network_run_one (
    AgsContext *context, const AgsModel *model, const AgsPlane *rgb, const char *name)
{
  AgsTensor *tensor = NULL;

  ags_network_run (context, model, rgb, (const char *[]){ name, NULL }, &tensor);
  return tensor;
}
