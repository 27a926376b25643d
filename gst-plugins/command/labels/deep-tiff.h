/* TIFF masks of more than 8 bits, whose class numbers a picture decoder would scale away. */
#pragma once

#include <glib.h>

typedef struct {
  int width, height, channels;
  guint16 *samples; /* big-endian, as in PNG; NULL if the file is no deep TIFF */
} DeepTiff;

gboolean deep_tiff_decode (GBytes *file, DeepTiff *tiff, GError **error);
