/* Small annotated copies of pictures. They are drawn after scaling, so their text stays sharp. */
#pragma once

#include "pipeline/chain.h"
#include "pipeline/result.h"

/* An array of @count Feeds, which follow the --set options of @chain. */
GPtrArray *thumbnail_start_overlays (const ChainOptions *chain, int count, GError **error);

/* A JPEG of the picture @original, with its @result drawn on by one of those feeds. */
GBytes *thumbnail_draw (Feed *overlay, AgsContext *context, const AgsFrame *original,
    const Result *result, GError **error);
