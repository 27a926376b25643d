/* segment's outputs for the user's own masks: each picture enters the chain with its labels as the
 * analysis so far. */
#include "batch/batch.h"
#include "cli/cli.h"
#include "commands.h"
#include "labels/labels.h"

#include "image/components/components.h"
#include <agriseg/evidence.h>

#define DEFAULT_CLASS "lesion"

typedef struct {
  const LabelSet *set;
  int leaf_label; /* or -1 */
  const char *classes[AGS_MAX_CLASSES]; /* all but the leaf */
  int n_classes;
  guint8 mask_values[256], tissue_values[256]; /* of each label */
} Measuring;

static void
sort_classes (Measuring *measuring)
{
  const LabelSet *set = measuring->set;

  for (int label = 1; label <= set->n_classes; label++) {
    measuring->tissue_values[label] = 255;
    if (g_str_equal (set->classes[label - 1], AGS_LEAF_CLASS)) {
      measuring->leaf_label = label;
    } else {
      measuring->classes[measuring->n_classes++] = set->classes[label - 1];
      measuring->mask_values[label] = measuring->n_classes;
    }
  }
  if (measuring->n_classes > 1)
    return;
  if (measuring->n_classes == 0 || !set->named)
    measuring->classes[0] = DEFAULT_CLASS;
  measuring->n_classes = 1;
  for (int label = 1; label <= set->n_classes; label++)
    measuring->mask_values[label] *= 255;
}

static AgsPlane *
look_up (AgsContext *context, const AgsPlane *labels, const guint8 values[256])
{
  AgsPlane *plane = ags_plane_new_like (context, labels);

  for (int y = 0; y < labels->height; y++) {
    const guint8 *from = ags_plane_row (labels, y);
    guint8 *to = ags_plane_row (plane, y);

    for (int x = 0; x < labels->width; x++)
      to[x] = values[from[x]];
  }
  return plane;
}

/* In a mask, lesions hide the leaf that they lie on. NULL if the picture has no leaf. */
static AgsPlane *
leaf_of_mask (const Measuring *measuring, AgsContext *context, const AgsPlane *labels)
{
  g_autoptr (AgsPlane) tissue = look_up (context, labels, measuring->tissue_values);
  g_autoptr (AgsComponents) parts = ags_components_find (context, tissue, AGS_CONNECT_8);
  ags_autofree guint8 *values = ags_new0 (context, guint8, parts->n_blobs);
  gboolean has_leaf = FALSE;

  for (const AgsRun *run = parts->runs; run < parts->runs + parts->n_runs; run++) {
    if (memchr ((guint8 *) ags_plane_row (labels, run->y) + run->begin, measuring->leaf_label,
            run->end - run->begin)) {
      values[run->blob] = 255;
      has_leaf = TRUE;
    }
  }
  return has_leaf ? ags_components_paint (context, parts, values) : NULL;
}

static AgsAnalysis *
analyse_labels (
    gpointer data, guint index, const AgsFrame *frame, AgsContext *context, GError **error)
{
  const Measuring *measuring = data;
  g_autoptr (LabelledPicture) labelled =
      label_set_paint (measuring->set, index, frame, context, error);

  if (!labelled)
    return NULL;

  AgsAnalysis *analysis = ags_analysis_new (frame->width, frame->height);
  AgsPlane *leaf = label_set_paint_objects (
      measuring->set, index, measuring->leaf_label, labelled->labels, context);

  if (!leaf && measuring->leaf_label > 0)
    leaf = leaf_of_mask (measuring, context, labelled->labels);
  ags_analysis_take_plane (analysis, AGS_PLANE_LEAF, leaf);
  ags_analysis_take_mask (analysis, look_up (context, labelled->labels, measuring->mask_values),
      measuring->classes, measuring->n_classes);
  if (!leaf && !g_str_equal (measuring->classes[0], "fruit") &&
      !ags_stage_run (&ags_leaf_stage, &(AgsJob){ context, frame, analysis }, error))
    g_clear_pointer (&analysis, ags_analysis_unref);
  return analysis;
}

int
command_measure (int argc, char **argv)
{
  g_auto (BatchOptions) options = { 0 };
  g_auto (LabelOptions) labels = { 0 };
  const GOptionEntry entries[] = {
    MASK_OPTION_ENTRIES (labels),
    SETTING_OPTION_ENTRIES (options.chain),
    BATCH_RESULT_OPTION_ENTRIES (options),
    { 0 },
  };
  const Usage usage = {
    "--images DIR --masks PATH",
    "Gives the outputs of segment for masks or outlines that you supply, exactly as they are "
    "drawn. "
    "A class called leaf is taken as the leaf.",
    "  agriseg measure --images photos --masks corrected --csv severity.csv\n"
    "  agriseg measure --recursive --images trial --masks labels --report trial.html\n",
    { entries },
  };
  g_autoptr (GError) error = NULL;

  if (!cli_parse (&usage, argc, argv))
    return EXIT_USAGE;
  if (!labels.masks)
    return cli_usage_error ("--masks is missing");
  if (!label_options_check (&labels))
    return EXIT_USAGE;

  g_autoptr (LabelSet) set = label_set_open (&labels, &error);
  Measuring measuring = { set, -1 };

  if (!set)
    return cli_fail ("%s", error->message);
  sort_classes (&measuring);

  g_autoptr (GArray) inputs =
      inputs_of_pictures (set->paths, labels.recursive ? labels.images : NULL);
  g_autoptr (Claims) claims = claims_new ();

  label_set_claim_inputs (set, claims);
  options.prepare = analyse_labels;
  options.prepare_data = &measuring;
  return batch_run_on (&options, inputs, claims, NULL, "seg-regions", describe_regions);
}
