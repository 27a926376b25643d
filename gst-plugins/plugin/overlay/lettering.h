/* One line of text on a dark plate. Words and digits are rendered once and kept, so that figures
 * which change with every frame cost no more than a copy. */
#pragma once

#include "measure/paint/paint.h"

typedef struct _Lettering Lettering;

/* @size is the font's, in pixels. */
Lettering *lettering_new (int size);
void lettering_free (Lettering *lettering);

int lettering_get_size (const Lettering *lettering);

/* The plate of @text, at (0, 0); its width and height are even. @text is any bytes, never markup.
 */
AgsRect lettering_measure (Lettering *lettering, const char *text);

/* @x and @y are even, and within the frame. */
void lettering_paint (Lettering *lettering, AgsContext *context, const AgsFrame *frame, int x,
    int y, const char *text, guint32 rgb);
