/* The files that files/MANIFEST.tsv lists, against its counts. */
#include "core/json.h"
#include "tests/data/tables.h"

enum { PATH, ROWS = 6, COLUMNS, TARGET, TASK, CLASSES, MISSING, QUIRKS, N_FIELDS };

static int number(const char *text) {
  return (int)g_ascii_strtoll(text, NULL, 10);
}

/* The manifest writes "12 (quality)", "9-10 (Y1, Y2)" or "last 45 (Class-*)". */
static char *target_of(const char *text) {
  if (g_ascii_isdigit(*text))
    return g_strndup(text, strcspn(text, " "));
  const char *pattern = strchr(text, '(');
  return pattern ? g_strndup(pattern + 1, strcspn(pattern + 1, ")")) : NULL;
}

static void assert_same_cells(const CasTable *table, const char *path) {
  g_autoptr(GString) json_path = g_string_new(path);
  g_string_replace(json_path, "/csvs/", "/json/", 0);
  g_string_append(g_string_truncate(json_path, json_path->len - strlen("csv")), "json");
  g_autoptr(JsonParser) parser = json_parser_new();
  g_assert_true(json_parser_load_from_file(parser, json_path->str, NULL));
  JsonArray *rows = json_node_get_array(json_parser_get_root(parser));
  for (int row = 0; row < table->n_rows; row++)
    for (int c = 0; c < (int)table->columns->len; c++) {
      const CasColumn *column = cas_table_column(table, c);
      g_autoptr(GString) expected = g_string_new(
          json_object_get_string_member(json_array_get_object_element(rows, row), column->name));
      g_string_replace(expected, "\r\n", "\n", 0);
      g_autofree char *text = cas_column_text(column, row);
      if (column->type == CAS_COLUMN_NUMBER && text)
        g_assert_cmpfloat(cas_column_value(column, row), ==, g_ascii_strtod(expected->str, NULL));
      else
        g_assert_cmpstr(text ? text : "", ==, expected->str);
    }
}

static void check_data_set(CasTable *table, char **fields) {
  g_autofree char *target = target_of(fields[TARGET]);
  g_autoptr(CasProblem) problem =
      cas_problem_draft(table, &(CasTaskOptions){.target = target}, NULL);
  g_assert_cmpint(problem->multi_label ? problem->n_targets : (int)problem->classes->len, ==,
                  number(fields[CLASSES]));
  /* With no row, or a single class among the rows, there is nothing to learn. */
  if (table->n_rows < 2 || number(fields[CLASSES]) == 1) {
    g_assert_nonnull(problem->objection);
    return;
  }
  g_assert_null(problem->objection);
  g_autoptr(CasRun) run = cas_test_train(
      problem, (CasTestPlan){"cascor", .settings = "max-hidden=1 epochs=20", .seed = 1});
  g_assert_cmpint(run->outcome, !=, CAS_OUTCOME_DIVERGED);
  g_assert_true(isfinite(cas_test_score(run, CAS_TRAIN)));
}

static void check_file(const char *folder, char **fields) {
  g_test_message("%s", fields[PATH]);
  g_autofree char *path = g_build_filename(folder, fields[PATH], NULL);
  const char *const missing[] = {strstr(fields[QUIRKS], "-200") ? "-200" : NULL, NULL};
  const char *refusal =
      strstr(fields[QUIRKS], "pickle") ? "pickle" : strstr(fields[QUIRKS], "relational");
  g_autoptr(GError) error = NULL;
  g_autoptr(CasTable) table =
      cas_table_load(path, &(CasReadOptions){.missing = missing}, NULL, &error);
  if (refusal) {
    cas_assert_contains(error->message, refusal);
    return;
  }
  g_assert_no_error(error);
  g_assert_cmpint(table->n_rows, ==, number(fields[ROWS]));
  g_assert_cmpint(table->columns->len, ==, number(fields[COLUMNS]) + (*fields[TARGET] == 'y'));
  int gaps = 0;
  for (int c = 0; c < (int)table->columns->len; c++)
    gaps += cas_table_column(table, c)->missing;
  g_assert_cmpint(gaps, ==, number(fields[MISSING]));
  if (strstr(path, "/csvs/"))
    assert_same_cells(table, path);
  if (!g_str_equal(fields[TASK], "parser test"))
    check_data_set(table, fields);
}

static void test_manifest(void) {
  g_autofree char *manifest = cas_test_shared_file("files/MANIFEST.tsv");
  if (!manifest)
    return;
  g_autofree char *folder = g_path_get_dirname(manifest);
  g_autofree char *text = NULL;
  g_assert_true(g_file_get_contents(manifest, &text, NULL, NULL));
  g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
  g_assert_cmpint(g_strv_length(lines), >, 1);
  for (char **line = lines + 1; *line; line++) {
    g_auto(GStrv) fields = g_strsplit(*line, "\t", N_FIELDS);
    if (!g_str_equal(fields[TASK], "expected output"))
      check_file(folder, fields);
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/real-files/manifest", test_manifest);
  return g_test_run();
}
