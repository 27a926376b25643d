#include "batch/saving.h"

#include "cli/cli.h"
#include "cli/files.h"
#include "cli/stamps.h"
#include "labels/writers.h"
#include "pictures/listing.h"
#include "pictures/picture.h"
#include "pipeline/video-writer.h"

/* @frame is -1 for the input as a whole. */
static char *
output_path (const char *folder, const Input *input, gint64 frame, const char *extension)
{
  g_autofree char *stem = input_stem (input);
  g_autofree char *name = frame < 0
      ? g_strdup_printf ("%s.%s", stem, extension)
      : g_strdup_printf ("%s-%06" G_GINT64_FORMAT ".%s", stem, frame, extension);

  return folder ? g_build_filename (
                      *folder ? folder : ".", input->subfolder ? input->subfolder : "", name, NULL)
                : NULL;
}

char *
saving_annotated_path (const Saving *saving, const Input *input)
{
  const char *annotated = saving->options->annotated;

  if (!annotated || path_is_media_file (annotated))
    return g_strdup (annotated);
  return output_path (annotated, input, -1, input->kind == INPUT_VIDEO ? "mkv" : "jpg");
}

static gboolean
check_annotated_file (const char *path, const GArray *inputs, GError **error)
{
  if (inputs->len != 1)
    return bad_data (
        error, "with %u inputs, --annotated takes a folder, not %s", inputs->len, path);
  if (g_array_index (inputs, Input, 0).kind == INPUT_VIDEO)
    return video_writer_knows (path) ||
        bad_data (
            error, "an annotated video is saved as " VIDEO_WRITER_EXTENSIONS ", not %s", path);
  return picture_type_of (path) ||
      bad_data (error, "an annotated picture is saved as .jpg, .png, .tif or .bmp, not %s", path);
}

/* A video's length is not known yet, so any file that is named as one of its frames counts. */
static gboolean
check_frame_outputs (
    Claims *claims, const char *folder, const Input *input, const char *extension, GError **error)
{
  if (!folder)
    return TRUE;

  g_autofree char *first = output_path (folder, input, 0, extension);
  g_autofree char *home = g_path_get_dirname (first);
  g_autoptr (GDir) dir = g_dir_open (home, 0, NULL);

  for (const char *name; dir && (name = g_dir_read_name (dir));) {
    const char *dash = strrchr (name, '-');
    gint64 frame = dash ? g_ascii_strtoll (dash + 1, NULL, 10) : 0;
    g_autofree char *path = output_path (folder, input, frame, extension);

    if (g_str_equal (name, strrchr (path, '/') + 1) &&
        (!claims_check_unclaimed (claims, path, error) || !stamp_check_replaceable (path, error)))
      return FALSE;
  }
  return claims_check_folder (claims, home, error);
}

static gboolean
claim_outputs (Saving *saving, const Input *input, GError **error)
{
  const SaveOptions *options = saving->options;
  g_autofree char *mask = output_path (options->masks, input, -1, "png");
  g_autofree char *labelme = output_path (options->labelme, input, -1, "json");
  g_autofree char *annotated = saving_annotated_path (saving, input);
  Claims *claims = saving->claims;

  if (annotated && !claims_add_output (claims, annotated, error))
    return FALSE;
  if (input->kind == INPUT_VIDEO)
    return check_frame_outputs (claims, options->masks, input, "png", error) &&
        check_frame_outputs (claims, options->labelme, input, "json", error) &&
        check_frame_outputs (claims, options->labelme, input, "jpg", error);
  return (!mask || claims_add_output (claims, mask, error)) &&
      (!labelme || claims_add_output (claims, labelme, error));
}

gboolean
saving_plan (Saving *saving, GArray *inputs, GError **error)
{
  const SaveOptions *options = saving->options;

  if (!options->masks && !options->labelme && !options->annotated)
    return TRUE;
  if (options->annotated && path_is_media_file (options->annotated) &&
      !check_annotated_file (options->annotated, inputs, error))
    return FALSE;
  inputs_tell_apart (inputs);
  for (guint i = 0; i < inputs->len; i++)
    if (!claim_outputs (saving, &g_array_index (inputs, Input, i), error))
      return FALSE;
  return TRUE;
}

static gboolean
save (Saving *saving, const char *path, GBytes *contents, GError **error)
{
  if (g_file_test (path, G_FILE_TEST_EXISTS))
    g_atomic_int_inc (&saving->n_replaced);
  return write_file (path, g_bytes_get_data (contents, NULL), g_bytes_get_size (contents), error);
}

static gboolean
save_picture (
    Saving *saving, const char *path, GstBuffer *buffer, const GstVideoInfo *info, GError **error)
{
  g_autoptr (GdkPixbuf) picture = picture_from_buffer (buffer, info);
  g_autoptr (GBytes) file = picture_encode (picture, picture_type_of (path), error);

  return file && save (saving, path, file, error);
}

static char *
relative_path (const char *path, const char *from_folder)
{
  g_autofree char *to = realpath (path, NULL), *from = realpath (from_folder, NULL);

  if (!to || !from)
    return g_strdup (path);

  g_auto (GStrv) down = g_strsplit (to + 1, "/", -1), up = g_strsplit (from + 1, "/", -1);
  GString *relative = g_string_new (NULL);
  int common = 0;

  while (up[common] && down[common + 1] && g_str_equal (up[common], down[common]))
    common++;
  for (int i = common; up[i]; i++)
    g_string_append (relative, "../");
  for (int i = common; down[i]; i++)
    g_string_append_printf (relative, i > common ? "/%s" : "%s", down[i]);
  return g_string_free (relative, FALSE);
}

/* A video's frame is saved beside its labels, since LabelMe opens only pictures. */
static gboolean
save_labelme (Saving *saving, const Input *input, gint64 frame, GstSample *original,
    const Result *result, GError **error)
{
  const char *folder = saving->options->labelme;
  g_autofree char *path = output_path (folder, input, frame, "json");
  g_autofree char *home = g_path_get_dirname (path);
  g_autofree char *picture =
      frame < 0 ? g_strdup (input->path) : output_path (folder, input, frame, "jpg");

  if (!prepare_output (path, error))
    return FALSE;
  if (frame >= 0 &&
      (!claims_check_unclaimed (saving->claims, picture, error) ||
          !save_picture (saving, picture, gst_sample_get_buffer (original), &result->info, error)))
    return FALSE;

  g_autofree char *relative = relative_path (picture, home);
  g_autoptr (GBytes) file = labelme_encode (result->analysis, relative);

  return save (saving, path, file, error);
}

gboolean
saving_save_frame (Saving *saving, const Input *input, GstSample *original, const Result *result,
    AgsContext *context, GError **error)
{
  const SaveOptions *options = saving->options;
  gboolean is_picture = input->kind == INPUT_PICTURE;
  gint64 frame = is_picture ? -1 : (gint64) gst_buffer_get_agriseg_meta (result->buffer)->frame;

  if (options->masks) {
    g_autofree char *path = output_path (options->masks, input, frame, "png");
    g_autoptr (AgsPlane) mask = result_mask (result, context);
    g_autoptr (GBytes) file = mask_encode (mask, result->analysis->n_classes);

    if ((!is_picture && !claims_check_unclaimed (saving->claims, path, error)) ||
        !save (saving, path, file, error))
      return FALSE;
  }
  if (options->annotated && is_picture) {
    g_autofree char *path = saving_annotated_path (saving, input);

    if (!save_picture (saving, path, result->buffer, &result->info, error))
      return FALSE;
  }
  return !options->labelme || save_labelme (saving, input, frame, original, result, error);
}
