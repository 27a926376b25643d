#include "naive-network.h"

#include "planes.h"

#include <math.h>
#include <string.h>

static const NaiveLayer *
layer_at (const NaiveNetwork *network, int index)
{
  static const NaiveLayer picture = { .channels = 4, .zeros = { 128, 128, 128, 0 } };

  return index ? &network->layers[index] : &picture;
}

/* With a @sign, every half group takes the largest sum that it may. */
static void
randomise_group (gint8 *weights, int size, int sign)
{
  int room[2][2] = { { AGS_MAX_WEIGHT_SUM, AGS_MAX_WEIGHT_SUM },
    { AGS_MAX_WEIGHT_SUM, AGS_MAX_WEIGHT_SUM } };

  for (int n = 0, first = g_test_rand_int_range (0, size); n < size; n++) {
    int i = (first + n) % size, weight = sign ? sign * 128 : g_test_rand_int_range (-50, 51);
    int *left = room[i / 2 % 2];

    weights[i] = CLAMP (weight, -left[0], MIN (left[1], 127));
    left[weights[i] > 0] -= abs (weights[i]);
  }
}

int
add_random_layer (NaiveNetwork *network, AgsLayerOperation operation, int source, int addend,
    int kernel, int stride, int channels)
{
  int index = MAX (network->n_layers, 1);
  NaiveLayer *layer = &network->layers[index];
  gboolean dense = operation == AGS_LAYER_CONVOLUTION;
  int size = kernel * kernel * (dense ? layer_at (network, source)->channels : 1);
  int group = MIN (size / kernel, AGS_WEIGHT_GROUP);

  network->n_layers = index + 1;
  *layer = (NaiveLayer){ operation, source, addend, kernel, stride, channels, channels * size };
  for (int c = 0; c < channels; c++) {
    gint8 *filter = layer->weights + c * size;
    int sign = dense * ((c % 8 == 1) - (c % 8 == 2)), sum = 0;

    for (int i = 0; i < size; i += dense ? group : 1) {
      if (dense)
        randomise_group (filter + i, group, sign);
      else
        filter[i] = g_test_rand_int_range (-128, 128);
    }
    for (int i = 0; i < size; i++)
      sum += filter[i];

    /* Most results spread over the bytes. Every eighth channel saturates both ways, and another
     * has a power of two, which gives ties. */
    double multiplier =
        sign ? 0.9 / abs (sum) : g_test_rand_double_range (0.5, 1) / 30 / sqrt (size);

    layer->multipliers[c] = c % 8 == 3 ? 40 : c % 8 == 4 ? 1.0 / 128 : multiplier;
    layer->addend_multipliers[c] = g_test_rand_double_range (0, 0.5);
    layer->biases[c] = (addend ? 96 : 128) / layer->multipliers[c] - 128 * sum;
    layer->zeros[c] = g_test_rand_int_range (0, 256);
  }
  return index;
}

static GVariant *
new_array (const char *type, gconstpointer items, int length, gsize item_size)
{
  return g_variant_new_fixed_array (G_VARIANT_TYPE (type), items, length, item_size);
}

AgsModel *
naive_network_to_model (const NaiveNetwork *network, const AgsModelKind *kind, GError **error)
{
  GVariantBuilder names = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(su)"));
  GVariantBuilder layers = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a" AGS_LAYER_TYPE));

  for (int i = 1; i < network->n_layers; i++) {
    const NaiveLayer *layer = &network->layers[i];
    g_autofree char *name = g_strdup_printf ("%d", i);
    int n = layer->channels;

    g_variant_builder_add (&names, "(su)", name, i);
    g_variant_builder_add (&layers, "(uuuuu@ay@ai@ad@ad@ad@ay)", layer->operation, layer->source,
        layer->addend, layer->kernel, layer->stride,
        new_array ("y", layer->weights, layer->n_weights, 1), new_array ("i", layer->biases, n, 4),
        new_array ("d", layer->multipliers, n, 8), new_array ("d", layer->addend_multipliers, n, 8),
        new_array ("d", layer->addend_multipliers, n, 8), new_array ("y", layer->zeros, n, 1));
  }
  return ags_model_new (kind, (const char *[]){ "none", NULL }, NULL, NULL,
      g_variant_new (AGS_NETWORK_TYPE, "test", &names, &layers), error);
}

static int
upsampled (const AgsPlane *source, int x, int y, int channel)
{
  int far_x = x / 2 + (x % 2 ? 1 : -1), far_y = y / 2 + (y % 2 ? 1 : -1);
  int sum = 9 * sample_at (source, x / 2, y / 2, channel) +
      3 * sample_at (source, far_x, y / 2, channel) +
      3 * sample_at (source, x / 2, far_y, channel) + sample_at (source, far_x, far_y, channel);

  return (sum + 8) / 16;
}

static int
filtered (const NaiveNetwork *network, int index, AgsPlane **planes, int x, int y, int channel)
{
  const NaiveLayer *layer = &network->layers[index];
  const AgsPlane *source = planes[layer->source];
  const gint8 *weight = layer->weights + channel * (layer->n_weights / layer->channels);
  gboolean dense = layer->operation == AGS_LAYER_CONVOLUTION;
  int reach = layer->kernel / 2, stride = layer->stride, sum = layer->biases[channel];

  for (int v = y * stride - reach; v <= y * stride + reach; v++) {
    for (int u = x * stride - reach; u <= x * stride + reach; u++) {
      gboolean inside = u >= 0 && v >= 0 && u < source->width && v < source->height;

      for (int c = dense ? 0 : channel; c < (dense ? source->channels : channel + 1); c++)
        sum += *weight++ *
            (inside ? ((guint8 *) ags_plane_channel_row (source, v, c))[u]
                    : layer_at (network, layer->source)->zeros[c]);
    }
  }

  float value = (float) sum * (float) layer->multipliers[channel];

  if (layer->addend)
    value += (float) sample_at (planes[layer->addend], x, y, channel) *
        (float) layer->addend_multipliers[channel];
  return CLAMP (rintf (value), 0, 255);
}

GPtrArray *
run_naive_network (
    AgsContext *context, const NaiveNetwork *network, const AgsPlane *rgb, int multiple)
{
  GPtrArray *results = g_ptr_array_new_with_free_func ((GDestroyNotify) ags_plane_unref);
  AgsPlane *plane =
      ags_plane_new_channels (context, AGS_U8, (rgb->width + multiple - 1) / multiple * multiple,
          (rgb->height + multiple - 1) / multiple * multiple, 4);

  FOR_EACH_PIXEL (plane)
    for (int c = 0; c < 4; c++)
      set_sample (plane, x, y, c, c < 3 ? sample_at (rgb, x, y, c) : 0);
  g_ptr_array_add (results, plane);

  for (int i = 1; i < network->n_layers; i++) {
    const NaiveLayer *layer = &network->layers[i];
    AgsPlane **planes = (AgsPlane **) results->pdata, *source = planes[layer->source];
    int zoom = layer->operation == AGS_LAYER_UPSAMPLE ? 2 : 1;

    plane = ags_plane_new_channels (context, AGS_U8, source->width * zoom / layer->stride,
        source->height * zoom / layer->stride, layer->channels);
    FOR_EACH_PIXEL (plane)
      for (int c = 0; c < plane->channels; c++)
        set_sample (plane, x, y, c,
            zoom == 2 ? upsampled (source, x, y, c) : filtered (network, i, planes, x, y, c));
    g_ptr_array_add (results, plane);
  }
  return results;
}
