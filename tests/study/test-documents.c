/* The report in one file, and the model card. */
#include "report/report.h"
#include "report/sections.h"
#include "study/folder.h"
#include "tests/support/command.h"
#include "tests/support/support.h"

#define FILE_NAME "<script>=1+1 a_b% $(touch x).csv"
#define OLD_STUDY CAS_SOURCE_DIR "/tests/files/v1-study"

static char *read_file(const char *name) {
  g_autofree char *path = cas_test_path(name);
  char *text = NULL;
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  return text;
}

static char *shell_output(const char *script) {
  g_autofree char *folder = cas_test_path("");
  g_autofree char *line = g_strconcat("PATH='" CAS_BUILD_DIR "/src':$PATH; ", script, NULL);
  char *out = NULL;
  int status = 0;
  g_assert_true(g_spawn_sync(folder, (char *[]){"sh", "-c", line, NULL}, NULL, G_SPAWN_SEARCH_PATH,
                             NULL, NULL, &out, NULL, &status, NULL));
  g_assert_cmpint(status, ==, 0);
  return out;
}

static void succeed(const char *arguments) {
  g_auto(CasCommandResult) result = cas_command_run(arguments);
  g_assert_cmpstr(result.status == 0 ? "" : result.err, ==, "");
}

/* NULL, and the test is skipped, without Poppler. Pages end in a form feed. */
static char *pdf_text(const char *name) {
  g_autofree char *program = g_find_program_in_path("pdftotext");
  g_autofree char *script = g_strdup_printf("pdftotext -layout %s -", name);
  if (!program)
    g_test_skip("pdftotext is not installed, so the PDF was not read back");
  return program ? shell_output(script) : NULL;
}

static int count(const char *text, const char *part) {
  g_auto(GStrv) pieces = g_strsplit(text, part, -1);
  return (int)g_strv_length(pieces) - 1;
}

static char *match(const char *text, const char *pattern) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_DOTALL, 0, NULL);
  g_autoptr(GMatchInfo) found = NULL;
  g_assert_true(g_regex_match(regex, text, 0, &found));
  return g_match_info_fetch(found, 1);
}

static void write_hostile_data(void) {
  g_autoptr(GString) rows = g_string_new("<img src=x>,a_b%,</title>\n");
  for (int i = 0; i < 60; i++)
    g_string_append_printf(rows, "%d,%d,%s\n", i, i * i % 11, i + i % 9 > 33 ? "<script>" : "=1+1");
  g_free(cas_test_write(FILE_NAME, rows->str));
}

static void assert_is_safe(const char *html) {
  static const char *const never[] = {"<script", "<img", "<b>b", "<text", "http:", "https:"};
  for (gsize i = 0; i < G_N_ELEMENTS(never); i++)
    g_assert_cmpstr(strstr(html, never[i]) ? never[i] : "", ==, "");
  g_assert_cmpint(count(html, "</title>"), ==, 1);
  cas_assert_contains(html, "&lt;script&gt;=1+1 a_b%");

  g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_auto(GStrv) pieces = g_strsplit(html, " id=\"", -1);
  for (char **piece = pieces + 1; *piece; piece++)
    g_assert_true(g_hash_table_add(ids, g_strndup(*piece, strcspn(*piece, "\""))));
  g_assert_cmpuint(g_hash_table_size(ids), >, 10);
}

/* The command as it is copied off the page. */
static char *repeat_from_pdf(const char *text) {
  g_autofree char *command = match(text, "(cascade-lab-cli (?:\\\\\n|[^\n])*)");
  return shell_output(command);
}

static void test_study(void) {
  write_hostile_data();
  g_free(cas_test_write("theirs.csv", "trial,error\n1,25\n2,50\n"));
  g_auto(CasCommandResult) first = cas_command_run(
      "compare '" FILE_NAME "' --algorithms cascor:max-hidden=2,linear --runs 2 -o study");
  succeed("import study theirs.csv --name '<b>b</b>'");
  succeed("report study -o study.html");
  succeed("report study -o study.pdf");
  g_autofree char *html = read_file("study.html");
  assert_is_safe(html);
  const char *const in_order[] = {"has the lowest mean test error",
                                  "<svg",
                                  "SHA-256",
                                  "seeds 1 to 2",
                                  "<td>&lt;b&gt;b&lt;/b&gt;</td>",
                                  "Decision surfaces",
                                  "What is and is not significant",
                                  "max-hidden=2, ",
                                  "cascade-lab-cli compare",
                                  "Holm, S. (1979)"};
  const char *rest = html;
  for (gsize i = 0; i < G_N_ELEMENTS(in_order); i++) {
    rest = strstr(rest, in_order[i]);
    g_assert_cmpstr(rest ? "" : in_order[i], ==, "");
  }
  g_assert_null(strstr(html, "Yao, X."));

  g_autofree char *text = pdf_text("study.pdf");
  if (!text)
    return;
  cas_assert_contains(text, "<script>=1+1 a_b% $(touch x)");
  cas_assert_contains(text, "<b>b</b>");
  g_autofree char *last = g_strdup_printf("Page %d of %d", count(text, "\f"), count(text, "\f"));
  cas_assert_contains(text, last);
  g_assert_null(strstr(text, "-o study"));
  g_autofree char *again = repeat_from_pdf(text);
  g_assert_cmpstr(again, ==, first.out);
}

static void test_single_runs_claim_no_test(void) {
  succeed("compare sample:iris --algorithms cascor:max-hidden=1,linear --runs 1 -o once");
  succeed("report once -o once.html");
  g_autofree char *html = read_file("once.html");
  cas_assert_contains(html, "in a single run");
  cas_assert_contains(html, "Nothing is tested");
  cas_assert_contains(html, "The inputs are ");
  static const char *const never[] = {"t-test", "Holm", "lowest mean", "every seed", ">Max<"};
  for (gsize i = 0; i < G_N_ELEMENTS(never); i++)
    g_assert_cmpstr(strstr(html, never[i]) ? never[i] : "", ==, "");
}

static void test_model_card(void) {
  write_hostile_data();
  g_auto(CasCommandResult) first = cas_command_run(
      "train '" FILE_NAME
      "' --algorithm cascor --set max-hidden=2 --threshold f1 --seed 5 -o run.cascade");
  succeed("report run.cascade -o card.html");
  succeed("report run.cascade -o card.pdf");
  g_autofree char *html = read_file("card.html");
  assert_is_safe(html);
  cas_assert_contains(html, "Permutation importance");
  cas_assert_contains(html, "for the best F1");
  g_auto(CasCommandResult) refused = cas_command_run("report run.cascade -o folder");
  cas_assert_contains(refused.err, "FILE.html");

  g_autofree char *text = pdf_text("card.pdf");
  if (!text)
    return;
  g_assert_cmpint(count(text, "\f"), ==, 1);
  cas_assert_contains(text, "Limits of use");
  g_autofree char *again = repeat_from_pdf(text);
  g_assert_cmpstr(strstr(again, "Training"), ==, strstr(first.out, "Training"));
}

static void test_old_files(void) {
  succeed("report '" OLD_STUDY "' -o old.html");
  g_autofree char *html = read_file("old.html");
  g_autoptr(JsonNode) json = cas_command_json("report '" OLD_STUDY "' --json");
  g_autofree char *mean =
      g_strdup_printf(">%.2f<", cas_json_number_at(json, "$.results[0].test_error_percent.mean"));
  cas_assert_contains(html, mean);
  cas_assert_contains(html, "With Cascade Lab 0.1.0");
  succeed("report '" CAS_SOURCE_DIR "/tests/files/v1-encoder-wine.cascade' -o old.html");
  g_autofree char *card = read_file("old.html");
  cas_assert_contains(card, "Kramer");
}

static void test_sweep(void) {
  succeed("report '" CAS_SOURCE_DIR "/tests/files/v2-sweep' -o sweep.html");
  g_autofree char *html = read_file("sweep.html");
  cas_assert_contains(html, "the validation rows choose");
  cas_assert_contains(html, "cascade-lab-cli train");
  g_assert_cmpint(count(html, "<td>chosen</td>"), ==, 1);
  /* Its heading, the winner and the baseline. */
  g_autofree char *test_errors = match(html, "<table aria-label=\"Table 1. Test(.*?)</table>");
  g_assert_cmpint(count(test_errors, "<tr"), ==, 3);
}

static void test_costs_no_file(void) {
  g_autofree char *path = cas_test_write("essay.pdf", "%PDF-1.4 of my own");
  g_auto(CasCommandResult) refused = cas_command_run("report '" OLD_STUDY "' -o essay.pdf");
  g_assert_cmpint(refused.status, ==, 1);
  cas_assert_contains(refused.err, "essay.pdf");

  g_autoptr(CasStudy) study = cas_study_open(OLD_STUDY, NULL);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  g_cancellable_cancel(cancellable);
  g_assert_false(cas_report_write_study(study, path, FALSE, cancellable, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_autofree char *essay = read_file("essay.pdf");
  g_assert_cmpstr(essay, ==, "%PDF-1.4 of my own");
  g_assert_true(cas_report_write_study(study, path, TRUE, NULL, NULL));
  g_assert_true(cas_is_report_file(path));
}

static char *text_of_pdf(const CasDocument *document) {
  g_autoptr(GBytes) bytes = cas_document_to_pdf(document, NULL, NULL);
  g_autofree char *path = cas_test_path("made.pdf");
  g_assert_true(g_file_set_contents(path, g_bytes_get_data(bytes, NULL),
                                    (gssize)g_bytes_get_size(bytes), NULL));
  return pdf_text("made.pdf");
}

static CasDocument *document_of_table(int n_rows) {
  CasDocument *document = cas_document_new("Title", "", FALSE);
  CasTextTable *table = cas_text_table_new("Wide");
  for (int column = 0; column < 12; column++)
    cas_text_table_add(table, column == 11 ? "Last" : "Heading");
  cas_text_table_end_header(table);
  for (int i = 0; i < 12 * n_rows; i++)
    if (i % 12 == 0)
      cas_text_table_add(table, "a long name that has no room in its column without wrapping");
    else
      cas_text_table_add_number(table, 10000 + i, 0);
  cas_document_take_table(document, table);
  return document;
}

static void test_tables_fit_and_continue(void) {
  g_autoptr(CasDocument) document = document_of_table(70);
  g_autofree char *text = text_of_pdf(document);
  if (!text)
    return;
  g_assert_cmpint(count(text, "\f"), >, 1);
  g_assert_cmpint(count(text, "Last"), ==, count(text, "\f"));
  for (int row = 0; row < 70; row++) {
    g_autofree char *number = g_strdup_printf("%d", 10011 + 12 * row);
    g_assert_cmpint(count(text, number), ==, 1);
  }
  g_autoptr(CasDocument) card = document_of_table(45);
  card->is_one_page = TRUE;
  g_autofree char *shrunk = text_of_pdf(card);
  g_assert_cmpint(count(shrunk, "\f"), ==, 1);
  cas_assert_contains(shrunk, "10539");
}

static void test_long_commands(void) {
  g_autofree char *filler = g_strnfill(150, 'x');
  g_autofree char *word = g_strconcat("it's ", filler, " $HOME é", filler, NULL);
  g_autoptr(GString) command = g_string_new("printf %s --output=a -o b");
  cas_command_append(command, word);
  g_autofree char *printable = cas_printable_command(command->str, FALSE);
  g_auto(GStrv) lines = g_strsplit(printable, "\n", -1);
  for (char **line = lines; *line; line++)
    g_assert_cmpint(cas_text_columns(*line), <=, 84);
  g_autofree char *printed = shell_output(printable);
  g_assert_cmpstr(printed, ==, word);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/documents/study", test_study);
  g_test_add_func("/documents/single-runs", test_single_runs_claim_no_test);
  g_test_add_func("/documents/model-card", test_model_card);
  g_test_add_func("/documents/old-files", test_old_files);
  g_test_add_func("/documents/sweep", test_sweep);
  g_test_add_func("/documents/costs-no-file", test_costs_no_file);
  g_test_add_func("/documents/tables-fit-and-continue", test_tables_fit_and_continue);
  g_test_add_func("/documents/long-commands", test_long_commands);
  return g_test_run();
}
