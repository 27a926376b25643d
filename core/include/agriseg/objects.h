/* One answer for each tracked thing, gathered from the records of a video. */
#pragma once

#include <agriseg/record.h>

G_BEGIN_DECLS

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

G_END_DECLS
