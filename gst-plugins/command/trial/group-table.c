#include "trial/group-table.h"

#include "cli/html.h"

#include <math.h>

/* A larger group shows this many of its leaves, evenly by rank. */
#define MOST_DOTS 120

const char group_table_style[] =
    "#groups{width:100%}#groups th,#groups td{padding:.25rem .5rem}"
    "#groups thead th{white-space:normal;vertical-align:bottom;line-height:1.2}"
    "#groups "
    "tr>:first-child{white-space:normal;overflow-wrap:anywhere;min-width:7em;padding-left:0}"
    "#groups tr>:last-child{width:36%;min-width:12em;padding:0 1em}tr{break-inside:avoid}"
    "svg{display:block;width:100%;overflow:visible}svg text{font-size:12px;text-anchor:middle;"
    "fill:currentColor}.grid{stroke:#8884}.box{fill:#2f7dff26;stroke:#2f7dff}"
    "circle{fill:currentColor;opacity:.4}.mean{stroke:#e0245e;stroke-width:3}";

typedef struct {
  double step;
  int n_steps;
} Axis;

/* Steps of 1, 2 or 5 times a power of ten. */
static Axis
fit_axis (double greatest)
{
  double rough = MAX (greatest, 1) / 5, power = pow (10, floor (log10 (rough)));
  double step = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);

  return (Axis){ step, (int) ceil (5 * rough / step) };
}

/* In percent of the plot's width. */
static double
place_on (Axis axis, double value)
{
  return 100 * value / (axis.step * axis.n_steps);
}

static void
append_line (GString *out, const char *class_name, double place, int top, int bottom)
{
  g_string_append_printf (out, "<line class=%s x1=%.2f%% x2=%.2f%% y1=%d y2=%d />", class_name,
      place, place, top, bottom);
}

static void
append_plot (GString *out, const Group *group, const GroupFigures *figures, Axis axis)
{
  guint count = group->severities->len, n_dots = MIN (count, MOST_DOTS);

  g_string_append (out, "<td><svg height=36 role=img aria-label=\"Severity of each leaf\">");
  for (int i = 0; i <= axis.n_steps; i++)
    append_line (out, "grid", place_on (axis, i * axis.step), 0, 36);
  if (count > 0) {
    g_string_append_printf (out, "<rect class=box x=%.2f%% width=%.2f%% y=7 height=22 />",
        place_on (axis, figures->quartiles[1]),
        place_on (axis, figures->quartiles[3] - figures->quartiles[1]));
    append_line (out, "box", place_on (axis, figures->quartiles[2]), 7, 29);
  }
  for (guint i = 0; i < n_dots; i++) {
    gsize rank = (gsize) i * (count - 1) / MAX (n_dots - 1, 1);

    g_string_append_printf (out, "<circle cx=%.2f%% cy=%u r=2.2 />",
        place_on (axis, g_array_index (group->severities, double, rank)), 10 + (8 + i * 7) % 17);
  }
  if (count > 0)
    append_line (out, "mean", place_on (axis, figures->mean), 3, 33);
  g_string_append (out, "</svg></td>");
}

/* @format takes the three numbers, or only the first. */
#define APPEND_CELL(out, format, first, ...) \
  (isnan (first) ? (void) g_string_append (out, "<td>–</td>") \
                 : g_string_append_printf (out, "<td>" format "</td>", first, ##__VA_ARGS__))

void
group_table_append (GString *out, const GPtrArray *groups, const char *heading)
{
  g_autofree GroupFigures *figures = g_new (GroupFigures, groups->len);
  double greatest = 0;

  for (guint i = 0; i < groups->len; i++) {
    figures[i] = group_figures (groups->pdata[i]);
    greatest = fmax (greatest, figures[i].quartiles[4]);
  }

  Axis axis = fit_axis (greatest);

  html_append (out,
      "<div class=scroll><table id=groups><thead><tr><th>%s<th>Pictures<th>To check<th>Leaves"
      "<th>Incidence, %% (95%%&nbsp;interval)<th>Mean severity,&nbsp;%%<th>SD<th>Median (quartiles)"
      "<th>Severity, %%<svg height=18>",
      heading);
  for (int i = 0; i <= axis.n_steps; i++)
    g_string_append_printf (
        out, "<text x=%.2f%% y=14>%g</text>", place_on (axis, i * axis.step), i * axis.step);
  g_string_append (out, "</svg></thead><tbody>\n");
  for (guint i = 0; i < groups->len; i++) {
    const Group *group = groups->pdata[i];
    const GroupFigures *own = &figures[i];

    html_append (out, "<tr><th scope=row><a href=\"#g%u\">%s</a><td>%u<td>%u<td>%u", i, group->name,
        group->n_pictures, group->n_doubtful, group->severities->len);
    APPEND_CELL (
        out, "<b>%.0f</b> (%.0f–%.0f)", own->incidence, own->incidence_low, own->incidence_high);
    APPEND_CELL (out, "<b>%.2f</b>", own->mean);
    APPEND_CELL (out, "%.2f", own->deviation);
    APPEND_CELL (out, "%.1f (%.1f–%.1f)", own->quartiles[2], own->quartiles[1], own->quartiles[3]);
    append_plot (out, group, own, axis);
    g_string_append (out, "</tr>\n");
  }
  g_string_append (out,
      "</tbody></table></div>\n<p class=note>Severity is the diseased share of a leaf's area, and "
      "incidence the share of leaves with any. Every leaf counts once, also in the pictures to "
      "check. "
      "In the plot, dots are leaves, the box spans the quartiles around the median, and the red "
      "line "
      "is the mean. Leaves of one plot are not independent: test treatments on the plots' "
      "means.</p>\n");
}
