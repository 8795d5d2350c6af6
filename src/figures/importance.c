/* The inputs that matter most, as bars with a standard deviation either way. */
#include "figures/importance.h"

#include "figures/labelled-rows.h"
#include "figures/legend.h"
#include "figures/painters.h"

#define LEAST_PITCH 14

static const CasRise *rise_at(const CasImportance *importance, int rank) {
  return &g_array_index(importance->rises, CasRise, rank);
}

static const char *name_at(const CasImportance *importance, int rank) {
  return cas_model_input(importance->model, rise_at(importance, rank)->input)->name;
}

static CasColour bar_colour(const CasCanvas *canvas) {
  return cas_colour_mix(canvas->theme->paper, canvas->theme->series[0], 0.7);
}

static void draw_legend(CasCanvas *canvas, const CasImportance *importance) {
  g_autofree char *bars = g_strdup_printf(_("Mean ± SD of %d shuffles"), importance->n_shuffles);
  const CasLegendEntry entries[] = {{bars, CAS_SWATCH_BLOCK, bar_colour(canvas), 0},
                                    {importance->rows, .swatch = CAS_SWATCH_NONE}};
  cas_draw_legend(canvas, entries, G_N_ELEMENTS(entries));
}

static void draw_bar(CasCanvas *canvas, const CasLabelledRows *rows, const CasRise *rise,
                     int rank) {
  const CasPlot *plot = &rows->plot;
  CasRect row = cas_labelled_row(rows, rank);
  double low = cas_axis_pixel(&plot->x, rise->mean - rise->deviation);
  double high = cas_axis_pixel(&plot->x, rise->mean + rise->deviation);
  double middle = row.y + row.height / 2;
  cas_draw_labelled_bar(rows, canvas, rank, rise->mean, bar_colour(canvas));
  cas_set_colour(canvas, canvas->theme->ink, 1);
  cas_draw_line(canvas, low, middle, high, middle, 1);
  cas_draw_line(canvas, low, middle - 3, low, middle + 3, 1);
  cas_draw_line(canvas, high, middle - 3, high, middle + 3, 1);
}

static void paint(CasCanvas *canvas, const CasScene *scene) {
  const CasImportance *importance = scene->subject;
  if (importance->is_by_region) {
    cas_paint_importance_map(canvas, scene);
    return;
  }
  int n_inputs = (int)importance->model->inputs->len;
  draw_legend(canvas, importance);
  int shown = cas_count_fitting_rows(canvas, (int)importance->rises->len, LEAST_PITCH);
  if (shown < n_inputs) {
    shown = MAX(shown - 1, 1);
    g_autofree char *note = g_strdup_printf(_("The first %d of %d inputs"), shown, n_inputs);
    cas_draw_legend(canvas, &(CasLegendEntry){note, .swatch = CAS_SWATCH_NONE}, 1);
  }
  g_autofree const char **names = g_new0(const char *, shown);
  CasLabelledRows rows = {
      {.x = {.title = cas_importance_measure(importance)}}, shown, .labels = names};
  for (int rank = 0; rank < shown; rank++) {
    names[rank] = name_at(importance, rank);
    const CasRise *rise = rise_at(importance, rank);
    cas_axis_include(&rows.plot.x, rise->mean - rise->deviation);
    cas_axis_include(&rows.plot.x, rise->mean + rise->deviation);
  }
  cas_labelled_rows_begin(&rows, canvas);
  for (int rank = 0; rank < shown; rank++) {
    const CasRise *rise = rise_at(importance, rank);
    if (cas_offer_labelled_row(&rows, canvas, rank, rise->input, scene->part))
      cas_set_readout(canvas, "%s\n%.4g ± %.2g", names[rank], rise->mean, rise->deviation);
    if (isfinite(rise->mean + rise->deviation))
      draw_bar(canvas, &rows, rise, rank);
  }
}

const CasFigure cas_importance_figure = {
    "importance", N_("Permutation importance"), .draw = paint, .picks = CAS_PICKS_PART,
    .help = N_("The longer a bar, or the stronger a picture’s colour, the worse the model does "
               "when that input is shuffled among the rows, so the more it relies on it.")};

const CasSubjectType cas_importance_type = {g_atomic_rc_box_acquire,
                                            (GDestroyNotify)cas_importance_unref, NULL};
