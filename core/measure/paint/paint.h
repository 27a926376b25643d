/* Draws on a frame in place, in its own layout and colorimetry. The frame must be a whole one, and
 * its pixels writable. Only the samples that change are touched, and never alpha or padding. */
#pragma once

#include <agriseg/frame.h>

G_BEGIN_DECLS

#define AGS_MAX_LINE_WIDTH 11

/* A colour, and black, as the samples of one frame's components. */
typedef struct {
  guint8 colour[3], black[3];
} AgsInk;

/* @rgb is 0xRRGGBB. On a grey frame, where hues are lost, every ink is white. */
AgsInk ags_ink_new (const AgsFrame *frame, guint32 rgb);

/* Of each pixel, a share @cover / 255 is hidden: @ink / 255 by the colour, the rest by black. */
typedef struct {
  AgsRect rect; /* within the frame, from even coordinates */
  const guint8 *cover, *ink; /* readable up to an even width and height */
  ptrdiff_t stride;
} AgsStamp;

void ags_paint_stamp (const AgsFrame *frame, const AgsStamp *stamp, AgsInk ink);

/* Fills the part of @rect that is within the frame. @opacity is from 0 to 255. */
void ags_paint_rectangle (const AgsFrame *frame, AgsRect rect, AgsInk ink, int opacity);

/* A line of @width around the outside of @rect. */
void ags_paint_box (const AgsFrame *frame, AgsRect rect, int width, AgsInk ink, int opacity);

typedef struct {
  AgsRect area; /* what the planes cover, pixel for pixel */
  const AgsPlane *mask;
  const AgsPlane *instances; /* tells touching objects apart; may be NULL */
  const AgsInk *inks; /* for each of the 256 mask values */
  int line_width; /* 1 to AGS_MAX_LINE_WIDTH */
  int fill; /* the opacity within the outlines, from 0 to 255 */
} AgsOutlines;

/* Smooth outlines, mostly outside the objects. An object too thin to outline is drawn solid. */
void ags_paint_outlines (const AgsFrame *frame, const AgsOutlines *outlines);

/* Blackens all but the objects of @mask, which covers @area and may be NULL. */
void ags_paint_cutout (const AgsFrame *frame, AgsRect area, const AgsPlane *mask);

G_END_DECLS
