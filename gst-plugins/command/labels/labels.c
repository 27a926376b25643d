#include "labels/labels.h"

#include "cli/cli.h"
#include "cli/files.h"
#include "cli/progress.h"
#include "labels/classes.h"
#include "labels/export.h"
#include "pictures/listing.h"

#include <agriseg/analysis.h>

struct LabelSource {
  GArray *pairs;
  GPtrArray *annotations;
  Legend *legend;
};

gboolean
label_options_check (LabelOptions *options)
{
  const char *path = label_options_path (options);

  if (!options->images && path && path_is_export (path))
    options->images = path_is_folder (path) ? g_strdup (path) : g_path_get_dirname (path);
  if (!options->images)
    return !cli_usage_error ("--images is missing");
  if (!options->masks == !options->boxes)
    return !cli_usage_error ("give either --masks or --boxes");
  return TRUE;
}

const char *
label_options_path (const LabelOptions *options)
{
  return options->masks ? options->masks : options->boxes;
}

void
label_options_clear (LabelOptions *options)
{
  g_free (options->images);
  g_free (options->masks);
  g_free (options->boxes);
  g_free (options->classes);
  g_free (options->background);
  g_free (options->unlabelled);
}

static Raster *
raster_load (const char *path, GError **error)
{
  g_autoptr (GBytes) file = read_file (path, error);

  return file ? raster_decode (file, error) : NULL;
}

typedef struct {
  const struct LabelSource *source;
  GError **errors;
} Survey;

static void
survey_range (gpointer data, int begin, int end)
{
  const Survey *survey = data;

  for (int i = begin; i < end; i++) {
    g_autoptr (Raster) raster =
        raster_load (g_array_index (survey->source->pairs, Pair, i).file, &survey->errors[i]);

    if (raster)
      legend_add (survey->source->legend, raster, &survey->errors[i]);
    progress_advance (1);
  }
}

/* Shows every mask to the legend, and drops those that cannot be read. */
static void
survey_masks (struct LabelSource *source)
{
  g_autoptr (AgsContext) context = ags_context_new (0);
  guint count = source->pairs->len;
  g_autofree GError **errors = g_new0 (GError *, count);

  progress_begin ("Reading masks", count);
  ags_parallel_for (context, count, 1, survey_range, &(Survey){ source, errors });
  progress_end ();
  for (guint i = 0, kept = 0; i < count; i++) {
    if (!errors[i]) {
      kept++;
      continue;
    }
    cli_fail ("%s: %s", g_array_index (source->pairs, Pair, kept).file, errors[i]->message);
    g_array_remove_index (source->pairs, kept);
    g_error_free (errors[i]);
  }
}

static gboolean
find_classes (LabelSet *set, const LabelOptions *options, GError **error)
{
  const struct LabelSource *source = set->source;
  const Pair *first = &g_array_index (source->pairs, Pair, 0);
  g_autofree char *folder =
      path_is_folder (first->file) ? g_strdup (first->file) : g_path_get_dirname (first->file);
  g_autoptr (Names) names = !first->annotation || first->annotation->numbered
      ? names_find (options, folder, !first->annotation, error)
      : names_new ();

  if (!names)
    return FALSE;
  if (!first->annotation)
    return find_mask_classes (set, source->legend, names, options, error);
  return yolo_drop_key_points (source->annotations, names, error) &&
      find_shape_classes (set, source->pairs, names, options, error);
}

LabelSet *
label_set_open (const LabelOptions *options, GError **error)
{
  g_autoptr (LabelSet) set = g_new0 (LabelSet, 1);
  struct LabelSource *source = set->source = g_new0 (struct LabelSource, 1);

  set->paths = g_ptr_array_new ();
  set->classes = g_new0 (char *, AGS_MAX_CLASSES + 1);
  set->only_boxes = options->boxes != NULL;
  source->annotations = annotations_new ();
  source->legend = legend_new ();
  if (!(source->pairs = pair_labels (options, source->annotations, error)))
    return NULL;
  if (source->pairs->len && !g_array_index (source->pairs, Pair, 0).annotation)
    survey_masks (source);
  if (source->pairs->len == 0) {
    bad_data (error, "No picture of %s has usable labels in %s", options->images,
        label_options_path (options));
    return NULL;
  }
  for (guint i = 0; i < source->pairs->len; i++)
    g_ptr_array_add (set->paths, g_array_index (source->pairs, Pair, i).picture);
  if (!find_classes (set, options, error))
    return NULL;
  for (int i = 0; i < set->n_classes && set->n_classes > 1 && !set->only_boxes; i++)
    if (g_str_equal (set->classes[i], AGS_LEAF_CLASS))
      set->leaf_label = i + 1;
  return g_steal_pointer (&set);
}

void
label_set_free (LabelSet *set)
{
  g_ptr_array_unref (set->paths);
  g_strfreev (set->classes);
  g_clear_pointer (&set->source->pairs, g_array_unref);
  g_ptr_array_unref (set->source->annotations);
  legend_free (set->source->legend);
  g_free (set->source);
  g_free (set);
}

void
label_set_claim_inputs (const LabelSet *set, Claims *claims)
{
  for (guint i = 0; i < set->source->pairs->len; i++) {
    claims_add_input (claims, g_array_index (set->source->pairs, Pair, i).picture);
    claims_add_input (claims, g_array_index (set->source->pairs, Pair, i).file);
  }
}

static gboolean
check_size (int width, int height, const Pair *pair, const AgsPlane *plane, GError **error)
{
  if (width == plane->width && height == plane->height)
    return TRUE;
  return bad_data (error, "Its size is %dx%d, but %s is %dx%d%s", width, height, pair->picture,
      plane->width, plane->height,
      width == plane->height && height == plane->width ? " when shown upright" : "");
}

static gboolean
paint_labels (const LabelSet *set, const Pair *pair, LabelledPicture *labelled, GError **error)
{
  const Annotation *annotation = pair->annotation;
  AgsPlane *plane = labelled->labels;

  if (annotation)
    return (!annotation->width || !annotation->height ||
               check_size (annotation->width, annotation->height, pair, plane, error)) &&
        annotation_paint (
            annotation, set->leaf_label, plane, set->only_boxes ? labelled->boxes : NULL, error);

  g_autoptr (Raster) raster = raster_load (pair->file, error);

  if (!raster || !check_size (raster->width, raster->height, pair, plane, error))
    return FALSE;
  legend_paint (set->source->legend, raster, plane);
  return TRUE;
}

LabelledPicture *
label_set_paint (
    const LabelSet *set, guint index, const AgsFrame *frame, AgsContext *context, GError **error)
{
  const Pair *pair = &g_array_index (set->source->pairs, Pair, index);
  g_autoptr (LabelledPicture) labelled = g_new (LabelledPicture, 1);

  *labelled =
      (LabelledPicture){ NULL, *frame, ags_plane_new (context, AGS_U8, frame->width, frame->height),
        g_array_new (FALSE, FALSE, sizeof (LabelBox)) };
  if (paint_labels (set, pair, labelled, error))
    return g_steal_pointer (&labelled);
  g_prefix_error (error, "%s: ", pair->file);
  return NULL;
}

AgsPlane *
label_set_paint_objects (
    const LabelSet *set, guint index, int label, const AgsPlane *labels, AgsContext *context)
{
  const Annotation *annotation = g_array_index (set->source->pairs, Pair, index).annotation;
  g_autoptr (AgsPlane) objects = ags_plane_new_like (context, labels);

  return annotation && label > 0 && annotation_paint_objects (annotation, label, objects)
      ? g_steal_pointer (&objects)
      : NULL;
}

LabelledPicture *
label_set_load (const LabelSet *set, guint index, AgsContext *context, GError **error)
{
  g_autoptr (Picture) picture = picture_open (set->paths->pdata[index], FALSE, error);
  LabelledPicture *labelled =
      picture ? label_set_paint (set, index, &picture->frame, context, error) : NULL;

  if (labelled)
    labelled->picture = g_steal_pointer (&picture->pixbuf);
  return labelled;
}

void
labelled_picture_free (LabelledPicture *labelled)
{
  g_clear_object (&labelled->picture);
  ags_plane_unref (labelled->labels);
  g_array_unref (labelled->boxes);
  g_free (labelled);
}
