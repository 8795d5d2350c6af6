/* The sentences that tell a user what is predicted, and how the rows are split. */
#include "core/error.h"
#include "data/picture-roles.h"
#include "data/problem.h"

#define MAX_NAMED_TARGETS 3

static char *name_targets(const CasProblem *problem) {
  GString *names = g_string_new(NULL);
  for (int c = 0, count = 0; c < (int)problem->table->columns->len; c++) {
    if (problem->roles[c] != CAS_ROLE_TARGET || count++ >= MAX_NAMED_TARGETS)
      continue;
    g_string_append(names, count > 1 ? ", " : "");
    g_string_append_printf(names, _("“%s”"), cas_table_column(problem->table, c)->name);
  }
  if (problem->n_targets > MAX_NAMED_TARGETS)
    g_string_append_printf(names, _(" and %d more"), problem->n_targets - MAX_NAMED_TARGETS);
  return g_string_free(names, FALSE);
}

static void add_sequences(GString *text, const CasProblem *problem) {
  int count = problem->n_groups;
  g_string_append_printf(
      g_string_append_c(text, ' '),
      problem->sequences == CAS_SEQUENCES_WHOLE
          ? g_dngettext(GETTEXT_PACKAGE, "The rows are the steps of %d sequence, with one target.",
                        "The rows are the steps of %d sequences, with one target each.", count)
          : g_dngettext(GETTEXT_PACKAGE,
                        "The rows are the steps of %d sequence, with a target at every step.",
                        "The rows are the steps of %d sequences, with a target at every step.",
                        count),
      count);
  if (problem->order_column >= 0 && !problem->table->sequence_column)
    g_string_append_printf(g_string_append_c(text, ' '), _("They are ordered by “%s” (--time)."),
                           cas_table_column(problem->table, problem->order_column)->name);
}

char *cas_problem_describe_question(const CasProblem *problem) {
  g_autofree char *names = name_targets(problem);
  g_autofree char *task =
      problem->task == CAS_TASK_REGRESSION
          ? g_strdup(_("regression"))
          : g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "classification into %u class",
                                        "classification into %u classes", problem->classes->len),
                            problem->classes->len);
  GString *text = g_string_new(NULL);
  g_string_printf(text,
                  g_dngettext(GETTEXT_PACKAGE, "The target is %s, and the task is %s.",
                              "The targets are %s, and the task is %s.", problem->n_targets),
                  names, task);
  if (problem->target_guessed && problem->task_guessed)
    g_string_append_printf(text, " %s", _("Both were guessed (--target, --task)."));
  else if (problem->target_guessed)
    g_string_append_printf(text, " %s", _("The target was guessed (--target)."));
  else if (problem->task_guessed)
    g_string_append_printf(text, " %s", _("The task was guessed (--task)."));
  if (problem->sequences != CAS_SEQUENCES_NONE)
    add_sequences(text, problem);
  return g_string_free(text, FALSE);
}

static char *describe_time(const CasProblem *problem) {
  if (problem->n_dealt < problem->table->n_rows)
    return g_strdup(_("The rows are split as the data gives them, and the part that it lacks takes "
                      "the latest training rows."));
  if (problem->time_column < 0)
    return g_strdup(_("The rows are split by time, as asked. No column holds dates, so the last "
                      "rows of the file count as the latest, and are held out."));
  const char *name = cas_table_column(problem->table, problem->time_column)->name;
  if (problem->group_column >= 0)
    return g_strdup_printf(_("The rows are split by time, as asked: the groups that begin latest "
                             "by “%s” are held out."),
                           name);
  return g_strdup_printf(
      problem->split_guessed
          ? _("The rows are ordered by “%s” and their values drift, so the latest rows are held "
              "out: a random split would flatter the score (--split-by).")
          : _("The rows are split by time, as asked: the latest by “%s” are held out."),
      name);
}

static const char *describe_none(const CasProblem *problem) {
  if (problem->is_truth_table)
    return _("The rows are a truth table, with each case once, so all of them train and none is "
             "left for a test.");
  return problem->split_guessed
             ? _("The rows are too few to split, so all of them train and none is left for a test.")
             : _("All rows train, and none is left for a test.");
}

char *cas_problem_describe_split(const CasProblem *problem) {
  if (problem->split_by == CAS_SPLIT_NONE)
    return g_strdup(describe_none(problem));
  if (problem->split_by == CAS_SPLIT_TIME)
    return describe_time(problem);
  if (problem->sequences != CAS_SEQUENCES_NONE && problem->n_dealt > 0)
    return g_strdup(problem->split_by == CAS_SPLIT_FILE
                        ? _("The sequences are split as the data gives them, and the part that it "
                            "lacks is drawn from the training sequences at random.")
                        : _("The sequences are split at random, and none is cut."));
  if (problem->split_by == CAS_SPLIT_FILE)
    return g_strdup(problem->n_dealt == 0
                        ? _("The rows are split as the data gives them.")
                        : _("The rows are split as the data gives them, and the part that it lacks "
                            "is drawn from the training rows at random."));
  if (problem->group_column >= 0)
    return g_strdup_printf(
        _("The rows are split at random, and those that agree in “%s” stay in one part."),
        cas_table_column(problem->table, problem->group_column)->name);
  if (problem->split_by == CAS_SPLIT_GROUP && cas_problem_pictures(problem))
    return g_strdup(
        _("The pictures are split at random, and the copies of each stay in one part."));
  if (problem->split_by == CAS_SPLIT_GROUP)
    return g_strdup(_("Rows repeat more often than chance explains, so those with the same inputs "
                      "stay in one part: a copy of a training row is no test (--split-by)."));
  if (cas_problem_pictures(problem) && problem->task == CAS_TASK_CLASSIFICATION)
    return g_strdup(
        _("The pictures are split at random, with the same mix of classes in each part."));
  return g_strdup(
      problem->task == CAS_TASK_CLASSIFICATION
          ? _("The rows are split at random, with the same mix of classes in each part.")
          : _("The rows are split at random."));
}
