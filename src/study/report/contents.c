#include "study/report/contents.h"

#include "study/papers/gedeon.h"
#include "study/report/ranks.h"
#include "study/report/sweep-table.h"

#define USUAL_STANDINGS 25

static void add_table(GPtrArray *tables, GPtrArray *ids, const char *id, CasTextTable *table) {
  if (!table)
    return;
  if (cas_text_table_rows(table) == 1) {
    cas_text_table_free(table);
    return;
  }
  g_ptr_array_add(tables, table);
  if (ids)
    g_ptr_array_add(ids, (gpointer)id);
}

GPtrArray *cas_study_tables(const CasStudy *study, gboolean all, GPtrArray *ids) {
  static const char *const metric_ids[] = {"error",   "hidden-units",      "connections",
                                           "seconds", "balanced-accuracy", "f1"};
  GPtrArray *tables = g_ptr_array_new_with_free_func((GDestroyNotify)cas_text_table_free);
  if (cas_is_gedeon_study(study)) {
    add_table(tables, ids, "table-1", cas_gedeon_table_1(study));
    add_table(tables, ids, "table-2", cas_gedeon_table_2(study));
  }
  gboolean is_sweep = cas_plan_kind(study->plan) == CAS_STUDY_SWEEP;
  if (is_sweep)
    add_table(tables, ids, "sweep", cas_sweep_table(study, -1, all ? G_MAXINT : USUAL_STANDINGS));
  add_table(tables, ids, metric_ids[CAS_METRIC_ERROR], cas_study_table(study, CAS_METRIC_ERROR));
  add_table(tables, ids, "ranks", cas_study_ranks_table(study));
  /* A sweep's own table has the sizes. */
  int end = all ? CAS_N_METRICS : is_sweep ? CAS_METRIC_UNITS : CAS_METRIC_SECONDS;
  for (int metric = CAS_METRIC_UNITS; metric < end; metric++)
    add_table(tables, ids, metric_ids[metric], cas_study_table(study, metric));
  return tables;
}
