/* From shapes to a plane of labels. */
#include "cli/cli.h"
#include "labels/annotation.h"

#include <cairo.h>

/* Cairo's fixed-point coordinates hold this much with room to spare. */
#define MAX_COORDINATE 1e5
#define STROKE_WIDTH 5

static double
bounded (double coordinate)
{
  return CLAMP (coordinate, -MAX_COORDINATE, MAX_COORDINATE);
}

/* Rings that are filled one by one make their union. */
static void
trace_points (cairo_t *cr, const Shape *shape, double x_scale, double y_scale, gboolean fill_rings)
{
  const double *numbers = (const double *) shape->numbers->data;

  for (guint i = 0; i + 1 < shape->numbers->len; i += 2)
    if (isnan (numbers[i]))
      (fill_rings ? cairo_fill : cairo_new_sub_path) (cr);
    else
      cairo_line_to (cr, bounded (numbers[i] * x_scale), bounded (numbers[i + 1] * y_scale));
}

static void
trace_column_runs (cairo_t *cr, const Shape *shape, int height)
{
  gint64 at = 0;

  for (guint i = 0; i < shape->numbers->len; i++) {
    gint64 end = at + (gint64) g_array_index (shape->numbers, double, i);

    while (i % 2 && at < end) {
      int length = MIN (end - at, height - at % height), x = at / height;

      cairo_rectangle (cr, x, at % height, 1, length);
      at += length;
    }
    at = end;
  }
}

static void
trace_bitmap (cairo_t *cr, const Raster *bitmap, double left, double top)
{
  const Run *run = (const Run *) bitmap->runs->data;

  for (int y = 0; y < bitmap->height; y++)
    for (int x = 0; x < bitmap->width; x += run++->length)
      if (run->key != 0 && run->key != KEY_TRANSPARENT)
        cairo_rectangle (cr, left + x, top + y, run->length, 1);
}

static void
trace (cairo_t *cr, const Annotation *annotation, const Shape *shape, int width, int height,
    gboolean fill_rings)
{
  const double *numbers = (const double *) shape->numbers->data;

  switch (shape->kind) {
    case SHAPE_CIRCLE:
      cairo_arc (cr, bounded (numbers[0]), bounded (numbers[1]), bounded (numbers[2]), 0, 2 * G_PI);
      break;
    case SHAPE_COLUMN_RUNS:
      trace_column_runs (cr, shape, height);
      break;
    case SHAPE_BITMAP:
      trace_bitmap (cr, shape->bitmap, floor (bounded (numbers[0])), floor (bounded (numbers[1])));
      break;
    default:
      trace_points (cr, shape, annotation->relative ? width : 1, annotation->relative ? height : 1,
          fill_rings);
  }
}

/* Replaces the path with its bounding box, and returns that. */
static LabelBox
reduce_to_box (cairo_t *cr)
{
  LabelBox box = { 0 };

  cairo_path_extents (cr, &box.x0, &box.y0, &box.x1, &box.y1);
  cairo_new_path (cr);
  cairo_rectangle (cr, box.x0, box.y0, box.x1 - box.x0, box.y1 - box.y0);
  return box;
}

/* In a file with scribbles, the pixels between them are unlabelled. */
static gboolean
is_scribbled (const Annotation *annotation)
{
  for (guint i = 0; i < annotation->shapes->len; i++) {
    const Shape *shape = annotation->shapes->pdata[i];

    if (shape->kind == SHAPE_STROKE)
      return TRUE;
  }
  return FALSE;
}

static void
set_label (cairo_t *cr, int label)
{
  cairo_set_source_rgba (cr, 0, 0, 0, label / 255.0);
}

typedef struct {
  const Annotation *annotation;
  int leaf_label;
  GArray *boxes;
  int width, height;
  int *n_leaves; /* if set, leaves are painted with their numbers, which it counts */
} Painting;

/* The layers, from the bottom up. */
typedef enum {
  LAYER_LEAF,
  LAYER_IGNORED,
  LAYER_CLASSES,
} Layer;

static int
label_of (const Painting *painting, const Shape *shape)
{
  return shape->kind == SHAPE_BOX && !painting->boxes ? LABEL_UNLABELLED : shape->label;
}

static Layer
layer_of (const Painting *painting, const Shape *shape)
{
  if (shape->is_ignored || label_of (painting, shape) != shape->label)
    return LAYER_IGNORED;
  return painting->leaf_label && shape->label == painting->leaf_label ? LAYER_LEAF : LAYER_CLASSES;
}

static gboolean
take_box (cairo_t *cr, const Painting *painting, guint index, GError **error)
{
  const Shape *shape = painting->annotation->shapes->pdata[index];
  int width = painting->width, height = painting->height;
  LabelBox whole = reduce_to_box (cr);
  LabelBox box = { MAX (whole.x0, 0), MAX (whole.y0, 0), MIN (whole.x1, width),
    MIN (whole.y1, height), shape->label };

  if (box.x0 > width || box.y0 > height || box.x1 < 0 || box.y1 < 0)
    return bad_data (error, "Box %u lies outside the picture of %dx%d", index + 1, width, height);
  if (whole.x1 - whole.x0 == width && whole.y1 - whole.y0 == height &&
      MAX (fabs (whole.x0), fabs (whole.y0)) > 1)
    return bad_data (error,
        "Box %u is as large as the picture and overhangs it: is the picture's size given for the "
        "box's?",
        index + 1);
  if (painting->boxes && box.label != LABEL_BACKGROUND && box.x0 < box.x1 && box.y0 < box.y1)
    g_array_append_val (painting->boxes, box);
  return TRUE;
}

/* Shapes of the background erase the leaf too. */
static gboolean
paint_layer (cairo_t *cr, const Painting *painting, Layer layer, GError **error)
{
  const GPtrArray *shapes = painting->annotation->shapes;

  for (guint i = 0; i < shapes->len; i++) {
    const Shape *shape = shapes->pdata[i];
    gboolean as_box = painting->boxes || shape->kind == SHAPE_BOX;

    if (layer_of (painting, shape) != layer &&
        (layer != LAYER_LEAF || label_of (painting, shape) != LABEL_BACKGROUND))
      continue;
    if (painting->n_leaves && label_of (painting, shape) == painting->leaf_label)
      set_label (cr, (*painting->n_leaves)++ % 255 + 1);
    else
      set_label (cr, label_of (painting, shape));
    trace (cr, painting->annotation, shape, painting->width, painting->height, !as_box);
    if (as_box && !take_box (cr, painting, i, error))
      return FALSE;
    if (shape->kind == SHAPE_STROKE && !as_box) {
      cairo_rel_line_to (cr, 0, 0);
      cairo_stroke (cr);
    } else {
      cairo_fill (cr);
    }
  }
  return TRUE;
}

static gboolean
paint_layers (
    const Painting *painting, Layer first, Layer last, int blank, AgsPlane *plane, GError **error)
{
  cairo_surface_t *surface = cairo_image_surface_create_for_data (
      plane->data, CAIRO_FORMAT_A8, plane->width, plane->height, plane->stride);
  cairo_t *cr = cairo_create (surface);
  gboolean painted = TRUE;

  cairo_set_antialias (cr, CAIRO_ANTIALIAS_NONE);
  cairo_set_operator (cr, CAIRO_OPERATOR_SOURCE);
  cairo_set_fill_rule (cr, CAIRO_FILL_RULE_EVEN_ODD);
  cairo_set_line_width (cr, STROKE_WIDTH);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  set_label (cr, blank);
  cairo_paint (cr);
  for (Layer layer = first; painted && layer <= last; layer++)
    painted = paint_layer (cr, painting, layer, error);
  if (painted && cairo_status (cr) != CAIRO_STATUS_SUCCESS)
    painted = bad_data (error, "%s", cairo_status_to_string (cairo_status (cr)));
  cairo_destroy (cr);
  cairo_surface_destroy (surface);
  return painted;
}

gboolean
annotation_paint (
    const Annotation *annotation, int leaf_label, AgsPlane *plane, GArray *boxes, GError **error)
{
  Painting painting = { annotation, leaf_label, boxes, plane->width, plane->height };
  int blank = !boxes && is_scribbled (annotation) ? LABEL_UNLABELLED : LABEL_BACKGROUND;

  if (!paint_layers (&painting, LAYER_IGNORED, LAYER_CLASSES, blank, plane, error))
    return FALSE;
  if (!leaf_label)
    return TRUE;

  /* The leaf has a plane of its own, so that background drawn before it does not erase it. */
  g_autoptr (AgsContext) context = ags_context_new (1);
  g_autoptr (AgsPlane) leaf = ags_plane_new_like (context, plane);

  if (!paint_layers (&painting, LAYER_LEAF, LAYER_LEAF, LABEL_BACKGROUND, leaf, error))
    return FALSE;
  for (int y = 0; y < plane->height; y++) {
    const guint8 *under = ags_plane_row (leaf, y);
    guint8 *row = ags_plane_row (plane, y);

    for (int x = 0; x < plane->width; x++)
      row[x] = under[x] && (row[x] == blank || row[x] == LABEL_BACKGROUND) ? under[x] : row[x];
  }
  return TRUE;
}

gboolean
annotation_paint_objects (const Annotation *annotation, int label, AgsPlane *plane)
{
  int count = 0;
  Painting painting = { annotation, label, NULL, plane->width, plane->height, &count };

  plane->n_labels = 256;
  return paint_layers (&painting, LAYER_LEAF, LAYER_LEAF, LABEL_BACKGROUND, plane, NULL) &&
      count > 0;
}
