/* The elements that have code of their own. Each other stage in the registry becomes an element as
 * it is. */
#pragma once

#include <gst/gst.h>

#ifdef ONNXRUNTIME_LIBRARY
#define GST_AGRISEG_OPTIONAL_ELEMENTS(X) X (seg_onnx)
#else
#define GST_AGRISEG_OPTIONAL_ELEMENTS(X)
#endif

/* clang-format off */
#define GST_AGRISEG_FOR_EACH_ELEMENT(X) \
  X (seg_depth) \
  X (seg_export) \
  X (seg_import) \
  X (seg_overlay) \
  X (seg_plane) \
  X (seg_testsrc) \
  X (seg_track) \
  GST_AGRISEG_OPTIONAL_ELEMENTS (X)
/* clang-format on */

#define GST_AGRISEG_DECLARE_ELEMENT(name) GST_ELEMENT_REGISTER_DECLARE (name);
GST_AGRISEG_FOR_EACH_ELEMENT (GST_AGRISEG_DECLARE_ELEMENT)
GST_ELEMENT_REGISTER_DECLARE (lesion_segment);

GST_DEBUG_CATEGORY_EXTERN (gst_agriseg_debug);
#define GST_CAT_DEFAULT gst_agriseg_debug
