#include "field-cases.h"

static const Segmenter segmenters[] = {
  { "lesion-segment", "lesion-segment", FINDS_LESIONS, .takes_grey = TRUE },
  { "five-stages", "lab-gradient ! spectral-residual ! mmgr-watershed ! sffcm ! svm-refine",
      FINDS_LESIONS, .takes_grey = TRUE },
  { "lesion-segment-on-pests", "lesion-segment target=pest", FINDS_PESTS, .takes_grey = TRUE },
  { "exg-otsu", "exg-otsu", FINDS_LESIONS, .takes_grey = TRUE },
  { "frfcm", "frfcm", FINDS_LESIONS, .takes_grey = TRUE },
  { "greenapple-rf", "greenapple-rf", FINDS_FRUIT },
  { "ifcm", "ifcm", FINDS_LESIONS, .takes_grey = TRUE },
  { "nr-segment", "nr-segment", FINDS_PESTS, .takes_grey = TRUE },
};

/* Figures that are known to miss their bounds, as patterns of "/CASE/SEGMENTER: WHAT". Their tests
 * end as incomplete. */
static const char *const shortfalls[] = {
  "/square-at-any-scale/lesion-segment-on-pests: *",
  "/square-*/nr-segment: *",
  "/changing-light/*: pixels found in a healthy leaf with glare",
  NULL,
};

typedef struct {
  const FieldCase *field_case;
  const Segmenter *segmenter;
} Trial;

/* What the running test has missed: shortfalls that are listed, and others. */
static GString *known_misses, *new_misses;

const char *
usual_scene (const Segmenter *segmenter)
{
  if (segmenter->quarry == FINDS_FRUIT)
    return "scene=apples";
  return segmenter->quarry == FINDS_PESTS ? "scene=pests" : "scene=lesions";
}

Rig *
segmenter_rig (const Segmenter *segmenter, const char *tail)
{
  g_autofree char *line = g_strdup_printf ("%s ! seg-regions %s", segmenter->chain, tail);

  return rig_new (line);
}

AgsAnalysis *
segment (const Segmenter *segmenter, GstSample *frame)
{
  g_autoptr (Rig) rig = segmenter_rig (segmenter, "");

  return rig_analyse (rig, frame);
}

void
expect_within (double figure, double low, double high, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *what = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *key = g_strdup_printf ("%s: %s", g_test_get_path (), what);
  GString *misses = new_misses;

  g_test_message ("%s: %.3g", key, figure);
  if (figure >= low && figure <= high)
    return;
  for (const char *const *pattern = shortfalls; *pattern; pattern++)
    if (g_pattern_match_simple (*pattern, key))
      misses = known_misses;
  g_string_append_printf (misses, "%s is %.3g, not %g to %g; ", what, figure, low, high);
}

static void
run_trial (gconstpointer data)
{
  const Trial *trial = data;
  g_autoptr (GString) known = known_misses = g_string_new (NULL);
  g_autoptr (GString) unknown = new_misses = g_string_new (NULL);

  trial->field_case->run (trial->segmenter);
  if (unknown->len)
    g_test_fail_printf ("%s", unknown->str);
  else if (known->len)
    g_test_incomplete (known->str);
}

static void
add_trials (const FieldCase *field_case, GPtrArray *trials)
{
  for (; field_case->name; field_case++) {
    for (guint i = 0; i < G_N_ELEMENTS (segmenters); i++) {
      g_autofree char *path = g_strdup_printf ("/%s/%s", field_case->name, segmenters[i].name);
      Trial *trial = g_memdup2 (&(Trial){ field_case, &segmenters[i] }, sizeof *trial);

      g_ptr_array_add (trials, trial);
      if (field_case->applies_to & segmenters[i].quarry)
        g_test_add_data_func (path, trial, run_trial);
    }
  }
}

int
main (int argc, char **argv)
{
  g_autoptr (GPtrArray) trials = g_ptr_array_new_with_free_func (g_free);

  rig_init (&argc, &argv);
  g_test_set_nonfatal_assertions ();
  add_trials (stream_cases, trials);
  add_trials (scene_cases, trials);
  return g_test_run ();
}
