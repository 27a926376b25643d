/* Many small pests, which are told by their contrast with what lies around them. */
#pragma once

#include <agriseg/segmenters.h>

/* How far each grey level is from the picture without its small things, bright or dark. */
G_GNUC_INTERNAL AgsPlane *ags_swarm_contrast (
    AgsContext *context, const AgsPlane *grey, const AgsNrParams *params);

/* Whether small things make most of the variance of @grey. */
G_GNUC_INTERNAL gboolean ags_is_swarm (const AgsPlane *grey, const AgsPlane *contrast);

/* The pests among the pieces of @candidates, without the debris. */
G_GNUC_INTERNAL AgsPlane *ags_swarm_select (AgsContext *context, const AgsPlane *candidates,
    const AgsPlane *contrast, const AgsNrParams *params);

/* The contrast, from two thirds of it where @shares is 0 to a little more than all where it is 255.
 */
G_GNUC_INTERNAL AgsPlane *ags_swarm_weigh (
    AgsContext *context, const AgsPlane *contrast, const AgsPlane *shares);
