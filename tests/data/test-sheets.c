/* Which lines of a sheet are rows of its table, and what is said of the others. */
#include "tests/data/tables.h"

enum { N_ROWS = 40 };

/* Rows of two numbers and a label, or of three labels, with `extra` before the row `at`. */
static char *write_table(const char *head, gboolean of_words, int at, const char *extra) {
  g_autoptr(GString) text = g_string_new(head);
  for (int row = 0; row <= N_ROWS; row++) {
    g_string_append(text, row == at ? extra : "");
    if (row < N_ROWS && of_words)
      g_string_append_printf(text, "%s,%s,", row % 3 ? "red" : "grey", row % 4 < 2 ? "S" : "M");
    else if (row < N_ROWS)
      g_string_append_printf(text, "%d.5,%d,", row * 7 % 23, row * 5 % 17);
    g_string_append(text, row == N_ROWS ? "" : row % 2 ? "yes\n" : "no\n");
  }
  return cas_test_write("a.csv", text->str);
}

static void assert_table(const char *path, CasReadOptions options, int n_rows, const char *name,
                         const char *remark) {
  g_autoptr(GError) error = NULL;
  g_autoptr(CasTable) table = cas_table_load(path, &options, NULL, &error);
  g_assert_no_error(error);
  g_assert_cmpint(table->n_rows, ==, n_rows);
  g_assert_cmpstr(cas_table_column(table, 0)->name, ==, name);
  if (remark)
    cas_assert_contains(table->remarks->len > 0 ? table->remarks->pdata[0] : "", remark);
  else
    g_assert_cmpuint(table->remarks->len, ==, 0);
}

static void test_every_line_is_accounted_for(void) {
  static const struct {
    const char *extra;
    int at, n_more;
    const char *remark;
  } cases[] = {
      {"#DIV/0!,3,no\n", 5, 1, "1 cell counts as missing"},
      {"#VALUE!,,\n", N_ROWS, 1, "1 cell counts as missing"},
      {"#16,3,no\n", 5, 1, NULL},
      {"# checked twice\n", 5, 0, "Line 7 is a comment"},
      {",,\n,,\n", 5, 0, "Lines 7, 8 are empty"},
      {"\n", 5, 0, NULL},
      {"\ufeffA,B,Kind\n", 5, 0, "Line 7 repeats the header"},
      {"cm,kg,\n", 0, 0, "Line 2 continues the header"},
      {"continuous,continuous,discrete\n,,class\n", 0, 0, "Lines 2, 3 continue the header"},
      {",,no\n", 0, 1, NULL},
      {"Total,400,\n", N_ROWS, 0, "from line 42 on"},
      {"---,---,----\n", 0, 0, "Line 2 continues the header"},
      {",,class\n", 0, 0, "Line 2 continues the header"},
      {"Mean,8,\nSD,5,\n", N_ROWS, 0, "from line 42 on"},
      {"\nMin,0,\nMax,16,\n", N_ROWS, 0, "from line 43 on"},
      {"\nSpecial value,,\n:,not available,\n", N_ROWS, 0, "from line 43 on"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_test_message("%s", cases[i].extra);
    g_autofree char *path = write_table("a,b,kind\n", FALSE, cases[i].at, cases[i].extra);
    assert_table(path, (CasReadOptions){0}, N_ROWS + cases[i].n_more, "a", cases[i].remark);
  }
}

static void test_sums_need_no_name(void) {
  double a = 0;
  int b = 0;
  for (int row = 0; row < N_ROWS; row++) {
    a += row * 7 % 23 + 0.5;
    b += row * 5 % 17;
  }
  for (int excess = 0; excess < 2; excess++) {
    g_autofree char *sums = g_strdup_printf("%d,%d,Gesamt\n", (int)a, b + excess);
    g_autofree char *path = write_table("a,b,kind\n", FALSE, N_ROWS, sums);
    assert_table(path, (CasReadOptions){0}, N_ROWS + excess, "a",
                 excess ? NULL : "Line 42 holds the sums");
  }
}

static void test_further_header_rows(void) {
  g_autofree char *joined = write_table("a,b,kind\ncm,kg,\n", FALSE, 9, "a,b,kind\ncm,kg,\n");
  assert_table(joined, (CasReadOptions){0}, N_ROWS, "a", "Line 2 continues the header");
  g_autoptr(GString) units = g_string_new("a,b,c\nm,1/s,1000 EUR\n");
  g_autoptr(GString) survey = g_string_new("id,Age?,Which?,\n,Response,Tea,Milk\n");
  for (int row = 0; row < N_ROWS; row++) {
    g_string_append_printf(units, "%d,%d,%d\n", row % 7, row % 5, row % 11);
    g_string_append_printf(survey, "%d,%s,%s,%s\n", row, row % 2 ? "old" : "young",
                           row % 3 ? "Tea" : "", row % 5 ? "" : "Milk");
  }
  g_autofree char *first = cas_test_write("u.csv", units->str);
  assert_table(first, (CasReadOptions){0}, N_ROWS, "a", "Line 2 continues the header");
  g_autofree char *second = cas_test_write("s.csv", survey->str);
  assert_table(second, (CasReadOptions){0}, N_ROWS, "id", "Line 2 continues the header");
}

static void test_first_row_is_not_taken_for_names(void) {
  g_autoptr(GString) words = g_string_new(NULL);
  g_autoptr(GString) counts = g_string_new(NULL);
  g_autoptr(GString) year = g_string_new("Land,2020\n");
  for (int row = 0; row < N_ROWS; row++) {
    g_string_append_printf(words, "p%d,%s,q%d,%s\n", row, row % 3 ? "red" : "grey", row,
                           row % 2 ? "yes" : "no");
    g_string_append_printf(counts, "%d,%d,%d\n", row % 3, (row + 1) % 4, (row + 2) % 5);
    g_string_append_printf(year, "L%d,%d.5\n", row, row);
  }
  const GString *texts[] = {words, counts, year};
  for (int i = 0; i < 3; i++) {
    g_autofree char *path = cas_test_write("a.csv", texts[i]->str);
    assert_table(path, (CasReadOptions){0}, N_ROWS, texts[i] == year ? "Land" : "column 1", NULL);
  }
}

static void test_tables_of_words(void) {
  const char *head = "colour,size,class\n";
  g_autofree char *joined = write_table(head, TRUE, 20, head);
  assert_table(joined, (CasReadOptions){0}, N_ROWS, "colour", "Line 22 repeats the header");
  g_autofree char *survey = write_table(head, TRUE, 0, "Response,Response,Open-Ended\n");
  assert_table(survey, (CasReadOptions){0}, N_ROWS, "colour", "Line 2 continues the header");
  g_autoptr(GString) indexed = g_string_new(",soil,use\n");
  for (int row = 0; row < N_ROWS; row++)
    g_string_append_printf(indexed, "%d,M%d,U%d\n", row + 1, row % 4, row % 3);
  g_autofree char *from_r = cas_test_write("r.csv", indexed->str);
  assert_table(from_r, (CasReadOptions){0}, N_ROWS, "column 1", NULL);
  g_autofree char *marked = write_table(head, TRUE, 0, ",,class\n");
  assert_table(marked, (CasReadOptions){0}, N_ROWS, "colour", "Line 2 continues the header");
  g_autofree char *rare = write_table(head, TRUE, 0, "mauve,XL,no\n");
  assert_table(rare, (CasReadOptions){0}, N_ROWS + 1, "colour", NULL);
}

static void test_numbers_as_names(void) {
  static const struct {
    const char *head, *name;
  } heads[] = {{"class,400,402,404,406\n", "class"},
               {"a,1990,2000,2010,2015\n", "a"},
               {"ID,4000,3000,2500,900\n", "ID"},
               {"kind,400 nm,402 nm,404 nm,410 nm\n", "kind"},
               {"kind,1/22/20,1/23/20,1/24/20,1/25/20\n", "kind"},
               {"yes,0.1,0.2,0.3,0.4\n", "column 1"},
               {"rare,0.1,0.2,0.35,0.4\n", "column 1"}};
  for (gsize i = 0; i < G_N_ELEMENTS(heads); i++) {
    g_autoptr(GString) text = g_string_new(heads[i].head);
    CasRandom random = cas_random_new(i, CAS_STREAM_SAMPLE);
    for (int cell = 0; cell < 4 * N_ROWS; cell++)
      g_string_append_printf(text, "%s,0.%02d%s",
                             cell % 4   ? ""
                             : cell % 8 ? "yes"
                                        : "no",
                             cas_random_below(&random, 100), cell % 4 == 3 ? "\n" : "");
    g_autofree char *path = cas_test_write("a.csv", text->str);
    assert_table(path, (CasReadOptions){0}, N_ROWS + g_str_equal(heads[i].name, "column 1"),
                 heads[i].name, NULL);
  }
}

static void test_names_as_spelt(void) {
  g_autofree char *rooms = write_table("# of rooms,T,t\n", FALSE, 0, "");
  assert_table(rooms, (CasReadOptions){0}, N_ROWS, "# of rooms", NULL);
  g_autofree char *numpy = write_table("# rooms,T,t\n", FALSE, 0, "");
  g_autoptr(CasTable) table = cas_table_load(numpy, &(CasReadOptions){0}, NULL, NULL);
  const char *const names[] = {"# rooms", "T", "t"};
  for (int c = 0; c < 3; c++) {
    g_autoptr(GArray) found = cas_table_select(table, names[c], NULL);
    g_assert_cmpmem(found->data, found->len * sizeof c, &c, sizeof c);
  }
}

static void assert_refused(const char *path, CasReadOptions options, const char *message) {
  g_autofree char *result = cas_test_read(path, options);
  cas_assert_contains(result, message);
}

static void test_uneven_rows(void) {
  CasReadOptions gaps = {.uneven_rows = CAS_UNEVEN_GAPS};
  CasReadOptions skip = {.uneven_rows = CAS_UNEVEN_SKIP};
  g_autofree char *few = write_table("a,b,kind\n", FALSE, 5, "1,2\n3,4\n");
  assert_refused(few, (CasReadOptions){0}, "Lines 7, 8 have fewer cells than the table’s 3");
  assert_refused(few, (CasReadOptions){0}, "--uneven-rows gaps");
  assert_table(few, gaps, N_ROWS + 2, "a", "end with gaps: 7, 8");
  assert_table(few, skip, N_ROWS, "a", "were skipped: 7, 8");
  g_autofree char *both = write_table("a,b,kind\n", FALSE, 5, "1,2\n3,4,no,5\n");
  assert_refused(both, gaps, "fewer cells (7) and some more (8)");
  assert_table(both, skip, N_ROWS, "a", "were skipped: 7");
  g_autofree char *most = write_table("a,b,kind,note\n", FALSE, 5, "1,2,no,wet\n");
  assert_refused(most, (CasReadOptions){0}, "fewer cells than the table’s 4");
  assert_table(most, gaps, N_ROWS + 1, "a", "and 35 more");
}

static void test_commas_in_amounts_separate_nothing(void) {
  g_autoptr(GString) text = g_string_new("mass;price;size;kind\n");
  for (int row = 0; row < N_ROWS; row++)
    g_string_append_printf(text, "%d,1 kg;2.255,%d9 €;61,2;%s\n", row, row % 10,
                           row % 2 ? "a" : "b");
  g_autofree char *path = cas_test_write("a.csv", text->str);
  assert_table(path, (CasReadOptions){0}, N_ROWS, "mass", "in “kg”");
  g_string_assign(text, "size;kind;site\n");
  for (int row = 0; row < N_ROWS; row++)
    g_string_append_printf(text, "%d,5 x 2;a%d;b\n", row % 3, row % 2);
  g_autofree char *other = cas_test_write("b.csv", text->str);
  assert_table(other, (CasReadOptions){0}, N_ROWS, "size", NULL);
}

static void test_quotes(void) {
  const char *head = "a,b,kind\n";
  g_autofree char *stray = write_table(head, FALSE, 5, "1,2,\"no\n3,4,no\n5,6,yes\"\n");
  assert_refused(stray, (CasReadOptions){0}, "quote marks in lines 7 and 9");
  g_autofree char *spaced =
      write_table(head, FALSE, 5, "1, 2, \"no\n3, 4, no\n\n3, 4, no\n3, 4, no\n5, 6, yes\"\n");
  assert_refused(spaced, (CasReadOptions){0}, "quote marks in lines 7 and 12");
  g_autofree char *prose = write_table(head, FALSE, 5, "1,2,\"no\nwell, maybe, later\"\n");
  assert_table(prose, (CasReadOptions){0}, N_ROWS + 1, "a", NULL);
  g_autofree char *unquoted =
      cas_test_read_text("a.tsv", "said\tn\n\"Yes\" she said\t1\nno\t2\n", (CasReadOptions){0});
  g_assert_cmpstr(unquoted, ==, "said:\"Yes\" she said|no; n:1|2; ");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/sheets/every-line", test_every_line_is_accounted_for);
  g_test_add_func("/sheets/sums", test_sums_need_no_name);
  g_test_add_func("/sheets/further-header-rows", test_further_header_rows);
  g_test_add_func("/sheets/first-row", test_first_row_is_not_taken_for_names);
  g_test_add_func("/sheets/tables-of-words", test_tables_of_words);
  g_test_add_func("/sheets/numbers-as-names", test_numbers_as_names);
  g_test_add_func("/sheets/names-as-spelt", test_names_as_spelt);
  g_test_add_func("/sheets/uneven-rows", test_uneven_rows);
  g_test_add_func("/sheets/commas-in-amounts", test_commas_in_amounts_separate_nothing);
  g_test_add_func("/sheets/quotes", test_quotes);
  return g_test_run();
}
