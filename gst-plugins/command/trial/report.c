#include "trial/report.h"

#include "cli/html.h"
#include "cli/text-output.h"
#include "trial/group-table.h"
#include "trial/thumbnail.h"

#include <glib/gstdio.h>

#include <unistd.h>

#define FLUSH_SIZE (1 << 20)
#define MOST_LEAVES_LISTED 40

static const char style[] =
    ".cards{display:grid;grid-template-columns:repeat(auto-fill,minmax(17rem,1fr));gap:0 1rem}"
    "figure{break-inside:avoid;font-size:.85em;line-height:1.35;min-width:0}"
    "img{display:block;width:100%;aspect-ratio:4/3;object-fit:contain;background:#8882}"
    "figcaption>*{display:block}.warning{color:light-dark(#a84300,#ffab66);font-weight:600}"
    "h2,h3{break-after:avoid}h3,li{overflow-wrap:anywhere}pre{white-space:pre-wrap;font-size:.8em;"
    "overflow-wrap:anywhere}a{color:inherit}"
    "@media screen{figure{content-visibility:auto;contain-intrinsic-height:auto 17rem}"
    "ul{max-height:14rem;overflow:auto}}"
    "@media "
    "print{body{font-size:9pt;margin:0;max-width:none}h2{margin-top:1.5rem}.scroll{overflow:"
    "visible}"
    ".cards{grid-template-columns:repeat(3,1fr)}a{text-decoration:none}img{background:none;object-"
    "position:left bottom}}";

static const struct {
  AgsWarning warning;
  const char *text;
} explanations[] = {
  { AGS_WARNING_NO_LEAF, "No leaf was found" },
  { AGS_WARNING_LEAF_CUT, "The edge cuts a leaf" },
  { AGS_WARNING_LEAVES_TOUCH, "Leaves touch, and were parted" },
  { AGS_WARNING_BLUR, "Blurred" },
  { AGS_WARNING_UNDEREXPOSED, "Too dark" },
  { AGS_WARNING_OVEREXPOSED, "Too bright" },
  { AGS_WARNING_LOW_CONFIDENCE, "Much of what is marked is uncertain" },
  { AGS_WARNING_NO_SCALE, "No scale, so no millimetres" },
};

/* A picture's <figure>, in the temporary file. */
typedef struct {
  const Group *group;
  int n_warnings;
  off_t offset;
  gsize size;
} Card;

struct Report {
  GPtrArray *overlays; /* of Feed */
  AgsContext *context;
  FILE *spool;
  GArray *cards;
  GString *notes;
};

Report *
report_new (const ChainOptions *chain, int n_workers, GError **error)
{
  g_autofree char *path = NULL;
  int fd = g_file_open_tmp ("agriseg-XXXXXX", &path, error);

  if (fd < 0)
    return NULL;
  g_unlink (path);

  Report *report = g_new (Report, 1);

  *report = (Report){ thumbnail_start_overlays (chain, n_workers, error), ags_context_new (1),
    fdopen (fd, "w+"), g_array_new (FALSE, FALSE, sizeof (Card)), g_string_new (NULL) };
  if (!report->overlays)
    g_clear_pointer (&report, report_free);
  return report;
}

void
report_free (Report *report)
{
  g_clear_pointer (&report->overlays, g_ptr_array_unref);
  ags_context_unref (report->context);
  fclose (report->spool);
  g_array_unref (report->cards);
  g_string_free (report->notes, TRUE);
  g_free (report);
}

GBytes *
report_draw (
    Report *report, int worker, const AgsFrame *original, const Result *result, GError **error)
{
  return thumbnail_draw (report->overlays->pdata[worker], report->context, original, result, error);
}

static void
append_figures (GString *out, const AgsFindings *findings)
{
  const GArray *leaves = findings->leaves;
  guint count = findings->regions->len;

  g_string_append (out, "<span>");
  if (!isnan (findings->severity))
    g_string_append_printf (out, "Severity %.2f%%, ", findings->severity);
  g_string_append_printf (out, "%u region%s</span>", count, count == 1 ? "" : "s");
  if (leaves->len < 2)
    return;
  g_string_append (out, "<span class=note>Leaf");
  for (guint i = 0; i < MIN (leaves->len, MOST_LEAVES_LISTED); i++) {
    const AgsLeaf *leaf = &g_array_index (leaves, AgsLeaf, i);

    g_string_append_printf (out, "%s %d", i ? "," : "", leaf->id);
    if (!isnan (leaf->severity))
      g_string_append_printf (out, ":&nbsp;%.1f%%", leaf->severity);
  }
  g_string_append (out, leaves->len > MOST_LEAVES_LISTED ? ", …</span>" : "</span>");
}

gboolean
report_add_picture (Report *report, const char *source, const Group *group,
    const AgsFindings *findings, GBytes *thumbnail, GError **error)
{
  g_autoptr (GString) out = g_string_new ("<figure><img loading=lazy alt=\"\" src=\"");
  g_autofree char *name = cli_printable (source);
  Card card = { group, .offset = ftello (report->spool) };

  html_append_picture_url (out, thumbnail, "jpeg");
  html_append (out, "\"><figcaption><b>%s</b>", name);
  if (findings->warnings)
    html_append (out, "<span>%s</span>", group->name);
  append_figures (out, findings);
  for (guint i = 0; i < G_N_ELEMENTS (explanations); i++) {
    if (findings->warnings & explanations[i].warning) {
      html_append (out, "<span class=warning>%s (%s)</span>", explanations[i].text,
          ags_warning_code (g_bit_nth_lsf (explanations[i].warning, -1)));
      card.n_warnings++;
    }
  }
  g_string_append (out, "</figcaption></figure>\n");
  card.size = out->len;
  ags_context_trim (report->context);
  if (fwrite (out->str, 1, out->len, report->spool) != out->len || fflush (report->spool) != 0)
    return file_error (error, "write in", g_get_tmp_dir ());
  g_array_append_val (report->cards, card);
  return TRUE;
}

void
report_add_note (Report *report, const char *note)
{
  g_autofree char *text = cli_printable (note);

  html_append (report->notes, "<li>%s</li>\n", text);
}

typedef struct {
  const Report *report;
  TextOutput *output;
  GString *out; /* what is not yet written */
} Page;

/* The cards of @group that have no warning; or, without one, all those that have. */
static gboolean
append_cards (Page *page, const Group *group, GError **error)
{
  const GArray *cards = page->report->cards;
  GString *out = page->out;

  g_string_append (out, "<div class=cards>\n");
  for (const Card *card = (Card *) cards->data; card < (Card *) cards->data + cards->len; card++) {
    if (group ? card->group != group || card->n_warnings : !card->n_warnings)
      continue;
    g_string_set_size (out, out->len + card->size);
    if (pread (fileno (page->report->spool), out->str + out->len - card->size, card->size,
            card->offset) != (gssize) card->size)
      return file_error (error, "read from", g_get_tmp_dir ());
    if (out->len < FLUSH_SIZE)
      continue;
    if (!text_output_write (page->output, out, error))
      return FALSE;
    g_string_truncate (out, 0);
  }
  g_string_append (out, "</div>\n");
  return TRUE;
}

static int
compare_doubt (gconstpointer a, gconstpointer b)
{
  return ((const Card *) b)->n_warnings - ((const Card *) a)->n_warnings;
}

static gboolean
append_pictures (Page *page, const GPtrArray *groups, guint n_doubtful, GError **error)
{
  if (n_doubtful) {
    g_string_append (page->out, "<h2 id=check>Pictures to check</h2>\n");
    if (!append_cards (page, NULL, error))
      return FALSE;
  }
  g_string_append (page->out, n_doubtful ? "<h2>The other pictures</h2>\n" : "<h2>Pictures</h2>\n");
  for (guint i = 0; i < groups->len; i++) {
    const Group *group = groups->pdata[i];

    html_append (page->out, "<h3 id=g%u>%s</h3>\n", i, group->name);
    if (group->n_doubtful == group->n_pictures)
      g_string_append (
          page->out, "<p class=note>All are among those <a href=#check>to check</a>.</p>\n");
    else if (!append_cards (page, group, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
report_write (Report *report, const char *path, const GPtrArray *groups, const char *heading,
    const char *settings, GError **error)
{
  if (report->cards->len == 0)
    return TRUE;

  g_autoptr (TextOutput) output = text_output_open (path, error);
  g_autoptr (GString) out = g_string_new (NULL);
  g_autofree char *styles = g_strconcat (group_table_style, style, NULL);
  g_autofree char *command = cli_printable (cli_command_line ()),
                  *elements = cli_printable (settings);
  guint n_doubtful = 0;

  for (guint i = 0; i < groups->len; i++)
    n_doubtful += ((const Group *) groups->pdata[i])->n_doubtful;
  g_array_sort (report->cards, compare_doubt);

  html_begin (out, "Trial report", styles);
  g_string_append_printf (out,
      "<p>Pictures: %u, of which <a%s>to check</a>: %u. Made by <a "
      "href=#settings>agriseg " AGS_VERSION "</a>.</p>\n",
      report->cards->len, n_doubtful ? " href=#check" : "", n_doubtful);
  group_table_append (out, groups, heading);
  if (report->notes->len)
    g_string_append_printf (out, "<h2>Missing or left out</h2>\n<ul>%s</ul>\n", report->notes->str);
  if (!output || !append_pictures (&(Page){ report, output, out }, groups, n_doubtful, error))
    return FALSE;
  html_append (out,
      "<h2 id=settings>Version, model and settings</h2>\n<p>agriseg " AGS_VERSION
      "</p>\n<pre>%s</pre>\n<pre>%s</pre>\n</html>\n",
      command, elements);
  return text_output_write (output, out, error);
}
