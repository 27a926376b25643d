/* Steps 1 to 4 of the method: from pixels to domains, and from domains to clusters. */
#pragma once

#include <agriseg/segmenters.h>

typedef struct {
  AgsPlane *attributes; /* U8: grey, a + 128 and b + 128, after the median */
  AgsPlane *neighbourhoods; /* I32: each pixel's k nearest, itself among them */
  AgsPlane *labels; /* I32 */
} AgsDomains;

/* @rgb has been through the median filter. */
G_GNUC_INTERNAL AgsDomains ags_domains_find (
    AgsContext *context, const AgsPlane *rgb, const AgsNrParams *params);

G_GNUC_INTERNAL void ags_domains_clear (AgsDomains *domains);

/* A U8 plane of cluster labels. */
G_GNUC_INTERNAL AgsPlane *ags_domains_cluster (
    AgsContext *context, const AgsDomains *domains, const AgsNrParams *params);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsDomains, ags_domains_clear)
