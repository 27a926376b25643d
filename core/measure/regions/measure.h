/* The steps of seg-regions. Their coordinates are the area's. */
#pragma once

#include "image/components/components.h"
#include "measure/regions/scale.h"

/* A region's runs, in reading order. */
typedef struct {
  const AgsRun *runs;
  int n_runs;
} AgsShape;

/* The outermost runs that touch a run, as indices in its shape; -1 if there is none. */
typedef struct {
  int first_above, last_below;
} AgsNeighbours;

/* In half pixels. */
typedef struct {
  int x, y;
} AgsVertex;

#define AGS_VERTICES_PER_RUN 6

/* Holes included. Fills @neighbours, one for each run. */
G_GNUC_INTERNAL double ags_shape_perimeter (AgsShape shape, double area, AgsNeighbours *neighbours);

/* The convex hull of the pixels' centres. Returns the number of vertices: at most two a run. */
G_GNUC_INTERNAL int ags_shape_hull (AgsShape shape, AgsVertex *hull);

/* @hull is scratch, as for ags_shape_hull (). */
G_GNUC_INTERNAL double ags_shape_solidity (AgsShape shape, double area, AgsVertex *hull);

/* Sets the perimeter, circularity, solidity, axes and angle of @region, which has its box, area and
 * centroid. Writes its outline, and returns the number of vertices. @neighbours is scratch, one
 * for each run; @outline has room for AGS_VERTICES_PER_RUN. */
G_GNUC_INTERNAL int ags_shape_measure (AgsShape shape, const AgsScale *scale, double tolerance,
    AgsRegion *region, AgsNeighbours *neighbours, AgsVertex *outline);

/* The outer contour of the piece that the first run belongs to, clockwise, through the middles of
 * the pixels' sides. */
G_GNUC_INTERNAL int ags_outline_trace (
    AgsShape shape, const AgsNeighbours *neighbours, AgsVertex *outline);

/* Measures the regions of @findings, which have their boxes, areas and centroids, and adds their
 * outlines in the frame's coordinates. @ids holds each blob's region id, or 0. */
G_GNUC_INTERNAL void ags_describe_regions (const AgsJob *job, const AgsScale *scale,
    const AgsComponents *blobs, const int *ids, AgsFindings *findings);

/* The parts of @mask regrouped by the labels of @instances, which may have another size. What has
 * no label forms one blob whose value is 0. */
G_GNUC_INTERNAL AgsComponents *ags_components_regroup (
    AgsContext *context, const AgsComponents *mask, const AgsPlane *instances);

/* Adds the leaves, leaf area and severity to @findings, which has its target area. @blobs are
 * those of @mask, or NULL if they were too many to find. Each that is not @rejected gets the id of
 * its leaf, or 0, in @leaf_ids. */
G_GNUC_INTERNAL void ags_measure_leaves (const AgsJob *job, const AgsScale *scale,
    const AgsPlane *mask, const AgsComponents *blobs, const guint8 *rejected, guint8 *leaf_ids,
    AgsFindings *findings);

/* @parts regrouped, with those blobs cut up that @is_leaf marks and that are several leaves; NULL
 * if there is none. */
G_GNUC_INTERNAL AgsComponents *ags_part_leaves (
    AgsContext *context, const AgsComponents *parts, const guint8 *is_leaf);

/* The length of the plane's edge that a blob lies along, over the root of the blob's area. */
G_GNUC_INTERNAL double ags_edge_contact (const AgsComponents *parts, int blob);

/* The AgsWarnings that the picture and the finished @findings give cause for. */
G_GNUC_INTERNAL guint ags_find_warnings (const AgsJob *job, const AgsFindings *findings);

/* A plane with more runs than this is noise, and takes too long to label. */
static inline int
ags_run_limit (const AgsPlane *plane)
{
  return MAX (plane->width * plane->height / 16, 16384);
}

/* The nearest of @size samples to sample @i of @from_size. */
static inline int
ags_nearest_sample (int i, int from_size, int size)
{
  return (int) ((2u * i + 1) * size / (2u * from_size));
}
