#pragma once

#include "data/options.h"
#include "data/table.h"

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
  gboolean multi_label; /* several two-valued targets, learnt as numbers from 0 to 1 */
  GArray *levels;       /* double: the target's value for each class */
  GPtrArray *classes;   /* their names; empty for regression */
  GArray *class_rows;   /* int: the number of rows in each */
  GArray *rows;         /* int: the rows that have a target */
  int *groups;          /* one a row of the table; NULL without a group column */
  int n_groups;

  /* The rows before `n_dealt` are dealt out in these shares, which add up to 1. The others keep
   * the table's own split. With no rows to deal, the shares are all zero. */
  double split[CAS_N_PARTS];
  int n_dealt;

  GPtrArray *remarks; /* the table's, and sentences on what was left out or deserves a look */
  char *objection;    /* in a draft: why nothing can be trained; or NULL */
  gboolean misread;   /* the objection is a column's `problem` */
} CasProblem;

CasProblem *cas_problem_new(CasTable *table, const CasTaskOptions *options, GError **error);

/* The same, to show to the user: it fails only if an option names no column, and any other fault
 * becomes its `objection`. */
CasProblem *cas_problem_draft(CasTable *table, const CasTaskOptions *options, GError **error);

CasProblem *cas_problem_ref(CasProblem *problem);
void cas_problem_unref(CasProblem *problem);

/* The class of a row that has a target. */
int cas_problem_class(const CasProblem *problem, int row);

/* A row's group, from 0 to n_groups - 1; -1 without a group column or a target. Gaps in the
 * column make one group. */
int cas_problem_group(const CasProblem *problem, int row);

const char *cas_role_id(CasRole role);
const char *cas_role_label(CasRole role);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasProblem, cas_problem_unref)
