/* One scene, delivered in different ways, gives one result. */
#include "field-cases.h"

#include "base/cpu.h"
#include "image/resize.h"

#include <math.h>
#include <stdlib.h>

static void
assert_same (const AgsAnalysis *a, const AgsAnalysis *b)
{
  g_autofree char *first = analysis_digest (a), *second = analysis_digest (b);

  g_assert_cmpstr (first, ==, second);
}

static void
odd_size_and_padding (const Segmenter *segmenter)
{
  static const char *const formats[] = { "RGB", "I420", "NV12", "YUY2" };
  g_autoptr (AgsAnalysis) truth = NULL;
  g_autoptr (GstSample) scene = frame_draw (usual_scene (segmenter), 641, 481, &truth);

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autoptr (GstSample) frame = frame_convert (scene, formats[i], NULL);
    g_autoptr (GstSample) packed = frame_with_padding (frame, 0);
    g_autoptr (GstSample) padded = frame_with_padding (frame, 37);
    g_autoptr (AgsAnalysis) from_packed = segment (segmenter, packed);
    g_autoptr (AgsAnalysis) from_padded = segment (segmenter, padded);

    assert_same (from_packed, from_padded);
    expect_within (
        analysis_iou (from_packed, truth), 0.6, 1, "IoU with the truth in %s", formats[i]);
  }
}

static void
compare_with_rgb (const Segmenter *segmenter, GstSample *scene, const AgsAnalysis *from_rgb,
    const char *format, const char *colorimetry)
{
  g_autoptr (GstSample) frame = frame_convert (scene, format, colorimetry);
  g_autoptr (AgsAnalysis) found = segment (segmenter, frame);

  if (!colorimetry) {
    assert_same (found, from_rgb);
    return;
  }
  expect_within (analysis_iou (found, from_rgb), 0.9, 1, "IoU in %s %s", format, colorimetry);
  if (segmenter->quarry == FINDS_LESIONS)
    expect_within (found->findings->severity - from_rgb->findings->severity, -1, 1,
        "change of severity in %s %s", format, colorimetry);
}

/* Each layout in two colorimetries, so that each way of subsampling meets all four. */
static void
every_format (const Segmenter *segmenter)
{
  static const char *const rgb[] = { "BGR", "RGBx", "BGRx", "xRGB", "xBGR", "RGBA", "BGRA", "ARGB",
    "ABGR" };
  static const char *const yuv[] = { "I420", "YV12", "NV12", "NV21", "Y42B", "YUY2", "UYVY",
    "Y444" };
  static const char *const colorimetries[] = { "bt601", "1:3:0:0", "bt709", "1:4:0:0" };
  g_autoptr (GstSample) scene = frame_draw (usual_scene (segmenter), 640, 480, NULL);
  g_autoptr (AgsAnalysis) from_rgb = segment (segmenter, scene);

  g_assert_cmpfloat (from_rgb->findings->target_area, >, 0);
  for (guint i = 0; i < G_N_ELEMENTS (rgb); i++)
    compare_with_rgb (segmenter, scene, from_rgb, rgb[i], NULL);
  for (guint i = 0; i < 2 * G_N_ELEMENTS (yuv); i++)
    compare_with_rgb (segmenter, scene, from_rgb, yuv[i / 2], colorimetries[i % 4]);
}

static void
short_buffer (const Segmenter *segmenter)
{
  g_autoptr (Rig) rig = segmenter_rig (segmenter, "");
  g_autoptr (GstSample) frame = frame_draw (usual_scene (segmenter), 320, 240, NULL);
  g_autoptr (GstSample) cut = frame_cut_short (frame);
  g_autoptr (AgsAnalysis) expected = segment (segmenter, frame);

  g_assert_null (rig_push (rig, cut));
  rig_assert_message (rig, GST_MESSAGE_WARNING, "Skipped a frame");

  g_autoptr (AgsAnalysis) found = rig_analyse (rig, frame);

  assert_same (found, expected);
}

static void
changes_while_playing (const Segmenter *segmenter)
{
  g_autoptr (Rig) rig = segmenter_rig (segmenter, "");
  g_autofree char *elsewhere = g_strconcat (usual_scene (segmenter), " seed=5", NULL);
  g_autoptr (GstSample) small = frame_draw (usual_scene (segmenter), 320, 240, NULL);
  g_autoptr (GstSample) large = frame_draw (usual_scene (segmenter), 641, 361, NULL);
  g_autoptr (GstSample) yuv = frame_convert (large, "NV12", NULL);
  g_autoptr (GstSample) other = frame_draw (elsewhere, 320, 240, NULL);
  const struct {
    const char *name;
    void (*before) (Rig *rig);
    GstSample *frame;
    double least_iou; /* a segmenter may carry something over from frames of one size */
  } steps[] = { { "the start", NULL, small, 1 }, { "growing", NULL, large, 1 },
    { "a new format", NULL, yuv, 0.9 }, { "shrinking", NULL, small, 1 },
    { "a seek", rig_flush, other, 1 }, { "a restart", rig_restart, small, 1 },
    { "a cut", NULL, other, 0.9 } };

  for (guint i = 0; i < G_N_ELEMENTS (steps); i++) {
    if (steps[i].before)
      steps[i].before (rig);

    g_autoptr (AgsAnalysis) found = rig_analyse (rig, steps[i].frame);
    g_autoptr (AgsAnalysis) afresh = segment (segmenter, steps[i].frame);

    expect_within (
        analysis_iou (found, afresh), steps[i].least_iou, 1, "IoU after %s", steps[i].name);
  }
}

/* Pale pests show in grey, where brown lesions are as light as their leaf. */
static void
monochrome (const Segmenter *segmenter)
{
  g_autoptr (AgsAnalysis) truth = NULL;
  g_autoptr (GstSample) scene = frame_draw ("scene=pests", 640, 480, &truth);
  g_autoptr (GstSample) grey = frame_convert (scene, "GRAY8", NULL);
  g_autoptr (GstSample) grey_as_colour = frame_convert (grey, "I420", NULL);

  if (segmenter->takes_grey) {
    g_autofree char *chain = g_strconcat ("lesion-evidence target=pest ! ", segmenter->chain,
        g_str_equal (segmenter->chain, "lesion-segment") ? " target=pest" : "", NULL);
    g_autoptr (AgsAnalysis) found = segment (&(Segmenter){ .chain = chain }, grey);
    g_autoptr (AgsAnalysis) as_colour = segment (&(Segmenter){ .chain = chain }, grey_as_colour);

    expect_within (analysis_iou (found, truth), 0.5, 1, "IoU with the truth in GRAY8");
    expect_within (analysis_iou (as_colour, truth), 0.5, 1, "IoU with the truth in grey I420");
    return;
  }

  g_autoptr (Rig) rig = segmenter_rig (segmenter, "");

  gst_buffer_unref (rig_push (rig, grey_as_colour));
  rig_assert_message (rig, GST_MESSAGE_WARNING, "needs colour");
  rig_assert_refusal (
      segmenter->chain, "video/x-raw,format=GRAY8,width=64,height=48", "needs colour");
}

static void
unusable_video (const Segmenter *segmenter)
{
  rig_assert_refusal (
      segmenter->chain, "video/x-bayer,format=bggr,width=64,height=48", "bayer2rgb");
  rig_assert_refusal (
      segmenter->chain, "video/x-raw,format=I420,width=20000,height=20000", "too large");
}

static void
degenerate_frames (const Segmenter *segmenter)
{
  static const int sizes[][2] = { { 1, 1 }, { 5, 5 }, { 2, 1000 }, { 1000, 2 }, { 24, 18 } };

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autoptr (Rig) rig = segmenter_rig (segmenter, "");
    g_autoptr (GstSample) scene =
        frame_draw (usual_scene (segmenter), sizes[i][0], sizes[i][1], NULL);
    g_autoptr (GstSample) noise = frame_flat (0x608030, 40, sizes[i][0], sizes[i][1]);
    GstSample *const frames[] = { scene, noise };

    for (guint step = 0; step < 6; step++) {
      if (step == 2)
        rig_set (rig, "clusters", G_MAXINT);
      if (step == 4)
        rig_set (rig, "roi-x", 2000);

      g_autoptr (AgsAnalysis) found = rig_analyse (rig, frames[step % 2]);

      g_assert_cmpfloat (
          found->findings->target_area, <=, step < 4 ? sizes[i][0] * sizes[i][1] : 0);
    }
  }
}

static char *
digest_on_threads (const Segmenter *segmenter, GstSample *frame, int threads)
{
  g_autoptr (Rig) rig = segmenter_rig (segmenter, "");

  g_assert_true (rig_set (rig, "n-threads", threads));

  g_autoptr (AgsAnalysis) found = rig_analyse (rig, frame);

  return analysis_digest (found);
}

static void
same_on_any_threads (const Segmenter *segmenter)
{
  g_autoptr (GstSample) frame = frame_draw (usual_scene (segmenter), 640, 480, NULL);
  g_autofree char *first = digest_on_threads (segmenter, frame, 1);

  for (int run = 1; run < 20; run++) {
    g_autofree char *again = digest_on_threads (segmenter, frame, run % 2 ? 4 : 1);

    g_assert_cmpstr (again, ==, first);
  }
}

/* A process chooses its level once, so the lower ones run in subprocesses. */
static void
same_on_any_cpu (const Segmenter *segmenter)
{
  g_autoptr (GstSample) scene = frame_draw (usual_scene (segmenter), 641, 481, NULL);
  g_autoptr (GstSample) frame = frame_convert (scene, "NV12", NULL);
  g_autofree char *digest = digest_on_threads (segmenter, frame, 1);
  g_autofree char *pattern = g_strdup_printf ("*%s*", digest);
  AgsCpuLevel best = ags_cpu_level ();

  if (g_test_subprocess ()) {
    g_printerr ("%s\n", digest);
    return;
  }
  for (AgsCpuLevel level = AGS_CPU_BASELINE; level < best; level++) {
    g_setenv ("AGRISEG_CPU", ags_cpu_level_name (level), TRUE);
    g_test_trap_subprocess (NULL, 0, 0);
    g_test_trap_assert_passed ();
    g_test_trap_assert_stderr (pattern);
  }
}

/* How far the edges of the largest region are from those of @box. */
static double
misalignment (const AgsAnalysis *analysis, AgsRect box)
{
  const GArray *regions = analysis->findings->regions;
  AgsRegion largest = { 0 };

  for (guint i = 0; i < regions->len; i++)
    if (g_array_index (regions, AgsRegion, i).area > largest.area)
      largest = g_array_index (regions, AgsRegion, i);

  AgsRect found = largest.box;

  return MAX (MAX (abs (found.x - box.x), abs (found.x + found.width - box.x - box.width)),
      MAX (abs (found.y - box.y), abs (found.y + found.height - box.y - box.height)));
}

static const AgsRect square = { 231, 205, 48, 48 };

static GstSample *
draw_square (const Segmenter *segmenter)
{
  g_autoptr (GstSample) leaf = frame_draw ("scene=healthy", 640, 480, NULL);

  return frame_with_patch (leaf, square, segmenter->quarry == FINDS_PESTS ? 0xe4d890 : 0x8c5428);
}

static void
square_at_any_scale (const Segmenter *segmenter)
{
  static const int sizes[] = { 0, 128, 213, 320, 500 };
  g_autoptr (GstSample) frame = draw_square (segmenter);

  for (guint i = 0; i < 2 * G_N_ELEMENTS (sizes); i++) {
    g_autoptr (Rig) rig = segmenter_rig (segmenter, "");

    rig_set (rig, "analysis-size", sizes[i / 2]);
    if (i % 2) {
      rig_set (rig, "roi-x", 101);
      rig_set (rig, "roi-y", 77);
      rig_set (rig, "roi-width", 403);
      rig_set (rig, "roi-height", 301);
    }

    g_autoptr (AgsAnalysis) found = rig_analyse (rig, frame);

    expect_within (misalignment (found, square), 0, 1, "error at size %d%s", sizes[i / 2],
        i % 2 ? " in a region of interest" : "");
  }
}

static void
square_after_other_elements (const Segmenter *segmenter)
{
  const struct {
    const char *tail;
    AgsRect square;
    gboolean may_drop;
  } moves[] = {
    { "! videoconvert ! capsfilter caps=video/x-raw,format=I420", square },
    { "! videoscale ! capsfilter caps=video/x-raw,width=320,height=240",
        ags_rect_scale (square, 0.5, 0.5) },
    { "! videoscale ! capsfilter caps=video/x-raw,width=640,height=640,pixel-aspect-ratio=1/1",
        { 231, 285, 48, 48 }, TRUE },
    { "! videocrop left=50 top=20", { 181, 185, 48, 48 }, TRUE },
    { "! videocrop left=50 ! videobox right=-50", { 181, 205, 48, 48 }, TRUE },
    { "! videoflip video-direction=horiz", { 361, 205, 48, 48 }, TRUE },
    { "! videoflip video-direction=90r", { 227, 231, 48, 48 }, TRUE },
  };
  g_autoptr (GstSample) frame = draw_square (segmenter);

  for (guint i = 0; i < G_N_ELEMENTS (moves); i++) {
    g_auto (GStrv) words = g_strsplit (moves[i].tail, " ", 3);
    g_autoptr (GstElementFactory) mover = gst_element_factory_find (words[1]);

    /* conda-forge has GStreamer 1.20 without the good plugins. */
    if (!mover && moves[i].may_drop)
      continue;

    g_autoptr (Rig) rig = segmenter_rig (segmenter, moves[i].tail);
    g_autoptr (GstBuffer) out = rig_push (rig, frame);
    g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->harness->sinkpad);
    GstVideoInfo info;

    g_assert_true (gst_video_info_from_caps (&info, caps));

    const AgsAnalysis *found = gst_buffer_get_agriseg_analysis (out, &info);

    g_assert_true (found || moves[i].may_drop);
    if (found)
      expect_within (
          misalignment (found, moves[i].square), 0, 1, "error after %s", moves[i].tail + 2);
  }
}

const FieldCase stream_cases[] = {
  { "odd-size-and-padding", odd_size_and_padding, FINDS_ANYTHING },
  { "every-format", every_format, FINDS_ANYTHING },
  { "short-buffer", short_buffer, FINDS_ANYTHING },
  { "changes-while-playing", changes_while_playing, FINDS_ANYTHING },
  { "monochrome", monochrome, FINDS_ANYTHING },
  { "unusable-video", unusable_video, FINDS_ANYTHING },
  { "degenerate-frames", degenerate_frames, FINDS_ANYTHING },
  { "same-on-any-threads", same_on_any_threads, FINDS_ANYTHING },
  { "same-on-any-cpu", same_on_any_cpu, FINDS_ANYTHING },
  { "square-at-any-scale", square_at_any_scale, FINDS_ON_LEAVES },
  { "square-after-other-elements", square_after_other_elements, FINDS_ON_LEAVES },
  { 0 },
};
