/* All of libagriseg, and one call that runs a method on a picture:
 *
 *   AgsFrame frame = ags_frame_from_rgb (pixels, width, height, stride, 3);
 *   g_autoptr (AgsAnalysis) analysis = ags_analyse (NULL, "lesion-segment", NULL, &frame, &error);
 *
 *   if (analysis)
 *     g_print ("Severity: %.1f%%\n", analysis->findings->severity);
 *
 * To change parameters, or to follow a video, run the stages one by one: see stage.h. */
#pragma once

#include <agriseg/analysis.h>
#include <agriseg/context.h>
#include <agriseg/disease.h>
#include <agriseg/evidence.h>
#include <agriseg/findings.h>
#include <agriseg/forest.h>
#include <agriseg/frame.h>
#include <agriseg/record.h>
#include <agriseg/refine.h>
#include <agriseg/regions.h>
#include <agriseg/segmenters.h>
#include <agriseg/sffcm.h>
#include <agriseg/stage.h>
#include <agriseg/superpixels.h>
#include <agriseg/track.h>

AGS_BEGIN_DECLS

#define AGS_DEFAULT_METHOD "lesion-segment"

/* Runs the method's stages and then seg-regions, all with their defaults, and returns an analysis
 * with a mask and findings. The caller owns it, and it does not refer to the frame's pixels.
 *
 * @context may be NULL, for all cores; for many pictures, one context saves allocating again.
 * @model is NULL for the method's bundled one, or else from ags_stage_load_model (). Threads may
 * call this at once, with one context or several. */
AgsAnalysis *ags_analyse (AgsContext *context, const char *method, const AgsModel *model,
    const AgsFrame *frame, GError **error);

/* The names of the methods, the default first. Free them with g_strfreev (). */
GStrv ags_method_names (void);

/* The stages that make a method's mask, in order, then NULL; or NULL if there is no such method.
 * Free the array with g_free (). */
const AgsStage **ags_method_stages (const char *method);

AGS_END_DECLS
