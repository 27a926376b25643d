/* print-features RECIPE WIDTH HEIGHT FILE prints a leaf's features by name. FILE holds five planes
 * of bytes: red, green, blue, leaf and lesions. */
#include "methods/disease-svm/leaf-features.h"

#include <stdio.h>
#include <string.h>

static AgsPlane *
read_plane (AgsContext *context, const char **data, int width, int height, int channels)
{
  AgsPlane *plane = ags_plane_new_channels (context, AGS_U8, width, height, channels);

  for (int c = 0; c < channels; c++)
    for (int y = 0; y < height; y++, *data += width)
      memcpy (ags_plane_channel_row (plane, y, c), *data, width);
  return plane;
}

int
main (int argc, char **argv)
{
  g_autofree char *contents = NULL;

  if (argc != 5 || !g_file_get_contents (argv[4], &contents, NULL, NULL))
    return 2;

  const AgsLeafRecipe *recipe = ags_leaf_recipe_find (argv[1]);
  int width = (int) g_ascii_strtoll (argv[2], NULL, 10);
  int height = (int) g_ascii_strtoll (argv[3], NULL, 10);
  const char *data = contents;
  g_autoptr (AgsContext) context = ags_context_new (1);
  g_autoptr (AgsPlane) rgb = read_plane (context, &data, width, height, 3);
  g_autoptr (AgsPlane) leaf = read_plane (context, &data, width, height, 1);
  g_autoptr (AgsPlane) lesions = read_plane (context, &data, width, height, 1);
  AgsFrame frame = ags_frame_from_plane (rgb);
  float features[AGS_MAX_LEAF_FEATURES];

  if (!recipe->describe (context, &(AgsLeafView){ &frame, leaf, lesions, 1 }, features))
    return 0;
  for (int f = 0; f < recipe->n_features; f++) {
    g_autofree char *name = recipe->feature_name (f);

    printf ("%s %.9g\n", name, features[f]);
  }
  return 0;
}
