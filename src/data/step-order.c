#include "data/step-order.h"

#include "core/error.h"
#include "data/names.h"

#include <math.h>

#define STEP_WORDS                                                                                 \
  CAS_DATE_WORDS CAS_YEAR_WORDS " t time step timestep timepoint frame tick position zeit "        \
                                "schritt "
/* Looser names must be borne out by even steps. */
#define COUNTING_WORDS STEP_WORDS CAS_MONTH_WORDS CAS_DAY_WORDS " week hour visit index order pos "
#define SPACING_TOLERANCE 0.01

typedef struct {
  gboolean rises, falls; /* somewhere, from one step to the next */
  gboolean repeats;
  gboolean is_uneven;
} Course;

static Course follow(const CasSteps *steps, const CasColumn *column) {
  Course course = {0};
  double spacing = NAN;
  for (int s = 0; s < steps->n_sequences; s++)
    for (int i = steps->firsts[s] + 1; i < steps->firsts[s + 1]; i++) {
      double change =
          cas_column_value(column, steps->rows[i]) - cas_column_value(column, steps->rows[i - 1]);
      spacing = isnan(spacing) ? change : spacing;
      course.rises |= change > 0;
      course.falls |= change < 0;
      course.repeats |= change == 0;
      course.is_uneven |= fabs(change - spacing) > SPACING_TOLERANCE * fabs(spacing);
    }
  return course;
}

static Course follow_sorted(const CasSteps *steps, const CasColumn *column) {
  g_autofree int *rows = g_memdup2(steps->rows, column->n_rows * sizeof(int));
  CasSteps sorted = {steps->n_sequences, rows, steps->firsts};
  cas_steps_sort(&sorted, column, NULL);
  return follow(&sorted, column);
}

/* A number that is called "time" may be a duration, and sorting by that would scramble the steps.
 */
int cas_guess_order_column(CasProblem *problem, const CasSteps *steps) {
  const CasColumn *doubtful = NULL;
  for (int c = 0; c < (int)problem->table->columns->len; c++) {
    const CasColumn *column = cas_table_column(problem->table, c);
    gboolean is_free = problem->roles[c] == CAS_ROLE_INPUT || problem->reasons[c];
    if (!is_free || cas_column_has_labels(column) || column->problem || column->missing > 0)
      continue;
    g_auto(GStrv) words = cas_name_words(column->name);
    gboolean is_date = column->type == CAS_COLUMN_DATE || cas_name_is_in(words, CAS_DATE_WORDS);
    gboolean is_named = is_date || cas_name_is_in(words, STEP_WORDS);
    if (!is_named && !cas_any_word_is_in(words, COUNTING_WORDS))
      continue;
    Course given = follow(steps, column);
    Course sorted = follow_sorted(steps, column);
    gboolean is_one_way = given.rises != given.falls;
    if (sorted.rises && !sorted.repeats &&
        (is_date || (is_named && is_one_way) || (!sorted.is_uneven && (is_named || !given.falls))))
      return c;
    if (!doubtful && given.falls && (is_named || !sorted.is_uneven))
      doubtful = column;
  }
  if (doubtful)
    cas_problem_remark(problem,
                       _("The steps are taken in the order of the rows, in which “%s” does not "
                         "always rise. If that column orders them, name it (--time)."),
                       doubtful->name);
  return -1;
}
