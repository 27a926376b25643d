/* What was measured in a frame. Coordinates and lengths are in frame pixels, with (0, 0) at the
 * centre of the first pixel, and areas are counts of pixels. Confidences are from 0 to 1, and
 * severities in percent. A number without a value is NAN.
 *
 * Findings are reference-counted and own their arrays; interned strings last for ever. Once
 * shared they are only read, from any thread, and a stage that adds to them works on a copy,
 * which copies every region. */
#pragma once

#include <agriseg/frame.h>

AGS_BEGIN_DECLS

typedef struct {
  const char *label; /* interned; NULL until a classifier has run */
  double confidence;
} AgsDiagnosis;

typedef struct {
  int id; /* from 1, within the frame */
  const char *class_name; /* interned */
  AgsRect box;
  AgsPoint centroid;
  double area;
  double perimeter; /* by Crofton's formula, holes included */
  double circularity, solidity; /* 1 for a disc, and for a convex shape */
  double major_axis, minor_axis; /* of the ellipse with the same second moments */
  double angle; /* of the major axis: degrees clockwise from the x axis, -90 to 90 */
  double colour[3]; /* mean R, G and B, 0 to 255 */
  gboolean touches_edge; /* of the analysed area */
  int leaf; /* the id of the leaf that it lies on, or 0 */
  double confidence;
  guint first_vertex, n_vertices; /* its outline, in AgsFindings.vertices */
  gint64 track; /* from 1; 0 when not tracked */
  guint64 first_seen; /* the job's time when its track began */
  double position[3], diameter; /* metres, in the camera's frame */
  gboolean confirmed; /* its track has been seen often enough to be trusted */
  gboolean counted; /* its track is part of the count */
  AgsPoint velocity; /* pixels a second; NAN until its track has been seen twice */
  /* On a tilted sheet, its pixels cover 1 + perspective times the area that mm_per_pixel gives. */
  double perspective;
} AgsRegion;

typedef struct {
  int id;
  AgsRect box;
  double area, target_area, severity;
  int lesion_count; /* -1 if regions were not told apart */
  gboolean touches_edge;
  AgsDiagnosis disease;
  gint64 track; /* from 1, and never a region's too; 0 when not tracked */
  gboolean confirmed, counted; /* as for a region */
  double perspective, target_perspective; /* likewise */
} AgsLeaf;

typedef struct {
  const char *class_name; /* interned */
  gint64 count;
} AgsClassCount;

typedef struct {
  const char *class_name; /* interned */
  double severity;
} AgsClassSeverity;

/* News of a track that has no region or leaf in this frame. */
typedef struct {
  gint64 track;
  gboolean counted;
  gboolean ended; /* nothing that follows adds to its answer */
} AgsTrackUpdate;

/* Why a frame's figures are doubtful. */
typedef enum {
  AGS_WARNING_NO_LEAF = 1 << 0,
  AGS_WARNING_LEAF_CUT = 1 << 1,
  AGS_WARNING_LEAVES_TOUCH = 1 << 2,
  AGS_WARNING_BLUR = 1 << 3,
  AGS_WARNING_UNDEREXPOSED = 1 << 4,
  AGS_WARNING_OVEREXPOSED = 1 << 5,
  AGS_WARNING_LOW_CONFIDENCE = 1 << 6,
  AGS_WARNING_NO_SCALE = 1 << 7,
} AgsWarning;

/* The record's code for the warning 1 << @bit, or NULL past the last. */
const char *ags_warning_code (int bit);

typedef struct {
  GArray *regions; /* of AgsRegion */
  GArray *leaves; /* of AgsLeaf, largest first */
  GArray *vertices; /* of AgsPoint */
  double leaf_area, target_area;
  double severity; /* percent */
  double mm_per_pixel; /* the side of a square with the area of a pixel */
  gboolean truncated; /* a limit left regions out; the areas and severities still count them */
  gint64 count; /* a tracker's running count, or -1 */
  gint64 counted_leaves; /* likewise; leaves are no part of count */
  GArray *counts; /* of AgsClassCount, which add up to count */
  GArray *track_updates; /* of AgsTrackUpdate */
  double leaf_perspective, target_perspective; /* as for a region */
  guint warnings; /* of AgsWarning */
  AgsPlane *leaf_labels; /* what ags_leaf_labels () gives, if leaves were parted; else NULL */
  GArray *severities; /* of AgsClassSeverity, which add up to severity; empty for one class */
} AgsFindings;

AgsFindings *ags_findings_new (void);
AgsFindings *ags_findings_copy (const AgsFindings *findings);
AgsFindings *ags_findings_ref (const AgsFindings *findings);
void ags_findings_unref (AgsFindings *findings);

/* Appends a region that has only its id. The pointer holds until the next one is added. */
AgsRegion *ags_findings_add_region (AgsFindings *findings);

/* A copy for the same frame at another size. Shapes and sizes in millimetres stay as measured. */
AgsFindings *ags_findings_scale (const AgsFindings *findings, double x_scale, double y_scale);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsFindings, ags_findings_unref)

AGS_END_DECLS
