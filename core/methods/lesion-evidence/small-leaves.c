#include "methods/lesion-evidence/small-leaves.h"

#include "image/components/components.h"
#include "image/morphology/morphology.h"
#include "image/pointwise.h"
#include "image/resize.h"
#include <agriseg/evidence.h>

#include <string.h>

/* Leaves lie on a backdrop if no more than this share of them reaches the picture's edge. */
#define MOST_AT_EDGE 0.25
/* The backdrop around a crop, as a share of the leaf's length. */
#define MARGIN 0.12
/* A leaf is seen again if that shows it this many times as large. */
#define LEAST_GAIN 1.9
/* Where the first pass finds only specks or nothing, a leaf is seen this many times as large, if
 * the frame has nearly twice that many pixels along a side. */
#define SPECK_GAIN 2.5
#define LEAST_SPECK_REDUCTION 4.5

enum {
  SHEET = 3, /* leaves, at least */
  LARGEST_SPECK = 24, /* pixels of the first pass */
  FINE_SIDE = 1280, /* the longest side of the finer planes */
  REACH = 3, /* how far an outline may move, in pixels of the pass before */
};

typedef struct {
  int blob;
  AgsRect crop; /* in the frame */
  int width, height; /* as the network sees it */
  AgsEvidence evidence;
} Look;

typedef struct {
  const AgsJob *job;
  AgsSubject subject;
  Look *looks;
} Looking;

static gboolean
lie_on_backdrop (const AgsComponents *leaves)
{
  gint64 total = 0, at_edge = 0;

  for (int i = 0; i < leaves->n_blobs; i++) {
    total += leaves->blobs[i].area;
    at_edge += leaves->blobs[i].touches_edge ? leaves->blobs[i].area : 0;
  }
  return at_edge < MOST_AT_EDGE * total;
}

static AgsRect
crop_around (const AgsFrame *frame, const AgsComponents *leaves, AgsRect box, double share)
{
  int margin = REACH + (int) (share * MAX (box.width, box.height));
  AgsRect wider = { box.x - margin, box.y - margin, box.width + 2 * margin,
    box.height + 2 * margin };

  return ags_rect_scale (
      ags_rect_intersect (wider, (AgsRect){ 0, 0, leaves->width, leaves->height }),
      (double) frame->width / leaves->width, (double) frame->height / leaves->height);
}

static gboolean
shows_only_specks (AgsContext *context, const AgsPlane *probability)
{
  g_autoptr (AgsPlane) likely = ags_plane_threshold (context, probability, 128);
  g_autoptr (AgsPlane) large = ags_mask_drop_small (context, likely, LARGEST_SPECK);

  return ags_plane_sum (large) == 0;
}

/* Returns how many of the largest leaves gain by a second look. */
static int
choose_looks (const AgsJob *job, const AgsComponents *leaves, double reduction,
    gboolean seeks_specks, Look *looks)
{
  const AgsEvidenceParams *params = job->params;
  ags_autofree int *ranking = ags_new (job->context, int, params->closer_looks);
  int n_ranked = ags_components_rank (leaves, NULL, params->closer_looks, ranking), count = 0;

  for (int i = 0; i < n_ranked; i++) {
    const AgsBlob *leaf = &leaves->blobs[ranking[i]];
    AgsRect crop = crop_around (job->frame, leaves, leaf->box, MARGIN);
    int width = crop.width, height = crop.height;

    ags_coarse_size (params->analysis_size, &width, &height);
    if (width * reduction < LEAST_GAIN * crop.width) {
      if (!seeks_specks)
        continue;
      crop = crop_around (job->frame, leaves, leaf->box, 0);
      width = (int) (crop.width * SPECK_GAIN / reduction);
      height = (int) (crop.height * SPECK_GAIN / reduction);
    }
    if (!leaf->touches_edge)
      looks[count++] = (Look){ ranking[i], crop, width, height };
  }
  return count;
}

static void
look (gpointer data, int index, int end)
{
  const Looking *looking = data;
  const AgsJob *job = looking->job;
  Look *wanted = &looking->looks[index];
  AgsRect crop = wanted->crop;
  AgsFrame view = ags_frame_view (job->frame,
      (AgsRect){ job->frame->left + crop.x, job->frame->top + crop.y, crop.width, crop.height });
  g_autoptr (AgsPlane) rgb = ags_frame_to_rgb (job->context, &view, wanted->width, wanted->height);

  wanted->evidence = ags_infer_evidence (job->context, job->model, rgb, looking->subject);
}

/* Writes @from into @area of @to, where @owners is @owner. */
static void
paste (AgsContext *context, AgsPlane *to, AgsRect area, const AgsPlane *from,
    const AgsPlane *owners, guint8 owner)
{
  g_autoptr (AgsPlane) fitted = ags_plane_resize (context, from, area.width, area.height);

  for (int y = 0; y < area.height; y++) {
    const guint8 *in = ags_plane_row (fitted, y);
    const guint8 *whose = (guint8 *) ags_plane_row (owners, area.y + y) + area.x;
    guint8 *restrict out = (guint8 *) ags_plane_row (to, area.y + y) + area.x;

    for (int x = 0; x < area.width; x++)
      out[x] = whose[x] == owner ? in[x] : out[x];
  }
}

/* The number, from 1, of the look that decides each pixel. */
static AgsPlane *
find_owners (AgsContext *context, const AgsComponents *leaves, const Look *looks, int count,
    int width, int height)
{
  ags_autofree guint8 *numbers = ags_new0 (context, guint8, leaves->n_blobs);

  for (int i = 0; i < count; i++)
    numbers[looks[i].blob] = i + 1;

  g_autoptr (AgsPlane) painted = ags_components_paint (context, leaves, numbers);
  g_autoptr (AgsPlane) grown = ags_plane_dilate (context, painted, REACH);

  /* Growing takes nothing from a neighbour. */
  for (const AgsRun *run = leaves->runs; run < leaves->runs + leaves->n_runs; run++)
    memset ((guint8 *) ags_plane_row (grown, run->y) + run->begin, numbers[run->blob],
        run->end - run->begin);
  return ags_plane_resize_nearest (context, grown, width, height);
}

/* The first pass can join the leaves of a sheet, or miss the smallest. */
static void
look_at_sheet (const AgsJob *job, AgsSubject subject, AgsEvidence *evidence)
{
  g_autoptr (AgsPlane) rgb = ags_frame_to_rgb (
      job->context, job->frame, 2 * evidence->leaf->width, 2 * evidence->leaf->height);

  ags_evidence_clear (evidence);
  *evidence = ags_infer_evidence (job->context, job->model, rgb, subject);
}

void
ags_look_at_small_leaves (const AgsJob *job, AgsSubject subject, AgsEvidence *evidence)
{
  const AgsEvidenceParams *params = job->params;
  AgsContext *context = job->context;
  int width = job->frame->width, height = job->frame->height;
  double reduction = (double) width / evidence->leaf->width;

  if (params->closer_looks == 0 || reduction < LEAST_GAIN)
    return;

  g_autoptr (AgsComponents) leaves = ags_components_find (context, evidence->leaf, AGS_CONNECT_8);

  if (!lie_on_backdrop (leaves))
    return;

  gboolean seeks_specks =
      reduction >= LEAST_SPECK_REDUCTION && shows_only_specks (context, evidence->probability);

  if (leaves->n_blobs >= SHEET) {
    look_at_sheet (job, subject, evidence);
    ags_components_free (leaves);
    leaves = ags_components_find (context, evidence->leaf, AGS_CONNECT_8);
  }

  ags_autofree Look *looks = ags_new (context, Look, params->closer_looks);
  int count = choose_looks (job, leaves, reduction, seeks_specks, looks);

  if (count == 0)
    return;
  ags_parallel_for (context, count, 1, look, &(Looking){ job, subject, looks });
  ags_fit_size (MAX (FINE_SIDE, 2 * params->analysis_size), &width, &height);

  g_autoptr (AgsPlane) owners = find_owners (context, leaves, looks, count, width, height);
  g_autoptr (AgsPlane) leaf = ags_plane_resize (context, evidence->leaf, width, height);
  AgsPlane *probability = ags_plane_resize (context, evidence->probability, width, height);

  for (int i = 0; i < count; i++) {
    g_auto (AgsEvidence) seen = looks[i].evidence;
    AgsRect area = ags_rect_scale (
        looks[i].crop, (double) width / job->frame->width, (double) height / job->frame->height);

    paste (context, probability, area, seen.probability, owners, i + 1);
    paste (context, leaf, area, seen.leaf, owners, i + 1);
  }
  ags_evidence_clear (evidence);
  *evidence = (AgsEvidence){ probability, ags_plane_threshold (context, leaf, 128) };
}
