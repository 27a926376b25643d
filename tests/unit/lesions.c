/* The default chain, on the kinds of leaf and lesion that it must tell apart. */
#include "planes.h"
#include "stages.h"

#include "image/pointwise.h"
#include "methods/lesion-evidence/evidence.h"

enum {
  WIDTH = 640,
  HEIGHT = 480,
  GREEN = 0x468232,
  BROWN = 0x7d4b23,
  BOARD = 0xc8c8cd,
  SOIL = 0x6e5a46,
};

static AgsContext *context;

static AgsAnalysis *
segment (const AgsPlane *clean, AgsHost host, AgsKeyframe *keyframe)
{
  g_autoptr (AgsPlane) noisy = ags_plane_copy (context, clean);
  AgsFrame frame = ags_frame_from_plane (noisy);
  AgsAnalysis *analysis = ags_analysis_new (clean->width, clean->height);
  AgsEvidenceParams params = ags_evidence_defaults (AGS_TARGET_LESION, host);

  add_noise (noisy, 4);
  for (const AgsStage *const *stage = ags_lesion_chain (); *stage; stage++) {
    gboolean first = *stage == &ags_evidence_stage;

    g_assert_true (ags_stage_run (*stage,
        &(AgsJob){ context, &frame, analysis, first ? &params : NULL, first ? keyframe : NULL },
        NULL));
  }
  return analysis;
}

static AgsPlane *
leaf_on (guint32 backdrop, guint32 colour)
{
  AgsPlane *picture = flat_picture (context, WIDTH, HEIGHT, backdrop);

  draw_disc (picture, 320, 240, 200, colour);
  return picture;
}

static gboolean
marked (const AgsAnalysis *analysis, AgsPlaneId id, int x, int y)
{
  const AgsPlane *plane = analysis->planes[id];

  return sample_at (plane, x * plane->width / WIDTH, y * plane->height / HEIGHT, 0) > 0;
}

static void
test_lesions_of_every_colour (void)
{
  static const guint32 colours[] = { BROWN, 0xc8781e, 0x191614, 0xbea06e };

  for (guint i = 0; i < G_N_ELEMENTS (colours); i++) {
    g_autoptr (AgsPlane) picture = leaf_on (i % 2 ? SOIL : BOARD, GREEN);

    draw_disc (picture, 260, 200, 24, colours[i]);
    draw_disc (picture, 400, 290, 12, colours[i]);

    g_autoptr (AgsAnalysis) found = segment (picture, AGS_HOST_LEAF, NULL);

    g_test_message ("%06x", colours[i]);
    g_assert_cmpfloat (overlap_with_colour (found, picture, colours[i]), >, 0.8);
  }
}

static void
test_a_gap_is_neither_leaf_nor_lesion (void)
{
  g_autoptr (AgsPlane) picture = leaf_on (BOARD, GREEN);

  draw_disc (picture, 300, 220, 30, BOARD);

  g_autoptr (AgsAnalysis) found = segment (picture, AGS_HOST_LEAF, NULL);

  g_assert_true (marked (found, AGS_PLANE_LEAF, 400, 240));
  g_assert_false (marked (found, AGS_PLANE_LEAF, 300, 220));
  g_assert_false (marked (found, AGS_PLANE_MASK, 300, 220));
}

static void
test_memory_leaves_no_trail (void)
{
  AgsKeyframe memory = { 0 };

  for (int frame = 0; frame < 12; frame++) {
    g_autoptr (AgsPlane) picture = leaf_on (BOARD, GREEN);

    draw_disc (picture, 240 + frame * frame, 220, 20, BROWN);

    g_autoptr (AgsAnalysis) found = segment (picture, AGS_HOST_LEAF, &memory);

    g_assert_cmpfloat (overlap_with_colour (found, picture, BROWN), >, 0.85);
  }
  ags_keyframe_clear (&memory);
}

static void
test_a_still_scene_keeps_its_evidence_until_a_spot_appears (void)
{
  g_autoptr (AgsPlane) picture = leaf_on (BOARD, GREEN);
  AgsKeyframe keyframe = { 0 };

  draw_disc (picture, 260, 200, 24, BROWN);

  g_autoptr (AgsAnalysis) first = segment (picture, AGS_HOST_LEAF, &keyframe);
  g_autoptr (AgsAnalysis) second = segment (picture, AGS_HOST_LEAF, &keyframe);

  draw_disc (picture, 400, 290, 6, BROWN);

  g_autoptr (AgsAnalysis) third = segment (picture, AGS_HOST_LEAF, &keyframe);

  g_assert_cmpfloat (
      plane_difference (first->planes[AGS_PLANE_EVIDENCE], second->planes[AGS_PLANE_EVIDENCE]), ==,
      0);
  g_assert_false (marked (second, AGS_PLANE_MASK, 400, 290));
  g_assert_true (marked (third, AGS_PLANE_MASK, 400, 290));
  ags_keyframe_clear (&keyframe);
}

static void
test_a_shaken_scene_moves_its_evidence (void)
{
  g_autoptr (AgsPlane) picture = leaf_on (BOARD, GREEN);
  g_autoptr (AgsPlane) shaken = flat_picture (context, WIDTH, HEIGHT, BOARD);
  AgsKeyframe keyframe = { 0 };

  draw_disc (picture, 260, 200, 12, BROWN);
  draw_disc (shaken, 320 + 9, 240 - 7, 200, GREEN);
  draw_disc (shaken, 260 + 9, 200 - 7, 12, BROWN);
  ags_analysis_unref (segment (picture, AGS_HOST_LEAF, &keyframe));

  g_autoptr (AgsPlane) seen = ags_plane_ref (keyframe.rgb);
  g_autoptr (AgsAnalysis) found = segment (shaken, AGS_HOST_LEAF, &keyframe);

  g_assert_true (keyframe.rgb == seen);
  g_assert_cmpfloat (overlap_with_colour (found, shaken, BROWN), >, 0.85);
  ags_keyframe_clear (&keyframe);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  context = ags_context_new (2);
  g_test_add_func ("/lesions/every-colour", test_lesions_of_every_colour);
  g_test_add_func ("/lesions/gap", test_a_gap_is_neither_leaf_nor_lesion);
  g_test_add_func ("/lesions/no-trail", test_memory_leaves_no_trail);
  g_test_add_func ("/lesions/still", test_a_still_scene_keeps_its_evidence_until_a_spot_appears);
  g_test_add_func ("/lesions/shaken", test_a_shaken_scene_moves_its_evidence);
  return g_test_run ();
}
