#include "naive-network.h"
#include "planes.h"

#include <agriseg/context.h>

#include <math.h>
#include <string.h>

enum {
  LARGEST_REDUCTION = 8,
};

/* Every kernel and stride, with one, two and three blocks of channels. */
static NaiveNetwork *
new_network (void)
{
  NaiveNetwork *n = g_new0 (NaiveNetwork, 1);
  int full = add_random_layer (n, AGS_LAYER_CONVOLUTION, 0, 0, 3, 1, 16);
  int half = add_random_layer (n, AGS_LAYER_CONVOLUTION, 0, 0, 3, 2, 48);
  int last = add_random_layer (n, AGS_LAYER_DEPTHWISE, half, half, 3, 1, 48);

  last = add_random_layer (n, AGS_LAYER_DEPTHWISE, last, 0, 5, 2, 48);
  last = add_random_layer (n, AGS_LAYER_CONVOLUTION, last, 0, 3, 2, 32);
  last = add_random_layer (n, AGS_LAYER_UPSAMPLE, last, 0, 1, 1, 32);
  last = add_random_layer (n, AGS_LAYER_CONVOLUTION, half, last, 1, 2, 32);
  last = add_random_layer (n, AGS_LAYER_CONVOLUTION, last, 0, 3, 1, 16);
  last = add_random_layer (n, AGS_LAYER_UPSAMPLE, last, 0, 1, 1, 16);
  last = add_random_layer (n, AGS_LAYER_DEPTHWISE, full, last, 3, 2, 16);
  last = add_random_layer (n, AGS_LAYER_DEPTHWISE, last, 0, 5, 1, 16);
  add_random_layer (n, AGS_LAYER_CONVOLUTION, last, half, 1, 1, 48);
  return n;
}

static void
assert_same_bytes (const AgsTensor *tensor, const AgsPlane *expected)
{
  g_assert_cmpint (tensor->width, ==, expected->width);
  g_assert_cmpint (tensor->height, ==, expected->height);
  g_assert_cmpint (tensor->channels, ==, expected->channels);
  FOR_EACH_PIXEL (expected)
    for (int c = 0; c < expected->channels; c++)
      g_assert_cmpint (ags_tensor_pixel (tensor, x, y)[c], ==, sample_at (expected, x, y, c));
}

static void
test_layers_match_naive (void)
{
  static const int sizes[][2] = { { 1, 1 }, { 23, 9 }, { 120, 8 }, { 8, 41 }, { 85, 60 } };
  const char *const names[] = { "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "12",
    NULL };

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autoptr (AgsContext) context = ags_context_new (i % 2 ? 1 : 3);
    g_autofree NaiveNetwork *network = new_network ();
    g_autoptr (AgsModel) model = naive_network_to_model (network, &ags_network_kind, NULL);
    g_autoptr (AgsPlane) rgb = random_plane (context, AGS_U8, sizes[i][0], sizes[i][1], 3);
    AgsTensor *tensors[G_N_ELEMENTS (names)];

    /* White gives the largest sums. */
    FOR_EACH_PIXEL (rgb)
      for (int c = 0; c < 3 && x > 4 && x < 14; c++)
        set_sample (rgb, x, y, c, 255);

    g_autoptr (GPtrArray) expected = run_naive_network (context, network, rgb, LARGEST_REDUCTION);

    ags_network_run (context, model, rgb, names, tensors);
    for (int j = 0; names[j]; j++) {
      g_autoptr (AgsTensor) together = tensors[j];
      g_autoptr (AgsTensor) alone = ags_network_run_one (context, model, rgb, names[j]);

      assert_same_bytes (together, expected->pdata[MIN (j + 1, 12)]);
      assert_same_bytes (alone, expected->pdata[MIN (j + 1, 12)]);
    }
  }
}

static void
test_planes_are_cropped (void)
{
  g_autoptr (AgsContext) context = ags_context_new (1);
  g_autofree NaiveNetwork *network = new_network ();
  g_autoptr (AgsModel) model = naive_network_to_model (network, &ags_network_kind, NULL);
  g_autoptr (AgsPlane) rgb = random_plane (context, AGS_U8, 67, 19, 3);
  g_autoptr (AgsTensor) half = ags_network_run_one (context, model, rgb, "12");
  g_autoptr (AgsPlane) channel = ags_tensor_channel (context, half, 37);
  g_autoptr (AgsPlane) unshuffled = ags_tensor_unshuffle (context, half, 3);

  g_assert_true (channel->width == 34 && channel->height == 10);
  g_assert_true (unshuffled->width == 67 && unshuffled->height == 19);
  FOR_EACH_PIXEL (channel)
    g_assert_cmpint (sample_at (channel, x, y, 0), ==, ags_tensor_pixel (half, x, y)[37]);
  FOR_EACH_PIXEL (unshuffled)
    g_assert_cmpint (sample_at (unshuffled, x, y, 0), ==,
        ags_tensor_pixel (half, x / 2, y / 2)[12 + 2 * (y % 2) + x % 2]);
}

static void
assert_matches_recipe (const AgsTensor *tensor, GVariant *bytes, GVariant *floats)
{
  const guint8 *byte = g_variant_get_data (bytes);
  const gint32 *in_256ths = g_variant_get_data (floats);
  double errors = 0, squares = 0;

  g_assert_cmpint (g_variant_n_children (bytes), ==, tensor->width * tensor->height * 16);
  for (int c = 0; c < tensor->channels; c++) {
    FOR_EACH_PIXEL (tensor) {
      double value = *in_256ths++ / 256.0;

      g_assert_cmpint (ags_tensor_pixel (tensor, x, y)[c], ==, *byte++);
      errors += pow (ags_tensor_value (tensor, x, y, c) - value, 2);
      squares += value * value;
    }
  }
  g_assert_cmpfloat (sqrt (errors / squares), <, 0.03);
}

/* tests/training/stored_network.py writes the two files. */
static void
test_engine_matches_recipe (void)
{
  g_autoptr (AgsContext) context = ags_context_new (1);
  g_autoptr (AgsModel) model = ags_model_load (
      &ags_network_kind, g_test_get_filename (G_TEST_DIST, "stored/network.model", NULL), NULL);
  g_autoptr (GMappedFile) file = g_mapped_file_new (
      g_test_get_filename (G_TEST_DIST, "stored/network.expected", NULL), FALSE, NULL);
  g_autoptr (GBytes) contents = g_mapped_file_get_bytes (file);
  g_autoptr (GVariant) expected =
      g_variant_new_from_bytes (G_VARIANT_TYPE ("(uuaya(sayai))"), contents, FALSE);
  g_autoptr (GVariant) picture = NULL;
  g_autoptr (GVariantIter) outputs = NULL;
  GVariant *bytes, *floats;
  const char *name;
  int width, height;

  g_variant_get (expected, "(uu@aya(sayai))", &width, &height, &picture, &outputs);

  g_autoptr (AgsPlane) rgb = ags_plane_new_channels (context, AGS_U8, width, height, 3);
  const guint8 *sample = g_variant_get_data (picture);

  FOR_EACH_PIXEL (rgb)
    for (int c = 0; c < 3; c++)
      set_sample (rgb, x, y, c, *sample++);
  g_assert_cmpint (g_variant_iter_n_children (outputs), ==, 2);
  while (g_variant_iter_loop (outputs, "(&s@ay@ai)", &name, &bytes, &floats)) {
    g_autoptr (AgsTensor) tensor = ags_network_run_one (context, model, rgb, name);

    assert_matches_recipe (tensor, bytes, floats);
    if (g_str_equal (name, "planes"))
      g_assert_true (
          tensor->zeros[5] == AGS_LOGIT_ZERO && tensor->scales[5] == 1.0f / AGS_LOGIT_STEPS);
  }
}

static void
assert_refused (gpointer result, GError **error, const char *reason)
{
  g_assert_null (result);
  g_assert_error (*error, AGS_ERROR, AGS_ERROR_BAD_MODEL);
  if (!strstr ((*error)->message, reason))
    g_error ("\"%s\" does not say \"%s\"", (*error)->message, reason);
  g_clear_error (error);
}

#define ASSERT_REFUSED(damage, reason) \
  G_STMT_START \
  { \
    g_autofree NaiveNetwork *network = new_network (); \
    NaiveLayer *layers = network->layers; \
\
    damage; \
    assert_refused (naive_network_to_model (network, &ags_network_kind, &error), &error, reason); \
  } \
  G_STMT_END

static void
test_unsafe_layers_are_refused (void)
{
  GError *error = NULL;

  ASSERT_REFUSED (layers[3].source = 3, "layer 3 of the network reads a layer");
  ASSERT_REFUSED (layers[3].addend = G_MAXUINT32, "reads a layer");
  ASSERT_REFUSED (layers[3].addend = 1, "adds a layer of another shape");
  ASSERT_REFUSED (layers[3].operation = AGS_LAYER_PICTURE, "does not know");
  ASSERT_REFUSED (layers[3].source = 0, "shape");
  ASSERT_REFUSED (layers[3].kernel = 7, "shape");
  ASSERT_REFUSED (layers[1].kernel = 1, "shape");
  ASSERT_REFUSED (layers[3].stride = 0, "stride");
  ASSERT_REFUSED (layers[2].channels = 40, "channels");
  ASSERT_REFUSED (layers[9].source = 1, "larger than the picture");
  ASSERT_REFUSED (layers[5].n_weights--, "number of weights");
  ASSERT_REFUSED (layers[5].multipliers[7] = NAN, "multipliers");
  ASSERT_REFUSED (layers[5].multipliers[7] = 1e6, "overflow");
  ASSERT_REFUSED (layers[5].biases[7] = G_MININT32, "overflow");
  ASSERT_REFUSED (
      (memset (layers[5].weights, 0, 16), layers[5].weights[2] = -128, layers[5].weights[15] = -1),
      "overflow");
  ASSERT_REFUSED (for (int i = 13; i < 20; i++) add_random_layer (
                      network, AGS_LAYER_CONVOLUTION, 1, 0, 1, 1, layers[2].channels),
      "limit on memory");
}

static void
test_wrong_network_is_refused (void)
{
  g_autofree NaiveNetwork *network = new_network ();
  g_autoptr (AgsModel) model = naive_network_to_model (network, &ags_network_kind, NULL);
  const AgsNetworkOutput lacking[][2] = { { { "boxes", 16, 2 } }, { { "2", 64, 2 } },
    { { "2", 48, 4 } } };
  GError *error = NULL;
  gpointer compiled =
      ags_network_compile (model, "test", (AgsNetworkOutput[2]){ { "2", 48, 2 } }, &error);

  g_assert_no_error (error);
  ags_network_free (compiled);
  assert_refused (ags_network_compile (model, "fruit", NULL, &error), &error,
      "a test network, where a fruit network is needed");
  for (guint i = 0; i < G_N_ELEMENTS (lacking); i++)
    assert_refused (ags_network_compile (model, "test", lacking[i], &error), &error, "no output");
  assert_refused (ags_model_new (&ags_network_kind, (const char *[]){ "none", NULL }, NULL, NULL,
                      g_variant_new_string ("weights"), &error),
      &error, "form");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/network/layers", test_layers_match_naive);
  g_test_add_func ("/network/planes", test_planes_are_cropped);
  g_test_add_func ("/network/recipe", test_engine_matches_recipe);
  g_test_add_func ("/network/unsafe", test_unsafe_layers_are_refused);
  g_test_add_func ("/network/wrong", test_wrong_network_is_refused);
  return g_test_run ();
}
