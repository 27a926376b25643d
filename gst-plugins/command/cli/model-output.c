#include "cli/model-output.h"

#include "cli/cli.h"
#include "cli/files.h"
#include "pictures/listing.h"

static void
make_valid (char **text)
{
  g_autofree char *given = *text;

  *text = g_utf8_make_valid (given ? given : "", -1);
}

gboolean
model_output_settle (ModelOutput *output)
{
  if (!output->path)
    return !cli_usage_error ("name the model to write with -o MODEL");
  if (g_str_equal (output->path, "-") || path_is_folder (output->path) ||
      path_is_picture (output->path))
    return !cli_usage_error ("%s is no name for a model: try crop.model", output->path);
  make_valid (&output->credit);
  make_valid (&output->licence);
  return TRUE;
}

gboolean
model_output_save (const ModelOutput *output, const AgsModel *model, GError **error)
{
  return write_file (
      output->path, g_bytes_get_data (model->bytes, NULL), g_bytes_get_size (model->bytes), error);
}

void
model_output_clear (ModelOutput *output)
{
  g_free (output->path);
  g_free (output->credit);
  g_free (output->licence);
}
