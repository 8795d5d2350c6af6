#include "data/cell.h"
#include "tests/data/tables.h"

#define CLEAN "size,colour,kind\n1.5,red,a\n-2,green,b\n1234.25,red,a\n,green,b\n"
#define CLEAN_DUMP "size:1.5|-2|1234.25|?; colour:red|green|red|green; kind:a|b|a|b; "
#define DT_HEADER                                                                                  \
  "bool_in=0\nreal_in=2\nbool_out=2\nreal_out=0\ntraining_examples=2\nvalidation_examples="        \
  "1\ntest_examples=1\n"

static void assert_reads(const char *text, CasReadOptions options, const char *expected) {
  g_autofree char *result = cas_test_read_text("table.csv", text, options);
  g_assert_cmpstr(result, ==, expected);
}

static void test_forms(void) {
  static const char *const forms[] = {
      CLEAN,
      "\ufeffsize,colour,kind\r\n1.5,red,a\r\n-2,green,b\r\n1234.25,red,a\r\nNA,green,b",
      "size,colour,kind\r1.5,red,a\r-2,green,b\r1234.25,red,a\r?,green,b\r",
      "size;colour;kind\n1,5;red;a\n-2;green;b\n1.234,25;red;a\n;green;b\n",
      "sep=|\nsize|colour|kind\n1.5|red|a\n-2|green|b\n1234.25|red|a\nnan|green|b\n",
      "size\tcolour\tkind\n1.5\tred\ta\n\u22122\tgreen\tb\n1 234.25\tred\ta\n\tgreen\tb\n",
      "size  colour kind\n 1.5  red    a\n-2    green  b\n1234.25 red a\nNA    green  b \n",
      "size, colour, kind\n1.5, red\u00a0, a\n-2, green, b\n1.23425e3, red, a\n , green, b\n",
      "\"size\",\"colour\",\"kind\"\n\"1.5\",red,a\n-2,green,b\n\"1,234.25\",red,a\n\"\",green,b\n",
      "My survey\n\n# exported\n" CLEAN "\nSource: field notes\n",
      "My survey,,\n,,\n" CLEAN ",,\nSource: field notes,,\n",
      "size,colour,kind,,\n1.5,red,a,,\n\n-2,green,b,,\n,,,,\n1234.25,red,a,,\n,green,b,,\n",
      "size,colour,kind\n1.5,red,a,\n-2,green,b,\n1234.25,red,a,\n,green,b,\n",
      "\"sep=;\"\r\nsize;colour;kind\r\n1,5;red;a\r\n-2;green;b\r\n1234,25;red;a\r\n;green;b\r\n",
      "size \tcolour kind\n1.5\t red a\n-2 green\tb\n1234.25 red a\n\"\" green b\n",
      "# units: cm, none, none\n# " CLEAN,
      "size,colour,kind\n(cm),,\n1.5,red,a\n-2,green,b\n1234.25,red,a\n,green,b\n",
      "size,colour,kind\n1.5,red,a\n# checked, \"twice\n-2,green,b\n1234.25,red,a\n,green,b\n",
      "size,colour,kind\n1.5,red,a\n-2,green,b\nsize,colour,kind\n1234.25,red,a\n,green,b\n",
      ",,size,colour,kind\n,,1.5,red,a\n,,-2,green,b\n,,1234.25,red,a\n,,,green,b\n,,,the end,\n",
      "Results, spring, final\n\n" CLEAN "Notes on it: this, that, and more\n",
      "Station,12,\nYear,2024,\n,,\n" CLEAN,
      "Body,Body,Label\n" CLEAN,
      "# size colour kind\n1.5 red a\n-2 green b\n1234.25 red a\nnan green b\n",
      "size,colour,kind\ncm,,\n1.5,red,a\n-2,green,b\n1234.25,red,a\n,green,b\n",
      "some,wordy,\n" CLEAN "Total,4,4\n",
  };
  for (gsize i = 0; i < G_N_ELEMENTS(forms); i++)
    assert_reads(forms[i], (CasReadOptions){0}, CLEAN_DUMP);
}

static void test_labels_fold(void) {
  assert_reads("x,k\n1,Caf\u00e9\n2,cafe\u0301\n3,Caf\u00e9\n4,a  b\n5,A b\n", (CasReadOptions){0},
               "x:1|2|3|4|5; k:Caf\u00e9|Caf\u00e9|Caf\u00e9|A b|A b; ");
}

static void test_headers(void) {
  CasReadOptions guess = {0};
  assert_reads("1,2,a\n3,4,b\n", guess, "column 1:1|3; column 2:2|4; column 3:a|b; ");
  assert_reads("x,x,\n1,2,3\n4,5,6\n", guess, "x:1|4; x (2):2|5; column 3:3|6; ");
  assert_reads("x,y\n\"p\",1,2\n\"q\",3,4\n", guess, "column 1:p|q; x:1|3; y:2|4; ");
  assert_reads("x,y\ncm,kg\n1,2\n3,4\n5,6\n", guess, "x:1|3|5; y:2|4|6; ");
  assert_reads("x,y,z\n,kg,\n1,2,7\n3,4,8\n5,6,7\n", guess, "x:1|3|5; y:2|4|6; z:7|8|7; ");
  assert_reads("1  2\t7\n3  4\t8\n", guess, "column 1:1|3; column 2:2|4; column 3:7|8; ");
  assert_reads("0,1,2\n5,3,4\n7,1,1\n", guess, "0:5|7; 1:3|1; 2:4|1; ");
  assert_reads("\"a, \"\"b\"\"\nc\",y\n1,2\n3,4\n", guess, "a, \"b\" c:1|3; y:2|4; ");
  assert_reads("pipe,n\n12\" wide,1\n3\" wide,2\n", guess, "pipe:12\" wide|3\" wide; n:1|2; ");
  assert_reads("7,9\n1,2\n", (CasReadOptions){.header = CAS_HEADER_YES}, "7:1; 9:2; ");
}

static void test_options(void) {
  const char *ambiguous = "x;y\n1,234;1\n5;2\n";
  assert_reads(ambiguous, (CasReadOptions){.decimal_mark = ','}, "x:1.234|5; y:1|2; ");
  assert_reads(ambiguous, (CasReadOptions){.decimal_mark = '.'}, "x:1234|5; y:1|2; ");
  assert_reads("x,y\n-200.0,none\n1,2\n3,4\n",
               (CasReadOptions){.missing = (const char *[]){"-200", "NONE", NULL}},
               "x:?|1|3; y:?|2|4; ");
  assert_reads("x,gr\xf6\xdf\n1,2\n", (CasReadOptions){.encoding = "windows-1252"},
               "x:1; größ:2; ");
}

static void test_types(void) {
  const char *text = "n,code,day,cost\n1,10,2024-01-02,$5\n2,9,2024-01-03,\"$1,200.5\"\nabout "
                     "3,10,2024-01-03 12:00,$7\n4,9,,$8\n";
  CasReadOptions options = {.typed = {[CAS_COLUMN_NUMBER] = (const char *[]){"n", "3-4", NULL},
                                      [CAS_COLUMN_CATEGORY] = (const char *[]){"cod*", NULL}}};
  assert_reads(text, options,
               "n:1|2|?|4; code:10|9|10|9; day:19724|19725|19725.5|?; cost:5|1200.5|7|8; ");
  g_autofree char *path = cas_test_write("a.csv", text);
  g_autoptr(CasTable) typed = cas_table_load(path, &options, NULL, NULL);
  g_assert_null(cas_table_column(typed, 0)->problem);
  g_assert_cmpstr(cas_table_column(typed, 1)->categories->pdata[0], ==, "9");
  g_autoptr(CasTable) guessed = cas_table_load(path, &(CasReadOptions){0}, NULL, NULL);
  g_assert_cmpint(cas_table_column(guessed, 0)->type, ==, CAS_COLUMN_NUMBER);
  cas_assert_contains(cas_table_column(guessed, 0)->problem, "Line 4, column 1");
  assert_reads(text, (CasReadOptions){.typed[CAS_COLUMN_CATEGORY] = (const char *[]){"1", NULL}},
               "n:1|2|about 3|4; code:10|9|10|9; day:2024-01-02|2024-01-03|2024-01-03 12:00:00|?; "
               "cost:5|1200.5|7|8; ");
}

static void test_separate_files(void) {
  g_autofree char *test =
      cas_test_write("test.csv", "KIND;extra;size;colour\nB;0;7,5;blue\nc;0;8;Red\n");
  g_autofree char *bare = cas_test_write("bare.csv", "5,red,a\n6,red,b\n");
  g_autofree char *lacking = cas_test_write("lacking.csv", "size,colour\n1,red\n");
  assert_reads(CLEAN, (CasReadOptions){.part_files = {NULL, bare, test}},
               "size:1.5|-2|1234.25|?|5|6|7.5|8; colour:red|green|red|green|red|red|blue|red; "
               "kind:a|b|a|b|a|b|b|c; ");
  assert_reads(CLEAN, (CasReadOptions){.part_files[CAS_TEST] = lacking},
               "lacking.csv: It lacks the training file’s column “kind”.");
}

/* Lines and their ends fall across the reader's blocks, and columns pass from doubles to floats. */
static void test_long_file(void) {
  enum { N_ROWS = 90000 };
  g_autoptr(GString) text = g_string_new("small,stamp,late,größe\r\n");
  for (int row = 0; row < N_ROWS; row++)
    g_string_append_printf(text, "%d.1,%d,%d,ü%d\r\n", row % 100, 1700000001 + row,
                           row == N_ROWS - 1 ? 16777217 : 0, row % 3);
  g_autofree char *path = cas_test_write("a.csv", text->str);
  g_autoptr(CasTable) table = cas_table_load(path, &(CasReadOptions){0}, NULL, NULL);
  g_assert_cmpint(table->n_rows, ==, N_ROWS);
  g_assert_true(cas_table_column(table, 0)->is_narrow);
  for (int row = 0; row < N_ROWS; row++) {
    g_assert_cmpfloat(cas_column_value(cas_table_column(table, 0), row), ==,
                      (float)(row % 100 + 0.1));
    g_assert_cmpfloat(cas_column_value(cas_table_column(table, 1), row), ==, 1700000001 + row);
    g_assert_cmpfloat(cas_column_value(cas_table_column(table, 3), row), ==, row % 3);
  }
  g_assert_cmpfloat(cas_column_value(cas_table_column(table, 2), N_ROWS - 1), ==, 16777217);

  g_autofree char *spoilt = g_strconcat(text->str, "1,2,3,\x81\r\n", NULL);
  assert_reads(spoilt, (CasReadOptions){0},
               "table.csv: Line 90002 is not UTF-8 text, from character 7 on. Save the file as "
               "“CSV UTF-8”, or choose its encoding (--encoding), such as windows-1252 or utf-16.");
  g_autofree char *message =
      cas_test_read_text("a.csv", spoilt, (CasReadOptions){.encoding = "windows-1252"});
  cas_assert_contains(message, "Line 90002 is not windows-1252 text");

  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  CasReadOptions options = {.progress = cas_test_cancel, .progress_data = cancellable};
  g_assert_null(cas_table_load(path, &options, cancellable, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void test_numbers_match_strtod(void) {
  static const char *const formats[] = {"%.0f", "%.6f", "%.9g", "%.14e", "%.17g", "%.18e"};
  CasRandom random = cas_random_new(2, CAS_STREAM_SAMPLE);
  for (int trial = 0; trial < 30000; trial++) {
    char text[64];
    int format = trial % (int)G_N_ELEMENTS(formats);
    double value = (cas_random_unit(&random) - 0.5) * pow(10, cas_random_below(&random, 40) - 30);
    g_ascii_formatd(text, sizeof text, formats[format], value);
    double expected = g_ascii_strtod(text, NULL);
    g_assert_true(cas_cell_number(text, '.', &value));
    g_assert_cmpfloat(fabs(value - expected), <=,
                      format < 4 && fabs(value) < 1e9 ? 0 : fabs(expected) * 0x1p-51);
  }
}

static void test_proben1(void) {
  g_autofree char *result = cas_test_read_text(
      "T.DT", DT_HEADER "0.5 1 1 0\r\n\n2\t3 0 1\n4 5 0 0\n6 7 0.1 0.9 ", (CasReadOptions){0});
  g_assert_cmpstr(result, ==, "x1:0.5|2|4|6; x2:1|3|5|7; class:1|2|?|2; ");
  /* One graded output is an amount, whatever the header calls it. */
  g_autofree char *graded =
      cas_test_read_text("g.dt",
                         "bool_in=0\nreal_in=1\nbool_out=1\nreal_out=0\ntraining_examples="
                         "2\nvalidation_examples=1\ntest_examples=1\n"
                         "1 0.1\n2 0.3\n3 0.5\n4 0.9\n",
                         (CasReadOptions){0});
  cas_assert_contains(graded, ":0.1|0.3|0.5|0.9; ");
}

static void test_bad_files(void) {
  static const struct {
    const char *name, *text, *message;
  } files[] = {
      {"a.csv", "", "a.csv: The file is empty"},
      {"a.csv", "\n \n", "empty"},
      {"a.csv", "x,y\n", "no rows of data"},
      {"a.csv", "x,y,z\n1,2,3\n4,5,6\n7,8", "Line 4 has 2 cells where the table has 3"},
      {"a.csv", "x,y\n1,2\n3,4,5\n6,7\n", "Line 3 has 3 cells"},
      {"a.csv", "x,y\n1,2\n3,\"4\n5,6\n", "Line 3, column 2: a quote is opened"},
      {"a.csv", "x,y\n1,2\n3,\"4\"5\n", "Line 3, column 2: a quote mark"},
      {"a.csv", "x,y\n1,2\n3,\xff\n", "Line 3 is not UTF-8"},
      {"a.dt", "bool_in=0\nreal_in=2\n", "ends before its “bool_out=”"},
      {"a.dt", "bool_in=0\nreal_in=-2\n", "Line 2: real_in must be a whole number"},
      {"a.dt", "1 2 3\n", "Line 1 should start with “bool_in=”"},
      {"a.dt", DT_HEADER "1 2 1 0\n", "truncated: it has 1 rows, and its header declares 4"},
      {"a.dt", DT_HEADER "1 2 1 0\n1 2 1", "Line 9 has 3 values"},
      {"a.dt", DT_HEADER "1 nan 1 0\n", "Line 8, column 2: “nan” is not a number"},
      {"a.dt", DT_HEADER "1 2 1 1\n", "Line 8 sets more than one class"},
      {"a.dt", DT_HEADER "1 2 1 0\n1 2 1 0\n1 2 1 0\n1 2 1 0\n1 2 1 0\n",
       "Line 12: there are more rows"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autofree char *message =
        cas_test_read_text(files[i].name, files[i].text, (CasReadOptions){0});
    cas_assert_contains(message, files[i].message);
  }
}

static void test_limits(void) {
  g_autofree char *commas = g_strnfill(CAS_MAX_COLUMNS, ',');
  g_autofree char *letters = g_strnfill(CAS_MAX_CELL_BYTES + 1, 'a');
  for (int i = 0; i < 2; i++) {
    g_autofree char *text = g_strconcat("x,y\n1,2\n3,", i ? commas : letters, "\n", NULL);
    g_autofree char *message = cas_test_read_text("a.csv", text, (CasReadOptions){0});
    cas_assert_contains(message, "Line 3 is past the limit");
  }
}

static void test_random_tables_round_trip(void) {
  static const char *const words[] = {"plain", "with, comma", "semi;colon", "say \"hi\"", "ünï"};
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int trial = 0; trial < 200; trial++) {
    char separator = ",;\t|"[cas_random_below(&random, 4)];
    char mark = ".,"[cas_random_below(&random, 2)];
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) numbers = g_string_new("n");
    g_autoptr(GString) labels = g_string_new("; w");
    g_string_printf(text, "n%cw\n", separator);
    for (int row = 0, n_rows = 3 + cas_random_below(&random, 30); row < n_rows; row++) {
      g_autofree char *number = g_strdup_printf("%d.%d", cas_random_below(&random, 4000) - 2000,
                                                1 + cas_random_below(&random, 9));
      g_autoptr(GString) word = g_string_new(words[cas_random_below(&random, G_N_ELEMENTS(words))]);
      g_string_append_printf(numbers, "%c%s", row ? '|' : ':', number);
      g_string_append_printf(labels, "%c%s", row ? '|' : ':', word->str);
      g_string_replace(word, "\"", "\"\"", 0);
      g_string_append_printf(text, mark == separator ? "\"%s\"%c\"%s\"\n" : "%s%c\"%s\"\n",
                             g_strdelimit(number, ".", mark), separator, word->str);
    }
    g_autofree char *expected = g_strconcat(numbers->str, labels->str, "; ", NULL);
    assert_reads(text->str, (CasReadOptions){0}, expected);
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/readers/forms", test_forms);
  g_test_add_func("/readers/labels-fold", test_labels_fold);
  g_test_add_func("/readers/headers", test_headers);
  g_test_add_func("/readers/options", test_options);
  g_test_add_func("/readers/types", test_types);
  g_test_add_func("/readers/separate-files", test_separate_files);
  g_test_add_func("/readers/long-file", test_long_file);
  g_test_add_func("/readers/numbers-match-strtod", test_numbers_match_strtod);
  g_test_add_func("/readers/proben1", test_proben1);
  g_test_add_func("/readers/bad-files", test_bad_files);
  g_test_add_func("/readers/limits", test_limits);
  g_test_add_func("/readers/round-trip", test_random_tables_round_trip);
  return g_test_run();
}
