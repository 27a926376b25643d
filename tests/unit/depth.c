/* Positions from ray-traced depth pictures of a ball before a wall. */

#include <agriseg/track.h>

enum {
  WIDTH = 320,
  HEIGHT = 240,
  FOCAL_LENGTH = 400,
};

#define RADIUS 0.04
#define WALL 1.5

typedef struct {
  const char *name;
  double centre[3];
  double hole; /* its radius, as a share of the ball's */
  double leaf_from, leaf_to; /* a strip at 0.4 m, from -1 to 1 down the ball */
  double noise; /* metres, either way */
  gboolean flat, half_size;
  int slack; /* if set, the box is a detector's, and this many pixels too large on each side */
} Scene;

/* The depth at which the ray through a pixel meets the ball, or 0. */
static double
trace (const Scene *scene, int column, int row, double *across, double *down)
{
  const double *c = scene->centre;
  double x = (column - (WIDTH - 1) / 2.0) / FOCAL_LENGTH;
  double y = (row - (HEIGHT - 1) / 2.0) / FOCAL_LENGTH;
  double length = x * x + y * y + 1, along = x * c[0] + y * c[1] + c[2];
  double room =
      along * along - length * (c[0] * c[0] + c[1] * c[1] + c[2] * c[2] - RADIUS * RADIUS);

  *across = (x * c[2] - c[0]) / RADIUS;
  *down = (y * c[2] - c[1]) / RADIUS;
  if (scene->flat)
    return hypot (*across, *down) < 1 ? c[2] : 0;
  return room > 0 ? (along - sqrt (room)) / length : 0;
}

static AgsRegion
locate (const Scene *scene)
{
  g_autoptr (AgsContext) context = ags_context_new (1);
  g_autoptr (AgsPlane) depth = ags_plane_new (context, AGS_U16, WIDTH, HEIGHT);
  g_autoptr (AgsPlane) pixels = ags_plane_new (context, AGS_U8, WIDTH, HEIGHT);
  g_autoptr (AgsPlane) small = ags_plane_new (context, AGS_U16, WIDTH / 2, HEIGHT / 2);
  g_autoptr (AgsAnalysis) analysis = ags_analysis_new (WIDTH, HEIGHT);
  AgsFrame frame = ags_frame_from_plane (pixels);
  int left = WIDTH, top = HEIGHT, right = 0, bottom = 0;
  AgsDepthParams params;

  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      double across, down, z = trace (scene, x, y, &across, &down);

      if (z > 0) {
        left = MIN (left, x);
        top = MIN (top, y);
        right = MAX (right, x + 1);
        bottom = MAX (bottom, y + 1);
      }
      z = down > scene->leaf_from && down < scene->leaf_to ? 0.4 : z > 0 ? z : WALL;
      ((guint8 *) ags_plane_row (pixels, y))[x] = z == WALL ? 40 : z == 0.4 ? 90 : 200;
      z += scene->noise * g_test_rand_double_range (-1, 1);
      ((guint16 *) ags_plane_row (small, y / 2))[x / 2] =
          ((guint16 *) ags_plane_row (depth, y))[x] =
              hypot (across, down) < scene->hole ? 0 : lround (1000 * z);
    }
  }
  analysis->findings = ags_findings_new ();
  ags_findings_add_region (analysis->findings)->box = (AgsRect){ left - scene->slack,
    top - scene->slack, right - left + 2 * scene->slack, bottom - top + 2 * scene->slack };
  analysis->detections = scene->slack ? ags_detections_new () : NULL;
  ags_params_init (ags_depth_stage.params, &params, AGS_PRESET_DEFAULT);
  params.fx = FOCAL_LENGTH;
  g_assert_true (ags_stage_run (&ags_depth_stage,
      &(AgsJob){ context, &frame, analysis, &params, .depth = scene->half_size ? small : depth },
      NULL));
  return g_array_index (analysis->findings->regions, AgsRegion, 0);
}

static void
test_position (gconstpointer data)
{
  const Scene *scene = data;
  const double *c = scene->centre;
  double to_surface = scene->flat ? 1 : 1 - RADIUS / hypot (hypot (c[0], c[1]), c[2]);
  AgsRegion region = locate (scene);

  for (int axis = 0; axis < 3; axis++)
    g_assert_cmpfloat_with_epsilon (region.position[axis], c[axis] * to_surface, 0.005);
  g_assert_cmpfloat_with_epsilon (region.diameter, 2 * RADIUS, scene->slack ? 0.006 : 0.004);
}

static void
test_no_valid_depth (void)
{
  AgsRegion region = locate (&(Scene){ .centre = { 0, 0, 0.84 }, .hole = 1.2 });

  g_assert_true (isnan (region.position[0]) && isnan (region.position[2]));
  g_assert_true (isnan (region.diameter));
}

int
main (int argc, char **argv)
{
  static const Scene scenes[] = {
    { "/depth/ball", { 0, 0, 0.84 } },
    { "/depth/off-axis", { 0.26, -0.15, 0.84 } },
    { "/depth/near", { 0.02, 0.01, 0.3 } },
    { "/depth/hole-and-leaf", { 0.05, 0, 0.84 }, 0.4, -0.25, 0.25 },
    { "/depth/mostly-behind-a-leaf", { 0, 0.05, 0.84 }, 0.2, -1, 0.2 },
    { "/depth/noise", { 0, 0, 0.84 }, 0.3, -0.2, 0.2, 0.005 },
    { "/depth/flat", { 0.1, 0, 0.8 }, 0.4, -0.25, 0.25, .flat = TRUE },
    { "/depth/smaller-depth-picture", { -0.1, 0.1, 0.84 }, 0.3, .half_size = TRUE },
    { "/depth/loose-box", { 0, 0, 0.84 }, .slack = 4 },
    { "/depth/loose-box-off-axis-behind-a-leaf", { 0.26, -0.15, 0.84 }, 0, -1, -0.4, .slack = 3 },
  };

  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (scenes); i++)
    g_test_add_data_func (scenes[i].name, &scenes[i], test_position);
  g_test_add_func ("/depth/none-valid", test_no_valid_depth);
  return g_test_run ();
}
