#include "methods/lesion-evidence/inference.h"

#include "image/components/components.h"
#include "image/levels.h"
#include "image/pointwise.h"
#include "image/resize.h"
#include "learn/network/network.h"

#include <math.h>

/* The planes of logits in the network's output, as tests/training/lesions.py orders them. */
enum {
  LESION,
  LEAF,
  FRUIT,
  PEST,
  N_PLANES,
};

enum {
  LEAST_SIDE = 192, /* of the windows that the network learnt from */
  MOST_ENLARGEMENT = 3,
  /* A piece of leaf stays if this many of its pixels reach this logit. */
  SURE_LEAF_PIXELS = 12,
  SURE_LEAF = AGS_LOGIT_ZERO + 5 * AGS_LOGIT_STEPS / 2,
};

static gpointer
compile (const AgsModel *model, GError **error)
{
  static const AgsNetworkOutput outputs[] = { { "planes", 4 * N_PLANES, 2 }, { 0 } };

  return ags_network_compile (model, "lesion", outputs, error);
}

const AgsModelKind ags_lesion_network_kind = AGS_NETWORK_KIND (compile);

static AgsPlane *
enlarge_if_small (AgsContext *context, const AgsPlane *rgb)
{
  double scale = CLAMP (LEAST_SIDE / sqrt ((double) rgb->width * rgb->height), 1, MOST_ENLARGEMENT);

  return ags_plane_resize (context, rgb, (int) (rgb->width * scale), (int) (rgb->height * scale));
}

static AgsPlane *
logits_of (AgsContext *context, const AgsTensor *planes, int index, const AgsPlane *rgb)
{
  g_autoptr (AgsPlane) logits = ags_tensor_unshuffle (context, planes, index);

  return ags_plane_resize (context, logits, rgb->width, rgb->height);
}

static gpointer
make_sigmoid (gpointer table)
{
  for (int level = 0; level < 256; level++)
    ((guint8 *) table)[level] =
        (guint8) lround (255 / (1 + exp ((double) (AGS_LOGIT_ZERO - level) / AGS_LOGIT_STEPS)));
  return table;
}

static AgsPlane *
to_probability (AgsContext *context, const AgsPlane *logits)
{
  static GOnce once = G_ONCE_INIT;
  static guint8 sigmoid[256];

  return ags_plane_look_up (context, logits, g_once (&once, make_sigmoid, sigmoid));
}

AgsEvidence
ags_infer_evidence (
    AgsContext *context, const AgsModel *model, const AgsPlane *rgb, AgsSubject subject)
{
  g_autoptr (AgsPlane) picture = enlarge_if_small (context, rgb);
  g_autoptr (AgsTensor) planes = ags_network_run_one (context, model, picture, "planes");
  g_autoptr (AgsPlane) lesion = logits_of (context, planes, LESION, rgb);
  g_autoptr (AgsPlane) host =
      logits_of (context, planes, subject.host == AGS_HOST_FRUIT ? FRUIT : LEAF, rgb);

  /* Dead tissue belongs to the host that it touches, however unlike the host it looks. */
  g_autoptr (AgsPlane) tissue = ags_plane_maximum (context, host, lesion);
  g_autoptr (AgsPlane) likely = ags_plane_threshold (context, tissue, AGS_LOGIT_ZERO);
  AgsPlane *leaf = ags_mask_keep_strong (context, likely, host, SURE_LEAF, SURE_LEAF_PIXELS);
  g_autoptr (AgsPlane) target = subject.target == AGS_TARGET_PEST
      ? logits_of (context, planes, PEST, rgb)
      : ags_plane_minimum (context, lesion, leaf);

  return (AgsEvidence){ to_probability (context, target), leaf };
}

void
ags_evidence_clear (AgsEvidence *evidence)
{
  g_clear_pointer (&evidence->probability, ags_plane_unref);
  g_clear_pointer (&evidence->leaf, ags_plane_unref);
}
