#include "core/text-table.h"
#include "figures/study/figures.h"
#include "study/folder.h"
#include "study/report/contents.h"
#include "tests/support/command.h"
#include "tests/support/support.h"

#define HOSTILE "=1+1 a_b & <c> 50%"

static void test_text_stays_text(void) {
  g_autoptr(CasTextTable) table = cas_text_table_new("$x^2$");
  cas_text_table_add(table, "[a|b]");
  cas_text_table_add(table, "n");
  cas_text_table_end_header(table);
  cas_text_table_add(table, HOSTILE ", \"\\x\"");
  cas_text_table_add_number(table, -1.256, 1);
  g_autofree char *csv = cas_text_table_to_csv(table);
  g_autofree char *markdown = cas_text_table_to_markdown(table);
  g_autofree char *latex = cas_text_table_to_latex(table);
  g_assert_cmpstr(csv, ==, "[a|b],n\n\"'" HOSTILE ", \"\"\\x\"\"\",-1.256\n");
  cas_assert_contains(
      markdown,
      "| \\[a\\|b\\] | n |\n|---|--:|\n| =1+1 a\\_b \\& \\<c\\> 50%, \"\\\\x\" | -1.3 |\n");
  cas_assert_contains(latex, "\\caption{\\$x\\textasciicircum{}2\\$}");
  cas_assert_contains(
      latex,
      "=1+1 a\\_b \\& \\textless{}c\\textgreater{} 50\\%, \"\\textbackslash{}x\" & -1.3 \\\\");
}

static char *read_file(const char *name) {
  g_autofree char *path = cas_test_path(name);
  char *text = NULL;
  g_assert_cmpstr(g_file_get_contents(path, &text, NULL, NULL) ? name : "a missing file", ==, name);
  return text;
}

static void assert_file_has(const char *name, const char *part) {
  g_autofree char *text = read_file(name);
  cas_assert_contains(text, part);
}

static void run_shell(const char *script) {
  g_autofree char *folder = cas_test_path("");
  g_autofree char *out = NULL;
  int status = 0;
  g_assert_true(g_spawn_sync(folder, (char *[]){"sh", "-c", (char *)script, NULL}, NULL,
                             G_SPAWN_SEARCH_PATH, NULL, NULL, &out, NULL, &status, NULL));
  g_assert_cmpstr(status == 0 ? "" : out, ==, "");
  g_assert_cmpint(status, ==, 0);
}

static void test_report(void) {
  g_autofree char *iris = NULL;
  g_assert_true(g_file_get_contents(CAS_SOURCE_DIR "/data/samples/iris.csv", &iris, NULL, NULL));
  g_free(cas_test_write(HOSTILE ".csv", iris));
  json_node_unref(cas_command_json(
      "compare '" HOSTILE ".csv' --algorithms cascor,linear --runs 3 --output study --json"));
  g_auto(CasCommandResult) result =
      cas_command_run("report study --output report --size one-column --dpi 100 --greyscale");
  g_assert_cmpint(result.status, ==, 0);
  cas_assert_contains(result.out, "Commonest class");
  for (int i = 0; cas_study_figure_at(i); i++) {
    static const char *const forms[][2] = {
        {"pdf", "%PDF"}, {"svg", "<svg"}, {"png", "PNG"}, {"csv", "\nCascor,"}};
    for (gsize f = 0; f < G_N_ELEMENTS(forms) && !cas_study_figure_at(i)->objection; f++) {
      g_autofree char *name = g_strdup_printf("report/figures/1--1-1-a-b----c--50-/%s.%s",
                                              cas_study_figure_at(i)->figure.id, forms[f][0]);
      assert_file_has(name, f == 3 && i < 4 ? ",Cascor," : forms[f][1]);
    }
  }
  g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, iris, -1);
  assert_file_has("report/methods.md", checksum);
  assert_file_has("report/methods.md", "seeds 1 to 3");
  assert_file_has("report/methods.md", "candidates=8");
  assert_file_has("report/tables/error.csv", "\n'" HOSTILE ",Cascor,3,");
  assert_file_has("report/tables/error.tex", "& not significant &");
  assert_file_has("report/tables/f1.md", "\\<c\\>");

  run_shell(
      "mv study first && PATH='" CAS_BUILD_DIR "/src':$PATH sh report/repeat.sh && "
      "test \"$(grep -v started first/study.json)\" = \"$(grep -v started study/study.json)\" && "
      "test \"$(ls first/runs)\" = \"$(ls study/runs)\"");
  g_autofree char *latex = g_find_program_in_path("pdflatex");
  if (latex)
    run_shell("{ printf '%s\\n' '\\documentclass{article}\\begin{document}'; cat "
              "report/tables/*.tex; printf '%s\\n' '\\end{document}'; } > all.tex && "
              "pdflatex -interaction=nonstopmode -halt-on-error all.tex");
  else
    g_test_skip("pdflatex is not installed, so the tables were not compiled");
}

static void assert_reports(const char *arguments, const char *refusal) {
  g_autofree char *command = g_strconcat("report --dpi 50 ", arguments, NULL);
  g_auto(CasCommandResult) result = cas_command_run(command);
  cas_assert_contains(result.err, refusal ? refusal : "");
  g_assert_cmpint(result.status, ==, refusal != NULL);
}

static void test_a_report_costs_no_file(void) {
  json_node_unref(cas_command_json("compare sample:iris --algorithms linear --runs 2 -o a --json"));
  json_node_unref(
      cas_command_json("compare sample:surface --algorithms linear --runs 2 -o b --json"));
  g_free(cas_test_write("runs.csv", "mine"));
  assert_reports("a -o .", "runs.csv");
  run_shell("test $(cat runs.csv) = mine && test $(ls -A | grep -c 'figures\\|report') = 0 && "
            "rm runs.csv && mkdir figures && echo mine > figures/own.png");

  assert_reports("a -o .", NULL);
  run_shell("test -f figures/1-iris/error.png && test -f tables/f1.md");
  assert_reports("b -o .", NULL);
  run_shell("test -f figures/1-surface/error.png && test ! -e figures/1-iris && "
            "test ! -e tables/f1.md && test -f figures/own.png && echo edited >> methods.md");
  assert_reports("a -o .", "methods.md");
  assert_file_has("methods.md", "edited");
  assert_file_has("runs.csv", "surface");
}

static void test_methods_of_a_regression(void) {
  json_node_unref(cas_command_json(
      "compare sample:surface --algorithms mlp --set epochs=5 --runs 2 -o fitted --json"));
  g_autofree char *folder = cas_test_path("fitted");
  g_autoptr(CasStudy) study = cas_study_open(folder, NULL);
  g_autofree char *methods = cas_study_methods(study);
  cas_assert_contains(methods, "“height”");
  cas_assert_contains(methods, "outputs=linear");
  g_assert_null(strstr(methods, "softmax"));
  g_assert_null(strstr(methods, "encoder-epochs"));
}

static void test_methods_of_an_old_study(void) {
  g_autoptr(CasStudy) study = cas_study_open(CAS_SOURCE_DIR "/tests/files/v1-study", NULL);
  g_autofree char *methods = cas_study_methods(study);
  cas_assert_contains(methods, "“species”");
  g_assert_null(strstr(methods, "ridge=auto"));
}

static void test_page_size(void) {
  g_auto(CasCommandResult) result = cas_command_run(
      "figure '" CAS_SOURCE_DIR
      "/tests/files/v1-study' --kind loss --size 127x63.5 --dpi 200 --greyscale -o f.png");
  g_assert_cmpint(result.status, ==, 0);
  g_autofree char *path = cas_test_path("f.png");
  cairo_surface_t *image = cairo_image_surface_create_from_png(path);
  g_assert_cmpint(cairo_image_surface_get_width(image), ==, 1000);
  g_assert_cmpint(cairo_image_surface_get_height(image), ==, 500);
  const guint8 *pixels = cairo_image_surface_get_data(image);
  int dark = 0;
  for (int i = 0; i < 1000 * 500; i++, pixels += 4) {
    g_assert_true(pixels[0] == pixels[1] && pixels[1] == pixels[2]);
    dark += pixels[1] < 128;
  }
  g_assert_cmpint(dark, >, 1000);
  cairo_surface_destroy(image);
}

/* The number in a column of the CSV row that starts so. */
static double cell_of(const char *name, const char *start, int column) {
  g_autofree char *text = read_file(name);
  g_auto(GStrv) halves = g_strsplit(text, start, 2);
  g_assert_nonnull(halves[1]);
  g_auto(GStrv) cells = g_strsplit_set(halves[1], ",\n", -1);
  char *end = NULL;
  double number = g_ascii_strtod(cells[column], &end);
  g_assert_true(end != cells[column]);
  return number;
}

/* With one seed, a row of the tables is the run that `train` makes. */
static void check_gedeon_row(const char *data, const char *file, const char *algorithm,
                             const char *start, double paper_error, double paper_sd) {
  g_autofree char *command =
      g_strdup_printf("train '%s/%s' --algorithm %s --preset gedeon --json", data, file, algorithm);
  g_autoptr(JsonNode) run = cas_command_json(command);
  double error = cas_json_number_at(run, "$.test.error_percent");
  const char *sizes = "gedeon/tables/table-1.csv";
  const char *errors = "gedeon/tables/table-2.csv";
  g_assert_cmpfloat(cell_of(sizes, start, 0), ==, cas_json_number_at(run, "$.hidden_units"));
  g_assert_cmpfloat(cell_of(sizes, start, 8), ==, cas_json_number_at(run, "$.connections"));
  g_assert_cmpfloat_with_epsilon(cell_of(errors, start, 0), error, 1e-3);
  g_assert_cmpfloat(cell_of(errors, start, 4), ==, paper_error);
  g_assert_cmpfloat_with_epsilon(cell_of(errors, start, 8), (error - paper_error) / paper_sd, 1e-3);
}

static void test_reproduce_gedeon(void) {
  g_autofree char *data = cas_test_shared_file("proben1");
  if (!data)
    return;
  g_autofree char *command =
      g_strdup_printf("reproduce gedeon --data '%s' --runs 1 --output gedeon", data);
  g_auto(CasCommandResult) result = cas_command_run(command);
  g_assert_cmpint(result.status, ==, 0);
  cas_assert_contains(result.out, "Differences from the paper");
  assert_file_has("gedeon/tables/table-1.md", "| 25.0 | 8.7 | 2 | 44 |");
  assert_file_has("gedeon/tables/table-2.csv", "Heart,\"EPNet, own split\",");
  assert_file_has("gedeon/tables/table-2.tex", "& 16.77 & 2.03 &");
  check_gedeon_row(data, "cancer/cancer1.dt", "casper", "\nCancer,Casper,", 1.89, 0.80);
  check_gedeon_row(data, "diabetes/diabetes1.dt", "cascor", "\nDiabetes,Cascor,", 24.53, 1.44);
  check_gedeon_row(data, "../epnet-splits/heart.dt", "epnet", "\nHeart,\"EPNet, own split\",",
                   16.77, 2.03);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/reports/text-stays-text", test_text_stays_text);
  g_test_add_func("/reports/report", test_report);
  g_test_add_func("/reports/costs-no-file", test_a_report_costs_no_file);
  g_test_add_func("/reports/methods/regression", test_methods_of_a_regression);
  g_test_add_func("/reports/methods/old-study", test_methods_of_an_old_study);
  g_test_add_func("/reports/page-size", test_page_size);
  if (g_test_slow())
    g_test_add_func("/reports/reproduce-gedeon", test_reproduce_gedeon);
  return g_test_run();
}
