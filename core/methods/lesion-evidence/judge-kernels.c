#include "methods/lesion-evidence/judge-kernels.h"

#include "methods/lesion-evidence/tone-vector.h"

/* The most that sensor noise changes a pixel's evidence. */
enum {
  NOISE = AGS_EVIDENCE_UNIT / 4
};
/* The share of the evidence that may change by more than noise, in a scene that stands still. */
#define STILL_CHANGE 0.04

gboolean
AGS_KERNEL (ags_evidence_is_alike) (const AgsPlane *before, const AgsPlane *now)
{
  gint64 change = 0, total = 0;

  for (int y = 0; y < now->height; y++) {
    const guint8 *a = ags_plane_row (before, y), *b = ags_plane_row (now, y);
    int row_change = 0, row_total = 0;

    for (int x = 0, width = now->width; x < width; x++) {
      guint8 high = MAX (MAX (a[x], b[x]), NOISE), difference = MAX (a[x], b[x]) - MIN (a[x], b[x]);

      row_change += (guint8) (MAX (difference, NOISE) - NOISE);
      row_total += (guint8) (high - NOISE);
    }
    change += row_change;
    total += row_total;
  }
  return change <= STILL_CHANGE * total;
}

void
AGS_KERNEL (ags_steady_evidence) (
    AgsJudgeMemory *memory, const AgsPlane *strength, const AgsPlane *pooled, float steadiness)
{
  for (int y = 0; y < pooled->height; y++) {
    for (int x = 0; x < pooled->width; x += LANES_32) {
      VF32 own = load_bytes (strength, x, y), own_before = load_bytes (memory->strength, x, y);
      VF32 group = load_bytes (pooled, x, y), group_before = load_bytes (memory->pooled, x, y);
      VF32 kept = steadiness * ramp (abs_f32 (own - own_before), 2 * NOISE, NOISE);

      store_bytes (memory->strength, x, y, own + (own_before - own) * kept);
      store_bytes (memory->pooled, x, y, group + (group_before - group) * kept);
    }
  }
}

void
AGS_KERNEL (ags_evidence_to_probability) (AgsPlane *probability, const AgsEvidence *evidence,
    const AgsPlane *pooled, float spot_weight, float threshold)
{
  float scale = 128 / threshold / 255;

  for (int y = 0; y < pooled->height; y++)
    for (int x = 0; x < pooled->width; x += LANES_32)
      store_bytes (probability, x, y,
          max_f32 (load_bytes (pooled, x, y), load_bytes (evidence->strength, x, y) * spot_weight) *
              load_bytes (evidence->domain, x, y) * scale);
}

void
AGS_KERNEL (ags_agree_with_mask) (
    AgsPlane *probability, const AgsPlane *likely, const AgsPlane *mask)
{
  for (int y = 0; y < mask->height; y++) {
    for (int x = 0; x < mask->width; x += LANES_8) {
      VU8 verdict = load_u8 (bytes_at (mask, x, y));

      store_u8 (bytes_at (probability, x, y),
          select_u8 (verdict == load_u8 (bytes_at (likely, x, y)),
              load_u8 (bytes_at (probability, x, y)), verdict));
    }
  }
}
