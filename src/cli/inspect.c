#include "cli/cli.h"
#include "cli/data-arguments.h"
#include "data/split.h"

static gint64 count_missing(const CasTable *table) {
  gint64 missing = 0;
  for (int c = 0; c < (int)table->columns->len; c++)
    missing += cas_table_column(table, c)->missing;
  return missing;
}

static void print_json(const CasProblem *problem, const CasSplit *split) {
  const CasTable *table = problem->table;
  g_autoptr(JsonBuilder) json = json_builder_new();
  cas_json_begin_object(json, NULL);
  cas_json_add_int(json, "rows", table->n_rows);
  cas_json_add_text(json, "task", cas_task_id(problem->task));
  cas_json_add_texts(json, "classes", problem->classes);
  cas_json_add_int(json, "missing_cells", count_missing(table));
  cas_json_begin_object(json, "split");
  for (int part = 0; part < CAS_N_PARTS; part++)
    cas_json_add_int(json, cas_part_id(part), split->rows[part]->len);
  json_builder_end_object(json);
  cas_json_begin_array(json, "columns");
  for (int c = 0; c < (int)table->columns->len; c++) {
    const CasColumn *column = cas_table_column(table, c);
    cas_json_begin_object(json, NULL);
    cas_json_add_text(json, "name", column->name);
    cas_json_add_text(json, "type", cas_column_type_id(column->type));
    cas_json_add_text(json, "role", cas_role_id(problem->roles[c]));
    cas_json_add_int(json, "missing", column->missing);
    if (column->type == CAS_COLUMN_NUMBER)
      cas_json_add_real(json, "mean", cas_column_mean(column));
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  cas_cli_print_json(json);
}

static void print_columns(const CasProblem *problem) {
  const CasTable *table = problem->table;
  int width = 8;
  for (int c = 0; c < (int)table->columns->len; c++)
    width = MAX(width, (int)g_utf8_strlen(cas_table_column(table, c)->name, -1) + 2);
  g_print("\n%5s ", "");
  cas_cli_print_padded(_("Column"), width);
  g_print("%-10s%-8s%8s%14s\n", _("Type"), _("Role"), _("Missing"), _("Mean"));
  for (int c = 0; c < (int)table->columns->len; c++) {
    const CasColumn *column = cas_table_column(table, c);
    g_print("%4d  ", c + 1);
    cas_cli_print_padded(column->name, width);
    g_print("%-10s%-8s%8d", cas_column_type_id(column->type), cas_role_id(problem->roles[c]),
            column->missing);
    if (column->type == CAS_COLUMN_NUMBER && column->missing < table->n_rows)
      g_print("%14.6g", cas_column_mean(column));
    g_print("\n");
  }
}

static void print_text(const CasProblem *problem, const CasSplit *split) {
  g_print(_("%s: %d rows (%u training, %u validation, %u test)\n"), problem->table->name,
          problem->table->n_rows, split->rows[CAS_TRAIN]->len, split->rows[CAS_VALIDATION]->len,
          split->rows[CAS_TEST]->len);
  if (problem->task == CAS_TASK_REGRESSION)
    g_print("%s", _("Regression"));
  else
    g_print(_("Classification into %u classes: "), problem->classes->len);
  for (guint i = 0; i < problem->classes->len; i++)
    g_print("%s%s", i ? ", " : "", (const char *)problem->classes->pdata[i]);
  g_print("\n");
  print_columns(problem);
}

gboolean cas_command_inspect(int argc, char **argv, GError **error) {
  gboolean as_json = FALSE;
  const GOptionEntry entries[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_("Print one JSON object"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  g_auto(CasDataArguments) arguments = {0};
  g_autoptr(GOptionContext) context =
      cas_cli_context(_("DATA"), _("Show how a data file or sample:NAME is understood."), entries);
  cas_data_arguments_add(&arguments, context);
  const char *source = NULL;
  if (!cas_cli_parse(context, argc, argv, &source, error))
    return FALSE;
  g_autoptr(CasProblem) problem = cas_data_arguments_load(&arguments, source, error);
  if (!problem)
    return FALSE;
  g_autoptr(CasSplit) split = cas_split_new(problem, 1);
  (as_json ? print_json : print_text)(problem, split);
  return TRUE;
}
