/* Gives the input to every reader of shapes and of class names, and paints what they read. */
#include "fuzzer.h"
#include "labels/classes.h"
#include "labels/data-yaml.h"
#include "labels/text.h"

#define MAX_SIDE 200

static void
paint (const Annotation *annotation, gboolean as_boxes)
{
  int width = annotation->width ? annotation->width : 50;
  int height = annotation->height ? annotation->height : 40;

  if (width > MAX_SIDE || height > MAX_SIDE)
    return;

  g_autoptr (AgsContext) context = ags_context_new (1);
  g_autoptr (AgsPlane) plane = ags_plane_new (context, AGS_U8, width, height);
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (LabelBox));

  annotation_paint (annotation, as_boxes ? 0 : 1, plane, as_boxes ? boxes : NULL, NULL);
  for (guint i = 0; i < boxes->len; i++) {
    LabelBox box = g_array_index (boxes, LabelBox, i);

    g_assert (0 <= box.x0 && box.x0 < box.x1 && box.x1 <= width);
    g_assert (0 <= box.y0 && box.y0 < box.y1 && box.y1 <= height);
    g_assert (box.label > LABEL_BACKGROUND);
  }
}

static void
read_with (AnnotationReader read, const char *text)
{
  g_autoptr (GPtrArray) annotations = annotations_new ();
  g_autoptr (GArray) pairs = g_array_new (FALSE, FALSE, sizeof (Pair));
  g_auto (GStrv) classes = g_new0 (char *, LABEL_UNLABELLED);
  g_autoptr (Names) names = names_new ();
  g_autoptr (GError) error = NULL;

  if (!read (text, annotations, &error) || !yolo_drop_key_points (annotations, names, &error)) {
    g_assert (error);
    return;
  }
  for (guint i = 0; i < annotations->len; i++)
    g_array_append_val (pairs, ((Pair){ .annotation = annotations->pdata[i] }));
  if (!find_shape_classes (&(LabelSet){ .classes = classes }, pairs, names,
          &(LabelOptions){ .boxes = "boxes", .classes = strlen (text) % 2 ? "first,second" : NULL },
          NULL))
    return;
  for (guint i = 0; i < annotations->len; i++) {
    paint (annotations->pdata[i], FALSE);
    paint (annotations->pdata[i], TRUE);
  }
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autoptr (GBytes) file = g_bytes_new (data, size);
  g_autofree char *text = text_decode (file, NULL);

  if (text) {
    read_with (read_box_csv, text);
    read_with (read_json_labels, text);
    read_with (read_voc, text);
    read_with (read_yolo, text);

    g_autoptr (DataYaml) yaml G_GNUC_UNUSED = data_yaml_parse (text, NULL);
    g_autoptr (Names) names = names_new ();

    names_read_label_map (names, text, NULL);
    g_assert (names->names->len == names->keys->len);
  }
  return 0;
}
