/* A picture's histogram as weighted points to cluster. */
#pragma once

#include "learn/fcm/fcm.h"
#include <agriseg/segmenters.h>

typedef struct {
  AgsPlane *of_pixels; /* U8 or U16: each pixel's bin */
  int n_bins;
  int *occupied; /* the bin of each point */
  AgsPlane *points; /* as ags_fcm () takes them */
  float *weights;
} AgsBins;

/* @picture is a U8 plane of grey, or of R, G and B. A pixel counts where @domain is 255, or
 * everywhere if that is NULL. With a domain, the points are arranged to bring out small lesions. */
G_GNUC_INTERNAL AgsBins ags_bins_count (
    AgsContext *context, const AgsPlane *picture, const AgsPlane *domain);

G_GNUC_INTERNAL void ags_bins_clear (AgsBins *bins);

/* Clusters the points and returns their memberships. Where params->clusters or params->alpha is 0,
 * takes the value that gives the most compact and separate clusters (Xie and Beni 1991). */
G_GNUC_INTERNAL AgsPlane *ags_bins_cluster (
    AgsContext *context, const AgsBins *bins, const AgsFcmParams *params);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsBins, ags_bins_clear)
