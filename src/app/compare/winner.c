#include "app/compare/winner.h"

#define WAIT_KEY "cas-winner"

/* An entrant that waits for its data. */
typedef struct {
  CasStudyPlan *plan;
  CasJob job;
  char *source;
  gboolean is_adopted;
} Wait;

static void free_wait(gpointer data) {
  Wait *wait = data;
  cas_study_plan_unref(wait->plan);
  g_free(wait->source);
  g_free(wait);
}

static void adopt(CasSession *session, const Wait *wait) {
  const CasEntrant *entrant = cas_plan_entrant(wait->plan, wait->job.entrant);
  CasTask task = cas_plan_data(wait->plan, wait->job.dataset)->task;
  g_autoptr(CasSettings) settings = cas_entrant_settings(entrant, task, NULL);
  CasExperiment experiment = {NULL, entrant->algorithm, entrant->preset, settings,
                              .seed = wait->plan->first_seed};
  cas_method_adopt(cas_session_get_method(session), &experiment, task);
}

/* Opening data suggests a method, and adopting a preset may split the data anew, so it waits twice.
 */
static void go_on(CasSessionPage *page) {
  CasSession *session = cas_session_of(page);
  CasDataModel *data = cas_session_get_data(session);
  Wait *wait = g_object_get_data(G_OBJECT(page), WAIT_KEY);
  const CasDataState *state = cas_data_model_get_state(data);
  if (!wait || cas_data_model_is_busy(data))
    return;
  gboolean is_open = state && g_str_equal(state->choices->source, wait->source);
  if (is_open && !wait->is_adopted) {
    wait->is_adopted = TRUE;
    adopt(session, wait);
    if (cas_data_model_is_busy(data))
      return;
  }
  g_signal_handlers_disconnect_by_func(data, go_on, page);
  g_object_set_data(G_OBJECT(page), WAIT_KEY, NULL);
  if (is_open && cas_session_can_train(session))
    cas_session_train(session, FALSE);
}

void cas_train_entrant(CasSessionPage *page, const CasStudySource *source, const CasJob *job) {
  CasSession *session = cas_session_of(page);
  CasDataModel *data = cas_session_get_data(session);
  Wait wait = {cas_study_plan_ref(cas_study_model_get_study(cas_session_get_study(session))->plan),
               *job, .source = g_strdup(source->choices->source)};
  g_signal_handlers_disconnect_by_func(data, go_on, page);
  if (source->problem != cas_data_model_get_problem(data))
    cas_data_model_open_with(data, cas_data_choices_copy(source->choices));
  g_object_set_data_full(G_OBJECT(page), WAIT_KEY, g_memdup2(&wait, sizeof wait), free_wait);
  g_signal_connect_object(data, "busy", G_CALLBACK(go_on), page, G_CONNECT_SWAPPED);
  go_on(page);
}
