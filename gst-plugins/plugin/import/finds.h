/* A detector's objects, whose classes are known by name, on their way into an analysis. */
#pragma once

#include <agriseg/stage.h>

/* Zeroed at first. A class keeps its place from frame to frame, and so its colour. */
typedef struct {
  GArray *detections; /* of AgsDetected */
  const char *classes[AGS_MAX_CLASSES];
  int n_classes;
  gboolean overflowed;
} Finds;

/* A GDestroyNotify, for the state of a stage. */
void finds_clear (gpointer finds);

/* Starts a frame. */
void finds_begin (Finds *finds);

/* The place of a class, which is added if it is new. NULL or "" stands for "object". */
int finds_class_index (Finds *finds, const char *name);

/* Takes over @mask, which is as in AgsDetected. */
void finds_add (
    Finds *finds, AgsRect box, const char *class_name, double confidence, AgsPlane *mask);

/* Moves the frame's objects into the job's analysis. */
gboolean finds_deliver (Finds *finds, const AgsJob *job, GError **error);
