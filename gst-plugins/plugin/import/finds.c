#include "import/finds.h"

void
finds_clear (gpointer finds)
{
  g_clear_pointer (&((Finds *) finds)->detections, g_array_unref);
}

void
finds_begin (Finds *finds)
{
  finds_clear (finds);
  finds->detections = ags_detections_new ();
  finds->overflowed = FALSE;
  /* A detector may know more classes than a mask can hold. */
  if (finds->n_classes > AGS_MAX_CLASSES / 2)
    finds->n_classes = 0;
}

int
finds_class_index (Finds *finds, const char *name)
{
  name = g_intern_string (name && *name ? name : "object");
  for (int i = 0; i < finds->n_classes; i++)
    if (finds->classes[i] == name)
      return i;
  if (finds->n_classes == AGS_MAX_CLASSES) {
    finds->overflowed = TRUE;
    return 0;
  }
  finds->classes[finds->n_classes] = name;
  return finds->n_classes++;
}

void
finds_add (Finds *finds, AgsRect box, const char *class_name, double confidence, AgsPlane *mask)
{
  AgsDetected detection = { box, finds_class_index (finds, class_name), confidence, mask };

  g_array_append_val (finds->detections, detection);
}

gboolean
finds_deliver (Finds *finds, const AgsJob *job, GError **error)
{
  static const char *const unnamed[] = { "object" };

  if (finds->overflowed) {
    g_set_error (error, AGS_ERROR, AGS_ERROR_LIMIT,
        "The detector found more classes in one frame than a mask holds, which is %d",
        AGS_MAX_CLASSES);
    return FALSE;
  }
  ags_analysis_take_detections (job->context, job->analysis, g_steal_pointer (&finds->detections),
      finds->n_classes ? finds->classes : unnamed, MAX (finds->n_classes, 1));
  return TRUE;
}
