/* How the segmenters that label pixels begin and end. */
#pragma once

#include <agriseg/judge.h>

/* The colours of the area, no larger than @analysis_size. @judge is NULL if none follows. */
G_GNUC_INTERNAL AgsPlane *ags_reduced_picture (
    const AgsJob *job, int analysis_size, const AgsJudgeParams *judge);

G_GNUC_INTERNAL gboolean ags_is_grey (const AgsFrame *frame);

/* ags_judge_weigh () at the size of @rgb; or, if there is no colour, evidence from grey alone. */
G_GNUC_INTERNAL AgsEvidence ags_weigh_picture (
    const AgsJob *job, const AgsJudgeParams *params, const AgsPlane *rgb);

/* Takes over @labels as the clusters plane. */
G_GNUC_INTERNAL void ags_take_clusters (const AgsJob *job, AgsPlane *labels, int count);

/* Takes over @mask, of one class, and enlarges it to the area. */
G_GNUC_INTERNAL void ags_take_verdict (const AgsJob *job, AgsPlane *mask, const char *class_name);

/* Enlarges the judge's mask to the area, with its outline where the probability is a half. */
G_GNUC_INTERNAL void ags_enlarge_verdict (const AgsJob *job);
