/* Demuxers take the end of a truncated file for the end of the video, and a video's duration does
 * not tell, since sound may outlast the picture. The sizes that its container states do. */
#pragma once

#include <glib.h>

typedef enum {
  CONTAINER_UNKNOWN, /* it states no size */
  CONTAINER_WHOLE,
  CONTAINER_TRUNCATED,
} ContainerState;

/* Knows MP4 and QuickTime, Matroska and WebM, AVI, FLV and MPEG transport streams. */
ContainerState container_check (const char *path);
