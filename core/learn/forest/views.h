/* An example as another camera might have seen it, with what each head should say about it. */
#pragma once

#include "learn/forest/examples.h"

typedef struct {
  const AgsExample *example;
  AgsPlane *rgb;

  /*< private >*/
  AgsRect crop; /* of example->rgb */
  double usual_size;
  int width, height; /* of the scaled crop, before it is turned */
  gboolean flip_x, flip_y, transpose;
} AgsView;

/* A copy that is no larger than its views need. It borrows the boxes, and owns its planes. */
AgsExample ags_example_for_views (
    AgsContext *context, const AgsExample *example, double working_size);
void ags_example_for_views_clear (AgsExample *example);

/* @working_size is the root of the area at which a picture is analysed, and @usual_size the side
 * of a typical box there. */
AgsView ags_view_draw (AgsContext *context, const AgsExample *example, double working_size,
    double usual_size, GRand *random);
void ags_view_clear (AgsView *view);

/* A U8 plane at a level of the view's pyramid, with these channels, out of 255. */
enum {
  AGS_TRUTH_GOAL, /* already multiplied by the weight */
  AGS_TRUTH_WEIGHT,
};
AgsPlane *ags_view_truth (AgsContext *context, const AgsView *view, int level, int head);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsView, ags_view_clear)
