/* The tracks of one kind of thing, regions or leaves, and their count. */
#pragma once

#include "measure/track/match.h"

/* Zeroed at first. */
typedef struct {
  GArray *tracks; /* of AgsTrack */
  GArray *counts; /* of AgsClassCount */
} AgsTrackSet;

/* What a set needs to know of the frame. */
typedef struct {
  const AgsTrackParams *params;
  AgsRect frame;
  AgsPoint shift; /* of the picture, since the last frame */
  AgsPoint travel; /* the sum of all shifts */
  guint64 time;
  double seconds; /* since the last frame; NAN if unknown */
  gboolean is_first;
  gint64 *last_id;
  GArray *updates; /* of AgsTrackUpdate, to append to */
} AgsTrackFrame;

#define AGS_TRACK(set, index) (&g_array_index ((set)->tracks, AgsTrack, index))

G_GNUC_INTERNAL void ags_track_set_init (AgsTrackSet *set);
G_GNUC_INTERNAL void ags_track_set_clear (AgsTrackSet *set);

G_GNUC_INTERNAL gint64 ags_track_set_count (const AgsTrackSet *set);

/* Moves the tracks on, and pairs them with the sightings. Returns what ags_match () does. */
G_GNUC_INTERNAL AgsPoint ags_track_set_match (
    AgsTrackSet *set, const AgsTrackFrame *frame, AgsMatching *matching, gboolean shift_measured);

/* Learns from the pairs, and starts a track for each sighting without one. */
G_GNUC_INTERNAL void ags_track_set_update (
    AgsTrackSet *set, const AgsTrackFrame *frame, AgsMatching *matching);

/* Drops the tracks that are lost, after which a matching's indices no longer hold. */
G_GNUC_INTERNAL void ags_track_set_prune (
    AgsTrackSet *set, const AgsTrackFrame *frame, guint n_seen);

/* See ags_track_reset_count (). */
G_GNUC_INTERNAL void ags_track_set_reset_count (AgsTrackSet *set, const AgsTrackFrame *frame);
