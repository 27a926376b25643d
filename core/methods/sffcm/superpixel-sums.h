#pragma once

#include <agriseg/judge.h>

typedef struct {
  gint64 colour[3], area;
  gint64 evidence, inside; /* the second is the area within the evidence's domain */
} AgsSuperpixel;

/* The sums over each label of an I32 plane. The planes of @evidence may be NULL. Release with
 * ags_free (). */
G_GNUC_INTERNAL AgsSuperpixel *ags_sum_superpixels (
    AgsContext *context, const AgsPlane *labels, const AgsPlane *rgb, const AgsEvidence *evidence);
