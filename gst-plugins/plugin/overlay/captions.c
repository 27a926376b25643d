#include "captions.h"

#include <math.h>

/* Labels stop when they hide this share of the frame. */
#define MOST_HIDDEN 0.1

/* A lesion's share of the leaf, in percent, below which saying it is clutter. */
#define LEAST_SHARE 0.5

/* Beside a leaf this many times larger, a leaf is background and gets no label. */
#define LEAF_RATIO 5

typedef struct {
  Lettering *lettering;
  const AgsAnalysis *analysis;
  GArray *captions;
  GPtrArray *regions; /* those that no label may hide, largest first */
  int gap, labels_left;
  double area_left;
  guint n_leaves; /* those to label */
} Layout;

int
captions_class_index (const AgsAnalysis *analysis, const char *class_name)
{
  for (int i = 0; i < analysis->n_classes; i++)
    if (analysis->classes[i] == class_name)
      return i;
  return 0;
}

static void
add_word (GString *text, const char *word)
{
  g_string_append_printf (text, text->len ? " %s" : "%s", word);
}

/* With a decimal point in any locale, as in the records. Adds nothing for NAN. */
static void
add_figure (GString *text, const char *format, double value, const char *unit)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (isnan (value))
    return;
  add_word (text, g_ascii_formatd (digits, sizeof digits, format, value));
  g_string_append (text, unit);
}

/* A little is not shown as nothing. */
static void
add_percentage (GString *text, double percent)
{
  if (percent > 0 && percent < 0.05)
    add_word (text, "<0.1%");
  else
    add_figure (text, "%.1f", percent, "%");
}

static void
add_caption (Layout *layout, AgsRect plate, const char *text, int class_index)
{
  Caption caption = { plate, g_strdup (text), class_index };

  g_array_append_val (layout->captions, caption);
}

/* The lines stack up in the top left corner, down to half of the frame. Empties @text. */
static void
add_summary_line (Layout *layout, GString *text, int class_index)
{
  AgsRect plate = lettering_measure (layout->lettering, text->str);

  plate.x = 2 * layout->gap;
  plate.y = plate.x + (int) layout->captions->len * (plate.height + layout->gap);
  if (text->len && plate.x < layout->analysis->frame_width &&
      plate.y + plate.height <= layout->analysis->frame_height / 2)
    add_caption (layout, plate, text->str, class_index);
  g_string_truncate (text, 0);
}

static void
summarise (Layout *layout)
{
  const AgsAnalysis *analysis = layout->analysis;
  const AgsFindings *findings = analysis->findings;
  g_autoptr (GString) text = g_string_new (NULL);
  int in_view[AGS_MAX_CLASSES] = { 0 };

  if (findings && !isnan (findings->severity)) {
    add_word (text, "severity");
    add_percentage (text, findings->severity);
    add_summary_line (layout, text, -1);
  }
  if (findings && findings->count >= 0) {
    g_string_printf (text, "count %" G_GINT64_FORMAT, findings->count);
    add_summary_line (layout, text, -1);
  }
  for (guint i = 0; findings && i < findings->regions->len; i++)
    in_view[captions_class_index (
        analysis, g_array_index (findings->regions, AgsRegion, i).class_name)]++;

  /* These lines are also the key to the colours. */
  for (int i = 0; i < analysis->n_classes; i++) {
    if (findings && (in_view[i] || analysis->n_classes == 1))
      g_string_printf (
          text, "%s × %d%s", analysis->classes[i], in_view[i], findings->truncated ? "+" : "");
    else if (!findings && analysis->n_classes > 1)
      add_word (text, analysis->classes[i]);
    add_summary_line (layout, text, i);
  }
}

static gboolean
overlaps (AgsRect a, AgsRect b)
{
  return ags_rect_intersect (a, b).width > 0;
}

static gboolean
covers_a_caption (const Layout *layout, AgsRect plate)
{
  AgsRect spaced = { plate.x - 1, plate.y - 1, plate.width + 2, plate.height + 2 };

  for (guint i = 0; i < layout->captions->len; i++)
    if (overlaps (spaced, g_array_index (layout->captions, Caption, i).plate))
      return TRUE;
  return FALSE;
}

static gboolean
is_free (const Layout *layout, AgsRect plate, const AgsRegion *own)
{
  if (covers_a_caption (layout, plate))
    return FALSE;
  for (guint i = 0; i < layout->regions->len; i++) {
    const AgsRegion *region = layout->regions->pdata[i];

    /* A label takes little from a large region, whose box may well hold the others. */
    if (region != own && overlaps (plate, region->box) &&
        (double) region->box.width * region->box.height < 16.0 * plate.width * plate.height)
      return FALSE;
  }
  return TRUE;
}

/* Tries above @box, below it, either side of it and in its middle. */
static void
add_label (Layout *layout, AgsRect box, const char *text, const AgsRegion *region)
{
  if (!*text || layout->labels_left == 0 || layout->area_left <= 0)
    return;

  AgsRect plate = lettering_measure (layout->lettering, text);
  int last_x = layout->analysis->frame_width - plate.width, gap = layout->gap + 1;
  int last_y = layout->analysis->frame_height - plate.height;
  int x = box.x + (box.width - plate.width) / 2, y = box.y + (box.height - plate.height) / 2;
  const int corners[][2] = { { x, box.y - gap - plate.height }, { x, box.y + box.height + gap + 1 },
    { box.x + box.width + gap + 1, y }, { box.x - gap - plate.width, y }, { x, y } };
  gboolean is_small = (double) box.width * box.height < 4.0 * plate.width * plate.height;

  for (guint i = 0; i < G_N_ELEMENTS (corners) && last_y >= 0; i++) {
    plate.x = MAX (MIN (corners[i][0], last_x), 0) & ~1;
    plate.y = CLAMP (corners[i][1], 0, last_y) & ~1;
    if (!(is_small && overlaps (plate, box)) && is_free (layout, plate, region)) {
      add_caption (layout, plate, text,
          region ? captions_class_index (layout->analysis, region->class_name) : -1);
      layout->labels_left--;
      layout->area_left -= plate.width * plate.height;
      return;
    }
  }
}

/* The summary has the severity of a lone leaf, and of leaves that are all healthy. */
static void
label_leaf (Layout *layout, const AgsLeaf *leaf, gboolean with_severity)
{
  g_autoptr (GString) text = g_string_new (leaf->disease.label);

  if (leaf->disease.label && !isnan (leaf->disease.confidence))
    g_string_append_printf (text, " (%ld%%)", lround (100 * leaf->disease.confidence));
  if (with_severity && !isnan (leaf->severity)) {
    add_word (text, text->len ? "· severity" : "severity");
    add_percentage (text, leaf->severity);
  }
  add_label (layout, leaf->box, text->str, NULL);
}

/* The middle of the leaf's longest run in its box's middle row, which a curved leaf's box lacks. */
static AgsPoint
point_on_leaf (const AgsAnalysis *analysis, const AgsPlane *ids, const AgsLeaf *leaf)
{
  AgsRect area = analysis->area;
  AgsPoint point = { leaf->box.x + leaf->box.width / 2.0, leaf->box.y + leaf->box.height / 2.0 };
  int y = (int) ((point.y - area.y) * ids->height / area.height);
  const guint8 *row = ags_plane_row (ids, CLAMP (y, 0, ids->height - 1));

  for (int x = 0, length = 0, longest = 0; x < ids->width; x++) {
    length = row[x] == leaf->id ? length + 1 : 0;
    if (length > longest) {
      longest = length;
      point.x = area.x + (x + 1 - length / 2.0) * area.width / ids->width;
    }
  }
  return point;
}

static AgsRect
plate_around (const Layout *layout, const char *text, AgsPoint point)
{
  AgsRect plate = lettering_measure (layout->lettering, text);
  int last_x = layout->analysis->frame_width - plate.width;
  int last_y = layout->analysis->frame_height - plate.height;

  plate.x = MAX (MIN ((int) point.x - plate.width / 2, last_x), 0) & ~1;
  plate.y = MAX (MIN ((int) point.y - plate.height / 2, last_y), 0) & ~1;
  return plate;
}

/* On the leaf, where it can mean no other, and clear of its lesions if there is room. It goes
 * beside a leaf that it would hide. In a crowd, only the number is left. */
static void
number_leaf (Layout *layout, const AgsPlane *ids, const AgsLeaf *leaf)
{
  g_autoptr (GString) text = g_string_new (NULL);
  AgsPoint point = point_on_leaf (layout->analysis, ids, leaf);

  g_string_printf (text, isnan (leaf->severity) ? "%d" : "%d:", leaf->id);
  add_percentage (text, leaf->severity);

  AgsRect plate = plate_around (layout, text->str, point);
  gboolean is_small = leaf->area < 2.0 * plate.width * plate.height;
  double step =
      is_small ? (leaf->box.height + plate.height) / 2.0 : MAX (leaf->box.height / 4, plate.height);
  const double shifts[] = { is_small ? step : 0, -step, is_small ? 0 : step };

  if (plate.height > layout->analysis->frame_height)
    return;
  for (guint i = 0; i < 2 * G_N_ELEMENTS (shifts); i++) {
    plate = plate_around (
        layout, text->str, (AgsPoint){ point.x, point.y + shifts[i % G_N_ELEMENTS (shifts)] });
    if (i < G_N_ELEMENTS (shifts) ? is_free (layout, plate, NULL)
                                  : !covers_a_caption (layout, plate)) {
      add_caption (layout, plate, text->str, -1);
      return;
    }
  }
  g_string_printf (text, "%d", leaf->id);
  add_caption (layout, plate_around (layout, text->str, point), text->str, -1);
}

static void
label_region (Layout *layout, const AgsRegion *region)
{
  const AgsFindings *findings = layout->analysis->findings;
  const double *position = region->position;
  double share = 100 * region->area / findings->leaf_area;
  g_autoptr (GString) text = g_string_new (NULL);

  if (region->track)
    g_string_printf (text, "#%" G_GINT64_FORMAT, region->track);
  if (layout->analysis->n_classes > 1)
    add_word (text, region->class_name);
  add_figure (text, "%.2f", hypot (hypot (position[0], position[1]), position[2]), " m");
  add_figure (text, "%.0f", 1000 * region->diameter, " mm");

  if (!text->len && isnan (findings->severity)) {
    add_word (text, region->class_name);
    add_figure (text, "%.0f", 100 * region->confidence, "%");
  } else if (!text->len && layout->n_leaves <= 1 && share >= LEAST_SHARE) {
    add_percentage (text, share);
  }
  add_label (layout, region->box, text->str, region);
}

static int
compare_areas (gconstpointer a, gconstpointer b)
{
  const AgsRegion *first = *(AgsRegion *const *) a, *second = *(AgsRegion *const *) b;

  return (first->area < second->area) - (first->area > second->area);
}

/* A speck is not worth a label many times its size, unless it is being followed. */
static void
choose_regions (Layout *layout)
{
  GArray *regions = layout->analysis->findings->regions;
  int size = lettering_get_size (layout->lettering);

  for (guint i = 0; i < regions->len; i++) {
    AgsRegion *region = &g_array_index (regions, AgsRegion, i);

    if (region->track || region->area >= size * size / 2.0)
      g_ptr_array_add (layout->regions, region);
  }
  g_ptr_array_sort (layout->regions, compare_areas);
}

static void
clear_caption (gpointer caption)
{
  g_free (((Caption *) caption)->text);
}

GArray *
captions_lay_out (Lettering *lettering, const AgsAnalysis *analysis, const AgsPlane *leaf_ids,
    gboolean summary, int max_labels)
{
  g_autoptr (GPtrArray) regions = g_ptr_array_new ();
  Layout layout = { lettering, analysis, g_array_new (FALSE, FALSE, sizeof (Caption)), regions,
    2 * MAX (lettering_get_size (lettering) / 10, 1), max_labels,
    MOST_HIDDEN * analysis->frame_width * analysis->frame_height };

  g_array_set_clear_func (layout.captions, clear_caption);
  if (summary)
    summarise (&layout);
  if (analysis->findings) {
    GArray *leaves = analysis->findings->leaves;

    choose_regions (&layout);
    /* The smallest have the least choice of places. */
    for (guint i = leaves->len; leaf_ids && i-- > 0;)
      number_leaf (&layout, leaf_ids, &g_array_index (leaves, AgsLeaf, i));
    while (layout.n_leaves < leaves->len &&
        LEAF_RATIO * g_array_index (leaves, AgsLeaf, layout.n_leaves).area >=
            g_array_index (leaves, AgsLeaf, 0).area)
      layout.n_leaves++;
    for (guint i = 0; i < layout.n_leaves; i++)
      label_leaf (&layout, &g_array_index (leaves, AgsLeaf, i),
          !leaf_ids && ((layout.n_leaves > 1 && analysis->findings->target_area > 0) || !summary));
    for (guint i = 0; i < MIN (regions->len, (guint) max_labels); i++)
      label_region (&layout, regions->pdata[i]);
  }
  return layout.captions;
}
