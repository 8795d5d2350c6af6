/* Training that the run does not show, and the trial that settles an algorithm's rival setting. */
#include "core/parallel.h"
#include "network/answers.h"
#include "run/heats.h"
#include "run/worker.h"

#define FEW_UNITS 5

/* The rival must lead by so many standard errors, since it is the less usual choice. Where errors
 * are too rare to show that, this share of the loss does instead, unless the cases are few. */
#define CLEAR_LEAD 1
#define MUCH_LOWER_LOSS 0.5f

static void ignore_check(G_GNUC_UNUSED gpointer runner, G_GNUC_UNUSED int epoch,
                         G_GNUC_UNUSED int hidden_units,
                         G_GNUC_UNUSED const CasMeasures *measures) {}

static gboolean ignore_event(gpointer runner, G_GNUC_UNUSED const CasEvent *event) {
  return cas_runner_poll_cancel(runner);
}

gboolean cas_runner_train_aside(CasRunner *runner, CasSettings *settings, const CasDataset *data,
                                const char *activity, CasTrained *result, GError **error) {
  const CasAlgorithm *algorithm = runner->setup->algorithm;
  algorithm->complete(settings, data);
  g_autoptr(CasBackend) backend =
      cas_runner_open_device(runner, data, algorithm->needs(cas_settings_values(settings), data),
                             cas_settings_common(settings)->batch_size, error);
  if (!backend)
    return FALSE;
  cas_runner_set_activity(runner, activity);
  cas_runner_publish_setup(runner, backend);
  g_auto(CasTrainer) trainer;
  cas_trainer_init(&trainer, backend, settings, runner->setup->seed,
                   &(CasObserver){ignore_check, ignore_event, runner, cas_runner_poll_cancel,
                                  .open_backend = cas_runner_open_backend});
  cas_algorithm_run(algorithm, &trainer);
  if (trainer.best.network && trainer.outcome != CAS_OUTCOME_STOPPED)
    cas_trained_set(result, &trainer.best);
  if (trainer.unlearnt)
    result->measures.parts[CAS_VALIDATION] = trainer.held_out;
  if (!trainer.error)
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&trainer.error));
  return FALSE;
}

static gboolean wins(const CasHeats *heats, CasTally rival, CasTally usual) {
  const CasDataset *data = heats->samples->pdata[0];
  int n_cases = heats->n_cases;
  /* The logarithm of a ratio of mean squares has a variance of about 4 / n. */
  if (data->task == CAS_TASK_REGRESSION)
    return rival.loss < usual.loss * exp(-CLEAR_LEAD * sqrt(4.0 / n_cases));
  float lead = usual.wrong - rival.wrong;
  if (n_cases >= CAS_FEW_JUDGES && rival.loss < MUCH_LOWER_LOSS * usual.loss)
    return lead >= 0;
  return rival.loss < usual.loss && lead > CLEAR_LEAD * sqrtf(usual.wrong + rival.wrong);
}

/* Takes the settings. Gives the judged cases' figures; the loss is NaN if the run was stopped. */
static gboolean try_settings(CasRunner *runner, const CasHeats *heats, CasSettings *taken,
                             CasTally *tally, GError **error) {
  g_autoptr(CasSettings) chosen = taken;
  *tally = (CasTally){0};
  for (guint i = 0; i < heats->samples->len && !isnan(tally->loss); i++) {
    const CasDataset *sample = heats->samples->pdata[i];
    g_autoptr(CasSettings) settings = cas_settings_copy(chosen);
    g_auto(CasTrained) result = {0};
    if (!cas_runner_train_aside(runner, settings, sample, _("Trying settings…"), &result, error))
      return FALSE;
    CasTally judged = result.measures.parts[heats->judged];
    float share = (float)cas_count_scored_rows(sample, heats->judged) / (float)heats->n_cases;
    tally->loss += result.network ? share * judged.loss : NAN;
    tally->wrong += judged.wrong;
  }
  return TRUE;
}

/* A rival that is no better with a few units is given up, since it could grow for long. */
static gboolean judge(CasRunner *runner, const CasHeats *heats, const CasSettings *rival,
                      gboolean *has_won, GError **error) {
  CasTally usual;
  if (!try_settings(runner, heats, cas_settings_copy(runner->setup->settings), &usual, error))
    return FALSE;
  if (!wins(heats, (CasTally){0}, usual))
    return TRUE;
  CasSettings *small = cas_settings_copy(rival);
  cas_settings_fill_in(small, &cas_settings_common(small)->max_hidden, FEW_UNITS);
  CasTally other;
  if (!try_settings(runner, heats, small, &other, error))
    return FALSE;
  gboolean is_close = other.loss < usual.loss && !wins(heats, other, usual);
  if (is_close && !try_settings(runner, heats, cas_settings_copy(rival), &other, error))
    return FALSE;
  *has_won = wins(heats, other, usual);
  return TRUE;
}

gboolean cas_runner_try_rival(CasRunner *runner, const CasDataset *data, GError **error) {
  CasSetup *setup = runner->setup;
  g_autoptr(CasSettings) rival = cas_settings_copy(setup->settings);
  if (!setup->algorithm->take_rival || data->parts[CAS_VALIDATION].n_rows == 0 ||
      !setup->algorithm->take_rival(rival, data))
    return TRUE;
  runner->started_at = g_get_monotonic_time();
  g_auto(CasHeats) heats = {0};
  gboolean has_won = FALSE;
  if (!cas_heats_draw(&heats, data, setup->seed, error) ||
      !judge(runner, &heats, rival, &has_won, error))
    return FALSE;
  if (has_won)
    setup->algorithm->take_rival(setup->settings, data);
  cas_runner_set_activity(runner, NULL);
  CAS_LOCK_SCOPE(&runner->lock);
  /* A resumed run has counted that time already. */
  if (!runner->state.resumed)
    cas_runner_touch(runner);
  return TRUE;
}
