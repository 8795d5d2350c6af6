#include "app/session/series-state.h"

#include "core/error.h"
#include "forecast/forecast.h"

/* For series that cannot be read yet. */
#define FALLBACK_HORIZON 12

static int fitting_horizon(const CasSeriesSet *set) {
  int horizon = cas_series_usual_horizon(set);
  while (horizon > 1 && !cas_forecast_check(set, horizon, NULL))
    horizon /= 2;
  return horizon;
}

CasSeriesState cas_series_state_new(CasDataChoices *choices, const CasTable *table) {
  CasSeriesLikeness likeness = cas_table_series_likeness(table);
  CasSeriesState state = {.is_offered = likeness != CAS_SERIES_NO || choices->horizon > 0};
  if (!state.is_offered)
    return state;
  g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
  CasTaskOptions options = cas_data_choices_as_task(choices, memory);
  g_autoptr(GError) error = NULL;
  g_autoptr(CasSeriesSet) set = cas_series_from_table(table, &options, &error);
  state.usual_horizon = set ? fitting_horizon(set) : FALLBACK_HORIZON;
  if (choices->horizon == CAS_GUESSED_HORIZON)
    choices->horizon =
        likeness == CAS_SERIES_PLAIN && set && cas_forecast_check(set, state.usual_horizon, NULL)
            ? state.usual_horizon
            : 0;
  if (choices->horizon == 0)
    return state;
  if (!set || !cas_forecast_check(set, choices->horizon, &error))
    state.objection = g_strdup(error->message);
  state.set = g_steal_pointer(&set);
  return state;
}

void cas_series_state_clear(CasSeriesState *state) {
  g_clear_pointer(&state->set, cas_series_set_unref);
  g_clear_pointer(&state->objection, g_free);
}

CasProblem *cas_series_state_draft(const CasSeriesState *state, const CasDataChoices *choices,
                                   CasTable *table, GError **error) {
  if (!state->set)
    return cas_data_choices_draft(choices, table, error);
  const CasSeriesFormat *format = state->set->format;
  CasDataChoices *settled = cas_data_choices_copy(choices);
  cas_data_choices_set_role(settled, (const char *[]){format->target.name, NULL}, CAS_ROLE_TARGET);
  cas_data_choices_set_role(settled, (const char *[]){format->groups[0].name, NULL},
                            CAS_ROLE_GROUP);
  settled->task = CAS_TASK_REGRESSION;
  CasProblem *draft = cas_data_choices_draft(settled, table, error);
  cas_data_choices_free(settled);
  if (draft) {
    draft->target_guessed = state->set->target_guessed && format->n_others > 0;
    g_ptr_array_set_size(draft->remarks, 0);
    for (guint i = 0; i < state->set->remarks->len; i++)
      g_ptr_array_add(draft->remarks, g_strdup(state->set->remarks->pdata[i]));
  }
  return draft;
}

char *cas_series_describe_size(const CasSeriesSet *set) {
  int longest = 0;
  for (int s = 0; s < set->n_series; s++)
    longest = MAX(longest, set->series[s].n_steps);
  g_autofree char *steps = cas_clock_describe(&set->format->clock, longest);
  return set->n_series == 1 ? g_steal_pointer(&steps)
                            : g_strdup_printf(_("%d series of up to %s"), set->n_series, steps);
}

char *cas_series_describe_plan(const CasSeriesSet *set, int horizon) {
  g_autofree char *series = cas_series_describe(set);
  g_autofree char *steps = cas_clock_describe(&set->format->clock, horizon);
  return g_strdup_printf(
      _("%s The forecast covers %s from there. It is tested by backtests: forecasts from "
        "earlier times, set against what came next."),
      series, steps);
}
