/* The searches, on functions whose best point is known. */
#include "learn/search/search.h"

#include <stdatomic.h>

typedef struct {
  gboolean gives_up;
  atomic_int calls;
} Judge;

/* Highest at (20, 2), with ripples that trap a hill climber. */
static double
rippled_hill (gpointer data, const double point[2], double bar)
{
  Judge *judge = data;
  double x = log (point[0] / 20), y = log (point[1] / 2), distance = hypot (x, y);
  double fitness = (0.98 + 0.02 * cos (16 * distance)) / (1 + distance / 4);

  g_assert_true (
      point[0] >= 0.01 && point[0] <= 100.001 && point[1] >= 0.01 && point[1] <= 100.001);
  judge->calls++;
  return judge->gives_up && fitness <= bar ? bar : fitness;
}

static double
search (AgsSearchMethod method, AgsPreset preset, int n_threads, Judge *judge, double best[2])
{
  g_autoptr (AgsContext) context = ags_context_new (n_threads);
  AgsSearchParams params;

  ags_params_init (ags_search_params, &params, preset);
  params.search = method;
  params.logarithmic |= method == AGS_SEARCH_BEE; /* ten cycles are too few for the linear box */
  return ags_search_point (context, &params, 3,
      &(AgsSearchSpace){ { 0.01, 0.01 }, { 100, 100 }, rippled_hill, judge }, best);
}

static void
test_searches_find_the_peak (void)
{
  for (AgsSearchMethod method = AGS_SEARCH_CUCKOO; method <= AGS_SEARCH_BEE; method++) {
    for (AgsPreset preset = AGS_PRESET_DEFAULT; preset <= AGS_PRESET_PUBLISHED; preset++) {
      double best[2], again[2], fitness = search (method, preset, 1, &(Judge){ FALSE }, best);

      g_test_message (
          "method %d, preset %d: %g at %g, %g", method, preset, fitness, best[0], best[1]);
      g_assert_cmpfloat (fitness, >, 0.8);
      g_assert_cmpfloat (fitness, ==, rippled_hill (&(Judge){ FALSE }, best, 0));

      /* Neither threads nor giving up on hopeless candidates changes the answer. */
      search (method, preset, 4, &(Judge){ TRUE }, again);
      g_assert_cmpmem (best, sizeof best, again, sizeof again);
    }
  }
}

static void
test_published_effort (void)
{
  Judge cuckoos = { 0 }, bees = { 0 };
  double best[2];

  search (AGS_SEARCH_CUCKOO, AGS_PRESET_PUBLISHED, 1, &cuckoos, best);
  g_assert_cmpfloat_with_epsilon (best[0], 20, 0.01);
  g_assert_cmpfloat_with_epsilon (best[1], 2, 0.001);
  /* In each of 300 rounds 24 nests fly, fewer once they coincide, and 70% of 25 are moved. */
  g_assert_cmpfloat_with_epsilon (cuckoos.calls, 25 + 300 * (24 + 17.5), 1500);

  /* 10 sources, 20 bees in each of 10 cycles, and a few scouts. */
  search (AGS_SEARCH_BEE, AGS_PRESET_PUBLISHED, 1, &bees, best);
  g_assert_cmpint (bees.calls, >=, 210);
  g_assert_cmpint (bees.calls, <, 225);
}

enum {
  N_ITEMS = 19,
};

static double
likeness_to_every_third (gpointer data, const gboolean *chosen, double bar)
{
  Judge *judge = data;
  double fitness = 0;

  for (int i = 0; i < N_ITEMS; i++)
    fitness += chosen[i] == (i % 3 == 0) ? 1.0 / N_ITEMS : 0;
  judge->calls++;
  return judge->gives_up && fitness <= bar ? bar : fitness;
}

static void
test_ants_find_the_subset (void)
{
  AgsAntParams params;

  ags_params_init (ags_ant_params, &params, AGS_PRESET_PUBLISHED);
  for (int n_threads = 1; n_threads <= 4; n_threads += 3) {
    g_autoptr (AgsContext) context = ags_context_new (n_threads);
    Judge judge = { n_threads > 1 };
    gboolean best[N_ITEMS];

    ags_search_subset (context, &params, 0, N_ITEMS, likeness_to_every_third, &judge, best);
    g_assert_cmpint (judge.calls, ==, 5 * 20 * 100);
    for (int i = 0; i < N_ITEMS; i++)
      g_assert_cmpint (best[i], ==, i % 3 == 0);
  }
}

static double
liking_for_nothing (gpointer data, const gboolean *chosen, double bar)
{
  return chosen[0] ? 0.5 : 1;
}

static void
test_ants_take_something (void)
{
  g_autoptr (AgsContext) context = ags_context_new (1);
  AgsAntParams params;
  gboolean best;

  ags_params_init (ags_ant_params, &params, AGS_PRESET_PUBLISHED);
  ags_search_subset (context, &params, 0, 1, liking_for_nothing, NULL, &best);
  g_assert_true (best);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/search/peak", test_searches_find_the_peak);
  g_test_add_func ("/search/published-effort", test_published_effort);
  g_test_add_func ("/search/ants/subset", test_ants_find_the_subset);
  g_test_add_func ("/search/ants/never-empty", test_ants_take_something);
  return g_test_run ();
}
