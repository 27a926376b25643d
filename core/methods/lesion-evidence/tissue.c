#include "methods/lesion-evidence/tissue.h"

#include "image/histogram.h"

/* The less vigorous share of the tissue, which may be diseased and is left out. */
#define SUSPECT_SHARE 0.42f
/* The lightness of the darkest tissue over that of the usual, in even light and in deep shade. */
#define EVEN_LIGHT 0.87f
#define DEEP_SHADE 0.68f

enum {
  MOST_SAMPLES = 4096,
};

typedef struct {
  AgsTone tone;
  float vigour; /* how green a leaf's hue is, or how colourful fruit is */
  float weight; /* lower for what is not green at all */
} Sample;

static Sample
sample_at (const AgsPlane *lab, int x, int y, AgsHost host)
{
  AgsTone tone = ags_tone_at (lab, x, y);
  float chroma = sqrtf (tone.a * tone.a + tone.b * tone.b) + 1e-3f;

  if (host == AGS_HOST_FRUIT)
    return (Sample){ tone, chroma, 1 };
  return (Sample){ tone, -tone.a / chroma, CLAMP (AGS_GREENNESS (tone) * 20 - 1, 0.01f, 1) };
}

AgsTissue
ags_find_healthy_tissue (const AgsPlane *lab, const AgsPlane *leaf, AgsHost host)
{
  int spacing = ags_sample_spacing (lab, MOST_SAMPLES / 2), count = 0;
  AgsHistogram vigour = { -1.2f, 2 }, any_light = { 16, 116 }, light = any_light;
  AgsHistogram a = { -1, 1.4f }, b = { -0.4f, 1.4f };
  Sample samples[MOST_SAMPLES];

  while ((lab->width / spacing + 1) * (lab->height / spacing + 1) > MOST_SAMPLES)
    spacing++;
  for (int y = MIN (spacing, lab->height) / 2; y < lab->height; y += spacing)
    for (int x = MIN (spacing, lab->width) / 2; x < lab->width; x += spacing)
      if (((const guint8 *) ags_plane_row (leaf, y))[x])
        samples[count++] = sample_at (lab, x, y, host);
  for (int i = 0; i < count; i++) {
    ags_histogram_add (&vigour, samples[i].vigour, samples[i].weight);
    ags_histogram_add (&any_light, samples[i].tone.light, samples[i].weight);
  }

  float least = ags_histogram_quantile (&vigour, SUSPECT_SHARE);
  float evenness =
      ags_histogram_quantile (&any_light, 0.08) / ags_histogram_quantile (&any_light, 0.6);

  for (int i = 0; i < count; i++) {
    float weight = samples[i].weight * CLAMP ((samples[i].vigour - least) * 40 + 1, 0, 1);

    ags_histogram_add (&light, samples[i].tone.light, weight);
    ags_histogram_add (&a, samples[i].tone.a, weight);
    ags_histogram_add (&b, samples[i].tone.b, weight);
  }
  return (AgsTissue){
    { ags_histogram_quantile (&light, 0.5), ags_histogram_quantile (&a, 0.5),
        ags_histogram_quantile (&b, 0.5) },
    CLAMP ((EVEN_LIGHT - evenness) / (EVEN_LIGHT - DEEP_SHADE), 0, 1),
  };
}
