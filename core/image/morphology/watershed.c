/* Flooding gives each pixel the label of its lowest neighbour, so no flood is needed: every pixel
 * gets an arrow, the pixels left without one are the minima, and the arrows are followed. */
#include "image/morphology/watershed-kernels.h"

#include "image/components/components.h"
#include "image/morphology/watershed.h"

#include <string.h>

typedef struct {
  const AgsPlane *relief;
  AgsDrainage drainage;
  const AgsComponents *minima;
  AgsPlane *labels; /* until they are done, a negative sample is a link: ~index of another */
} Watershed;

/* The rows of @framed but for its first and last, which are filled with @border. */
static AgsPlane
inner_rows (const AgsPlane *framed, guint8 border)
{
  AgsPlane inner = *framed;

  inner.data += inner.stride;
  inner.height -= 2;
  memset ((guint8 *) ags_plane_row (&inner, -1) - 1, border, inner.width + 2);
  memset ((guint8 *) ags_plane_row (&inner, inner.height) - 1, border, inner.width + 2);
  return inner;
}

static void
copy_levels (gpointer data, int begin, int end)
{
  const Watershed *job = data;

  for (int y = begin; y < end; y++) {
    guint8 *levels = ags_plane_row (&job->drainage.levels, y);

    memcpy (levels, ags_plane_row (job->relief, y), job->relief->width);
    levels[-1] = levels[job->relief->width] = 255;
  }
}

static void
find_slopes (gpointer drainage, int begin, int end)
{
  AGS_CALL (ags_find_slopes, drainage, begin, end);
}

static void
find_rims (gpointer drainage, int begin, int end)
{
  AGS_CALL (ags_find_rims, drainage, begin, end);
}

/* Breadth first from the rims. Neighbours that both lack a lower neighbour are at one level, so
 * the levels need no checking. There is no branch, as none could be predicted. */
static void
drain_plateaus (AgsContext *context, const AgsPlane *arrows)
{
  ags_autofree int *queue = ags_new (context, int, (gsize) arrows->width * arrows->height + 1);
  ptrdiff_t count = AGS_CALL (ags_list_rims, queue, arrows), stride = arrows->stride;
  guint8 *data = arrows->data;

  for (ptrdiff_t next = 0; next < count; next++) {
    ptrdiff_t from = queue[next];

    for (int dy = -1; dy <= 1; dy++) {
      for (int dx = -1; dx <= 1; dx++) {
        if (dx || dy) {
          ptrdiff_t at = from + dy * stride + dx;
          int arrow = data[at], open = arrow == 0;

          data[at] = arrow | (-open & AGS_ARROW (-dx, -dy));
          queue[count] = (int) at;
          count += open;
        }
      }
    }
  }
}

/* Replaces a link by what it points to, if that lies among the @size samples from @first. */
static inline void
shorten (gint32 *samples, int index, guint first, guint size)
{
  guint target = ~samples[index];

  samples[index] = samples[target - first < size ? target : (guint) index];
}

static void
link_band (gpointer data, int begin, int end)
{
  const Watershed *job = data;
  const AgsComponents *minima = job->minima;
  gint32 *samples = ags_plane_row (job->labels, 0);
  int width = job->labels->width, pitch = (int) (job->labels->stride / sizeof *samples);
  guint first = begin * pitch, size = (end - begin) * pitch;

  for (int y = begin; y < end; y++)
    AGS_CALL (ags_link_row, samples + y * pitch, ags_plane_row (&job->drainage.arrows, y), width,
        y * pitch, pitch);
  for (int i = minima->row_starts[begin]; i < minima->row_starts[end]; i++) {
    AgsRun run = minima->runs[i];

    for (int x = run.begin; x < run.end; x++)
      samples[run.y * pitch + x] = run.blob;
  }
  for (int y = begin; y < end; y++)
    for (int x = 0; x < width; x++)
      shorten (samples, y * pitch + x, first, size);
  for (int y = end - 1; y >= begin; y--)
    for (int x = width - 1; x >= 0; x--)
      shorten (samples, y * pitch + x, first, size);
}

/* Threads may meet on a path, but all write the same label to it. */
static void
follow_links (gpointer data, int begin, int end)
{
  const Watershed *job = data;
  gint32 *samples = ags_plane_row (job->labels, 0);
  int width = job->labels->width, pitch = (int) (job->labels->stride / sizeof *samples);

  for (int y = begin; y < end; y++) {
    for (int index = y * pitch; index < y * pitch + width; index++) {
      gint32 label = __atomic_load_n (samples + index, __ATOMIC_RELAXED);

      if (label >= 0)
        continue;
      while (label < 0)
        label = __atomic_load_n (samples + ~label, __ATOMIC_RELAXED);
      for (gint32 link = ~index; link < 0;) {
        gint32 *sample = samples + ~link;

        link = __atomic_load_n (sample, __ATOMIC_RELAXED);
        if (link < 0)
          __atomic_store_n (sample, label, __ATOMIC_RELAXED);
      }
    }
  }
}

AgsPlane *
ags_watershed (AgsContext *context, const AgsPlane *relief)
{
  g_assert (relief->type == AGS_U8 && relief->channels == 1);

  int width = relief->width, height = relief->height,
      grain = MIN (4 * ags_row_grain (width), (height + 3) / 4);
  g_autoptr (AgsPlane) levels = ags_plane_new (context, AGS_U8, width, height + 2);
  g_autoptr (AgsPlane) slopes = ags_plane_new_like (context, levels);
  g_autoptr (AgsPlane) arrows = ags_plane_new_like (context, levels);
  Watershed job = {
    relief,
    { inner_rows (levels, 255), inner_rows (slopes, 0), inner_rows (arrows, 1) },
    .labels = ags_plane_new (context, AGS_I32, width, height),
  };

  ags_parallel_for (context, height, 4 * grain, copy_levels, &job);
  ags_parallel_for (context, height, 4 * grain, find_slopes, &job.drainage);
  ags_parallel_for (context, height, 4 * grain, find_rims, &job.drainage);
  drain_plateaus (context, &job.drainage.arrows);

  g_autoptr (AgsComponents) minima =
      ags_components_find (context, &job.drainage.arrows, AGS_CONNECT_8 | AGS_CONNECT_ZEROS);

  job.minima = minima;
  job.labels->n_labels = minima->n_blobs;
  ags_parallel_for (context, height, grain, link_band, &job);
  ags_parallel_for (context, height, grain, follow_links, &job);
  return job.labels;
}
