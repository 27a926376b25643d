#include "methods/lesion-evidence/keyframe.h"

#include "image/morphology/morphology.h"
#include "image/pointwise.h"
#include "image/resize.h"
#include "measure/track/correlate-kernels.h"
#include "methods/lesion-evidence/evidence-kernels.h"

#include <math.h>

/* In pixels of the keyframe's picture. */
#define STANDING_SHIFT 0.25
enum {
  LARGEST_SHIFT = 7,
  BORDER = LARGEST_SHIFT + 1,
  CHANGE_REACH = 12, /* how far a change alters the network's answer */
  MOST_OUTLIERS = 1, /* changed pixels that count as noise */
};

/* The sum of squared differences of green, over a sample of rows, if the scene has moved so. */
static int
mismatch (const AgsPlane *before, const AgsPlane *now, const int shift[2])
{
  int width = MIN (now->width - 2 * BORDER, 512), height = now->height - 2 * BORDER;
  int spacing = width * height / (AGS_MAX_CORRELATED_SAMPLES / 4) + 1;
  int left = (now->width - width) / 2;
  AgsProductSums sums =
      AGS_CALL (ags_sum_products, (guint8 *) ags_plane_channel_row (before, BORDER, 1) + left,
          (guint8 *) ags_plane_channel_row (now, BORDER + shift[1], 1) + left + shift[0],
          now->stride * now->channels * spacing, width, MAX (height / spacing, 1));

  return sums.aa + sums.bb - 2 * sums.ab;
}

/* Searches across and down in turn, and then fits a parabola each way. */
static AgsPoint
find_shift (const AgsPlane *before, const AgsPlane *now, int best[2])
{
  int least = mismatch (before, now, best);
  double fractions[2];

  for (int turn = 0; turn < 4; turn++) {
    int tried[2] = { best[0], best[1] }, axis = turn % 2;

    for (tried[axis] = -LARGEST_SHIFT; tried[axis] <= LARGEST_SHIFT; tried[axis]++) {
      int sum = mismatch (before, now, tried);

      /* On a plain scene, noise alone makes some shift fit a little better. */
      if (sum < least - least / 16) {
        least = sum;
        best[axis] = tried[axis];
      }
    }
  }
  for (int axis = 0; axis < 2; axis++) {
    double back = mismatch (before, now, (int[]){ best[0] - !axis, best[1] - axis });
    double ahead = mismatch (before, now, (int[]){ best[0] + !axis, best[1] + axis });
    double bend = back + ahead - 2.0 * least;

    fractions[axis] =
        least > 0 && bend > least / 8.0 ? CLAMP ((back - ahead) / (2 * bend), -0.5, 0.5) : 0;
    fractions[axis] = fabs (fractions[axis]) < 0.05 ? 0 : fractions[axis];
  }
  return (AgsPoint){ best[0] + fractions[0], best[1] + fractions[1] };
}

AgsMotion
ags_keyframe_compare (AgsContext *context, const AgsKeyframe *keyframe, const AgsPlane *rgb)
{
  const AgsPlane *before = keyframe->rgb;
  AgsMotion motion = { 0 };
  int whole[2] = { 0, 0 };

  if (!before || before->width != rgb->width || before->height != rgb->height ||
      MIN (rgb->width, rgb->height) < 4 * BORDER)
    return motion;
  motion.shift = find_shift (before, rgb, whole);
  motion.changed = ags_plane_new_zeroed (context, AGS_U8, rgb->width, rgb->height);
  AGS_CALL (ags_mark_changes, motion.changed, before, rgb, whole[0], whole[1]);
  motion.still = ags_plane_sum (motion.changed) <= 255 * MOST_OUTLIERS;
  return motion;
}

/* Interpolates linearly, and repeats the edge. */
static AgsPlane *
shift_plane (AgsContext *context, const AgsPlane *plane, AgsPoint shift)
{
  if (shift.x == 0 && shift.y == 0)
    return ags_plane_ref (plane);

  AgsPlane *moved = ags_plane_new_like (context, plane);

  AGS_CALL (ags_shift_plane, moved, plane, (float) shift.x, (float) shift.y);
  return moved;
}

AgsEvidence
ags_keyframe_recall (AgsContext *context, const AgsKeyframe *keyframe, const AgsMotion *motion)
{
  const AgsEvidence *old = &keyframe->evidence;
  AgsPoint shift = { motion->shift.x * old->leaf->width / keyframe->rgb->width,
    motion->shift.y * old->leaf->height / keyframe->rgb->height };

  return (AgsEvidence){ shift_plane (context, old->probability, shift),
    shift_plane (context, old->leaf, (AgsPoint){ round (shift.x), round (shift.y) }) };
}

void
ags_keyframe_update (AgsContext *context, AgsKeyframe *keyframe, const AgsMotion *motion,
    const AgsPlane *rgb, AgsEvidence *evidence, double kept)
{
  const AgsPlane *old = keyframe->evidence.probability;
  AgsPlane *new = evidence->probability;

  if (motion->changed && hypot (motion->shift.x, motion->shift.y) < STANDING_SHIFT &&
      old->width == new->width && old->height == new->height) {
    g_autoptr (AgsPlane) near = ags_plane_dilate (context, motion->changed, CHANGE_REACH);
    g_autoptr (AgsPlane) fitted = ags_plane_resize_nearest (context, near, new->width, new->height);

    evidence->probability = ags_plane_mix (context, new, old, kept);
    AGS_CALL (ags_copy_where, evidence->probability, new, fitted);
    ags_plane_unref (new);
  }
  ags_keyframe_clear (keyframe);
  keyframe->rgb = ags_plane_ref (rgb);
  keyframe->evidence =
      (AgsEvidence){ ags_plane_ref (evidence->probability), ags_plane_ref (evidence->leaf) };
}

void
ags_keyframe_clear (gpointer data)
{
  AgsKeyframe *keyframe = data;

  g_clear_pointer (&keyframe->rgb, ags_plane_unref);
  ags_evidence_clear (&keyframe->evidence);
}
