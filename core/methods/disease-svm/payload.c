#include "methods/disease-svm/payload.h"

#include <agriseg/context.h>

/* Recipe, chosen features, C, gamma, offsets, scales, references (the bits of floats), support
 * counts, coefficients, rho, sharpness, novelty unit. */
#define PAYLOAD_TYPE "(sauddadadauauadaddd)"
#define PAYLOAD_FORMAT "(&s@audd@ad@ad@au@au@ad@addd)"

/* Keeps every product that prediction forms finite. */
#define LARGEST 1e12

static GVariant *
new_doubles (const double *values, gsize count)
{
  return g_variant_new_fixed_array (G_VARIANT_TYPE_DOUBLE, values, count, sizeof (double));
}

static GVariant *
new_words (gconstpointer values, gsize count)
{
  return g_variant_new_fixed_array (G_VARIANT_TYPE_UINT32, values, count, sizeof (guint32));
}

int
ags_payload_count_support (const Payload *payload)
{
  int total = 0;

  for (int c = 0; c < payload->references.n_classes; c++)
    total += (int) payload->support_counts[c];
  return total;
}

GVariant *
ags_payload_write (const Payload *payload)
{
  const AgsClassifierInfo *info = &payload->info;
  const AgsSamples *references = &payload->references;
  gsize n_features = references->n_features, n_support = ags_payload_count_support (payload);

  return g_variant_new (PAYLOAD_FORMAT, info->recipe->name,
      new_words (info->chosen, info->n_chosen), info->cost, info->gamma,
      new_doubles (payload->offsets, n_features), new_doubles (payload->scales, n_features),
      new_words (references->features, references->count * n_features),
      new_words (payload->support_counts, references->n_classes),
      new_doubles (payload->coefficients, (references->n_classes - 1) * n_support),
      new_doubles (payload->rho, count_pairs (references->n_classes)), payload->sharpness,
      payload->novelty_unit);
}

static gboolean
is_positive (double value)
{
  return value >= 1 / LARGEST && value <= LARGEST;
}

/* NULL unless @array has @count numbers of a sane size. */
static const double *
read_doubles (GVariant *array, gsize count)
{
  gsize length;
  const double *values = g_variant_get_fixed_array (array, &length, sizeof (double));

  for (gsize i = 0; i < length; i++)
    if (!(fabs (values[i]) <= LARGEST))
      return NULL;
  return length == count ? values : NULL;
}

static gboolean
read_chosen (GVariant *array, AgsClassifierInfo *info)
{
  gsize count;

  info->chosen = g_variant_get_fixed_array (array, &count, sizeof (guint32));
  info->n_chosen = (int) count;
  for (gsize i = 1; i < count; i++)
    if (info->chosen[i] <= info->chosen[i - 1])
      return FALSE;
  return count > 0 && info->chosen[count - 1] < (guint32) info->recipe->n_features;
}

static gboolean
read_references (GVariant *array, AgsSamples *references)
{
  gsize length;

  references->features = (float *) g_variant_get_fixed_array (array, &length, sizeof (float));
  references->count = (int) (length / references->n_features);
  for (gsize i = 0; i < length; i++)
    if (!(fabsf (references->features[i]) <= LARGEST))
      return FALSE;
  return length > 0 && length % references->n_features == 0;
}

static gboolean
read_support_counts (GVariant *array, Payload *payload)
{
  gsize count;
  guint64 total = 0;

  payload->support_counts = g_variant_get_fixed_array (array, &count, sizeof (guint32));
  for (gsize c = 0; c < count; c++)
    total += payload->support_counts[c];
  return count >= 2 && count == (gsize) payload->references.n_classes &&
      total <= (guint64) payload->references.count;
}

static gboolean
refuse (GError **error, const char *part)
{
  g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_MODEL, "the classifier has invalid %s", part);
  return FALSE;
}

gboolean
ags_payload_read (const AgsModel *model, Payload *payload, GError **error)
{
  g_autoptr (GVariant) chosen = NULL, offsets = NULL, scales = NULL, references = NULL;
  g_autoptr (GVariant) counts = NULL, coefficients = NULL, rho = NULL;
  AgsClassifierInfo *info = &payload->info;
  const char *recipe;

  if (!g_variant_is_of_type (model->payload, G_VARIANT_TYPE (PAYLOAD_TYPE)))
    return refuse (error, "contents");
  g_variant_get (model->payload, PAYLOAD_FORMAT, &recipe, &chosen, &info->cost, &info->gamma,
      &offsets, &scales, &references, &counts, &coefficients, &rho, &payload->sharpness,
      &payload->novelty_unit);
  if (!(info->recipe = ags_leaf_recipe_find (recipe))) {
    g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_MODEL,
        "the model needs the features \"%s\", which this agriseg lacks: upgrade agriseg", recipe);
    return FALSE;
  }

  int n_features = info->recipe->n_features, n_classes = model->n_classes;

  payload->references = (AgsSamples){ .n_features = n_features, .n_classes = n_classes };
  if (!read_chosen (chosen, info))
    return refuse (error, "chosen features");
  if (!is_positive (info->cost) || !is_positive (info->gamma) ||
      !is_positive (payload->sharpness) || !is_positive (payload->novelty_unit))
    return refuse (error, "constants");
  if (!(payload->offsets = read_doubles (offsets, n_features)) ||
      !(payload->scales = read_doubles (scales, n_features)))
    return refuse (error, "scaling");
  for (int i = 0; i < info->n_chosen; i++)
    if (!is_positive (payload->scales[info->chosen[i]]))
      return refuse (error, "scaling");
  if (!read_references (references, &payload->references) || !read_support_counts (counts, payload))
    return refuse (error, "support vectors");
  if (!(payload->rho = read_doubles (rho, count_pairs (n_classes))) ||
      !(payload->coefficients = read_doubles (
            coefficients, (gsize) (n_classes - 1) * ags_payload_count_support (payload))))
    return refuse (error, "weights");
  return TRUE;
}

void
ags_payload_scale (const Payload *payload, const float *features, float *scaled)
{
  for (int f = 0; f < payload->info.recipe->n_features; f++)
    scaled[f] = (float) ((features[f] - payload->offsets[f]) * payload->scales[f]);
}

void
ags_payload_nodes (const Payload *payload, const float *scaled, struct svm_node *nodes)
{
  const AgsClassifierInfo *info = &payload->info;

  for (int i = 0; i < info->n_chosen; i++)
    nodes[i] = (struct svm_node){ (int) info->chosen[i] + 1, scaled[info->chosen[i]] };
  nodes[info->n_chosen] = (struct svm_node){ -1 };
}
