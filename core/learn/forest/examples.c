#include "learn/forest/examples.h"

#include "base/sort.h"

#include "image/levels.h"
#include "image/resize.h"

/* At four bytes a pixel. */
#define MAX_SET_PIXELS 150e6
#define MAX_PICTURE_PIXELS 4e6

AgsTrainingSet *
ags_training_set_new (const char *const *classes, int n_pictures)
{
  AgsTrainingSet *set = g_new0 (AgsTrainingSet, 1);

  set->classes = g_strdupv ((GStrv) classes);
  set->n_classes = g_strv_length (set->classes);
  set->n_pictures = n_pictures;
  set->examples = g_new0 (AgsExample, n_pictures);
  for (int c = 0; c < set->n_classes && set->n_classes > 1; c++)
    if (g_str_equal (classes[c], AGS_LEAF_CLASS))
      set->leaf_label = c + 1;
  return set;
}

void
ags_training_set_free (AgsTrainingSet *set)
{
  for (int i = 0; i < set->n_pictures; i++) {
    g_clear_pointer (&set->examples[i].rgb, ags_plane_unref);
    g_clear_pointer (&set->examples[i].labels, ags_plane_unref);
    g_clear_pointer (&set->examples[i].leaf, ags_plane_unref);
    g_clear_pointer (&set->examples[i].boxes, g_array_unref);
  }
  g_free (set->examples);
  g_strfreev (set->classes);
  g_free (set);
}

double
ags_median (GArray *values)
{
  g_array_sort (values, ags_compare_doubles);
  return g_array_index (values, double, values->len / 2);
}

static double
box_side (const AgsBox *box, int width, int height)
{
  return MAX ((box->x1 - box->x0) * width, (box->y1 - box->y0) * height);
}

static AgsExample *
put_picture (AgsContext *context, AgsTrainingSet *set, int index, const AgsFrame *frame)
{
  AgsExample *example = &set->examples[index];
  int width = example->width = frame->width, height = example->height = frame->height;
  double allowed = MIN (MAX_SET_PIXELS / set->n_pictures, MAX_PICTURE_PIXELS);

  ags_fit_size (ceil (MAX (width, height) * sqrt (allowed / width / height)), &width, &height);
  example->rgb = ags_frame_to_rgb (context, frame, width, height);
  return example;
}

static gboolean
is_target (guint8 label)
{
  return label != 0 && label != AGS_UNLABELLED;
}

/* Thickness is area over half the outline: the width of a stripe, or the radius of a disc. */
static void
measure_labels (AgsExample *example)
{
  const AgsPlane *labels = example->labels;
  int counts[256] = { 0 }, outline = 0, size = labels->width * labels->height;

  for (int y = 0; y < labels->height; y++) {
    const guint8 *row = ags_plane_row (labels, y), *above = ags_plane_row (labels, MAX (y - 1, 0));

    for (int x = 0, start = 0; x < labels->width; x++) {
      outline += is_target (row[x]) != is_target (above[x]);
      if (x + 1 == labels->width || row[x + 1] != row[x]) {
        counts[row[x]] += x + 1 - start;
        outline += 2 * is_target (row[x]);
        start = x + 1;
      }
    }
  }

  int labelled = size - counts[AGS_UNLABELLED], area = labelled - counts[0];

  for (int c = 0; c < AGS_MAX_CLASSES; c++)
    example->has_class[c] = counts[c + 1] > 0;
  example->has_background = counts[0] > 0;
  example->has_unlabelled = labelled < size;
  example->target_share = (double) area / MAX (labelled, 1);
  example->thickness = 2.0 * area / MAX (outline, 1) / sqrt (size);
}

static void
part_leaf (AgsContext *context, AgsExample *example, int leaf_label)
{
  guint8 without_leaf[256];

  for (int label = 0; label < 256; label++)
    without_leaf[label] =
        label == leaf_label ? 0 : label - (label > leaf_label && is_target (label));
  example->has_leaf = example->has_class[leaf_label - 1];
  example->leaf = example->labels;
  example->labels = ags_plane_look_up (context, example->leaf, without_leaf);
  measure_labels (example);
  if (!example->has_leaf && example->thickness > 0)
    g_clear_pointer (&example->leaf, ags_plane_unref);
}

void
ags_training_set_put_labels (
    AgsTrainingSet *set, int index, const AgsFrame *frame, const AgsPlane *labels)
{
  g_autoptr (AgsContext) context = ags_context_new (1);
  AgsExample *example = put_picture (context, set, index, frame);

  g_autoptr (AgsPlane) reduced =
      ags_plane_resize_nearest (context, labels, example->rgb->width, example->rgb->height);

  example->labels = ags_plane_copy (context, reduced);
  measure_labels (example);
  if (set->leaf_label)
    part_leaf (context, example, set->leaf_label);
}

void
ags_training_set_put_boxes (
    AgsTrainingSet *set, int index, const AgsFrame *frame, const AgsBox *boxes, int n_boxes)
{
  g_autoptr (AgsContext) context = ags_context_new (1);
  g_autoptr (GArray) sides = g_array_new (FALSE, FALSE, sizeof (double));
  AgsExample *example = put_picture (context, set, index, frame);
  int width = frame->width, height = frame->height;

  example->boxes = g_array_new (FALSE, FALSE, sizeof (AgsBox));
  example->has_background = TRUE;
  for (int i = 0; i < n_boxes; i++) {
    AgsBox box = { boxes[i].x0 / width, boxes[i].y0 / height, boxes[i].x1 / width,
      boxes[i].y1 / height, boxes[i].label };
    double side = box_side (&box, width, height) / sqrt ((double) width * height);

    g_array_append_val (example->boxes, box);
    if (box.label == AGS_UNLABELLED)
      continue;
    g_array_append_val (sides, side);
    example->has_class[box.label - 1] = TRUE;
    example->target_share += (box.x1 - box.x0) * (box.y1 - box.y0) * G_PI_4;
  }
  example->thickness = sides->len ? ags_median (sides) : 0;
}
