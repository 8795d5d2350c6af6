/* From the average prediction at the top, each input moves it on, to this row's at the bottom. */
#include "explain/contributions.h"
#include "explain/wording.h"
#include "figures/explain/axes.h"
#include "figures/explain/views.h"
#include "figures/labelled-rows.h"
#include "figures/legend.h"

#define LEAST_PITCH 21
#define NOTED_PITCH 30
#define MOST_STEPS 16
#define ENOUGH_STEPS 7 /* past these, room goes to the notes first */
#define MOST_LINES (MOST_STEPS + 2)
#define ARROW 7

typedef struct {
  int input; /* -1 for the ends, and for the rest of the inputs together */
  double from, to;
  char *amount;
} Line;

typedef struct {
  int count;
  Line lines[MOST_LINES];
  char *labels[MOST_LINES], *notes[MOST_LINES];
} Steps;

static void add_end(Steps *steps, const CasContributions *self, double value, char *label) {
  steps->labels[steps->count] = label;
  steps->lines[steps->count++] =
      (Line){-1, value, value, cas_output_text(self->rows->model, self->output, value)};
}

static void list_steps(Steps *steps, const CasContributions *self, int n_steps) {
  const CasModel *model = self->rows->model;
  int n_inputs = (int)model->inputs->len;
  add_end(steps, self, self->base, g_strdup(_("Average prediction")));
  for (int rank = 0; rank < n_steps; rank++) {
    double from = steps->lines[rank].to;
    int n_left = n_inputs - rank;
    int input = rank < n_steps - 1 || n_left == 1 ? self->ranked[rank] : -1;
    double to = input >= 0 ? from + self->contributions[input] : self->prediction;
    steps->labels[steps->count] =
        input >= 0 ? cas_contribution_label(self, input)
                   : g_strdup_printf(
                         g_dngettext(GETTEXT_PACKAGE, "%d other input", "%d other inputs", n_left),
                         n_left);
    steps->notes[steps->count] = input >= 0 ? cas_contribution_context(self, input) : NULL;
    steps->lines[steps->count++] =
        (Line){input, from, to, cas_signed_text(model, self->output, to - from)};
  }
  add_end(steps, self, self->prediction,
          g_strdup(self->is_edited ? _("With your changes") : _("This row’s prediction")));
}

static void draw_arrow(CasCanvas *canvas, CasRect row, double from, double to, CasColour colour) {
  double half = fmin(0.33 * row.height, 12);
  double middle = row.y + row.height / 2;
  to = fabs(to - from) < 1.5 ? from + copysign(1.5, to - from) : to;
  double neck = to - copysign(fmin(ARROW, fabs(to - from) - 1), to - from);
  cairo_move_to(canvas->cr, from, middle - half);
  cairo_line_to(canvas->cr, neck, middle - half);
  cairo_line_to(canvas->cr, to, middle);
  cairo_line_to(canvas->cr, neck, middle + half);
  cairo_line_to(canvas->cr, from, middle + half);
  cas_set_colour(canvas, colour, 1);
  cairo_fill(canvas->cr);
}

static void draw_line(CasCanvas *canvas, const CasLabelledRows *rows, const Line *line, int index,
                      double scale) {
  const CasTheme *theme = canvas->theme;
  CasRect row = cas_labelled_row(rows, index);
  double from = cas_axis_pixel(&rows->plot.x, scale * line->from);
  double to = cas_axis_pixel(&rows->plot.x, scale * line->to);
  double middle = row.y + row.height / 2;
  gboolean is_end = index == 0 || index == rows->count - 1;
  gboolean falls = line->to < line->from;
  const CasColour *colour = is_end ? &theme->ink : falls ? &theme->negative : &theme->positive;
  if (index < rows->count - 1) {
    cas_set_colour(canvas, theme->muted, 1);
    cas_draw_line(canvas, to, middle, to, middle + row.height, 1);
  }
  if (is_end)
    cas_draw_marker(canvas, to, middle, 5, index == 0 ? 0 : 3, *colour);
  else
    draw_arrow(canvas, row, from, to, *colour);
  double gap = is_end ? 10 : 5;
  cas_draw_text(
      canvas, falls ? to - gap : to + gap, middle, line->amount,
      (CasTextStyle){falls, 0.5, .bold = is_end, .colour = theme->is_grey ? NULL : colour});
}

static void draw_legend(CasCanvas *canvas, const CasContributions *self) {
  g_autofree char *rows = g_strdup_printf(
      self->background->traces ? _("Approximate (DeepLIFT), against %s") : _("Against %s"),
      self->background->description);
  const CasLegendEntry entries[] = {
      {_("Raises the prediction"), CAS_SWATCH_BLOCK, canvas->theme->positive, 0},
      {_("Lowers it"), CAS_SWATCH_BLOCK, canvas->theme->negative, 0},
      {rows, .swatch = CAS_SWATCH_NONE}};
  cas_draw_legend(canvas, entries, G_N_ELEMENTS(entries));
}

static void paint(CasCanvas *canvas, const CasScene *scene) {
  const CasContributions *self = scene->subject;
  const CasModel *model = self->rows->model;
  draw_legend(canvas, self);
  int n_lines = cas_count_fitting_rows(canvas, MOST_LINES, NOTED_PITCH);
  if (n_lines < ENOUGH_STEPS + 2)
    n_lines = cas_count_fitting_rows(canvas, MOST_LINES, LEAST_PITCH);
  Steps steps = {0};
  list_steps(&steps, self, CLAMP(n_lines - 2, 1, (int)model->inputs->len));

  double scale = cas_output_scale(model);
  g_autofree char *title = cas_prediction_title(model, self->output);
  CasLabelledRows rows = {{.x = cas_output_axis(model, self->output, title)},
                          steps.count,
                          (const char *const *)steps.labels,
                          .notes = (const char *const *)steps.notes};
  rows.plot.x.tight = TRUE;
  for (int i = 0; i < steps.count; i++) {
    cas_axis_include(&rows.plot.x, scale * steps.lines[i].to);
    rows.margin = fmax(rows.margin, 1.15 * cas_text_width(canvas, steps.lines[i].amount, 0) + 12);
  }
  cas_labelled_rows_begin(&rows, canvas);
  for (int i = 0; i < steps.count; i++) {
    const Line *line = &steps.lines[i];
    if (line->input >= 0 && cas_pointer_in(canvas, cas_labelled_row(&rows, i)))
      cas_set_readout(canvas, "%s\n%s\n%s", steps.labels[i], steps.notes[i], line->amount);
    draw_line(canvas, &rows, line, i, scale);
    g_free(line->amount);
    g_free(steps.labels[i]);
    g_free(steps.notes[i]);
  }
}

static gboolean has_contributions(const CasScene *scene) {
  return scene->subject_type == &cas_contributions_type;
}

const CasFigure cas_waterfall_figure = {
    "waterfall",
    N_("Why this prediction"),
    .draw = paint,
    .applies = has_contributions,
    .is_large = TRUE,
    .help = N_("Read it from the top: starting at the average prediction, each of the row’s values "
               "pushes it up or down by its fair share, and together they reach the row’s own.")};

static char *describe(const CasScene *scene) {
  const CasContributions *self = scene->subject;
  return g_strdup_printf(
      self->is_edited ? _("%s on row %d of %s, edited") : _("%s on row %d of %s"),
      scene->run->setup->algorithm->short_name, cas_explained_row_number(self->rows, self->row),
      self->rows->prediction->cases->table->name);
}

const CasSubjectType cas_contributions_type = {g_atomic_rc_box_acquire,
                                               (GDestroyNotify)cas_contributions_unref, describe};
