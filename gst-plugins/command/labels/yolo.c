/* A line for each object: its class number, then a box's centre and size or a polygon's corners,
 * as shares of the picture's size. A last, odd number is a confidence or a track. In a pose export
 * the box is followed by key points, each with or without a visibility of 0, 1 or 2. */
#include "cli/cli.h"
#include "labels/annotation.h"
#include "labels/text.h"

/* Boxes may overhang the picture, but not by this much. */
#define MAX_SHARE 2

static void
make_box (Shape *shape)
{
  double *v = (double *) g_array_set_size (shape->numbers, 4)->data;

  shape->kind = SHAPE_BOX;
  for (int axis = 0; axis < 2; axis++) {
    double centre = v[axis], half = v[axis + 2] / 2;

    v[axis] = centre - half;
    v[axis + 2] = centre + half;
  }
}

static gboolean
read_line (const char *line, Annotation *annotation, GError **error)
{
  g_auto (GStrv) words = g_strsplit_set (line, " \t", -1);
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (double));

  for (char **word = words; *word; word++) {
    double number;

    if (!**word)
      continue;
    if (!number_parse (*word, &number))
      return bad_data (error, "\"%s\" is not a number", *word);
    g_array_append_val (numbers, number);
  }
  if (numbers->len == 0)
    return TRUE;
  if (numbers->len < 5)
    return bad_data (error, "it has %u numbers, and a class with a box takes 5", numbers->len);

  const double *v = (const double *) numbers->data;

  if (v[0] < 0 || v[0] > G_MAXUINT16 || v[0] != floor (v[0]))
    return bad_data (error, "%g is not a class number", v[0]);
  for (guint i = 1; i <= (numbers->len - 1) / 2 * 2; i++)
    if (fabs (v[i]) > MAX_SHARE)
      return bad_data (error, "%g is not between 0 and 1, as YOLO's coordinates are", v[i]);

  g_autofree char *name = g_strdup_printf ("%d", (int) v[0]);
  Shape *shape = annotation_add (annotation, SHAPE_POLYGON, name);

  g_array_append_vals (shape->numbers, v + 1, numbers->len - 1);
  if (numbers->len < 7)
    make_box (shape);
  return TRUE;
}

gboolean
read_yolo (const char *text, GPtrArray *annotations, GError **error)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  Annotation *annotation = annotations_add (annotations, NULL);

  annotation->relative = annotation->numbered = TRUE;
  for (int i = 0; lines[i]; i++)
    if (!read_line (lines[i], annotation, error)) {
      g_prefix_error (error, "Line %d: ", i + 1);
      return FALSE;
    }
  return TRUE;
}

typedef struct {
  gboolean fits; /* every line is a box around its key points */
  gboolean shows_visible; /* a 2, which is no coordinate, stands where a visibility would */
  gboolean has_stray_size; /* the size, read as a polygon's corner, lies far from the others */
} PoseSigns;

/* Key points are drawn a little outside their box now and then. */
static gboolean
lies_in_box (const double *box, const double *point)
{
  return fabs (point[0] - box[0]) <= 0.6 * box[2] && fabs (point[1] - box[1]) <= 0.6 * box[3];
}

/* @step is the count of numbers in a key point. */
static PoseSigns
look_for_pose (const GPtrArray *shapes, guint step)
{
  guint length = ((const Shape *) shapes->pdata[0])->numbers->len;
  PoseSigns signs = { TRUE };

  for (guint i = 0; i < shapes->len; i++) {
    const GArray *numbers = ((const Shape *) shapes->pdata[i])->numbers;
    const double *v = (const double *) numbers->data;

    if (numbers->len != length || (length - 4) % step)
      return (PoseSigns){ FALSE };
    signs.has_stray_size |= !lies_in_box (v, v + 2);
    for (const double *point = v + 4; point + step <= v + numbers->len; point += step) {
      gboolean is_hidden = step == 3 ? point[2] == 0 : point[0] <= 0 && point[1] <= 0;

      signs.fits &= is_hidden || (lies_in_box (v, point) && (step == 2 || point[2] == 1));
      signs.shows_visible |= step == 3 && point[2] == 2;
    }
  }
  return signs;
}

gboolean
yolo_drop_key_points (GPtrArray *annotations, const Names *names, GError **error)
{
  g_autoptr (GPtrArray) shapes = g_ptr_array_new ();

  for (guint i = 0; i < annotations->len; i++) {
    const Annotation *annotation = annotations->pdata[i];

    for (guint s = 0; annotation->numbered && s < annotation->shapes->len; s++)
      if (((const Shape *) annotation->shapes->pdata[s])->kind == SHAPE_POLYGON)
        g_ptr_array_add (shapes, annotation->shapes->pdata[s]);
  }
  if (shapes->len == 0)
    return TRUE;

  PoseSigns triples = look_for_pose (shapes, 3), pairs = look_for_pose (shapes, 2);

  if (names->has_key_points || (!names->is_yaml && triples.shows_visible) ||
      (!names->is_yaml && triples.fits && triples.has_stray_size)) {
    cli_say ("The YOLO files hold boxes with key points, and only the boxes are taken");
    for (guint i = 0; i < shapes->len; i++)
      make_box (shapes->pdata[i]);
  } else if (triples.shows_visible || (!names->is_yaml && pairs.fits && pairs.has_stray_size)) {
    return bad_data (error,
        "The YOLO lines may be polygons, or boxes with key points: put the export's data.yaml "
        "beside them, with kpt_shape for key points and without it for polygons");
  }
  return TRUE;
}
