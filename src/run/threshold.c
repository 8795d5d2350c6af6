#include "run/threshold.h"

#include "core/error.h"
#include "network/metrics.h"

#define EVEN_STEP (CAS_THRESHOLD_STEPS / 2)
/* In percent: figures this close are equal. */
#define SAME 1e-9

const char *const cas_threshold_goal_ids[] = {"none",      "f1",    "balanced", "recall",
                                              "precision", "typed", NULL};

static gboolean is_rate(CasThresholdGoal goal) {
  return goal == CAS_GOAL_RECALL || goal == CAS_GOAL_PRECISION;
}

static gboolean is_chosen(CasThresholdGoal goal) {
  return goal != CAS_GOAL_LIKELIEST && goal != CAS_GOAL_TYPED;
}

static gboolean check_wanted(const CasThreshold *threshold, GError **error) {
  double steps = round(threshold->wanted * CAS_THRESHOLD_STEPS);
  if (is_rate(threshold->goal) && !(threshold->wanted >= 1 && threshold->wanted <= 100))
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("A recall or a precision is in percent, from 1 to 100."));
  return threshold->goal != CAS_GOAL_TYPED || (steps > 0 && steps < CAS_THRESHOLD_STEPS) ||
         cas_fail(error, CAS_ERROR_USAGE, _("A threshold is a probability from 0.0001 to 0.9999."));
}

gboolean cas_threshold_parse(const char *text, CasThreshold *threshold, GError **error) {
  g_auto(GStrv) words = g_strsplit(*text ? text : " ", "=", 2);
  CasThresholdGoal goal = CAS_GOAL_LIKELIEST;
  while (goal < CAS_GOAL_TYPED && g_ascii_strcasecmp(words[0], cas_threshold_goal_ids[goal]) != 0)
    goal++;
  const char *number = goal == CAS_GOAL_TYPED ? text : words[1];
  char *end = NULL;
  threshold->goal = goal;
  threshold->wanted = number ? g_ascii_strtod(number, &end) : 0;
  gboolean has_number = number && end != number && *end == '\0';
  if (is_rate(goal) || goal == CAS_GOAL_TYPED ? !has_number : number != NULL)
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("A threshold is f1, balanced, recall=PERCENT, precision=PERCENT, a "
                      "probability or none; not “%s”."),
                    text);
  return check_wanted(threshold, error);
}

gboolean cas_threshold_check(CasThreshold *threshold, const GPtrArray *classes,
                             const char *positive, int n_validation_rows, GError **error) {
  if (classes->len != 2)
    return cas_fail(error, CAS_ERROR_USAGE, _("A threshold needs a target of two classes."));
  if (is_chosen(threshold->goal) && n_validation_rows == 0)
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("There are no validation rows to choose a threshold on. Type a probability, "
                      "or train with validation rows."));
  if (positive)
    threshold->positive = g_str_equal(positive, classes->pdata[1]);
  if (positive && !g_str_equal(positive, classes->pdata[threshold->positive]))
    return cas_fail(error, CAS_ERROR_USAGE, _("The classes are “%s” and “%s”, not “%s”."),
                    (char *)classes->pdata[0], (char *)classes->pdata[1], positive);
  return check_wanted(threshold, error);
}

int cas_run_positive_class(const CasRun *run) {
  const GArray *commonest = run->setup->baseline;
  if (run->certainty.threshold.goal != CAS_GOAL_LIKELIEST)
    return run->certainty.threshold.positive;
  return !commonest || g_array_index(commonest, double, 0) == 0;
}

/* The same boundary, seen from the other class. */
static int step_for(int positive, int step) {
  return positive == 1 ? step : CAS_THRESHOLD_STEPS - step;
}

double cas_threshold_probability(const CasThreshold *threshold) {
  return (double)step_for(threshold->positive, threshold->step) / CAS_THRESHOLD_STEPS;
}

/* Rows by their class, and then by the one that they are given. */
typedef struct {
  double rows[2][2];
} Table;

static Table tabulate(const GArray *bins, int step) {
  Table table = {0};
  for (guint i = 0; bins && i < bins->len; i++) {
    const CasProbabilityBin *bin = &g_array_index(bins, CasProbabilityBin, i);
    for (int class = 0; class < 2; class ++)
      table.rows[class][bin->step > step] += bin->rows[class];
  }
  return table;
}

static double percent(double some, double all) {
  return all > 0 ? 100 * some / all : NAN;
}

static CasRates rates_of(const Table *table, int positive) {
  double found = table->rows[positive][positive];
  double missed = table->rows[positive][!positive];
  double false_alarms = table->rows[!positive][positive];
  double passed = table->rows[!positive][!positive];
  double recall = percent(found, found + missed);
  return (CasRates){recall, percent(found, found + false_alarms),
                    percent(2 * found, 2 * found + missed + false_alarms),
                    (recall + percent(passed, passed + false_alarms)) / 2};
}

static const GArray *unlearnt_bins(const CasCertainty *certainty) {
  return certainty->unlearnt_bins ? certainty->unlearnt_bins : certainty->bins[CAS_VALIDATION];
}

CasRates cas_run_rates(const CasRun *run, CasPart part, int positive) {
  const CasCertainty *certainty = &run->certainty;
  Table table = tabulate(
      part == CAS_VALIDATION ? unlearnt_bins(certainty) : certainty->bins[part],
      certainty->threshold.goal == CAS_GOAL_LIKELIEST ? EVEN_STEP : certainty->threshold.step);
  return rates_of(&table, positive);
}

/* NaN where the goal is missed. Of two equal recalls or precisions, the other rate decides. */
static double merit_of(const CasThreshold *wish, CasRates rates) {
  if (wish->goal == CAS_GOAL_RECALL)
    return rates.recall >= wish->wanted - SAME ? rates.precision + rates.recall * 1e-7 : NAN;
  if (wish->goal == CAS_GOAL_PRECISION)
    return rates.precision >= wish->wanted - SAME ? rates.recall + rates.precision * 1e-7 : NAN;
  return wish->goal == CAS_GOAL_F1 ? rates.f1 : rates.balanced_accuracy;
}

/* All steps between two bins do the same. Their middle is furthest from both, and the even step
 * changes least. */
static int step_within(int first, int last) {
  return first <= EVEN_STEP && EVEN_STEP <= last ? EVEN_STEP : (first + last) / 2;
}

/* 0 if no step meets the goal. Of equally good ones, that nearest to the even step. */
static int choose_step(const GArray *bins, const CasThreshold *wish) {
  Table table = tabulate(bins, 0);
  int best = 0;
  double most = -1;
  for (int i = 0, first = 1; i <= (int)bins->len; i++) {
    const CasProbabilityBin *next =
        i < (int)bins->len ? &g_array_index(bins, CasProbabilityBin, i) : NULL;
    int last = (next ? next->step : CAS_THRESHOLD_STEPS) - 1;
    int step = step_within(first, last);
    double merit = first <= last ? merit_of(wish, rates_of(&table, wish->positive)) : NAN;
    if (merit > most + SAME ||
        (merit >= most - SAME && abs(step - EVEN_STEP) < abs(best - EVEN_STEP))) {
      most = merit;
      best = step;
    }
    for (int class = 0; next && class < 2; class ++) {
      table.rows[class][1] -= next->rows[class];
      table.rows[class][0] += next->rows[class];
    }
    first = last + 1;
  }
  return best;
}

static gboolean settle_step(const CasRun *run, CasThreshold *wish, GError **error) {
  if (!is_chosen(wish->goal)) {
    wish->step = wish->goal == CAS_GOAL_TYPED
                     ? step_for(wish->positive, (int)round(wish->wanted * CAS_THRESHOLD_STEPS))
                     : EVEN_STEP;
    return TRUE;
  }
  const GArray *bins = unlearnt_bins(&run->certainty);
  Table table = tabulate(bins, 0);
  if (table.rows[0][1] == 0 || table.rows[1][1] == 0)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("A threshold cannot be chosen without held-out rows of both classes. Type a "
                      "probability."));
  wish->step = choose_step(bins, wish);
  return wish->step > 0 ||
         cas_fail(error, CAS_ERROR_DATA,
                  wish->goal == CAS_GOAL_RECALL
                      ? _("No threshold reaches a recall of %g%% on the validation rows.")
                      : _("No threshold reaches a precision of %g%% on the validation rows."),
                  wish->wanted);
}

static GArray *confusion_of(const Table *table) {
  GArray *confusion = g_array_new(FALSE, FALSE, sizeof(CasConfusion));
  for (int cell = 0; cell < 4; cell++) {
    CasConfusion counted = {cell / 2, cell % 2, (int)table->rows[cell / 2][cell % 2]};
    if (counted.count > 0)
      g_array_append_val(confusion, counted);
  }
  return confusion;
}

/* For a run that is not yet shared. Its last frame is, so that is replaced. */
static void rescore(CasRun *run) {
  const CasSetup *setup = run->setup;
  CasFrame *frame = cas_frame_new(&cas_run_last_frame(run)->event);
  frame->seconds = cas_run_last_frame(run)->seconds;
  g_ptr_array_remove_index(run->history.frames, run->history.frames->len - 1);
  g_ptr_array_add(run->history.frames, frame);
  for (CasPart part = 0; part < CAS_N_PARTS; part++) {
    if (!run->certainty.bins[part])
      continue;
    Table table = tabulate(run->certainty.bins[part], run->certainty.threshold.step);
    double wrong = table.rows[0][1] + table.rows[1][0];
    frame->event.measures.parts[part].wrong =
        (float)(wrong * setup->n_rows[part] / (wrong + table.rows[0][0] + table.rows[1][1]));
    run->scores[part].error = cas_run_error(run, part);
    run->scores[part].balanced_accuracy = rates_of(&table, 1).balanced_accuracy;
    if (part != cas_setup_shown_part(setup))
      continue;
    frame->confusion = confusion_of(&table);
    CasClassCount counts[2] = {0};
    cas_count_classes(counts, frame->confusion);
    g_clear_pointer(&run->unpredicted, g_array_unref);
    run->unpredicted = cas_unpredicted_classes(counts, 2);
  }
}

CasRun *cas_run_with_threshold(const CasRun *run, CasThreshold wish, GError **error) {
  const CasSetup *setup = run->setup;
  if (!cas_threshold_check(&wish, setup->encoding->classes, NULL, setup->n_rows[CAS_VALIDATION],
                           error))
    return NULL;
  if (!run->certainty.bins[CAS_TRAIN]) {
    cas_error_set(error, CAS_ERROR_DATA,
                  _("A threshold needs this network’s probabilities, which an earlier release or a "
                    "run without rows does not give. Train it again."));
    return NULL;
  }
  if (!settle_step(run, &wish, error))
    return NULL;
  CasRun *changed = cas_run_copy(run);
  changed->certainty.threshold = wish.goal == CAS_GOAL_LIKELIEST ? (CasThreshold){0} : wish;
  if (wish.goal == CAS_GOAL_LIKELIEST && run->certainty.threshold.goal == CAS_GOAL_LIKELIEST)
    return changed;
  /* The likeliest class is scored as an even threshold is. */
  changed->certainty.threshold.step = wish.step;
  rescore(changed);
  return changed;
}

char *cas_run_describe_threshold(const CasRun *run) {
  const CasThreshold *threshold = &run->certainty.threshold;
  if (threshold->goal == CAS_GOAL_LIKELIEST)
    return NULL;
  g_autofree char *rule =
      g_strdup_printf(_("Predicts “%s” where its probability is above %g"),
                      (char *)run->setup->encoding->classes->pdata[threshold->positive],
                      cas_threshold_probability(threshold));
  switch (threshold->goal) {
  case CAS_GOAL_F1:
    return g_strdup_printf(_("%s, chosen on validation rows for the best F1."), rule);
  case CAS_GOAL_BALANCED:
    return g_strdup_printf(_("%s, chosen on validation rows for the best balanced accuracy."),
                           rule);
  case CAS_GOAL_RECALL:
    return g_strdup_printf(_("%s, chosen on validation rows for a recall of at least %g%%."), rule,
                           threshold->wanted);
  case CAS_GOAL_PRECISION:
    return g_strdup_printf(_("%s, chosen on validation rows for a precision of at least %g%%."),
                           rule, threshold->wanted);
  default:
    return g_strdup_printf(_("%s, as typed."), rule);
  }
}

static char *format_rate(double rate) {
  return isnan(rate) ? g_strdup("–") : g_strdup_printf(_("%.1f%%"), rate);
}

char *cas_run_describe_rates(const CasRun *run, CasPart part, int positive) {
  if (!run->certainty.bins[part])
    return NULL;
  CasRates rates = cas_run_rates(run, part, positive);
  g_autofree char *recall = format_rate(rates.recall);
  g_autofree char *precision = format_rate(rates.precision);
  g_autofree char *f1 = format_rate(rates.f1);
  return g_strdup_printf(_("%s: recall %s, precision %s, F1 %s."), cas_part_label(part), recall,
                         precision, f1);
}
