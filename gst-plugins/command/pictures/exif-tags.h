/* When and where a picture was taken. */
#pragma once

#include <gst/gst.h>
#include <libexif/exif-data.h>

/* The date and the location in @exif, which may be NULL, as a video's tags would give them. A
 * camera's clock shows local time, so there is a date only if the picture states its zone, has a
 * GPS time, or is given a @zone, which may be NULL. */
GstTagList *tags_from_exif (ExifData *exif, GTimeZone *zone);
