#include "image/lab-kernels.h"

#include "image/lab.h"

typedef struct {
  AgsPlane *lab;
  const AgsPlane *rgb;
} Conversion;

static void
convert_rows (gpointer data, int begin, int end)
{
  const Conversion *job = data;

  AGS_CALL (ags_lab_rows, job->lab, job->rgb, begin, end);
}

AgsPlane *
ags_plane_to_lab (AgsContext *context, const AgsPlane *rgb)
{
  Conversion job = { ags_plane_new_channels (context, AGS_F32, rgb->width, rgb->height, 3), rgb };

  ags_parallel_for (context, rgb->height, ags_row_grain (rgb->width), convert_rows, &job);
  return job.lab;
}

void
ags_plane_convert_to_lab (AgsPlane *colours)
{
  AGS_CALL (ags_lab_rows, colours, colours, 0, colours->height);
}
