/* Each edge is located by the mean level across it, and least squares give the small homography, in
 * the tag's own coordinates, that moves the edges there. */
#include "measure/regions/tag-fit.h"

#include "measure/regions/scale.h"

#include <string.h>

enum {
  N_CELLS = 8, /* across the black square */
  N_ALONG = 12, /* profiles across each edge */
  N_UNKNOWNS = 9, /* the homography's eight, and how far white spreads into black */
  N_ROUNDS = 3,
};

#define CELL (2.0 / N_CELLS)

/* A profile runs this far to either side. Its outer halves give the two cells' levels. */
#define REACH (0.6 * CELL)

typedef struct {
  const image_u8_t *image;
  double to_image[3][3];
  int n_across; /* samples in a quarter of a profile */
  double least_contrast;
  double equations[N_UNKNOWNS][N_UNKNOWNS + 1]; /* the normal ones, with their right sides */
} Fit;

/* NAN outside the image. */
static double
level_at (const Fit *fit, double u, double v)
{
  const image_u8_t *image = fit->image;
  AgsPoint point = ags_homography_apply (fit->to_image, (AgsPoint){ u, v });
  double x = point.x - 0.5, y = point.y - 0.5;

  if (!(x >= 0 && y >= 0 && x < image->width - 1 && y < image->height - 1))
    return NAN;

  const guint8 *at = image->buf + (ptrdiff_t) y * image->stride + (int) x;
  double right = x - floor (x), down = y - floor (y);

  return (1 - down) * ((1 - right) * at[0] + right * at[1]) +
      down * ((1 - right) * at[image->stride] + right * at[image->stride + 1]);
}

/* The edge that is expected at @across, and centred at @along; @is_level if it runs along u. */
static void
add_edge (Fit *fit, double across, double along, gboolean is_level)
{
  double quarters[4] = { 0 };

  for (int j = 0; j < N_ALONG; j++) {
    for (int i = 0; i < 4 * fit->n_across; i++) {
      double a = across + REACH * ((i + 0.5) / (2 * fit->n_across) - 1);
      double b = along + CELL * 0.5 * ((j + 0.5) / N_ALONG - 0.5);

      quarters[i / fit->n_across] +=
          level_at (fit, is_level ? b : a, is_level ? a : b) / (N_ALONG * fit->n_across);
    }
  }

  double rise = quarters[3] - quarters[0];

  if (!(fabs (rise) > fit->least_contrast) || isnan (quarters[1] + quarters[2]))
    return;

  double shift = REACH / 2 * (quarters[0] + quarters[3] - quarters[1] - quarters[2]) / rise;
  double u = is_level ? along : across, v = is_level ? across : along;
  double row[N_UNKNOWNS + 1] = { [6] = -across * u, -across * v, rise > 0 ? 1 : -1, shift };

  memcpy (row + (is_level ? 3 : 0), (double[]){ u, v, 1 }, 3 * sizeof (double));
  for (int r = 0; r < N_UNKNOWNS; r++)
    for (int c = 0; c <= N_UNKNOWNS; c++)
      fit->equations[r][c] += row[r] * row[c];
}

/* Gauss-Jordan, which leaves the solution as the right sides. A little damping keeps the equations
 * positive definite, whatever edges were found. */
static void
solve (double equations[N_UNKNOWNS][N_UNKNOWNS + 1])
{
  for (int pivot = 0; pivot < N_UNKNOWNS; pivot++) {
    equations[pivot][pivot] += 1e-3;
    for (int c = N_UNKNOWNS; c >= pivot; c--)
      equations[pivot][c] /= equations[pivot][pivot];
    for (int r = 0; r < N_UNKNOWNS; r++)
      for (int c = N_UNKNOWNS; r != pivot && c >= pivot; c--)
        equations[r][c] -= equations[r][pivot] * equations[pivot][c];
  }
}

static void
refine_once (const image_u8_t *image, apriltag_detection_t *tag)
{
  double side = hypot (tag->p[0][0] - tag->p[2][0], tag->p[0][1] - tag->p[2][1]) / G_SQRT2;
  Fit fit = { image, .n_across = (int) ceil (side * REACH / 2) + 1,
    .least_contrast = tag->decision_margin / 2 };

  memcpy (fit.to_image, tag->H->data, sizeof fit.to_image);
  for (int line = 0; line <= N_CELLS; line++)
    for (int cell = 0; cell < N_CELLS; cell++)
      for (int is_level = 0; is_level < 2; is_level++)
        add_edge (&fit, line * CELL - 1, (cell + 0.5) * CELL - 1, is_level);
  solve (fit.equations);
  for (int r = 0; r < 3; r++)
    for (int i = 0; i < 8; i++)
      MATD_EL (tag->H, r, i % 3) += fit.to_image[r][i / 3] * fit.equations[i][N_UNKNOWNS];
}

void
ags_tag_refine (const image_u8_t *image, apriltag_detection_t *tag)
{
  for (int round = 0; round < N_ROUNDS; round++)
    refine_once (image, tag);
}
