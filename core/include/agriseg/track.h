/* Along a video: follows and counts objects, places them in space from a depth picture, gathers
 * one answer for each, and writes a stream's records as one file.
 *
 * A tracker's state, an AgsObjects and an AgsExport each belong to one stream: give them its
 * frames in order, from one thread at a time. Their memory grows with the tracks that are alive,
 * not with the length of the video. Positions and diameters are in metres.
 *
 * Each field of a struct of parameters is the element's property of that name, whose unit, range
 * and default are in the stage's `params` table and in the element reference. */
#pragma once

#include <agriseg/record.h>
#include <agriseg/stage.h>

AGS_BEGIN_DECLS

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

typedef struct {
  double fx, fy, cx, cy; /* a pinhole camera, in the frame's pixels */
  double depth_scale;
  double min_share;
  gboolean fit_edges;
} AgsDepthParams;

/* Sets each region's position and diameter from the job's depth, in which 0 and 65535 are holes.
 * The position is the point of the surface at the middle of the region's box: x to the right, y
 * down, z ahead. Both stay NAN without a valid depth, or without fx. */
extern const AgsStage ags_depth_stage;

typedef struct {
  gint64 frame, pts, time; /* as in a record */
} AgsMoment;

/* Sizes and severity are medians over its whole views: those that no edge cuts off. With none, they
 * are its largest view's, and touches_edge is set. */
typedef struct {
  const char *source;
  gint64 track;
  const char *class_name; /* the one seen most; "leaf" for a leaf */
  AgsMoment first, last;
  gint64 sightings;
  double confidence; /* the highest */
  gboolean touches_edge;
  double area, major_axis, minor_axis, mm_per_pixel, diameter;
  double severity; /* a leaf's, as are the next two */
  int lesion_count;
  AgsDiagnosis disease; /* the label with the greatest sum of confidences, and its mean */

  /* Its best view: whole and with depth if any is, then nearest to the middle of the frame. */
  AgsMoment best;
  AgsRect box;
  double position[3];
  AgsLocation location;

  const AgsColumn *columns; /* as in a record */
} AgsObject;

typedef struct _AgsObjects AgsObjects;

/* @object holds during the call. */
typedef void (*AgsObjectFunc) (const AgsObject *object, gpointer data);

/* @func gets each counted thing once, when its track ends. A lesion on a tracked leaf is part of
 * that leaf's answer, and gets none of its own. */
AgsObjects *ags_objects_new (AgsObjectFunc func, gpointer data);

/* Forgets the tracks that have not ended. */
void ags_objects_free (AgsObjects *objects);

/* Takes the next record of a stream that a tracker has seen. Its columns must last until the
 * stream is finished. */
void ags_objects_add (AgsObjects *objects, const AgsRecord *record);

/* Ends every track, in the order of their numbers. Another stream may follow. */
void ags_objects_finish (AgsObjects *objects);

/* As for a record; the header of the CSV is AGS_TABLE_OBJECTS's. */
void ags_object_append_json (const AgsObject *object, GString *out);
void ags_object_append_csv (const AgsObject *object, GString *out);
void ags_object_visit (const AgsObject *object, AgsValueFunc func, gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsObjects, ags_objects_free)

typedef enum {
  AGS_FORMAT_JSON, /* a line for each object if that is the table, and else for each frame */
  AGS_FORMAT_CSV,
  AGS_FORMAT_GEOJSON,
} AgsFormat;

typedef struct _AgsExport AgsExport;

/* It appends to @out, which outlives it, and which the caller may empty at any time. The header is
 * there when this returns. */
AgsExport *ags_export_new (AgsFormat format, AgsTable table, GString *out);
void ags_export_free (AgsExport *self);

void ags_export_add (AgsExport *self, const AgsRecord *record);

/* Writes the objects that are still being tracked. Another stream may follow. */
void ags_export_end_stream (AgsExport *self);

/* Ends the stream, and then the file. */
void ags_export_finish (AgsExport *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsExport, ags_export_free)

AGS_END_DECLS
