#include "figures/study/painters.h"

#include "figures/labels.h"
#include "study/notes.h"

#define PANEL_ASPECT 1.15

static GArray *shown_entrants(CasCanvas *canvas, const CasScene *scene, CasMetric metric,
                              gboolean needs_runs) {
  const CasStudy *study = scene->study;
  GArray *entrants = g_array_new(FALSE, FALSE, sizeof(int));
  int most_rows = cas_plan_most_rows(study->plan, scene->dataset);
  for (int e = 0; e < (int)study->plan->entrants->len && entrants->len < CAS_MAX_ENTRANTS; e++)
    if (cas_study_shows_test(study, scene->dataset, e) &&
        cas_plan_training_rows(study->plan, scene->dataset, e) == most_rows &&
        cas_study_summary(study, scene->dataset, e, metric).count > 0 &&
        (!needs_runs || cas_study_typical_trial(study, scene->dataset, e) >= 0))
      g_array_append_val(entrants, e);
  if (canvas && entrants->len == 0)
    cas_draw_placeholder(canvas, cas_plan_kind(study->plan) == CAS_STUDY_SWEEP
                                     ? _("The sweep has chosen nothing yet.")
                                     : _("No run on this data has a result yet."));
  return entrants;
}

GArray *cas_scene_entrants(CasCanvas *canvas, const CasScene *scene, CasMetric metric) {
  return shown_entrants(canvas, scene, metric, FALSE);
}

GArray *cas_scene_trained_entrants(CasCanvas *canvas, const CasScene *scene) {
  return shown_entrants(canvas, scene, CAS_METRIC_UNITS, TRUE);
}

const CasTrial *cas_scene_typical_trial(const CasScene *scene, int entrant) {
  return cas_study_trial(scene->study,
                         (CasJob){scene->dataset, entrant,
                                  cas_study_typical_trial(scene->study, scene->dataset, entrant)});
}

int cas_entrant_style(const CasScene *scene, int entrant) {
  const CasStudyPlan *plan = scene->study->plan;
  return plan->axes->len > 0 ? cas_plan_entrant(plan, entrant)->base : entrant;
}

CasColour cas_style_colour(const CasTheme *theme, int style) {
  return theme->series[style % CAS_N_SERIES];
}

void cas_begin_titled_panel(CasCanvas *canvas, CasRect area, const char *const *titles, int count,
                            int index) {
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

void cas_begin_panel(CasCanvas *canvas, CasRect area, const CasScene *scene, const GArray *entrants,
                     int index) {
  const char *titles[CAS_MAX_ENTRANTS] = {0};
  for (guint i = 0; i < entrants->len; i++)
    titles[i] = cas_plan_entrant(scene->study->plan, g_array_index(entrants, int, i))->label;
  cas_begin_titled_panel(canvas, area, titles, (int)entrants->len, index);
}

int cas_trial_target(const CasScene *scene, int entrant, int trial) {
  return 1 + trial * (int)scene->study->plan->entrants->len + entrant;
}

void cas_offer_trial(CasCanvas *canvas, const CasScene *scene, CasRect area, int entrant,
                     int trial) {
  const CasStudyPlan *plan = scene->study->plan;
  const CasTrial *ended = cas_study_trial(scene->study, (CasJob){scene->dataset, entrant, trial});
  if (ended->result)
    cas_add_target(canvas, area, cas_trial_target(scene, entrant, trial));
  if (!cas_pointer_in(canvas, area))
    return;
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, _("%s, seed %lld"), cas_plan_entrant(plan, entrant)->label,
                  (long long)(ended->result ? ended->result->setup->seed
                                            : cas_plan_seed(plan, scene->dataset, trial)));
  for (int metric = CAS_METRIC_ERROR; metric <= CAS_METRIC_CONNECTIONS; metric++)
    if (!isnan(ended->metrics[metric]))
      g_string_append_printf(text, "\n%s: %.*g",
                             cas_metric_title(cas_plan_data(plan, scene->dataset), metric),
                             metric == CAS_METRIC_ERROR ? 4 : 10, ended->metrics[metric]);
  if (ended->result)
    g_string_append_printf(text, "\n%s", _("Click to open this run"));
  cas_set_readout(canvas, "%s", text->str);
}
