/* The frame is drawn in tiles, and those with no object within reach cost next to nothing. */
#include "measure/paint/outlines-kernels.h"

#include <math.h>
#include <string.h>

/* The density at @distance outside a straight edge, or inside if negative. */
static int
density_at (int reach, double distance)
{
  double base = reach + 1, tail = MAX (1 - fabs (distance) / base, 0);

  return lround (pow (base, 4) * (distance < 0 ? 1 - tail * tail / 2 : tail * tail / 2));
}

static AgsRamp
ramp_between (int reach, double far, double near)
{
  int low = density_at (reach, far);

  return (AgsRamp){ low, MAX (density_at (reach, near) - low, 1) };
}

static AgsPen
new_pen (int line_width, int fill)
{
  int reach = line_width + 1;
  double inner = -MAX (0.25 * line_width, 0.5), outer = inner + line_width;

  return (AgsPen){ reach, fill, density_at (reach, 0), ramp_between (reach, outer + 1.8, outer),
    ramp_between (reach, outer + 0.5, outer - 0.5),
    ramp_between (reach, inner + 0.5, inner - 0.5) };
}

/* The part of the planes that @rect shows, in their own coordinates. */
static AgsRect
part_of_area (AgsRect area, AgsRect rect)
{
  return ags_rect_intersect ((AgsRect){ 0, 0, area.width, area.height },
      (AgsRect){ rect.x - area.x, rect.y - area.y, rect.width, rect.height });
}

/* Fills @window from @rect of the frame, and @values with the mask value of each key in it. */
static void
load_window (AgsWindow *window, guint8 values[256], const AgsOutlines *outlines, AgsRect rect)
{
  AgsRect area = outlines->area, part = part_of_area (area, rect);

  memset (window->keys, 0, rect.height * sizeof window->keys[0]);
  for (int y = part.y; y < part.y + part.height; y++) {
    const guint8 *mask = (guint8 *) ags_plane_row (outlines->mask, y) + part.x;
    guint8 *keys = &window->keys[y + area.y - rect.y][part.x + area.x - rect.x];

    if (!outlines->instances) {
      memcpy (keys, mask, part.width);
      continue;
    }

    const guint32 *objects = (guint32 *) ags_plane_row (outlines->instances, y) + part.x;

    for (int x = 0; x < part.width; x++) {
      if (mask[x]) {
        keys[x] = 1 + objects[x] % 255;
        values[keys[x]] = mask[x];
      }
    }
  }
}

static void
paint_tile (const AgsFrame *frame, int x, int y, const AgsPaintTile *tile, AgsInk ink)
{
  AgsRect rect = { x, y, MIN (TILE_WIDTH, frame->width - x), MIN (TILE_HEIGHT, frame->height - y) };

  ags_paint_stamp (frame, &(AgsStamp){ rect, tile->cover[0], tile->ink[0], TILE_WIDTH }, ink);
}

static gboolean
has_any (const guint8 *bytes, int count)
{
  guint8 any = 0;

  for (int i = 0; i < count; i++)
    any |= bytes[i];
  return any != 0;
}

static void
outline_band (
    const AgsFrame *frame, const AgsOutlines *outlines, const AgsPen *pen, int y, guint8 *occupied)
{
  AgsRect seen = { 0, y - pen->reach, frame->width, TILE_HEIGHT + 2 * pen->reach };
  AgsRect band = part_of_area (outlines->area, seen);
  guint8 values[256];
  AgsWindow window;
  AgsPaintTile tile;

  AGS_CALL (ags_find_occupied_columns, occupied, outlines->mask, band.y, band.y + band.height);
  seen.width = TILE_WIDTH + 2 * pen->reach;
  for (int x = 0; x < frame->width; x += TILE_WIDTH) {
    seen.x = x - pen->reach;

    AgsRect part = part_of_area (outlines->area, seen);

    if (!has_any (occupied + part.x, part.width))
      continue;
    load_window (&window, values, outlines, seen);
    for (int key = 256; (key = AGS_CALL (ags_largest_key, &window, seen.height, key - 1));) {
      AGS_CALL (ags_outline_tile, &tile, &window, key, pen);
      paint_tile (frame, x, y, &tile, outlines->inks[outlines->instances ? values[key] : key]);
    }
  }
}

void
ags_paint_outlines (const AgsFrame *frame, const AgsOutlines *outlines)
{
  g_assert (outlines->line_width >= 1 && outlines->line_width <= AGS_MAX_LINE_WIDTH);

  AgsPen pen = new_pen (outlines->line_width, outlines->fill);
  g_autofree guint8 *occupied = g_malloc0 (outlines->mask->stride);

  for (int y = 0; y < frame->height; y += TILE_HEIGHT)
    outline_band (frame, outlines, &pen, y, occupied);
}

/* Sets whole rows at once, where they hold nothing but components with the same black. */
static void
clear_planes (const AgsFrame *frame, AgsRect rect, AgsInk ink)
{
  const AgsComponent *all = frame->components;

  for (int c = 0; c < (frame->model == AGS_FRAME_GREY ? 1 : 3); c++) {
    const AgsComponent *to = &all[c];
    int left = rect.x >> to->x_shift, right = (rect.x + rect.width + to->x_shift) >> to->x_shift;
    gboolean leads = to->step == 1 ||
        to->data == MIN (MIN (all[1].data, all[2].data), all[to->step == 3 ? 0 : 1].data);

    for (int y = rect.y; leads && y < rect.y + rect.height; y += 1 << to->y_shift)
      memset ((guint8 *) to->data + (y >> to->y_shift) * to->stride + left * to->step, ink.black[c],
          (right - left) * to->step);
  }
}

static void
clear (const AgsFrame *frame, AgsRect rect, AgsInk ink)
{
  if (frame->components[0].step % 2)
    clear_planes (frame, rect, ink);
  else
    AGS_CALL (ags_clear_words, frame, rect, ink);
}

static void
cut_out_tile (const AgsFrame *frame, AgsRect area, const AgsPlane *mask, int x, int y)
{
  AgsRect part = part_of_area (area, (AgsRect){ x, y, TILE_WIDTH, TILE_HEIGHT });
  AgsPaintTile tile = { 0 };

  memset (tile.cover, 255, sizeof tile.cover);
  for (int row = part.y; mask && row < part.y + part.height; row++) {
    const guint8 *in = (guint8 *) ags_plane_row (mask, row) + part.x;
    guint8 *out = &tile.cover[row + area.y - y][part.x + area.x - x];

    for (int i = 0; i < part.width; i++)
      out[i] = in[i] ? 0 : 255;
  }
  paint_tile (frame, x, y, &tile, ags_ink_new (frame, 0));
}

void
ags_paint_cutout (const AgsFrame *frame, AgsRect area, const AgsPlane *mask)
{
  g_autofree guint8 *occupied = g_malloc0 (area.width + 64);
  AgsInk black = ags_ink_new (frame, 0);

  for (int y = 0; y < frame->height; y += TILE_HEIGHT) {
    AgsRect band = { 0, y, frame->width, MIN (TILE_HEIGHT, frame->height - y) };
    AgsRect rows = part_of_area (area, band);

    if (mask)
      AGS_CALL (ags_find_occupied_columns, occupied, mask, rows.y, rows.y + rows.height);
    for (int x = 0, end; x < frame->width; x = end) {
      for (end = x; end < frame->width; end += TILE_WIDTH) {
        AgsRect part = part_of_area (area, (AgsRect){ end, y, TILE_WIDTH, TILE_HEIGHT });

        if (has_any (occupied + part.x, part.width))
          break;
      }
      if (end > x) {
        clear (frame, (AgsRect){ x, y, MIN (end, frame->width) - x, band.height }, black);
      } else {
        cut_out_tile (frame, area, mask, x, y);
        end += TILE_WIDTH;
      }
    }
  }
}
