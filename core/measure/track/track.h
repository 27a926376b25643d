/* One object's place and motion. It moves by a multiple of the picture's shift, which is over 1
 * for what is nearer than the rest of the scene, plus a velocity of its own. */
#pragma once

#include "measure/track/majority.h"

#include <agriseg/findings.h>

/* A box along one axis. An end is open where the edge of the view cut it. */
typedef struct {
  double low, high;
  gboolean low_open, high_open;
} AgsSpan;

typedef struct {
  AgsSpan x, y;
  const char *class_name;
} AgsSighting;

typedef struct {
  AgsSighting expected;
  double parallax;
  AgsPoint velocity;
  AgsPoint unseen_shift; /* of the picture, since the last sighting */
  double doubt; /* pixels by which it may have strayed since then */
  gint64 id, unseen;
  guint64 first_seen;
  int sightings, missed_in_view;
  int first_side; /* of the counting line: -1 or 1 */
  gboolean from_the_start, crossed, counted;
  gboolean retired; /* it belongs to a count that has been reset */
  int misses; /* frames in which it was in view and not found, until it is counted */
  AgsMajority class_vote;

  /* For the velocity, at the last sighting: the time, and the centre less the picture's travel. */
  guint64 last_seen;
  AgsPoint anchor;
  AgsPoint drift; /* the anchor's mean velocity, in pixels a second */
} AgsTrack;

G_GNUC_INTERNAL AgsSighting ags_sighting_of (AgsRect box, const char *class_name, AgsRect view);

static inline double
ags_span_length (AgsSpan span)
{
  return span.high - span.low;
}

static inline double
ags_span_centre (AgsSpan span)
{
  return (span.low + span.high) / 2;
}

static inline AgsPoint
ags_sighting_centre (const AgsSighting *sighting)
{
  return (AgsPoint){ ags_span_centre (sighting->x), ags_span_centre (sighting->y) };
}

static inline double
ags_sighting_size (const AgsSighting *sighting)
{
  return MAX (ags_span_length (sighting->x), ags_span_length (sighting->y));
}

/* How far @seen lies from @expected, going by the ends that both really have. */
G_GNUC_INTERNAL AgsPoint ags_sighting_offset (const AgsSighting *expected, const AgsSighting *seen);

/* 0 for the same width and height, towards 1 as they differ. */
G_GNUC_INTERNAL double ags_sighting_mismatch (const AgsSighting *a, const AgsSighting *b);

G_GNUC_INTERNAL gboolean ags_track_centre_in (const AgsTrack *track, AgsRect view);
G_GNUC_INTERNAL void ags_track_move (AgsTrack *track, AgsPoint by);
G_GNUC_INTERNAL void ags_track_scale (AgsTrack *track, double x_scale, double y_scale);

/* How far it moves in a frame in which the picture slides by @shift. */
G_GNUC_INTERNAL AgsPoint ags_track_step (const AgsTrack *track, AgsPoint shift);

/* Advances one frame, in which the picture slid by @shift. */
G_GNUC_INTERNAL void ags_track_predict (AgsTrack *track, AgsPoint shift, AgsRect view);

/* Learns from where it really is. */
G_GNUC_INTERNAL void ags_track_correct (AgsTrack *track, const AgsSighting *seen);
