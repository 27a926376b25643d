/* A small piece of the frame and its features, so that the frame is never converted whole. */
#pragma once

#include "methods/svm-refine/refine-kernels.h"

typedef struct {
  const AgsFrame *frame;
  const AgsRefineParams *params;
  AgsPlane *rgb, *sums;
  AgsPlane *features; /* a row per feature, a column per pixel */
  AgsRect area;
} AgsTile;

/* For areas of up to the given size. */
G_GNUC_INTERNAL AgsTile ags_tile_new (const AgsJob *job, int width, int height);
G_GNUC_INTERNAL void ags_tile_clear (AgsTile *tile);

G_GNUC_INTERNAL void ags_tile_read (AgsTile *tile, AgsRect area);

/* Sets tile->features to those of row @y of the area. */
G_GNUC_INTERNAL void ags_tile_describe_row (AgsTile *tile, int y);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsTile, ags_tile_clear)
