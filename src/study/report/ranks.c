#include "study/report/ranks.h"

#include "core/error.h"
#include "data/survey.h"

/* With fewer data sets, chi-squared is a rough guide to Friedman's statistic. */
#define ENOUGH_DATASETS 10

/* Infinite if every run failed, and NaN while none has ended. */
static double mean_error(const CasStudy *study, int dataset, int entrant) {
  double mean = cas_study_summary(study, dataset, entrant, CAS_METRIC_ERROR).mean;
  return isnan(mean) && cas_study_failures(study, dataset, entrant) > 0 ? INFINITY : mean;
}

static gboolean can_be_ranked(const CasStudy *study, int dataset) {
  if (cas_plan_data(study->plan, dataset)->n_rows[CAS_TEST] == 0)
    return FALSE;
  gboolean any_result = FALSE;
  for (int e = 0; e < (int)study->plan->entrants->len; e++) {
    double error = mean_error(study, dataset, e);
    if (isnan(error) && !cas_plan_entrant(study->plan, e)->is_outside)
      return FALSE;
    any_result |= isfinite(error);
  }
  return any_result;
}

static int dataset_at(const CasRanks *ranks, guint index) {
  return g_array_index(ranks->datasets, int, index);
}

static void choose_contestants(CasRanks *ranks, const CasStudy *study) {
  for (int d = 0; d < (int)study->plan->datasets->len; d++)
    if (can_be_ranked(study, d))
      g_array_append_val(ranks->datasets, d);
  for (int e = 0; e < (int)study->plan->entrants->len && ranks->count < CAS_MAX_ENTRANTS; e++) {
    gboolean has_all = TRUE;
    for (guint d = 0; d < ranks->datasets->len; d++)
      has_all &= !isnan(mean_error(study, dataset_at(ranks, d), e));
    if (has_all)
      ranks->entrants[ranks->count++] = e;
  }
}

static void rank_all(CasRanks *ranks, const CasStudy *study) {
  memset(ranks->means, 0, sizeof ranks->means);
  for (guint d = 0; d < ranks->datasets->len; d++) {
    double errors[CAS_MAX_ENTRANTS] = {0};
    for (int i = 0; i < ranks->count; i++) {
      errors[i] = mean_error(study, dataset_at(ranks, d), ranks->entrants[i]);
      for (int other = 0; other < i; other++)
        if (fabs(errors[i] - errors[other]) <= CAS_TIE * fmin(errors[i], errors[other]))
          errors[i] = errors[other];
    }
    g_autofree double *from_half = cas_rank(errors, ranks->count);
    for (int i = 0; i < ranks->count; i++) {
      ranks->ranks[d * ranks->count + i] = from_half[i] + 0.5;
      ranks->means[i] += from_half[i] + 0.5;
    }
  }
  for (int i = 0; i < ranks->count; i++)
    ranks->means[i] /= ranks->datasets->len;
}

static void put_best_first(CasRanks *ranks) {
  CasRanks before = *ranks;
  for (int i = 0; i < ranks->count; i++) {
    int place = 0;
    for (int other = 0; other < ranks->count; other++)
      place += before.means[other] < before.means[i] ||
               (before.means[other] == before.means[i] && other < i);
    ranks->entrants[place] = before.entrants[i];
  }
}

/* On how many data sets the first of two has that rank. */
static int count_rank(const CasRanks *ranks, double rank) {
  int count = 0;
  for (gsize d = 0; d < ranks->datasets->len; d++)
    count += ranks->ranks[2 * d] == rank;
  return count;
}

/* In which the studentized range measures a difference of mean ranks. */
static double range_unit(const CasRanks *ranks) {
  return sqrt(ranks->count * (ranks->count + 1) / (12.0 * ranks->datasets->len));
}

CasRanks *cas_ranks_new(const CasStudy *study) {
  if (!study->plan->command || study->plan->axes->len > 0)
    return NULL;
  g_autoptr(CasRanks) ranks = g_new0(CasRanks, 1);
  ranks->datasets = g_array_new(FALSE, FALSE, sizeof(int));
  choose_contestants(ranks, study);
  if (ranks->count < 2 || ranks->datasets->len < 2)
    return NULL;
  ranks->ranks = g_new0(double, (gsize)ranks->datasets->len * ranks->count);
  rank_all(ranks, study);
  put_best_first(ranks);
  rank_all(ranks, study);
  ranks->statistic = cas_friedman_statistic(ranks->ranks, (int)ranks->datasets->len, ranks->count);
  if (ranks->count == 2) {
    ranks->p = cas_sign_test(count_rank(ranks, 1), count_rank(ranks, 2));
    ranks->critical_difference = NAN;
  } else {
    ranks->p = cas_chi_squared_tail(ranks->statistic, ranks->count - 1);
    ranks->critical_difference =
        cas_range_quantile(CAS_SIGNIFICANCE, ranks->count) * range_unit(ranks);
  }
  return g_steal_pointer(&ranks);
}

void cas_ranks_free(CasRanks *ranks) {
  g_array_unref(ranks->datasets);
  g_free(ranks->ranks);
  g_free(ranks);
}

double cas_ranks_pair_p(const CasRanks *ranks, int a, int b) {
  if (ranks->count == 2)
    return ranks->p;
  return cas_range_tail(fabs(ranks->means[a] - ranks->means[b]) / range_unit(ranks), ranks->count);
}

gboolean cas_ranks_differ(const CasRanks *ranks, int a, int b) {
  return a != b && ranks->p < CAS_SIGNIFICANCE && cas_ranks_pair_p(ranks, a, b) < CAS_SIGNIFICANCE;
}

char *cas_ranks_describe_test(const CasRanks *ranks) {
  if (ranks->count == 2)
    return g_strdup_printf(_("Sign test: %d to %d, p = %.2g"), count_rank(ranks, 1),
                           count_rank(ranks, 2), ranks->p);
  return g_strdup_printf(_("Friedman test: chi-squared(%d) = %.2f, p = %.2g"), ranks->count - 1,
                         ranks->statistic, ranks->p);
}

static void note_test(CasTextTable *table, const CasRanks *ranks) {
  int n_datasets = (int)ranks->datasets->len;
  g_autofree char *test = cas_ranks_describe_test(ranks);
  cas_text_table_note(
      table, ranks->p < CAS_SIGNIFICANCE ? _("%s: significant.") : _("%s: not significant."), test);
  if (ranks->count > 2)
    cas_text_table_note(table,
                        _("By Nemenyi's test, which allows for all pairs, mean ranks must differ "
                          "by more than %.2f."),
                        ranks->critical_difference);
  if (ranks->count == 2 ? cas_sign_test(n_datasets, 0) >= CAS_SIGNIFICANCE
                        : ranks->critical_difference >= ranks->count - 1)
    cas_text_table_note(table, _("With so few data sets, no pair could differ significantly, "
                                 "whatever the results."));
  else if (n_datasets < ENOUGH_DATASETS)
    cas_text_table_note(table, ranks->count == 2
                                   ? _("With so few data sets, only a large difference can show.")
                                   : _("With so few data sets, p is approximate, and only a large "
                                       "difference can show."));
}

static void note_failures(CasTextTable *table, const CasStudy *study, const CasRanks *ranks,
                          int dataset) {
  for (int i = 0; i < ranks->count; i++)
    if (cas_study_failures(study, dataset, ranks->entrants[i]) > 0)
      cas_text_table_note(table,
                          isinf(mean_error(study, dataset, ranks->entrants[i]))
                              ? _("%s failed every run on %s, and ranks last there.")
                              : _("%s failed some runs on %s, and is ranked on the others."),
                          cas_plan_entrant(study->plan, ranks->entrants[i])->label,
                          cas_plan_data(study->plan, dataset)->name);
}

static void note_contestants(CasTextTable *table, const CasStudy *study, const CasRanks *ranks) {
  const CasStudyPlan *plan = study->plan;
  gboolean mixes_tasks = FALSE;
  for (int d = 0; d < (int)plan->datasets->len; d++) {
    const CasStudyData *data = cas_plan_data(plan, d);
    if (can_be_ranked(study, d)) {
      mixes_tasks |= data->task != cas_plan_data(plan, dataset_at(ranks, 0))->task;
      note_failures(table, study, ranks, d);
    } else if (data->only_entrant < 0) {
      cas_text_table_note(table, _("%s is left out: not every algorithm has a test error there."),
                          data->name);
    }
  }
  for (int e = 0; e < (int)plan->entrants->len; e++) {
    gboolean is_ranked = FALSE;
    for (int i = 0; i < ranks->count; i++)
      is_ranked |= ranks->entrants[i] == e;
    if (!is_ranked)
      cas_text_table_note(table, _("%s is left out: it lacks results on some of the data."),
                          cas_plan_entrant(plan, e)->label);
  }
  if (mixes_tasks)
    cas_text_table_note(table, _("Classifications are ranked by error and regressions by RMSE; "
                                 "each data set counts the same."));
}

CasTextTable *cas_study_ranks_table(const CasStudy *study) {
  g_autoptr(CasRanks) ranks = cas_ranks_new(study);
  if (!ranks)
    return NULL;
  CasTextTable *table = cas_text_table_new(_("Ranks by mean test error (1 is best)"));
  cas_text_table_add(table, _("Data"));
  for (int i = 0; i < ranks->count; i++)
    cas_text_table_add(table, cas_plan_entrant(study->plan, ranks->entrants[i])->label);
  cas_text_table_end_header(table);
  for (guint d = 0; d < ranks->datasets->len; d++) {
    cas_text_table_add(table, cas_plan_data(study->plan, dataset_at(ranks, d))->name);
    for (int i = 0; i < ranks->count; i++)
      cas_text_table_add_number(table, ranks->ranks[d * ranks->count + i], -3);
  }
  cas_text_table_add(table, _("Mean rank"));
  for (int i = 0; i < ranks->count; i++)
    cas_text_table_add_number(table, ranks->means[i], 2);
  note_test(table, ranks);
  note_contestants(table, study, ranks);
  return table;
}

static void write_pairs(const CasStudy *study, const CasRanks *ranks, JsonBuilder *json) {
  cas_json_begin_array(json, "pairs");
  for (int a = 0; a < ranks->count; a++)
    for (int b = a + 1; b < ranks->count; b++) {
      cas_json_begin_object(json, NULL);
      cas_json_add_text(json, "first", cas_plan_entrant(study->plan, ranks->entrants[a])->id);
      cas_json_add_text(json, "second", cas_plan_entrant(study->plan, ranks->entrants[b])->id);
      cas_json_add_real(json, "p", cas_ranks_pair_p(ranks, a, b));
      cas_json_add_flag(json, "significant", cas_ranks_differ(ranks, a, b));
      json_builder_end_object(json);
    }
  json_builder_end_array(json);
}

void cas_study_write_ranks(const CasStudy *study, JsonBuilder *json) {
  g_autoptr(CasRanks) ranks = cas_ranks_new(study);
  if (!ranks)
    return;
  cas_json_begin_object(json, "ranks");
  cas_json_begin_array(json, "datasets");
  for (guint d = 0; d < ranks->datasets->len; d++)
    cas_json_add_text(json, NULL, cas_plan_data(study->plan, dataset_at(ranks, d))->name);
  json_builder_end_array(json);
  cas_json_begin_object(json, "mean_ranks");
  for (int i = 0; i < ranks->count; i++)
    cas_json_add_real(json, cas_plan_entrant(study->plan, ranks->entrants[i])->id, ranks->means[i]);
  json_builder_end_object(json);
  cas_json_add_text(json, "test", ranks->count == 2 ? "sign" : "friedman");
  cas_json_add_real(json, "friedman_statistic", ranks->statistic);
  cas_json_add_real(json, "p", ranks->p);
  cas_json_add_real(json, "critical_difference", ranks->critical_difference);
  write_pairs(study, ranks, json);
  json_builder_end_object(json);
}
