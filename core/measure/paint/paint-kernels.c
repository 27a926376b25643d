#include "measure/paint/paint-kernels.h"

#include "base/vector.h"

enum {
  SPAN = 256, /* the samples whose weights are worked out at a time */
};

typedef struct {
  const guint8 *restrict cover, *restrict ink;
} Weights;

/* Each sample is the first byte of a word of @step bytes, whose others are stored as they were. The
 * last word may end past the row if the samples reach the frame's edge. */
AGS_INLINE void
blend_words (
    guint8 *row, int step, Weights from, guint8 colour, guint8 black, int count, gboolean at_edge)
{
  const VU16 first_bytes = step == 2 ? splat_u16 (255) : (VU16) splat_u32 (255);
  int lanes = LANES_8 / step, i = 0;

  for (; i + lanes <= count - at_edge; i += lanes) {
    VU16 words = (VU16) load_u8 (row + i * step);
    VU16 cover =
        step == 2 ? load_u8_as_u16 (from.cover + i) : (VU16) load_u8_as_i32 (from.cover + i);
    VU16 ink = step == 2 ? load_u8_as_u16 (from.ink + i) : (VU16) load_u8_as_i32 (from.ink + i);
    VU16 sum = (words & first_bytes) * (255 - cover) + ink * colour + (cover - ink) * black + 128;

    store_u8 (row + i * step, (VU8) ((words & ~first_bytes) | (sum + (sum >> 8)) >> 8));
  }
  for (; i < count; i++)
    row[i * step] = ags_blend (row[i * step], from.cover[i], from.ink[i], colour, black);
}

AGS_INLINE void
blend_step_1 (guint8 *restrict row, Weights from, guint8 colour, guint8 black, int count)
{
  for (ptrdiff_t i = 0; i < count; i++)
    row[i] = ags_blend (row[i], from.cover[i], from.ink[i], colour, black);
}

static void
blend_packed_rgb (const AgsFrame *frame, const AgsStamp *stamp, AgsInk ink)
{
  int first = frame->components[0].data < frame->components[2].data ? 0 : 2;
  const guint8 colour[3] = { ink.colour[first], ink.colour[1], ink.colour[2 - first] };
  const AgsComponent *to = &frame->components[first];
  const AgsRect rect = stamp->rect;

  for (int y = 0; y < rect.height; y++) {
    guint8 *restrict row = (guint8 *) to->data + (rect.y + y) * to->stride + 3 * rect.x;
    Weights from = { stamp->cover + y * stamp->stride, stamp->ink + y * stamp->stride };

    for (ptrdiff_t i = 0; i < rect.width; i++)
      for (int c = 0; c < 3; c++)
        row[3 * i + c] = ags_blend (row[3 * i + c], from.cover[i], from.ink[i], colour[c], 0);
  }
}

/* The means of blocks of two pixels in each of two rows, which may be the same. */
AGS_INLINE void
halve (guint8 *restrict out, const guint8 *upper, const guint8 *lower, int count)
{
  ptrdiff_t i = 0;

  for (; i + LANES_16 <= count; i += LANES_16) {
    VU16 a = (VU16) load_u8 (upper + 2 * i), b = (VU16) load_u8 (lower + 2 * i);

    store_i16_as_u8 (out + i, (VI16) (((a & 255) + (a >> 8) + (b & 255) + (b >> 8) + 2) >> 2));
  }
  for (; i < count; i++)
    out[i] = (guint16) (upper[2 * i] + upper[2 * i + 1] + lower[2 * i] + lower[2 * i + 1] + 2) >> 2;
}

AGS_INLINE void
blend_component (const AgsFrame *frame, int x, int y, Weights from, AgsInk ink, int c, int count)
{
  const AgsComponent *to = &frame->components[c];
  gboolean at_edge = x + (count << to->x_shift) >= frame->width;
  guint8 *row =
      (guint8 *) to->data + (y >> to->y_shift) * to->stride + (x >> to->x_shift) * to->step;

  if (to->step == 1)
    blend_step_1 (row, from, ink.colour[c], ink.black[c], count);
  else if (to->step == 2)
    blend_words (row, 2, from, ink.colour[c], ink.black[c], count, at_edge);
  else
    blend_words (row, 4, from, ink.colour[c], ink.black[c], count, at_edge);
}

static void
blend_subsampled_chroma (const AgsFrame *frame, const AgsStamp *stamp, AgsInk ink, int c)
{
  const AgsRect rect = stamp->rect;
  int y_shift = frame->components[1].y_shift;
  ptrdiff_t below = y_shift * stamp->stride;
  guint8 cover[SPAN], inked[SPAN];

  for (int y = 0; y < rect.height; y += 1 + y_shift) {
    for (int x = 0; x < rect.width; x += 2 * SPAN) {
      int count = MIN (SPAN, (rect.width - x + 1) / 2);
      ptrdiff_t at = y * stamp->stride + x;

      halve (cover, stamp->cover + at, stamp->cover + at + below, count);
      halve (inked, stamp->ink + at, stamp->ink + at + below, count);
      blend_component (frame, rect.x + x, rect.y + y, (Weights){ cover, inked }, ink, c, count);
    }
  }
}

void
AGS_KERNEL (ags_blend_stamp) (const AgsFrame *frame, const AgsStamp *stamp, AgsInk ink)
{
  const AgsRect rect = stamp->rect;
  gboolean subsampled = frame->model == AGS_FRAME_YUV && frame->components[1].x_shift;
  int n_full = frame->model == AGS_FRAME_GREY || subsampled ? 1 : 3;

  if (frame->components[0].step == 3) {
    blend_packed_rgb (frame, stamp, ink);
    return;
  }
  /* A component at a time: reading words that overlap those just stored would stall. */
  for (int c = 0; c < n_full; c++)
    for (int y = 0; y < rect.height; y++)
      blend_component (frame, rect.x, rect.y + y,
          (Weights){ stamp->cover + y * stamp->stride, stamp->ink + y * stamp->stride }, ink, c,
          rect.width);
  for (int c = 1; subsampled && c < 3; c++)
    blend_subsampled_chroma (frame, stamp, ink, c);
}
