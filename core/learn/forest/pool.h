/* The features that a pass's trees may choose from. */
#pragma once

#include "learn/forest/cascade.h"

/* Gives @pass @count random features. A pass that @refines only moves edges. */
void ags_pass_draw_features (
    AgsPass *pass, int count, const AgsBackbone *backbone, gboolean refines, GRand *random);

/* Drops the features that no tree tests. */
void ags_pass_prune (AgsPass *pass);
