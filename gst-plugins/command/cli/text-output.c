#include "cli/text-output.h"

#include "cli/cli.h"
#include "cli/files.h"
#include "cli/progress.h"
#include "cli/stamps.h"
#include "pictures/listing.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct TextOutput {
  char *name;
  int fd; /* -1 until the file is needed */
  gboolean is_terminal;
  off_t size; /* -1 for standard output */
  GChecksum *checksum;
};

gboolean
text_output_claim (Claims *claims, const char *path, GError **error)
{
  if (!path || g_str_equal (path, "/dev/null"))
    return TRUE;
  if (path_is_picture (path) || path_is_video (path))
    return bad_data (error, "text would be written to %s: is an option missing its FILE?", path);
  return claims_add_output (claims, path, error);
}

static gboolean
open_file (TextOutput *output, GError **error)
{
  if (output->size >= 0 && !prepare_output (output->name, error))
    return FALSE;
  output->fd = output->size < 0
      ? dup (STDOUT_FILENO)
      : open (output->name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (output->fd < 0)
    return file_error (error, "write", output->name);
  output->is_terminal = isatty (output->fd);
  return TRUE;
}

TextOutput *
text_output_open (const char *path, GError **error)
{
  gboolean is_standard = g_str_equal (path, "-");
  g_autoptr (TextOutput) output = g_new (TextOutput, 1);

  *output = (TextOutput){ g_strdup (is_standard ? "standard output" : path), -1, FALSE,
    is_standard ? -1 : 0, g_checksum_new (STAMP_CHECKSUM) };
  /* The reader of a named pipe waits for it to be opened, even if nothing comes. */
  if (g_file_test (path, G_FILE_TEST_EXISTS) && !g_file_test (path, G_FILE_TEST_IS_REGULAR) &&
      !open_file (output, error))
    return NULL;
  return g_steal_pointer (&output);
}

gboolean
text_output_write (TextOutput *output, const GString *text, GError **error)
{
  if (output->fd < 0 && !open_file (output, error))
    return FALSE;
  if (output->is_terminal)
    progress_erase ();
  for (gsize done = 0; done < text->len;) {
    ssize_t count = write (output->fd, text->str + done, text->len - done);

    if (count < 0 && errno != EINTR) {
      file_error (error, "write", output->name);
      if (done && output->size >= 0 && ftruncate (output->fd, output->size) != 0)
        g_prefix_error (error, "The last line is cut short. ");
      return FALSE;
    }
    done += MAX (count, 0);
  }
  /* Stamping as it goes lets a run that was killed be repeated. */
  if (output->size >= 0) {
    output->size += (off_t) text->len;
    g_checksum_update (output->checksum, (const guchar *) text->str, (gssize) text->len);
    stamp_file (output->name, output->checksum);
  }
  return TRUE;
}

void
text_output_free (TextOutput *output)
{
  if (output->fd >= 0)
    close (output->fd);
  g_checksum_free (output->checksum);
  g_free (output->name);
  g_free (output);
}
