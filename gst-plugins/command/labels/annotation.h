/* Labels that are shapes rather than pixels, and the readers of their formats. */
#pragma once

#include "labels/names.h"
#include "labels/raster.h"

typedef enum {
  SHAPE_BOX, /* x0, y0, x1, y1 around an object whose outline is unknown */
  SHAPE_POLYGON, /* x, y, ...; NAN, NAN starts another ring, which adds to the object */
  SHAPE_CIRCLE, /* the centre's x and y, and the radius */
  SHAPE_STROKE, /* x, y, ... of a scribble */
  SHAPE_COLUMN_RUNS, /* lengths down the columns, outside and inside in turn */
  SHAPE_BITMAP, /* x and y of its corner */
} ShapeKind;

typedef struct {
  ShapeKind kind;
  char *class_name; /* NULL if the file names none */
  GArray *numbers; /* of double */
  Raster *bitmap;
  gboolean is_ignored; /* a crowd, or marked as difficult: it counts neither for nor against */
  int label; /* set once the classes of the whole set are known */
} Shape;

typedef struct {
  char *picture; /* as a file about several pictures names it; otherwise NULL */
  int width, height; /* 0 if not stated */
  gboolean relative; /* coordinates are shares of the width and height */
  gboolean numbered; /* class names are numbers from 0, which a list of names explains */
  GPtrArray *shapes;
} Annotation;

/* Each appends to @annotations. Errors say where in the file, but do not name it. */
typedef gboolean (*AnnotationReader) (const char *text, GPtrArray *annotations, GError **error);
gboolean read_box_csv (const char *text, GPtrArray *annotations, GError **error);
gboolean read_json_labels (const char *text, GPtrArray *annotations, GError **error);
gboolean read_voc (const char *text, GPtrArray *annotations, GError **error);
gboolean read_yolo (const char *text, GPtrArray *annotations, GError **error);

/* A line of YOLO does not say whether it is a polygon, or a box with key points. This decides for
 * the whole set, from its data.yaml if @names came from one. */
gboolean yolo_drop_key_points (GPtrArray *annotations, const Names *names, GError **error);

GPtrArray *annotations_new (void);
Annotation *annotations_add (GPtrArray *annotations, const char *picture);
Shape *annotation_add (Annotation *annotation, ShapeKind kind, const char *class_name);
void shape_add_point (Shape *shape, double x, double y);

/* Fills @plane. With @boxes, every shape stands for its bounding box, which is appended.
 * Shapes of @leaf_label, unless it is 0, lie under those of other classes. */
gboolean annotation_paint (
    const Annotation *annotation, int leaf_label, AgsPlane *plane, GArray *boxes, GError **error);

/* Numbers the shapes of class @label from 1, and tells whether there are any. */
gboolean annotation_paint_objects (const Annotation *annotation, int label, AgsPlane *plane);
