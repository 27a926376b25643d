/* Grey-level morphology on one-channel U8 planes, masks included. What lies beyond the border has
 * no say. Each call returns a new reference. */
#pragma once

#include <agriseg/frame.h>

G_BEGIN_DECLS

/* A square of one radius, dilated by a diamond of the other. */
typedef struct {
  int square, diamond;
} AgsOctagon;

/* The octagon that stands for a disk. Up to radius 2 it is a diamond. */
AgsOctagon ags_octagon (int radius);

/* The cost grows with the logarithm of the size. */
AgsPlane *ags_plane_erode_by (AgsContext *context, const AgsPlane *plane, AgsOctagon shape);
AgsPlane *ags_plane_dilate_by (AgsContext *context, const AgsPlane *plane, AgsOctagon shape);

/* By ags_octagon (@radius). */
AgsPlane *ags_plane_erode (AgsContext *context, const AgsPlane *plane, int radius);
AgsPlane *ags_plane_dilate (AgsContext *context, const AgsPlane *plane, int radius);
AgsPlane *ags_plane_open (AgsContext *context, const AgsPlane *plane, int radius);
AgsPlane *ags_plane_close (AgsContext *context, const AgsPlane *plane, int radius);

/* Dilates @marker, 8-connected and never above @mask, until nothing changes. On masks, it keeps
 * the parts of @mask that @marker touches. */
AgsPlane *ags_plane_reconstruct_by_dilation (
    AgsContext *context, const AgsPlane *marker, const AgsPlane *mask);

/* The dual: erodes @marker, never below @mask. */
AgsPlane *ags_plane_reconstruct_by_erosion (
    AgsContext *context, const AgsPlane *marker, const AgsPlane *mask);

G_END_DECLS
