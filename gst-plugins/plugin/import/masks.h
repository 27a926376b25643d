/* The segmentation entries of the analytics meta, which GStreamer has from 1.26. */
#pragma once

#include "base/gstagrisegdetections.h"
#include "import/finds.h"

#if defined(HAVE_ANALYTICS) && GST_CHECK_VERSION(1, 26, 0)
#define HAVE_SEGMENTATION 1
#else
#define HAVE_SEGMENTATION 0
#endif

/* Adds @boxes to the job's state, which is Finds, each with the mask that @buffer has for it.
 * Without boxes, the masks themselves give the objects. */
void import_with_masks (const AgsJob *job, GstBuffer *buffer, const GArray *boxes);
