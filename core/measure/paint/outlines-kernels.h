#pragma once

#include "base/kernel.h"

#include "measure/paint/paint.h"

enum {
  TILE_WIDTH = 64,
  TILE_HEIGHT = 32,
  MAX_REACH = AGS_MAX_LINE_WIDTH + 1,
  WINDOW_WIDTH = 128,
  WINDOW_HEIGHT = TILE_HEIGHT + 2 * MAX_REACH,
};

/* A tile and the pixels within reach of it. The pixels of one object share a key; 0 is none. */
typedef struct {
  guint8 keys[WINDOW_HEIGHT][WINDOW_WIDTH];
} AgsWindow;

typedef struct {
  guint8 cover[TILE_HEIGHT][TILE_WIDTH], ink[TILE_HEIGHT][TILE_WIDTH];
} AgsPaintTile;

/* Rises from 0 at a density of @low to 255 at @low + @span. */
typedef struct {
  gint16 low, span;
} AgsRamp;

/* An object blurred by a tent of @reach pixels has a density that falls steadily across its edge,
 * with none of the mask's steps. The edges of the line are ramps of that density. */
typedef struct {
  int reach, fill;
  gint16 half; /* the density on a straight edge */
  AgsRamp shadow, outer, inner;
} AgsPen;

/* Sets each of @any to 0 if that column of the rows is all 0. It has the room of a plane's row. */
AGS_DECLARE_KERNEL (
    void, ags_find_occupied_columns, guint8 *any, const AgsPlane *mask, int begin, int end);

/* The largest key in the first @rows that is at most @limit. */
AGS_DECLARE_KERNEL (int, ags_largest_key, const AgsWindow *window, int rows, int limit);

AGS_DECLARE_KERNEL (void, ags_outline_tile, AgsPaintTile *tile, const AgsWindow *window, int key,
    const AgsPen *pen);

/* Blackens @rect of a frame that is packed in words of four bytes, and keeps its alpha. */
AGS_DECLARE_KERNEL (void, ags_clear_words, const AgsFrame *frame, AgsRect rect, AgsInk ink);
