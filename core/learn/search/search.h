/* Searches that maximise a fitness: over a rectangle (cuckoo, grid, bee colony) and over the
 * subsets of a list (ant colony). Candidates are scored on the context's threads, and the result
 * depends only on the seed. */
#pragma once

#include <agriseg/context.h>
#include <agriseg/stage.h>

G_BEGIN_DECLS

typedef enum {
  AGS_SEARCH_CUCKOO,
  AGS_SEARCH_GRID,
  AGS_SEARCH_BEE,
} AgsSearchMethod;

extern const AgsChoices ags_search_choices;

typedef struct {
  AgsSearchMethod search;
  gboolean logarithmic;
  int nests, cuckoo_rounds;
  double levy_exponent, levy_scale, stay_probability;
  int grid_steps;
  int food_sources, bee_cycles;
} AgsSearchParams;

typedef struct {
  int ants, ant_rounds, ant_runs;
  double first_pheromone, pheromone_exponent, evaporation;
  gboolean try_all;
} AgsAntParams;

extern const AgsParam ags_search_params[], ags_ant_params[];

/* A fitness is 0 to 1. A candidate matters only if it is fitter than @bar, so once that is ruled
 * out the function may return any value up to @bar. Called from several threads at once. */
typedef double (*AgsPointFitness) (gpointer data, const double point[2], double bar);
typedef double (*AgsSubsetFitness) (gpointer data, const gboolean *chosen, double bar);

typedef struct {
  double low[2], high[2]; /* above 0 */
  AgsPointFitness fitness;
  gpointer data;
} AgsSearchSpace;

/* Returns the fitness of @best. */
double ags_search_point (AgsContext *context, const AgsSearchParams *params, guint32 seed,
    const AgsSearchSpace *space, double best[2]);

/* Returns the fitness of @best, which has @n_items flags, at least one of them set. */
double ags_search_subset (AgsContext *context, const AgsAntParams *params, guint32 seed,
    int n_items, AgsSubsetFitness fitness, gpointer data, gboolean *best);

G_END_DECLS
