#include "measure/track/match.h"

#include <math.h>
#include <stdlib.h>

/* Costs are distances, in units of the object's size, plus these. */
#define MISMATCH_COST 0.5
#define OTHER_CLASS_COST 0.3
#define UNSEEN_COST 0.1
#define UNCONFIRMED_COST 0.15

/* Both in units of a track's size. */
#define MAX_DOUBT 0.75
#define MAX_GROWTH 3.0

#define VOTER_MISMATCH 0.2
#define VOTE_TOLERANCE 0.35

enum {
  MAX_VOTING_TRACKS = 16,
  MAX_VOTING_SIGHTINGS = 32,
};

/* Sorted by key; equal keys keep the order of their indices. */
typedef struct {
  double key;
  int first, second;
} Entry;

static int
compare_entries (gconstpointer left, gconstpointer right)
{
  const Entry *a = left, *b = right;

  if (a->key != b->key)
    return a->key < b->key ? -1 : 1;
  return a->first != b->first ? a->first - b->first : a->second - b->second;
}

static GArray *
new_entries (void)
{
  return g_array_new (FALSE, FALSE, sizeof (Entry));
}

static void
add_entry (GArray *entries, double key, int first, int second)
{
  g_array_append_vals (entries, &(Entry){ key, first, second }, 1);
}

#define ENTRY(entries, index) (&g_array_index (entries, Entry, index))

static guint
first_from (const GArray *sorted, double key)
{
  guint low = 0, high = sorted->len;

  while (low < high) {
    guint middle = (low + high) / 2;

    if (ENTRY (sorted, middle)->key < key)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* NAN if the sighting is out of the track's reach. */
static double
cost_of (const AgsTrackParams *params, const AgsTrack *track, const AgsSighting *seen)
{
  double own_size = ags_sighting_size (&track->expected);
  double size = CLAMP (ags_sighting_size (seen), own_size, MAX_GROWTH * own_size);
  AgsPoint offset = ags_sighting_offset (&track->expected, seen);
  double distance = sqrt (offset.x * offset.x + offset.y * offset.y) / size;

  if (distance > params->reach + MIN (track->doubt / size, MAX_DOUBT))
    return NAN;
  return distance + MISMATCH_COST * ags_sighting_mismatch (&track->expected, seen) +
      OTHER_CLASS_COST * (seen->class_name != track->expected.class_name) +
      UNSEEN_COST * (track->unseen > 1) +
      UNCONFIRMED_COST * (track->sightings < params->min_sightings);
}

static GArray *
find_candidates (const AgsMatching *matching, const GArray *by_x)
{
  GArray *candidates = new_entries ();

  for (int t = 0; t < matching->n_tracks; t++) {
    const AgsTrack *track = &matching->tracks[t];
    double x = ags_span_centre (track->expected.x), y = ags_span_centre (track->expected.y);
    double window =
        MAX_GROWTH * ags_sighting_size (&track->expected) * (matching->params->reach + MAX_DOUBT);

    for (guint i = first_from (by_x, x - window); i < by_x->len; i++) {
      const Entry *entry = ENTRY (by_x, i);
      const AgsSighting *seen = &matching->sightings[entry->first];

      if (entry->key > x + window)
        break;
      if (fabs (ags_span_centre (seen->y) - y) > window)
        continue;

      double cost = cost_of (matching->params, track, seen);

      if (!isnan (cost))
        add_entry (candidates, cost, t, entry->first);
    }
  }
  return candidates;
}

/* Takes the cheapest pairs first. */
static void
assign (AgsMatching *matching, const GArray *by_x)
{
  g_autoptr (GArray) candidates = find_candidates (matching, by_x);
  g_autofree gboolean *taken = g_new0 (gboolean, matching->n_tracks);

  for (int s = 0; s < matching->n_sightings; s++)
    matching->track_of[s] = -1;
  g_array_sort (candidates, compare_entries);
  for (guint i = 0; i < candidates->len; i++) {
    const Entry *pair = ENTRY (candidates, i);

    if (!taken[pair->first] && matching->track_of[pair->second] < 0) {
      taken[pair->first] = TRUE;
      matching->track_of[pair->second] = pair->first;
    }
  }
}

static GArray *
keep_first (GArray *entries, guint count)
{
  g_array_sort (entries, compare_entries);
  return g_array_set_size (entries, MIN (entries->len, count));
}

typedef struct {
  AgsPoint offset;
  double tolerance;
  int track;
} Vote;

/* Each pairing of a large, fresh track with a sighting of its shape votes for their offset. */
static GArray *
collect_votes (const AgsMatching *matching)
{
  g_autoptr (GArray) tracks = new_entries (), sightings = new_entries ();
  GArray *votes = g_array_new (FALSE, FALSE, sizeof (Vote));

  for (int t = 0; t < matching->n_tracks; t++)
    if (matching->tracks[t].unseen == 1)
      add_entry (tracks, -ags_sighting_size (&matching->tracks[t].expected), t, 0);
  for (int s = 0; s < matching->n_sightings; s++)
    add_entry (sightings, -ags_sighting_size (&matching->sightings[s]), s, 0);
  keep_first (tracks, MAX_VOTING_TRACKS);
  keep_first (sightings, MAX_VOTING_SIGHTINGS);

  for (guint t = 0; t < tracks->len; t++) {
    const AgsSighting *expected = &matching->tracks[ENTRY (tracks, t)->first].expected;

    for (guint s = 0; s < sightings->len; s++) {
      const AgsSighting *seen = &matching->sightings[ENTRY (sightings, s)->first];
      Vote vote = { ags_sighting_offset (expected, seen),
        VOTE_TOLERANCE * ags_sighting_size (expected), t };

      if (ags_sighting_mismatch (expected, seen) < VOTER_MISMATCH)
        g_array_append_val (votes, vote);
    }
  }
  return votes;
}

/* The number of tracks that agree with @offset, and in *@mean what they say. */
static int
count_support (const GArray *votes, AgsPoint offset, AgsPoint *mean)
{
  AgsPoint sum = { 0, 0 };
  int support = 0, last_track = -1;

  for (guint i = 0; i < votes->len; i++) {
    const Vote *vote = &g_array_index (votes, Vote, i);

    if (vote->track != last_track && fabs (vote->offset.x - offset.x) < vote->tolerance &&
        fabs (vote->offset.y - offset.y) < vote->tolerance) {
      last_track = vote->track;
      support++;
      sum = (AgsPoint){ sum.x + vote->offset.x, sum.y + vote->offset.y };
    }
  }
  *mean = support ? (AgsPoint){ sum.x / support, sum.y / support } : offset;
  return support;
}

/* An offset needs @quorum tracks, and @lead more than agree with no offset at all. */
static AgsPoint
elect_offset (const AgsMatching *matching, int quorum, int lead)
{
  g_autoptr (GArray) votes = collect_votes (matching);
  AgsPoint best = { 0, 0 }, mean;
  int needed = count_support (votes, best, &mean) + lead, best_support = 0;

  for (guint i = 0; i < votes->len; i++) {
    int support = count_support (votes, g_array_index (votes, Vote, i).offset, &mean);

    if (support >= MAX (MAX (needed, quorum), best_support) &&
        (support > best_support || hypot (mean.x, mean.y) < hypot (best.x, best.y))) {
      best_support = support;
      best = mean;
    }
  }
  return best;
}

/* The mean offset of the fresh tracks that were paired, and whether most are. */
static gboolean
mostly_paired (const AgsMatching *matching, AgsPoint *mean)
{
  AgsPoint sum = { 0, 0 };
  int fresh = 0, paired = 0;

  for (int t = 0; t < matching->n_tracks; t++)
    fresh += matching->tracks[t].unseen == 1;
  for (int s = 0; s < matching->n_sightings; s++) {
    int t = matching->track_of[s];

    if (t >= 0 && matching->tracks[t].unseen == 1) {
      AgsPoint offset =
          ags_sighting_offset (&matching->tracks[t].expected, &matching->sightings[s]);

      sum = (AgsPoint){ sum.x + offset.x, sum.y + offset.y };
      paired++;
    }
  }
  *mean = paired ? (AgsPoint){ sum.x / paired, sum.y / paired } : sum;
  return 3 * paired >= 2 * MIN (fresh, matching->n_sightings);
}

AgsPoint
ags_match (AgsMatching *matching, gboolean shift_measured)
{
  g_autoptr (GArray) by_x = new_entries ();
  AgsPoint offset;

  for (int s = 0; s < matching->n_sightings; s++)
    add_entry (by_x, ags_span_centre (matching->sightings[s].x), s, 0);
  g_array_sort (by_x, compare_entries);
  assign (matching, by_x);

  if (!mostly_paired (matching, &offset))
    offset = shift_measured ? elect_offset (matching, 3, 2) : elect_offset (matching, 2, 1);
  else if (shift_measured)
    offset = (AgsPoint){ 0, 0 };
  if (offset.x != 0 || offset.y != 0) {
    for (int t = 0; t < matching->n_tracks; t++)
      ags_track_move (&matching->tracks[t], offset);
    assign (matching, by_x);
  }
  return offset;
}
