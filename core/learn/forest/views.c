#include "learn/forest/views.h"

#include "learn/forest/instances.h"

#include "image/resize.h"

#include <string.h>

#define MAX_VIEW_SIDE 448
#define MAX_VIEW_OBJECTS 20 /* usual sizes along a side */
#define NEAR_BOX_SHARE 0.5 /* of the views of boxes; the others may show none */

/* How far views stray, in octaves or stops to either side. Boxes say how large objects are, so a
 * model can learn a wide range of sizes from them. */
#define LABEL_ZOOM 0.4
#define BOX_ZOOM 0.7
#define BOX_STRETCH 0.2
#define EXPOSURE 0.8
#define CAST 0.15
#define CONTRAST 0.2
#define SATURATION 0.3
#define BOX_COLOUR_RANGE 1.4 /* times those four: shape makes up for what colour loses */

#define ZOOMED_SHARE 0.7 /* of the views of labels; the others keep their finest texture */
#define TURNED_SHARE 0.5 /* the others are at most mirrored, so that up still means something */

/* Objects are also sought in enlarged and in much reduced frames, so some views look like those. */
#define SOFT_SHARE 0.3
#define DISTANT_SHARE 0.08
#define DISTANT_SCALE 0.35
#define LEAST_DISTANT_SIZE 8 /* pixels */

#define SLIVER 3.5 /* times as long as wide */

/* In radii of the ellipse within a box. */
#define SURELY_INSIDE 0.85
#define SURELY_OUTSIDE 1.1
#define LABEL_INSIDE 0.75 /* for the published forest, which gives no boxes */
#define LABEL_OUTSIDE 1.0
#define CENTRE_INSIDE 0.4
#define CENTRE_OUTSIDE 0.55

/* In place of a head: the goal is the box's label. */
#define BOX_LABELS (-1)

static double
root_area (const AgsPlane *plane)
{
  return sqrt ((double) plane->width * plane->height);
}

AgsExample
ags_example_for_views (AgsContext *context, const AgsExample *example, double working_size)
{
  AgsExample copy = *example;
  int width = example->rgb->width, height = example->rgb->height;
  double needed = working_size * exp2 (example->boxes ? BOX_ZOOM : LABEL_ZOOM);

  if (root_area (example->rgb) > 1.4 * needed)
    ags_fit_size (ceil (MAX (width, height) * needed / root_area (example->rgb)), &width, &height);
  copy.rgb = ags_plane_resize (context, example->rgb, width, height);
  if (example->labels)
    copy.labels = ags_plane_resize_nearest (context, example->labels, width, height);
  if (example->leaf)
    copy.leaf = ags_plane_resize_nearest (context, example->leaf, width, height);
  return copy;
}

void
ags_example_for_views_clear (AgsExample *example)
{
  ags_plane_unref (example->rgb);
  g_clear_pointer (&example->labels, ags_plane_unref);
  g_clear_pointer (&example->leaf, ags_plane_unref);
}

/* A factor of up to 2^@range either way, likelier near 1. */
static double
jitter (GRand *random, double range)
{
  double first = g_rand_double (random);

  return exp2 (range * (first - g_rand_double (random)));
}

/* A crop of the given size around a labelled pixel, for scribbles may cover very little. */
static AgsRect
place_crop (const AgsExample *example, int width, int height, GRand *random)
{
  const AgsPlane *rgb = example->rgb;
  int x = 0, y = 0;

  for (int tries = 0; tries < 10000; tries++) {
    x = g_rand_int_range (random, 0, rgb->width);
    y = g_rand_int_range (random, 0, rgb->height);
    if (!example->has_unlabelled ||
        ((const guint8 *) ags_plane_row (example->labels, y))[x] != AGS_UNLABELLED)
      break;
  }
  if (example->boxes && example->boxes->len && g_rand_double (random) < NEAR_BOX_SHARE) {
    const AgsBox *box =
        &g_array_index (example->boxes, AgsBox, g_rand_int_range (random, 0, example->boxes->len));

    x = box->x0 * rgb->width + width * g_rand_double_range (random, -0.4, 0.4);
    y = box->y0 * rgb->height + height * g_rand_double_range (random, -0.4, 0.4);
  }
  return (AgsRect){ CLAMP (x - width / 2, 0, rgb->width - width),
    CLAMP (y - height / 2, 0, rgb->height - height), width, height };
}

static AgsPlane *
turn (AgsContext *context, const AgsView *view, const AgsPlane *plane)
{
  int width = view->transpose ? plane->height : plane->width;
  int height = view->transpose ? plane->width : plane->height;
  AgsPlane *turned = ags_plane_new_channels (context, AGS_U8, width, height, plane->channels);
  ptrdiff_t right = view->flip_x ? -1 : 1;
  ptrdiff_t down = (view->flip_y ? -1 : 1) * plane->stride * plane->channels;
  ptrdiff_t along = view->transpose ? down : right, across = view->transpose ? right : down;

  for (int c = 0; c < plane->channels; c++) {
    const guint8 *corner = ags_plane_channel_row (plane, view->flip_y ? plane->height - 1 : 0, c);

    corner += view->flip_x ? plane->width - 1 : 0;
    for (int y = 0; y < height; y++) {
      const guint8 *in = corner + y * across;
      guint8 *out = ags_plane_channel_row (turned, y, c);

      for (int x = 0; x < width; x++)
        out[x] = in[x * along];
    }
  }
  return turned;
}

static void
recolour (AgsPlane *rgb, GRand *random, double strength)
{
  double exposure = jitter (random, strength * EXPOSURE);
  double contrast = jitter (random, strength * CONTRAST);
  gint16 saturation = lround (32 * (jitter (random, strength * SATURATION) - 1));
  guint8 curves[3][256];

  for (int c = 0; c < 3; c++) {
    double gain = exposure * jitter (random, strength * CAST);

    for (int v = 0; v < 256; v++)
      curves[c][v] = MIN (100 * gain * pow (v / 100.0, contrast) + 0.5, 255);
  }
  for (int y = 0, width = rgb->width; y < rgb->height; y++) {
    guint8 *restrict r = ags_plane_channel_row (rgb, y, 0);
    guint8 *restrict g = ags_plane_channel_row (rgb, y, 1);
    guint8 *restrict b = ags_plane_channel_row (rgb, y, 2);

    for (int x = 0; x < width; x++) {
      gint16 grey = (r[x] + 2 * g[x] + b[x]) >> 2;
      gint16 red = r[x] + ((gint16) ((r[x] - grey) * saturation + 16) >> 5);
      gint16 green = g[x] + ((gint16) ((g[x] - grey) * saturation + 16) >> 5);
      gint16 blue = b[x] + ((gint16) ((b[x] - grey) * saturation + 16) >> 5);

      r[x] = CLAMP (red, 0, 255);
      g[x] = CLAMP (green, 0, 255);
      b[x] = CLAMP (blue, 0, 255);
    }
    for (int x = 0; x < width; x++) {
      r[x] = curves[0][r[x]];
      g[x] = curves[1][g[x]];
      b[x] = curves[2][b[x]];
    }
  }
}

AgsView
ags_view_draw (AgsContext *context, const AgsExample *example, double working_size,
    double usual_size, GRand *random)
{
  const AgsPlane *source = example->rgb;
  AgsView view = { example, .usual_size = usual_size };
  double scale = working_size / root_area (source);

  if (example->boxes)
    scale *= jitter (random, BOX_ZOOM) *
        (g_rand_double (random) < DISTANT_SHARE && usual_size * DISTANT_SCALE > LEAST_DISTANT_SIZE
                ? DISTANT_SCALE
                : 1);
  else if (g_rand_double (random) < ZOOMED_SHARE)
    scale *= exp2 (g_rand_double_range (random, -LABEL_ZOOM, LABEL_ZOOM));

  /* Up to a few pixels are always cut, to move the picture against the pyramid's grid. */
  int side =
      ceil (MIN (example->boxes ? MAX_VIEW_OBJECTS * usual_size : INFINITY, MAX_VIEW_SIDE) / scale);
  int width = MIN (source->width - g_rand_int_range (random, 0, source->width / 32 + 1), side);
  int height = MIN (source->height - g_rand_int_range (random, 0, source->height / 32 + 1), side);
  double stretch = example->boxes ? jitter (random, BOX_STRETCH) : 1;

  view.crop = place_crop (example, width, height, random);
  view.width = MAX (lround (width * scale * stretch), 1);
  view.height = MAX (lround (height * scale / stretch), 1);
  view.flip_x = g_rand_boolean (random);
  if (g_rand_double (random) < TURNED_SHARE) {
    view.flip_y = g_rand_boolean (random);
    view.transpose = g_rand_boolean (random);
  }

  AgsFrame whole = ags_frame_from_plane (source), part = ags_frame_view (&whole, view.crop);
  double sharpness = example->boxes && g_rand_double (random) < SOFT_SHARE
      ? g_rand_double_range (random, 0.4, 0.9)
      : 1;
  g_autoptr (AgsPlane) taken = ags_frame_to_rgb (
      context, &part, ceil (view.width * sharpness), ceil (view.height * sharpness));
  AgsFrame taken_frame = ags_frame_from_plane (taken);
  g_autoptr (AgsPlane) scaled = sharpness < 1
      ? ags_frame_to_rgb (context, &taken_frame, view.width, view.height)
      : ags_plane_ref (taken);

  view.rgb = turn (context, &view, scaled);
  recolour (view.rgb, random, example->boxes ? BOX_COLOUR_RANGE : 1);
  return view;
}

void
ags_view_clear (AgsView *view)
{
  g_clear_pointer (&view->rgb, ags_plane_unref);
}

static AgsPlane *
truth_from_labels (AgsContext *context, const AgsView *view, int head)
{
  gboolean unknown = head == AGS_HEAD_LEAF && !view->example->leaf;
  g_autoptr (AgsPlane) part = ags_plane_crop (context,
      head == AGS_HEAD_LEAF && !unknown ? view->example->leaf : view->example->labels, view->crop);
  g_autoptr (AgsPlane) scaled = ags_plane_resize_nearest (context, part, view->width, view->height);
  g_autoptr (AgsPlane) labels = turn (context, view, scaled);
  AgsPlane *truth = ags_plane_new_channels (context, AGS_U8, labels->width, labels->height, 2);
  gboolean any_class = head < AGS_HEAD_FIRST_CLASS;
  guint8 first = any_class ? 1 : head - AGS_HEAD_FIRST_CLASS + 1;
  guint8 last = any_class ? AGS_MAX_CLASSES : first,
         first_counted = unknown ? AGS_UNLABELLED : !any_class;

  for (int y = 0, width = labels->width; y < labels->height; y++) {
    const guint8 *label = ags_plane_row (labels, y);
    guint8 *restrict goal = ags_plane_channel_row (truth, y, AGS_TRUTH_GOAL);
    guint8 *restrict weight = ags_plane_channel_row (truth, y, AGS_TRUTH_WEIGHT);

    for (int x = 0; x < width; x++) {
      goal[x] = -((label[x] >= first) & (label[x] <= last));
      weight[x] = -((label[x] >= first_counted) & (label[x] != AGS_UNLABELLED));
    }
  }
  return truth;
}

typedef struct {
  double x, y, x_radius, y_radius;
} Ellipse;

/* As people draw them, boxes end at the edge of the picture. A radius is 0 if it is outside. */
static Ellipse
ellipse_in_view (const AgsView *view, const AgsBox *box)
{
  const AgsPlane *source = view->example->rgb;
  AgsRect crop = view->crop;
  double x0 = CLAMP ((box->x0 * source->width - crop.x) / crop.width, 0, 1) * view->width;
  double x1 = CLAMP ((box->x1 * source->width - crop.x) / crop.width, 0, 1) * view->width;
  double y0 = CLAMP ((box->y0 * source->height - crop.y) / crop.height, 0, 1) * view->height;
  double y1 = CLAMP ((box->y1 * source->height - crop.y) / crop.height, 0, 1) * view->height;
  Ellipse e = { (x0 + x1) / 2, (y0 + y1) / 2, (x1 - x0) / 2, (y1 - y0) / 2 };

  e.x = view->flip_x ? view->width - e.x : e.x;
  e.y = view->flip_y ? view->height - e.y : e.y;
  return view->transpose ? (Ellipse){ e.y, e.x, e.y_radius, e.x_radius } : e;
}

static gboolean
touches_edge (const AgsPlane *plane, Ellipse e)
{
  return e.x - e.x_radius < 1 || e.y - e.y_radius < 1 || e.x + e.x_radius > plane->width - 1 ||
      e.y + e.y_radius > plane->height - 1;
}

/* The middle of a box is taken for the object, and its rim may be either. */
static void
paint_box (AgsPlane *truth, const AgsView *view, const AgsBox *box, int head)
{
  Ellipse e = ellipse_in_view (view, box);
  gboolean whole = head != AGS_HEAD_CENTRE && head != AGS_HEAD_SIZE;
  double inside = head == BOX_LABELS ? LABEL_INSIDE : whole ? SURELY_INSIDE : CENTRE_INSIDE;
  double outside = head == BOX_LABELS ? LABEL_OUTSIDE : whole ? SURELY_OUTSIDE : CENTRE_OUTSIDE;
  int value = 255;

  /* Boxes are loose, so a sliver that the view leaves may not show the object at all. */
  if (e.x_radius == 0 || e.y_radius == 0)
    return;
  if (MAX (e.x_radius, e.y_radius) > SLIVER * MIN (e.x_radius, e.y_radius) &&
      touches_edge (truth, e))
    inside = 0;

  if (head == BOX_LABELS)
    value = box->label;
  else if (head == AGS_HEAD_SIZE)
    value = lround (255 * ags_size_as_share (2 * MAX (e.x_radius, e.y_radius) / view->usual_size));
  else if (head >= AGS_HEAD_FIRST_CLASS && box->label != head - AGS_HEAD_FIRST_CLASS + 1)
    value = 0;

  for (int y = MAX (e.y - e.y_radius * outside, 0);
       y < MIN (e.y + e.y_radius * outside, truth->height); y++) {
    guint8 *goal = ags_plane_channel_row (truth, y, AGS_TRUTH_GOAL);
    guint8 *weight = ags_plane_channel_row (truth, y, AGS_TRUTH_WEIGHT);

    for (int x = MAX (e.x - e.x_radius * outside, 0);
         x < MIN (e.x + e.x_radius * outside, truth->width); x++) {
      double dx = (x + 0.5 - e.x) / e.x_radius, dy = (y + 0.5 - e.y) / e.y_radius;

      if (dx * dx + dy * dy <= inside * inside) {
        goal[x] = value;
        weight[x] = 255;
      } else if (dx * dx + dy * dy <= outside * outside && goal[x] == 0) {
        weight[x] = 0;
      }
    }
  }
}

/* A crowd is neither object nor background, but objects that are boxed within it count. */
static void
ignore_box (AgsPlane *truth, Ellipse e)
{
  for (int y = MAX (e.y - e.y_radius, 0); y < MIN (e.y + e.y_radius, truth->height); y++)
    for (int x = MAX (e.x - e.x_radius, 0); x < MIN (e.x + e.x_radius, truth->width); x++)
      ((guint8 *) ags_plane_channel_row (truth, y, AGS_TRUTH_WEIGHT))[x] = 0;
}

static AgsPlane *
truth_from_boxes (AgsContext *context, const AgsView *view, int head)
{
  const GArray *boxes = view->example->boxes;
  AgsPlane *truth =
      ags_plane_new_channels (context, AGS_U8, view->rgb->width, view->rgb->height, 2);
  gboolean background_counts = head <= AGS_HEAD_CENTRE;

  for (int y = 0; y < truth->height; y++) {
    memset (ags_plane_channel_row (truth, y, AGS_TRUTH_GOAL), 0, truth->width);
    memset (
        ags_plane_channel_row (truth, y, AGS_TRUTH_WEIGHT), 255 * background_counts, truth->width);
  }
  for (guint i = 0; i < boxes->len; i++)
    if (g_array_index (boxes, AgsBox, i).label == AGS_UNLABELLED)
      ignore_box (truth, ellipse_in_view (view, &g_array_index (boxes, AgsBox, i)));
  for (guint i = 0; i < boxes->len; i++) {
    const AgsBox *box = &g_array_index (boxes, AgsBox, i);

    if (box->label != AGS_UNLABELLED)
      paint_box (truth, view, box, head);
  }
  return truth;
}

AgsPlane *
ags_view_truth (AgsContext *context, const AgsView *view, int level, int head)
{
  if (level == 0)
    return (view->example->boxes ? truth_from_boxes : truth_from_labels) (context, view, head);

  g_autoptr (AgsPlane) finer = ags_view_truth (context, view, level - 1, head);

  return ags_plane_halve (context, finer);
}

AgsPlane *
ags_example_labels (AgsContext *context, const AgsExample *example)
{
  if (example->labels)
    return ags_plane_ref (example->labels);

  AgsPlane *rgb = example->rgb;
  AgsView whole = { example, rgb, { 0, 0, rgb->width, rgb->height }, 0, rgb->width, rgb->height };
  g_autoptr (AgsPlane) truth = truth_from_boxes (context, &whole, BOX_LABELS);
  AgsPlane *labels = ags_plane_new (context, AGS_U8, rgb->width, rgb->height);

  for (int y = 0; y < labels->height; y++) {
    const guint8 *goal = ags_plane_channel_row (truth, y, AGS_TRUTH_GOAL);
    const guint8 *weight = ags_plane_channel_row (truth, y, AGS_TRUTH_WEIGHT);
    guint8 *label = ags_plane_row (labels, y);

    for (int x = 0; x < labels->width; x++)
      label[x] = weight[x] ? goal[x] : AGS_UNLABELLED;
  }
  return labels;
}
