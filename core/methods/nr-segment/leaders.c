#include "methods/nr-segment/leaders.h"

#include <string.h>

/* A centre is kept as the sum of its members, so joining it costs only the newcomer's terms. */
typedef struct {
  int count;
  float sums[AGS_MAX_TERMS][AGS_MAX_LEADERS];
  float members[AGS_MAX_LEADERS], totals[AGS_MAX_LEADERS], squares[AGS_MAX_LEADERS];
  float offsets[AGS_MAX_LEADERS], gains[AGS_MAX_LEADERS]; /* distance² = offset - gain × dot */
} Centres;

static int
find_nearest (const Centres *centres, const AgsTerm *terms, int n_terms, float *squared_distance)
{
  float distances[AGS_MAX_LEADERS];
  int count = centres->count;
  gint32 least = G_MAXINT32;

  memcpy (distances, centres->offsets, count * sizeof *distances);
  for (const AgsTerm *term = terms; term < terms + n_terms; term++)
    for (int k = 0; k < count; k++)
      distances[k] -= centres->gains[k] * term->weight * centres->sums[term->term][k];
  /* With the label in its low bits, the nearest is a plain minimum, which vectorises. */
  for (int k = 0; k < count; k++)
    least = MIN (least, (gint32) (distances[k] * (1 << 20)) * AGS_MAX_LEADERS + k);
  *squared_distance = (float) (least >> 8) / (1 << 20);
  return count ? least & (AGS_MAX_LEADERS - 1) : 0;
}

static void
join (Centres *centres, int k, const AgsTerm *terms, int n_terms)
{
  for (const AgsTerm *term = terms; term < terms + n_terms; term++) {
    float *sum = &centres->sums[term->term][k];

    centres->squares[k] += term->weight * (2 * *sum + term->weight);
    centres->totals[k] += term->weight;
    *sum += term->weight;
  }
  centres->members[k]++;
  centres->offsets[k] = 1 + centres->squares[k] / (centres->members[k] * centres->members[k]);
  centres->gains[k] = 2 / centres->members[k];
}

static void
run_round (Centres *centres, const AgsVectors *vectors, float scale, guint8 *labels)
{
  memset (centres, 0, sizeof *centres);
  for (int i = 0; i < vectors->count; i++) {
    const AgsTerm *terms = vectors->terms + vectors->starts[i];
    int n_terms = vectors->starts[i + 1] - vectors->starts[i];
    float distance;

    if (!n_terms)
      continue;

    int k = find_nearest (centres, terms, n_terms, &distance);
    float reach = scale * centres->totals[k];

    /* The radius is the sum of the centre's components over its length. */
    if (!centres->count ||
        (distance * centres->squares[k] > reach * reach && centres->count < AGS_MAX_LEADERS))
      k = centres->count++;
    join (centres, k, terms, n_terms);
    labels[i] = k;
  }
}

/* From each centre to the nearest of the round before, averaged over the vectors. */
static double
movement (const Centres *now, const Centres *before)
{
  double total = 0, members = 1e-9;

  for (int k = 0; k < now->count; k++) {
    AgsTerm terms[AGS_MAX_TERMS];
    int n_terms = 0;
    float distance;

    for (int term = 0; term < AGS_MAX_TERMS; term++)
      if (now->sums[term][k] > 0)
        terms[n_terms++] = (AgsTerm){ term, now->sums[term][k] / now->members[k] };
    find_nearest (before, terms, n_terms, &distance);
    /* A centre is shorter than the unit vector that the distance assumes. */
    total += now->members[k] * sqrtf (MAX (distance + now->offsets[k] - 2, 0));
    members += now->members[k];
  }
  return total / members;
}

int
ags_cluster_by_leaders (AgsContext *context, const AgsVectors *vectors, const AgsNrParams *params,
    guint8 *labels, guint8 of_terms[AGS_MAX_TERMS])
{
  ags_autofree Centres *both = ags_new (context, Centres, 2);
  Centres *centres = both;

  for (int round = 0; round < params->max_rounds; round++) {
    centres = both + round % 2;
    run_round (centres, vectors, (float) pow (params->shrink, round), labels);
    /* While one cluster takes all, its centre stands still without having found anything. */
    if (round > 0 && centres->count > 1 &&
        movement (centres, both + (round + 1) % 2) < params->tolerance)
      break;
  }
  for (int term = 0; term < AGS_MAX_TERMS; term++)
    of_terms[term] = find_nearest (centres, &(AgsTerm){ term, 1 }, 1, &(float){ 0 });
  return MAX (centres->count, 1);
}
