#include "measure/track/track-set.h"

#define DRIFT_RATE 0.3

void
ags_track_set_init (AgsTrackSet *set)
{
  set->tracks = g_array_new (FALSE, FALSE, sizeof (AgsTrack));
  set->counts = g_array_new (FALSE, FALSE, sizeof (AgsClassCount));
}

void
ags_track_set_clear (AgsTrackSet *set)
{
  g_clear_pointer (&set->tracks, g_array_unref);
  g_clear_pointer (&set->counts, g_array_unref);
}

gint64
ags_track_set_count (const AgsTrackSet *set)
{
  gint64 count = 0;

  for (guint i = 0; i < set->counts->len; i++)
    count += g_array_index (set->counts, AgsClassCount, i).count;
  return count;
}

static void
add_to_count (AgsTrackSet *set, const char *class_name, int change)
{
  guint i = 0;

  while (i < set->counts->len &&
      g_array_index (set->counts, AgsClassCount, i).class_name != class_name)
    i++;
  if (i == set->counts->len)
    g_array_append_vals (set->counts, &(AgsClassCount){ class_name }, 1);
  if ((g_array_index (set->counts, AgsClassCount, i).count += change) == 0)
    g_array_remove_index (set->counts, i);
}

static void
report (const AgsTrackFrame *frame, const AgsTrack *track, gboolean ended)
{
  AgsTrackUpdate update = { track->id, track->counted && !track->retired, ended };

  g_array_append_val (frame->updates, update);
}

/* What crosses the view in a few frames has few chances to be seen, and fewer still at the ends of
 * a video. So it needs fewer sightings, but one more for each chance that it missed. */
static int
sightings_needed (const AgsTrackFrame *frame, const AgsTrack *track)
{
  const AgsTrackParams *params = frame->params;
  AgsPoint step = ags_track_step (track, frame->shift);
  double views_a_frame =
      MAX (fabs (step.x) / frame->frame.width, fabs (step.y) / frame->frame.height);

  if (views_a_frame * params->brief_view <= 1)
    return params->min_sightings;
  return (int) MIN (params->min_sightings,
      ceil (params->min_sightings / (views_a_frame * params->brief_view)) + track->misses);
}

static void
count_if_due (AgsTrackSet *set, const AgsTrackFrame *frame, AgsTrack *track)
{
  if (!track->counted && track->sightings >= sightings_needed (frame, track) &&
      (frame->params->line == AGS_LINE_NONE || track->crossed)) {
    track->counted = TRUE;
    add_to_count (set, track->class_vote.label, 1);
    if (track->unseen > 0)
      report (frame, track, FALSE);
  }
}

static void
note_side (const AgsTrackFrame *frame, AgsTrack *track)
{
  AgsPoint centre = ags_sighting_centre (&track->expected);
  double place = frame->params->line == AGS_LINE_HORIZONTAL ? centre.y / frame->frame.height
                                                            : centre.x / frame->frame.width;
  int side = place < frame->params->line_position ? -1 : 1;

  if (!track->first_side)
    track->first_side = side;
  track->crossed |= side != track->first_side;
}

static void
note_class (AgsTrackSet *set, AgsTrack *track, const char *class_name)
{
  const char *before = track->class_vote.label;

  ags_majority_vote (&track->class_vote, class_name);
  if (track->counted && !track->retired && track->class_vote.label != before) {
    add_to_count (set, before, -1);
    add_to_count (set, track->class_vote.label, 1);
  }
}

/* The picture's own shift is measured well, so only the rest of the motion is averaged. */
static void
note_drift (const AgsTrackFrame *frame, AgsTrack *track, const AgsSighting *seen)
{
  AgsPoint centre = ags_sighting_centre (&track->expected);
  AgsPoint error = ags_sighting_offset (&track->expected, seen);
  AgsPoint moved = { centre.x + error.x - frame->travel.x - track->anchor.x,
    centre.y + error.y - frame->travel.y - track->anchor.y };

  if (isnan (frame->seconds) || frame->time <= track->last_seen)
    return;

  double seconds = (double) (frame->time - track->last_seen) / 1e9;
  double rate = MAX (DRIFT_RATE, 1.0 / track->sightings);

  track->drift.x += rate * (moved.x / seconds - track->drift.x);
  track->drift.y += rate * (moved.y / seconds - track->drift.y);
}

/* A newcomer most likely moves as the mean of the tracks that were just seen. */
static AgsTrack
typical_track (const AgsTrackSet *set)
{
  AgsTrack typical = { .parallax = 1, .sightings = 1 };
  int n = 0;

  for (guint t = 0; t < set->tracks->len; t++) {
    const AgsTrack *track = AGS_TRACK (set, t);

    if (track->unseen == 0) {
      n++;
      typical.parallax += (track->parallax - typical.parallax) / n;
      typical.velocity.x += (track->velocity.x - typical.velocity.x) / n;
      typical.velocity.y += (track->velocity.y - typical.velocity.y) / n;
    }
  }
  return typical;
}

/* The frames just before its first sighting in which its centre was already in view. */
static int
earlier_misses (const AgsTrackFrame *frame, AgsTrack track)
{
  AgsPoint step = ags_track_step (&track, frame->shift);
  int misses = 0;

  while (!frame->is_first && misses < frame->params->min_sightings) {
    ags_track_move (&track, (AgsPoint){ -step.x, -step.y });
    if (!ags_track_centre_in (&track, frame->frame))
      break;
    misses++;
  }
  return misses;
}

AgsPoint
ags_track_set_match (
    AgsTrackSet *set, const AgsTrackFrame *frame, AgsMatching *matching, gboolean shift_measured)
{
  for (guint t = 0; t < set->tracks->len; t++)
    ags_track_predict (AGS_TRACK (set, t), frame->shift, frame->frame);
  matching->tracks = (AgsTrack *) set->tracks->data;
  matching->n_tracks = (int) set->tracks->len;
  return ags_match (matching, shift_measured);
}

void
ags_track_set_update (AgsTrackSet *set, const AgsTrackFrame *frame, AgsMatching *matching)
{
  for (int s = 0; s < matching->n_sightings; s++)
    if (matching->track_of[s] >= 0) {
      note_drift (frame, AGS_TRACK (set, matching->track_of[s]), &matching->sightings[s]);
      ags_track_correct (AGS_TRACK (set, matching->track_of[s]), &matching->sightings[s]);
    }

  AgsTrack newcomer = typical_track (set);

  newcomer.from_the_start = frame->is_first;
  newcomer.first_seen = frame->time;
  for (int s = 0; s < matching->n_sightings; s++) {
    if (matching->track_of[s] < 0) {
      newcomer.expected = matching->sightings[s];
      newcomer.id = ++*frame->last_id;
      newcomer.misses = earlier_misses (frame, newcomer);
      matching->track_of[s] = (int) set->tracks->len;
      g_array_append_val (set->tracks, newcomer);
    }

    AgsTrack *track = AGS_TRACK (set, matching->track_of[s]);
    AgsPoint centre = ags_sighting_centre (&track->expected);

    track->anchor = (AgsPoint){ centre.x - frame->travel.x, centre.y - frame->travel.y };
    track->last_seen = frame->time;
    note_class (set, track, matching->sightings[s].class_name);
    note_side (frame, track);
    count_if_due (set, frame, track);
  }
}

static gboolean
is_worth_keeping (const AgsTrackFrame *frame, const AgsTrack *track)
{
  const AgsTrackParams *params = frame->params;
  AgsPoint centre = ags_sighting_centre (&track->expected);
  double across = centre.x / frame->frame.width, down = centre.y / frame->frame.height;

  if (track->sightings < params->min_sightings && !track->counted)
    return track->unseen <= MIN (params->min_sightings, params->patience);
  return track->unseen == 0 ||
      (track->missed_in_view <= params->patience &&
          MAX (fabs (across - 0.5), fabs (down - 0.5)) <= 0.5 + params->memory);
}

static int
compare_freshness (gconstpointer left, gconstpointer right)
{
  const AgsTrack *a = left, *b = right;

  return (a->unseen > b->unseen) - (a->unseen < b->unseen);
}

void
ags_track_set_prune (AgsTrackSet *set, const AgsTrackFrame *frame, guint n_seen)
{
  guint kept = 0;

  for (guint t = 0; t < set->tracks->len; t++) {
    AgsTrack *track = AGS_TRACK (set, t);
    gboolean missed = track->unseen > 0 && ags_track_centre_in (track, frame->frame);

    track->missed_in_view += missed;
    track->misses += missed && track->misses < frame->params->min_sightings;
    /* What was leaving as the video began had no chance to be seen often enough. */
    if (track->from_the_start && track->unseen == 1 && track->missed_in_view == 0) {
      track->sightings = MAX (track->sightings, frame->params->min_sightings);
      count_if_due (set, frame, track);
    }
    if (!is_worth_keeping (frame, track))
      report (frame, track, TRUE);
    else if (kept++ != t)
      *AGS_TRACK (set, kept - 1) = *track;
  }
  g_array_set_size (set->tracks, kept);

  /* Makes room for many frames to come, since sorting is slow. */
  if (kept > n_seen + AGS_MAX_LOST_TRACKS) {
    guint room = n_seen + AGS_MAX_LOST_TRACKS * 3 / 4;

    g_array_sort (set->tracks, compare_freshness);
    for (guint t = room; t < kept; t++)
      report (frame, AGS_TRACK (set, t), TRUE);
    g_array_set_size (set->tracks, room);
  }
}

void
ags_track_set_reset_count (AgsTrackSet *set, const AgsTrackFrame *frame)
{
  guint kept = 0;

  for (guint t = 0; t < set->tracks->len; t++) {
    AgsTrack *track = AGS_TRACK (set, t);
    gboolean in_view = track->unseen == 0 || ags_track_centre_in (track, frame->frame);

    if (track->counted || !in_view)
      report (frame, track, TRUE);
    track->retired = track->counted;
    /* The machine turns, so where the others lie no longer says what they are. */
    if (in_view && kept++ != t)
      *AGS_TRACK (set, kept - 1) = *track;
  }
  g_array_set_size (set->tracks, kept);
  g_array_set_size (set->counts, 0);
}
