/* Checks a stored network, and lays its weights out for the kernels. Nothing that passes can read
 * out of bounds or overflow a sum, whatever the picture. */
#include "learn/network/layer.h"

#include <agriseg/context.h>

#include <math.h>
#include <string.h>

enum {
  MAX_CHANNELS = 1024,
  MAX_REDUCTION = 64,
  MAX_BIAS = 1 << 30,
  MAX_UNCLAMPED = 1 << 30,
  /* For each pixel of the picture, over all layers. */
  MAX_BYTES = 256,
  MAX_MULTIPLY_ADDS = 1 << 16,
};

/* The members of AGS_LAYER_TYPE. */
enum {
  OPERATION,
  SOURCE,
  ADDEND,
  KERNEL,
  STRIDE,
  WEIGHTS,
  BIASES,
  MULTIPLIERS,
  ADDEND_MULTIPLIERS,
  SCALES,
  ZEROS,
};

static int
read_number (GVariant *stored, int member)
{
  guint32 number;

  g_variant_get_child (stored, member, "u", &number);
  return MIN (number, G_MAXINT);
}

/* The array lasts as long as @stored, which is serialised. NULL unless it has @length items. */
static gconstpointer
read_array (GVariant *stored, int member, gsize item_size, gsize length)
{
  g_autoptr (GVariant) array = g_variant_get_child_value (stored, member);
  gsize stored_length;
  gconstpointer items = g_variant_get_fixed_array (array, &stored_length, item_size);

  return stored_length == length ? items : NULL;
}

/* NULL unless there are @length of them, none negative or huge. */
static float *
read_factors (GVariant *stored, int member, int length)
{
  const double *values = read_array (stored, member, sizeof (double), length);
  g_autofree float *factors = g_new (float, length);

  for (int i = 0; i < length; i++) {
    if (!values || !(values[i] >= 0 && values[i] <= MAX_UNCLAMPED))
      return NULL;
    factors[i] = values[i];
  }
  return g_steal_pointer (&factors);
}

/* These return what is wrong, or NULL. */

static const char *
read_shape (AgsNetwork *network, AgsLayer *layer, GVariant *stored)
{
  g_autoptr (GVariant) zeros = g_variant_get_child_value (stored, ZEROS);
  int operation = read_number (stored, OPERATION), index = layer - network->layers;

  layer->source = read_number (stored, SOURCE);
  layer->addend = read_number (stored, ADDEND);
  layer->kernel = read_number (stored, KERNEL);
  layer->stride = read_number (stored, STRIDE);
  layer->channels = MIN (g_variant_n_children (zeros), G_MAXINT);
  if (layer->source >= index || layer->addend >= index)
    return "reads a layer that does not come before it";
  if (layer->channels < 1 || layer->channels > MAX_CHANNELS || layer->channels % AGS_CHANNEL_BLOCK)
    return "must have 16 to 1024 channels, in steps of 16";
  if (layer->stride != 1 && layer->stride != 2)
    return "has a stride other than 1 or 2";

  AgsLayer *source = &network->layers[layer->source], *addend = &network->layers[layer->addend];
  gboolean fits;

  layer->reduction = source->reduction * layer->stride;
  switch (operation) {
    case AGS_LAYER_CONVOLUTION:
      fits = layer->kernel == 3 || (layer->kernel == 1 && layer->source);
      break;
    case AGS_LAYER_DEPTHWISE:
      fits = (layer->kernel == 3 || layer->kernel == 5) && layer->channels == source->channels;
      break;
    case AGS_LAYER_UPSAMPLE:
      fits = layer->kernel == 1 && layer->stride == 1 && layer->channels == source->channels &&
          !layer->addend;
      layer->reduction /= 2;
      break;
    default:
      return "has an operation that this agriseg does not know";
  }
  if (!fits)
    return "has a shape that its operation does not take";
  if (layer->reduction < 1 || layer->reduction > MAX_REDUCTION)
    return "is larger than the picture, or under a 64th of it";
  if (layer->addend &&
      (addend->channels != layer->channels || addend->reduction != layer->reduction))
    return "adds a layer of another shape";

  layer->operation = operation;
  if (operation != AGS_LAYER_UPSAMPLE)
    layer->filter_size =
        layer->kernel * layer->kernel * (operation == AGS_LAYER_DEPTHWISE ? 1 : source->channels);
  source->border = MAX (source->border, layer->kernel / 2);
  network->largest_reduction = MAX (network->largest_reduction, layer->reduction);
  layer->zeros = g_memdup2 (g_variant_get_data (zeros), layer->channels);
  layer->scales = read_factors (stored, SCALES, layer->channels);
  return layer->scales ? NULL : "has no usable scales";
}

static gboolean
fits_16_bits (const gint8 *filter, int size, int group)
{
  for (const gint8 *weights = filter; weights < filter + size; weights += group) {
    for (int half = 0; half < 4; half += 2) {
      int sum = 0, magnitude = 0;

      for (int i = half; i < group; i += 4) {
        sum += weights[i] + weights[i + 1];
        magnitude += abs (weights[i]) + abs (weights[i + 1]);
      }
      if (magnitude + abs (sum) > 2 * AGS_MAX_WEIGHT_SUM)
        return FALSE;
    }
  }
  return TRUE;
}

static void
pack_filter (AgsLayer *layer, const gint8 *filter, int channel)
{
  int size = layer->filter_size, lane = channel % AGS_CHANNEL_BLOCK;
  gsize block = (gsize) (channel - lane) * size;

  if (layer->operation == AGS_LAYER_DEPTHWISE) {
    for (int i = 0; i < size; i++)
      ((gint32 *) layer->weights)[block + i * AGS_CHANNEL_BLOCK + lane] = (int) filter[i];
  } else {
    gint8 *packed = (gint8 *) layer->weights + block + 4 * lane;

    for (int i = 0; i < size; i += 4)
      memcpy (packed + i * AGS_CHANNEL_BLOCK, filter + i, 4);
  }
}

static const char *
read_filters (AgsNetwork *network, AgsLayer *layer, GVariant *stored)
{
  int channels = layer->channels, size = layer->filter_size;
  gboolean dense = layer->operation == AGS_LAYER_CONVOLUTION;
  const gint8 *weights = read_array (stored, WEIGHTS, 1, (gsize) channels * size);
  const gint32 *biases = read_array (stored, BIASES, sizeof *biases, channels);

  layer->multipliers = read_factors (stored, MULTIPLIERS, channels);
  if (layer->addend)
    layer->addend_multipliers = read_factors (stored, ADDEND_MULTIPLIERS, channels);
  if (!weights || !biases)
    return "has the wrong number of weights";
  if (!layer->multipliers || (layer->addend && !layer->addend_multipliers))
    return "has no usable multipliers";

  layer->weights = ags_alloc (network->memory, (gsize) channels * size * (dense ? 1 : 4));
  layer->biases = g_memdup2 (biases, channels * sizeof *biases);
  layer->signed_biases = g_new (gint32, channels);
  for (int c = 0; c < channels; c++) {
    const gint8 *filter = weights + (gsize) c * size;
    int sum = 0, magnitude = 0;

    for (int i = 0; i < size; i++) {
      sum += filter[i];
      magnitude += abs (filter[i]);
    }

    double largest = (fabs ((double) biases[c]) + 255.0 * magnitude) * layer->multipliers[c] +
        (layer->addend ? 255.0 * layer->addend_multipliers[c] : 0);

    if (biases[c] < -MAX_BIAS || biases[c] > MAX_BIAS || largest > MAX_UNCLAMPED ||
        (dense && !fits_16_bits (filter, size, MIN (size / layer->kernel, AGS_WEIGHT_GROUP))))
      return "has weights that could overflow";
    layer->signed_biases[c] = biases[c] + 128 * sum;
    pack_filter (layer, filter, c);
  }
  return NULL;
}

static gboolean
read_layers (AgsNetwork *network, GVariant *layers, GError **error)
{
  double bytes = 0, multiply_adds = 0;

  network->layers[0] = (AgsLayer){ AGS_LAYER_PICTURE, .channels = AGS_PICTURE_CHANNELS,
    .reduction = 1, .zeros = g_memdup2 ((guint8[]){ 128, 128, 128, 0 }, AGS_PICTURE_CHANNELS) };
  network->n_layers = 1;
  if (g_variant_n_children (layers) >= AGS_MAX_LAYERS) {
    g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_MODEL, "the network has more than %d layers",
        AGS_MAX_LAYERS - 1);
    return FALSE;
  }
  for (gsize i = 0; i < g_variant_n_children (layers); i++) {
    g_autoptr (GVariant) stored = g_variant_get_child_value (layers, i);
    AgsLayer *layer = &network->layers[network->n_layers++];
    const char *fault = read_shape (network, layer, stored);

    if (!fault && layer->operation != AGS_LAYER_UPSAMPLE)
      fault = read_filters (network, layer, stored);
    if (!fault) {
      double values = (double) layer->channels / (layer->reduction * layer->reduction);

      bytes += values;
      multiply_adds += values * layer->filter_size;
      if (bytes > MAX_BYTES || multiply_adds > MAX_MULTIPLY_ADDS)
        fault = "takes the network past the limit on memory or time for each pixel";
    }
    if (fault) {
      g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_MODEL, "layer %d of the network %s",
          network->n_layers - 1, fault);
      return FALSE;
    }
  }
  return TRUE;
}

static gboolean
read_names (AgsNetwork *network, GVariant *names, const AgsNetworkOutput *outputs, GError **error)
{
  GVariantIter iter;
  const char *name;
  guint32 index;

  g_variant_iter_init (&iter, names);
  while (g_variant_iter_next (&iter, "(&su)", &name, &index)) {
    if (index < 1 || index >= (guint32) network->n_layers) {
      g_set_error (
          error, AGS_ERROR, AGS_ERROR_BAD_MODEL, "the network names a layer that it does not have");
      return FALSE;
    }
    g_hash_table_insert (network->names, g_strdup (name), GINT_TO_POINTER (index));
  }
  for (const AgsNetworkOutput *output = outputs; output && output->name; output++) {
    index = GPOINTER_TO_INT (g_hash_table_lookup (network->names, output->name));
    if (!index || network->layers[index].channels < output->channels ||
        network->layers[index].reduction != output->reduction) {
      g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_MODEL,
          "the network has no output \"%s\" with %d channels at 1/%d of the picture's size",
          output->name, output->channels, output->reduction);
      return FALSE;
    }
  }
  return TRUE;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsNetwork, ags_network_free)

gpointer
ags_network_compile (
    const AgsModel *model, const char *purpose, const AgsNetworkOutput *outputs, GError **error)
{
  g_autoptr (GVariant) names = NULL;
  g_autoptr (GVariant) layers = NULL;
  const char *stored_purpose;

  if (!g_variant_is_of_type (model->payload, G_VARIANT_TYPE (AGS_NETWORK_TYPE))) {
    g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_MODEL,
        "the network is stored in a form that this agriseg does not know");
    return NULL;
  }
  g_variant_get (model->payload, "(&s@*@*)", &stored_purpose, &names, &layers);
  if (purpose && !g_str_equal (purpose, stored_purpose)) {
    g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_MODEL,
        "this is a %s network, where a %s network is needed", stored_purpose, purpose);
    return NULL;
  }

  g_autoptr (AgsNetwork) network = g_new0 (AgsNetwork, 1);

  network->memory = ags_context_new (1);
  network->names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  if (!read_layers (network, layers, error) || !read_names (network, names, outputs, error))
    return NULL;
  return g_steal_pointer (&network);
}

void
ags_network_free (gpointer compiled)
{
  AgsNetwork *network = compiled;

  for (AgsLayer *layer = network->layers; layer < network->layers + network->n_layers; layer++) {
    ags_free (layer->weights);
    g_free (layer->biases);
    g_free (layer->signed_biases);
    g_free (layer->multipliers);
    g_free (layer->addend_multipliers);
    g_free (layer->scales);
    g_free (layer->zeros);
  }
  ags_context_unref (network->memory);
  g_hash_table_unref (network->names);
  g_free (network);
}

static gpointer
compile_any (const AgsModel *model, GError **error)
{
  return ags_network_compile (model, NULL, NULL, error);
}

const AgsModelKind ags_network_kind = AGS_NETWORK_KIND (compile_any);
