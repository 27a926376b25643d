/* Tracks keep moving with the picture while they are hidden or out of view, so an object that
 * comes back is known again. */
#include "measure/track/camera.h"
#include "measure/track/track-set.h"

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
  AGS_PARAM_INT (AgsTrackParams, brief_view, 0, 1000, 15, AGS_ANY,
      "What crosses the view in fewer frames than this counts with proportionally fewer sightings"),
  { 0 },
};

typedef struct {
  AgsTrackSet regions, leaves;
  AgsCamera camera;
  AgsPoint shift, travel;
  int width, height;
  gint64 last_id;
  guint64 last_time;
  gboolean resets_count;
} Tracker;

static void
tracker_clear (gpointer data)
{
  Tracker *tracker = data;

  ags_track_set_clear (&tracker->regions);
  ags_track_set_clear (&tracker->leaves);
  ags_camera_clear (&tracker->camera);
}

void
ags_track_reset_count (gpointer state)
{
  ((Tracker *) state)->resets_count = TRUE;
}

static void
scale_tracks (AgsTrackSet *set, double x_scale, double y_scale)
{
  for (guint t = 0; t < set->tracks->len; t++)
    ags_track_scale (AGS_TRACK (set, t), x_scale, y_scale);
}

static void
fit_frame_size (Tracker *tracker, int width, int height)
{
  if (!tracker->regions.tracks) {
    ags_track_set_init (&tracker->regions);
    ags_track_set_init (&tracker->leaves);
  } else if (width != tracker->width || height != tracker->height) {
    double x_scale = (double) width / tracker->width, y_scale = (double) height / tracker->height;

    scale_tracks (&tracker->regions, x_scale, y_scale);
    scale_tracks (&tracker->leaves, x_scale, y_scale);
    tracker->travel = (AgsPoint){ tracker->travel.x * x_scale, tracker->travel.y * y_scale };
    ags_camera_clear (&tracker->camera);
  }
  tracker->width = width;
  tracker->height = height;
}

static AgsTrackFrame
begin_frame (Tracker *tracker, const AgsJob *job, AgsFindings *findings)
{
  AgsTrackFrame frame = {
    .params = job->params,
    .frame = { 0, 0, job->analysis->frame_width, job->analysis->frame_height },
    .time = job->time,
    .seconds = NAN,
    .is_first = !tracker->regions.tracks,
    .last_id = &tracker->last_id,
    .updates = g_array_set_size (findings->track_updates, 0),
  };

  if (!frame.is_first && job->time != G_MAXUINT64 && job->time > tracker->last_time)
    frame.seconds = (double) (job->time - tracker->last_time) / 1e9;
  tracker->last_time = job->time;
  fit_frame_size (tracker, frame.frame.width, frame.frame.height);
  if (tracker->resets_count) {
    ags_track_set_reset_count (&tracker->regions, &frame);
    ags_track_set_reset_count (&tracker->leaves, &frame);
    tracker->resets_count = FALSE;
  }
  return frame;
}

/* Finds the picture's shift, and pairs the sightings with the tracks. */
static void
follow (Tracker *tracker, const AgsJob *job, AgsTrackFrame *frame, AgsMatching *regions,
    AgsMatching *leaves)
{
  AgsFrame pixels = ags_frame_view (job->frame, frame->frame);
  gboolean measured = ags_camera_follow (&tracker->camera, job->context, &pixels, &tracker->shift);

  /* With nothing at all to go by, a guess at the shift must not carry the tracks away. */
  if (!measured && regions->n_sightings + leaves->n_sightings == 0)
    tracker->shift = (AgsPoint){ BLIND_DECAY * tracker->shift.x, BLIND_DECAY * tracker->shift.y };
  frame->shift = tracker->shift;

  AgsPoint by_regions = ags_track_set_match (&tracker->regions, frame, regions, measured);

  frame->shift = (AgsPoint){ frame->shift.x + by_regions.x, frame->shift.y + by_regions.y };

  AgsPoint by_leaves = ags_track_set_match (&tracker->leaves, frame, leaves, measured);

  if (regions->n_sightings == 0)
    frame->shift = (AgsPoint){ frame->shift.x + by_leaves.x, frame->shift.y + by_leaves.y };
  tracker->shift = frame->shift;
  frame->travel = tracker->travel =
      (AgsPoint){ tracker->travel.x + frame->shift.x, tracker->travel.y + frame->shift.y };
}

static void
label_region (const AgsTrackFrame *frame, const AgsTrack *track, AgsRegion *region)
{
  region->track = track->id;
  region->first_seen = track->first_seen;
  region->confirmed = track->sightings >= frame->params->min_sightings;
  region->counted = track->counted && !track->retired;
  if (track->sightings > 1)
    region->velocity = (AgsPoint){ frame->shift.x / frame->seconds + track->drift.x,
      frame->shift.y / frame->seconds + track->drift.y };
}

static void
label_leaf (const AgsTrackFrame *frame, const AgsTrack *track, AgsLeaf *leaf)
{
  leaf->track = track->id;
  leaf->confirmed = track->sightings >= frame->params->min_sightings;
  leaf->counted = track->counted && !track->retired;
}

static void
track_findings (const AgsJob *job)
{
  Tracker *tracker = job->state;
  AgsFindings *findings = ags_findings_copy (job->analysis->findings);
  AgsRegion *regions = (AgsRegion *) findings->regions->data;
  AgsLeaf *leaves = (AgsLeaf *) findings->leaves->data;
  int n_regions = (int) findings->regions->len, n_leaves = (int) findings->leaves->len;
  ags_autofree AgsSighting *seen = ags_new (job->context, AgsSighting, n_regions + n_leaves);
  ags_autofree int *track_of = ags_new (job->context, int, n_regions + n_leaves);
  AgsMatching of_regions = { job->params, .sightings = seen, .n_sightings = n_regions, track_of };
  AgsMatching of_leaves = { job->params, .sightings = seen + n_regions, .n_sightings = n_leaves,
    track_of + n_regions };
  AgsTrackFrame frame = begin_frame (tracker, job, findings);

  for (int i = 0; i < n_regions; i++)
    seen[i] = ags_sighting_of (regions[i].box, regions[i].class_name, job->analysis->area);
  for (int i = 0; i < n_leaves; i++)
    seen[n_regions + i] = ags_sighting_of (leaves[i].box, NULL, job->analysis->area);
  follow (tracker, job, &frame, &of_regions, &of_leaves);

  ags_track_set_update (&tracker->regions, &frame, &of_regions);
  for (int i = 0; i < n_regions; i++)
    label_region (&frame, AGS_TRACK (&tracker->regions, of_regions.track_of[i]), &regions[i]);
  ags_track_set_prune (&tracker->regions, &frame, n_regions);

  ags_track_set_update (&tracker->leaves, &frame, &of_leaves);
  for (int i = 0; i < n_leaves; i++)
    label_leaf (&frame, AGS_TRACK (&tracker->leaves, of_leaves.track_of[i]), &leaves[i]);
  ags_track_set_prune (&tracker->leaves, &frame, n_leaves);

  findings->count = ags_track_set_count (&tracker->regions);
  findings->counted_leaves = ags_track_set_count (&tracker->leaves);
  g_array_append_vals (g_array_set_size (findings->counts, 0), tracker->regions.counts->data,
      tracker->regions.counts->len);
  ags_analysis_take_findings (job->analysis, findings);
}

const AgsStage ags_track_stage = {
  .name = "seg-track",
  .title = "Region tracker",
  .description =
      "Gives each region and leaf an id that lasts while the camera moves, and counts them",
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
  .run = track_findings,
};
