/* How much each pixel looks like a lesion or a pest. The constants were tuned together on the
 * training halves of the public sets, relit copies of them, and drawn scenes. */
#include "methods/lesion-evidence/evidence-kernels.h"

#include "methods/lesion-evidence/tone-vector.h"

/* A vivid leaf varies more than a dull one, so changes are divided by its chroma plus this. */
#define CHROMA_OFFSET 0.57f
/* Young and translucent leaves are yellower too, but more vivid as well, and still green. */
#define VIVID_DISCOUNT 2.4f
#define GREEN_DISCOUNT 0.4f
#define STILL_GREEN 0.081f
/* Soil and shadows are dull and dark; diseased tissue is more often saturated and lit. */
#define SATURATED_BONUS 0.59f
#define LIT_BONUS 0.76f
/* Below these lights, a hue is noise, and a loss of colour may be only a shadow. */
#define NO_HUE_LIGHT 39.0f
#define NO_HUE_DOUBT 0.72f
#define SHADOW_LIGHT 68.0f
#define SHADOW_DOUBT_EVEN 0.31f
#define SHADOW_DOUBT_SHADY 0.88f
#define BROWN_SHADOW_DOUBT 0.63f
/* Glare is lighter than the leaf, as mildew is, but smooth. */
#define GLARE_FROM 1.03f
#define GLARE_TO 1.46f
#define SMOOTH 0.47f
#define ROUGH 1.7f
/* Among foliage, what is out of focus is the background. */
#define BLUR_DOUBT 0.45f
#define SHARP 1.3f
/* As shares of the healthy tissue's chroma and light. */
#define COLOURLESS_FROM 0.27f
#define BLACK_FROM 0.89f
#define BLACK_TO 0.72f
/* The outline mixes with the background, and the stalk is all outline. */
#define OUTLINE_TRUST 0.058f

#define FRUIT_DULLING 3.2f

/* A pest is unlike the colours along the edge, and is not foliage. */
#define PEST_LIGHT_WEIGHT 0.0081f
#define PEST_GAIN 1.1f
#define PEST_CEILING 0.45f
#define PEST_RARE_COLOUR 0.086f
#define PEST_FOLIAGE_FROM 0.033f
#define PEST_FOLIAGE_TO 0.31f
#define PEST_ROUGH_BONUS 0.5f
#define PEST_DARK_BONUS 0.65f
#define PEST_CENTRE_FACTOR 2.8f
#define PEST_GLARE_ROUGHNESS 0.65f
/* Whatever its colour, so is a small thing on a leaf that is less green than the leaf. */
#define SPECK_GLARE_ROUGHNESS 0.45f
#define PEST_AMONG_FROM 0.76f
#define PEST_AMONG_TO 0.9f
#define PEST_UNLIKE_FROM 0.17f
#define PEST_UNLIKE_TO 0.37f
/* An insect is a patchwork, and its plain parts are known by their company. */
#define PEST_OWN_WEIGHT 0.73f
#define PEST_BODY_WEIGHT 1.7f

void
AGS_KERNEL (ags_weigh_roughness) (const AgsWeighing *weighing, int begin, int end)
{
  const AgsPlane *lab = weighing->lab;

  for (int y = begin; y < end; y++) {
    const float *row = ags_plane_row (lab, y), *above = ags_plane_row (lab, MAX (y - 1, 0));
    const float *below = ags_plane_row (lab, MIN (y + 1, lab->height - 1));

    for (int x = 0; x < lab->width; x += LANES_32) {
      VI32 column = lane_numbers () + x;
      VF32 centre = load_f32 (row + x);
      VF32 left = select_f32 (column > 0, load_f32 (row + x - 1), centre);
      VF32 right = select_f32 (column < lab->width - 1, load_f32 (row + x + 1), centre);
      VF32 bend = abs_f32 (left + right - 2 * centre) +
          abs_f32 (load_f32 (above + x) + load_f32 (below + x) - 2 * centre);

      store_bytes (weighing->out, x, y, bend * 400 / (centre + 16));
    }
  }
}

/* 1 at the picture's centre, less toward the edge of a cluttered one, more where it is salient. */
AGS_INLINE VF32
attention (const AgsWeighing *weighing, int x, int y, float centre_factor)
{
  float centre_bias = weighing->border.plain ? 0 : weighing->params->centre_bias * centre_factor;
  VF32 dx = (to_f32 (lane_numbers () + x) + 0.5f) * (2.0f / weighing->lab->width) - 1;
  float dy = (y + 0.5f) * 2 / weighing->lab->height - 1;
  VF32 salient = splat_f32 (1);

  if (weighing->saliency)
    salient += (float) weighing->params->saliency_weight *
        load_f32 ((const float *) ags_plane_row (weighing->saliency, y) + x);
  return salient / (1 + centre_bias * (dx * dx + dy * dy));
}

/* A tone as seen from the healthy one. */
typedef struct {
  VF32 turn; /* across its hue, positive toward brown */
  VF32 vivid; /* along its hue */
  VF32 lighter; /* as a ratio */
} Change;

AGS_INLINE float
chroma_of (AgsTone tone)
{
  return sqrtf (tone.a * tone.a + tone.b * tone.b) + 1e-3f;
}

AGS_INLINE Change
change_from (AgsTone healthy, float chroma, VTone tone)
{
  return (Change){
    (tone.a * healthy.b - tone.b * healthy.a) * (1 / chroma),
    (tone.a * healthy.a + tone.b * healthy.b) * (1 / chroma) - chroma,
    tone.light * (1 / healthy.light),
  };
}

AGS_INLINE VF32
glare (Change change, VF32 roughness)
{
  return ramp (change.lighter, GLARE_FROM, GLARE_TO) *
      ramp (roughness * (1.0f / 16), ROUGH, SMOOTH);
}

AGS_INLINE VF32
leaf_lesion (const AgsWeighing *weighing, VTone tone, Change change, float chroma, VF32 roughness)
{
  const AgsJudgeParams *params = weighing->params;
  float shady = weighing->border.plain ? 0 : weighing->healthy.shadiness;
  VF32 shadow = ramp (tone.light, SHADOW_LIGHT, 16);
  VF32 no_shadow =
      1 - (SHADOW_DOUBT_EVEN + (SHADOW_DOUBT_SHADY - SHADOW_DOUBT_EVEN) * shady) * shadow;
  VF32 no_glare = 1 - glare (change, roughness);

  VF32 browned = clamp_f32 (change.turn, 0, 0.4f) * (1 - BROWN_SHADOW_DOUBT * shady * shadow) *
      (1 - NO_HUE_DOUBT * ramp (tone.light, NO_HUE_LIGHT, 16));
  VF32 faded = clamp_f32 (tone.a - weighing->healthy.tone.a, 0, 0.5f) * no_glare * no_shadow;
  VF32 discoloured = max_f32 ((float) params->browning * browned + (float) params->fading * faded -
          VIVID_DISCOUNT * clamp_f32 (change.vivid, 0, 0.4f),
      splat_f32 (0));

  discoloured *= (0.5f + CHROMA_OFFSET) / (chroma + CHROMA_OFFSET) *
      (1 - GREEN_DISCOUNT * ramp (-tone.a, 0, STILL_GREEN));
  discoloured *= 1 + SATURATED_BONUS * ramp (tone.b, 0.1f, 0.6f) +
      LIT_BONUS * (clamp_f32 (change.lighter, 0.6f, 1.4f) - 1);

  VF32 colourless = ramp (sqrt_f32 (tone.a * tone.a + tone.b * tone.b) * (1 / (chroma + 0.05f)),
                        COLOURLESS_FROM, 0.1f) *
      MIN (chroma * 3, 1);
  VF32 white = ramp (change.lighter, 1, 1.3f) * no_glare;
  VF32 black = ramp (change.lighter, BLACK_FROM, BLACK_TO) * no_shadow;

  VF32 in_focus = 1 - BLUR_DOUBT * shady * ramp (roughness * (1.0f / 16), SHARP, 0);

  return in_focus *
      (discoloured +
          colourless * ((float) params->bleaching * white + (float) params->blackening * black));
}

/* Whatever its colour, fruit gets duller where it is diseased, and lighter only where it shines. */
AGS_INLINE VF32
fruit_lesion (Change change)
{
  return max_f32 (-change.vivid, splat_f32 (0)) * FRUIT_DULLING *
      ramp (change.lighter, 1.03f, 0.88f);
}

void
AGS_KERNEL (ags_weigh_lesions) (const AgsWeighing *shared, int begin, int end)
{
  /* Copies, which the compiler knows that no store can change. */
  const AgsJudgeParams params = *shared->params;
  AgsWeighing weighing = *shared;
  const AgsTone healthy = weighing.healthy.tone;
  float chroma = chroma_of (healthy);

  weighing.params = &params;
  for (int y = begin; y < end; y++) {
    for (int x = 0; x < weighing.lab->width; x += LANES_32) {
      VTone tone = load_tone (weighing.lab, x, y);
      Change change = change_from (healthy, chroma, tone);
      VF32 lesion = params.host == AGS_HOST_FRUIT
          ? fruit_lesion (change)
          : leaf_lesion (&weighing, tone, change, chroma, load_bytes (weighing.roughness, x, y));
      VF32 trust =
          OUTLINE_TRUST + (1 - OUTLINE_TRUST) * ramp (load_bytes (weighing.depth, x, y), 140, 255);

      store_bytes (weighing.out, x, y,
          lesion * trust * attention (&weighing, x, y, 1) * load_bytes (weighing.domain, x, y) *
              (AGS_EVIDENCE_UNIT / 255.0f));
    }
  }
}

AGS_INLINE VF32
foliage_share (VTone tone)
{
  return ramp (-tone.a, PEST_FOLIAGE_FROM, PEST_FOLIAGE_TO) * ramp (tone.b, -0.05f, 0.05f);
}

void
AGS_KERNEL (ags_weigh_foliage) (const AgsWeighing *weighing, int begin, int end)
{
  for (int y = begin; y < end; y++)
    for (int x = 0; x < weighing->lab->width; x += LANES_32)
      store_bytes (weighing->out, x, y, 255 * foliage_share (load_tone (weighing->lab, x, y)));
}

void
AGS_KERNEL (ags_weigh_pests) (const AgsWeighing *weighing, int begin, int end)
{
  const AgsBorder border = weighing->border;
  const AgsTone leaf = weighing->healthy.tone;
  float chroma = chroma_of (leaf);
  /* Without foliage there is nothing to glare. */
  float glossy = leaf.light > 17;

  for (int y = begin; y < end; y++) {
    for (int x = 0; x < weighing->lab->width; x += LANES_32) {
      VTone tone = load_tone (weighing->lab, x, y);
      VF32 nearest = splat_f32 (100);

      for (int k = 0; k < border.count; k++) {
        VF32 da = tone.a - border.colours[k].a, db = tone.b - border.colours[k].b;
        VF32 dl = (tone.light - border.colours[k].light) * PEST_LIGHT_WEIGHT;
        /* A colour that is rare along the edge may be the pest's own. */
        float rarity = PEST_RARE_COLOUR * MAX (1 - border.shares[k] * border.count, 0);

        nearest = min_f32 (nearest, da * da + db * db + dl * dl + rarity * rarity);
      }

      Change change = change_from (leaf, chroma, tone);
      VF32 roughness = load_bytes (weighing->roughness, x, y);
      VF32 leaf_hued = glossy * ramp (abs_f32 (change.turn), 0.12f, 0.06f);
      VF32 foreign = min_f32 (sqrt_f32 (nearest) * PEST_GAIN, splat_f32 (PEST_CEILING)) *
          (1 - foliage_share (tone)) * (1 + PEST_ROUGH_BONUS * ramp (roughness, 0, 80)) *
          (1 + PEST_DARK_BONUS * ramp (tone.light, 80, 16));
      VF32 on_leaf =
          ramp (load_bytes (weighing->depth, x, y) * (1.0f / 255), PEST_AMONG_FROM, PEST_AMONG_TO) *
          ramp (tone.a - leaf.a, PEST_UNLIKE_FROM, PEST_UNLIKE_TO) * ramp (tone.light, 16, 36);

      foreign *= 1 - leaf_hued * glare (change, roughness * PEST_GLARE_ROUGHNESS);
      on_leaf *= 1 - leaf_hued * glare (change, roughness * SPECK_GLARE_ROUGHNESS);
      store_bytes (weighing->out, x, y,
          max_f32 (foreign * attention (weighing, x, y, PEST_CENTRE_FACTOR),
              on_leaf * (float) weighing->params->specks * attention (weighing, x, y, 1)) *
              AGS_EVIDENCE_UNIT);
    }
  }
}

void
AGS_KERNEL (ags_sharpen_evidence) (
    AgsPlane *strength, const AgsPlane *around, float amount, const AgsPlane *domain)
{
  for (int y = 0; y < strength->height; y++)
    for (int x = 0; x < strength->width; x += LANES_32)
      store_bytes (strength, x, y,
          (load_bytes (strength, x, y) * (1 + amount) - load_bytes (around, x, y) * amount) *
              load_bytes (domain, x, y) * (1.0f / 255));
}

void
AGS_KERNEL (ags_join_body_parts) (
    AgsPlane *strength, const AgsPlane *around, const AgsPlane *foliage)
{
  for (int y = 0; y < strength->height; y++) {
    for (int x = 0; x < strength->width; x += LANES_32) {
      VF32 own = load_bytes (strength, x, y);
      VF32 company = load_bytes (around, x, y) * (1 - load_bytes (foliage, x, y) * (1.0f / 255));

      store_bytes (
          strength, x, y, max_f32 (own, own * PEST_OWN_WEIGHT + company * PEST_BODY_WEIGHT));
    }
  }
}
