/* Tracks keep moving with the picture while they are hidden or out of view, so an object that
 * comes back is known again. */
#include "measure/track/camera.h"
#include "measure/track/match.h"

#define BLIND_DECAY 0.8

static const AgsChoices line_choices = {
  "AgsCountingLine",
  (const GEnumValue[]){
      { AGS_LINE_NONE, "Count all that come into view", "none" },
      { AGS_LINE_VERTICAL, "Count those that cross a vertical line", "vertical" },
      { AGS_LINE_HORIZONTAL, "Count those that cross a horizontal line", "horizontal" },
      { 0 },
  },
};

static const AgsParam track_params[] = {
  AGS_PARAM_INT (AgsTrackParams, min_sightings, 1, 1000, 3, AGS_ANY,
      "Frames in which an object must be seen before it counts"),
  AGS_PARAM_INT (AgsTrackParams, patience, 0, 100000, 60, AGS_ANY,
      "Analysed frames for which an object in view may be hidden and keep its track"),
  AGS_PARAM_DOUBLE (AgsTrackParams, reach, 0.1, 5, 0.7, AGS_ANY,
      "How far an object may be from where it is expected, in units of its size"),
  AGS_PARAM_DOUBLE (AgsTrackParams, memory, 0, 1000, 8, AGS_ANY,
      "How far out of view an object is remembered, in frame widths or heights"),
  AGS_PARAM_CHOICE (AgsTrackParams, line, &line_choices, AGS_LINE_NONE, AGS_ANY,
      "A line that an object must cross, in either direction, to count"),
  AGS_PARAM_DOUBLE (AgsTrackParams, line_position, 0, 1, 0.5, AGS_ANY,
      "Place of the line, as a fraction of the frame's width or height"),
  { 0 },
};

typedef struct {
  GArray *tracks; /* of AgsTrack */
  AgsCamera camera;
  AgsPoint shift;
  int width, height;
  gint64 last_id, count;
} Tracker;

#define TRACK(tracker, index) (&g_array_index ((tracker)->tracks, AgsTrack, index))

static void
tracker_clear (gpointer data)
{
  Tracker *tracker = data;

  g_clear_pointer (&tracker->tracks, g_array_unref);
  ags_camera_clear (&tracker->camera);
}

static void
fit_frame_size (Tracker *tracker, int width, int height)
{
  if (!tracker->tracks)
    tracker->tracks = g_array_new (FALSE, FALSE, sizeof (AgsTrack));
  if (width == tracker->width && height == tracker->height)
    return;
  for (guint t = 0; t < tracker->tracks->len; t++)
    ags_track_scale (
        TRACK (tracker, t), (double) width / tracker->width, (double) height / tracker->height);
  ags_camera_clear (&tracker->camera);
  tracker->width = width;
  tracker->height = height;
}

/* A newcomer most likely moves as the mean of the tracks that were just seen. */
static AgsTrack
typical_track (const Tracker *tracker)
{
  AgsTrack typical = { .parallax = 1, .sightings = 1 };
  int n = 0;

  for (guint t = 0; t < tracker->tracks->len; t++) {
    const AgsTrack *track = TRACK (tracker, t);

    if (track->unseen == 0) {
      n++;
      typical.parallax += (track->parallax - typical.parallax) / n;
      typical.velocity.x += (track->velocity.x - typical.velocity.x) / n;
      typical.velocity.y += (track->velocity.y - typical.velocity.y) / n;
    }
  }
  return typical;
}

static void
count_if_due (Tracker *tracker, const AgsTrackParams *params, AgsTrack *track)
{
  double place = params->line == AGS_LINE_HORIZONTAL
      ? ags_span_centre (track->expected.y) / tracker->height
      : ags_span_centre (track->expected.x) / tracker->width;
  int side = place < params->line_position ? -1 : 1;

  if (!track->first_side)
    track->first_side = side;
  track->crossed |= side != track->first_side;
  if (!track->counted && track->sightings >= params->min_sightings &&
      (params->line == AGS_LINE_NONE || track->crossed)) {
    track->counted = TRUE;
    tracker->count++;
  }
}

static gboolean
is_worth_keeping (const Tracker *tracker, const AgsTrackParams *params, const AgsTrack *track)
{
  double across = ags_span_centre (track->expected.x) / tracker->width;
  double down = ags_span_centre (track->expected.y) / tracker->height;

  if (track->sightings < params->min_sightings)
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

static void
forget_lost_tracks (Tracker *tracker, const AgsTrackParams *params, guint n_seen)
{
  AgsRect frame = { 0, 0, tracker->width, tracker->height };
  guint kept = 0;

  for (guint t = 0; t < tracker->tracks->len; t++) {
    AgsTrack *track = TRACK (tracker, t);

    track->missed_in_view += track->unseen > 0 && ags_track_centre_in (track, frame);
    /* What was leaving as the video began had no chance to be seen often enough. */
    if (track->from_the_start && track->unseen == 1 && track->missed_in_view == 0) {
      track->sightings = MAX (track->sightings, params->min_sightings);
      count_if_due (tracker, params, track);
    }
    if (is_worth_keeping (tracker, params, track) && kept++ != t)
      *TRACK (tracker, kept - 1) = *track;
  }
  g_array_set_size (tracker->tracks, kept);

  /* Makes room for many frames to come, since sorting is slow. */
  if (kept > n_seen + AGS_MAX_LOST_TRACKS) {
    g_array_sort (tracker->tracks, compare_freshness);
    g_array_set_size (tracker->tracks, n_seen + AGS_MAX_LOST_TRACKS * 3 / 4);
  }
}

static void
follow (Tracker *tracker, const AgsJob *job, AgsMatching *matching)
{
  AgsRect whole = { 0, 0, tracker->width, tracker->height };
  AgsFrame frame = ags_frame_view (job->frame, whole);
  gboolean measured = ags_camera_follow (&tracker->camera, job->context, &frame, &tracker->shift);

  /* With nothing at all to go by, a guess at the shift must not carry the tracks away. */
  if (!measured && matching->n_sightings == 0)
    tracker->shift = (AgsPoint){ BLIND_DECAY * tracker->shift.x, BLIND_DECAY * tracker->shift.y };
  for (guint t = 0; t < tracker->tracks->len; t++)
    ags_track_predict (TRACK (tracker, t), tracker->shift, whole);
  matching->tracks = (AgsTrack *) tracker->tracks->data;
  matching->n_tracks = tracker->tracks->len;

  AgsPoint correction = ags_match (matching, measured);

  tracker->shift.x += correction.x;
  tracker->shift.y += correction.y;
  for (int s = 0; s < matching->n_sightings; s++)
    if (matching->track_of[s] >= 0)
      ags_track_correct (TRACK (tracker, matching->track_of[s]), &matching->sightings[s]);
}

static void
track_regions (const AgsJob *job)
{
  Tracker *tracker = job->state;
  AgsFindings *findings = ags_findings_copy (job->analysis->findings);
  AgsRegion *regions = (AgsRegion *) findings->regions->data;
  int n = findings->regions->len;
  ags_autofree AgsSighting *sightings = ags_new (job->context, AgsSighting, n);
  ags_autofree int *track_of = ags_new (job->context, int, n);
  gboolean starting = !tracker->tracks;

  for (int s = 0; s < n; s++)
    sightings[s] = ags_sighting_of (&regions[s], job->analysis->area);
  fit_frame_size (tracker, job->analysis->frame_width, job->analysis->frame_height);
  follow (tracker, job,
      &(AgsMatching){ job->params, .sightings = sightings, .n_sightings = n, track_of });

  AgsTrack newcomer = typical_track (tracker);

  newcomer.from_the_start = starting;
  for (int s = 0; s < n; s++) {
    if (track_of[s] < 0) {
      newcomer.expected = sightings[s];
      newcomer.id = ++tracker->last_id;
      newcomer.first_seen = job->time;
      track_of[s] = tracker->tracks->len;
      g_array_append_val (tracker->tracks, newcomer);
    }
    regions[s].track = TRACK (tracker, track_of[s])->id;
    regions[s].first_seen = TRACK (tracker, track_of[s])->first_seen;
    count_if_due (tracker, job->params, TRACK (tracker, track_of[s]));
  }
  forget_lost_tracks (tracker, job->params, n);
  findings->count = tracker->count;
  ags_analysis_take_findings (job->analysis, findings);
}

const AgsStage ags_track_stage = {
  .name = "seg-track",
  .title = "Region tracker",
  .description = "Gives each region an id that lasts while the camera moves, and counts them",
  .example = "seg-testsrc scene=apples truth=true num-buffers=30 ! seg-regions ! seg-track "
             "! seg-export ! fdsink",
  .needs = AGS_PART_FINDINGS,
  .takes_grey = TRUE,
  .reports = TRUE,
  .continuous = TRUE,
  .params = track_params,
  .params_size = sizeof (AgsTrackParams),
  .state_size = sizeof (Tracker),
  .clear_state = tracker_clear,
  .run = track_regions,
};
