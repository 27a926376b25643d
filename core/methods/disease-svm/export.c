/* A classifier in the formats of libsvm's own programs. */
#include "methods/disease-svm/payload.h"

#include <errno.h>

static void
append_number (GString *text, char separator, double number)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_c (text, separator);
  g_string_append (text, g_ascii_dtostr (digits, sizeof digits, number));
}

static gboolean
write_text (const char *folder, const char *name, const GString *text, GError **error)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return g_file_set_contents (path, text->str, (gssize) text->len, error);
}

gboolean
ags_classifier_export (const AgsModel *model, const char *folder, GError **error)
{
  const Classifier *classifier = model->compiled;
  const Payload *payload = &classifier->payload;
  g_autofree char *path = g_build_filename (folder, "model", NULL);
  g_autoptr (GString) range = g_string_new ("x\n0 1\n"), classes = g_string_new (NULL);

  if (svm_save_model (path, &classifier->machine) != 0) {
    int code = errno;
    g_autofree char *name = g_filename_display_name (path);

    g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (code), "Cannot write %s: %s", name,
        g_strerror (code));
    return FALSE;
  }

  /* svm-scale takes the two values that become 0 and 1, and extends the line beyond them. */
  for (int i = 0; i < payload->info.n_chosen; i++) {
    guint32 f = payload->info.chosen[i];

    g_string_append_printf (range, "%u", f + 1);
    append_number (range, ' ', payload->offsets[f]);
    append_number (range, ' ', payload->offsets[f] + 1 / payload->scales[f]);
    g_string_append_c (range, '\n');
  }
  for (int c = 0; c < model->n_classes; c++) {
    g_autofree char *line = g_strdelimit (g_strdup (model->classes[c]), "\r\n", ' ');

    g_string_append_printf (classes, "%s\n", line);
  }
  return write_text (folder, "range", range, error) &&
      write_text (folder, "classes", classes, error);
}

void
ags_classifier_export_features (
    const AgsModel *model, int class_index, const float *features, GString *text)
{
  const AgsClassifierInfo *info = ags_classifier_info (model);

  g_string_append_printf (text, "%d", class_index + 1);
  for (int i = 0; i < info->n_chosen; i++) {
    g_string_append_printf (text, " %u", info->chosen[i] + 1);
    append_number (text, ':', features[info->chosen[i]]);
  }
  g_string_append_c (text, '\n');
}
