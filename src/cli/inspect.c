#include "cli/cli.h"
#include "cli/data-arguments.h"
#include "core/text-table.h"
#include "data/picture-roles.h"
#include "data/split.h"
#include "data/spread.h"

#include <math.h>

#define MAX_LISTED_CLASSES 50

typedef struct {
  gboolean as_json;
  int preview;
  CasDataArguments data;
} Arguments;

static const CasOption options[] = {
    {"json", 0, G_OPTION_ARG_NONE, offsetof(Arguments, as_json), N_("Print one JSON object"), NULL},
    {"preview", 0, G_OPTION_ARG_INT, offsetof(Arguments, preview),
     N_("Also show the first rows as they were read"), "N"},
    {0},
};

static gint64 count_missing(const CasTable *table) {
  gint64 missing = 0;
  for (int c = 0; c < (int)table->columns->len; c++)
    missing += cas_table_column(table, c)->missing;
  return missing;
}

/* The values that picture files were turned into are no columns of the user's. */
static int first_own_column(const CasTable *table) {
  return cas_table_file_column(table) ? cas_table_n_picture_values(table) : 0;
}

/* The column of file names stands for its pictures. */
static CasRole shown_role(const CasProblem *problem, int c) {
  gboolean is_files = cas_table_column(problem->table, c) == cas_table_file_column(problem->table);
  return is_files && problem->roles[c] == CAS_ROLE_IGNORE ? problem->roles[0] : problem->roles[c];
}

static const char *shown_type(const CasTable *table, const CasColumn *column) {
  return column == cas_table_file_column(table) ? "picture" : cas_column_type_id(column->type);
}

/* Where a row may have several labels, the classes are the target columns. */
static void add_question(JsonBuilder *json, const CasProblem *problem) {
  g_autoptr(GPtrArray) targets = g_ptr_array_new();
  for (int c = 0; c < (int)problem->table->columns->len; c++)
    if (problem->roles[c] == CAS_ROLE_TARGET)
      g_ptr_array_add(targets, cas_table_column(problem->table, c)->name);
  cas_json_add_texts(json, "target", targets);
  cas_json_add_flag(json, "target_guessed", problem->target_guessed);
  cas_json_add_text(json, "task", cas_task_id(problem->task));
  cas_json_add_flag(json, "task_guessed", problem->task_guessed);
  cas_json_add_texts(json, "classes", problem->multi_label ? targets : problem->classes);
  cas_json_begin_array(json, "class_rows");
  for (guint i = 0; i < problem->class_rows->len; i++)
    cas_json_add_int(json, NULL, g_array_index(problem->class_rows, int, i));
  json_builder_end_array(json);
}

static void add_preview(JsonBuilder *json, const CasTable *table, int n_rows) {
  cas_json_begin_array(json, "preview");
  for (int row = 0; row < MIN(n_rows, table->n_rows); row++) {
    cas_json_begin_array(json, NULL);
    for (int c = first_own_column(table); c < (int)table->columns->len; c++) {
      g_autofree char *text = cas_column_text(cas_table_column(table, c), row);
      cas_json_add_text(json, NULL, text);
    }
    json_builder_end_array(json);
  }
  json_builder_end_array(json);
}

static void print_preview(const CasTable *table, int n_rows) {
  for (int row = -1; n_rows > 0 && row < MIN(n_rows, table->n_rows); row++) {
    for (int first = first_own_column(table), c = first; c < (int)table->columns->len; c++) {
      const CasColumn *column = cas_table_column(table, c);
      g_autofree char *text = row < 0 ? g_strdup(column->name) : cas_column_text(column, row);
      g_print("%c%s", c > first ? '\t' : '\n', text ? g_strdelimit(text, "\t\n", ' ') : "?");
    }
  }
  g_print("%s", n_rows > 0 ? "\n" : "");
}

static void print_json(const CasProblem *problem, const CasSplit *split, int preview) {
  const CasTable *table = problem->table;
  g_autofree CasSpread *spreads = cas_table_spreads(table, NULL);
  g_autoptr(JsonBuilder) json = json_builder_new();
  cas_json_begin_object(json, NULL);
  cas_json_add_int(json, "rows", table->n_rows);
  add_question(json, problem);
  cas_json_add_int(json, "missing_cells", count_missing(table));
  cas_json_add_text(json, "split_by", cas_split_by_id(problem->split_by));
  cas_json_begin_object(json, "split");
  for (int part = 0; part < CAS_N_PARTS; part++)
    cas_json_add_int(json, cas_part_id(part), split->rows[part]->len);
  json_builder_end_object(json);
  cas_picture_format_write(table->pictures, json);
  cas_json_begin_array(json, "columns");
  for (int c = first_own_column(table); c < (int)table->columns->len; c++) {
    const CasColumn *column = cas_table_column(table, c);
    cas_json_begin_object(json, NULL);
    cas_json_add_text(json, "name", column->name);
    cas_json_add_text(json, "type", shown_type(table, column));
    cas_json_add_text(json, "role", cas_role_id(shown_role(problem, c)));
    cas_json_add_int(json, "missing", column->missing);
    if (column->type == CAS_COLUMN_NUMBER)
      cas_json_add_real(json, "mean", spreads[c].count > 0 ? spreads[c].mean : NAN);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  cas_json_add_text(json, "format", table->format);
  cas_json_add_texts(json, "remarks", problem->remarks);
  cas_json_add_text(json, "objection", problem->objection);
  if (preview > 0)
    add_preview(json, table, preview);
  cas_cli_print_json(json);
}

static void print_columns(const CasProblem *problem) {
  const CasTable *table = problem->table;
  g_autofree CasSpread *spreads = cas_table_spreads(table, NULL);
  int first = cas_table_file_column(table) || cas_problem_pictures(problem)
                  ? cas_table_n_picture_values(table)
                  : 0;
  int unnumbered = first_own_column(table);
  int width = first > unnumbered ? 10 : 8;
  for (int c = first; c < (int)table->columns->len; c++)
    width = MAX(width, cas_text_columns(cas_table_column(table, c)->name) + 2);
  g_print("\n%5s ", "");
  cas_cli_print_padded(_("Column"), width);
  cas_cli_print_padded(_("Type"), 10);
  cas_cli_print_padded(_("Role"), 8);
  cas_cli_print_padded(_("Missing"), -8);
  cas_cli_print_padded(_("Mean"), -14);
  g_print("\n");
  if (first > unnumbered) {
    g_print("%4d  ", 1);
    g_autofree char *last = g_strdup_printf("… %d", first);
    cas_cli_print_padded(last, width);
    g_print("%-10s%-8s%8d\n", "picture", cas_role_id(CAS_ROLE_INPUT), 0);
  }
  for (int c = first; c < (int)table->columns->len; c++) {
    const CasColumn *column = cas_table_column(table, c);
    g_print("%4d  ", c + 1 - unnumbered);
    cas_cli_print_padded(column->name, width);
    g_print("%-10s%-8s%8d", shown_type(table, column), cas_role_id(shown_role(problem, c)),
            column->missing);
    if (column->type == CAS_COLUMN_NUMBER && column->missing < table->n_rows)
      g_print("%14.6g", spreads[c].mean);
    g_print("\n");
  }
}

static void print_text(const CasProblem *problem, const CasSplit *split, int preview) {
  g_print(_("%s: %d rows (%u training, %u validation, %u test)\n"), problem->table->name,
          problem->table->n_rows, split->rows[CAS_TRAIN]->len, split->rows[CAS_VALIDATION]->len,
          split->rows[CAS_TEST]->len);
  g_autofree char *question = cas_problem_describe_question(problem);
  g_autofree char *reason = cas_problem_describe_split(problem);
  g_print("%s\n%s\n", problem->table->format, question);
  for (guint i = 0; i < MIN(problem->classes->len, MAX_LISTED_CLASSES); i++)
    g_print("%s%s (%d)", i ? ", " : _("Classes: "), (const char *)problem->classes->pdata[i],
            g_array_index(problem->class_rows, int, i));
  if (problem->classes->len > 0)
    g_print("%s\n", problem->classes->len > MAX_LISTED_CLASSES ? ", …" : "");
  g_print("%s\n", reason);
  print_columns(problem);
  print_preview(problem->table, preview);
}

static gboolean run(const CasCall *call, GError **error) {
  const Arguments *arguments = call->arguments;
  g_autoptr(CasProblem) problem =
      cas_data_arguments_draft(&arguments->data, call->operands[0], error);
  if (!problem)
    return FALSE;
  if (problem->misread)
    return cas_fail(error, CAS_ERROR_DATA, "%s", problem->objection);
  if (problem->objection)
    g_printerr("%s\n", problem->objection);
  g_autoptr(CasSplit) split = cas_split_new(problem, 1);
  (arguments->as_json ? print_json : print_text)(problem, split, arguments->preview);
  return TRUE;
}

const CasCommand cas_command_inspect = {
    .name = "inspect",
    .brief = N_("Show how a data file is understood"),
    .usage = N_("DATA"),
    .summary = N_("Show how a data file or sample:NAME is understood."),
    .operands = CAS_ONE_OPERAND,
    .size = sizeof(Arguments),
    .options = {{options, 0},
                {cas_task_options, offsetof(Arguments, data)},
                {cas_reading_options, offsetof(Arguments, data)}},
    .run = run,
};
