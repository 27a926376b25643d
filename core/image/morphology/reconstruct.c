#include "image/morphology/reconstruct-kernels.h"

#include "image/morphology/morphology.h"

static AgsPlane *
reconstruct (AgsContext *context, const AgsPlane *marker, const AgsPlane *mask, gboolean dilating)
{
  g_assert (marker->type == AGS_U8 && mask->type == AGS_U8);
  g_assert (marker->width == mask->width && marker->height == mask->height);

  AgsPlane *out = ags_plane_new_like (context, marker);

  AGS_CALL (ags_reconstruct, context, out, marker, mask, dilating);
  return out;
}

AgsPlane *
ags_plane_reconstruct_by_dilation (
    AgsContext *context, const AgsPlane *marker, const AgsPlane *mask)
{
  return reconstruct (context, marker, mask, TRUE);
}

AgsPlane *
ags_plane_reconstruct_by_erosion (AgsContext *context, const AgsPlane *marker, const AgsPlane *mask)
{
  return reconstruct (context, marker, mask, FALSE);
}
