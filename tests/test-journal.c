/* Auto resumes by replaying the journal of its fits. */
#include "algorithms/resume-state.h"
#include "devices/devices.h"
#include "run/run-file.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

#define QUICK "effort=quick"

/* What an observer saw of one run. */
typedef struct {
  GArray *log;       /* double: the epoch and loss of each point and event */
  GArray *lengths;   /* guint: the log's, at each place that was marked */
  GPtrArray *places; /* GBytes, of one place in `stride` */
  guint stride;
  gboolean stops; /* as soon as it is asked */
  CasNetwork *network;
  CasOutcome outcome;
  int epoch;
} Seen;

static void clear_seen(Seen *seen) {
  g_array_unref(seen->log);
  g_array_unref(seen->lengths);
  g_ptr_array_unref(seen->places);
  g_clear_pointer(&seen->network, cas_network_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Seen, clear_seen)

static void checked(gpointer data, int epoch, G_GNUC_UNUSED int units,
                    const CasMeasures *measures) {
  g_array_append_vals(((Seen *)data)->log, (double[]){epoch, measures->parts[CAS_TRAIN].loss}, 2);
}

static gboolean happened(gpointer data, const CasEvent *event) {
  checked(data, event->epoch, 0, &event->measures);
  return TRUE;
}

static gboolean goes_on(gpointer data) {
  return !((Seen *)data)->stops;
}

static void can_resume(gpointer data, const CasResumeState *state) {
  Seen *seen = data;
  if (seen->stride > 0 && seen->lengths->len % seen->stride == 0)
    g_ptr_array_add(seen->places, cas_resume_state_pack(state));
  g_array_append_val(seen->lengths, seen->log->len);
}

static CasBackend *open_backend(G_GNUC_UNUSED gpointer data, const CasDataset *rows, CasPath path,
                                GError **error) {
  return cas_device_open("cpu", &(CasDeviceJob){path, rows, .threads = 1}, error);
}

typedef struct {
  const char *source;
  const char *settings;
  guint64 seed;
  GBytes *from;
  guint stride;
  gboolean stops;
} Trial;

static CasSettings *settings_for(const CasProblem *problem, const char *words) {
  CasSettings *settings =
      cas_algorithm_settings(cas_algorithm_find("auto", NULL, NULL), NULL, problem->task, NULL);
  g_auto(GStrv) assignments = g_strsplit(words, " ", -1);
  g_assert_true(cas_settings_assign(settings, (const char *const *)assignments, NULL));
  return settings;
}

static Seen watch(Trial trial) {
  const CasAlgorithm *algorithm = cas_algorithm_find("auto", NULL, NULL);
  g_autoptr(CasProblem) problem = cas_test_problem(trial.source, NULL);
  g_autoptr(CasSplit) split = cas_split_new(problem, 1);
  g_autoptr(CasEncoding) encoding = NULL;
  g_autoptr(CasDataset) data = cas_encode(problem, split, CAS_SCALING_STANDARD, &encoding, NULL);
  g_autoptr(CasSettings) settings = settings_for(problem, trial.settings);
  algorithm->complete(settings, data);
  gboolean is_batched = cas_settings_common(settings)->batch_size > 0;
  g_autoptr(CasBackend) backend =
      open_backend(NULL, data, is_batched ? CAS_PATH_WIDE : CAS_PATH_NARROW, NULL);
  Seen seen = {g_array_new(FALSE, FALSE, sizeof(double)), g_array_new(FALSE, FALSE, sizeof(guint)),
               g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref), trial.stride,
               .stops = trial.stops};
  g_auto(CasTrainer) trainer;
  cas_trainer_init(
      &trainer, backend, settings, trial.seed,
      &(CasObserver){checked, happened, &seen, goes_on, can_resume, .open_backend = open_backend});
  trainer.resume_from = trial.from ? g_bytes_ref(trial.from) : NULL;
  cas_algorithm_run(algorithm, &trainer);
  seen.network = trainer.best.network ? cas_network_ref(trainer.best.network) : NULL;
  seen.outcome = trainer.outcome;
  seen.epoch = trainer.epoch;
  return seen;
}

/* From each place, it trains and reports just what the straight run did from there on. */
static void test_resumes_anywhere(gconstpointer data) {
  Trial trial = *(const Trial *)data;
  g_auto(Seen) counted = watch(trial);
  trial.stride = (counted.lengths->len - 1) / 4;
  g_assert_cmpuint(trial.stride, >, 0);
  g_auto(Seen) straight = watch(trial);
  for (guint i = 1; i < straight.places->len; i++) {
    g_auto(Seen) resumed =
        watch((Trial){trial.source, trial.settings, .from = straight.places->pdata[i]});
    guint before = g_array_index(straight.lengths, guint, (gsize)i * trial.stride);
    g_assert_cmpuint(resumed.lengths->len, ==, straight.lengths->len - i * trial.stride - 1);
    g_assert_cmpmem(resumed.log->data, resumed.log->len * sizeof(double),
                    &g_array_index(straight.log, double, before),
                    (straight.log->len - before) * sizeof(double));
    g_assert_true(cas_test_same_network(resumed.network, straight.network));
    g_assert_cmpint(resumed.outcome, ==, straight.outcome);
  }
}

static void test_other_paths(void) {
  g_auto(Seen) straight = watch((Trial){"sample:iris", QUICK, .stride = 1});
  guint middle = straight.places->len / 2;
  GBytes *place = straight.places->pdata[middle];
  double epoch =
      g_array_index(straight.log, double, g_array_index(straight.lengths, guint, middle) - 2);

  /* Another seed makes the search ask for other fits. It trains those, and its epochs go on. */
  g_auto(Seen) other = watch((Trial){"sample:iris", QUICK, .seed = 7});
  g_auto(Seen) strayed = watch((Trial){"sample:iris", QUICK, .seed = 7, .from = place});
  g_assert_true(cas_test_same_network(strayed.network, other.network));
  g_assert_cmpfloat(g_array_index(strayed.log, double, 0), >=, epoch);

  g_auto(Seen) stopped = watch((Trial){"sample:iris", QUICK, .from = place, .stops = TRUE});
  g_assert_cmpint(stopped.outcome, ==, CAS_OUTCOME_STOPPED);
  g_assert_cmpfloat(stopped.epoch, ==, epoch);
  g_assert_cmpuint(stopped.lengths->len, ==, 0);

  g_autoptr(GBytes) cut = g_bytes_new_from_bytes(place, 0, g_bytes_get_size(place) - 1);
  g_auto(Seen) refused = watch((Trial){"sample:iris", QUICK, .from = cut});
  g_assert_cmpint(refused.outcome, ==, CAS_OUTCOME_FAILED);
}

static void step(CasRunner *runner) {
  cas_runner_step(runner);
  while (!cas_runner_state(runner).paused)
    g_assert_false(cas_runner_wait(runner, 1000));
}

/* Through its files, stopped twice. */
static void test_history_is_whole(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:surface", NULL);
  g_autoptr(CasSettings) settings = settings_for(problem, QUICK);
  CasExperiment experiment = {
      problem, cas_algorithm_find("auto", NULL, NULL), NULL, settings, 1, "cpu", .threads = 1};
  g_autoptr(CasRun) straight = cas_run_experiment(&experiment, NULL);
  g_autofree char *folder = cas_test_path("checkpoints");
  experiment.checkpoints = folder;
  experiment.checkpoint_seconds = 1e-9;
  for (int stop = 0; stop < 2; stop++) {
    g_autoptr(CasRunner) runner = cas_runner_start(&experiment, TRUE);
    while (!cas_runner_state(runner).paused)
      g_assert_false(cas_runner_wait(runner, 1000));
    step(runner);
    cas_runner_stop(runner);
    cas_runner_wait(runner, -1);
    g_assert_cmpint(cas_runner_state(runner).resumed, ==, stop > 0);
  }
  g_autoptr(CasRunner) runner = cas_runner_start(&experiment, FALSE);
  g_autoptr(CasRun) resumed = cas_test_finish(runner);
  g_assert_true(cas_runner_state(runner).resumed);
  g_assert_true(cas_test_same_network(cas_test_network(straight), cas_test_network(resumed)));
  g_assert_cmpmem(straight->history.points->data, straight->history.points->len * sizeof(CasPoint),
                  resumed->history.points->data, resumed->history.points->len * sizeof(CasPoint));
  g_assert_cmpint(straight->history.frames->len, ==, resumed->history.frames->len);
  for (int i = 1; i < (int)resumed->history.frames->len; i++)
    g_assert_cmpfloat(cas_history_frame(&resumed->history, i)->seconds, >=,
                      cas_history_frame(&resumed->history, i - 1)->seconds);
  g_autoptr(GBytes) saved = cas_run_pack(resumed, NULL);
  g_assert_nonnull(saved);
  g_assert_cmpint(g_rmdir(folder), ==, 0);
}

int main(int argc, char **argv) {
  static const Trial trials[] = {{.source = "sample:surface", .settings = QUICK},
                                 {.source = "sample:iris", .settings = QUICK " batch-size=32"}};
  cas_test_init(&argc, &argv);
  g_test_add_data_func("/journal/whole-batches", &trials[0], test_resumes_anywhere);
  g_test_add_data_func("/journal/mini-batches", &trials[1], test_resumes_anywhere);
  g_test_add_func("/journal/other-paths", test_other_paths);
  g_test_add_func("/journal/history", test_history_is_whole);
  return g_test_run();
}
