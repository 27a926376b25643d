/* Leaves and their severity. The leaf plane is often coarse, and is enlarged as runs, not pixels.
 */
#include "measure/regions/measure.h"
#include "measure/regions/sums-kernels.h"

#include "image/resize.h"
#include <agriseg/regions.h>

#include <math.h>

enum {
  SPECK_RATIO = 100, /* to the largest leaf */
  NOISY_PLANE_SIZE = 256,
  MINOR_RATIO = 5, /* a leaf this many times smaller than the largest gives no warning */
};

/* A leaf with less ags_edge_contact () has lost only its stalk or its tip. */
#define CUT_CONTACT 0.3

typedef struct {
  AgsComponents *parts;
  guint8 *ids; /* of each part's leaf; 0 for a speck */
  int n_leaves;
  gboolean any_cut;
} Leaves;

static void
leaves_clear (Leaves *leaves)
{
  ags_components_free (leaves->parts);
  ags_free (leaves->ids);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Leaves, leaves_clear)

/* Takes over @parts. */
static Leaves
rank_leaves (AgsContext *context, AgsComponents *parts)
{
  Leaves leaves = { parts, ags_new0 (context, guint8, parts->n_blobs) };
  ags_autofree int *ranking = ags_new (context, int, parts->n_blobs);
  int n_ranked = ags_components_rank (parts, NULL, AGS_MAX_LEAVES, ranking);

  for (int i = 0; i < n_ranked; i++) {
    int area = parts->blobs[ranking[i]].area, largest = parts->blobs[ranking[0]].area;

    if (area >= largest / SPECK_RATIO)
      leaves.ids[ranking[i]] = ++leaves.n_leaves;
    if (area >= largest / MINOR_RATIO && ags_edge_contact (parts, ranking[i]) > CUT_CONTACT)
      leaves.any_cut = TRUE;
  }
  return leaves;
}

static Leaves
find_leaves (AgsContext *context, const AgsAnalysis *analysis)
{
  const AgsPlane *plane = analysis->planes[AGS_PLANE_LEAF];
  AgsConnect connect = plane->n_labels ? AGS_CONNECT_EQUAL : AGS_CONNECT_8;
  AgsComponents *parts =
      ags_components_find_limited (context, plane, connect, ags_run_limit (plane));

  if (!parts) {
    int width = plane->width, height = plane->height;

    ags_fit_size (NOISY_PLANE_SIZE, &width, &height);

    g_autoptr (AgsPlane) small = ags_plane_resize_nearest (context, plane, width, height);

    parts = ags_components_find (context, small, connect);
  }
  return rank_leaves (context, parts);
}

static AgsPlane *
paint_leaves (AgsContext *context, const Leaves *leaves)
{
  AgsPlane *labels = ags_components_paint (context, leaves->parts, leaves->ids);

  labels->n_labels = leaves->n_leaves + 1;
  return labels;
}

AgsPlane *
ags_leaf_labels (AgsContext *context, const AgsAnalysis *analysis)
{
  if (analysis->findings && analysis->findings->leaf_labels)
    return ags_plane_ref (analysis->findings->leaf_labels);

  g_auto (Leaves) leaves = find_leaves (context, analysis);

  return paint_leaves (context, &leaves);
}

static void
part_leaves (AgsContext *context, Leaves *leaves, AgsFindings *findings)
{
  AgsComponents *pieces = ags_part_leaves (context, leaves->parts, leaves->ids);

  if (!pieces)
    return;
  leaves_clear (leaves);
  *leaves = rank_leaves (context, pieces);
  findings->leaf_labels = paint_leaves (context, leaves);
  findings->warnings |= AGS_WARNING_LEAVES_TOUCH;
}

/* How a blob lies on the leaves. */
typedef struct {
  int covered; /* pixels that are on any */
  int best_contact; /* the longest overlap of a run with its leaf, plus 1 */
} Contact;

typedef struct {
  Leaves leaves;
  const AgsPlane *mask;
  const AgsComponents *blobs;
  const guint8 *rejected;
  guint8 *leaf_ids;
  Contact *contacts;
  AgsLeaf *by_id; /* the first gathers the specks; perspectives are sums until the end */
  const AgsScale *scale;
} Survey;

/* The first of @size samples whose nearest, of @from_size, is @i or later. */
static int
first_sample_of (int i, int from_size, int size)
{
  return (int) ((2u * i * size + from_size - 1) / (2u * from_size));
}

static inline double
sum_perspective (const Survey *survey, int begin, int end, int y)
{
  if (survey->scale->uniform)
    return 0;
  return (end - begin) *
      (ags_scale_at (survey->scale, (AgsPoint){ (begin + end - 1) / 2.0, y }).weight - 1);
}

/* The targets in a leaf's span of a row. @next is the row's first run that may reach it. */
static int
cover_span (const Survey *survey, AgsRect span, guint8 id, int *next)
{
  const AgsRun *runs = survey->blobs->runs;
  int last = survey->blobs->row_starts[span.y + 1], end = span.x + span.width, covered = 0;

  while (*next < last && runs[*next].end < span.x)
    ++*next;
  for (int i = *next; i < last && runs[i].begin <= end; i++) {
    int length = MIN (runs[i].end, end) - MAX (runs[i].begin, span.x), blob = runs[i].blob;
    Contact *contact = &survey->contacts[blob];

    if (survey->rejected[blob])
      continue;
    covered += length;
    contact->covered += length;
    survey->by_id[id].target_perspective +=
        sum_perspective (survey, MAX (runs[i].begin, span.x), MIN (runs[i].end, end), span.y);
    if (id && length >= contact->best_contact) {
      contact->best_contact = length + 1;
      survey->leaf_ids[blob] = id;
    }
  }
  return covered;
}

static void
survey_row (const Survey *survey, int y)
{
  const AgsComponents *parts = survey->leaves.parts;
  int width = survey->mask->width,
      row = ags_nearest_sample (y, survey->mask->height, parts->height);
  int next = survey->blobs ? survey->blobs->row_starts[y] : 0;

  for (int i = parts->row_starts[row]; i < parts->row_starts[row + 1]; i++) {
    int begin = first_sample_of (parts->runs[i].begin, parts->width, width);
    int end = first_sample_of (parts->runs[i].end, parts->width, width);
    AgsRect span = { begin, y, end - begin, 1 };
    guint8 id = survey->leaves.ids[parts->runs[i].blob];
    AgsLeaf *leaf = &survey->by_id[id];

    leaf->box = ags_rect_unite (leaf->box, span);
    leaf->area += span.width;
    leaf->perspective += sum_perspective (survey, begin, end, y);
    leaf->target_area += survey->blobs
        ? cover_span (survey, span, id, &next)
        : AGS_CALL (ags_count_nonzero, ags_plane_row (survey->mask, y), begin, end);
  }
}

/* What a lesion has beyond the leaf's edge is dead leaf. */
static void
add_blobs_to_leaves (const Survey *survey)
{
  for (int i = 0; i < survey->blobs->n_blobs; i++) {
    const AgsBlob *blob = &survey->blobs->blobs[i];
    AgsLeaf *leaf = &survey->by_id[survey->leaf_ids[i]];
    int beyond = blob->area - survey->contacts[i].covered;

    if (survey->leaf_ids[i]) {
      double perspective = beyond * (ags_scale_at (survey->scale, blob->centroid).weight - 1);

      leaf->perspective += perspective;
      leaf->target_perspective += perspective;
      leaf->lesion_count += blob->value != 0;
      leaf->area += beyond;
      leaf->target_area += beyond;
      leaf->box = ags_rect_unite (leaf->box, blob->box);
    }
  }
}

void
ags_measure_leaves (const AgsJob *job, const AgsScale *scale, const AgsPlane *mask,
    const AgsComponents *blobs, const guint8 *rejected, guint8 *leaf_ids, AgsFindings *findings)
{
  AgsContext *context = job->context;
  g_auto (Leaves) leaves = find_leaves (context, job->analysis);

  if (job->analysis->planes[AGS_PLANE_LEAF]->n_labels)
    findings->leaf_labels = paint_leaves (context, &leaves);
  else if (((const AgsRegionsParams *) job->params)->split_leaves)
    part_leaves (context, &leaves, findings);
  if (leaves.any_cut)
    findings->warnings |= AGS_WARNING_LEAF_CUT;

  ags_autofree Contact *contacts = ags_new0 (context, Contact, blobs ? blobs->n_blobs : 0);
  ags_autofree AgsLeaf *by_id = ags_new0 (context, AgsLeaf, leaves.n_leaves + 1);
  Survey survey = { leaves, mask, blobs, rejected, leaf_ids, contacts, by_id, scale };
  double healthy_area = 0, healthy_perspective = 0;

  for (int y = 0; y < mask->height; y++)
    survey_row (&survey, y);
  if (blobs)
    add_blobs_to_leaves (&survey);

  for (int id = 0; id <= leaves.n_leaves; id++) {
    AgsLeaf *leaf = &by_id[id];
    AgsRect box = leaf->box;

    healthy_area += leaf->area - leaf->target_area;
    healthy_perspective += leaf->perspective - leaf->target_perspective;
    if (id == 0 || leaf->area == 0)
      continue;
    leaf->id = id;
    leaf->perspective /= leaf->area;
    leaf->target_perspective /= MAX (leaf->target_area, 1);
    leaf->severity = 100 * leaf->target_area * (1 + leaf->target_perspective) /
        (leaf->area * (1 + leaf->perspective));
    leaf->lesion_count = blobs ? leaf->lesion_count : -1;
    leaf->touches_edge = box.x == 0 || box.y == 0 || box.x + box.width == mask->width ||
        box.y + box.height == mask->height;
    leaf->disease.confidence = NAN;
    g_array_append_val (findings->leaves, *leaf);
  }
  findings->leaf_area = findings->leaves->len ? healthy_area + findings->target_area : 0;
  if (findings->leaves->len == 0)
    return;
  findings->leaf_perspective =
      (healthy_perspective + findings->target_area * findings->target_perspective) /
      findings->leaf_area;
  findings->severity = 100 * findings->target_area * (1 + findings->target_perspective) /
      (findings->leaf_area * (1 + findings->leaf_perspective));
}
