/* What the healthy part of a leaf or fruit looks like in this picture. */
#pragma once

#include "methods/lesion-evidence/tone.h"

#include <agriseg/leaf.h>

typedef struct {
  AgsTone tone;
  float shadiness; /* from 0 if evenly lit, to 1 for foliage with deep shadows */
} AgsTissue;

G_GNUC_INTERNAL AgsTissue ags_find_healthy_tissue (
    const AgsPlane *lab, const AgsPlane *leaf, AgsHost host);
