/* Gives seg-track's and seg-depth's stages known boxes, in place of a segmenter's regions.
 *
 *   feed-boxes WIDTH HEIGHT [FOCAL_LENGTH]
 *
 * Each frame on standard input is an int32 count, that many boxes of four int32, and grey pixels:
 * bytes to track on or, with a focal length, 16-bit millimetres. Each line of output is the CPU
 * milliseconds, the running count, and each box's track, x, y, z and diameter. */
#include <agriseg/track.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void
read_exactly (gpointer to, gsize size)
{
  if (fread (to, size, 1, stdin) != 1)
    g_error ("The input ends within a frame");
}

static void
run_and_print (const AgsStage *stage, const AgsJob *job)
{
  clock_t start = clock ();

  ags_stage_run (stage, job, NULL);

  const AgsFindings *findings = job->analysis->findings;

  printf ("%f %" G_GINT64_FORMAT, 1e3 * (clock () - start) / CLOCKS_PER_SEC, findings->count);
  for (guint i = 0; i < findings->regions->len; i++) {
    const AgsRegion *region = &g_array_index (findings->regions, AgsRegion, i);

    printf (" %" G_GINT64_FORMAT " %f %f %f %f", region->track, region->position[0],
        region->position[1], region->position[2], region->diameter);
  }
  putchar ('\n');
}

int
main (int argc, char **argv)
{
  if (argc < 3)
    g_error ("Usage: feed-boxes WIDTH HEIGHT [FOCAL_LENGTH]");

  int width = strtol (argv[1], NULL, 10), height = strtol (argv[2], NULL, 10);
  const AgsStage *stage = argc > 3 ? &ags_depth_stage : &ags_track_stage;
  g_autoptr (AgsContext) context = ags_context_new (1);
  g_autoptr (AgsPlane) grey = ags_plane_new_zeroed (context, AGS_U8, width, height);
  g_autoptr (AgsPlane) depth = ags_plane_new (context, AGS_U16, width, height);
  g_autofree gpointer state = g_malloc0 (stage->state_size);
  g_autofree gpointer params = g_malloc0 (stage->params_size);
  const AgsPlane *input = argc > 3 ? depth : grey;
  AgsFrame frame = ags_frame_from_plane (grey);

  ags_params_init (stage->params, params, AGS_PRESET_DEFAULT);
  if (argc > 3)
    ((AgsDepthParams *) params)->fx = g_ascii_strtod (argv[3], NULL);

  for (gint32 n_boxes; fread (&n_boxes, sizeof n_boxes, 1, stdin) == 1;) {
    g_autoptr (AgsAnalysis) analysis = ags_analysis_new (width, height);

    analysis->findings = ags_findings_new ();
    for (int i = 0; i < n_boxes; i++)
      read_exactly (&ags_findings_add_region (analysis->findings)->box, sizeof (AgsRect));
    for (int y = 0; y < height; y++)
      read_exactly (ags_plane_row (input, y), (gsize) width * ags_sample_size (input->type));
    run_and_print (stage, &(AgsJob){ context, &frame, analysis, params, state, .depth = depth });
  }
  ags_stage_reset_state (stage, state);
  return 0;
}
