#include "learn/forest/backbone.h"

/* The first of these has four channels for each map, which is twice its size. */
static const AgsNetworkOutput lesion_tensors[] = {
  { "planes", 16, 2 },
  { "half", 16, 2 },
  { "quarter", 16, 4 },
  { "eighth", 32, 8 },
  { "encoded-8", 64, 8 },
  { "features", 32, 16 },
  { 0 },
};

static const AgsNetworkOutput fruit_tensors[] = {
  { "fruit", 9, 4 },
  { "encoded-4", 32, 4 },
  { "encoded-8", 64, 8 },
  { "encoded-16", 96, 16 },
  { 0 },
};

static gpointer
compile_lesion (const AgsModel *model, GError **error)
{
  return ags_network_compile (model, "lesion", lesion_tensors, error);
}

static gpointer
compile_fruit (const AgsModel *model, GError **error)
{
  return ags_network_compile (model, "fruit", fruit_tensors, error);
}

const AgsModelKind ags_lesion_backbone_kind = AGS_NETWORK_KIND (compile_lesion);
const AgsModelKind ags_fruit_backbone_kind = AGS_NETWORK_KIND (compile_fruit);

static const AgsNetworkOutput *
tensors_of (const AgsBackbone *backbone)
{
  return backbone->network->kind == &ags_lesion_backbone_kind ? lesion_tensors : fruit_tensors;
}

static gboolean
is_shuffled (const AgsNetworkOutput *tensor)
{
  return tensor == lesion_tensors;
}

static int
count_maps (const AgsNetworkOutput *tensor)
{
  return tensor->channels / (is_shuffled (tensor) ? 4 : 1);
}

/* Leaves in @map its number within the tensor. */
static const AgsNetworkOutput *
find_map (const AgsBackbone *backbone, int *map)
{
  const AgsNetworkOutput *tensor = tensors_of (backbone);

  while (*map >= count_maps (tensor))
    *map -= count_maps (tensor++);
  return tensor;
}

int
ags_backbone_count_maps (const AgsBackbone *backbone)
{
  int count = 0;

  if (backbone->network)
    for (const AgsNetworkOutput *tensor = tensors_of (backbone); tensor->name; tensor++)
      count += count_maps (tensor);
  return count;
}

int
ags_backbone_count_results (const AgsBackbone *backbone)
{
  return backbone->network ? count_maps (tensors_of (backbone)) : 0;
}

int
ags_backbone_map_level (const AgsBackbone *backbone, int map)
{
  const AgsNetworkOutput *tensor = find_map (backbone, &map);

  return backbone->level + g_bit_nth_msf (tensor->reduction, -1) - is_shuffled (tensor);
}

void
ags_backbone_run (AgsContext *context, const AgsBackbone *backbone, const AgsPlane *rgb,
    AgsTensor *tensors[AGS_MAX_BACKBONE_TENSORS])
{
  const char *names[AGS_MAX_BACKBONE_TENSORS + 1] = { NULL };

  for (int i = 0; tensors_of (backbone)[i].name; i++)
    names[i] = tensors_of (backbone)[i].name;
  ags_network_run (context, backbone->network, rgb, names, tensors);
}

AgsPlane *
ags_backbone_map (
    AgsContext *context, const AgsBackbone *backbone, AgsTensor *const *tensors, int map)
{
  const AgsNetworkOutput *tensor = find_map (backbone, &map);

  return (is_shuffled (tensor) ? ags_tensor_unshuffle : ags_tensor_channel) (
      context, tensors[tensor - tensors_of (backbone)], map);
}
