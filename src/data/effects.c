#include "data/effects.h"

#include "core/random.h"
#include "data/deck.h"
#include "data/sequences.h"

#define N_FOLDS 10
#define MIN_EVIDENCE 2.5 /* standard errors by which the categories must differ */
#define MIN_PRIOR_ROWS 0.1

typedef struct {
  double sum;
  int count;
} Tally;

CasEffectTargets *cas_effect_targets_new(const CasProblem *problem, const GArray *rows,
                                         const GArray *outputs) {
  CasEffectTargets *targets = g_new(CasEffectTargets, 1);
  *targets = (CasEffectTargets){problem, rows, outputs, MIN((int)outputs->len, CAS_MAX_EFFECTS),
                                cas_deal_folds(problem, rows, N_FOLDS, FALSE)};
  return targets;
}

void cas_effect_targets_free(CasEffectTargets *targets) {
  g_free(targets->folds);
  g_free(targets);
}

static gboolean are_mixed(const CasEffectTargets *targets) {
  return (int)targets->outputs->len > targets->n_statistics;
}

/* An output's share in a statistic. */
static double share_of(const CasEffectTargets *targets, int statistic, int output) {
  if (!are_mixed(targets))
    return output == statistic;
  CasRandom random = cas_random_new(output, CAS_STREAM_SAMPLE);
  return cas_random_next(&random) >> statistic & 1 ? 1 : -1;
}

/* For each row, what the statistic is taken of, less its mean; NaN for a step without a target. */
static double *find_responses(const CasEffectTargets *targets, int statistic) {
  const CasProblem *problem = targets->problem;
  const int *rows = (const int *)targets->rows->data;
  int n_rows = (int)targets->rows->len;
  double *responses = g_new0(double, n_rows);
  int lacking = (int)problem->classes->len - (int)targets->outputs->len;
  for (int i = 0; problem->task == CAS_TASK_CLASSIFICATION && i < n_rows; i++)
    responses[i] = share_of(targets, statistic, cas_problem_class(problem, rows[i]) - lacking);
  for (int c = 0, output = 0;
       problem->task == CAS_TASK_REGRESSION && c < (int)problem->table->columns->len; c++) {
    if (problem->roles[c] != CAS_ROLE_TARGET)
      continue;
    const CasColumn *column = cas_table_column(problem->table, c);
    const CasFeature *feature = &g_array_index(targets->outputs, CasFeature, output);
    double share = share_of(targets, statistic, output++);
    for (int i = 0; share != 0 && i < n_rows; i++)
      responses[i] += share * cas_feature_encode(feature, cas_column_value(column, rows[i]));
  }
  double mean = 0;
  int n_known = n_rows;
  for (int i = 0; i < n_rows; i++)
    if (cas_problem_lacks_target(problem, rows[i])) {
      responses[i] = NAN;
      n_known--;
    }
  for (int i = 0; i < n_rows; i++)
    mean += isnan(responses[i]) ? 0 : responses[i] / n_known;
  for (int i = 0; i < n_rows; i++)
    responses[i] -= mean;
  return responses;
}

/* The variance within categories over that between them, by a one-way analysis of variance: the
 * number of rows that the prior is worth. Infinite if chance explains the differences. */
static double find_prior_rows(const Tally *tallies, int n_levels, double squares) {
  double n = 0;
  double sum = 0;
  double explained = 0;
  double pairs = 0;
  for (const Tally *tally = tallies; tally < tallies + n_levels; tally++) {
    n += tally->count;
    sum += tally->sum;
    explained += tally->sum * tally->sum / MAX(tally->count, 1);
    pairs += (double)tally->count * tally->count;
  }
  if (n <= n_levels)
    return INFINITY;
  double within = fmax(squares - explained, 0) / (n - n_levels);
  double between = (explained - sum * sum / n) / (n_levels - 1);
  double error = sqrt(2.0 / (n_levels - 1) + 2 / (n - n_levels));
  if (between <= within * (1 + MIN_EVIDENCE * error) + 1e-12)
    return INFINITY;
  double typical_rows = (n - pairs / n) / (n_levels - 1);
  return fmax(within * typical_rows / (between - within), MIN_PRIOR_ROWS);
}

static char *name_statistic(const CasEffectTargets *targets, int statistic) {
  const CasFeature *output = &g_array_index(targets->outputs, CasFeature, statistic);
  if (are_mixed(targets))
    return g_strdup_printf("#%d", statistic + 1);
  return g_strdup(targets->problem->task == CAS_TASK_CLASSIFICATION ? output->category
                                                                    : output->column);
}

static int level_at(const CasEffectTargets *targets, const CasColumn *column, const int *levels,
                    int index) {
  double value = cas_column_value(column, g_array_index(targets->rows, int, index));
  return isnan(value) ? CAS_UNSEEN : levels[(int)value];
}

gboolean cas_fit_effects(const CasEffectTargets *targets, int statistic, const CasColumn *column,
                         const int *levels, int n_levels, CasFeature *feature, float *held_out) {
  int n_rows = (int)targets->rows->len;
  g_autofree double *responses = find_responses(targets, statistic);
  g_autofree Tally *all = g_new0(Tally, n_levels);
  g_autofree Tally *by_fold = g_new0(Tally, (gsize)n_levels * N_FOLDS);
  double squares = 0;
  for (int i = 0; i < n_rows; i++) {
    int level = level_at(targets, column, levels, i);
    if (level == CAS_UNSEEN || isnan(responses[i]))
      continue;
    Tally *own = &by_fold[level * N_FOLDS + targets->folds[i]];
    *own = (Tally){own->sum + responses[i], own->count + 1};
    all[level] = (Tally){all[level].sum + responses[i], all[level].count + 1};
    squares += responses[i] * responses[i];
  }

  double prior_rows = find_prior_rows(all, n_levels, squares);
  *feature = (CasFeature){CAS_FEATURE_EFFECT, .category = name_statistic(targets, statistic),
                          .effects = g_array_sized_new(FALSE, FALSE, sizeof(float), n_levels)};
  double variance = 0;
  for (int level = 0; level < n_levels; level++) {
    float effect = (float)(all[level].sum / (all[level].count + prior_rows)) + 0.0f;
    g_array_append_val(feature->effects, effect);
    variance += (double)effect * effect * all[level].count / n_rows;
  }
  feature->factor = variance > 0 ? 1 / sqrt(variance) : 1;

  for (int i = 0; i < n_rows; i++) {
    int level = level_at(targets, column, levels, i);
    held_out[i] = 0;
    if (level == CAS_UNSEEN || variance == 0)
      continue;
    const Tally *own = &by_fold[level * N_FOLDS + targets->folds[i]];
    held_out[i] = (float)(feature->factor * (all[level].sum - own->sum) /
                          (all[level].count - own->count + prior_rows));
  }
  return variance > 0;
}
