/* time-network MODEL WIDTH HEIGHT OUTPUT: prints the milliseconds of CPU time that one thread takes
 * to load a network, and to run it: the least and the median of many runs. */
#include "learn/network/network.h"

#include <stdlib.h>
#include <time.h>

enum {
  RUNS = 201,
};

static double
cpu_milliseconds (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

int
main (int argc, char **argv)
{
  g_assert_cmpint (argc, ==, 5);

  g_autoptr (GError) error = NULL;
  g_autoptr (AgsContext) context = ags_context_new (1);
  double start = cpu_milliseconds (), times[RUNS];
  g_autoptr (AgsModel) model = ags_model_load (&ags_network_kind, argv[1], &error);
  double loading = cpu_milliseconds () - start;
  g_autoptr (AgsPlane) rgb =
      ags_plane_new_channels (context, AGS_U8, atoi (argv[2]), atoi (argv[3]), 3);

  g_assert_no_error (error);
  for (int y = 0; y < 3 * rgb->height; y++)
    for (int x = 0; x < rgb->width; x++)
      rgb->data[y * rgb->stride + x] = x * y;
  for (int i = 0; i < RUNS; i++) {
    start = cpu_milliseconds ();
    ags_tensor_free (ags_network_run_one (context, model, rgb, argv[4]));
    times[i] = cpu_milliseconds () - start;
  }
  qsort (times, RUNS, sizeof *times, compare_times);
  g_print (
      "{\"load\": %.3f, \"least\": %.3f, \"median\": %.3f}\n", loading, times[0], times[RUNS / 2]);
  return 0;
}
