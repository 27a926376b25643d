/* Each ant takes or leaves every item, led by the pheromone on those two paths. */
#include "learn/search/search.h"

#include <string.h>

const AgsParam ags_ant_params[] = {
  AGS_PARAM_INT (AgsAntParams, ants, 1, 10000, 10, 100, "Ants in a round of feature selection"),
  AGS_PARAM_INT (AgsAntParams, ant_rounds, 1, 10000, 6, 20, "Rounds in a run of the ant colony"),
  AGS_PARAM_INT (AgsAntParams, ant_runs, 1, 100, 1, 5, "Runs of the ant colony; the best is kept"),
  AGS_PARAM_DOUBLE (
      AgsAntParams, first_pheromone, 1e-6, 100, 0.1, 0.1, "Pheromone on every path at first"),
  AGS_PARAM_DOUBLE (AgsAntParams, pheromone_exponent, 0, 10, 0.5, 0.5,
      "A path's appeal is its pheromone to this power"),
  AGS_PARAM_DOUBLE (
      AgsAntParams, evaporation, 0, 0.99, 0.2, 0.2, "Share of the pheromone lost in a round"),
  AGS_PARAM_BOOL (AgsAntParams, try_all, TRUE, FALSE, "The first ant takes every feature"),
  { 0 },
};

/* Ants walk in squads, so that later ones have a bar to clear whatever the number of threads. */
enum {
  SQUAD = 10,
};

typedef struct {
  AgsContext *context;
  const AgsAntParams *params;
  int n_items;
  AgsSubsetFitness fitness;
  gpointer data;
  GRand *random;
  double (*pheromone)[2]; /* on leaving and on taking each item */
  gboolean *routes; /* the squad's */
  double scores[SQUAD];
  gboolean *leader; /* the round's best route so far */
  double leader_score;
} Colony;

static gboolean *
route_of (const Colony *colony, int ant)
{
  return colony->routes + (gsize) ant * colony->n_items;
}

static void
walk (Colony *colony, gboolean take_all, gboolean *route)
{
  gboolean took_any = FALSE;

  for (int i = 0; i < colony->n_items; i++) {
    double leave = pow (colony->pheromone[i][0], colony->params->pheromone_exponent);
    double take = pow (colony->pheromone[i][1], colony->params->pheromone_exponent);

    route[i] = take_all || g_rand_double (colony->random) * (leave + take) < take;
    took_any |= route[i];
  }
  if (!took_any)
    route[g_rand_int_range (colony->random, 0, colony->n_items)] = TRUE;
}

static void
score_routes (gpointer data, int begin, int end)
{
  Colony *colony = data;

  for (int ant = begin; ant < end; ant++)
    colony->scores[ant] =
        colony->fitness (colony->data, route_of (colony, ant), colony->leader_score);
}

static void
run_round (Colony *colony, gboolean try_all)
{
  colony->leader_score = -INFINITY;
  for (int first = 0; first < colony->params->ants; first += SQUAD) {
    int count = MIN (SQUAD, colony->params->ants - first);

    for (int ant = 0; ant < count; ant++)
      walk (colony, try_all && first + ant == 0, route_of (colony, ant));
    ags_parallel_for (colony->context, count, 1, score_routes, colony);
    for (int ant = 0; ant < count; ant++) {
      if (colony->scores[ant] > colony->leader_score) {
        colony->leader_score = colony->scores[ant];
        memcpy (colony->leader, route_of (colony, ant), colony->n_items * sizeof (gboolean));
      }
    }
  }

  for (int i = 0; i < colony->n_items; i++) {
    colony->pheromone[i][0] *= 1 - colony->params->evaporation;
    colony->pheromone[i][1] *= 1 - colony->params->evaporation;
    colony->pheromone[i][colony->leader[i]] += MAX (colony->leader_score, 0);
  }
}

double
ags_search_subset (AgsContext *context, const AgsAntParams *params, guint32 seed, int n_items,
    AgsSubsetFitness fitness, gpointer data, gboolean *best)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autofree gpointer pheromone = g_malloc_n (n_items, sizeof (double[2]));
  g_autofree gboolean *routes = g_new (gboolean, (gsize) SQUAD * n_items);
  g_autofree gboolean *leader = g_new0 (gboolean, n_items);
  Colony colony = { context, params, n_items, fitness, data, random, pheromone, routes,
    .leader = leader };
  double best_score = -INFINITY;

  for (int run = 0; run < params->ant_runs; run++) {
    for (int i = 0; i < n_items; i++)
      colony.pheromone[i][0] = colony.pheromone[i][1] = params->first_pheromone;
    for (int round = 0; round < params->ant_rounds; round++) {
      run_round (&colony, params->try_all && round == 0);
      if (colony.leader_score > best_score) {
        best_score = colony.leader_score;
        memcpy (best, leader, n_items * sizeof (gboolean));
      }
    }
  }
  return best_score;
}
