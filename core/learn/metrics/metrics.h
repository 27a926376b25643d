/* Scores of results against labels, for training and for `agriseg eval`. */
#pragma once

#include <agriseg/forest.h>

/* True positives, false positives and false negatives, of pixels or of objects. */
typedef struct {
  gint64 hits, extras, misses;
} AgsCounts;

void ags_counts_add (AgsCounts *sum, AgsCounts more);

/* NAN where there is nothing to count, but precision is 0 when nothing was found. */
double ags_counts_precision (AgsCounts counts);
double ags_counts_recall (AgsCounts counts);
double ags_counts_f1 (AgsCounts counts);
double ags_counts_iou (AgsCounts counts);

typedef enum {
  AGS_MATCH_OVERLAP, /* intersection over union of at least 0.5 */
  AGS_MATCH_CENTROID, /* the centroid within 2 pixels of the box; for specks */
} AgsMatchRule;

#define AGS_UNMATCHED (-1)
#define AGS_IGNORED (-2)

/* In pixels of the labelled picture, measured as an AgsBox is. */
typedef struct {
  AgsBox box;
  AgsPoint centroid;
  double confidence;
  int match; /* the index of the labelled box that it took, AGS_UNMATCHED or AGS_IGNORED */
} AgsDetection;

/* A region without a confidence is certain. */
AgsDetection ags_detection_from_region (const AgsRegion *region);

/* Intersection over union. */
double ags_box_iou (const AgsBox *a, const AgsBox *b);

/* Sets each detection's match as COCO does: from the most confident down, each takes the free box
 * that it fits best, whatever its class. So the matches above any threshold on confidence are
 * those that would be made without the rest. A box labelled AGS_UNLABELLED is a crowd: it is never
 * missed, and an unmatched detection that lies in it is ignored. */
AgsCounts ags_match_detections (AgsMatchRule rule, AgsDetection *detections, int n_detections,
    const AgsBox *boxes, int n_boxes);

/* COCO's mean of the interpolated precision at 101 recalls, over the matched detections of any
 * number of pictures that hold @n_boxes in all. NAN if they hold none. */
double ags_average_precision (const AgsDetection *detections, int n_detections, gint64 n_boxes);
