/* The 8-bit planes that a cascade's features read: colour, texture, its own scores so far and a
 * network's features, on a pyramid and at several blurs. Each is computed when it is first asked
 * for.
 *
 * Stored models name these planes by number and hold thresholds on their values. A channel can be
 * appended, but never changed. */
#pragma once

#include "learn/forest/backbone.h"

enum {
  AGS_N_LEVELS = 6, /* level 0 is the picture at its working size; each next one halves it */
  AGS_N_BLURS = 6, /* blur b adds a 3×3 binomial filter with taps 2^(b-1) apart to blur b-1 */
  AGS_MAP_BORDER = 16, /* replicated pixels around every map */
  AGS_N_DIRECTIONS = 4, /* right, down and right, down, down and left */
};

/* A score is a byte: AGS_SCORE_EVEN + AGS_SCORE_PER_LOGIT * log-odds. */
enum {
  AGS_SCORE_EVEN = 128,
  AGS_SCORE_PER_LOGIT = 16,
};

double ags_score_as_probability (int score);
int ags_score_from_probability (double probability);

/* What a score is about. */
enum {
  AGS_HEAD_TARGET,
  AGS_HEAD_CENTRE, /* the pixel is in the middle of an object; or, without boxes, a wider view */
  AGS_HEAD_SIZE, /* of that object: see ags_size_as_share () */
  AGS_HEAD_LEAF = AGS_HEAD_SIZE, /* without boxes: the pixel is part of a leaf */
  AGS_HEAD_FIRST_CLASS, /* a target pixel is of this class; one head a class */
};

typedef enum {
  AGS_CHANNEL_LIGHTNESS,
  AGS_CHANNEL_REDNESS,
  AGS_CHANNEL_YELLOWNESS,
  AGS_CHANNEL_HUE,
  AGS_CHANNEL_CHROMA,
  AGS_N_COLOURS,
  /* The same five, less their means over the picture's foliage. */
  AGS_CHANNEL_RELATIVE = AGS_N_COLOURS,

  /* Texture, measured at this level. */
  AGS_CHANNEL_EDGE = AGS_CHANNEL_RELATIVE + AGS_N_COLOURS,
  AGS_CHANNEL_DETAIL,
  AGS_CHANNEL_COLOUR_EDGE,
  AGS_CHANNEL_ORIENTED, /* edge strength across each direction */
  AGS_CHANNEL_SLOPE = AGS_CHANNEL_ORIENTED + AGS_N_DIRECTIONS, /* the unit gradient along each */
  /* The texture channels before the slopes, measured one level finer and averaged. */
  AGS_CHANNEL_FINER = AGS_CHANNEL_SLOPE + AGS_N_DIRECTIONS,
  /* The first three, measured at level 0. */
  AGS_CHANNEL_FINEST = AGS_CHANNEL_FINER + AGS_CHANNEL_SLOPE - AGS_CHANNEL_EDGE,
  AGS_CHANNEL_COHERENCE = AGS_CHANNEL_FINEST + 3, /* how far nearby edges run one way */

  /* From the scores. */
  AGS_CHANNEL_SCORE,
  AGS_CHANNEL_PROBABILITY,
  AGS_CHANNEL_GUIDED, /* the score, whose blurs stop at changes of colour */
  AGS_CHANNEL_LIKENESS, /* the mean probability of this colour in this picture */
  AGS_CHANNEL_BELOW_BEST, /* the score, less the picture's best */
  AGS_CHANNEL_CENTRE,

  AGS_CHANNEL_NETWORK, /* the first of the backbone's maps */
  AGS_N_CHANNELS = AGS_CHANNEL_NETWORK + AGS_MAX_BACKBONE_MAPS,
} AgsChannel;

typedef struct _AgsMaps AgsMaps;

/* A score starts from the backbone's prior, or else even, except that the centre's is the target's
 * until it is first set. @backbone must outlive the maps. */
AgsMaps *ags_maps_new (
    AgsContext *context, const AgsPlane *rgb, int n_heads, const AgsBackbone *backbone);
void ags_maps_free (AgsMaps *maps);

/* The plane is the maps'. One made from scores lasts until a score is set. */
const AgsPlane *ags_maps_get (AgsMaps *maps, int level, AgsChannel channel, int blur);

/* The head's last score, averaged or interpolated to @level. */
const AgsPlane *ags_maps_score (AgsMaps *maps, int level, int head);

/* An uninitialised plane for ags_maps_take_score (). */
AgsPlane *ags_maps_new_plane (const AgsMaps *maps, int level);
void ags_maps_take_score (AgsMaps *maps, int level, int head, AgsPlane *score);

/* The next level of a U8 plane's pyramid. */
AgsPlane *ags_plane_halve (AgsContext *context, const AgsPlane *plane);

/* The probability, out of 255, that each score stands for. */
AgsPlane *ags_score_to_probability (AgsContext *context, const AgsPlane *score);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsMaps, ags_maps_free)
