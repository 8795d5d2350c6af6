#include "data/leaks.h"

#include "core/error.h"
#include "data/outcomes.h"
#include "data/survey.h"

#include <math.h>

#define SURVEYED_ROWS 1000
#define SURVEYED_CELLS 300000
#define MIN_ROWS 20
#define ROWS_A_LEVEL 5
#define MAX_CUT_CLASSES 30
/* Of the mistakes made by always naming the commonest class, the share that a leak leaves. Good
 * measurements come closer than good labels do, and are no leaks. */
#define LEFT_BY_LEVELS 0.12
#define LEFT_BY_CUTS 0.04
#define MIN_MISTAKES 5
#define FEW_LEVELS 10
/* Shares of the target's variance. */
#define ALL_BUT_ALL 0.98
#define BY_BANDS 0.6
#define LEFT_BY_SUM 1e-4
#define MAX_SUMMED 48
#define MAX_TERMS 8

typedef struct {
  CasProblem *problem;
  GArray *rows;
  int count;
  double *target, *ranks;
  int *classes; /* the target's levels */
  int n_classes;
} Survey;

/* Mistakes in naming each row's class by the commonest among the other rows of its level. */
static int mistakes_by_levels(const int *levels, int n_levels, const int *classes, int n_classes,
                              int count) {
  g_autofree int *tallies = g_new0(int, (gsize)n_levels *n_classes + 1);
  for (int i = 0; i < count; i++)
    tallies[(levels ? levels[i] * n_classes : 0) + classes[i]]++;
  int mistakes = count;
  for (const int *tally = tallies; tally < tallies + (gsize)n_levels * n_classes;
       tally += n_classes) {
    int most = 0;
    for (int class = 0; class < n_classes; class ++)
      most = MAX(most, tally[class]);
    mistakes -= most > 1 ? most : 0;
  }
  return mistakes;
}

/* The fewest mistakes where thresholds on the levels give each class one stretch, in the order of
 * the classes' means. */
static int mistakes_by_cuts(const int *levels, int n_levels, const int *classes, int n_classes,
                            int count) {
  g_autofree double *means = g_new0(double, n_classes + 1);
  g_autofree int *sizes = g_new0(int, n_classes + 1);
  for (int i = 0; i < count; i++)
    means[classes[i]] += (levels[i] - means[classes[i]]) / ++sizes[classes[i]];
  for (int class = 0; class < n_classes; class ++)
    means[class] += 1e-6 * class; /* so that no two share a place */
  int n_places = 0;
  g_autofree int *places = cas_number_levels(means, n_classes, &n_places);
  g_autofree int *tallies = g_new0(int, (gsize)n_levels *n_places + 1);
  for (int i = 0; i < count; i++)
    tallies[levels[i] * n_places + places[classes[i]]]++;
  g_autofree int *right = g_new0(int, n_places + 1); /* so far, using the first so many classes */
  for (int level = 0; level < n_levels; level++)
    for (int place = 0; place < n_places; place++)
      right[place + 1] = MAX(right[place], right[place + 1] + tallies[level * n_places + place]);
  return count - right[n_places];
}

/* A gap is a level like any other. */
static gboolean tells_class(const Survey *survey, const CasColumn *column, const double *values) {
  int count = survey->count;
  int n_classes = survey->n_classes;
  int n_levels = 0;
  g_autofree int *levels = cas_number_levels(values, count, &n_levels);
  int usual = mistakes_by_levels(NULL, 1, survey->classes, n_classes, count);
  if (usual < MIN_MISTAKES)
    return FALSE;
  gboolean has_labels = cas_column_has_labels(column);
  double left =
      has_labels || n_levels <= MAX(FEW_LEVELS, n_classes) ? LEFT_BY_LEVELS : LEFT_BY_CUTS;
  if (ROWS_A_LEVEL * n_levels <= count &&
      mistakes_by_levels(levels, n_levels, survey->classes, n_classes, count) <= left * usual)
    return TRUE;
  return !has_labels && n_classes <= MIN(MAX_CUT_CLASSES, count / ROWS_A_LEVEL) &&
         mistakes_by_cuts(levels, n_levels, survey->classes, n_classes, count) <=
             LEFT_BY_CUTS * usual;
}

static gboolean gaps_tell_class(const Survey *survey, const double *values) {
  g_autofree int *gaps = g_new0(int, survey->count + 1);
  for (int i = 0; i < survey->count; i++)
    gaps[i] = isnan(values[i]) != 0;
  int usual = mistakes_by_levels(NULL, 1, survey->classes, survey->n_classes, survey->count);
  return usual >= MIN_MISTAKES && mistakes_by_levels(gaps, 2, survey->classes, survey->n_classes,
                                                     survey->count) <= LEFT_BY_LEVELS * usual;
}

/* Categories do so by their means, or by being bands of the target. */
static gboolean levels_tell_value(const Survey *survey, const double *values) {
  int count = survey->count;
  int n_levels = 0;
  g_autofree int *levels = cas_number_levels(values, count, &n_levels);
  if (ROWS_A_LEVEL * n_levels > count)
    return FALSE;
  double share = cas_explained(cas_scatter(survey->ranks, NULL, 1, count),
                               cas_scatter(survey->ranks, levels, n_levels, count))
                     .share;
  double plain_share = cas_explained(cas_scatter(survey->target, NULL, 1, count),
                                     cas_scatter(survey->target, levels, n_levels, count))
                           .share;
  return share > BY_BANDS &&
         (plain_share > ALL_BUT_ALL ||
          (n_levels > 2 && n_levels <= MAX_CUT_CLASSES &&
           mistakes_by_cuts(survey->classes, survey->n_classes, levels, n_levels, count) == 0));
}

/* By ranks, which follow a logarithm or a square too, and which one shared outlier cannot sway. */
static gboolean number_tells_value(const Survey *survey, const double *values) {
  int n_present = 0;
  for (int i = 0; i < survey->count; i++)
    n_present += !isnan(values[i]);
  g_autofree double *ranks = cas_rank(values, survey->count);
  double by_ranks = pow(cas_correlation(ranks, survey->ranks, survey->count), 2);
  double plain = pow(cas_correlation(values, survey->target, survey->count), 2);
  return n_present >= MAX(MIN_ROWS, survey->count / 2) &&
         (by_ranks > (1 + ALL_BUT_ALL) / 2 || (plain > ALL_BUT_ALL && by_ranks > BY_BANDS));
}

/* A sentence with a place for the column's name, or NULL. */
static const char *find_leak(const Survey *survey, const CasColumn *column) {
  g_autofree double *values = cas_survey_values(column, survey->rows);
  gboolean leaks = FALSE;
  if (survey->problem->task == CAS_TASK_REGRESSION) {
    leaks = (column->type == CAS_COLUMN_NUMBER && number_tells_value(survey, values)) ||
            (column->type == CAS_COLUMN_CATEGORY && levels_tell_value(survey, values));
  } else if (column->missing > 0 && gaps_tell_class(survey, values)) {
    return _("Whether “%s” is missing gives the target away. Leave it out if it is filled in only "
             "afterwards.");
  } else {
    leaks = tells_class(survey, column, values);
  }
  return leaks ? _("“%s” alone gives the target away, or nearly. Leave it out if it will not be "
                   "known beforehand.")
               : NULL;
}

/* The covariances of `size` columns, a row after another. */
static double *find_covariances(const Survey *survey, const GPtrArray *columns) {
  gsize size = columns->len;
  g_autofree double *means = g_new0(double, size);
  g_autofree double *offsets = g_new0(double, size);
  double *products = g_new0(double, size *size);
  int n_whole = 0;
  for (int i = 0; i < survey->count; i++) {
    gboolean has_gap = FALSE;
    for (gsize a = 0; a < size; a++) {
      offsets[a] =
          cas_column_value(columns->pdata[a], g_array_index(survey->rows, int, i)) - means[a];
      has_gap |= isnan(offsets[a]) != 0;
    }
    n_whole += !has_gap;
    for (gsize a = 0; !has_gap && a < size; a++) {
      means[a] += offsets[a] / n_whole;
      for (gsize b = 0; b < size; b++)
        products[a * size + b] += offsets[a] * offsets[b] * (n_whole - 1) / n_whole;
    }
  }
  if (n_whole < (int)size + MIN_ROWS / 2)
    g_clear_pointer(&products, g_free);
  return products;
}

/* Least squares for the last column, by Gauss-Jordan. It leaves each other's weight at the end of
 * its row, 0 where earlier columns stand for it, and returns the share of variance left over. */
static double regress(double *matrix, gsize size) {
  g_autofree double *variances = g_new0(double, size);
  for (gsize a = 0; a < size; a++)
    variances[a] = matrix[a * size + a];
  for (gsize a = 0; a + 1 < size; a++) {
    double *own = matrix + a * size;
    double scale = own[a] > 1e-8 * variances[a] ? 1 / own[a] : 0;
    for (gsize b = 0; b < size; b++)
      own[b] *= scale;
    for (double *other = matrix; other < matrix + size * size; other += size) {
      double factor = other == own ? 0 : other[a];
      for (gsize b = 0; b < size; b++)
        other[b] -= factor * own[b];
    }
  }
  return matrix[size * size - 1] / variances[size - 1];
}

static void remark_on_sum(const Survey *survey) {
  CasProblem *problem = survey->problem;
  g_autoptr(GPtrArray) columns = g_ptr_array_new();
  for (int c = 0; c < (int)problem->table->columns->len && columns->len < MAX_SUMMED; c++) {
    CasColumn *column = cas_table_column(problem->table, c);
    if (problem->roles[c] == CAS_ROLE_INPUT && column->type == CAS_COLUMN_NUMBER &&
        column->missing <= column->n_rows / 4)
      g_ptr_array_add(columns, column);
  }
  g_ptr_array_add(columns, cas_table_column(problem->table, problem->target));
  gsize size = columns->len;
  g_autofree double *matrix = find_covariances(survey, columns);
  if (!matrix)
    return;
  g_autofree double *variances = g_memdup2(matrix, size * size * sizeof(double));
  if (!(regress(matrix, size) < LEFT_BY_SUM))
    return;
  g_autoptr(GString) sum = g_string_new(NULL);
  int n_terms = 0;
  for (gsize a = 0; a + 1 < size; a++) {
    double weight = matrix[a * size + size - 1];
    if (fabs(fabs(weight) - 1) < 0.02) {
      g_string_append(sum, weight < 0 ? (n_terms ? " − " : "−") : (n_terms ? " + " : ""));
      g_string_append_printf(sum, _("“%s”"), ((const CasColumn *)columns->pdata[a])->name);
      n_terms++;
    } else if (weight * weight * variances[a * size + a] >
               LEFT_BY_SUM * variances[size * size - 1]) {
      return;
    }
  }
  if (n_terms >= 2 && n_terms <= MAX_TERMS)
    cas_problem_remark(problem,
                       _("The sum %s gives the target away. Leave these columns out if they will "
                         "not be known beforehand."),
                       sum->str);
}

static void remark_on_siblings(CasProblem *problem) {
  g_autoptr(GArray) siblings = cas_sibling_outcomes(problem->table, problem->target);
  for (guint i = 0, count = 0; i < siblings->len && count < CAS_MAX_ALIKE_REMARKS; i++) {
    int c = g_array_index(siblings, int, i);
    if (problem->roles[c] == CAS_ROLE_INPUT && ++count)
      cas_problem_remark(problem,
                         _("“%s” is an input, but is named like the target “%s”. If it is another "
                           "outcome, leave it out or predict it too (--ignore, --target)."),
                         cas_table_column(problem->table, c)->name,
                         cas_table_column(problem->table, problem->target)->name);
  }
}

void cas_remark_on_leaks(CasProblem *problem) {
  const CasTable *table = problem->table;
  remark_on_siblings(problem);
  g_autoptr(GArray) rows =
      cas_survey_rows(problem->rows, (int)MIN(SURVEYED_ROWS, SURVEYED_CELLS / table->columns->len));
  int n_inputs = table->pictures != NULL;
  for (int c = 0; c < (int)table->columns->len; c++)
    n_inputs += problem->roles[c] == CAS_ROLE_INPUT;
  /* A sole input is there to tell the target. */
  if (rows->len < MIN_ROWS || n_inputs < 2)
    return;
  Survey survey = {problem, rows, .count = (int)rows->len};
  g_autofree double *target = cas_survey_values(cas_table_column(table, problem->target), rows);
  g_autofree double *ranks = cas_rank(target, survey.count);
  g_autofree int *classes = cas_number_levels(target, survey.count, &survey.n_classes);
  survey.target = target;
  survey.ranks = ranks;
  survey.classes = classes;
  int count = 0;
  for (int c = 0; c < (int)table->columns->len && count < CAS_MAX_ALIKE_REMARKS; c++) {
    const CasColumn *column = cas_table_column(table, c);
    const char *leak = problem->roles[c] == CAS_ROLE_INPUT ? find_leak(&survey, column) : NULL;
    if (leak)
      cas_problem_remark(problem, leak, column->name);
    count += leak != NULL;
  }
  if (count == 0 && problem->task == CAS_TASK_REGRESSION)
    remark_on_sum(&survey);
}
