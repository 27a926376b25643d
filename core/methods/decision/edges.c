/* A threshold takes a pixel that a strong target barely touches. But a reduced pixel's colour is a
 * plain mixture of those on either side of it, which tells where in it the edge lies. */
#include "methods/decision/edges.h"

#include <math.h>
#include <string.h>

enum {
  SHARP_CONTRAST = 48, /* the least distance in RGB across an edge */
  EVENNESS = 12, /* how many times smaller the distances within the target are */
  MARGIN = 3, /* the pixels that are read on either side of an outline */
  WHOLE = 224, /* the share, of 255, from which a pixel counts as unmixed */
};

typedef struct {
  AgsPlane *out;
  const AgsPlane *levels, *rgb;
} Unmixing;

static inline int
squared_distance (const guint8 *a, const guint8 *b, ptrdiff_t channel)
{
  int sum = 0;

  for (ptrdiff_t i = 0; i < 3 * channel; i += channel)
    sum += (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}

/* The target's share of a pixel, given its and the ground's squared distances from the target. */
static inline int
share (int own, int ground)
{
  return own < ground ? (int) (255 - 255 * sqrtf ((float) own / (float) ground)) : 0;
}

/* Pixel (@x, @y) is the target's last in the direction (@dx, @dy). */
static inline void
unmix (const Unmixing *job, int x, int y, int dx, int dy)
{
  ptrdiff_t step = dx + dy * job->levels->stride, channel = job->rgb->stride;
  ptrdiff_t colour_step = dx + dy * 3 * channel;
  const guint8 *level = (guint8 *) ags_plane_row (job->levels, y) + x;
  const guint8 *colour = (guint8 *) ags_plane_row (job->rgb, y) + x;
  const guint8 *pure = colour - 2 * colour_step;
  guint8 *out = (guint8 *) ags_plane_row (job->out, y) + x;

  if ((level[-2 * step] & level[-step]) < 128 || level[2 * step] >= 128)
    return;

  int unevenness = squared_distance (pure, pure - colour_step, channel);
  int own = squared_distance (pure, pure + colour_step, channel), cover = 255, at = -1;

  /* The edge lies in the first pixel that is on its way to a very different colour. */
  for (; at <= 1; at++) {
    int next = squared_distance (pure, colour + (at + 1) * colour_step, channel);

    if (next >= SHARP_CONTRAST * SHARP_CONTRAST && (cover = share (own, next)) < WHOLE) {
      if (EVENNESS * EVENNESS * unevenness > next)
        return;
      break;
    }
    own = next;
  }
  if (at > 1)
    return;

  /* No pixel joins the target, and a corner keeps the lesser of its two shares. */
  for (int i = at; i <= 1; i++, cover = 0)
    out[i * step] = MIN (cover, i == 1 ? 127 : out[i * step]);
}

static inline void
unmix_row (const Unmixing *job, int y, int dx, int dy)
{
  const guint8 *row = ags_plane_row (job->levels, y), *next = row + dx + dy * job->levels->stride;
  int end = job->levels->width - (MARGIN + 1) * dx;

  for (int x = MARGIN * dx; x < end; x += 8) {
    guint64 here, there;

    memcpy (&here, row + x, sizeof here);
    memcpy (&there, next + x, sizeof there);
    for (guint64 bits = GUINT64_FROM_LE (here ^ there) & 0x8080808080808080; bits;
         bits &= bits - 1) {
      int at = x + __builtin_ctzll (bits) / 8;

      if (at >= end)
        break;
      if (row[at] >= 128)
        unmix (job, at, y, dx, dy);
      else
        unmix (job, at + dx, y + dy, -dx, -dy);
    }
  }
}

AgsPlane *
ags_unmix_edges (AgsContext *context, const AgsPlane *levels, const AgsPlane *rgb)
{
  Unmixing job = { ags_plane_copy (context, levels), levels, rgb };

  for (int y = 0; y < levels->height; y++) {
    unmix_row (&job, y, 1, 0);
    if (y >= MARGIN && y < levels->height - MARGIN - 1)
      unmix_row (&job, y, 0, 1);
  }
  return job.out;
}
