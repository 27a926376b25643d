/* Measures how far the picture slides from one frame to the next. */
#pragma once

#include <agriseg/findings.h>
#include <agriseg/frame.h>

/* The previous frame's brightness. Zeroed at first. */
typedef struct {
  AgsPlane *coarse, *thumbnail, *probes;
} AgsCamera;

/* *@shift comes in as a guess, which settles ties in a repeating scene. Returns FALSE, and leaves
 * it, if the two frames share no texture. @frame is whole, and keeps its size from call to call. */
G_GNUC_INTERNAL gboolean ags_camera_follow (
    AgsCamera *camera, AgsContext *context, const AgsFrame *frame, AgsPoint *shift);

G_GNUC_INTERNAL void ags_camera_clear (AgsCamera *camera);
