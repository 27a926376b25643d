/* Finds the classes of a set, and names them. Each call sets the classes of @set. */
#pragma once

#include "labels/legend.h"
#include "labels/pairing.h"

gboolean find_mask_classes (LabelSet *set, Legend *legend, const Names *listed,
    const LabelOptions *options, GError **error);

/* Also gives every shape of @pairs its label. */
gboolean find_shape_classes (LabelSet *set, const GArray *pairs, const Names *listed,
    const LabelOptions *options, GError **error);
