/* What must hold for any mask, with planes of any size beside it. */
#include "planes.h"

#include "image/resize.h"
#include <agriseg/record.h>
#include <agriseg/regions.h>

/* Blocks of random size that hold 0, or else 1 to @n_values, or 255 if that is 1. */
static AgsPlane *
random_blocks (AgsContext *context, AgsSampleType type, int width, int height, int n_values)
{
  int block = g_test_rand_int_range (1, 7);
  double density = g_test_rand_double_range (0, 1.1);
  g_autoptr (AgsPlane) small = ags_plane_new (context, type, width / block + 1, height / block + 1);

  for (int y = 0; y < small->height; y++) {
    for (int x = 0; x < small->width; x++) {
      int value = n_values > 1 ? g_test_rand_int_range (1, n_values + 1) : 255;

      set_sample (small, x, y, 0, g_test_rand_double () < density ? value : 0);
    }
  }
  return ags_plane_resize_nearest (context, small, width, height);
}

static int
random_side (void)
{
  return g_test_rand_int_range (1, g_test_rand_bit () ? 6 : 150);
}

static AgsAnalysis *
random_analysis (AgsContext *context, int width, int height)
{
  AgsAnalysis *analysis = ags_analysis_new (width, height);
  int n_classes = g_test_rand_int_range (1, 3);

  ags_analysis_take_mask (analysis, random_blocks (context, AGS_U8, width, height, n_classes),
      (const char *[]){ "lesion", "pest" }, n_classes);
  if (g_test_rand_bit ())
    analysis->planes[AGS_PLANE_LEAF] =
        random_blocks (context, AGS_U8, random_side (), random_side (), 1);
  if (g_test_rand_bit ())
    analysis->planes[AGS_PLANE_PROBABILITY] =
        random_plane (context, AGS_U8, random_side (), random_side (), 1);
  if (g_test_rand_bit ())
    analysis->planes[AGS_PLANE_INSTANCES] =
        random_blocks (context, AGS_I32, random_side (), random_side (), 5);
  return analysis;
}

static void
check_ranges (const AgsAnalysis *analysis)
{
  const AgsFindings *findings = analysis->findings;
  double listed = 0;

  for (guint i = 0; i < findings->regions->len; i++) {
    const AgsRegion *region = &g_array_index (findings->regions, AgsRegion, i);

    listed += region->area;
    g_assert_true (region->solidity > 0 && region->solidity <= 1 && region->circularity > 0);
    g_assert_true (region->major_axis >= region->minor_axis && region->minor_axis >= 0);
    g_assert_true (isnan (region->confidence) == !analysis->planes[AGS_PLANE_PROBABILITY]);
    g_assert_false (region->confidence > 1);
    g_assert_cmpuint (region->n_vertices, >=, 3);
  }
  if (findings->truncated || analysis->planes[AGS_PLANE_INSTANCES])
    g_assert_cmpfloat (listed, <=, findings->target_area);
  else
    g_assert_cmpfloat (listed, ==, findings->target_area);

  for (guint i = 0; i < findings->leaves->len; i++) {
    const AgsLeaf *leaf = &g_array_index (findings->leaves, AgsLeaf, i);

    g_assert_true (leaf->severity >= 0 && leaf->severity <= 100);
    g_assert_cmpfloat (leaf->area, <=, findings->leaf_area);
  }
  g_assert_false (findings->severity > 100 ||
      findings->leaf_area > analysis->frame_width * analysis->frame_height);
}

static void
test_any_mask (void)
{
  g_autoptr (AgsContext) alone = ags_context_new (1);
  g_autoptr (AgsContext) team = ags_context_new (4);

  for (int round = 0; round < 200; round++) {
    g_autoptr (AgsPlane) pixels = random_plane (alone, AGS_U8, random_side (), random_side (), 3);
    g_autoptr (AgsAnalysis) given = random_analysis (alone, pixels->width, pixels->height);
    AgsFrame frame = ags_frame_from_plane (pixels);
    AgsRegionsParams params;
    g_autoptr (GString) first = g_string_new (NULL);
    g_autoptr (GString) second = g_string_new (NULL);

    ags_params_init (ags_regions_stage.params, &params, AGS_PRESET_DEFAULT);
    params.split = g_test_rand_bit ();
    params.min_area = g_test_rand_bit () * 5;
    params.max_regions = g_test_rand_bit () * 20;
    params.outline_tolerance = g_test_rand_int_range (0, 10);
    for (int i = 0; i < 2; i++) {
      g_autoptr (AgsAnalysis) analysis = ags_analysis_copy (given);

      g_assert_true (ags_stage_run (
          &ags_regions_stage, &(AgsJob){ i ? team : alone, &frame, analysis, &params }, NULL));
      check_ranges (analysis);
      ags_record_append_json (&(AgsRecord){ .analysis = analysis }, i ? second : first);
    }
    g_assert_cmpstr (first->str, ==, second->str);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/regions-random/any-mask", test_any_mask);
  return g_test_run ();
}
