#include "study/report/findings.h"

#include "core/error.h"
#include "model/score-text.h"
#include "study/notes.h"
#include "study/report/ranks.h"
#include "study/standings.h"
#include "study/wording.h"

/* An answer speaks of no more data sets than this, one by one. */
#define MAX_ANSWERED 3

static const char *label_of(const CasStudy *study, int entrant) {
  return cas_plan_entrant(study->plan, entrant)->label;
}

static double mean_error(const CasStudy *study, int dataset, int entrant) {
  return cas_study_summary(study, dataset, entrant, CAS_METRIC_ERROR).mean;
}

/* Such as "test error". */
static const char *error_name(const CasStudyData *data) {
  static const char *const names[][CAS_N_PARTS] = {
      {N_("training error"), N_("validation error"), N_("test error")},
      {N_("training RMSE"), N_("validation RMSE"), N_("test RMSE")}};
  return _(names[data->task == CAS_TASK_REGRESSION][cas_study_data_shown_part(data)]);
}

static void say_baseline(GPtrArray *out, const CasStudyData *data) {
  CasSummary baseline =
      cas_summarise((const double *)data->baseline->data, (int)data->baseline->len);
  g_autofree char *error = cas_format_error(data->task, baseline.mean);
  if (baseline.count > 0)
    cas_say(out,
            data->task == CAS_TASK_REGRESSION ? _("Always giving the training mean scores %s.")
                                              : _("Always naming the commonest class scores %s."),
            error);
}

static void say_lowest(GPtrArray *out, const CasStudy *study, int dataset) {
  const CasStudyData *data = cas_plan_data(study->plan, dataset);
  g_autoptr(GPtrArray) leaders = g_ptr_array_new();
  double lowest = NAN;
  int n_scored = 0;
  for (int e = 0; e < (int)study->plan->entrants->len; e++) {
    lowest = fmin(lowest, mean_error(study, dataset, e));
    n_scored += !isnan(mean_error(study, dataset, e));
  }
  for (int e = 0; e < (int)study->plan->entrants->len; e++)
    if (mean_error(study, dataset, e) <= lowest * (1 + CAS_TIE))
      g_ptr_array_add(leaders, (gpointer)label_of(study, e));
  g_autofree char *names = cas_join_names(leaders, CAS_MAX_ENTRANTS);
  g_autofree char *error = cas_format_error(data->task, lowest);
  if (n_scored == 0)
    cas_say(out, _("No run on %s has a result."), data->name);
  else if (cas_plan_trials(study->plan, dataset) == 1)
    cas_say(out,
            n_scored == 1      ? _("On %s, in a single run, %s has a %s of %s.")
            : leaders->len > 1 ? _("On %s, in a single run, %s share the lowest %s, %s.")
                               : _("On %s, in a single run, %s has the lowest %s, %s."),
            data->name, names, error_name(data), error);
  else
    cas_say(out,
            n_scored == 1      ? _("On %s, %s has a mean %s of %s.")
            : leaders->len > 1 ? _("On %s, %s share the lowest mean %s, %s.")
                               : _("On %s, %s has the lowest mean %s, %s."),
            data->name, names, error_name(data), error);
}

static void say_verdicts(GPtrArray *out, const CasStudy *study, int dataset) {
  g_autofree CasVerdict *all = cas_study_verdicts(study);
  const CasVerdict *verdicts = all + (gsize)dataset * study->plan->entrants->len;
  static const int directions[] = {-1, 1, 0};
  for (gsize i = 0; i < G_N_ELEMENTS(directions); i++) {
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (int e = 0; e < (int)study->plan->entrants->len; e++)
      if (!isnan(verdicts[e].p) && verdicts[e].direction == directions[i])
        g_ptr_array_add(labels, (gpointer)label_of(study, e));
    g_autofree char *names = cas_join_names(labels, CAS_MAX_ENTRANTS);
    guint n = labels->len;
    if (n > 0)
      cas_say(out,
              directions[i] < 0
                  ? g_dngettext(GETTEXT_PACKAGE, "%s is significantly better than %s.",
                                "%s are significantly better than %s.", n)
              : directions[i] > 0
                  ? g_dngettext(GETTEXT_PACKAGE, "%s is significantly worse than %s.",
                                "%s are significantly worse than %s.", n)
                  : g_dngettext(GETTEXT_PACKAGE, "%s does not differ significantly from %s.",
                                "%s do not differ significantly from %s.", n),
              names, label_of(study, 0));
  }
}

/* Returns whether there is any that it beats. */
static gboolean say_beaten(GPtrArray *out, const CasStudy *study, const CasRanks *ranks,
                           int place) {
  g_autoptr(GPtrArray) beaten = g_ptr_array_new();
  for (int other = place + 1; other < ranks->count; other++)
    if (cas_ranks_differ(ranks, place, other))
      g_ptr_array_add(beaten, (gpointer)label_of(study, ranks->entrants[other]));
  g_autofree char *names = cas_join_names(beaten, CAS_MAX_ENTRANTS);
  if (beaten->len > 0)
    cas_say(out, _("%s ranks significantly better than %s."),
            label_of(study, ranks->entrants[place]), names);
  return beaten->len > 0;
}

/* In brief, it names only those that the best beats. */
static void say_rank_tests(GPtrArray *out, const CasStudy *study, const CasRanks *ranks,
                           gboolean in_brief) {
  g_autofree char *test = cas_ranks_describe_test(ranks);
  gboolean differ = ranks->p < CAS_SIGNIFICANCE;
  cas_say(out,
          differ ? _("The ranks differ significantly (%s).")
                 : _("The ranks do not differ significantly (%s)."),
          test);
  gboolean any_pair = FALSE;
  for (int place = 0; differ && ranks->count > 2 && place < (in_brief ? 1 : ranks->count); place++)
    any_pair |= say_beaten(out, study, ranks, place);
  if (differ && ranks->count > 2 && !(in_brief && any_pair))
    cas_say(out, any_pair
                     ? _("No other pair differs significantly.")
                     : _("Even so, no single pair is far enough apart to be told from chance."));
}

static void answer_ranks(GPtrArray *out, const CasStudy *study, const CasRanks *ranks) {
  g_autoptr(GPtrArray) leaders = g_ptr_array_new();
  for (int i = 0; i < ranks->count && ranks->means[i] == ranks->means[0]; i++)
    g_ptr_array_add(leaders, (gpointer)label_of(study, ranks->entrants[i]));
  g_autofree char *names = cas_join_names(leaders, CAS_MAX_ENTRANTS);
  cas_say(out,
          leaders->len > 1 ? _("Over %u data sets, %s share the best mean rank, %.2f of %d.")
                           : _("Over %u data sets, %s has the best mean rank, %.2f of %d."),
          ranks->datasets->len, names, ranks->means[0], ranks->count);
  say_rank_tests(out, study, ranks, TRUE);
}

static char *format_loss(double loss) {
  return cas_format_error(CAS_TASK_REGRESSION, loss);
}

/* Whether all of the axis's values are numbers, three or more, and the winner's is the largest. */
static gboolean is_at_top(const CasSweepAxis *axis, int level) {
  double chosen = g_ascii_strtod(axis->values[level], NULL);
  for (int i = 0; i < axis->n_values; i++) {
    char *end = NULL;
    if (g_ascii_strtod(axis->values[i], &end) > chosen || *end)
      return FALSE;
  }
  return axis->n_values > 2;
}

static void say_edges(GPtrArray *out, const CasStudyPlan *plan, int winner) {
  for (int a = 0; a < (int)plan->axes->len; a++) {
    int level = cas_plan_entrant(plan, winner)->levels[a];
    if (level >= 0 && a != cas_plan_rows_axis(plan) && is_at_top(cas_plan_axis(plan, a), level))
      cas_say(out, _("No larger “%s” was tried, and one may do better."),
              cas_plan_axis(plan, a)->key);
  }
}

static void answer_sweep(GPtrArray *out, const CasStudy *study, int dataset) {
  const CasStudyData *data = cas_plan_data(study->plan, dataset);
  int winner = cas_sweep_winner(study, dataset);
  if (winner >= 0) {
    g_autofree char *error = cas_format_error(data->task, mean_error(study, dataset, winner));
    guint count = study->plan->entrants->len;
    cas_say(out,
            g_dngettext(GETTEXT_PACKAGE, "On %s, the validation rows choose %s, of %u combination.",
                        "On %s, the validation rows choose %s, of %u combinations.", count),
            data->name, label_of(study, winner), count);
    if (data->n_rows[CAS_TEST] > 0)
      cas_say(out, _("Its mean %s is %s."), error_name(data), error);
    return;
  }
  g_autoptr(GArray) standings = cas_sweep_standings(study, dataset);
  const CasStanding *leader = &g_array_index(standings, CasStanding, 0);
  if (leader->loss.count > 0)
    cas_say(out, _("On %s, %s leads on the validation rows."), data->name,
            label_of(study, leader->entrant));
  else
    cas_say(out, _("No run on %s has a result."), data->name);
}

static void answer_learning_curve(GPtrArray *out, const CasStudy *study, int dataset, int base) {
  const CasStudyPlan *plan = study->plan;
  const CasStudyData *data = cas_plan_data(plan, dataset);
  int rows[2] = {G_MAXINT, 0};
  double errors[2] = {NAN, NAN};
  for (int e = 0; e < (int)plan->entrants->len; e++) {
    int own = cas_plan_training_rows(plan, dataset, e);
    if (cas_plan_entrant(plan, e)->base != base || isnan(mean_error(study, dataset, e)))
      continue;
    for (int end = 0; end < 2; end++)
      if (end ? own > rows[end] : own < rows[end]) {
        rows[end] = own;
        errors[end] = mean_error(study, dataset, e);
      }
  }
  g_autofree char *first = cas_format_error(data->task, errors[0]);
  g_autofree char *last = cas_format_error(data->task, errors[1]);
  if (rows[0] < rows[1])
    cas_say(out,
            _("On %s, the mean %s of %s goes from %s to %s as the training rows go from %d to "
              "%d."),
            data->name, error_name(data), cas_plan_base(plan, base)->label, first, last, rows[0],
            rows[1]);
  else if (rows[0] == rows[1])
    cas_say(out, _("On %s, %s has a mean %s of %s."), data->name, cas_plan_base(plan, base)->label,
            error_name(data), last);
}

static void answer_dataset(GPtrArray *out, const CasStudy *study, int dataset) {
  const CasStudyPlan *plan = study->plan;
  CasStudyKind kind = cas_plan_kind(plan);
  gboolean is_alone = plan->datasets->len == 1;
  if (kind == CAS_STUDY_SWEEP)
    answer_sweep(out, study, dataset);
  else if (kind != CAS_STUDY_LEARNING_CURVE)
    say_lowest(out, study, dataset);
  for (int base = 0; kind == CAS_STUDY_LEARNING_CURVE && base < (int)plan->bases->len; base++)
    answer_learning_curve(out, study, dataset, base);
  if (is_alone && out->len > 0 && (kind != CAS_STUDY_SWEEP || cas_sweep_winner(study, 0) >= 0))
    say_baseline(out, cas_plan_data(plan, dataset));
  if (is_alone)
    say_verdicts(out, study, dataset);
  if (is_alone && cas_sweep_winner(study, dataset) >= 0)
    say_edges(out, plan, cas_sweep_winner(study, dataset));
}

char *cas_study_answer(const CasStudy *study) {
  g_autoptr(GPtrArray) out = cas_sentences_new();
  g_autoptr(CasRanks) ranks = cas_ranks_new(study);
  if (ranks)
    answer_ranks(out, study, ranks);
  for (int d = 0;
       !ranks && study->n_done > 0 && d < MIN((int)study->plan->datasets->len, MAX_ANSWERED); d++)
    answer_dataset(out, study, d);
  if (study->n_done < study->n_jobs)
    cas_say(out, _("Only %d of the %d runs are in."), study->n_done, study->n_jobs);
  return cas_join_sentences(out);
}

/* The winner of many is partly the luckiest, so those close behind it are worth a word. */
static void say_runners_up(GPtrArray *out, const CasStudy *study, int dataset) {
  const CasStudyPlan *plan = study->plan;
  int winner = cas_sweep_winner(study, dataset);
  CasSummary best = winner < 0 ? cas_summarise(NULL, 0) : cas_sweep_loss(study, dataset, winner);
  if (best.count < 2)
    return;
  double error = best.sd / sqrt(best.count);
  int n_close = 0;
  g_autoptr(GArray) standings = cas_sweep_standings(study, dataset);
  for (guint i = 0; i < standings->len; i++) {
    const CasStanding *other = &g_array_index(standings, CasStanding, i);
    n_close +=
        other->entrant != winner && !other->is_dropped && other->loss.mean <= best.mean + error;
  }
  g_autofree char *mean = format_loss(best.mean);
  g_autofree char *margin = format_loss(error);
  g_autofree char *others =
      n_close == 0
          ? g_strdup(_("No other combination comes within that of it."))
          : g_strdup_printf(
                g_dngettext(GETTEXT_PACKAGE,
                            "%d other combination comes within that, and may be as good.",
                            "%d other combinations come within that, and may be as good.", n_close),
                n_close);
  cas_say(out, _("On %s, the winner's validation loss is %s, with a standard error of %s. %s"),
          cas_plan_data(plan, dataset)->name, mean, margin, others);
}

static void say_verdict(GPtrArray *out, const CasStudy *study, int dataset, int entrant,
                        CasVerdict verdict) {
  const CasStudyData *data = cas_plan_data(study->plan, dataset);
  g_autofree char *own = cas_format_error(data->task, mean_error(study, dataset, entrant));
  g_autofree char *first = cas_format_error(data->task, mean_error(study, dataset, 0));
  cas_say(
      out,
      verdict.direction < 0 ? _("On %s, %s (%s) is significantly better than %s (%s), p = %.2g.")
      : verdict.direction > 0
          ? _("On %s, %s (%s) is significantly worse than %s (%s), p = %.2g.")
          : _("On %s, the difference between %s (%s) and %s (%s) is not significant, p = %.2g."),
      data->name, label_of(study, entrant), own, label_of(study, 0), first, verdict.p);
}

/* One data set gets a sentence for each verdict, and several get a paragraph each. */
static void say_all_verdicts(GPtrArray *out, const CasStudy *study) {
  const CasStudyPlan *plan = study->plan;
  int n_entrants = (int)plan->entrants->len;
  g_autofree CasVerdict *verdicts = cas_study_verdicts(study);
  gboolean any_unsure = FALSE;
  for (int i = 0; i < n_entrants * (int)plan->datasets->len; i++) {
    any_unsure |= !isnan(verdicts[i].p) && verdicts[i].direction == 0;
    if (plan->datasets->len == 1 && !isnan(verdicts[i].p))
      say_verdict(out, study, 0, i, verdicts[i]);
  }
  for (int d = 0; plan->datasets->len > 1 && d < (int)plan->datasets->len; d++) {
    g_autoptr(GPtrArray) own = cas_sentences_new();
    say_verdicts(own, study, d);
    g_autofree char *text = cas_join_sentences(own);
    if (own->len > 0)
      cas_say(out, _("%s: %s"), cas_plan_data(plan, d)->name, text);
  }
  if (any_unsure)
    cas_say(out, _("A difference that is not significant may still be real: these runs cannot tell "
                   "it from chance."));
  if (out->len > 0 && n_entrants > 2)
    cas_say(out, _("Within a data set, each algorithm is tested only against %s."),
            label_of(study, 0));
}

GPtrArray *cas_study_significance(const CasStudy *study) {
  const CasStudyPlan *plan = study->plan;
  GPtrArray *out = cas_sentences_new();
  g_autoptr(CasRanks) ranks = cas_ranks_new(study);
  if (ranks) {
    g_autoptr(GPtrArray) tests = cas_sentences_new();
    say_rank_tests(tests, study, ranks, FALSE);
    g_autofree char *text = cas_join_sentences(tests);
    cas_say(out, _("Over all data sets: %s"), text);
  }
  say_all_verdicts(out, study);
  if (cas_plan_kind(plan) == CAS_STUDY_SWEEP) {
    cas_say(out, _("A sweep chooses, and does not test. The winner's validation loss flatters it, "
                   "since it is the least of many; its test figures had no part in the choice."));
    for (int d = 0; d < (int)plan->datasets->len; d++)
      say_runners_up(out, study, d);
  } else if (cas_plan_kind(plan) == CAS_STUDY_LEARNING_CURVE) {
    cas_say(out, _("A learning curve makes no test. Its bands show how much the runs vary."));
  } else if (!plan->command) {
    cas_say(out,
            _("Nothing is tested: runs that were made one at a time may have different splits."));
  } else if (out->len == 0) {
    cas_say(out,
            _("Nothing is tested: that takes test rows, two algorithms, and two runs of each."));
  }
  return out;
}
