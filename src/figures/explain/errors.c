/* Where a model goes wrong: its residuals or its confusion matrix, its errors by an input, and its
 * worst rows. */
#include "explain/errors.h"

#include "explain/groups.h"
#include "explain/wording.h"
#include "figures/confusion.h"
#include "figures/explain/axes.h"
#include "figures/explain/views.h"
#include "figures/labelled-rows.h"
#include "figures/legend.h"

#define MOST_DOTS 2000
#define WORST_DOTS 100 /* are drawn, however the rest are thinned */
#define REACH 5
#define MOST_WORST 25
#define LEAST_PITCH 15

static const CasModel *model_of(const CasScene *scene) {
  return ((const CasErrors *)scene->subject)->rows->model;
}

static void read_out_row(CasCanvas *canvas, const CasErrors *errors, int row) {
  g_autofree char *name = cas_explained_row_name(errors->rows, row);
  g_autofree char *answer = cas_describe_answer(errors->rows, row, errors->target);
  cas_set_readout(canvas, "%s\n%s", name, answer);
}

static void draw_legend(CasCanvas *canvas, const CasErrors *errors, CasLegendEntry first,
                        CasLegendEntry second) {
  const CasLegendEntry entries[] = {
      first, second, {errors->rows->description, .swatch = CAS_SWATCH_NONE}};
  cas_draw_legend(canvas, entries, G_N_ELEMENTS(entries));
}

static void draw_residual(CasCanvas *canvas, const CasPlot *plot, const CasScene *scene, int row,
                          double radius) {
  const CasErrors *errors = scene->subject;
  double residual = errors->residuals[row];
  double x =
      cas_axis_pixel(&plot->x, cas_prediction_value(errors->rows->prediction, row, errors->target));
  double y = cas_axis_pixel(&plot->y, residual);
  cas_set_colour(canvas, residual < 0 ? canvas->theme->negative : canvas->theme->positive, 0.55);
  cairo_arc(canvas->cr, x, y, radius, 0, 2 * G_PI);
  cairo_fill(canvas->cr);
  if (row == scene->part) {
    cas_set_colour(canvas, canvas->theme->ink, 1);
    cairo_set_line_width(canvas->cr, 2);
    cairo_arc(canvas->cr, x, y, radius + 4, 0, 2 * G_PI);
    cairo_stroke(canvas->cr);
  }
  if (cas_add_target(canvas, (CasRect){x - REACH, y - REACH, 2 * REACH, 2 * REACH}, row))
    read_out_row(canvas, errors, row);
}

static void paint_residuals(CasCanvas *canvas, const CasScene *scene) {
  const CasErrors *errors = scene->subject;
  const CasTheme *theme = canvas->theme;
  draw_legend(canvas, errors,
              (CasLegendEntry){_("Predicted too low"), CAS_SWATCH_MARKER, theme->positive, 0},
              (CasLegendEntry){_("Too high"), CAS_SWATCH_MARKER, theme->negative, 0});
  g_autofree char *title = cas_prediction_title(model_of(scene), errors->target);
  CasPlot plot = {cas_output_axis(model_of(scene), errors->target, title),
                  .y = {.title = _("Actual − predicted")}};
  g_autoptr(GArray) drawn = g_array_new(FALSE, FALSE, sizeof(int));
  int stride = errors->n_scored / MOST_DOTS + 1;
  for (int rank = 0; rank < errors->n_scored; rank++) {
    int row = errors->worst[rank];
    if (rank >= WORST_DOTS && rank % stride != 0 && row != scene->part)
      continue;
    g_array_append_val(drawn, row);
    cas_axis_include(&plot.x, cas_prediction_value(errors->rows->prediction, row, errors->target));
    cas_axis_include(&plot.y, errors->residuals[row]);
  }
  cas_plot_begin(&plot, canvas);
  double radius = CLAMP(plot.area.width / sqrt(drawn->len) / 7, 1.6, 3.5);
  for (guint i = 0; i < drawn->len; i++)
    draw_residual(canvas, &plot, scene, g_array_index(drawn, int, i), radius);
  const double level[] = {plot.x.min, 0, plot.x.max, 0};
  cas_plot_line(&plot, canvas, level, 2, theme->muted, 1);
}

static void paint_worst_rows(CasCanvas *canvas, const CasScene *scene) {
  const CasErrors *errors = scene->subject;
  const CasModel *model = model_of(scene);
  gboolean has_classes = model->n_classes > 0;
  cas_draw_legend(canvas, &(CasLegendEntry){errors->rows->description, .swatch = CAS_SWATCH_NONE},
                  1);
  int count = cas_count_fitting_rows(canvas, MIN(errors->n_scored, MOST_WORST), LEAST_PITCH);
  g_auto(GStrv) labels = g_new0(char *, count + 1);
  g_auto(GStrv) names = g_new0(char *, count + 1);
  CasLabelledRows rows = {{.x = {.title = has_classes ? _("Probability not given to its class (%)")
                                                      : _("Actual − predicted")}},
                          count,
                          .labels = (const char *const *)labels,
                          .short_labels = (const char *const *)names};
  for (int rank = 0; rank < count; rank++) {
    names[rank] = cas_explained_row_name(errors->rows, errors->worst[rank]);
    g_autofree char *answer =
        cas_describe_answer(errors->rows, errors->worst[rank], errors->target);
    labels[rank] = g_strdup_printf(_("%s: %s"), names[rank], answer);
    cas_axis_include(&rows.plot.x,
                     cas_output_scale(model) * errors->residuals[errors->worst[rank]]);
  }
  cas_labelled_rows_begin(&rows, canvas);
  for (int rank = 0; rank < count; rank++) {
    int row = errors->worst[rank];
    if (cas_offer_labelled_row(&rows, canvas, rank, row, scene->part))
      read_out_row(canvas, errors, row);
    cas_draw_labelled_bar(&rows, canvas, rank, cas_output_scale(model) * errors->residuals[row],
                          has_classes || errors->residuals[row] < 0 ? canvas->theme->negative
                                                                    : canvas->theme->positive);
  }
}

static void read_out_group(CasCanvas *canvas, const CasErrors *errors, const CasErrorGroup *group,
                           const char *rows) {
  const CasModel *model = errors->rows->model;
  g_autofree char *size = cas_errors_text(errors, group->error);
  g_autofree char *bias = cas_signed_text(model, errors->target, group->bias);
  if (model->n_classes > 0)
    cas_set_readout(canvas, _("%s\n%s\nWrong: %s"), group->label, rows, size);
  else
    cas_set_readout(canvas, _("%s\n%s\nMean error: %s\nMean of actual − predicted: %s"),
                    group->label, rows, size, bias);
}

static void paint_groups(CasCanvas *canvas, const CasScene *scene) {
  const CasErrors *errors = scene->subject;
  const CasModel *model = model_of(scene);
  const CasTheme *theme = canvas->theme;
  const CasErrorGroup *groups = (const CasErrorGroup *)errors->groups->data;
  CasColour colour = cas_colour_mix(theme->paper, theme->negative, 0.7);
  g_autofree char *by = g_strdup_printf(_("By %s"), cas_model_input(model, errors->input)->name);
  draw_legend(canvas, errors, (CasLegendEntry){by, CAS_SWATCH_BLOCK, colour, 0},
              (CasLegendEntry){_("All rows"), CAS_SWATCH_TICK, theme->ink, 0});
  g_autofree char *name = cas_output_title(model, errors->target);
  g_autofree char *title = model->n_classes > 0 ? g_strdup(_("Wrong predictions (%)"))
                                                : g_strdup_printf(_("Mean error in %s"), name);
  const char *labels[CAS_MOST_GROUPS];
  g_auto(GStrv) notes = g_new0(char *, errors->groups->len + 1);
  CasLabelledRows rows = {{.x = {.title = title}},
                          (int)errors->groups->len,
                          labels,
                          .notes = (const char *const *)notes};
  double scale = cas_output_scale(model);
  for (int g = 0; g < rows.count; g++) {
    labels[g] = groups[g].label;
    notes[g] = g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%d row", "%d rows", groups[g].n_rows),
                               groups[g].n_rows);
    cas_axis_include(&rows.plot.x, scale * groups[g].error);
  }
  rows.plot.x.max = rows.plot.x.max > 0 ? rows.plot.x.max : 1;
  cas_labelled_rows_begin(&rows, canvas);
  for (int g = 0; g < rows.count; g++) {
    if (cas_offer_labelled_row(&rows, canvas, g, g, scene->part))
      read_out_group(canvas, errors, &groups[g], notes[g]);
    cas_draw_labelled_bar(&rows, canvas, g, scale * groups[g].error, colour);
  }
  cas_plot_vertical(&rows.plot, canvas, scale * errors->error, theme->ink);
}

static void paint_confusion(CasCanvas *canvas, const CasScene *scene) {
  const CasErrors *errors = scene->subject;
  draw_legend(canvas, errors,
              (CasLegendEntry){_("Right"), CAS_SWATCH_BLOCK, canvas->theme->positive, 0},
              (CasLegendEntry){_("Wrong"), CAS_SWATCH_BLOCK, canvas->theme->negative, 0});
  cas_draw_confusion(canvas, model_of(scene)->encoding->classes, errors->confusion, &scene->part);
}

static const char *needs_classes(const CasSetup *setup) {
  return setup->encoding->task == CAS_TASK_CLASSIFICATION ? NULL : _("it is a regression");
}

static const char *needs_numbers(const CasSetup *setup) {
  return setup->encoding->task == CAS_TASK_REGRESSION ? NULL : _("it is a classification");
}

static const char *needs_rows(const CasSetup *setup) {
  return setup->encoding->sequences == CAS_SEQUENCES_WHOLE
             ? _("a whole sequence has no one value of an input")
             : NULL;
}

const CasFigure cas_residuals_figure = {
    "residuals",
    N_("Residuals"),
    .draw = paint_residuals,
    needs_numbers,
    CAS_PICKS_PART,
    .help = N_("Each dot is a row, and its distance from the dashed line is its error; a funnel or "
               "a bend shows where the model does worse.")};

const CasFigure cas_worst_rows_figure = {
    "worst-rows",
    N_("Largest errors"),
    .draw = paint_worst_rows,
    .picks = CAS_PICKS_PART,
    .is_large = TRUE,
    .help = N_("The rows on which the model is furthest from the actual answer, the worst first.")};

const CasFigure cas_error_groups_figure = {
    "errors",
    N_("Errors by input"),
    .draw = paint_groups,
    needs_rows,
    .picks = CAS_PICKS_PART,
    .help = N_("A bar that passes the line marks rows on which the model does worse than usual.")};

const CasFigure cas_row_confusion_figure = {
    "confusion",
    N_("Confusion matrix"),
    .draw = paint_confusion,
    needs_classes,
    CAS_PICKS_PART,
    .is_square = TRUE,
    .help = N_("Each cell counts the rows of one actual class that got one predicted class; those "
               "off the diagonal are mistakes.")};

const CasSubjectType cas_errors_type = {g_atomic_rc_box_acquire, (GDestroyNotify)cas_errors_unref,
                                        NULL};
