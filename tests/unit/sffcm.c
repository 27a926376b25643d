#include "planes.h"

#include "image/lab.h"
#include "learn/fcm/fcm.h"
#include <agriseg/sffcm.h>

enum {
  WIDTH = 96,
  HEIGHT = 60,
  CELL = 12,
  CELLS = WIDTH / CELL * (HEIGHT / CELL),
};

static AgsContext *context;

static int
cell_of (int x, int y)
{
  /* Every fifth cell joins its neighbour, so that areas differ and some labels are empty. */
  int cell = y / CELL * (WIDTH / CELL) + x / CELL;

  return cell % 5 == 4 ? cell - 1 : cell;
}

/* The paper's objective, minimised in doubles from an arbitrary start. */
static void
naive_sffcm (const AgsPlane *lab, const double *areas, gboolean *is_target)
{
  double u[CELLS], centres[2][3];

  for (int i = 0; i < CELLS; i++)
    u[i] = g_test_rand_double ();
  for (int round = 0; round < 300; round++) {
    for (int k = 0; k < 2; k++) {
      for (int c = 0; c < 3; c++) {
        double sum = 0, total = 0;

        for (int i = 0; i < CELLS; i++) {
          total += areas[i] * pow (k ? u[i] : 1 - u[i], 2);
          sum += areas[i] * pow (k ? u[i] : 1 - u[i], 2) * sample_at (lab, i, 0, c);
        }
        centres[k][c] = sum / total;
      }
    }
    for (int i = 0; i < CELLS; i++) {
      double distances[2] = { 0 };

      for (int j = 0; j < 6; j++)
        distances[j / 3] += pow (sample_at (lab, i, 0, j % 3) - centres[j / 3][j % 3], 2);
      u[i] = distances[0] / (distances[0] + distances[1]);
    }
  }
  for (int i = 0; i < CELLS; i++)
    is_target[i] = (u[i] > 0.5) == (centres[1][1] > centres[0][1]);
}

static void
test_published_follows_the_definition (void)
{
  static const double colours[2][3] = { { 50, 120, 40 }, { 150, 90, 50 } };
  g_autoptr (AgsPlane) rgb = random_plane (context, AGS_U8, WIDTH, HEIGHT, 3);
  g_autoptr (AgsPlane) means = ags_plane_new_channels (context, AGS_F32, CELLS, 1, 3);
  g_autoptr (AgsAnalysis) analysis = ags_analysis_new (WIDTH, HEIGHT);
  AgsPlane *labels = ags_plane_new (context, AGS_I32, WIDTH, HEIGHT);
  AgsFrame frame = ags_frame_from_plane (rgb);
  double areas[CELLS] = { 0 }, sums[CELLS][3] = { 0 };
  gboolean is_target[CELLS];
  AgsSffcmParams params;

  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      int cell = cell_of (x, y);

      set_sample (labels, x, y, 0, cell);
      areas[cell]++;
      for (int c = 0; c < 3; c++) {
        set_sample (rgb, x, y, c,
            colours[cell % 3 == 0][c] + cell * (c + 1) % 37 + sample_at (rgb, x, y, c) / 8);
        sums[cell][c] += sample_at (rgb, x, y, c);
      }
    }
  }
  for (int i = 0; i < CELLS * 3; i++)
    set_sample (means, i / 3, 0, i % 3, sums[i / 3][i % 3] / MAX (areas[i / 3], 1));
  ags_plane_convert_to_lab (means);
  naive_sffcm (means, areas, is_target);

  labels->n_labels = CELLS;
  ags_analysis_take_plane (analysis, AGS_PLANE_SUPERPIXELS, labels);
  ags_params_init (ags_sffcm_stage.params, &params, AGS_PRESET_PUBLISHED);
  g_assert_true (
      ags_stage_run (&ags_sffcm_stage, &(AgsJob){ context, &frame, analysis, &params }, NULL));

  g_assert_true (is_target[0] && !is_target[1]);
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      g_assert_cmpint (sample_at (analysis->planes[AGS_PLANE_MASK], x, y, 0), ==,
          is_target[cell_of (x, y)] * 255);
}

static void
test_missing_superpixels_name_their_stage (void)
{
  g_autoptr (AgsPlane) rgb = random_plane (context, AGS_U8, WIDTH, HEIGHT, 3);
  g_autoptr (AgsAnalysis) analysis = ags_analysis_new (WIDTH, HEIGHT);
  g_autoptr (GError) error = NULL;
  AgsFrame frame = ags_frame_from_plane (rgb);

  g_assert_false (ags_stage_run (&ags_sffcm_stage, &(AgsJob){ context, &frame, analysis }, &error));
  g_assert_error (error, AGS_ERROR, AGS_ERROR_MISSING_INPUT);
  g_assert_nonnull (g_strrstr (error->message, "add mmgr-watershed"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  context = ags_context_new (2);
  g_test_add_func ("/sffcm/published", test_published_follows_the_definition);
  g_test_add_func ("/sffcm/missing-superpixels", test_missing_superpixels_name_their_stage);
  return g_test_run ();
}
