#include "measure/regions/scale.h"

AgsScale
ags_scale_from_pixel (double height, double aspect)
{
  aspect = aspect > 0 ? aspect : 1;
  return (AgsScale){ { { aspect, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } }, aspect == 1, aspect,
    height > 0 ? height * sqrt (aspect) : NAN };
}

static double
row_times (const double row[3], AgsPoint point)
{
  return row[0] * point.x + row[1] * point.y + row[2];
}

AgsPoint
ags_homography_apply (const double matrix[3][3], AgsPoint point)
{
  double w = row_times (matrix[2], point);

  return (AgsPoint){ row_times (matrix[0], point) / w, row_times (matrix[1], point) / w };
}

AgsPixelShape
ags_scale_at (const AgsScale *scale, AgsPoint point)
{
  if (scale->uniform)
    return (AgsPixelShape){ { 1, 0 }, { 0, 1 }, 1 };

  const double (*m)[3] = scale->to_subject;
  AgsPoint at = ags_homography_apply (m, point);
  double w = row_times (m[2], point);
  double a = (m[0][0] - at.x * m[2][0]) / w, b = (m[0][1] - at.x * m[2][1]) / w;
  double c = (m[1][0] - at.y * m[2][0]) / w, d = (m[1][1] - at.y * m[2][1]) / w;
  double area = fabs (a * d - b * c);

  /* Turned so that a row stays level, and angles are still from the frame's x axis. */
  double length = hypot (a, c), side = sqrt (area);

  return (AgsPixelShape){ { length / side, 0 }, { (a * b + c * d) / length / side, side / length },
    area / scale->pixel_area };
}
