/* The one list of stages. The elements, their reference and the advice in errors come from it. */
#include <agriseg/disease.h>
#include <agriseg/evidence.h>
#include <agriseg/forest.h>
#include <agriseg/refine.h>
#include <agriseg/regions.h>
#include <agriseg/segmenters.h>
#include <agriseg/sffcm.h>
#include <agriseg/superpixels.h>
#include <agriseg/track.h>

#define LESION_CHAIN \
  &ags_evidence_stage, &ags_gradient_stage, &ags_saliency_stage, &ags_mmgr_stage, \
      &ags_sffcm_stage, &ags_refine_stage

/* An error about a missing plane advises the first stage here that provides it. */
static const AgsStage *const stages[] = {
  &ags_leaf_stage,
  LESION_CHAIN,
  &ags_exg_otsu_stage,
  &ags_ifcm_stage,
  &ags_frfcm_stage,
  &ags_nr_stage,
  &ags_fruit_stage,
  &ags_greenapple_rf_stage,
  &ags_pixel_rf_stage,
  &ags_regions_stage,
  &ags_disease_stage,
  &ags_track_stage,
  &ags_depth_stage,
  NULL,
};

const AgsStage *const *
ags_stages (void)
{
  return stages;
}

const AgsStage *
ags_stage_find (const char *name)
{
  for (const AgsStage *const *stage = stages; *stage; stage++)
    if (g_str_equal ((*stage)->name, name))
      return *stage;
  return NULL;
}

const AgsStage *const *
ags_lesion_chain (void)
{
  static const AgsStage *const chain[] = { LESION_CHAIN, NULL };

  return chain;
}
