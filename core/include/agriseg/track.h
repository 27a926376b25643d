/* Follows regions and leaves from frame to frame, and counts each object once. */
#pragma once

#include <agriseg/stage.h>

G_BEGIN_DECLS

typedef enum {
  AGS_LINE_NONE,
  AGS_LINE_VERTICAL,
  AGS_LINE_HORIZONTAL,
} AgsCountingLine;

/* Beyond this many, the tracks unseen for longest are forgotten. */
#define AGS_MAX_LOST_TRACKS 4096

typedef struct {
  int min_sightings, patience;
  double reach, memory;
  AgsCountingLine line;
  double line_position;
  int brief_view;
} AgsTrackParams;

/* Sets the track of each region and leaf, and the findings' counts. Give it the same state for
 * every frame. */
extern const AgsStage ags_track_stage;

/* Makes the counts in the stage's @state start again from 0, with the next frame. Every counted
 * track is reported as ended then; what is still in view keeps its number, and is not counted
 * again. */
void ags_track_reset_count (gpointer state);

G_END_DECLS
