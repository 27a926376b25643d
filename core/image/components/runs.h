/* For the code that labels runs in a way of its own. */
#pragma once

#include "image/components/components.h"

/* Makes the blobs of @components from its runs' labels and n_blobs. */
G_GNUC_INTERNAL void ags_components_describe (AgsContext *context, AgsComponents *components);
