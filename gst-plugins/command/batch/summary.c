#include "batch/summary.h"

#include "cli/cli.h"

void
summary_init (Summary *summary)
{
  *summary =
      (Summary){ g_get_monotonic_time (), .diagnoses = g_tree_new ((GCompareFunc) g_strcmp0) };
}

void
summary_clear (Summary *summary)
{
  g_tree_unref (summary->diagnoses);
}

void
summary_add (Summary *summary, const AgsFindings *findings)
{
  gpointer label = findings->leaves->len
      ? (gpointer) g_array_index (findings->leaves, AgsLeaf, 0).disease.label
      : NULL;

  summary->n_frames++;
  summary->n_doubtful += findings->warnings != 0;
  summary->n_regions += findings->regions->len;
  if (!isnan (findings->severity)) {
    summary->n_with_leaf++;
    summary->severity_sum += findings->severity;
  }
  if (label)
    g_tree_insert (summary->diagnoses, label,
        GSIZE_TO_POINTER (GPOINTER_TO_SIZE (g_tree_lookup (summary->diagnoses, label)) + 1));
}

static void
append_count (GString *text, const char *before, guint64 count, const char *noun)
{
  g_string_append_printf (
      text, "%s%" G_GUINT64_FORMAT " %s%s", before, count, noun, count == 1 ? "" : "s");
}

static gboolean
append_diagnosis (gpointer label, gpointer count, gpointer text)
{
  g_string_append_printf (text, "\n%6zu %s", GPOINTER_TO_SIZE (count), (const char *) label);
  return FALSE;
}

void
summary_print (const Summary *summary)
{
  g_autoptr (GString) text = g_string_new (NULL);

  if (summary->n_pictures || !summary->n_videos)
    append_count (text, "", summary->n_pictures, "picture");
  if (summary->n_videos) {
    append_count (text, text->len ? " and " : "", summary->n_frames - summary->n_pictures, "frame");
    append_count (text, " of ", summary->n_videos, "video");
  }
  g_string_append_printf (text, " in %.1f s",
      (double) (g_get_monotonic_time () - summary->start_time) / G_USEC_PER_SEC);
  /* A video shows each thing many times, so the sum of its regions would pass for a count. */
  if (summary->n_videos)
    g_string_append_printf (
        text, ": %.1f regions a frame", (double) summary->n_regions / summary->n_frames);
  else
    append_count (text, ": ", summary->n_regions, "region");
  if (summary->n_with_leaf)
    g_string_append_printf (
        text, ", mean severity %.2f%%", summary->severity_sum / summary->n_with_leaf);
  if (summary->n_doubtful)
    g_string_append_printf (text, "; %" G_GUINT64_FORMAT " with warnings", summary->n_doubtful);
  if (summary->n_failed) {
    append_count (text, "; ", summary->n_failed, "input");
    g_string_append (text, " failed");
  }
  g_tree_foreach (summary->diagnoses, append_diagnosis, text);
  cli_say ("%s", text->str);
}
