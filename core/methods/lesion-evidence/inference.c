#include "methods/lesion-evidence/inference.h"

#include "image/components/components.h"
#include "image/levels.h"
#include "image/pointwise.h"
#include "image/resize.h"
#include "learn/network/network.h"
#include "methods/lesion-evidence/holes.h"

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
  MOST_ENLARGEMENT = 2,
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

/* The network's outputs for a picture. An insect or a fruit can fill the frame, which is more than
 * the network takes in at once, so for those it also sees the picture at half the size. */
typedef struct {
  AgsTensor *near, *far; /* the second may be NULL */
  int width, height;
} Views;

static void
views_clear (Views *views)
{
  g_clear_pointer (&views->near, ags_tensor_free);
  g_clear_pointer (&views->far, ags_tensor_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Views, views_clear)

static Views
run_network (AgsContext *context, const AgsModel *model, const AgsPlane *rgb, AgsSubject subject)
{
  g_autoptr (AgsPlane) picture = enlarge_if_small (context, rgb);
  Views views = { ags_network_run_one (context, model, picture, "planes"), NULL, rgb->width,
    rgb->height };

  if (subject.target == AGS_TARGET_PEST || subject.host == AGS_HOST_FRUIT) {
    g_autoptr (AgsPlane) half =
        ags_plane_resize (context, picture, (picture->width + 1) / 2, (picture->height + 1) / 2);

    views.far = ags_network_run_one (context, model, half, "planes");
  }
  return views;
}

static AgsPlane *
logits_in (AgsContext *context, const Views *views, const AgsTensor *planes, int index)
{
  g_autoptr (AgsPlane) logits = ags_tensor_unshuffle (context, planes, index);

  return ags_plane_resize (context, logits, views->width, views->height);
}

/* What either view finds counts. */
static AgsPlane *
logits_of (AgsContext *context, const Views *views, int index)
{
  g_autoptr (AgsPlane) near = logits_in (context, views, views->near, index);

  if (!views->far || index == LEAF)
    return g_steal_pointer (&near);

  g_autoptr (AgsPlane) far = logits_in (context, views, views->far, index);

  return ags_plane_maximum (context, near, far);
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

static AgsPlane *
without_holes (AgsContext *context, const AgsPlane *rgb, const AgsPlane *leaf)
{
  AgsFrame picture = ags_frame_from_plane (rgb);
  g_autoptr (AgsPlane) holes =
      ags_frame_is_monochrome (&picture) ? NULL : ags_find_holes (context, rgb, leaf);
  g_autoptr (AgsPlane) rest = holes ? ags_plane_invert (context, holes) : NULL;

  return rest ? ags_plane_minimum (context, leaf, rest) : ags_plane_ref (leaf);
}

AgsEvidence
ags_infer_evidence (
    AgsContext *context, const AgsModel *model, const AgsPlane *rgb, AgsSubject subject)
{
  g_auto (Views) views = run_network (context, model, rgb, subject);
  g_autoptr (AgsPlane) lesion = logits_of (context, &views, LESION);
  g_autoptr (AgsPlane) host =
      logits_of (context, &views, subject.host == AGS_HOST_FRUIT ? FRUIT : LEAF);

  /* Dead tissue belongs to the host that it touches, however unlike the host it looks. */
  g_autoptr (AgsPlane) tissue = ags_plane_maximum (context, host, lesion);
  g_autoptr (AgsPlane) likely = ags_plane_threshold (context, tissue, AGS_LOGIT_ZERO);
  g_autoptr (AgsPlane) solid =
      subject.host == AGS_HOST_LEAF ? without_holes (context, rgb, likely) : ags_plane_ref (likely);
  AgsPlane *leaf = ags_mask_keep_strong (context, solid, host, SURE_LEAF, SURE_LEAF_PIXELS);
  g_autoptr (AgsPlane) target = subject.target == AGS_TARGET_PEST
      ? logits_of (context, &views, PEST)
      : ags_plane_minimum (context, lesion, leaf);

  return (AgsEvidence){ to_probability (context, target), leaf };
}

void
ags_evidence_clear (AgsEvidence *evidence)
{
  g_clear_pointer (&evidence->probability, ags_plane_unref);
  g_clear_pointer (&evidence->leaf, ags_plane_unref);
}
