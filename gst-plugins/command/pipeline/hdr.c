/* As ITU-R BT.2408 maps by display light: 203 cd/m² becomes white, and what is brighter is clipped,
 * as an SDR camera would clip it. The curves and their constants are BT.2100's. */
#include "pipeline/hdr.h"

#include <math.h>

#define REFERENCE_WHITE 203.0
#define DISPLAY_GAMMA 2.4 /* BT.1886 */

enum {
  WHITE = 1 << 14, /* in linear light */
};

struct ToneMap {
  int linear[3][256][3]; /* what each sample adds to BT.709's red, green and blue */
  guint8 encoded[WHITE + 1];
};

static double
hlg_light (double signal)
{
  double scene = signal <= 0.5 ? signal * signal / 3
                               : (exp ((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;

  return 1000 * pow (scene, 1.2) / REFERENCE_WHITE;
}

static double
pq_light (double signal)
{
  double root = pow (signal, 1 / 78.84375);

  return 10000 *
      pow (MAX (root - 0.8359375, 0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125) /
      REFERENCE_WHITE;
}

ToneMap *
tone_map_new (const GstVideoColorimetry *colorimetry)
{
  /* BT.2087's matrix, inverted. */
  static const double from_bt2020[3][3] = { { 1.6605, -0.5876, -0.0728 },
    { -0.1246, 1.1329, -0.0083 }, { -0.0182, -0.1006, 1.1187 } };
  gboolean is_hlg = colorimetry->transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67;
  gboolean is_pq = colorimetry->transfer == GST_VIDEO_TRANSFER_SMPTE2084;
  gboolean is_wide = colorimetry->primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020;

  if (!is_hlg && !is_pq && !is_wide)
    return NULL;

  ToneMap *map = g_new (ToneMap, 1);

  for (int level = 0; level < 256; level++) {
    double signal = level / 255.0;
    double light = is_hlg ? hlg_light (signal)
        : is_pq           ? pq_light (signal)
                          : pow (signal, DISPLAY_GAMMA);

    for (int from = 0; from < 3; from++)
      for (int to = 0; to < 3; to++)
        map->linear[from][level][to] =
            (int) lround (WHITE * light * (is_wide ? from_bt2020[to][from] : from == to));
  }
  for (int light = 0; light <= WHITE; light++)
    map->encoded[light] = lround (255 * pow ((double) light / WHITE, 1 / DISPLAY_GAMMA));
  return map;
}

static void
map_row (const ToneMap *map, guint8 *pixel, int width)
{
  for (int x = 0; x < width; x++, pixel += 4) {
    const int *red = map->linear[0][pixel[0]], *green = map->linear[1][pixel[1]];
    const int *blue = map->linear[2][pixel[2]];

    for (int c = 0; c < 3; c++)
      pixel[c] = map->encoded[CLAMP (red[c] + green[c] + blue[c], 0, WHITE)];
  }
}

GstSample *
tone_map_apply (const ToneMap *map, GstSample *sample)
{
  g_autoptr (GstCaps) caps = gst_caps_copy (gst_sample_get_caps (sample));
  g_autoptr (GstBuffer) buffer = gst_buffer_copy (gst_sample_get_buffer (sample));
  GstSegment segment = *gst_sample_get_segment (sample);
  GstVideoInfo info;
  GstVideoFrame frame;

  gst_sample_unref (sample);
  gst_caps_set_simple (caps, "colorimetry", G_TYPE_STRING, GST_VIDEO_COLORIMETRY_SRGB, NULL);
  if (gst_video_info_from_caps (&info, caps) &&
      gst_video_frame_map (&frame, &info, buffer, GST_MAP_READWRITE)) {
    for (int y = 0; y < info.height; y++)
      map_row (map, (guint8 *) frame.data[0] + (ptrdiff_t) y * frame.info.stride[0], info.width);
    gst_video_frame_unmap (&frame);
  }
  return gst_sample_new (buffer, caps, &segment, NULL);
}
