/* The searches over a rectangle. They move in the unit square, which is mapped onto it. */
#include "learn/search/search.h"

const AgsChoices ags_search_choices = {
  "AgsSearchMethod",
  (const GEnumValue[]){
      { AGS_SEARCH_CUCKOO, "Cuckoo search", "cuckoo" },
      { AGS_SEARCH_GRID, "Grid search", "grid" },
      { AGS_SEARCH_BEE, "Artificial bee colony", "bee" },
      { 0 },
  },
};

const AgsParam ags_search_params[] = {
  AGS_PARAM_CHOICE (AgsSearchParams, search, &ags_search_choices, AGS_SEARCH_CUCKOO, AGS_ANY,
      "How C and gamma are searched for"),
  AGS_PARAM_BOOL (AgsSearchParams, logarithmic, TRUE, FALSE,
      "Move by ratios rather than differences, as the grid always does"),
  AGS_PARAM_INT (AgsSearchParams, nests, 2, 1000, 8, 25, "Nests of the cuckoo search"),
  AGS_PARAM_INT (AgsSearchParams, cuckoo_rounds, 0, 100000, 5, 300, "Rounds of the cuckoo search"),
  AGS_PARAM_DOUBLE (AgsSearchParams, levy_exponent, 0.3, 1.99, 1.5, 1.5, "Beta of a Levy flight"),
  AGS_PARAM_DOUBLE (AgsSearchParams, levy_scale, 0, 10, 0.5, 0.01,
      "Length of a Levy flight, in distances from the best nest"),
  AGS_PARAM_DOUBLE (AgsSearchParams, stay_probability, 0, 1, 0.3, 0.3,
      "Chance that a nest is not moved at random in a round (Pa)"),
  AGS_PARAM_INT (AgsSearchParams, grid_steps, 2, 1000, 9, 15, "Points along each side of the grid"),
  AGS_PARAM_INT (AgsSearchParams, food_sources, 2, 1000, 6, 10,
      "Food sources of the bee colony, which has twice as many bees"),
  AGS_PARAM_INT (AgsSearchParams, bee_cycles, 0, 100000, 6, 10, "Cycles of the bee colony"),
  { 0 },
};

typedef struct {
  double at[2];
  double fitness;
  int failures; /* moves refused since the last one kept */
} Site;

typedef struct {
  int from;
  Site to;
} Move;

typedef struct {
  AgsContext *context;
  const AgsSearchParams *params;
  const AgsSearchSpace *space;
  GRand *random;
  Site *sites, best;
  Move *moves; /* proposed and not yet tried; at most one for each site */
  int n_sites, n_moves;
} Search;

static void
map_to_space (const Search *search, const Site *site, double point[2])
{
  gboolean logarithmic = search->params->logarithmic || search->params->search == AGS_SEARCH_GRID;

  for (int axis = 0; axis < 2; axis++) {
    double low = search->space->low[axis], high = search->space->high[axis], t = site->at[axis];

    point[axis] = logarithmic ? low * pow (high / low, t) : low + (high - low) * t;
  }
}

static void
propose (Search *search, int from, double x, double y)
{
  search->moves[search->n_moves++] = (Move){ from, { { CLAMP (x, 0, 1), CLAMP (y, 0, 1) } } };
}

static void
score_moves (gpointer data, int begin, int end)
{
  const Search *search = data;

  for (Move *move = search->moves + begin; move < search->moves + end; move++) {
    double point[2];

    map_to_space (search, &move->to, point);
    move->to.fitness =
        search->space->fitness (search->space->data, point, search->sites[move->from].fitness);
  }
}

/* A move is kept only if it is fitter. */
static void
try_moves (Search *search)
{
  ags_parallel_for (search->context, search->n_moves, 1, score_moves, search);
  for (const Move *move = search->moves; move < search->moves + search->n_moves; move++) {
    Site *site = &search->sites[move->from];

    if (move->to.fitness > site->fitness)
      *site = move->to;
    else
      site->failures++;
    if (site->fitness > search->best.fitness)
      search->best = *site;
  }
  search->n_moves = 0;
}

static void
propose_fresh_start (Search *search, int site)
{
  double x = g_rand_double (search->random), y = g_rand_double (search->random);

  search->sites[site].fitness = -INFINITY;
  propose (search, site, x, y);
}

static void
scatter_sites (Search *search, int count)
{
  search->n_sites = count;
  for (int i = 0; i < count; i++)
    propose_fresh_start (search, i);
  try_moves (search);
}

static int
other_site (Search *search, int site)
{
  return (site + g_rand_int_range (search->random, 1, search->n_sites)) % search->n_sites;
}

static double
normal_deviate (GRand *random)
{
  double radius = sqrt (-2 * log (1 - g_rand_double (random)));

  return radius * cos (2 * G_PI * g_rand_double (random));
}

/* Mantegna's method. */
static double
levy_deviate (GRand *random, double beta)
{
  double sigma = pow (tgamma (1 + beta) * sin (G_PI * beta / 2) /
          (tgamma ((1 + beta) / 2) * beta * exp2 ((beta - 1) / 2)),
      1 / beta);
  double u = sigma * normal_deviate (random), v = normal_deviate (random);

  return u / pow (fabs (v) + 1e-12, 1 / beta);
}

static void
propose_flights (Search *search)
{
  const AgsSearchParams *params = search->params;
  const double *best = search->best.at;

  for (int i = 0; i < search->n_sites; i++) {
    const double *at = search->sites[i].at;
    double x_step = params->levy_scale * levy_deviate (search->random, params->levy_exponent);
    double y_step = params->levy_scale * levy_deviate (search->random, params->levy_exponent);

    if (at[0] != best[0] || at[1] != best[1])
      propose (search, i, at[0] + x_step * (at[0] - best[0]), at[1] + y_step * (at[1] - best[1]));
  }
}

/* A discovered nest moves along the line between two nests drawn at random. */
static void
propose_escapes (Search *search)
{
  for (int i = 0; i < search->n_sites; i++) {
    if (g_rand_double (search->random) <= search->params->stay_probability)
      continue;

    int first = g_rand_int_range (search->random, 0, search->n_sites);
    const double *p = search->sites[first].at, *q = search->sites[other_site (search, first)].at;
    const double *at = search->sites[i].at;
    double step = g_rand_double (search->random);

    propose (search, i, at[0] + step * (p[0] - q[0]), at[1] + step * (p[1] - q[1]));
  }
}

static void
search_by_cuckoos (Search *search)
{
  scatter_sites (search, search->params->nests);
  for (int round = 0; round < search->params->cuckoo_rounds; round++) {
    propose_flights (search);
    try_moves (search);
    propose_escapes (search);
    try_moves (search);
  }
}

/* One site jumps to the best of each row in turn, so later rows have a bar to clear. */
static void
search_grid (Search *search)
{
  int steps = search->params->grid_steps;

  search->sites[0].fitness = -INFINITY;
  for (int i = 0; i < steps; i++) {
    for (int j = 0; j < steps; j++)
      propose (search, 0, i / (steps - 1.0), j / (steps - 1.0));
    try_moves (search);
  }
}

/* A bee changes one coordinate of its source, toward or away from another source. */
static void
propose_forage (Search *search, int source)
{
  Site to = search->sites[source];
  const Site *other = &search->sites[other_site (search, source)];
  int axis = g_rand_int_range (search->random, 0, 2);

  to.at[axis] += g_rand_double_range (search->random, -1, 1) * (to.at[axis] - other->at[axis]);
  propose (search, source, to.at[0], to.at[1]);
}

static int
draw_source_by_fitness (Search *search)
{
  double total = 0;
  int source = 0;

  for (int i = 0; i < search->n_sites; i++)
    total += search->sites[i].fitness;
  total *= g_rand_double (search->random);
  while (source < search->n_sites - 1 && (total -= search->sites[source].fitness) > 0)
    source++;
  return source;
}

static void
search_by_bees (Search *search)
{
  int n_sources = search->params->food_sources;

  scatter_sites (search, n_sources);
  for (int cycle = 0; cycle < search->params->bee_cycles; cycle++) {
    for (int employed = 0; employed < n_sources; employed++)
      propose_forage (search, employed);
    try_moves (search);
    for (int onlooker = 0; onlooker < n_sources; onlooker++)
      propose_forage (search, draw_source_by_fitness (search));
    try_moves (search);
    for (int scout = 0; scout < n_sources; scout++)
      if (search->sites[scout].failures > n_sources)
        propose_fresh_start (search, scout);
    try_moves (search);
  }
}

double
ags_search_point (AgsContext *context, const AgsSearchParams *params, guint32 seed,
    const AgsSearchSpace *space, double best[2])
{
  static void (*const methods[]) (Search *) = {
    [AGS_SEARCH_CUCKOO] = search_by_cuckoos,
    [AGS_SEARCH_GRID] = search_grid,
    [AGS_SEARCH_BEE] = search_by_bees,
  };
  int capacity = MAX (params->nests, MAX (params->grid_steps, params->food_sources));
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autofree Site *sites = g_new0 (Site, capacity);
  g_autofree Move *moves = g_new (Move, capacity);
  Search search = { context, params, space, random, sites, { .fitness = -INFINITY }, moves };

  methods[params->search](&search);
  map_to_space (&search, &search.best, best);
  return search.best.fitness;
}
