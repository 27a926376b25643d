#include "planes.h"

#include "image/blur.h"

#include <math.h>

static AgsPlane *
naive_blur (AgsContext *context, const AgsPlane *in, double sigma, int radius)
{
  AgsPlane *out = ags_plane_new_channels (context, AGS_F32, in->width, in->height, in->channels);

  for (int y = 0; y < in->height; y++) {
    for (int x = 0; x < in->width; x++) {
      for (int c = 0; c < in->channels; c++) {
        double sum = 0, total = 0;

        for (int v = -radius; v <= radius; v++) {
          for (int u = -radius; u <= radius; u++) {
            double weight = exp (-(u * u + v * v) / (2 * sigma * sigma));

            sum += weight * sample_at (in, x + u, y + v, c);
            total += weight;
          }
        }
        set_sample (out, x, y, c, sum / total);
      }
    }
  }
  return out;
}

static void
test_definition (void)
{
  static const struct {
    AgsSampleType type;
    int width, height, channels;
    double sigma;
  } cases[] = {
    { AGS_F32, 1, 1, 1, 2 },
    { AGS_F32, 131, 70, 2, 0.7 },
    { AGS_F32, 9, 5, 1, 25 },
    { AGS_U8, 64, 20, 3, 1 },
    { AGS_U8, 2, 300, 1, 2.5 },
  };
  g_autoptr (AgsContext) context = ags_context_new (2);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (AgsPlane) in =
        random_plane (context, cases[i].type, cases[i].width, cases[i].height, cases[i].channels);
    g_autoptr (AgsPlane) got = ags_plane_blur (context, in, cases[i].sigma);
    g_autoptr (AgsPlane) want =
        naive_blur (context, in, cases[i].sigma, (int) ceil (3 * cases[i].sigma));

    g_assert_cmpfloat (plane_difference (got, want), <, in->type == AGS_U8 ? 0.501 : 1e-5);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/blur/definition", test_definition);
  return g_test_run ();
}
