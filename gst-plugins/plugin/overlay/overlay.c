#include "overlay.h"

#include "captions.h"

#include "image/resize.h"
#include <agriseg/regions.h>

enum {
  WHITE = 0xffffff,
  BOX_OPACITY = 200,
};

static const AgsChoices mode_choices = {
  "AgsOverlayMode",
  (const GEnumValue[]){
      { OVERLAY_TINT, "Outline the objects and tint them", "tint" },
      { OVERLAY_OUTLINE, "Outline the objects", "outline" },
      { OVERLAY_CUTOUT, "Blacken all but the objects", "cutout" },
      { 0 },
  },
};

const AgsParam overlay_params[] = {
  AGS_PARAM_CHOICE (
      OverlayParams, mode, &mode_choices, OVERLAY_TINT, AGS_ANY, "How the mask is shown"),
  AGS_PARAM_DOUBLE (OverlayParams, opacity, 0, 1, 0.25, AGS_ANY, "Opacity of the tint"),
  AGS_PARAM_INT (
      OverlayParams, color, 0, WHITE, 0xff3d9a, AGS_ANY, "Colour of the first class, as 0xRRGGBB"),
  AGS_PARAM_INT (OverlayParams, line_width, 0, AGS_MAX_LINE_WIDTH, 0, AGS_ANY,
      "Width of the outlines in pixels (0 = to suit the frame)"),
  AGS_PARAM_INT (OverlayParams, font_size, 0, 256, 0, AGS_ANY,
      "Size of the text in pixels (0 = to suit the frame)"),
  AGS_PARAM_BOOL (OverlayParams, boxes, FALSE, AGS_ANY, "Draw a box around each region"),
  AGS_PARAM_BOOL (OverlayParams, labels, TRUE, AGS_ANY, "Label the leaves and the largest regions"),
  AGS_PARAM_INT (OverlayParams, max_labels, 0, 1000, 24, AGS_ANY, "Most labels in a frame"),
  AGS_PARAM_BOOL (OverlayParams, summary, TRUE, AGS_ANY,
      "Show the severity, the count and the classes in the top left corner"),
  AGS_PARAM_BOOL (OverlayParams, leaf, FALSE, AGS_ANY,
      "Outline the leaves too; without a mask they always are"),
  AGS_PARAM_BOOL (OverlayParams, number_leaves, FALSE, AGS_ANY,
      "Outline every leaf, and write its id and severity on it"),
  { 0 },
};

struct _Overlay {
  AgsContext *context;
  Lettering *lettering;
};

typedef struct {
  Overlay *overlay;
  const OverlayParams *params;
  const AgsFrame *frame;
  const AgsAnalysis *analysis;
  int line_width, hairline;
} Drawing;

Overlay *
overlay_new (void)
{
  Overlay *overlay = g_new0 (Overlay, 1);

  overlay->context = ags_context_new (1);
  return overlay;
}

void
overlay_free (Overlay *overlay)
{
  g_clear_pointer (&overlay->lettering, lettering_free);
  ags_context_unref (overlay->context);
  g_free (overlay);
}

/* Colours that crops and soil do not have. */
static guint32
class_colour (const Drawing *drawing, int index)
{
  static const guint32 others[] = { 0x00d9ff, 0xffe600, 0x9d6bff, 0xff7a1a, 0x3d7bff, 0x4dffc3,
    0xff3333, 0xffc2e8, WHITE };

  return index == 0 ? (guint32) drawing->params->color
                    : others[(index - 1) % G_N_ELEMENTS (others)];
}

static AgsPlane *
plane_at_full_size (const Drawing *drawing, AgsPlaneId id)
{
  AgsRect area = drawing->analysis->area;

  if (area.width == 0)
    return NULL;
  return ags_analysis_plane_at_size (
      drawing->overlay->context, drawing->analysis, id, area.width, area.height);
}

/* Leaves that were parted are outlined apart. */
static AgsPlane *
leaves_at_full_size (const Drawing *drawing)
{
  const AgsAnalysis *analysis = drawing->analysis;

  if (analysis->findings && analysis->findings->leaf_labels)
    return ags_plane_resize_nearest (drawing->overlay->context, analysis->findings->leaf_labels,
        analysis->area.width, analysis->area.height);
  return plane_at_full_size (drawing, AGS_PLANE_LEAF);
}

static void
draw_mask (const Drawing *drawing)
{
  const AgsAnalysis *analysis = drawing->analysis;
  const OverlayParams *params = drawing->params;
  g_autoptr (AgsPlane) mask = plane_at_full_size (drawing, AGS_PLANE_MASK);
  g_autoptr (AgsPlane) leaf =
      params->leaf || params->number_leaves || !mask ? leaves_at_full_size (drawing) : NULL;
  AgsInk inks[256] = { ags_ink_new (drawing->frame, WHITE) };

  for (int i = 1; i < 256; i++)
    inks[i] = inks[0];
  if (params->mode == OVERLAY_CUTOUT)
    ags_paint_cutout (drawing->frame, analysis->area, mask ? mask : leaf);
  if (leaf && (mask || params->mode != OVERLAY_CUTOUT))
    ags_paint_outlines (
        drawing->frame, &(AgsOutlines){ analysis->area, leaf, NULL, inks, drawing->hairline, 0 });
  if (!mask || params->mode == OVERLAY_CUTOUT)
    return;

  g_autoptr (AgsPlane) instances = plane_at_full_size (drawing, AGS_PLANE_INSTANCES);
  int fill = params->mode == OVERLAY_TINT ? lround (255 * params->opacity) : 0;

  for (int i = 0; i < analysis->n_classes; i++)
    inks[ags_analysis_class_value (analysis, i)] =
        ags_ink_new (drawing->frame, class_colour (drawing, i));
  ags_paint_outlines (drawing->frame,
      &(AgsOutlines){ analysis->area, mask, instances, inks, drawing->line_width, fill });
}

static void
draw_boxes (const Drawing *drawing)
{
  GArray *regions = drawing->analysis->findings->regions;

  for (guint i = 0; i < regions->len; i++) {
    const AgsRegion *region = &g_array_index (regions, AgsRegion, i);
    int index = captions_class_index (drawing->analysis, region->class_name);

    ags_paint_box (drawing->frame, region->box, drawing->hairline,
        ags_ink_new (drawing->frame, class_colour (drawing, index)), BOX_OPACITY);
  }
}

/* Halfway to white, which any colour needs to be read on a dark plate. */
static guint32
lighten (guint32 rgb)
{
  return (rgb >> 1 & 0x7f7f7f) + 0x808080;
}

static void
draw_captions (const Drawing *drawing, int font_size)
{
  Overlay *overlay = drawing->overlay;
  const OverlayParams *params = drawing->params;

  if (!overlay->lettering || lettering_get_size (overlay->lettering) != font_size) {
    g_clear_pointer (&overlay->lettering, lettering_free);
    overlay->lettering = lettering_new (font_size);
  }

  const AgsAnalysis *analysis = drawing->analysis;
  g_autoptr (AgsPlane) leaves =
      params->number_leaves && analysis->findings && analysis->planes[AGS_PLANE_LEAF]
      ? ags_leaf_labels (overlay->context, analysis)
      : NULL;
  g_autoptr (GArray) captions = captions_lay_out (overlay->lettering, analysis, leaves,
      params->summary, params->labels ? params->max_labels : 0);

  for (guint i = 0; i < captions->len; i++) {
    const Caption *caption = &g_array_index (captions, Caption, i);

    lettering_paint (overlay->lettering, overlay->context, drawing->frame, caption->plate.x,
        caption->plate.y, caption->text,
        caption->class_index < 0 ? WHITE : lighten (class_colour (drawing, caption->class_index)));
  }
}

void
overlay_draw (Overlay *overlay, const OverlayParams *params, const AgsFrame *frame,
    const AgsAnalysis *analysis)
{
  /* Small frames get more than their share, so that text stays legible. */
  double side = sqrt ((double) frame->width * frame->height);
  int font_size = params->font_size ? params->font_size : MAX (lround (4.5 + side / 62), 9);
  int line_width =
      params->line_width ? params->line_width : MIN (lround (1.1 + side / 650), AGS_MAX_LINE_WIDTH);
  Drawing drawing = { overlay, params, frame, analysis, line_width, (line_width + 1) / 2 };

  ags_context_trim (overlay->context);
  draw_mask (&drawing);
  /* The region of interest. This line is outside a frame that is analysed whole. */
  if (analysis->area.width > 0 && params->mode != OVERLAY_CUTOUT)
    ags_paint_box (
        frame, analysis->area, drawing.hairline, ags_ink_new (frame, WHITE), BOX_OPACITY);
  if (params->boxes && analysis->findings)
    draw_boxes (&drawing);
  if (params->summary || params->labels || params->number_leaves)
    draw_captions (&drawing, font_size);
}
