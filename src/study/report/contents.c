#include "study/report/contents.h"

#include "study/papers/gedeon.h"

static void add_table(GPtrArray *tables, GPtrArray *ids, const char *id, CasTextTable *table) {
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
  for (int metric = 0; metric < (all ? CAS_N_METRICS : CAS_METRIC_SECONDS); metric++)
    add_table(tables, ids, metric_ids[metric], cas_study_table(study, metric));
  return tables;
}
