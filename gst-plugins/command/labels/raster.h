/* A mask file as runs of keys. A key says what a pixel shows, however the file encodes it. */
#pragma once

#include <glib.h>

/* Keys up to 65535 are grey values or class numbers, and white is always 255. */
#define KEY_WHITE 255
#define KEY_COLOUR (1u << 24) /* with 0xRRGGBB */
#define KEY_TRANSPARENT (1u << 25)

typedef struct {
  guint32 key;
  guint32 length; /* never past the end of a row */
} Run;

typedef struct {
  int width, height;
  GArray *runs; /* of Run, row by row */
  GHashTable *palette_order; /* from key to 1 + its first index; empty without a palette */
  gboolean has_voc_colours; /* outside a palette, so its greys may be colours of PASCAL VOC too */
} Raster;

Raster *raster_decode (GBytes *file, GError **error);
void raster_free (Raster *raster);

guint32 key_of_colour (guint8 red, guint8 green, guint8 blue);

/* Three classes of PASCAL VOC have grey colours. The class of such a grey, or else @key. */
guint32 key_as_voc_class (guint32 key);

/* Reads a number or #rrggbb. */
gboolean key_parse (const char *text, guint32 *key);
char *key_to_string (guint32 key);

/* The colour of class @index, as 0xRRGGBB, in the palette of PASCAL VOC, which most tools use. */
guint32 class_colour (guint8 index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Raster, raster_free)
