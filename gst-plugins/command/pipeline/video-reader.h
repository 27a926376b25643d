/* The upright SDR frames of a video file, stream or camera, in a format that the analysers read. */
#pragma once

#include <gst/gst.h>

typedef struct VideoReader VideoReader;

VideoReader *video_reader_new (const char *uri, GError **error);
void video_reader_free (VideoReader *reader);

/* NULL at the end, after work_stop (), or with an error. A live source drops the frames that come
 * while the caller is busy; a file loses none. */
GstSample *video_reader_next (VideoReader *reader, GError **error);

/* The file's and the video's tags, which are known once a frame has been read. */
GstTagList *video_reader_tags (VideoReader *reader);

gboolean video_reader_is_live (const VideoReader *reader);

/* How much has been read, from 0 to 1, or -1 if the length is unknown. */
double video_reader_share (const VideoReader *reader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (VideoReader, video_reader_free)
