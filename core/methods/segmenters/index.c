#include "methods/segmenters/index.h"

#include "methods/segmenters/index-kernels.h"

static const AgsIndexFormula formulas[] = {
  [AGS_INDEX_EXG] = { { -1, 2, -1 }, FALSE, -510, 510 },
  [AGS_INDEX_MILLET] = { { -2.5f, 3, -1 }, FALSE, -892.5f, 765 },
  [AGS_INDEX_NORMALISED_EXG] = { { -1, 2, -1 }, TRUE, -1, 2 },
  [AGS_INDEX_EXGR] = { { -2.4f, 3, -1 }, TRUE, -2.4f, 3 },
  [AGS_INDEX_GREY] = { { 0.299f, 0.587f, 0.114f }, FALSE, 0, 255 },
};

typedef struct {
  AgsPlane *out;
  const AgsPlane *rgb;
  const AgsIndexFormula *formula;
} Indexing;

static void
index_rows (gpointer data, int begin, int end)
{
  const Indexing *job = data;

  AGS_CALL (ags_index_rows, job->out, job->rgb, job->formula, begin, end);
}

AgsPlane *
ags_colour_index (AgsContext *context, const AgsPlane *rgb, AgsColourIndex index)
{
  Indexing job = { ags_plane_new (context, AGS_U8, rgb->width, rgb->height), rgb,
    &formulas[index] };

  ags_parallel_for (context, rgb->height, 4 * ags_row_grain (rgb->width), index_rows, &job);
  return job.out;
}

int
ags_index_level (AgsColourIndex index, const guint8 rgb[3])
{
  const AgsIndexFormula *formula = &formulas[index];
  float value = 0;

  for (int c = 0; c < 3; c++)
    value += formula->weights[c] * (float) rgb[c];
  if (formula->of_shares)
    value /= (float) (rgb[0] + rgb[1] + rgb[2]);
  return (int) lroundf ((value - formula->low) * 255 / (formula->high - formula->low));
}
