/* Brings HDR and wide-gamut video to the SDR colours that the methods know. */
#pragma once

#include <gst/video/video.h>

typedef struct ToneMap ToneMap;

/* NULL for video that needs none. */
ToneMap *tone_map_new (const GstVideoColorimetry *colorimetry);

/* Takes over @sample, which is RGBx in those colours, and returns it in sRGB. */
GstSample *tone_map_apply (const ToneMap *map, GstSample *sample);
