/* Opens the input as a photograph, with its EXIF block, and reads every pixel. */
#include "fuzzer.h"
#include "pictures/picture.h"

static void
open_and_read (const char *path, size_t size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Picture) picture = picture_open (path, size % 2, &error);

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
  return fuzz_as_file (data, size, open_and_read);
}
