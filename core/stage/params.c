#include <agriseg/stage.h>

static void
flatten_into (GArray *flat, const AgsParam *table, gsize offset)
{
  for (; table && table->name; table++) {
    AgsParam param = *table;

    param.offset += offset;
    if (param.type == AGS_PARAM_TYPE_GROUP)
      flatten_into (flat, param.group, param.offset);
    else
      g_array_append_val (flat, param);
  }
}

GArray *
ags_params_flatten (const AgsParam *table)
{
  GArray *flat = g_array_new (FALSE, FALSE, sizeof (AgsParam));

  flatten_into (flat, table, 0);
  return flat;
}

void
ags_params_init (const AgsParam *table, gpointer params, AgsPreset preset)
{
  g_autoptr (GArray) flat = ags_params_flatten (table);

  for (guint i = 0; i < flat->len; i++) {
    const AgsParam *param = &g_array_index (flat, AgsParam, i);
    gboolean published = preset == AGS_PRESET_PUBLISHED && !isnan (param->published);

    ags_param_set (param, params, published ? param->published : param->by_default);
  }
}

double
ags_param_get (const AgsParam *param, gconstpointer params)
{
  if (param->type == AGS_PARAM_TYPE_DOUBLE)
    return G_STRUCT_MEMBER (double, params, param->offset);
  return G_STRUCT_MEMBER (int, params, param->offset);
}

void
ags_param_set (const AgsParam *param, gpointer params, double value)
{
  if (param->type == AGS_PARAM_TYPE_DOUBLE)
    G_STRUCT_MEMBER (double, params, param->offset) = value;
  else
    G_STRUCT_MEMBER (int, params, param->offset) = (int) value;
}
