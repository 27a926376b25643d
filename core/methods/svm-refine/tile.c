#include "methods/svm-refine/tile.h"

AgsTile
ags_tile_new (const AgsJob *job, int width, int height)
{
  const AgsRefineParams *params = job->params;
  int aprons = 2 * ags_refine_apron (params);

  return (AgsTile){
    job->frame,
    params,
    ags_plane_new_channels (job->context, AGS_U8, width + aprons, height + aprons, 3),
    ags_plane_new_zeroed (job->context, AGS_F32, width + aprons, 5),
    ags_plane_new (job->context, AGS_F32, width, params->texture ? 4 : 3),
  };
}

void
ags_tile_clear (AgsTile *tile)
{
  ags_plane_unref (tile->rgb);
  ags_plane_unref (tile->sums);
  ags_plane_unref (tile->features);
}

void
ags_tile_read (AgsTile *tile, AgsRect area)
{
  int apron = ags_refine_apron (tile->params), width = area.width + 2 * apron;
  int left = MAX (area.x - apron, 0), right = MIN (area.x + area.width + apron, tile->frame->width);
  int first = left - (area.x - apron), end = first + right - left;

  tile->area = area;
  for (int y = 0; y < area.height + 2 * apron; y++) {
    guint8 *rows[3];

    for (int c = 0; c < 3; c++)
      rows[c] = (guint8 *) ags_plane_channel_row (tile->rgb, y, c) + first;
    ags_frame_read_rgb (tile->frame, left, CLAMP (area.y - apron + y, 0, tile->frame->height - 1),
        right - left, rows);

    /* Beyond the frame's edge, its last pixel repeats. */
    for (int c = 0; c < 3; c++) {
      guint8 *row = rows[c] - first;

      for (int x = 0; x < first; x++)
        row[x] = row[first];
      for (int x = end; x < width; x++)
        row[x] = row[end - 1];
    }
  }
}

void
ags_tile_describe_row (AgsTile *tile, int y)
{
  AGS_CALL (ags_refine_features, tile->features, tile->sums, tile->rgb, y, tile->area.width,
      tile->params);
}
