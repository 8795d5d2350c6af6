/* Each algorithm on each data set is a kind of job. The kinds share the time, and within each, runs
 * from all over the sweep are timed. */
#include "study/estimate.h"

#include "study/job.h"

#define SECONDS_IN_ALL 1.0
#define MIN_SECONDS_A_KIND 0.15
#define MAX_SAMPLES_A_KIND 8
#define FEW_ROWS 100
#define POLL_MICROSECONDS 20000
#define GOLDEN_SECTION 0.6180339887

static double seconds_since(gint64 start) {
  return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}

typedef struct {
  const CasStudyPlan *plan;
  double allowed; /* the seconds of each kind */
  GCancellable *cancellable;
  CasEstimate estimate;
} Timer;

/* A run that does not end in time is judged by its budget, or by how far it got. NaN if it has
 * neither. */
static double time_run(Timer *timer, CasJob job, const CasSplit *split) {
  gint64 start = g_get_monotonic_time();
  g_autoptr(CasRunner) runner = cas_job_start(timer->plan, job, split, 1, NULL);
  while (!cas_runner_wait(runner, POLL_MICROSECONDS))
    if (seconds_since(start) > timer->allowed || g_cancellable_is_cancelled(timer->cancellable))
      break;
  gboolean is_done = cas_runner_state(runner).done;
  g_autoptr(CasRun) run = cas_runner_snapshot(runner);
  double seconds = seconds_since(start);
  /* The worker must not outlive a program that only wanted the estimate. */
  cas_runner_stop(runner);
  cas_runner_wait(runner, -1);
  if (is_done || (run && run->outcome != CAS_OUTCOME_RUNNING))
    return seconds;
  timer->estimate.is_rough = TRUE;
  if (!run)
    return NAN;
  double budget = cas_settings_common(run->setup->settings)->seconds;
  double share = cas_run_share_done(run);
  return budget > 0 ? budget : share > 0 ? seconds + run->seconds * (1 / fmin(share, 1) - 1) : NAN;
}

/* Failing that, it is timed on a few rows, and taken to cost in proportion to the rows. */
static double time_job(Timer *timer, CasJob job) {
  g_autoptr(CasSplit) split = cas_plan_job_split(timer->plan, job);
  double seconds = time_run(timer, job, split);
  g_autoptr(GArray) rows =
      cas_counted_rows(cas_plan_data(timer->plan, job.dataset)->problem, split->rows[CAS_TRAIN]);
  double factor = fmax(rows->len / (double)FEW_ROWS, 1);
  if (!isnan(seconds))
    return seconds;
  if (factor > 1 && !g_cancellable_is_cancelled(timer->cancellable)) {
    g_autoptr(CasSplit) few = cas_plan_job_split(timer->plan, job);
    cas_split_shrink(few, cas_plan_data(timer->plan, job.dataset)->problem, FEW_ROWS, 0);
    g_array_set_size(few->rows[CAS_TEST], (guint)ceil(few->rows[CAS_TEST]->len / factor));
    seconds = time_run(timer, job, few) * factor;
  }
  timer->estimate.is_least |= isnan(seconds);
  return fmax(seconds, timer->allowed);
}

/* The two ends, where lists of settings have their dearest and cheapest, and then all over. */
static int sample_at(int number, int count) {
  return number < 2 ? (1 - number) * (count - 1)
                    : 1 + (int)(fmod(0.5 + (number - 2) * GOLDEN_SECTION, 1) * (count - 2));
}

/* The mean for a run of `count` entrants, from the job's on. Between those that are timed, the cost
 * is taken to change by a steady factor. */
static double time_kind(Timer *timer, CasJob first, int count) {
  gint64 start = g_get_monotonic_time();
  g_autofree double *seconds = g_new0(double, count);
  for (int number = 0; number < MIN(count, MAX_SAMPLES_A_KIND); number++) {
    int at = sample_at(number, count);
    if (number < 2 || (seconds[at] == 0 && seconds_since(start) < timer->allowed / 2))
      seconds[at] = fmax(time_job(timer, (CasJob){first.dataset, first.entrant + at, 0}), 1e-6);
  }
  double total = seconds[0];
  for (int from = 0, to = 1; to < count; to++)
    if (seconds[to] > 0) {
      for (int step = 1; step <= to - from; step++)
        total += seconds[from] * pow(seconds[to] / seconds[from], (double)step / (to - from));
      from = to;
    }
  return total / count;
}

static int count_of_kind(const CasStudyPlan *plan, int first) {
  int end = first + 1;
  while (plan->axes->len > 0 && end < (int)plan->entrants->len &&
         cas_plan_entrant(plan, end)->base == cas_plan_entrant(plan, first)->base)
    end++;
  return end - first;
}

CasEstimate cas_study_estimate(const CasStudyPlan *plan, int threads, GCancellable *cancellable) {
  int n_runs = cas_plan_count_runs(plan);
  guint n_kinds = plan->datasets->len * (plan->axes->len > 0 ? plan->bases : plan->entrants)->len;
  Timer timer = {plan, fmax(SECONDS_IN_ALL / n_kinds, MIN_SECONDS_A_KIND), cancellable,
                 .estimate.n_runs = n_runs};
  double seconds = 0;
  double n_jobs = 0;
  for (int dataset = 0; dataset < (int)plan->datasets->len; dataset++)
    for (int e = 0; e < (int)plan->entrants->len; e += count_of_kind(plan, e)) {
      if (g_cancellable_is_cancelled(cancellable))
        return (CasEstimate){n_runs, .seconds = NAN};
      if (!cas_plan_enters(plan, dataset, e) || cas_plan_entrant(plan, e)->is_outside)
        continue;
      double count = (double)count_of_kind(plan, e) * cas_plan_trials(plan, dataset);
      seconds += count * time_kind(&timer, (CasJob){dataset, e, 0}, count_of_kind(plan, e));
      n_jobs += count;
    }
  int at_once = MIN(cas_job_threads(threads), (int)g_get_num_processors());
  timer.estimate.seconds = seconds * n_runs / n_jobs / MIN(at_once, MAX(n_runs, 1));
  return timer.estimate;
}

char *cas_describe_seconds(double seconds) {
  if (seconds < 90)
    return g_strdup_printf(_("%.0f s"), fmax(ceil(seconds), 1));
  return seconds < 90 * 60 ? g_strdup_printf(_("%.0f min"), seconds / 60)
                           : g_strdup_printf(_("%.1f h"), seconds / 3600);
}

char *cas_estimate_describe(const CasEstimate *estimate) {
  g_autofree char *runs = g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "%d run", "%d runs", estimate->n_runs), estimate->n_runs);
  if (isnan(estimate->seconds))
    return g_steal_pointer(&runs);
  g_autofree char *time = cas_describe_seconds(estimate->seconds);
  return g_strdup_printf(estimate->is_least   ? _("%s, more than %s")
                         : estimate->is_rough ? _("%s, up to about %s")
                                              : _("%s, about %s"),
                         runs, time);
}
