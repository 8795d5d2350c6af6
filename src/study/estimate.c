/* Each algorithm on each data set is a kind of job. The kinds share the time, and within each, runs
 * from all over the sweep are timed. */
#include "study/estimate.h"

#include "study/job.h"

#define SECONDS_IN_ALL 1.0
#define MIN_SECONDS_A_KIND 0.15
#define MAX_SAMPLES_A_KIND 8
/* No more than this share of the runs is made twice. */
#define MAX_SAMPLED_SHARE 0.02
#define POLL_MICROSECONDS 20000
#define GOLDEN_SECTION 0.6180339887

static double seconds_since(gint64 start) {
  return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}

/* A run that does not end in time is judged by how far it got. */
static double time_job(const CasStudyPlan *plan, CasJob job, double allowed,
                       GCancellable *cancellable, gboolean *is_rough) {
  gint64 start = g_get_monotonic_time();
  g_autoptr(CasRunner) runner = cas_job_start(plan, job, 1, NULL);
  while (!cas_runner_wait(runner, POLL_MICROSECONDS))
    if (seconds_since(start) > allowed || g_cancellable_is_cancelled(cancellable))
      break;
  gboolean is_done = cas_runner_state(runner).done;
  g_autoptr(CasRun) run = cas_runner_snapshot(runner);
  double seconds = seconds_since(start);
  /* The worker must not outlive a program that only wanted the estimate. */
  cas_runner_stop(runner);
  cas_runner_wait(runner, -1);
  *is_rough |= !is_done;
  if (is_done)
    return seconds;
  double share = run && run->outcome == CAS_OUTCOME_RUNNING ? cas_run_share_done(run) : 0;
  return share > 0 ? seconds + run->seconds * (1 / fmin(share, 1) - 1) : NAN;
}

/* The mean for a run of `count` entrants from the job's on; NaN if none could be timed. */
static double time_kind(const CasStudyPlan *plan, CasJob first, int count, double allowed,
                        GCancellable *cancellable, gboolean *is_rough) {
  gint64 start = g_get_monotonic_time();
  double n_samples = CLAMP(MAX_SAMPLED_SHARE * count * cas_plan_trials(plan, first.dataset), 1,
                           MAX_SAMPLES_A_KIND);
  double total = 0;
  int timed = 0;
  for (int i = 0; i < n_samples && seconds_since(start) < allowed * (i > 0 ? 0.5 : 1); i++) {
    CasJob job = first;
    job.entrant += (int)(fmod(0.5 + i * GOLDEN_SECTION, 1) * count);
    double seconds = time_job(plan, job, allowed - seconds_since(start), cancellable, is_rough);
    total += isnan(seconds) ? 0 : seconds;
    timed += !isnan(seconds);
  }
  return timed > 0 ? total / timed : NAN;
}

static int count_of_kind(const CasStudyPlan *plan, int first) {
  int end = first + 1;
  while (plan->axes->len > 0 && end < (int)plan->entrants->len &&
         cas_plan_entrant(plan, end)->base == cas_plan_entrant(plan, first)->base)
    end++;
  return end - first;
}

CasEstimate cas_study_estimate(const CasStudyPlan *plan, int threads, GCancellable *cancellable) {
  CasEstimate estimate = {.n_runs = cas_plan_count_runs(plan)};
  guint n_kinds = plan->datasets->len * (plan->axes->len > 0 ? plan->bases : plan->entrants)->len;
  double allowed = fmax(SECONDS_IN_ALL / n_kinds, MIN_SECONDS_A_KIND);
  double seconds = 0;
  double n_jobs = 0;
  for (int dataset = 0; dataset < (int)plan->datasets->len; dataset++)
    for (int e = 0; e < (int)plan->entrants->len; e += count_of_kind(plan, e)) {
      if (g_cancellable_is_cancelled(cancellable))
        return (CasEstimate){estimate.n_runs, .seconds = NAN};
      if (!cas_plan_enters(plan, dataset, e) || cas_plan_entrant(plan, e)->is_outside)
        continue;
      double count = (double)count_of_kind(plan, e) * cas_plan_trials(plan, dataset);
      double each = time_kind(plan, (CasJob){dataset, e, 0}, count_of_kind(plan, e), allowed,
                              cancellable, &estimate.is_rough);
      estimate.is_least |= isnan(each);
      seconds += count * (isnan(each) ? allowed : each);
      n_jobs += count;
    }
  int at_once = MIN(cas_job_threads(plan, threads), (int)g_get_num_processors());
  estimate.seconds = seconds * estimate.n_runs / n_jobs / MIN(at_once, MAX(estimate.n_runs, 1));
  return estimate;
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
