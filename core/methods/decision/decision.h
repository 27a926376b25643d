/* From the evidence and a segmenter's groups of pixels to a mask. Clustering alone splits any
 * picture; the evidence says which parts are the target, or that none is. */
#pragma once

#include "methods/lesion-evidence/evidence.h"

/* For AGS_PARAM_GROUP. */
extern const AgsParam ags_decision_params[];

/* The switch of a segmenter between the evidence and its paper's rule. */
#define AGS_PARAM_JUDGED(Struct, otherwise) \
  AGS_PARAM_BOOL (Struct, judged, TRUE, FALSE, \
      "Let the evidence plane say what is the target; otherwise " otherwise)

/* Makes sure of the evidence and leaf planes. The job's state is an AgsKeyframe. Call it before
 * reading the analysis's colours, whose size it may change. */
void ags_decision_prepare (const AgsJob *job, const AgsDecisionParams *params);

/* Where a target can be, at the size of @picture: the leaf for lesions, or everywhere. */
AgsPlane *ags_decision_domain (const AgsJob *job, const AgsPlane *picture);

/* What a segmenter pools over its groups: U8 planes of the size that it asks for. */
typedef struct {
  AgsPlane *evidence;
  AgsPlane *near; /* 255 on and around what may be a target; the evidence is 0 elsewhere */
} AgsPooling;

AgsPooling ags_pooling_new (const AgsJob *job, int width, int height);
void ags_pooling_clear (AgsPooling *pooling);

/* Adds the mask and the probability. @pooled gives each pixel the evidence of its groups, or is
 * NULL. Only the patches that hold strong evidence stay, so a healthy leaf gets an empty mask. */
void ags_decide (const AgsJob *job, const AgsDecisionParams *params, const AgsPooling *pooling,
    const AgsPlane *pooled);

/* ags_decide () with the mean evidence of each label of a U8 or I32 plane. */
void ags_decide_by_labels (
    const AgsJob *job, const AgsDecisionParams *params, const AgsPlane *labels);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsPooling, ags_pooling_clear)
