#include "figures/study/figures.h"

#include "figures/labels.h"
#include "figures/study/painters.h"
#include "study/tables.h"

#define PANEL_ASPECT 1.15

#define DEFINE_CURVES(name, is_loss, course)                                                       \
  static void paint_##name(CasCanvas *canvas, const CasScene *scene) {                             \
    cas_paint_study_curves(canvas, scene, (CasCurveKind){is_loss, course});                        \
  }                                                                                                \
  static CasTextTable *name##_numbers(const CasScene *scene) {                                     \
    return cas_study_curve_numbers(scene, (CasCurveKind){is_loss, course});                        \
  }

DEFINE_CURVES(loss, TRUE, CAS_BY_EPOCH)
DEFINE_CURVES(accuracy, FALSE, CAS_BY_EPOCH)
DEFINE_CURVES(loss_by_units, TRUE, CAS_BY_UNITS)
DEFINE_CURVES(accuracy_by_units, FALSE, CAS_BY_UNITS)
DEFINE_CURVES(loss_by_seconds, TRUE, CAS_BY_SECONDS)
DEFINE_CURVES(accuracy_by_seconds, FALSE, CAS_BY_SECONDS)

static void paint_error(CasCanvas *canvas, const CasScene *scene) {
  cas_paint_boxes(canvas, scene, CAS_METRIC_ERROR);
}

static void paint_units(CasCanvas *canvas, const CasScene *scene) {
  cas_paint_boxes(canvas, scene, CAS_METRIC_UNITS);
}

static void paint_connections(CasCanvas *canvas, const CasScene *scene) {
  cas_paint_boxes(canvas, scene, CAS_METRIC_CONNECTIONS);
}

static CasTextTable *run_numbers(const CasScene *scene) {
  return cas_study_runs_table(scene->study, scene->dataset);
}

static const CasStudyFigure figures[] = {
    {{"error", N_("Error"), .draw = paint_error}, run_numbers, FALSE},
    {{"hidden-units", N_("Hidden units"), .draw = paint_units}, run_numbers, FALSE},
    {{"connections", N_("Connections"), .draw = paint_connections}, run_numbers, FALSE},
    {{"error-by-connections", N_("Error against connections"),
      .draw = cas_paint_error_by_connections},
     run_numbers,
     FALSE},
    {{"topology", N_("Typical networks"), .draw = cas_paint_typical_networks, .is_large = TRUE},
     cas_typical_network_numbers,
     FALSE},
    {{"loss", N_("Loss by epoch"), .draw = paint_loss}, loss_numbers, TRUE},
    {{"accuracy", N_("Accuracy by epoch"), N_("Fit by epoch"), .draw = paint_accuracy},
     accuracy_numbers,
     TRUE},
    {{"loss-by-units", N_("Loss by size"), .draw = paint_loss_by_units},
     loss_by_units_numbers,
     TRUE},
    {{"accuracy-by-units", N_("Accuracy by size"), N_("Fit by size"),
      .draw = paint_accuracy_by_units},
     accuracy_by_units_numbers,
     TRUE},
    {{"loss-by-seconds", N_("Loss by time"), .draw = paint_loss_by_seconds},
     loss_by_seconds_numbers,
     TRUE},
    {{"accuracy-by-seconds", N_("Accuracy by time"), N_("Fit by time"),
      .draw = paint_accuracy_by_seconds},
     accuracy_by_seconds_numbers,
     TRUE},
};

const CasStudyFigure *cas_study_figure_at(int index) {
  return index < (int)G_N_ELEMENTS(figures) ? &figures[index] : NULL;
}

const CasStudyFigure *cas_study_figure_find(const char *id, GError **error) {
  g_autoptr(GString) ids = g_string_new(NULL);
  for (const CasStudyFigure *entry = figures; entry < figures + G_N_ELEMENTS(figures); entry++) {
    if (g_ascii_strcasecmp(entry->figure.id, id) == 0)
      return entry;
    g_string_append_printf(ids, "%s%s", ids->len > 0 ? ", " : "", entry->figure.id);
  }
  cas_error_set(error, CAS_ERROR_USAGE, _("A study has no figure “%s”. The kinds are: %s."), id,
                ids->str);
  return NULL;
}

GArray *cas_scene_entrants(CasCanvas *canvas, const CasScene *scene) {
  GArray *entrants = g_array_new(FALSE, FALSE, sizeof(int));
  for (int entrant = 0; entrant < (int)scene->study->plan->entrants->len; entrant++)
    if (cas_study_summary(scene->study, scene->dataset, entrant, CAS_METRIC_UNITS).count > 0)
      g_array_append_val(entrants, entrant);
  if (canvas && entrants->len == 0)
    cas_draw_placeholder(canvas, _("No run on this data has a result yet."));
  return entrants;
}

CasColour cas_entrant_colour(const CasTheme *theme, int entrant) {
  return theme->series[entrant % CAS_N_SERIES];
}

void cas_begin_panel(CasCanvas *canvas, CasRect area, const CasScene *scene, const GArray *entrants,
                     int index) {
  int count = (int)entrants->len;
  const char *titles[CAS_MAX_ENTRANTS] = {0};
  for (int i = 0; i < count; i++)
    titles[i] = cas_plan_entrant(scene->study->plan, g_array_index(entrants, int, i))->label;
  int columns = cas_rect_best_columns(area, count, PANEL_ASPECT);
  int row = index / columns;
  double width = area.width / columns;
  double height = area.height / ceil((double)count / columns);
  canvas->area = cas_rect_inset(
      (CasRect){area.x + index % columns * width, area.y + row * height, width, height}, 0, 2, 4,
      0);
  CasRect line = cas_rect_take_top(&canvas->area, CAS_LINE_HEIGHT - 2);
  cas_draw_label(canvas, line.x + line.width / 2, line.y, titles, count, index,
                 (CasTextStyle){0.5, 0, .max_width = line.width, .bold = TRUE});
}

void cas_offer_trial(CasCanvas *canvas, const CasScene *scene, CasRect area, int entrant,
                     int trial) {
  const CasStudyPlan *plan = scene->study->plan;
  const CasTrial *result = cas_study_trial(scene->study, (CasJob){scene->dataset, entrant, trial});
  if (cas_add_target(canvas, area, 1 + trial * (int)plan->entrants->len + entrant))
    cas_set_readout(
        canvas,
        _("%s, seed %lld\n%s: %.4g\nHidden units: %.0f, connections: %.0f\nClick to open this run"),
        cas_plan_entrant(plan, entrant)->label, (long long)result->result->setup->seed,
        cas_metric_title(cas_plan_data(plan, scene->dataset), CAS_METRIC_ERROR),
        result->metrics[CAS_METRIC_ERROR], result->metrics[CAS_METRIC_UNITS],
        result->metrics[CAS_METRIC_CONNECTIONS]);
}
