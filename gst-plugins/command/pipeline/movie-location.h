/* Phones and FFmpeg keep a video's location in boxes of an MP4 or QuickTime file that GStreamer's
 * demuxer passes over. */
#pragma once

#include <gst/gst.h>

/* Adds to @tags what the file at @path has, if it is a regular one. */
void movie_add_location (const char *path, GstTagList *tags);
