#pragma once

#include "data/options.h"
#include "data/table.h"

typedef enum { CAS_ROLE_INPUT, CAS_ROLE_TARGET, CAS_ROLE_IGNORE } CasRole;

/* What is to be learnt from a table. Reference-counted and never changed. */
typedef struct {
  CasTable *table;
  CasTask task;
  CasRole *roles;            /* one a column */
  int target;                /* the first target column */
  GArray *levels;            /* double: the target's value for each class */
  GPtrArray *classes;        /* their names; empty for regression */
  GArray *rows;              /* int: the rows that have a target */
  double split[CAS_N_PARTS]; /* shares that add up to 1; all zero for the table's own split */
  GPtrArray *remarks;        /* the table's, and sentences on what was left out */
} CasProblem;

CasProblem *cas_problem_new(CasTable *table, const CasTaskOptions *options, GError **error);
CasProblem *cas_problem_ref(CasProblem *problem);
void cas_problem_unref(CasProblem *problem);

/* The class of a row that has a target. */
int cas_problem_class(const CasProblem *problem, int row);

const char *cas_role_id(CasRole role);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasProblem, cas_problem_unref)
