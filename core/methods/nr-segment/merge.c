#include "methods/nr-segment/domains.h"
#include "methods/nr-segment/leaders.h"
#include "methods/nr-segment/relations-kernels.h"

#include "image/levels.h"

#include <string.h>

typedef struct {
  guint16 x, y;
} Pixel;

/* Domain i has the pixels from starts[i] up to starts[i + 1]. */
typedef struct {
  const AgsDomains *domains;
  const AgsPlane *terms;
  const int *starts;
  const Pixel *pixels;
  int min_domain;
  guint8 *clusters; /* of each domain */
  guint8 of_terms[AGS_MAX_TERMS];
} Merging;

/* A narrower range is not stretched, or noise would fill the levels. */
#define LEAST_RANGE 48

/* Each pixel's term: its attributes in equal steps over their ranges, grey in twice as many. */
static AgsPlane *
quantise (AgsContext *context, const AgsPlane *attributes, int levels)
{
  int width = attributes->width, height = attributes->height;
  AgsPlane *terms = ags_plane_new_zeroed (context, AGS_U8, width, height);

  for (int c = 0; c < 3; c++) {
    guint8 low = 255, high = 0, steps = c == 0 ? 2 * levels : levels;

    for (int y = 0; y < height; y++) {
      const guint8 *row = ags_plane_channel_row (attributes, y, c);

      for (int x = 0; x < width; x++) {
        low = MIN (low, row[x]);
        high = MAX (high, row[x]);
      }
    }

    guint16 scale = (steps << 12) / MAX (high - low + 1, LEAST_RANGE);

    for (int y = 0; y < height; y++) {
      const guint8 *row = ags_plane_channel_row (attributes, y, c);
      guint8 *restrict term = ags_plane_row (terms, y);

      for (int x = 0; x < width; x++)
        term[x] = term[x] * steps + ((guint16) ((row[x] - low) * scale) >> 12);
    }
  }
  return terms;
}

static void
sort_pixels (const AgsPlane *labels, int *starts, Pixel *pixels)
{
  ags_plane_count_levels (labels, NULL, starts + 2);
  for (int i = 2; i < labels->n_labels + 2; i++)
    starts[i] += starts[i - 1];
  for (int y = 0; y < labels->height; y++) {
    const gint32 *label = ags_plane_row (labels, y);

    for (int x = 0, width = labels->width; x < width; x++)
      pixels[starts[label[x] + 1]++] = (Pixel){ x, y };
  }
}

static int
term_at (const Merging *merging, Pixel pixel)
{
  return ((const guint8 *) ags_plane_row (merging->terms, pixel.y))[pixel.x];
}

static gint32
word_at (const AgsPlane *plane, int x, int y)
{
  return ((const gint32 *) ags_plane_row (plane, y))[x];
}

static gboolean
is_described (const Merging *merging, int domain)
{
  return merging->starts[domain + 1] - merging->starts[domain] >= merging->min_domain;
}

/* Step 3. @counts is all 0, before and after. Returns the number of terms. */
static int
describe (const Merging *merging, int domain, const float *rarities, int *counts, AgsTerm *terms)
{
  int n_terms = 0;
  float squares = 0;

  for (int i = merging->starts[domain]; i < merging->starts[domain + 1]; i++) {
    int term = term_at (merging, merging->pixels[i]);

    terms[n_terms].term = term;
    n_terms += counts[term]++ == 0;
  }
  for (AgsTerm *term = terms; term < terms + n_terms; term++) {
    term->weight = (float) counts[term->term] * rarities[term->term];
    squares += term->weight * term->weight;
    counts[term->term] = 0;
  }
  for (AgsTerm *term = terms; term < terms + n_terms; term++)
    term->weight /= sqrtf (squares);
  return n_terms;
}

static int
cluster_described (AgsContext *context, Merging *merging, const AgsNrParams *params)
{
  int count = merging->domains->labels->n_labels, n_pixels = merging->starts[count];
  ags_autofree int *starts = ags_new (context, int, count + 1);
  ags_autofree AgsTerm *terms = ags_new (context, AgsTerm, n_pixels + 1);
  int counts[AGS_MAX_TERMS] = { 0 };
  float rarities[AGS_MAX_TERMS];

  ags_plane_count_levels (merging->terms, NULL, counts);
  for (int term = 0; term < AGS_MAX_TERMS; term++)
    rarities[term] = (float) log10 ((double) n_pixels / MAX (counts[term], 1) + 0.02);
  memset (counts, 0, sizeof counts);
  starts[0] = 0;
  for (int i = 0; i < count; i++)
    starts[i + 1] = starts[i] +
        (is_described (merging, i) ? describe (merging, i, rarities, counts, terms + starts[i])
                                   : 0);
  return ags_cluster_by_leaders (
      context, &(AgsVectors){ count, starts, terms }, params, merging->clusters, merging->of_terms);
}

/* A small domain takes the vote of its pixels' nearest, or without one the centre of its colour. */
static void
vote (gpointer data, int begin, int end)
{
  const Merging *merging = data;
  const AgsPlane *labels = merging->domains->labels, *sets = merging->domains->neighbourhoods;

  for (int domain = begin; domain < end; domain++) {
    if (is_described (merging, domain))
      continue;

    guint16 votes[AGS_MAX_LEADERS] = { 0 };
    int winner = merging->of_terms[term_at (merging, merging->pixels[merging->starts[domain]])];

    for (int i = merging->starts[domain]; i < merging->starts[domain + 1]; i++) {
      Pixel pixel = merging->pixels[i];
      guint32 set = word_at (sets, pixel.x, pixel.y);

      for (guint32 bits = set; bits; bits &= bits - 1) {
        int dx = __builtin_ctz (bits) % AGS_WINDOW_SIDE - AGS_WINDOW_RADIUS;
        int dy = __builtin_ctz (bits) / AGS_WINDOW_SIDE - AGS_WINDOW_RADIUS;
        int x = CLAMP (pixel.x + dx, 0, labels->width - 1);
        int y = CLAMP (pixel.y + dy, 0, labels->height - 1);
        int other = word_at (labels, x, y);

        if (is_described (merging, other)) {
          int cluster = merging->clusters[other];

          votes[cluster] += ags_similarity (set, word_at (sets, x, y), dx, dy);
          winner = votes[cluster] > votes[winner] ? cluster : winner;
        }
      }
    }
    merging->clusters[domain] = winner;
  }
}

AgsPlane *
ags_domains_cluster (AgsContext *context, const AgsDomains *domains, const AgsNrParams *params)
{
  const AgsPlane *labels = domains->labels;
  g_autoptr (AgsPlane) terms = quantise (context, domains->attributes, params->levels);
  ags_autofree int *starts = ags_new0 (context, int, labels->n_labels + 2);
  ags_autofree Pixel *pixels = ags_new (context, Pixel, (gsize) labels->width * labels->height);
  ags_autofree guint8 *clusters = ags_new (context, guint8, labels->n_labels);
  Merging merging = { domains, terms, starts, pixels, params->min_domain, clusters };

  sort_pixels (labels, starts, pixels);

  int n_clusters = cluster_described (context, &merging, params);

  ags_parallel_for (context, labels->n_labels, 4096, vote, &merging);

  AgsPlane *plane = ags_plane_look_up (context, labels, clusters);

  plane->n_labels = n_clusters;
  return plane;
}
