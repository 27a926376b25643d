/* The HTML report: the table, then each method's worst and best cases. */
#include "cli/cli.h"
#include "cli/html.h"
#include "eval/evaluation.h"

#include "image/resize.h"

#define N_WORST 6
#define N_BEST 3
#define N_ALARMS 3
#define PANEL_SIZE 640

/* Colours that stand out from foliage and from each other. */
#define RIGHT 0x2f7dff
#define EXTRA 0xff2d55
#define MISSED 0xffd60a
#define UNLABELLED 0x808080

static const char style[] =
    ".panels{display:grid;grid-template-columns:repeat(3,1fr);gap:.4rem}"
    ".panels svg{width:100%;max-height:22rem;display:block}"
    "rect{fill:none;stroke-width:2;vector-effect:non-scaling-stroke}"
    "i{display:inline-block;width:.8em;height:.8em;margin:0 .3em 0 .6em;border-radius:2px}";

typedef struct {
  const Evaluation *evaluation;
  const Method *method;
  GString *out;
  int n_cases;
} Page;

typedef struct {
  const LabelledPicture *truth;
  int width, height; /* of the pictures embedded */
  int leaf_label;
} Case;

static void
append_table (const Evaluation *evaluation, GString *out)
{
  g_autoptr (GPtrArray) table = evaluation_table (evaluation);

  g_string_append (out, "<div class=scroll><table>\n");
  for (guint r = 0; r < table->len; r++) {
    const GPtrArray *row = table->pdata[r];

    g_string_append (out, "<tr>");
    for (guint c = 0; c < row->len; c++)
      html_append (out, r ? "<td>%s</td>" : "<th>%s</th>", (const char *) row->pdata[c]);
    g_string_append (out, "</tr>\n");
  }
  g_string_append_printf (out, "</table></div>\n<p class=note>%s Time is that of one thread.</p>\n",
      evaluation->set->only_boxes
          ? "A region is right if its box overlaps a free labelled box by 0.5 or more; for "
            "centroid "
            "F1, if its centroid is within 2 pixels of one. "
            "A false alarm is any region in a picture without boxes."
          : "IoU to accuracy, and NC, are means over the pictures that have a target; "
            "pixel F1 pools all pixels. A false alarm marks over 0.1% of a picture that has none. "
            "NC is the normalised correlation of the picture with its segmented part.");
}

static void
append_image (GString *out, const Case *shown, GdkPixbuf *picture, const char *type, int id)
{
  g_autoptr (GBytes) file = picture_encode (picture, type, NULL);

  g_string_append (out, "<image");
  if (id)
    g_string_append_printf (out, " id=\"p%d\"", id);
  g_string_append_printf (out, " width=\"%d\" height=\"%d\" preserveAspectRatio=\"none\" href=\"",
      shown->truth->frame.width, shown->truth->frame.height);
  if (file)
    html_append_picture_url (out, file, type);
  g_string_append (out, "\"/>");
}

static guint32
pixel_colour (guint8 label, gboolean marked)
{
  if (label == LABEL_UNLABELLED)
    return UNLABELLED;
  if (label == LABEL_BACKGROUND)
    return marked ? EXTRA : 0;
  return marked ? RIGHT : MISSED;
}

/* The labels alone if @mask is NULL. */
static void
append_tint (GString *out, const Case *shown, const AgsPlane *mask)
{
  const AgsPlane *labels = shown->truth->labels;
  g_autoptr (GdkPixbuf) tint =
      gdk_pixbuf_new (GDK_COLORSPACE_RGB, TRUE, 8, shown->width, shown->height);

  for (int y = 0; y < shown->height; y++) {
    int from_y = (y + 0.5) * labels->height / shown->height;
    const guint8 *wanted = ags_plane_row (labels, from_y),
                 *found = mask ? ags_plane_row (mask, from_y) : NULL;
    guint32 *row =
        (guint32 *) (gdk_pixbuf_get_pixels (tint) + (gsize) y * gdk_pixbuf_get_rowstride (tint));

    for (int x = 0; x < shown->width; x++) {
      int from = (x + 0.5) * labels->width / shown->width;
      guint8 label = wanted[from] == shown->leaf_label ? LABEL_BACKGROUND : wanted[from];
      guint32 colour = pixel_colour (label, found ? found[from] : label);

      row[x] = colour ? GUINT32_TO_BE (colour << 8 | 170) : 0;
    }
  }
  append_image (out, shown, tint, "png", 0);
}

static void
append_box (GString *out, const AgsBox *box, guint32 colour)
{
  g_string_append_printf (out,
      "<rect x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\" stroke=\"#%06x\"/>", box->x0,
      box->y0, box->x1 - box->x0, box->y1 - box->y0, colour);
}

/* The labels alone if @regions is NULL. */
static void
append_boxes (GString *out, const GArray *boxes, const GArray *regions)
{
  g_autofree gboolean *taken = g_new0 (gboolean, boxes->len);
  g_auto (Score) score = regions ? score_regions (boxes, regions) : (Score){ 0 };

  for (guint i = 0; regions && i < regions->len; i++) {
    const AgsDetection *found = &g_array_index (score.detections, AgsDetection, i);

    if (found->match >= 0)
      taken[found->match] = TRUE;
    if (found->match != AGS_IGNORED)
      append_box (out, &found->box, found->match >= 0 ? RIGHT : EXTRA);
  }
  for (guint i = 0; i < boxes->len; i++) {
    const AgsBox *box = &g_array_index (boxes, AgsBox, i);

    if (box->label == LABEL_UNLABELLED)
      append_box (out, box, UNLABELLED);
    else if (!taken[i])
      append_box (out, box, regions ? MISSED : RIGHT);
  }
}

static void
append_panels (Page *page, const LabelledPicture *truth, const Result *result)
{
  static const char *const titles[] = { "Picture", "Truth", "Result" };
  Case shown = { truth, truth->frame.width, truth->frame.height,
    page->evaluation->set->leaf_label };
  int id = ++page->n_cases;

  ags_fit_size (PANEL_SIZE, &shown.width, &shown.height);

  g_autoptr (AgsPlane) mask = result_mask (result, page->evaluation->context);
  g_autoptr (GdkPixbuf) small =
      gdk_pixbuf_scale_simple (truth->picture, shown.width, shown.height, GDK_INTERP_BILINEAR);

  for (int panel = 0; panel < 3; panel++) {
    g_string_append_printf (page->out, "<svg viewBox=\"0 0 %d %d\" role=\"img\"><title>%s</title>",
        truth->frame.width, truth->frame.height, titles[panel]);
    if (panel == 0)
      append_image (page->out, &shown, small, "jpeg", id);
    else
      g_string_append_printf (page->out, "<use href=\"#p%d\"/>", id);
    if (panel && page->evaluation->set->only_boxes)
      append_boxes (
          page->out, truth->boxes, panel == 2 ? result->analysis->findings->regions : NULL);
    else if (panel)
      append_tint (page->out, &shown, panel == 2 ? mask : NULL);
    g_string_append (page->out, "</svg>");
  }
}

static gboolean
append_case (Page *page, guint nth, GError **error)
{
  const Evaluation *evaluation = page->evaluation;
  const Score *score = &g_array_index (page->method->scores, Score, nth);
  const Measure *measure = measures_for (evaluation->set);
  const char *path = evaluation_picture (evaluation, nth);
  g_autofree char *name = g_filename_display_basename (path);
  g_autoptr (LabelledPicture) truth = label_set_load (
      evaluation->set, g_array_index (evaluation->scored, guint, nth), evaluation->context, error);
  g_auto (Result) result = { 0 };

  if (!truth ||
      !analyse_picture (page->method->feeds->pdata[0], truth->picture, path, &result, error))
    return FALSE;
  g_string_append (page->out, "<figure><div class=panels>");
  append_panels (page, truth, &result);
  g_string_append (page->out, "</div><figcaption>");
  if (score_has_target (score))
    g_string_append_printf (page->out, "<b>%s %.3f</b> ", measure->heading, measure->of (score));
  html_append (page->out, "%s</figcaption></figure>\n", name);
  return TRUE;
}

/* Pictures with a target from worst to best, then the others from the most marked down. */
static double
merit (const Page *page, guint nth)
{
  const Score *score = &g_array_index (page->method->scores, Score, nth);

  return score_has_target (score)
      ? measures_for (page->evaluation->set)->of (score)
      : 3 - (double) score->counts.extras / MAX (score->counts.extras + score->rest, 1);
}

static int
compare_merits (gconstpointer a, gconstpointer b, gpointer page)
{
  double first = merit (page, *(const guint *) a), second = merit (page, *(const guint *) b);

  return (first > second) - (first < second);
}

static gboolean
append_cases (
    Page *page, const char *title, const guint *first, int count, int step, GError **error)
{
  if (count > 0)
    g_string_append_printf (page->out,
        "<h3>%s</h3>\n<div class=\"panels note\"><div>Picture</div><div>Truth</div><div>Result:"
        "<i style=\"background:#%06x\"></i>right<i style=\"background:#%06x\"></i>false"
        "<i style=\"background:#%06x\"></i>missed</div></div>\n",
        title, RIGHT, EXTRA, MISSED);
  for (int i = 0; i < count; i++)
    if (!append_case (page, first[i * step], error))
      return FALSE;
  return TRUE;
}

static gboolean
append_method (Page *page, GError **error)
{
  const GArray *scores = page->method->scores;
  const Measure *alarms = measures_for (page->evaluation->set);
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autofree char *name = cli_printable (page->method->name);
  int n_targets = scores->len - scores_count_empty (scores);
  int n_best = MIN (N_BEST, n_targets / 2);

  while (alarms->pooling != POOL_ALARMS)
    alarms++;
  for (guint i = 0; i < scores->len; i++)
    g_array_append_val (order, i);
  g_array_sort_with_data (order, compare_merits, page);

  const guint *worst = (const guint *) order->data;

  html_append (page->out, "<h2>%s</h2>\n", name);
  return append_cases (page, "Worst", worst, MIN (N_WORST, n_targets - n_best), 1, error) &&
      append_cases (page, "False alarms", worst + n_targets,
          MIN (N_ALARMS, (int) measure_pool (alarms, scores)), 1, error) &&
      append_cases (page, "Best", worst + MAX (n_targets - 1, 0), n_best, -1, error);
}

gboolean
evaluation_append_html (
    const Evaluation *evaluation, const LabelOptions *labels, GString *out, GError **error)
{
  g_autofree char *images = cli_printable (labels->images);
  g_autofree char *truth = cli_printable (label_options_path (labels));
  Page page = { evaluation, .out = out };

  html_begin (out, "agriseg evaluation", style);
  html_append (out, "<p>%u pictures of <code>%s</code>, against <code>%s</code>.</p>\n",
      evaluation->scored->len, images, truth);
  append_table (evaluation, out);
  for (guint m = 0; m < evaluation->n_methods; m++) {
    page.method = &evaluation->methods[m];
    if (!append_method (&page, error))
      return FALSE;
  }
  g_string_append (out, "</html>\n");
  return TRUE;
}
