/* A colour index and Otsu's threshold: step 1 of the millet method, and the weed robots' mask. */
#pragma once

#include <agriseg/evidence.h>

G_BEGIN_DECLS

typedef enum {
  AGS_INDEX_EXG,
  AGS_INDEX_MILLET,
  AGS_INDEX_NORMALISED_EXG,
  AGS_INDEX_EXGR,
  AGS_INDEX_GREY,
} AgsColourIndex;

/* The index of a U8 plane of R, G and B, with its whole range mapped to 0..255. */
AgsPlane *ags_colour_index (AgsContext *context, const AgsPlane *rgb, AgsColourIndex index);

typedef struct {
  int analysis_size;
  AgsColourIndex index;
  gboolean vegetation, judged;
  int splits;
  double largest_hole;
  AgsDecisionParams judge; /* used if judged */
} AgsExgOtsuParams;

/* Adds the clusters plane and the mask. */
extern const AgsStage ags_exg_otsu_stage;

G_END_DECLS
