/* ARFF, LIBSVM and FANN. */
#include "data/index-base.h"
#include "tests/data/tables.h"

#define ARFF "% note\n@RELATION r\n@attribute 'a b' REAL\n@attribute\tk{ no, 'y, \\'s'}\n@Data\n"

#define NOMINAL(type)                                                                              \
  "@relation r\n@attribute x real\n@attribute k " type "\n@attribute y real\n@data\n"

static void test_files(void) {
  static const char *const files[][3] = {
      {"a.arff", ARFF "1.5, no % note\n\n?,\"y, 's\"\n2\t?, {3}\n", "a b:1.5|?|2; k:no|y, 's|?; "},
      {"a.txt", ARFF "{}\n{0 2, 1 'y, \\'s'}\n{1 NO}\n", "a b:0|2|0; k:no|y, 's|no; "},
      {"a.arff",
       "@relation r\n@attribute s string\n@attribute d date 'yyyy'\n@data\n'?',1999\n?,2004\n",
       "s:?|?; d:1999-01-01|2004-01-01; "},
      {"a.arff", ARFF "1,maybe\n", "Line 6, column 2: “maybe” is not a declared value of “k”"},
      {"a.arff", NOMINAL("{red green 'a, b'}") "1 red 2\n3 'a, b' 4\n5,green,6\n",
       "k:red|a, b|green; "},
      {"a.arff", NOMINAL("{very good, bad}") "1,very good,2\n3 bad 4\n", "k:very good|bad; "},
      {"a.arff", NOMINAL("string") "1 Aa 2\n3, a a, 4\n5,aa,6\n", "k:Aa|a a|aa; y:2|4|6; "},
      {"a.arff", NOMINAL("{1.1,1.10,02,NA}") "1,1.10,2\n3,02,4\n5,NA,6\n", "k:1.10|02|NA; "},
      {"a.arff", NOMINAL("{AA,Aa}") "1,Aa,2\n3,AA,4\n", "k:Aa|AA; "},
      {"a.arff", NOMINAL("{AA,Aa}") "1,aa,2\n", "“aa” is not a declared value"},
      {"a.arff", NOMINAL("date 'dd/MM/yyyy'") "1,31/02/2024,2\n", "declared form “dd/MM/yyyy”"},
      {"a.arff", ARFF "one,no\n", "Line 6, column 1: “one” is not a number"},
      {"a.arff", ARFF "1\n", "Line 6 has 1 values"},
      {"a.arff", ARFF "1,no,3\n", "Line 6 has more values"},
      {"a.arff", ARFF "{2 1}\n", "indices from 0 to 1"},
      {"a.arff", ARFF "{0 1\n", "closing"},
      {"a.arff", ARFF "1,'no\n", "never closed"},
      {"a.arff", "@relation r\n@attribute bag relational\n", "“bag” is a relational attribute"},
      {"a.arff", "@relation r\n@attribute a real\n", "ends before its @data"},
      {"a", "+1 1:0.5 3:2 # note\n-1\n1 qid:3 2:7 \n",
       "label:1|-1|1; x1:0.5|0|0; x2:0|0|7; x3:2|0|0; "},
      {"a.txt", "# note\n1 0:4 1:5\n2 1:6\n", "label:1|2; x0:4|0; x1:5|6; "},
      {"a.txt", "1 12:30\n2 13:45\n", "column 1:1|2; "},
      {"a.svm", "1,2 1:1\n", "several labels"},
      {"a.svm", "1 1:1 1:2\n", "feature 1 twice"},
      {"a.svm", "1 1:1 oops\n", "Line 1, column 3 should be index:value"},
      {"a.svm", "1 2000000000:1\n", "past the limit"},
      {"a.data", "2 2 1\n1 2\n0.5\n3 4\n1\n", "x1:1|3; x2:2|4; y1:0.5|1; "},
      {"a.train", "2 1 2\n5\n0 1\n6\n1 0\n", "x1:5|6; class:1|0; "},
      {"a.txt", "5 2 1\n1 2 3\n4 5 6\n", "column 1:5|1|4; "},
      {"a.train", "3 2 1\n1 2\n0\n", "truncated"},
      {"a.train", "2 2 1\n1 2\n0\n3\n1\n", "Line 4 has 1 values"},
      {"a.train", "1 2 1\n1 2\n0\n3 4\n", "more rows"},
      {"a.train", "2 3 1\n1 2\n3\n9\n4 5\n6\n8\n", "x1:1|4; x2:2|5; x3:3|6; y1:9|8; "},
      {"a.train", "2 3 1\n1 2 3 9 4\n5 6 8\n", "x1:1|4; x2:2|5; x3:3|6; y1:9|8; "},
      {"a.train", "2 5 1\n1 2 3\n4 5 9\n1 2 3\n4 5 8\n", "x5:5|5; y1:9|8; "},
      {"a.train", "3 3 1\n1 2\n3\n9\n4 5\n6\n8\n", "truncated: it has 2 rows"},
      {"a.train", "2 1 1\n1,500\n0\n-2,25\n1\n", "x1:1.5|-2.25; "},
      {"a.train", "2 1 1\n1.5\n0\n2,250\n1\n",
       "Line 4, column 1: “2,250” has another decimal mark"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autofree char *result = cas_test_read_text(files[i][0], files[i][1], (CasReadOptions){0});
    cas_assert_contains(result, files[i][2]);
  }
}

static void test_arff_dates(void) {
  static const struct {
    const char *pattern, *text;
    double value;
  } dates[] = {
      {"", "1970-01-03T06:00:00", 2.25},
      {"", "'1970-01-03'", 2},
      {"'MM/dd/yyyy'", "02/01/1970", 31},
      {"dd/MM/yyyy", "02/01/1970", 1},
      {"yyyy-mm-dd", "1970-02-01", 31},
      {"yyyyMMddHHmm", "200001011800", 10957.75},
      {"'d MMM yy, h a'", "'2 January 00, 6 PM'", 10958.75},
      {"\"yyyy-MM-dd'T'HH:mm:ss.SSSZ\"", "1970-01-02T12:00:00.000+0600", 1.25},
      {"yyyy-D", "1971-32", 396},
      {"HH:mm", "01:30", 5400},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(dates); i++) {
    g_autofree char *text =
        g_strdup_printf(NOMINAL("date %s") "1,%s,2\n3,?,4\n", dates[i].pattern, dates[i].text);
    g_autofree char *path = cas_test_write("a.arff", text);
    g_autoptr(GError) error = NULL;
    g_autoptr(CasTable) table = cas_table_load(path, &(CasReadOptions){0}, NULL, &error);
    g_assert_no_error(error);
    const CasColumn *column = cas_table_column(table, 1);
    g_assert_cmpint(column->type, ==,
                    *dates[i].pattern == 'H' ? CAS_COLUMN_NUMBER : CAS_COLUMN_DATE);
    g_assert_cmpfloat(cas_column_value(column, 0), ==, dates[i].value);
    g_assert_cmpint(column->missing, ==, 1);
  }
}

static void test_chosen_decimal_mark(void) {
  g_autofree char *libsvm =
      cas_test_read_text("a.svm", "0,5 1:2,5\n", (CasReadOptions){.decimal_mark = ','});
  g_assert_cmpstr(libsvm, ==, "label:0.5; x1:2.5; ");
  g_autofree char *fann =
      cas_test_read_text("a.fann", "1 1 1\n2,5\n1\n", (CasReadOptions){.decimal_mark = '.'});
  cas_assert_contains(fann, "another decimal mark");
}

static void test_index_zero(void) {
  g_autofree char *with = cas_test_write("a.svm", "1 0:4 1:5 2:6\n");
  g_autofree char *without = cas_test_write("b.svm", "2 1:7 2:8\n");
  g_autofree char *first = cas_test_read(with, (CasReadOptions){.part_files[CAS_TEST] = without});
  g_assert_cmpstr(first, ==, "label:1|2; x0:4|0; x1:5|7; x2:6|8; ");
  g_autofree char *second = cas_test_read(without, (CasReadOptions){.part_files[CAS_TEST] = with});
  g_assert_cmpstr(second, ==, "label:2|1; x1:7|5; x2:8|6; ");
}

static void test_other_index_base(void) {
  static const char *const files[][3] = {
      {"x0 x1 x2", "1 1:5 3:6\n", "numbered 1 to 3, and the training file’s 0 to 2"},
      {"x0 x1 x2", "1 1:5 3:6 0:0\n", NULL},
      {"x0 x1 x2", "1 1:5 2:6\n", NULL},
      {"x1 x2 x3", "1 0:5 2:6\n", "add “3:0”"},
      {"x1 x2 x3", "1 0:5 2:6 3:0\n", NULL},
      {"x1 x2 x3", "1 4:6\n", NULL},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
    g_auto(GStrv) list = g_strsplit(files[i][0], " ", -1);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (char **name = list; *name; name++)
      g_ptr_array_add(names, *name);
    g_autofree char *path = cas_test_write("a.svm", files[i][1]);
    g_autoptr(CasTable) table = cas_table_load(path, &(CasReadOptions){0}, NULL, NULL);
    g_autoptr(GError) error = NULL;
    g_assert_cmpint(cas_check_index_base(table, names, &error), ==, files[i][2] == NULL);
    if (files[i][2])
      cas_assert_contains(error->message, files[i][2]);
  }
}

static void test_sparse_test_file(void) {
  g_autofree char *test = cas_test_write("a.t", "2 1:7\n");
  g_autofree char *result =
      cas_test_read_text("a", "1 1:1 2:2\n2 2:3\n", (CasReadOptions){.part_files[CAS_TEST] = test});
  g_assert_cmpstr(result, ==, "label:1|2|2; x1:1|0|7; x2:2|3|0; ");
}

enum { DENSE, SPARSE, LIBSVM, FANN, N_FORMATS, WIDTH = 4, MAX_ROWS = 12 };

static void write_row(GString *text, int format, const int *values) {
  static const char *const ends[] = {"%d\n", "4 %d}\n", "\n", "\n%d\n"};
  if (format == LIBSVM)
    g_string_append_printf(text, "%d", values[WIDTH]);
  g_string_append(text, format == SPARSE ? "{" : "");
  for (int c = 0; c < WIDTH; c++)
    if (format == DENSE || format == FANN)
      g_string_append_printf(text, "%de-2%c", values[c], format == DENSE ? ',' : ' ');
    else if (values[c] != 0)
      g_string_append_printf(text, format == SPARSE ? "%d %de-2," : " %d:%de-2",
                             c + (format == LIBSVM), values[c]);
  g_string_append_printf(text, ends[format], values[WIDTH]);
}

static void test_random_tables_round_trip(void) {
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int trial = 0; trial < 100; trial++) {
    int format = trial % N_FORMATS;
    int n_rows = 1 + cas_random_below(&random, MAX_ROWS);
    int values[MAX_ROWS][WIDTH + 1] = {0};
    g_autoptr(GString) text = g_string_new(format <= SPARSE ? "@relation r\n" : "");
    for (int c = 0; format <= SPARSE && c <= WIDTH; c++)
      g_string_append_printf(text, "@attribute a%d real\n%s", c, c == WIDTH ? "@data\n" : "");
    if (format == FANN)
      g_string_printf(text, "%d %d 1\n", n_rows, WIDTH);
    for (int row = 0; row < n_rows; row++) {
      for (int c = 0; c <= WIDTH; c++)
        values[row][c] =
            row == 0 || cas_random_below(&random, 2) ? 2 * cas_random_below(&random, 999) - 999 : 0;
      write_row(text, format, values[row]);
    }
    g_autofree char *path = cas_test_write_bytes("a", g_bytes_new(text->str, text->len));
    g_autoptr(CasTable) table = cas_table_load(path, &(CasReadOptions){0}, NULL, NULL);
    g_assert_cmpint(table->n_rows, ==, n_rows);
    for (int cell = 0; cell < n_rows * (WIDTH + 1); cell++) {
      int c = cell / n_rows;
      const CasColumn *column = cas_table_column(table, (c + (format == LIBSVM)) % (WIDTH + 1));
      g_assert_cmpfloat(cas_column_value(column, cell % n_rows), ==,
                        values[cell % n_rows][c] / (c < WIDTH ? 100.0 : 1));
    }
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/formats/files", test_files);
  g_test_add_func("/formats/arff-dates", test_arff_dates);
  g_test_add_func("/formats/chosen-decimal-mark", test_chosen_decimal_mark);
  g_test_add_func("/formats/index-zero", test_index_zero);
  g_test_add_func("/formats/other-index-base", test_other_index_base);
  g_test_add_func("/formats/sparse-test-file", test_sparse_test_file);
  g_test_add_func("/formats/random-tables-round-trip", test_random_tables_round_trip);
  return g_test_run();
}
