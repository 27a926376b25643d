#pragma once

#include <agriseg/frame.h>

/* Labels at the size of @mask, in which each pixel that the mask has gained takes the label of the
 * object that it joins. A gain that joins none is cleared from @mask. */
AgsPlane *ags_extend_instances (AgsContext *context, const AgsPlane *instances, AgsPlane *mask);
