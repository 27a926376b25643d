/* Keeps the evidence steady on video. Noise and a shaking camera change a network's answer a little
 * in every frame, so a scene that has not changed keeps the answer of its first frame, moved along
 * with the camera. */
#pragma once

#include "methods/lesion-evidence/inference.h"

/* The last frame that the network saw. Zeroed at first. */
typedef struct {
  AgsSubject subject;
  AgsPlane *rgb;
  AgsEvidence evidence;
} AgsKeyframe;

/* How a frame differs from the keyframe. */
typedef struct {
  AgsPoint shift; /* of the scene, in pixels of the keyframe's picture */
  AgsPlane *changed; /* 255 where neither the shift nor noise explains it; NULL if all is new */
  gboolean still; /* nothing has changed */
} AgsMotion;

AgsMotion ags_keyframe_compare (
    AgsContext *context, const AgsKeyframe *keyframe, const AgsPlane *rgb);

AgsEvidence ags_keyframe_recall (
    AgsContext *context, const AgsKeyframe *keyframe, const AgsMotion *motion);

/* Makes this frame the keyframe. If the camera stands, @evidence first takes the share @kept from
 * the old one, wherever nothing has changed. */
void ags_keyframe_update (AgsContext *context, AgsKeyframe *keyframe, const AgsMotion *motion,
    const AgsPlane *rgb, AgsEvidence *evidence, double kept);

void ags_keyframe_clear (gpointer keyframe);

static inline void
ags_motion_clear (AgsMotion *motion)
{
  g_clear_pointer (&motion->changed, ags_plane_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsMotion, ags_motion_clear)
