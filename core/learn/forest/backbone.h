/* The network under a cascade. Channels of its tensors are maps for the trees, and one of its
 * outputs may be the score that they start from.
 *
 * Stored models name the maps by number, so the lists in backbone.c never change. */
#pragma once

#include "learn/network/network.h"

/* The first maps of the lesion network: its logits. */
enum {
  AGS_MAP_LESION,
  AGS_MAP_LEAF,
  AGS_MAP_FRUIT,
  AGS_MAP_PEST,
  AGS_NO_MAP = 255,
};

enum {
  AGS_MAX_BACKBONE_MAPS = 208,
  AGS_MAX_BACKBONE_TENSORS = 6,
  AGS_MAX_BACKBONE_LEVEL = 1,
};

/* For forests that learn from labels, and from boxes. */
extern const AgsModelKind ags_lesion_backbone_kind, ags_fruit_backbone_kind;

typedef struct {
  AgsModel *network; /* of one of those kinds; NULL in a forest without a backbone */
  int level; /* of the pyramid, at which it sees the picture */
  int target_prior, leaf_prior; /* maps, or AGS_NO_MAP */
} AgsBackbone;

int ags_backbone_count_maps (const AgsBackbone *backbone);

/* The first maps are the network's results, and the rest its inner features. */
int ags_backbone_count_results (const AgsBackbone *backbone);

/* The level of the pyramid whose size a map has. */
int ags_backbone_map_level (const AgsBackbone *backbone, int map);

void ags_backbone_run (AgsContext *context, const AgsBackbone *backbone, const AgsPlane *rgb,
    AgsTensor *tensors[AGS_MAX_BACKBONE_TENSORS]);
AgsPlane *ags_backbone_map (
    AgsContext *context, const AgsBackbone *backbone, AgsTensor *const *tensors, int map);
