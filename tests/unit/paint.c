/* The painter, against its definitions. */
#include "planes.h"

#include "measure/paint/paint.h"

#include <math.h>
#include <string.h>

enum {
  WIDTH = 203,
  HEIGHT = 77,
  STRIDE = 4 * WIDTH + 9,
  SIZE = 3 * STRIDE * HEIGHT,
};

/* Where each component starts, its step and its shifts. */
static const struct {
  AgsFrameModel model;
  int components[3][4];
} layouts[] = {
  { AGS_FRAME_GREY, { { 0, 1 } } },
  { AGS_FRAME_RGB, { { 0, 3 }, { 1, 3 }, { 2, 3 } } },
  { AGS_FRAME_RGB, { { 2, 3 }, { 1, 3 }, { 0, 3 } } },
  { AGS_FRAME_RGB, { { 3, 4 }, { 2, 4 }, { 1, 4 } } },
  { AGS_FRAME_YUV, { { 0, 1 }, { SIZE / 3, 1 }, { 2 * SIZE / 3, 1 } } },
  { AGS_FRAME_YUV, { { 0, 1 }, { SIZE / 3, 1, 1, 1 }, { 2 * SIZE / 3, 1, 1, 1 } } },
  { AGS_FRAME_YUV, { { 0, 1 }, { SIZE / 3 + 1, 2, 1, 1 }, { SIZE / 3, 2, 1, 1 } } },
  { AGS_FRAME_YUV, { { 1, 2 }, { 0, 4, 1 }, { 2, 4, 1 } } },
};

static AgsFrame
view (guint8 *bytes, guint layout)
{
  AgsFrame frame = { layouts[layout].model, WIDTH, HEIGHT, .kr = 0.2126, .kb = 0.0722, TRUE };

  for (int c = 0; c < 3; c++) {
    const int *from = layouts[layout].components[c];

    frame.components[c] = (AgsComponent){ bytes + from[0], STRIDE, from[1], from[2], from[3] };
  }
  return frame;
}

static guint8 *
random_bytes (void)
{
  guint8 *bytes = g_malloc (SIZE);

  for (int i = 0; i < SIZE; i++)
    bytes[i] = g_test_rand_int ();
  return bytes;
}

/* @cover and @ink are planes over the whole frame. */
static void
paint_naively (const AgsFrame *frame, const AgsPlane *cover, const AgsPlane *ink, AgsInk colours)
{
  for (int c = 0; c < (frame->model == AGS_FRAME_GREY ? 1 : 3); c++) {
    const AgsComponent *to = &frame->components[c];

    for (int y = 0; y < HEIGHT; y += 1 << to->y_shift) {
      for (int x = 0; x < WIDTH; x += 1 << to->x_shift) {
        guint8 *sample =
            (guint8 *) to->data + (y >> to->y_shift) * STRIDE + (x >> to->x_shift) * to->step;
        double hidden = 0, inked = 0;

        for (int i = 0; i < 4; i++) {
          hidden += sample_at (cover, x + (i & to->x_shift), y + (i >> 1 & to->y_shift), 0) / 1020;
          inked += sample_at (ink, x + (i & to->x_shift), y + (i >> 1 & to->y_shift), 0) / 1020;
        }
        *sample = lround (*sample * (1 - hidden) + colours.colour[c] * inked +
            colours.black[c] * (hidden - inked));
      }
    }
  }
}

static void
assert_close (const guint8 *a, const guint8 *b)
{
  for (int i = 0; i < SIZE; i++)
    if (abs (a[i] - b[i]) > 1)
      g_error ("Byte %d is %d, not %d", i, a[i], b[i]);
}

static void
test_stamps_and_rectangles (void)
{
  g_autoptr (AgsContext) context = ags_context_new (1);

  for (guint layout = 0; layout < G_N_ELEMENTS (layouts); layout++) {
    g_autofree guint8 *fast = random_bytes (), *naive = g_memdup2 (fast, SIZE);
    AgsFrame frame = view (fast, layout), twin = view (naive, layout);
    AgsInk colours = ags_ink_new (&frame, g_test_rand_int ());
    g_autoptr (AgsPlane) cover = random_plane (context, AGS_U8, WIDTH + 1, HEIGHT + 1, 1);
    g_autoptr (AgsPlane) ink = ags_plane_new_like (context, cover);
    AgsRect rect = { g_test_rand_int_range (-5, 90), g_test_rand_int_range (-5, 30),
      g_test_rand_int_range (1, 100), g_test_rand_int_range (1, 40) };

    for (int y = 0; y <= HEIGHT; y++)
      for (int x = 0; x <= WIDTH; x++)
        set_sample (ink, x, y, 0, floor (sample_at (cover, x, y, 0) * g_test_rand_double ()));
    ags_paint_stamp (&frame,
        &(AgsStamp){ { 0, 0, WIDTH, HEIGHT }, cover->data, ink->data, cover->stride }, colours);
    paint_naively (&twin, cover, ink, colours);
    assert_close (fast, naive);

    memcpy (naive, fast, SIZE);
    for (int y = 0; y <= HEIGHT; y++)
      for (int x = 0; x <= WIDTH; x++)
        set_sample (cover, x, y, 0, 200 * ags_rect_intersect (rect, (AgsRect){ x, y, 1, 1 }).width);
    ags_paint_rectangle (&frame, rect, colours, 200);
    paint_naively (&twin, cover, cover, colours);
    assert_close (fast, naive);
  }
}

static void
test_ink_reads_back (void)
{
  for (guint layout = 1; layout < G_N_ELEMENTS (layouts); layout++) {
    g_autofree guint8 *bytes = random_bytes ();
    AgsFrame frame = view (bytes, layout);
    guint32 rgb = g_test_rand_int ();
    guint8 read[3][64];

    frame.limited_range = layout % 2;
    ags_paint_rectangle (&frame, (AgsRect){ 0, 0, 2, 2 }, ags_ink_new (&frame, rgb), 255);
    ags_frame_read_rgb (&frame, 0, 0, 1, (guint8 *[]){ read[0], read[1], read[2] });
    for (int c = 0; c < 3; c++)
      g_assert_cmpint (abs (read[c][0] - (guint8) (rgb >> (16 - 8 * c))), <=, 2);
  }
}

/* White outlines on a black, grey frame. */
static AgsPlane *
outline (AgsContext *context, AgsOutlines outlines)
{
  AgsPlane *picture = ags_plane_new_zeroed (context, AGS_U8, WIDTH, HEIGHT);
  AgsFrame frame = ags_frame_from_plane (picture);
  const AgsInk inks[256] = { [1] = { { 100 } }, [255] = { { 255 } } };

  outlines.inks = inks;
  ags_paint_outlines (&frame, &outlines);
  return picture;
}

/* The disc straddles the corners of four tiles, in an area that starts on odd coordinates. */
static void
test_outline_of_a_disc (void)
{
  const AgsRect area = { 13, 3, 150, 71 };
  const double centre_x = 63.3, centre_y = 37.6, radius = 24;
  g_autoptr (AgsContext) context = ags_context_new (1);
  g_autoptr (AgsPlane) mask = random_plane (context, AGS_U8, area.width, area.height, 1);

  for (int y = 0; y < area.height; y++)
    for (int x = 0; x < area.width; x++)
      set_sample (
          mask, x, y, 0, hypot (area.x + x - centre_x, area.y + y - centre_y) < radius ? 255 : 0);

  for (int width = 1; width <= AGS_MAX_LINE_WIDTH; width++) {
    g_autoptr (AgsPlane) drawn =
        outline (context, (AgsOutlines){ area, mask, .line_width = width });
    g_autoptr (AgsPlane) tinted =
        outline (context, (AgsOutlines){ area, mask, .line_width = width, .fill = 64 });
    double ink = 0, middle = radius + (width > 1 ? 0.25 * width : 0);
    int partial = 0;

    for (int y = 0; y < HEIGHT; y++) {
      for (int x = 0; x < WIDTH; x++) {
        double off = hypot (x - centre_x, y - centre_y) - middle,
               level = sample_at (drawn, x, y, 0);

        if (fabs (off) > 0.55 * width + 1) {
          g_assert_cmpfloat (level, ==, 0);
          g_assert_cmpfloat (sample_at (tinted, x, y, 0), ==, off < 0 ? 64 : 0);
        } else if (fabs (off) < 0.4 * width - 1) {
          g_assert_cmpfloat (level, ==, 255);
        }
        ink += level / 255;
        partial += level > 0 && level < 255;
      }
    }
    g_assert_cmpfloat_with_epsilon (ink / (2 * G_PI * middle), width, 0.15 * width);
    g_assert_cmpint (partial, >, 2 * G_PI * radius);
  }
}

static void
test_specks_classes_and_instances (void)
{
  const AgsRect area = { 0, 0, WIDTH, HEIGHT };
  g_autoptr (AgsContext) context = ags_context_new (1);
  g_autoptr (AgsPlane) mask = ags_plane_new_zeroed (context, AGS_U8, WIDTH, HEIGHT);
  g_autoptr (AgsPlane) objects = ags_plane_new_zeroed (context, AGS_I32, WIDTH, HEIGHT);

  for (int y = 20; y < 60; y++) {
    for (int x = 20; x < 110; x++) {
      set_sample (mask, x, y, 0, x < 80 ? 255 : 1);
      set_sample (objects, x, y, 0, x < 50 ? 1000 : x < 80 ? 1001 : 1002);
    }
  }
  set_sample (mask, WIDTH - 1, HEIGHT - 1, 0, 255);

  g_autoptr (AgsPlane) merged = outline (context, (AgsOutlines){ area, mask, .line_width = 3 });
  g_autoptr (AgsPlane) apart = outline (context, (AgsOutlines){ area, mask, objects, NULL, 3 });

  g_assert_cmpfloat (sample_at (merged, WIDTH - 1, HEIGHT - 1, 0), ==, 255);
  g_assert_cmpfloat (sample_at (merged, 50, 40, 0), ==, 0);
  g_assert_cmpfloat (sample_at (apart, 50, 40, 0), ==, 255);
  g_assert_cmpfloat (sample_at (merged, 110, 40, 0), ==, 100);
  g_assert_cmpfloat (sample_at (apart, 110, 40, 0), ==, 100);
}

static void
test_cutout (void)
{
  const AgsRect area = { 7, 5, 131, 60 };
  g_autoptr (AgsContext) context = ags_context_new (1);
  g_autoptr (AgsPlane) mask = random_plane (context, AGS_U8, area.width, area.height, 1);
  g_autoptr (AgsPlane) cover = ags_plane_new (context, AGS_U8, WIDTH + 1, HEIGHT + 1);
  g_autoptr (AgsPlane) no_ink = ags_plane_new_zeroed (context, AGS_U8, WIDTH, HEIGHT);

  memset (cover->data, 255, cover->stride * HEIGHT + WIDTH + 1);
  for (int y = 0; y < area.height; y++) {
    for (int x = 0; x < area.width; x++) {
      set_sample (mask, x, y, 0, y < 20 || x > 70 ? g_test_rand_int_range (0, 3) : 0);
      set_sample (cover, area.x + x, area.y + y, 0, sample_at (mask, x, y, 0) ? 0 : 255);
    }
  }
  for (guint layout = 0; layout < G_N_ELEMENTS (layouts); layout++) {
    g_autofree guint8 *fast = random_bytes (), *naive = g_memdup2 (fast, SIZE);
    AgsFrame frame = view (fast, layout), twin = view (naive, layout);

    ags_paint_cutout (&frame, area, mask);
    paint_naively (&twin, cover, no_ink, ags_ink_new (&twin, 0));
    assert_close (fast, naive);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/paint/stamps-and-rectangles", test_stamps_and_rectangles);
  g_test_add_func ("/paint/ink-reads-back", test_ink_reads_back);
  g_test_add_func ("/paint/outline-of-a-disc", test_outline_of_a_disc);
  g_test_add_func ("/paint/specks-classes-and-instances", test_specks_classes_and_instances);
  g_test_add_func ("/paint/cutout", test_cutout);
  return g_test_run ();
}
