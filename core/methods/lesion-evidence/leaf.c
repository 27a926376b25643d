/* A leaf is living tissue, the dead tissue joined to it, and whatever the two enclose. Dead tissue
 * is told from soil, hands and backdrops by being unlike the colours along the picture's edge. */
#include "image/components/blob-sums.h"
#include "methods/lesion-evidence/leaf-kernels.h"

#include "image/morphology/morphology.h"
#include "image/resize.h"

const AgsChoices ags_host_choices = {
  "AgsHost",
  (const GEnumValue[]){
      { AGS_HOST_LEAF, "Leaves", "leaf" },
      { AGS_HOST_FRUIT, "Fruit, in front of foliage or a backdrop", "fruit" },
      { 0 },
  },
};

static const AgsParam leaf_params[] = {
  AGS_PARAM_ANALYSIS_SIZE (AgsLeafParams, 384),
  AGS_PARAM_CHOICE (
      AgsLeafParams, host, &ags_host_choices, AGS_HOST_LEAF, AGS_ANY, "What the lesions lie on"),
  AGS_PARAM_DOUBLE (AgsLeafParams, min_green, 0, 1, 0.07, AGS_ANY,
      "How green living leaf is at least, in Lab units per unit of L + 16"),
  AGS_PARAM_DOUBLE (AgsLeafParams, min_fruit_chroma, 0, 2, 0.55, AGS_ANY,
      "How colourful ripe fruit is at least, in the same units"),
  AGS_PARAM_DOUBLE (AgsLeafParams, dead_contrast, 0.01, 10, 0.26, AGS_ANY,
      "How unlike the background dead tissue must be, where living tissue is 1"),
  AGS_PARAM_DOUBLE (AgsLeafParams, hole_tolerance, 0, 1, 0.05, AGS_ANY,
      "A hole this close in colour to the background is a gap, not a lesion"),
  AGS_PARAM_DOUBLE (AgsLeafParams, min_size, 0, 1, 0.001, AGS_ANY,
      "Least living area of a leaf, as a share of the picture"),
  AGS_PARAM_INT (AgsLeafParams, closing, 0, 64, 4, AGS_ANY,
      "Radius of the notches in the outline that are closed, in coarse pixels"),
  { 0 },
};

/* The least share of a leaf that is alive. */
#define LIVING_SHARE 0.05
/* However dull the leaf, a tone this close to the background's is not dead tissue. */
#define LEAST_DEAD_DISTANCE 0.12

enum {
  BORDER_COLOURS = 3,
};

static void
mark_living (gpointer search, int begin, int end)
{
  AGS_CALL (ags_mark_living, search, begin, end);
}

static void
mark_tissue (gpointer search, int begin, int end)
{
  AGS_CALL (ags_mark_tissue, search, begin, end);
}

/* How far the living tissue's mean tone is from the border's. */
static float
living_contrast (const AgsLeafSearch *search)
{
  int spacing = ags_sample_spacing (search->lab, 1000);
  float a = 0, b = 0, count = 1e-9f;

  for (int y = spacing / 2; y < search->lab->height; y += spacing) {
    const guint8 *living = ags_plane_row (search->living, y);

    for (int x = spacing / 2; x < search->lab->width; x += spacing) {
      if (living[x]) {
        AgsTone tone = ags_tone_at (search->lab, x, y);

        a += tone.a - search->border.typical.a;
        b += tone.b - search->border.typical.b;
        count++;
      }
    }
  }
  return hypotf (a, b) / count;
}

static AgsPlane *
keep_living_pieces (AgsContext *context, const AgsLeafSearch *search)
{
  g_autoptr (AgsPlane) opened = ags_plane_open (context, search->tissue, 1);
  g_autoptr (AgsComponents) pieces = ags_components_find (context, opened, AGS_CONNECT_8);
  ags_autofree gint64 *living = ags_sum_in_blobs (context, pieces, search->living, 254);
  ags_autofree guint8 *values = ags_new (context, guint8, pieces->n_blobs);
  double least = search->params->min_size * opened->width * opened->height;

  for (int i = 0; i < pieces->n_blobs; i++)
    values[i] = living[i] > MAX (least, LIVING_SHARE * pieces->blobs[i].area) ? 255 : 0;
  return ags_components_paint (context, pieces, values);
}

static void
fill_holes_but_not_gaps (AgsContext *context, AgsPlane *leaf, const AgsPlane *background)
{
  g_autoptr (AgsComponents) holes =
      ags_components_find (context, leaf, AGS_CONNECT_4 | AGS_CONNECT_ZEROS);
  ags_autofree gint64 *like_background = ags_sum_in_blobs (context, holes, background, 254);
  ags_autofree guint8 *filled = ags_new (context, guint8, holes->n_blobs);

  for (int i = 0; i < holes->n_blobs; i++)
    filled[i] = !holes->blobs[i].touches_edge && 3 * like_background[i] < holes->blobs[i].area;
  ags_components_fill (holes, filled, 255, leaf);
}

static AgsPlane *
find_leaf (AgsContext *context, const AgsPlane *lab, const AgsLeafParams *params)
{
  g_autoptr (AgsPlane) living = ags_plane_new (context, AGS_U8, lab->width, lab->height);
  g_autoptr (AgsPlane) tissue = ags_plane_new_like (context, living);
  g_autoptr (AgsPlane) background = ags_plane_new_like (context, living);
  AgsLeafSearch search = { params, lab, .living = living, .tissue = tissue,
    .background = background };
  int grain = ags_row_grain (lab->width);

  ags_parallel_for (context, lab->height, grain, mark_living, &search);
  search.border = ags_border_describe (context, lab, living, BORDER_COLOURS);
  search.dead_distance =
      MAX (params->dead_contrast * living_contrast (&search), LEAST_DEAD_DISTANCE);
  ags_parallel_for (context, lab->height, grain, mark_tissue, &search);

  g_autoptr (AgsPlane) pieces = keep_living_pieces (context, &search);
  g_autoptr (AgsPlane) closed = ags_plane_close (context, pieces, params->closing);

  fill_holes_but_not_gaps (context, closed, background);
  return g_steal_pointer (&closed);
}

static void
run (const AgsJob *job)
{
  const AgsLeafParams *params = job->params;
  int width = job->frame->width, height = job->frame->height;

  ags_fit_size (params->analysis_size, &width, &height);
  ags_analysis_take_plane (job->analysis, AGS_PLANE_LEAF,
      find_leaf (job->context,
          ags_analysis_lab (job->context, job->analysis, job->frame, width, height), params));
}

const AgsStage ags_leaf_stage = {
  .name = "leaf-mask",
  .title = "Leaf mask",
  .description = "Finds the leaves or fruit that lesions lie on, dead tissue included",
  .example = "seg-testsrc num-buffers=30 ! leaf-mask ! seg-plane plane=leaf ! fakesink",
  .provides = AGS_PART (LEAF),
  .params = leaf_params,
  .params_size = sizeof (AgsLeafParams),
  .run = run,
};

const AgsPlane *
ags_ensure_leaf (const AgsJob *job, AgsHost host)
{
  if (!job->analysis->planes[AGS_PLANE_LEAF]) {
    AgsLeafParams params;

    ags_params_init (leaf_params, &params, AGS_PRESET_DEFAULT);
    params.host = host;
    const AgsPlane *cached = job->analysis->planes[AGS_PLANE_RGB];
    /* Larger colours that are already cached must not be displaced. */
    g_autoptr (AgsAnalysis) scratch =
        cached && MAX (cached->width, cached->height) > params.analysis_size
        ? ags_analysis_copy (job->analysis)
        : ags_analysis_ref (job->analysis);

    run (&(AgsJob){ job->context, job->frame, scratch, &params });
    ags_analysis_take_plane (
        job->analysis, AGS_PLANE_LEAF, ags_plane_ref (scratch->planes[AGS_PLANE_LEAF]));
  }
  return job->analysis->planes[AGS_PLANE_LEAF];
}
