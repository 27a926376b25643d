/* The features that a pass's trees may choose from. */
#pragma once

#include "learn/forest/cascade.h"

/* Gives @pass @count random features. Channels from @end_channel on are not known yet. */
void ags_pass_draw_features (AgsPass *pass, int count, AgsChannel end_channel, GRand *random);

/* Drops the features that no tree tests. */
void ags_pass_prune (AgsPass *pass);
