/* Opens the input as a photograph, with its EXIF block, and reads every pixel. */
#include "fuzzer.h"
#include "pictures/picture.h"

#include <stdio.h>
#include <unistd.h>

static void
open_and_read (const char *path, gboolean may_be_planar)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Picture) picture = picture_open (path, may_be_planar, &error);

  g_assert (!picture != !error);
  if (!picture)
    return;

  g_autoptr (AgsContext) context = ags_context_new (1);

  g_assert (picture_scan_scale (picture) >= 0);
  ags_plane_unref (ags_frame_to_rgb (context, &picture->frame, 16, 16));
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autofree char *path = NULL;
  int file = g_file_open_tmp (NULL, &path, NULL);

  if (write (file, data, size) == (gssize) size)
    open_and_read (path, size % 2);
  close (file);
  remove (path);
  return 0;
}
