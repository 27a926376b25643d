/* seg-regions' stage, on shapes whose answers are known and against pixel-by-pixel definitions. */
#include "planes.h"

#include "image/components/components.h"
#include "image/pointwise.h"
#include "image/resize.h"
#include <agriseg/regions.h>

enum {
  WIDTH = 401,
  HEIGHT = 300,
};

#define assert_near g_assert_cmpfloat_with_epsilon
#define REGION(scene, i) (&g_array_index ((scene)->analysis->findings->regions, AgsRegion, i))
#define LEAF(scene, i) (&g_array_index ((scene)->analysis->findings->leaves, AgsLeaf, i))

typedef struct {
  AgsContext *context;
  AgsPlane *pixels, *mask; /* the analysis owns the mask */
  AgsFrame frame;
  AgsAnalysis *analysis;
  AgsRegionsParams params;
} Scene;

static void
set_up (Scene *scene, gconstpointer unused)
{
  scene->context = ags_context_new (3);
  scene->pixels = random_plane (scene->context, AGS_U8, WIDTH * 4, HEIGHT, 1);
  scene->frame = ags_frame_from_rgb (scene->pixels->data, WIDTH, HEIGHT, scene->pixels->stride, 3);
  scene->mask = ags_plane_new_zeroed (scene->context, AGS_U8, WIDTH, HEIGHT);
  scene->analysis = ags_analysis_new (WIDTH, HEIGHT);
  ags_analysis_take_mask (scene->analysis, scene->mask, (const char *[]){ "spot" }, 1);
  ags_params_init (ags_regions_stage.params, &scene->params, AGS_PRESET_DEFAULT);
}

static void
tear_down (Scene *scene, gconstpointer unused)
{
  ags_analysis_unref (scene->analysis);
  ags_plane_unref (scene->pixels);
  ags_context_unref (scene->context);
}

static const AgsFindings *
measure (Scene *scene)
{
  g_assert_true (ags_stage_run (&ags_regions_stage,
      &(AgsJob){ scene->context, &scene->frame, scene->analysis, &scene->params }, NULL));
  return scene->analysis->findings;
}

static AgsPlane *
add_plane (Scene *scene, AgsPlaneId id, AgsSampleType type, int width, int height)
{
  ags_analysis_take_plane (
      scene->analysis, id, ags_plane_new_zeroed (scene->context, type, width, height));
  return scene->analysis->planes[id];
}

static void
fill_ellipse (AgsPlane *plane, AgsPoint centre, double a, double b, double degrees)
{
  double c = cos (degrees * G_PI / 180), s = sin (degrees * G_PI / 180);

  for (int y = 0; y < plane->height; y++) {
    for (int x = 0; x < plane->width; x++) {
      double u = x - centre.x, v = y - centre.y;

      if (hypot ((u * c + v * s) / a, (v * c - u * s) / b) <= 1)
        set_sample (plane, x, y, 0, 255);
    }
  }
}

static void
fill_noise (AgsPlane *plane, AgsRect rect, double density)
{
  for (int y = rect.y; y < rect.y + rect.height; y++)
    for (int x = rect.x; x < rect.x + rect.width; x++)
      set_sample (plane, x, y, 0, g_test_rand_double () < density ? 255 : 0);
}

static void
assert_box (AgsRect box, AgsRect expected)
{
  g_assert_cmpmem (&box, sizeof box, &expected, sizeof expected);
}

static void
test_known_shapes (Scene *scene, gconstpointer unused)
{
  fill_ellipse (scene->mask, (AgsPoint){ 70, 60 }, 50, 50, 0);
  fill_ellipse (scene->mask, (AgsPoint){ 260, 120 }, 90, 30, 30);
  fill_rect (scene->mask, (AgsRect){ 0, 200, 60, 60 }, 255);
  fill_rect (scene->mask, (AgsRect){ 30, 200, 30, 30 }, 0);
  set_sample (scene->mask, 200, 280, 0, 255);
  scene->params.mm_per_pixel = 0.2;

  const AgsFindings *findings = measure (scene);
  const AgsRegion *disc = REGION (scene, 0), *ellipse = REGION (scene, 1);
  const AgsRegion *corner = REGION (scene, 2), *dot = REGION (scene, 3);

  g_assert_cmpuint (findings->regions->len, ==, 4);
  g_assert_true (isnan (findings->severity) && isnan (findings->leaf_area));
  assert_near (disc->area * pow (findings->mm_per_pixel, 2), 314.16, 1);
  assert_near (disc->perimeter, 314.16, 3);
  assert_near (disc->circularity, 1, 0.02);
  assert_near (ellipse->major_axis, 180, 0.5);
  assert_near (ellipse->minor_axis, 60, 0.5);
  assert_near (ellipse->angle, 30, 0.2);
  assert_near (corner->solidity, 6.0 / 7, 0.01);
  g_assert_true (corner->touches_edge && !disc->touches_edge);
  g_assert_true (disc->solidity == 1 && ellipse->solidity == 1 && dot->solidity == 1);
  g_assert_true (dot->n_vertices == 4 && corner->n_vertices == 6 && disc->n_vertices < 40);

  g_autoptr (AgsFindings) half = ags_findings_scale (findings, 0.5, 0.5);

  assert_near (g_array_index (half->regions, AgsRegion, 1).major_axis, 90, 0.3);
  assert_near (half->mm_per_pixel, 0.4, 1e-9);
}

static gboolean
encloses (const AgsFindings *findings, const AgsRegion *region, double x, double y)
{
  const AgsPoint *p = &g_array_index (findings->vertices, AgsPoint, region->first_vertex);
  gboolean inside = FALSE;

  for (guint i = 0, j = region->n_vertices - 1; i < region->n_vertices; j = i++)
    if ((p[i].y > y) != (p[j].y > y))
      inside ^= x < p[i].x + (y - p[i].y) * (p[j].x - p[i].x) / (p[j].y - p[i].y);
  return inside;
}

/* Leaves one ragged region, full of holes, and away from the edges. */
static void
draw_ragged_region (Scene *scene)
{
  fill_noise (scene->mask, (AgsRect){ 11, 7, 150, 40 }, 0.55);

  g_autoptr (AgsComponents) parts = ags_components_find (scene->context, scene->mask, 0);
  g_autofree guint8 *others = memset (g_malloc (parts->n_blobs), TRUE, parts->n_blobs);
  int largest;

  ags_components_rank (parts, NULL, 1, &largest);
  others[largest] = FALSE;
  ags_components_fill (parts, others, 0, scene->mask);
}

static void
test_ragged_outline_and_perimeter (Scene *scene, gconstpointer unused)
{
  draw_ragged_region (scene);
  scene->params.outline_tolerance = 0;

  const AgsFindings *findings = measure (scene);
  g_autoptr (AgsPlane) solid = ags_mask_fill_holes (scene->context, scene->mask, G_MAXINT);
  double entries = 0;

  for (int y = 0; y < 50; y++) {
    for (int x = 0; x < 170; x++) {
      g_assert_cmpint (
          encloses (findings, REGION (scene, 0), x, y), ==, sample_at (solid, x, y, 0) != 0);
      for (int i = 0; i < 4 && sample_at (scene->mask, x, y, 0); i++)
        if (!sample_at (scene->mask, x + i % 3 - 1, y + i / 3 - 1, 0))
          entries += i % 2 ? 1 : 1 / G_SQRT2;
    }
  }
  assert_near (REGION (scene, 0)->perimeter, entries * G_PI / 4, 1e-6);
}

static double
distance_to_segment (AgsPoint p, AgsPoint a, AgsPoint b)
{
  double dx = b.x - a.x, dy = b.y - a.y;
  double along = CLAMP (((p.x - a.x) * dx + (p.y - a.y) * dy) / (dx * dx + dy * dy), 0, 1);

  return hypot (p.x - a.x - along * dx, p.y - a.y - along * dy);
}

static void
test_outline_tolerance (Scene *scene, gconstpointer unused)
{
  draw_ragged_region (scene);
  scene->params.outline_tolerance = 0;

  g_autoptr (GArray) exact = g_array_ref (measure (scene)->vertices);

  scene->params.outline_tolerance = 1.5;

  const GArray *simple = measure (scene)->vertices;
  const AgsPoint *corners = (AgsPoint *) simple->data;

  g_assert_cmpuint (simple->len, <, exact->len / 2);
  for (guint i = 0; i < exact->len; i++) {
    double nearest = INFINITY;

    for (guint j = 0, k = simple->len - 1; j < simple->len; k = j++)
      nearest = fmin (nearest,
          distance_to_segment (g_array_index (exact, AgsPoint, i), corners[k], corners[j]));
    g_assert_cmpfloat (nearest, <, 1.501);
  }
}

static void
check_colour (Scene *scene)
{
  AgsRect area = scene->analysis->area;
  g_autoptr (AgsPlane) rgb = ags_frame_to_rgb (scene->context, &scene->frame, WIDTH, HEIGHT);

  measure (scene);
  for (int c = 0; c < 3; c++) {
    double sum = 0;

    for (int y = 0; y < 50; y++)
      for (int x = 0; x < 170; x++)
        if (sample_at (scene->analysis->planes[AGS_PLANE_MASK], x, y, 0))
          sum += sample_at (rgb, area.x + x, area.y + y, c);
    assert_near (REGION (scene, 0)->colour[c], sum / REGION (scene, 0)->area, 0.1);
  }
}

static void
test_colour_in_every_layout (Scene *scene, gconstpointer unused)
{
  AgsComponent *components = scene->frame.components;

  draw_ragged_region (scene);
  fill_rect (scene->mask, (AgsRect){ 11, 20, 150, 9 }, 255);
  scene->params.min_area = 150 * 9;
  ags_analysis_restrict (scene->context, scene->analysis, (AgsRect){ 3, 5, WIDTH, HEIGHT });
  for (int y = 0; y < HEIGHT; y++) /* within the gamut, as YUV too */
    for (int x = 0; x < WIDTH * 4; x++)
      set_sample (scene->pixels, x, y, 0, g_test_rand_int_range (100, 150));

  check_colour (scene);
  scene->frame.model = AGS_FRAME_GREY;
  check_colour (scene);
  scene->frame.model = AGS_FRAME_YUV;
  scene->frame.kr = 0.299;
  scene->frame.kb = 0.114;
  for (int step = 1; step <= 4; step *= 2) {
    for (int c = 1; c < 3; c++)
      components[c] = (AgsComponent){ components[c].data, components[c].stride, step, 1, step < 4 };
    check_colour (scene);
  }
  g_assert_cmpint (REGION (scene, 0)->box.x, ==, 11);
}

static void
test_leaves (Scene *scene, gconstpointer unused)
{
  AgsPlane *leaf = add_plane (scene, AGS_PLANE_LEAF, AGS_U8, WIDTH, HEIGHT);

  g_assert_true (measure (scene)->leaf_area == 0 && isnan (scene->analysis->findings->severity));

  fill_rect (leaf, (AgsRect){ 0, 10, 50, 50 }, 255);
  fill_rect (leaf, (AgsRect){ 100, 100, 100, 100 }, 255);
  fill_rect (leaf, (AgsRect){ 300, 10, 5, 5 }, 255);
  g_assert_true (measure (scene)->severity == 0 && LEAF (scene, 1)->severity == 0);
  LEAF (scene, 0)->disease = (AgsDiagnosis){ "rust", 0.9 };

  fill_rect (scene->mask, (AgsRect){ 110, 110, 10, 10 }, 255);
  fill_rect (scene->mask, (AgsRect){ 190, 150, 20, 10 }, 255); /* half beyond the edge */
  fill_rect (scene->mask, (AgsRect){ 300, 250, 5, 5 }, 255); /* on no leaf */

  const AgsFindings *findings = measure (scene);
  g_autoptr (AgsPlane) labels = ags_leaf_labels (scene->context, scene->analysis);

  g_assert_cmpuint (findings->leaves->len, ==, 2);
  assert_box (LEAF (scene, 0)->box, (AgsRect){ 100, 100, 110, 100 });
  assert_near (LEAF (scene, 0)->severity, 100 * 300 / 10100.0, 1e-9);
  assert_near (findings->severity, 100 * 325 / 12650.0, 1e-9);
  g_assert_true (LEAF (scene, 0)->lesion_count == 2 && LEAF (scene, 1)->lesion_count == 0);
  g_assert_true (!LEAF (scene, 0)->touches_edge && LEAF (scene, 1)->touches_edge);
  g_assert_true (REGION (scene, 1)->leaf == 1 && REGION (scene, 2)->leaf == 0);
  g_assert_cmpstr (LEAF (scene, 0)->disease.label, ==, "rust");
  g_assert_null (LEAF (scene, 1)->disease.label);
  g_assert_true (sample_at (labels, 150, 150, 0) == 1 && sample_at (labels, 9, 20, 0) == 2 &&
      sample_at (labels, 302, 12, 0) == 0);
}

static void
test_coarse_leaf_and_noise (Scene *scene, gconstpointer unused)
{
  AgsPlane *coarse = add_plane (scene, AGS_PLANE_LEAF, AGS_U8, 93, 70);

  fill_ellipse (coarse, (AgsPoint){ 40, 30 }, 35, 20, 10);

  g_autoptr (AgsPlane) leaf = ags_plane_resize_nearest (scene->context, coarse, WIDTH, HEIGHT);

  /* The second is too ragged to label, and must still add up. */
  for (int ragged = 0; ragged < 2; ragged++) {
    fill_noise (scene->mask, (AgsRect){ 0, 0, WIDTH, HEIGHT }, ragged ? 0.5 : 0.01);

    const AgsFindings *findings = measure (scene);
    g_autoptr (AgsPlane) both = ags_plane_maximum (scene->context, leaf, scene->mask);

    g_assert_cmpfloat (findings->target_area * 255, ==, ags_plane_sum (scene->mask));
    g_assert_cmpfloat (findings->leaf_area * 255, ==, ags_plane_sum (both));
    g_assert_cmpint (findings->truncated, ==, ragged);
    g_assert_cmpint (findings->regions->len == 0, ==, ragged);
    g_assert_cmpint (LEAF (scene, 0)->lesion_count < 0, ==, ragged);
  }
  scene->params.max_regions = 0;
  g_assert_true (!measure (scene)->truncated && scene->analysis->findings->regions->len > 100);
}

static void
test_filters_and_limit (Scene *scene, gconstpointer unused)
{
  for (int i = 0; i < 20; i++)
    fill_rect (scene->mask, (AgsRect){ 20 * i, 5, 10, i * 7 % 20 + 1 }, 255);
  scene->params.min_area = 30;
  scene->params.max_area = 180;
  scene->params.max_regions = 16;
  g_assert_false (measure (scene)->truncated);
  g_assert_cmpuint (ags_plane_sum (scene->analysis->planes[AGS_PLANE_MASK]), ==, 1680 * 255);

  scene->params.max_regions = 3;

  const AgsFindings *findings = measure (scene);

  g_assert_true (findings->truncated && findings->regions->len == 3);
  g_assert_cmpfloat (findings->target_area, ==, 1680);
  for (int i = 0; i < 3; i++)
    g_assert_cmpfloat (REGION (scene, i)->area, >=, 160);
}

static void
test_classes_and_confidence (Scene *scene, gconstpointer unused)
{
  ags_analysis_take_mask (
      scene->analysis, ags_plane_ref (scene->mask), (const char *[]){ "rust", "miner" }, 2);
  fill_rect (scene->mask, (AgsRect){ 20, 20, 40, 40 }, 2);
  fill_rect (scene->mask, (AgsRect){ 60, 20, 40, 40 }, 1);
  fill_rect (
      add_plane (scene, AGS_PLANE_PROBABILITY, AGS_U8, 200, 150), (AgsRect){ 0, 0, 40, 99 }, 204);

  g_assert_cmpuint (measure (scene)->regions->len, ==, 2);
  g_assert_cmpstr (REGION (scene, 0)->class_name, ==, "miner");
  g_assert_cmpstr (REGION (scene, 1)->class_name, ==, "rust");
  assert_near (REGION (scene, 0)->confidence, 0.8, 1e-9);
  assert_near (REGION (scene, 1)->confidence, 0.4, 0.03);
}

static void
test_instances (Scene *scene, gconstpointer unused)
{
  AgsPlane *instances = add_plane (scene, AGS_PLANE_INSTANCES, AGS_I32, WIDTH, HEIGHT);

  fill_rect (scene->mask, (AgsRect){ 10, 10, 110, 40 }, 255);
  fill_rect (scene->mask, (AgsRect){ 28, 10, 4, 40 }, 0); /* a twig */
  fill_rect (instances, (AgsRect){ 0, 0, 50, 60 }, 700);
  fill_rect (instances, (AgsRect){ 50, 0, 60, 60 }, 3);

  const AgsFindings *findings = measure (scene);

  g_assert_true (findings->regions->len == 2 && findings->target_area == 106 * 40);
  assert_box (REGION (scene, 0)->box, (AgsRect){ 10, 10, 40, 40 });
  assert_box (REGION (scene, 1)->box, (AgsRect){ 50, 10, 60, 40 });
  assert_near (REGION (scene, 0)->solidity, 0.9, 1e-9);
  g_assert_true (encloses (findings, REGION (scene, 0), 10, 10) &&
      encloses (findings, REGION (scene, 0), 49, 49));
}

static void
test_split (Scene *scene, gconstpointer unused)
{
  const AgsPoint centres[] = { { 50, 50 }, { 98, 55 }, { 144, 70 }, { 66, 102 } };

  for (guint i = 0; i < G_N_ELEMENTS (centres); i++)
    fill_ellipse (scene->mask, centres[i], 30, 30, 0);
  fill_ellipse (scene->mask, (AgsPoint){ 280, 220 }, 100, 12, 23);
  fill_ellipse (scene->mask, (AgsPoint){ 60, 230 }, 40, 2, 61);
  g_assert_cmpuint (measure (scene)->regions->len, ==, 3);

  scene->params.split = TRUE;
  g_assert_cmpuint (measure (scene)->regions->len, ==, 6);
  for (guint i = 0; i < G_N_ELEMENTS (centres); i++) {
    AgsPoint found = REGION (scene, i)->centroid;

    g_assert_cmpfloat (hypot (found.x - centres[i].x, found.y - centres[i].y), <, 3);
  }
}

static void
test_severity_by_class (Scene *scene, gconstpointer unused)
{
  ags_analysis_take_mask (scene->analysis, ags_plane_ref (scene->mask),
      (const char *[]){ "rust", "mould", "miner" }, 3);
  fill_rect (
      add_plane (scene, AGS_PLANE_LEAF, AGS_U8, WIDTH, HEIGHT), (AgsRect){ 10, 10, 200, 100 }, 255);
  fill_rect (scene->mask, (AgsRect){ 20, 20, 20, 10 }, 1);
  fill_rect (scene->mask, (AgsRect){ 40, 20, 30, 20 }, 3);
  fill_rect (scene->mask, (AgsRect){ 90, 50, 20, 10 }, 1);
  fill_rect (scene->mask, (AgsRect){ 150, 50, 2, 2 }, 2);
  scene->params.min_area = 5;
  scene->params.max_regions = 2;

  const AgsFindings *findings = measure (scene);
  const AgsClassSeverity *shares = (AgsClassSeverity *) findings->severities->data;

  assert_near (findings->severity, 5, 1e-9);
  g_assert_cmpuint (findings->severities->len, ==, 3);
  g_assert_cmpstr (shares[2].class_name, ==, "miner");
  assert_near (shares[0].severity, 2, 1e-9);
  assert_near (shares[1].severity, 0, 1e-9);
  assert_near (shares[2].severity, 3, 1e-9);
}

int
main (int argc, char **argv)
{
#define ADD(name, test) g_test_add ("/regions/" name, Scene, NULL, set_up, test, tear_down)
  g_test_init (&argc, &argv, NULL);
  ADD ("known-shapes", test_known_shapes);
  ADD ("ragged-outline-and-perimeter", test_ragged_outline_and_perimeter);
  ADD ("outline-tolerance", test_outline_tolerance);
  ADD ("colour-in-every-layout", test_colour_in_every_layout);
  ADD ("leaves", test_leaves);
  ADD ("coarse-leaf-and-noise", test_coarse_leaf_and_noise);
  ADD ("filters-and-limit", test_filters_and_limit);
  ADD ("classes-and-confidence", test_classes_and_confidence);
  ADD ("severity-by-class", test_severity_by_class);
  ADD ("instances", test_instances);
  ADD ("split", test_split);
  return g_test_run ();
}
