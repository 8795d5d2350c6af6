/* Demšar's critical-difference diagram: mean ranks on a line, and a bar across each run of entrants
 * that cannot be told apart. */
#include "study/report/ranks.h"
#include "figures/labels.h"
#include "figures/legend.h"
#include "figures/study/painters.h"

#define MAX_LABEL_SHARE 0.22
#define MAX_ROW_PITCH 32
#define MAX_BAR_PITCH 9
#define ELBOW 6
#define ABOVE_AXIS 50
#define MAX_READ_DATASETS 12

typedef struct {
  const CasScene *scene;
  const CasRanks *ranks;
  const char *labels[CAS_MAX_ENTRANTS];
  double label_width;
  double left, right, axis; /* the line of ranks */
  double bar_pitch, first_row, row_pitch;
} Diagram;

static double x_of(const Diagram *diagram, double rank) {
  return diagram->left +
         (rank - 1) / (diagram->ranks->count - 1) * (diagram->right - diagram->left);
}

/* The last place that the bar from `first` reaches; `first` if no bar starts there. */
static int bar_end(const CasRanks *ranks, int first) {
  int last = first;
  while (last + 1 < ranks->count && !cas_ranks_differ(ranks, first, last + 1))
    last++;
  return first > 0 && !cas_ranks_differ(ranks, first - 1, last) ? first : last;
}

static Diagram lay_out(CasCanvas *canvas, const CasScene *scene, const CasRanks *ranks) {
  Diagram diagram = {scene, .ranks = ranks};
  CasRect area = canvas->area;
  int n_bars = 0;
  for (int i = 0; i < ranks->count; i++) {
    diagram.labels[i] = cas_plan_entrant(scene->study->plan, ranks->entrants[i])->label;
    diagram.label_width =
        fmax(diagram.label_width, cas_text_width(canvas, diagram.labels[i], 0) + 1);
    n_bars += bar_end(ranks, i) > i;
  }
  diagram.label_width = fmin(diagram.label_width, MAX_LABEL_SHARE * area.width);
  double margin = diagram.label_width + 5 + ELBOW + cas_text_width(canvas, "00.0", 0);
  diagram.left = area.x + margin;
  diagram.right = fmax(area.x + area.width - margin, diagram.left + 1);
  double n_rows = ceil(ranks->count / 2.0);
  double room = fmax(area.height - ABOVE_AXIS, 1);
  diagram.bar_pitch = fmin(MAX_BAR_PITCH, room / 3 / (n_bars + 1));
  double bars = diagram.bar_pitch * (n_bars + 1);
  diagram.row_pitch = fmin(MAX_ROW_PITCH, (room - bars) / (n_rows + 0.5));
  diagram.axis =
      round(area.y + ABOVE_AXIS + (room - bars - diagram.row_pitch * (n_rows + 0.5)) / 2) + 0.5;
  diagram.first_row = diagram.axis + bars + diagram.row_pitch * 0.8;
  return diagram;
}

static void draw_axis(const Diagram *diagram, CasCanvas *canvas) {
  const CasRanks *ranks = diagram->ranks;
  const CasColour *muted = &canvas->theme->muted;
  for (int rank = 1; rank <= ranks->count; rank++) {
    g_autofree char *label = g_strdup_printf("%d", rank);
    double x = x_of(diagram, rank);
    cas_set_colour(canvas, *muted, 1);
    cas_draw_line(canvas, x, diagram->axis - 5, x, diagram->axis, 1);
    cas_draw_text(canvas, x, diagram->axis - 6, label,
                  (CasTextStyle){0.5, 1, CAS_SMALL_TEXT_SIZE, .colour = muted});
  }
  cas_set_colour(canvas, *muted, 1);
  cas_draw_line(canvas, diagram->left, diagram->axis, diagram->right, diagram->axis, 1);
  cas_draw_text(canvas, diagram->left - 10, diagram->axis - 6, _("Mean rank"),
                (CasTextStyle){1, 1, CAS_SMALL_TEXT_SIZE, diagram->left - 10 - canvas->area.x,
                               .colour = muted});
  if (isnan(ranks->critical_difference))
    return;
  gboolean fits = 1 + ranks->critical_difference <= ranks->count;
  double y = diagram->axis - 30;
  double end = x_of(diagram, fmin(1 + ranks->critical_difference, ranks->count));
  cas_set_colour(canvas, canvas->theme->ink, 1);
  cas_draw_line(canvas, diagram->left, y, end, y, 1.2);
  cas_draw_line(canvas, diagram->left, y - 3, diagram->left, y + 3, 1.2);
  for (int side = -3; side <= 3; side += 6)
    cas_draw_line(canvas, end, y, fits ? end : end - 6, y + side, 1.2);
  g_autofree char *title = g_strdup_printf(
      fits ? _("Critical difference: %.2f") : _("Critical difference: %.2f, more than the scale"),
      ranks->critical_difference);
  cas_draw_text(canvas, diagram->left, y - 4, title,
                (CasTextStyle){0, 1, CAS_SMALL_TEXT_SIZE,
                               .max_width = canvas->area.x + canvas->area.width - diagram->left});
}

static void read_out(const Diagram *diagram, CasCanvas *canvas, int place) {
  const CasRanks *ranks = diagram->ranks;
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, _("%s: mean rank %.2f"), diagram->labels[place], ranks->means[place]);
  for (guint d = 0; d < MIN(ranks->datasets->len, MAX_READ_DATASETS); d++)
    g_string_append_printf(
        text, "\n%s: %g",
        cas_plan_data(diagram->scene->study->plan, g_array_index(ranks->datasets, int, d))->name,
        ranks->ranks[d * ranks->count + place]);
  cas_set_readout(canvas, "%s", text->str);
}

/* The better half is named on the left, and the outermost of each half on top, so no lines cross.
 */
static void draw_entrant(const Diagram *diagram, CasCanvas *canvas, int place) {
  const CasRanks *ranks = diagram->ranks;
  gboolean on_left = 2 * place < ranks->count;
  double x = x_of(diagram, ranks->means[place]);
  double y = round(diagram->first_row +
                   diagram->row_pitch * (on_left ? place : ranks->count - 1 - place)) +
             0.5;
  double reach = diagram->left - canvas->area.x - diagram->label_width - 5;
  double end = on_left ? diagram->left - reach : diagram->right + reach;
  CasColour colour = cas_style_colour(canvas->theme, ranks->entrants[place]);
  cas_set_colour(canvas, colour, 1);
  cas_draw_line(canvas, x, diagram->axis, x, y + 0.7, 1.4);
  cas_draw_line(canvas, x, y, end, y, 1.4);
  cas_draw_marker(canvas, x, diagram->axis, 3.4, ranks->entrants[place], colour);
  g_autofree char *mean = g_strdup_printf("%.2f", ranks->means[place]);
  double size = fmin(CAS_TEXT_SIZE, diagram->row_pitch);
  cas_draw_text(canvas, end, y - 1, mean,
                (CasTextStyle){!on_left, 1, fmin(CAS_SMALL_TEXT_SIZE, 0.7 * diagram->row_pitch),
                               .colour = &canvas->theme->muted});
  cas_draw_label(canvas, on_left ? end - 5 : end + 5, y, diagram->labels, ranks->count, place,
                 (CasTextStyle){on_left, 0.5, size, .max_width = diagram->label_width});
  double start = on_left ? canvas->area.x : x;
  double width = on_left ? x - start : canvas->area.x + canvas->area.width - x;
  if (cas_pointer_in(canvas,
                     (CasRect){start, y - diagram->row_pitch / 2, width, diagram->row_pitch}) ||
      cas_pointer_in(canvas, (CasRect){x - 5, diagram->axis - 5, 10, 10}))
    read_out(diagram, canvas, place);
}

static void draw_bars(const Diagram *diagram, CasCanvas *canvas) {
  const CasRanks *ranks = diagram->ranks;
  double y = diagram->axis + 3;
  cas_set_colour(canvas, canvas->theme->ink, 1);
  for (int first = 0; first < ranks->count; first++) {
    int last = bar_end(ranks, first);
    if (last == first)
      continue;
    y += diagram->bar_pitch;
    cas_draw_line(canvas, x_of(diagram, ranks->means[first]) - 4, y,
                  x_of(diagram, ranks->means[last]) + 4, y, 0.45 * diagram->bar_pitch);
  }
}

void cas_paint_ranks(CasCanvas *canvas, const CasScene *scene) {
  g_autoptr(CasRanks) ranks = cas_ranks_new(scene->study);
  if (!ranks) {
    cas_draw_placeholder(canvas, _("Ranks need results on two data sets."));
    return;
  }
  g_autofree char *test = cas_ranks_describe_test(ranks);
  g_autofree char *count = g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "%u data set", "%u data sets", ranks->datasets->len),
      ranks->datasets->len);
  const CasLegendEntry legend[] = {
      {_("No significant difference"), CAS_SWATCH_LINE, canvas->theme->ink, 0},
      {count, .swatch = CAS_SWATCH_NONE},
      {test, .swatch = CAS_SWATCH_NONE}};
  cas_draw_legend(canvas, legend, G_N_ELEMENTS(legend));
  Diagram diagram = lay_out(canvas, scene, ranks);
  draw_axis(&diagram, canvas);
  for (int place = 0; place < ranks->count; place++)
    draw_entrant(&diagram, canvas, place);
  draw_bars(&diagram, canvas);
}
