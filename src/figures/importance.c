/* The inputs that matter most, as bars with a standard deviation either way. */
#include "figures/importance.h"

#include "core/error.h"
#include "figures/labels.h"
#include "figures/legend.h"
#include "figures/plot.h"

#define LEAST_PITCH 14
#define MOST_PITCH 44
#define LABEL_GAP 6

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
  g_autofree char *rows =
      g_strdup_printf(_("%d rows of %s"), importance->n_rows, importance->data_name);
  const CasLegendEntry entries[] = {{bars, CAS_SWATCH_BLOCK, bar_colour(canvas), 0},
                                    {rows, .swatch = CAS_SWATCH_NONE}};
  cas_draw_legend(canvas, entries, G_N_ELEMENTS(entries));
}

static void draw_bar(CasCanvas *canvas, const CasPlot *plot, const CasRise *rise, CasRect row) {
  double zero = cas_axis_pixel(&plot->x, 0);
  double tip = cas_axis_pixel(&plot->x, rise->mean);
  double low = cas_axis_pixel(&plot->x, rise->mean - rise->deviation);
  double high = cas_axis_pixel(&plot->x, rise->mean + rise->deviation);
  double middle = row.y + row.height / 2;
  cas_fill_rect(
      canvas,
      (CasRect){fmin(zero, tip), row.y + 0.17 * row.height, fabs(tip - zero), 0.66 * row.height},
      bar_colour(canvas));
  cas_set_colour(canvas, canvas->theme->ink, 1);
  cas_draw_line(canvas, low, middle, high, middle, 1);
  cas_draw_line(canvas, low, middle - 3, low, middle + 3, 1);
  cas_draw_line(canvas, high, middle - 3, high, middle + 3, 1);
}

static void paint(CasCanvas *canvas, const CasScene *scene) {
  const CasImportance *importance = scene->subject;
  int n_inputs = (int)importance->rises->len;
  draw_legend(canvas, importance);
  double room = canvas->area.height - 3 * CAS_LINE_HEIGHT;
  int shown = (int)CLAMP(room / LEAST_PITCH, 1, n_inputs);
  if (shown < n_inputs) {
    shown = MAX(shown - 1, 1);
    g_autofree char *note = g_strdup_printf(_("The first %d of %d inputs"), shown, n_inputs);
    cas_draw_legend(canvas, &(CasLegendEntry){note, .swatch = CAS_SWATCH_NONE}, 1);
  }
  canvas->area.height = fmin(canvas->area.height, shown * MOST_PITCH + 3 * CAS_LINE_HEIGHT);

  CasPlot plot = {.x = {.title = cas_importance_measure(importance)}, .bare_y = TRUE};
  double labels = 0;
  g_autofree const char **names = g_new0(const char *, shown);
  for (int rank = 0; rank < shown; rank++) {
    names[rank] = name_at(importance, rank);
    const CasRise *rise = rise_at(importance, rank);
    cas_axis_include(&plot.x, rise->mean - rise->deviation);
    cas_axis_include(&plot.x, rise->mean + rise->deviation);
    labels = fmax(labels, cas_text_width(canvas, name_at(importance, rank), CAS_SMALL_TEXT_SIZE));
  }
  labels = fmin(labels + 2, 0.35 * canvas->area.width);
  double left = canvas->area.x;
  canvas->area = cas_rect_inset(canvas->area, labels + LABEL_GAP, 0, 0, 0);
  cas_plot_begin(&plot, canvas);

  double pitch = plot.area.height / shown;
  for (int rank = 0; rank < shown; rank++) {
    const CasRise *rise = rise_at(importance, rank);
    CasRect row = {left, plot.area.y + rank * pitch, plot.area.x + plot.area.width - left, pitch};
    cas_draw_label(canvas, plot.area.x - LABEL_GAP, row.y + pitch / 2, names, shown, rank,
                   (CasTextStyle){1, 0.5, CAS_SMALL_TEXT_SIZE, .max_width = labels});
    if (isfinite(rise->mean + rise->deviation))
      draw_bar(canvas, &plot, rise, row);
    if (cas_pointer_in(canvas, row))
      cas_set_readout(canvas, "%s\n%.4g ± %.2g", name_at(importance, rank), rise->mean,
                      rise->deviation);
  }
}

const CasFigure cas_importance_figure = {"importance", N_("Permutation importance"), .draw = paint};

const CasSubjectType cas_importance_type = {g_atomic_rc_box_acquire,
                                            (GDestroyNotify)cas_importance_unref, NULL};

CasScene cas_importance_scene(const CasRun *run, const CasImportance *importance) {
  CasScene scene = cas_scene_new(run);
  scene.subject_type = &cas_importance_type;
  scene.subject = importance;
  return scene;
}
