/* Pairs a frame's sightings with the tracks. */
#pragma once

#include "measure/track/track.h"

#include <agriseg/track.h>

typedef struct {
  const AgsTrackParams *params;
  AgsTrack *tracks;
  const AgsSighting *sightings;
  int n_tracks, n_sightings;
  int *track_of; /* for each sighting: an index, or -1 */
} AgsMatching;

/* Fills track_of. Where the sightings agree that all the tracks are off by one amount, it moves
 * them, and returns that amount. With @shift_measured, it takes more to convince it. */
G_GNUC_INTERNAL AgsPoint ags_match (AgsMatching *matching, gboolean shift_measured);
