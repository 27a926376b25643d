#pragma once

#include "base/kernel.h"

#include "measure/paint/paint.h"

AGS_DECLARE_KERNEL (
    void, ags_blend_stamp, const AgsFrame *frame, const AgsStamp *stamp, AgsInk ink);

/* All arguments are from 0 to 255, and @ink is at most @cover. */
static inline guint8
ags_blend (guint8 sample, guint8 cover, guint8 ink, guint8 colour, guint8 black)
{
  guint16 sum = sample * (guint8) ~cover + colour * ink + black * (guint8) (cover - ink) + 128;

  return (guint16) (sum + (sum >> 8)) >> 8;
}
