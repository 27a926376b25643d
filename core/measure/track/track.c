#include "measure/track/track.h"

#include <math.h>

#define LEARNING_RATE 0.3
/* A picture that slides by less than this part of an object's size says little of parallax. */
#define TELLING_SHIFT 0.1
#define MIN_PARALLAX 0.25
#define MAX_PARALLAX 3.0
#define DOUBT_PER_PIXEL_SLID 0.05
#define DOUBT_PER_PIXEL_MOVED 0.5
/* Per unseen frame: without it, noise in the velocity would carry a hidden object away. */
#define VELOCITY_DECAY 0.95

AgsSighting
ags_sighting_of (AgsRect box, const char *class_name, AgsRect view)
{
  int right = box.x + box.width, bottom = box.y + box.height;

  return (AgsSighting){
    { box.x, right, box.x <= view.x, right >= view.x + view.width },
    { box.y, bottom, box.y <= view.y, bottom >= view.y + view.height },
    class_name,
  };
}

static double
span_offset (AgsSpan expected, AgsSpan seen)
{
  gboolean low_open = expected.low_open || seen.low_open;
  gboolean high_open = expected.high_open || seen.high_open;

  if (low_open == high_open)
    return ags_span_centre (seen) - ags_span_centre (expected);
  return low_open ? seen.high - expected.high : seen.low - expected.low;
}

AgsPoint
ags_sighting_offset (const AgsSighting *expected, const AgsSighting *seen)
{
  return (AgsPoint){ span_offset (expected->x, seen->x), span_offset (expected->y, seen->y) };
}

static gboolean
is_open (AgsSpan span)
{
  return span.low_open || span.high_open;
}

static double
span_mismatch (AgsSpan a, AgsSpan b)
{
  AgsSpan shorter = ags_span_length (a) < ags_span_length (b) ? a : b;

  if (is_open (shorter))
    return 0;
  return 1 - ags_span_length (shorter) / MAX (ags_span_length (a), ags_span_length (b));
}

double
ags_sighting_mismatch (const AgsSighting *a, const AgsSighting *b)
{
  return (span_mismatch (a->x, b->x) + span_mismatch (a->y, b->y)) / 2;
}

gboolean
ags_track_centre_in (const AgsTrack *track, AgsRect view)
{
  double x = ags_span_centre (track->expected.x) - view.x;
  double y = ags_span_centre (track->expected.y) - view.y;

  return x >= 0 && x < view.width && y >= 0 && y < view.height;
}

static void
map_span (AgsSpan *span, double scale, double offset)
{
  span->low = span->low * scale + offset;
  span->high = span->high * scale + offset;
}

void
ags_track_move (AgsTrack *track, AgsPoint by)
{
  map_span (&track->expected.x, 1, by.x);
  map_span (&track->expected.y, 1, by.y);
}

void
ags_track_scale (AgsTrack *track, double x_scale, double y_scale)
{
  map_span (&track->expected.x, x_scale, 0);
  map_span (&track->expected.y, y_scale, 0);
  track->velocity = (AgsPoint){ track->velocity.x * x_scale, track->velocity.y * y_scale };
  track->anchor = (AgsPoint){ track->anchor.x * x_scale, track->anchor.y * y_scale };
  track->drift = (AgsPoint){ track->drift.x * x_scale, track->drift.y * y_scale };
}

static double
length_of (AgsPoint vector)
{
  return sqrt (vector.x * vector.x + vector.y * vector.y);
}

AgsPoint
ags_track_step (const AgsTrack *track, AgsPoint shift)
{
  return (AgsPoint){ track->parallax * shift.x + track->velocity.x,
    track->parallax * shift.y + track->velocity.y };
}

void
ags_track_predict (AgsTrack *track, AgsPoint shift, AgsRect view)
{
  AgsPoint *velocity = &track->velocity;

  if (track->unseen++ > 0) {
    double decay = ags_track_centre_in (track, view) ? VELOCITY_DECAY : 0;

    *velocity = (AgsPoint){ velocity->x * decay, velocity->y * decay };
  }
  ags_track_move (track, ags_track_step (track, shift));
  track->unseen_shift.x += shift.x;
  track->unseen_shift.y += shift.y;
  track->doubt +=
      DOUBT_PER_PIXEL_SLID * length_of (shift) + DOUBT_PER_PIXEL_MOVED * length_of (*velocity);
}

/* What the view cuts off is remembered from earlier. */
static void
correct_span (AgsSpan *expected, AgsSpan seen, double offset)
{
  map_span (expected, 1, offset);
  expected->low = seen.low_open ? MIN (expected->low, seen.low) : seen.low;
  expected->high = seen.high_open ? MAX (expected->high, seen.high) : seen.high;
  expected->low_open &= seen.low_open;
  expected->high_open &= seen.high_open;
}

/* A step of normalised least mean squares, which blames parallax for the error along a large
 * shift, and the velocity for the rest. */
static void
learn_motion (AgsTrack *track, AgsPoint error, double rate)
{
  AgsPoint shift = track->unseen_shift;
  double telling = TELLING_SHIFT * ags_sighting_size (&track->expected) * track->unseen;
  double parallax = track->parallax +
      rate * (error.x * shift.x + error.y * shift.y) /
          (shift.x * shift.x + shift.y * shift.y + telling * telling);

  parallax = CLAMP (parallax, MIN_PARALLAX, MAX_PARALLAX);
  track->velocity.x += (rate * error.x - (parallax - track->parallax) * shift.x) / track->unseen;
  track->velocity.y += (rate * error.y - (parallax - track->parallax) * shift.y) / track->unseen;
  track->parallax = parallax;
}

void
ags_track_correct (AgsTrack *track, const AgsSighting *seen)
{
  AgsPoint error = ags_sighting_offset (&track->expected, seen);
  /* A box that changes shape is being covered or uncovered, which moves its centre too. */
  double trust = MAX (1 - 4 * ags_sighting_mismatch (&track->expected, seen), 0);

  learn_motion (track, error, trust * MAX (LEARNING_RATE, 1.0 / (track->sightings + 0.5)));
  correct_span (&track->expected.x, seen->x, error.x);
  correct_span (&track->expected.y, seen->y, error.y);
  track->expected.class_name = seen->class_name;
  track->sightings += track->sightings < G_MAXINT;
  track->unseen = track->missed_in_view = 0;
  track->unseen_shift = (AgsPoint){ 0, 0 };
  track->doubt = 0;
}
