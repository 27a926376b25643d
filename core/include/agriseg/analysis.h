/* All that the stages have found in one frame: planes, the mask's classes, and findings.
 *
 * An analysis is reference-counted and owns what it points to. One thread at a time may add to
 * it. Once shared it is only read, from any thread, and a stage works on a copy, which is cheap
 * because it shares the planes. Rectangles are in the frame's pixels. */
#pragma once

#include <agriseg/findings.h>
#include <agriseg/frame.h>

AGS_BEGIN_DECLS

/* Every plane covers the analysis's area, each at its own size. */
typedef enum {
  AGS_PLANE_GRADIENT, /* F32, from 0 */
  AGS_PLANE_SALIENCY, /* F32, 0 to 1 */
  AGS_PLANE_SUPERPIXELS, /* I32 labels */
  AGS_PLANE_CLUSTERS, /* U8 labels */
  AGS_PLANE_LEAF, /* U8, 0 or 255, or labels if leaves are told apart; lesions are part of it */
  AGS_PLANE_EVIDENCE, /* U8: the network's probability of a lesion or a pest; 255 is certain */
  AGS_PLANE_PROBABILITY, /* U8, of being a target: 255 is certain */
  AGS_PLANE_MASK, /* U8: 0 is background; one class is 255, several are 1, 2, ... */
  AGS_PLANE_INSTANCES, /* I32 labels, from a segmenter that tells objects apart; 0 is none */
  AGS_N_PUBLIC_PLANES,
  AGS_PLANE_RGB = AGS_N_PUBLIC_PLANES, /* the cache behind ags_analysis_rgb () */
  AGS_N_PLANES,
} AgsPlaneId;

/* AUTO is only for parameters, and follows the stages before. */
typedef enum {
  AGS_TARGET_LESION,
  AGS_TARGET_PEST,
  AGS_TARGET_AUTO,
} AgsTarget;

typedef enum {
  AGS_HOST_LEAF,
  AGS_HOST_FRUIT,
  AGS_HOST_AUTO,
} AgsHost;

typedef struct {
  AgsTarget target; /* what the evidence plane shows */
  AgsHost host; /* what the leaf plane shows */
} AgsSubject;

#define AGS_MAX_CLASSES 254

/* An object as a detector gave it. Unlike those of a plane, detections may overlap. */
typedef struct {
  AgsRect box; /* in the frame */
  int class_index; /* in AgsAnalysis.classes */
  double confidence; /* NAN if unknown */
  AgsPlane *mask; /* U8, nonzero on the object, covering the box at any size; NULL for all of it */
} AgsDetected;

typedef struct {
  int frame_width, frame_height;
  AgsRect area; /* the region of interest, within the frame; may be empty */
  guint64 frame; /* the number of the frame that was analysed */
  AgsPlane *planes[AGS_N_PLANES];
  AgsSubject subject;
  int n_classes;
  const char *classes[AGS_MAX_CLASSES]; /* interned names of the mask's classes */
  AgsFindings *findings; /* NULL until something is measured */
  GArray *detections; /* of AgsDetected, whose instance labels are their places from 1; or NULL */
} AgsAnalysis;

/* Its area is the whole frame. */
AgsAnalysis *ags_analysis_new (int frame_width, int frame_height);
AgsAnalysis *ags_analysis_copy (const AgsAnalysis *analysis);
AgsAnalysis *ags_analysis_ref (const AgsAnalysis *analysis);
void ags_analysis_unref (AgsAnalysis *analysis);

/* Takes over @plane, which may be NULL. */
void ags_analysis_take_plane (AgsAnalysis *analysis, AgsPlaneId id, AgsPlane *plane);

/* Takes over @mask, which holds the given classes, and forgets what was found in the old one. */
void ags_analysis_take_mask (
    AgsAnalysis *analysis, AgsPlane *mask, const char *const *classes, int n_classes);

/* An empty array of AgsDetected, which owns their masks. */
GArray *ags_detections_new (void);

/* Takes over @detections, puts them in reading order, drops those outside the area, and paints the
 * mask and instances from them. Where they overlap, the planes show the smaller box. */
void ags_analysis_take_detections (AgsContext *context, AgsAnalysis *analysis, GArray *detections,
    const char *const *classes, int n_classes);

void ags_analysis_take_findings (AgsAnalysis *analysis, AgsFindings *findings);

/* The class of a mask value other than 0. */
const char *ags_analysis_class_name (const AgsAnalysis *analysis, int mask_value);
/* The mask value of classes[@index]. */
guint8 ags_analysis_class_value (const AgsAnalysis *analysis, int index);

/* A new reference to a plane at the given size, resampled as suits its kind; NULL if absent. */
AgsPlane *ags_analysis_plane_at_size (
    AgsContext *context, const AgsAnalysis *analysis, AgsPlaneId id, int width, int height);

/* The colours of the area at the given size, computed once for all the stages that ask. The plane
 * is the analysis's, until another size is asked for. @frame is the view of the area. */
const AgsPlane *ags_analysis_rgb (
    AgsContext *context, AgsAnalysis *analysis, const AgsFrame *frame, int width, int height);

/* A copy for the same frame at another size. */
AgsAnalysis *ags_analysis_scale (const AgsAnalysis *analysis, int frame_width, int frame_height);

/* Narrows the area to its part within @area. */
void ags_analysis_restrict (AgsContext *context, AgsAnalysis *analysis, AgsRect area);

/* Clears the mask, and the other planes that mark things, outside all the @boxes of the frame. */
void ags_analysis_keep_within (
    AgsContext *context, AgsAnalysis *analysis, const AgsRect *boxes, int n_boxes);

const char *ags_plane_name (AgsPlaneId id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsAnalysis, ags_analysis_unref)

AGS_END_DECLS
