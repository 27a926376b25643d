#include "methods/nr-segment/domains.h"

#include "methods/nr-segment/relations-kernels.h"

#include "image/lab.h"
#include <agriseg/segmenters.h>

#include <string.h>

typedef struct {
  const AgsDomains *domains;
  const AgsPlane *grey, *lab;
  const AgsNrParams *params;
} Search;

static void
fill_attributes (gpointer data, int begin, int end)
{
  const Search *search = data;
  int width = search->grey->width;

  for (int y = begin; y < end; y++) {
    for (int c = 0; c < 3; c++) {
      guint8 *restrict out = ags_plane_channel_row (search->domains->attributes, y, c);
      const float *colour = ags_plane_channel_row (search->lab, y, c);

      if (c == 0)
        memcpy (out, ags_plane_row (search->grey, y), width);
      else
        for (int x = 0; x < width; x++)
          out[x] = (guint8) (int) (colour[x] + 128.5f);
      memset (out - AGS_WINDOW_RADIUS, out[0], AGS_WINDOW_RADIUS);
      memset (out + width, out[width - 1], AGS_WINDOW_RADIUS);
    }
  }
}

static void
find_neighbourhoods (gpointer data, int begin, int end)
{
  const Search *search = data;

  AGS_CALL (ags_find_neighbourhoods, search->domains->neighbourhoods, search->domains->attributes,
      search->params, begin, end);
}

AgsDomains
ags_domains_find (AgsContext *context, const AgsPlane *rgb, const AgsNrParams *params)
{
  g_autoptr (AgsPlane) grey = ags_colour_index (context, rgb, AGS_INDEX_GREY);
  g_autoptr (AgsPlane) lab = ags_plane_to_lab (context, rgb);
  AgsDomains domains = {
    ags_plane_new_like (context, rgb),
    ags_plane_new (context, AGS_I32, rgb->width, rgb->height),
    ags_plane_new (context, AGS_I32, rgb->width, rgb->height),
  };
  Search search = { &domains, grey, lab, params };

  ags_parallel_for (context, rgb->height, 4 * ags_row_grain (rgb->width), fill_attributes, &search);
  ags_parallel_for (context, rgb->height, ags_row_grain (rgb->width), find_neighbourhoods, &search);
  AGS_CALL (ags_label_domains, domains.labels, domains.neighbourhoods, params->epsilon);
  return domains;
}

void
ags_domains_clear (AgsDomains *domains)
{
  ags_plane_unref (domains->attributes);
  ags_plane_unref (domains->neighbourhoods);
  ags_plane_unref (domains->labels);
}
