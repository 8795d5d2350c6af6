#pragma once

#include "data/options.h"
#include "data/table.h"

/* A table of fewer rows would have under five test rows, and is not split unasked. */
#define CAS_MIN_SPLIT_ROWS 25

typedef enum {
  CAS_ROLE_INPUT,
  CAS_ROLE_TARGET,
  CAS_ROLE_IGNORE,
  CAS_ROLE_GROUP,
  CAS_N_ROLES
} CasRole;

/* What is to be learnt from a table. Reference-counted and never changed. */
typedef struct {
  CasTable *table;
  CasTask task;
  CasRole *roles;       /* one a column */
  const char **reasons; /* one a column: why it was left out unasked, or NULL */
  int target;           /* the first target column */
  int n_targets;
  gboolean target_guessed, task_guessed; /* neither an option nor the format gave it */
  gboolean multi_label; /* several two-valued targets, learnt as numbers from 0 to 1 */
  GArray *levels;       /* double: the target's value for each class */
  GPtrArray *classes;   /* their names; empty for regression */
  GArray *class_rows;   /* int: the number of rows in each */
  GArray *rows;         /* int: the rows that have a target */

  CasSplitBy split_by;     /* never CAS_SPLIT_GUESS */
  gboolean split_guessed;  /* the rows themselves called for another split than a random one */
  gboolean is_flattered;   /* they did, but a random one was asked for */
  gboolean is_truth_table; /* every case once, and all of them train */
  int *groups;             /* one a row of the table; NULL unless some rows must stay together */
  int n_groups;
  int group_column; /* -1 if there are no groups, or if they are rows with the same inputs */
  int time_column;  /* what a split by time goes by, or would; -1 for the order of the file */
  int *moments;     /* with a split by time: each row's rank in time, the same for equal dates */
  int n_moments;
  CasSequences sequences; /* where they are, each group is one, and `rows` has its steps in order */
  int order_column;       /* that orders those steps; -1 for the order of the file */
  GArray *steps; /* int: `rows` with the steps before them that lack a target; NULL if none does */

  /* The rows before `n_dealt` are dealt out in these shares, which add up to 1. The others keep
   * the table's own split. With no rows to deal, the shares are all zero. */
  double split[CAS_N_PARTS];
  int n_dealt;

  GPtrArray *remarks;  /* the table's, and sentences on what was left out or deserves a look */
  char *suspected_gap; /* a number such as -999 that seems to stand for a gap; or NULL */
  char *objection;     /* in a draft: why nothing can be trained; or NULL */
  gboolean misread;    /* the objection is a column's `problem` */
} CasProblem;

CasProblem *cas_problem_new(CasTable *table, const CasTaskOptions *options, GError **error);

/* The same, to show to the user: it fails only if an option names no column, and any other fault
 * becomes its `objection`. */
CasProblem *cas_problem_draft(CasTable *table, const CasTaskOptions *options, GError **error);

CasProblem *cas_problem_ref(CasProblem *problem);
void cas_problem_unref(CasProblem *problem);

/* The class of a row that has a target. */
int cas_problem_class(const CasProblem *problem, int row);

/* A row's group, from 0 to n_groups - 1; -1 without groups, or for a row that is left out. Gaps in
 * a group column make one group. */
int cas_problem_group(const CasProblem *problem, int row);

/* The pictures' shape, where the inputs are their pixels and nothing else; otherwise all zero. */
CasImageShape cas_problem_image(const CasProblem *problem);

/* Plain sentences: the target, the task and which were guessed; the split and its reason. */
char *cas_problem_describe_question(const CasProblem *problem);
char *cas_problem_describe_split(const CasProblem *problem);

#define CAS_MAX_ALIKE_REMARKS 8

#define cas_problem_remark(problem, ...)                                                           \
  g_ptr_array_add((problem)->remarks, g_strdup_printf(__VA_ARGS__))

const char *cas_role_id(CasRole role);
const char *cas_role_label(CasRole role);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasProblem, cas_problem_unref)
