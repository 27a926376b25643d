#include "methods/lesion-evidence/leaf-kernels.h"

#include "methods/lesion-evidence/tone-vector.h"

/* In Lab units: keeps the noise of dark pixels from counting as green. */
#define NOISE_CHROMA 0.7f
/* Dead tissue is often nearly black, where little colour is left to tell it by. */
#define DARK_BONUS 0.15f
/* Dead tissue is yellow or brown, with b above this share of a; skin and petals are pinker. */
#define DEAD_WARMTH 0.64f
/* How unlike a plain backdrop living tissue is at least, where dead tissue must reach 1. */
#define LIVING_UNLIKE 0.61f
#define YELLOWED 0.3f
/* What a ratio of lights counts for, beside a and b, in telling a gap from a lesion. */
#define GAP_LIGHT_WEIGHT 0.2f
#define GAP_LEAST_SHARE 0.03f

AGS_INLINE void
store_marks (const AgsPlane *plane, int x, int y, VI32 condition)
{
  store_i32_as_u8 (bytes_at (plane, x, y), condition & 255);
}

AGS_INLINE VI32
is_green (VTone tone, float least)
{
  VF32 green = AGS_GREENNESS (tone) - NOISE_CHROMA / tone.light;

  return (green > least) & (tone.b > -0.6f * green);
}

/* From yellow to red. */
AGS_INLINE VI32
is_ripe (VTone tone, float least_chroma)
{
  return (tone.a * tone.a + tone.b * tone.b > least_chroma * least_chroma) & (tone.b > 0) &
      (AGS_GREENNESS (tone) < 0.3f * tone.b);
}

void
AGS_KERNEL (ags_mark_living) (const AgsLeafSearch *search, int begin, int end)
{
  const AgsLeafParams params = *search->params;

  for (int y = begin; y < end; y++) {
    for (int x = 0; x < search->lab->width; x += LANES_32) {
      VTone tone = load_tone (search->lab, x, y);

      store_marks (search->living, x, y,
          params.host == AGS_HOST_FRUIT ? is_ripe (tone, params.min_fruit_chroma)
                                        : is_green (tone, params.min_green));
    }
  }
}

void
AGS_KERNEL (ags_mark_tissue) (const AgsLeafSearch *search, int begin, int end)
{
  const AgsLeafParams params = *search->params;
  const AgsBorder border = search->border;
  float gap = params.hole_tolerance * (border.plain ? 0.5f : 1), scale = 1 / search->dead_distance;
  gboolean backdrop = border.plain && border.typical.a > -params.min_green;

  for (int y = begin; y < end; y++) {
    for (int x = 0; x < search->lab->width; x += LANES_32) {
      VTone tone = load_tone (search->lab, x, y);
      VF32 nearest = splat_f32 (100), nearest_with_light = nearest;

      for (int k = 0; k < border.count; k++) {
        VF32 da = tone.a - border.colours[k].a, db = tone.b - border.colours[k].b;
        VF32 dl = (tone.light * (1 / border.colours[k].light) - 1) * GAP_LIGHT_WEIGHT;

        nearest = min_f32 (nearest, da * da + db * db);
        if (border.shares[k] > GAP_LEAST_SHARE)
          nearest_with_light = min_f32 (nearest_with_light, da * da + db * db + dl * dl);
      }

      VF32 darkness = clamp_f32 (border.typical.light / tone.light - 1.5f, 0, 2);
      VF32 unlike = sqrt_f32 (nearest) * (1 + DARK_BONUS * darkness) * scale;
      VI32 living = load_u8_as_i32 (bytes_at (search->living, x, y)) > 0;
      VI32 green = is_green (tone, params.min_green);
      VI32 dead = (unlike > 1) & (tone.b > 0) & (tone.b > DEAD_WARMTH * tone.a);

      /* A yellowed leaf or a green fruit can be told from a backdrop, though not from a field. */
      if (backdrop)
        living = ((living | green) & (unlike > LIVING_UNLIKE)) |
            (dead & (AGS_GREENNESS (tone) > 0) & (tone.b > YELLOWED));
      else if (params.host == AGS_HOST_FRUIT)
        dead &= ~green;
      store_marks (search->living, x, y, living);
      store_marks (search->tissue, x, y, living | dead);
      store_marks (search->background, x, y, nearest_with_light < gap * gap);
    }
  }
}
