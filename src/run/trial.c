/* Training that the run does not show, and the trial that settles an algorithm's rival setting. */
#include "core/parallel.h"
#include "network/answers.h"
#include "network/measures.h"
#include "run/worker.h"

/* Of larger data, a trial takes a sample that has at least so many cases and rows in each part. */
#define TRIAL_CASES 300
#define TRIAL_ROWS 20000
#define FEW_UNITS 5

/* The rival must lead by so many standard errors, since the validation rows also chose its network.
 * Where errors are too rare to show that, this share of the loss does instead, unless the cases
 * are few. */
#define CLEAR_LEAD 1
#define MUCH_LOWER_LOSS 0.5f
#define FEW_CASES 25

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

static GArray *draw_steps(const CasDataset *data, CasPart part, guint64 seed) {
  const CasRows *rows = &data->parts[part];
  double share = fmax((double)TRIAL_CASES / cas_count_scored_rows(data, part),
                      (double)TRIAL_ROWS / rows->n_rows);
  CasRandom random = cas_random_new(seed + part, CAS_STREAM_SAMPLE);
  GArray *drawn = g_array_new(FALSE, FALSE, sizeof(int));
  for (int row = 0; row < rows->n_rows;) {
    gboolean is_drawn = cas_random_below(&random, rows->n_rows) < share * rows->n_rows;
    for (int end = cas_next_start(rows, row + 1); row < end; row++)
      if (is_drawn)
        g_array_append_val(drawn, row);
  }
  return drawn;
}

/* It has no test rows. */
static CasDataset *draw_sample(const CasDataset *data, guint64 seed, GError **error) {
  g_autoptr(GArray) training = draw_steps(data, CAS_TRAIN, seed);
  g_autoptr(GArray) validation = draw_steps(data, CAS_VALIDATION, seed);
  CasDataset *sample = cas_dataset_new(data->task, data->n_inputs, data->n_outputs,
                                       (int[]){(int)training->len, (int)validation->len, 0}, error);
  gsize n_inputs = data->n_inputs;
  gsize n_outputs = data->n_outputs;
  for (CasPart part = 0; sample && part < CAS_N_PARTS; part++) {
    const CasRows *from = &data->parts[part];
    CasRows *rows = &sample->parts[part];
    sample->sequences = data->sequences;
    rows->starts = from->starts ? g_new0(guint8, rows->n_rows + 1) : NULL;
    for (gsize i = 0; i < (gsize)rows->n_rows; i++) {
      gsize row = g_array_index(part == CAS_TRAIN ? training : validation, int, i);
      memcpy(rows->inputs + i * n_inputs, from->inputs + row * n_inputs, n_inputs * sizeof(float));
      if (rows->starts)
        rows->starts[i] = from->starts[row];
      if (rows->labels)
        rows->labels[i] = from->labels[row];
      else
        memcpy(rows->targets + i * n_outputs, from->targets + row * n_outputs,
               n_outputs * sizeof(float));
    }
  }
  return sample;
}

static gboolean wins(const CasDataset *data, CasTally rival, CasTally usual) {
  int n_cases = cas_count_scored_rows(data, CAS_VALIDATION);
  /* The logarithm of a ratio of mean squares has a variance of about 4 / n. */
  if (data->task == CAS_TASK_REGRESSION)
    return rival.loss < usual.loss * exp(-CLEAR_LEAD * sqrt(4.0 / n_cases));
  float lead = usual.wrong - rival.wrong;
  if (n_cases >= FEW_CASES && rival.loss < MUCH_LOWER_LOSS * usual.loss)
    return lead >= 0;
  return rival.loss < usual.loss && lead > CLEAR_LEAD * sqrtf(usual.wrong + rival.wrong);
}

/* Takes the settings. Gives the validation figures; the loss is NaN if the run was stopped. */
static gboolean try_settings(CasRunner *runner, const CasDataset *sample, CasSettings *taken,
                             CasTally *tally, GError **error) {
  g_autoptr(CasSettings) settings = taken;
  g_auto(CasTrained) result = {0};
  if (!cas_runner_train_aside(runner, settings, sample, _("Trying settings…"), &result, error))
    return FALSE;
  *tally = result.network ? result.measures.parts[CAS_VALIDATION] : (CasTally){.loss = NAN};
  return TRUE;
}

/* A rival that is no better with a few units is given up, since it could grow for long. */
static gboolean judge(CasRunner *runner, const CasDataset *sample, const CasSettings *rival,
                      gboolean *has_won, GError **error) {
  CasTally usual;
  if (!try_settings(runner, sample, cas_settings_copy(runner->setup->settings), &usual, error))
    return FALSE;
  if (!wins(sample, (CasTally){0}, usual))
    return TRUE;
  CasSettings *small = cas_settings_copy(rival);
  cas_settings_fill_in(small, &cas_settings_common(small)->max_hidden, FEW_UNITS);
  CasTally other;
  if (!try_settings(runner, sample, small, &other, error))
    return FALSE;
  gboolean is_close = other.loss < usual.loss && !wins(sample, other, usual);
  if (is_close && !try_settings(runner, sample, cas_settings_copy(rival), &other, error))
    return FALSE;
  *has_won = wins(sample, other, usual);
  return TRUE;
}

gboolean cas_runner_try_rival(CasRunner *runner, const CasDataset *data, GError **error) {
  CasSetup *setup = runner->setup;
  g_autoptr(CasSettings) rival = cas_settings_copy(setup->settings);
  if (!setup->algorithm->take_rival || data->parts[CAS_VALIDATION].n_rows == 0 ||
      !setup->algorithm->take_rival(rival, data))
    return TRUE;
  runner->started_at = g_get_monotonic_time();
  g_autoptr(CasDataset) sample = draw_sample(data, setup->seed, error);
  gboolean has_won = FALSE;
  if (!sample || !judge(runner, sample, rival, &has_won, error))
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
