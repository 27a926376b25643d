#include "image/frame-kernels.h"
#include "methods/decision/decision.h"
#include "methods/decision/enlarge.h"
#include "methods/segmenters/bins.h"
#include "methods/segmenters/index-kernels.h"

#include "image/levels.h"
#include "image/morphology/morphology.h"
#include <agriseg/segmenters.h>

#include <string.h>

enum {
  PACKED = 4, /* the memberships that one look-up fetches */
};

static const AgsChoices feature_choices = {
  "AgsPixelFeatures",
  (const GEnumValue[]){
      { AGS_FEATURES_GREY, "Grey levels", "grey" },
      { AGS_FEATURES_COLOUR, "Lab colours; grey levels if the picture has none", "colour" },
      { 0 },
  },
};

static const AgsChoices clustering_choices = {
  "AgsClustering",
  (const GEnumValue[]){
      { AGS_CLUSTERING_INTUITIONISTIC, "Intuitionistic fuzzy c-means", "intuitionistic" },
      { AGS_CLUSTERING_FUZZY, "Plain fuzzy c-means", "fuzzy" },
      { AGS_CLUSTERING_K_MEANS, "k-means", "k-means" },
      { 0 },
  },
};

static const AgsParam fcm_params[] = {
  AGS_PARAM_INT (AgsFcmParams, clusters, 0, AGS_FCM_MAX_CLUSTERS, 12, 2,
      "Number of clusters (0 = the best of 2 to 8 for each picture)"),
  AGS_PARAM_DOUBLE (AgsFcmParams, fuzziness, 1, 10, 2, 2, "Fuzziness (m)"),
  AGS_PARAM_DOUBLE (
      AgsFcmParams, tolerance, 0, 1, 0.01, 1e-5, "Stop when no membership moves by this much"),
  AGS_PARAM_INT (AgsFcmParams, max_iterations, 1, 1000, 8, 100, "Most rounds of clustering"),
  { 0 },
};

static const AgsParam common_params[] = {
  AGS_PARAM_ANALYSIS_SIZE (AgsPixelFcmParams, 640),
  AGS_PARAM_CHOICE (AgsPixelFcmParams, features, &feature_choices, AGS_FEATURES_COLOUR,
      AGS_FEATURES_GREY, "What is clustered"),
  AGS_PARAM_GROUP (AgsPixelFcmParams, fcm, fcm_params),
  AGS_PARAM_JUDGED (AgsPixelFcmParams, "the smallest cluster of the whole picture is the target"),
  AGS_PARAM_GROUP (AgsPixelFcmParams, judge, ags_decision_params),
  { 0 },
};

static const AgsParam alpha_param[] = {
  AGS_PARAM_DOUBLE (AgsFcmParams, alpha, 0, 1, 0.85, 0.85,
      "Exponent of Yager's non-membership (1 = plain FCM, 0 = the best for each picture)"),
  { 0 },
};

static const AgsParam ifcm_params[] = {
  AGS_PARAM_GROUP (AgsPixelFcmParams, analysis_size, common_params),
  AGS_PARAM_CHOICE (AgsPixelFcmParams, clustering, &clustering_choices,
      AGS_CLUSTERING_INTUITIONISTIC, AGS_CLUSTERING_INTUITIONISTIC, "The kind of clustering"),
  AGS_PARAM_GROUP (AgsPixelFcmParams, fcm, alpha_param),
  { 0 },
};

static const AgsParam frfcm_params[] = {
  AGS_PARAM_GROUP (AgsPixelFcmParams, analysis_size, common_params),
  AGS_PARAM_INT (AgsPixelFcmParams, reconstruction_radius, 0, 32, 1, 1,
      "Radius of the square that the picture is opened and closed by (1 = 3×3, 0 = none)"),
  AGS_PARAM_BOOL (
      AgsPixelFcmParams, median, TRUE, TRUE, "Filter each membership with a 3×3 median"),
  { 0 },
};

/* The common group starts at the struct's first field. */
G_STATIC_ASSERT (offsetof (AgsPixelFcmParams, analysis_size) == 0);

/* Opens by reconstruction, then closes by reconstruction, each channel. */
static AgsPlane *
reconstruct (AgsContext *context, const AgsPlane *picture, int radius)
{
  AgsPlane *result = ags_plane_new_like (context, picture);
  g_autoptr (AgsPlane) channel = ags_plane_new (context, AGS_U8, picture->width, picture->height);
  AgsOctagon square = { radius, 0 };

  for (int c = 0; c < picture->channels; c++) {
    for (int y = 0; y < picture->height; y++)
      memcpy (ags_plane_row (channel, y), ags_plane_channel_row (picture, y, c), picture->width);

    g_autoptr (AgsPlane) eroded = ags_plane_erode_by (context, channel, square);
    g_autoptr (AgsPlane) opened = ags_plane_reconstruct_by_dilation (context, eroded, channel);
    g_autoptr (AgsPlane) dilated = ags_plane_dilate_by (context, opened, square);
    g_autoptr (AgsPlane) closed = ags_plane_reconstruct_by_erosion (context, dilated, opened);

    for (int y = 0; y < picture->height; y++)
      memcpy (ags_plane_channel_row (result, y, c), ags_plane_row (closed, y), picture->width);
  }
  return result;
}

static AgsPlane *
label_pixels (AgsContext *context, const AgsBins *bins, const AgsPlane *memberships)
{
  ags_autofree guint8 *table = ags_new0 (context, guint8, bins->n_bins);

  for (int i = 0; i < memberships->width; i++)
    table[bins->occupied[i]] = ags_fcm_best_cluster (memberships, i);
  return ags_plane_look_up (context, bins->of_pixels, table);
}

/* The memberships of PACKED clusters from @first on, side by side for each pixel. */
static AgsPlane *
spread_memberships (
    AgsContext *context, const AgsBins *bins, const AgsPlane *memberships, int first)
{
  const AgsPlane *in = bins->of_pixels;
  ags_autofree guint8 *table = ags_new0 (context, guint8, PACKED * bins->n_bins);
  AgsPlane *packed = ags_plane_new (context, AGS_U8, PACKED * in->width, in->height);

  for (int k = first; k < MIN (first + PACKED, memberships->height); k++) {
    const float *membership = ags_plane_row (memberships, k);

    for (int i = 0; i < memberships->width; i++)
      table[PACKED * bins->occupied[i] + k - first] = (guint8) (membership[i] * 255 + 0.5f);
  }
  for (int y = 0; y < in->height; y++) {
    const guint8 *grey = ags_plane_row (in, y);
    const guint16 *colour = ags_plane_row (in, y);
    gboolean in_colour = in->type == AGS_U16;
    guint8 *out = ags_plane_row (packed, y);

    for (ptrdiff_t x = 0, width = in->width; x < width; x++)
      memcpy (out + PACKED * x, table + PACKED * (in_colour ? colour[x] : grey[x]), PACKED);
  }
  return packed;
}

static AgsPlane *
label_pixels_by_median (AgsContext *context, const AgsBins *bins, const AgsPlane *memberships)
{
  int width = bins->of_pixels->width, height = bins->of_pixels->height;
  g_autoptr (AgsPlane) largest = ags_plane_new_zeroed (context, AGS_U8, width, height);
  g_autoptr (AgsPlane) plane = ags_plane_new (context, AGS_U8, width, height);
  AgsPlane *labels = ags_plane_new_zeroed (context, AGS_U8, width, height);

  for (int first = 0; first < memberships->height; first += PACKED) {
    g_autoptr (AgsPlane) packed = spread_memberships (context, bins, memberships, first);

    for (int k = first; k < MIN (first + PACKED, memberships->height); k++) {
      for (int y = 0; y < height; y++)
        AGS_CALL (ags_unpack_row, ags_plane_row (plane, y),
            (guint8 *) ags_plane_row (packed, y) + k - first, PACKED, 0, 0, width);

      g_autoptr (AgsPlane) filtered = ags_plane_median (context, plane);

      AGS_CALL (ags_keep_largest, labels, largest, filtered, k);
    }
  }
  return labels;
}

/* Empty if one cluster holds everything. */
static AgsPlane *
mask_smallest_cluster (AgsContext *context, const AgsPlane *labels)
{
  int counts[256] = { 0 }, smallest = 255, fewest = labels->width * labels->height;
  guint8 table[256] = { 0 };

  ags_plane_count_levels (labels, NULL, counts);
  for (int k = 0; k < labels->n_labels; k++) {
    if (counts[k] > 0 && counts[k] < fewest) {
      fewest = counts[k];
      smallest = k;
    }
  }
  table[smallest] = 255;
  return ags_plane_look_up (context, labels, table);
}

static void
segment (const AgsJob *job, const AgsPixelFcmParams *params)
{
  AgsContext *context = job->context;

  if (params->judged)
    ags_decision_prepare (job, &params->judge);

  g_autoptr (AgsPlane) rgb = ags_reduced_picture (job, params->analysis_size);
  g_autoptr (AgsPlane) plain = params->features == AGS_FEATURES_GREY ||
          job->frame->model == AGS_FRAME_GREY || ags_frame_is_monochrome (job->frame)
      ? ags_colour_index (context, rgb, AGS_INDEX_GREY)
      : ags_plane_ref (rgb);
  g_autoptr (AgsPlane) picture = params->reconstruction_radius > 0
      ? reconstruct (context, plain, params->reconstruction_radius)
      : ags_plane_ref (plain);
  g_autoptr (AgsPlane) domain = params->judged ? ags_decision_domain (job, rgb) : NULL;
  g_auto (AgsBins) bins = ags_bins_count (context, picture, domain);
  g_autoptr (AgsPlane) memberships = ags_bins_cluster (context, &bins, &params->fcm);
  AgsPlane *labels =
      (params->median ? label_pixels_by_median : label_pixels) (context, &bins, memberships);

  labels->n_labels = memberships->height;
  ags_analysis_take_plane (job->analysis, AGS_PLANE_CLUSTERS, labels);
  if (params->judged) {
    ags_decide_by_labels (job, &params->judge, labels);
    ags_enlarge_probability (job);
  } else {
    ags_take_enlarged_mask (job, mask_smallest_cluster (context, labels),
        ags_target_name (job->analysis, params->judge.target));
  }
}

static void
run_ifcm (const AgsJob *job)
{
  AgsPixelFcmParams params = *(const AgsPixelFcmParams *) job->params;

  params.reconstruction_radius = 0;
  params.median = FALSE;
  if (params.clustering != AGS_CLUSTERING_INTUITIONISTIC)
    params.fcm.alpha = 1;
  if (params.clustering == AGS_CLUSTERING_K_MEANS)
    params.fcm.fuzziness = 1;
  segment (job, &params);
}

static void
run_frfcm (const AgsJob *job)
{
  AgsPixelFcmParams params = *(const AgsPixelFcmParams *) job->params;

  params.fcm.alpha = 1;
  segment (job, &params);
}

const AgsStage ags_ifcm_stage = {
  .name = "ifcm",
  .title = "Intuitionistic fuzzy c-means",
  .description = "Finds lesions by intuitionistic fuzzy clustering of colours or grey levels",
  .example = "seg-testsrc num-buffers=30 ! ifcm ! seg-regions ! seg-overlay ! fakesink",
  .provides = AGS_PART (CLUSTERS) | AGS_PART (MASK) | AGS_PART (PROBABILITY),
  .takes_grey = TRUE,
  .params = ifcm_params,
  .params_size = sizeof (AgsPixelFcmParams),
  .state_size = sizeof (AgsKeyframe),
  .clear_state = ags_keyframe_clear,
  .run = run_ifcm,
};

const AgsStage ags_frfcm_stage = {
  .name = "frfcm",
  .title = "Fast and robust fuzzy c-means",
  .description = "Finds lesions in noisy pictures by fuzzy clustering between morphological "
                 "reconstruction and a median filter",
  .example = "seg-testsrc num-buffers=30 ! frfcm ! seg-regions ! seg-overlay ! fakesink",
  .provides = AGS_PART (CLUSTERS) | AGS_PART (MASK) | AGS_PART (PROBABILITY),
  .takes_grey = TRUE,
  .params = frfcm_params,
  .params_size = sizeof (AgsPixelFcmParams),
  .state_size = sizeof (AgsKeyframe),
  .clear_state = ags_keyframe_clear,
  .run = run_frfcm,
};
