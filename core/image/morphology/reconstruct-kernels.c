/* Sweeps down and up until nothing changes. A row takes what the one before it offers, then spreads
 * that along itself with a log-step scan. Only the columns where the row before has changed are
 * looked at, so late sweeps cost little. */
#include "image/morphology/reconstruct-kernels.h"

#include "image/morphology/order-vector.h"

typedef struct {
  int begin, end;
} Span;

static const Span NO_SPAN = { G_MAXINT, 0 };

typedef struct {
  guint8 *values;
  const guint8 *mask;
  const guint8 *fence; /* the weakest level beyond the width, and the strongest within it */
  int width;
} Row;

AGS_INLINE Span
span_union (Span a, Span b)
{
  return (Span){ MIN (a.begin, b.begin), MAX (a.end, b.end) };
}

AGS_INLINE VU8
load_mask (const Row *row, int x, gboolean dilating)
{
  return weaker (load_u8 (row->mask + x), load_u8 (row->fence + x), dilating);
}

/* Spreads @values through the vector, one way. After each step, @mask is the weakest over twice as
 * many lanes. */
AGS_INLINE VU8
scan (VU8 values, VU8 mask, gboolean rightward, gboolean dilating)
{
  VU8 none = splat_u8 (weakest (dilating));

#define STEP(lanes) \
  values = stronger (values, weaker (MOVE (values, lanes), mask, dilating), dilating); \
  mask = weaker (mask, MOVE (mask, lanes), dilating);
#define MOVE(v, lanes) \
  (rightward ? SLIDE_U8 (none, v, LANES_8 - (lanes)) : SLIDE_U8 (v, none, lanes))
  STEP (1)
  STEP (2)
  STEP (4)
  STEP (8)
#if AGS_VECTOR_BYTES > 16
  STEP (16)
#endif
#if AGS_VECTOR_BYTES > 32
  STEP (32)
#endif
  return values;
}

AGS_INLINE gboolean
flows (const Row *row, int from, int to, gboolean dilating)
{
  int offer = row->values[from], limit = row->mask[to], present = row->values[to];

  return dilating ? MIN (offer, limit) > present : MAX (offer, limit) < present;
}

AGS_INLINE void
carry_into (const Row *row, int x, gboolean rightward, gboolean dilating)
{
  VU8 mask = load_mask (row, x, dilating), values = load_u8 (row->values + x);
  VU8 carry = splat_u8 (row->values[rightward ? x - 1 : x + LANES_8]);
  VU8 offer = rightward ? SLIDE_U8 (carry, values, LANES_8 - 1) : SLIDE_U8 (values, carry, 1);

  values = stronger (values, weaker (offer, mask, dilating), dilating);
  store_u8 (row->values + x, scan (values, mask, rightward, dilating));
}

/* Settles a row in which the vectors at @starts have changed. Returns all that has. */
AGS_INLINE Span
spread_along (const Row *row, const int *starts, int count, gboolean dilating)
{
  Span changed = { starts[0], starts[count - 1] + LANES_8 };

  for (int i = 0; i < count; i++) {
    VU8 values = load_u8 (row->values + starts[i]), mask = load_mask (row, starts[i], dilating);

    store_u8 (row->values + starts[i],
        stronger (
            scan (values, mask, TRUE, dilating), scan (values, mask, FALSE, dilating), dilating));
  }
  for (int i = 0; i < count; i++) {
    int x = starts[i] + LANES_8;

    for (; x < row->width && flows (row, x - 1, x, dilating); x += LANES_8)
      carry_into (row, x, TRUE, dilating);
    changed.end = MAX (changed.end, x);
  }
  for (int i = count - 1; i >= 0; i--) {
    int x = starts[i];

    for (; x > 0 && flows (row, x, x - 1, dilating); x -= LANES_8)
      carry_into (row, x - LANES_8, FALSE, dilating);
    changed.begin = MIN (changed.begin, x);
  }
  return changed;
}

/* Lists in @starts the vectors that gain from the row @before, or all, and returns their number. */
AGS_INLINE int
take_from (
    const Row *row, const guint8 *before, Span span, gboolean all, int *starts, gboolean dilating)
{
  int count = 0, end = MIN (span.end + 1, row->width);

  for (int x = MAX (span.begin - LANES_8, 0); x < end; x += LANES_8) {
    VU8 old = load_u8 (row->values + x), offer = strongest_across (before + x, 1, dilating);
    VU8 values = stronger (old, weaker (offer, load_mask (row, x, dilating), dilating), dilating);

    store_u8 (row->values + x, values);
    starts[count] = x;
    count += all || lane_bits (values != old);
  }
  return count;
}

AGS_INLINE void
start_row (const Row *row, const guint8 *marker, gboolean dilating)
{
  int x = 0;

  for (; x < row->width; x += LANES_8)
    store_u8 (
        row->values + x, weaker (load_u8 (marker + x), load_mask (row, x, dilating), dilating));
  row->values[-1] = row->values[x] = weakest (dilating);
}

AGS_INLINE void
reconstruct (AgsContext *context, AgsPlane *out, const AgsPlane *marker, const AgsPlane *mask,
    gboolean dilating)
{
  int width = out->width, height = out->height;
  ags_autofree guint8 *fence = ags_new (context, guint8, width + LANES_8);
  ags_autofree int *starts = ags_new (context, int, width / LANES_8 + 2);
  /* Per row, what has changed unseen by the row below; then the same for the row above. */
  ags_autofree Span *unseen = ags_new (context, Span, 2 * height);

  memset (fence, weakest (!dilating), width);
  memset (fence + width, weakest (dilating), LANES_8);
  for (int y = 0; y < height; y++) {
    Row row = { ags_plane_row (out, y), ags_plane_row (mask, y), fence, width };

    start_row (&row, ags_plane_row (marker, y), dilating);

    int count = take_from (
        &row, ags_plane_row (out, MAX (y - 1, 0)), (Span){ 0, width }, TRUE, starts, dilating);

    unseen[y] = NO_SPAN;
    unseen[height + y] = spread_along (&row, starts, count, dilating);
  }

  for (int step = -1, busy = TRUE; busy; step = -step) {
    Span *ahead = step > 0 ? unseen : unseen + height,
         *behind = step > 0 ? unseen + height : unseen;

    busy = FALSE;
    for (int y = step > 0 ? 1 : height - 2; y >= 0 && y < height; y += step) {
      Span span = ahead[y - step];

      if (!span.end)
        continue;

      Row row = { ags_plane_row (out, y), ags_plane_row (mask, y), fence, width };
      int count = take_from (&row, ags_plane_row (out, y - step), span, FALSE, starts, dilating);

      ahead[y - step] = NO_SPAN;
      if (count) {
        span = spread_along (&row, starts, count, dilating);
        ahead[y] = span_union (ahead[y], span);
        behind[y] = span_union (behind[y], span);
        busy = TRUE;
      }
    }
  }
}

void
AGS_KERNEL (ags_reconstruct) (AgsContext *context, AgsPlane *out, const AgsPlane *marker,
    const AgsPlane *mask, gboolean dilating)
{
  if (dilating)
    reconstruct (context, out, marker, mask, TRUE);
  else
    reconstruct (context, out, marker, mask, FALSE);
}
