#include "tests/data/writers.h"

enum {
  FORMULA = 0x0006,
  END = 0x000A,
  DATE_1904 = 0x0022,
  FILE_PASS = 0x002F,
  CONTINUE = 0x003C,
  CODE_PAGE = 0x0042,
  MUL_RK = 0x00BD,
  MERGE_CELLS = 0x00E5,
  SST = 0x00FC,
  LABEL_SST = 0x00FD,
  NUMBER = 0x0203,
  LABEL = 0x0204,
  BOOL_ERR = 0x0205,
  STRING = 0x0207,
  RK = 0x027E,
  BOF = 0x0809,
};

static void add_names(GByteArray *cells, const char *letters) {
  for (int c = 0; letters[c]; c++)
    cas_test_add_record(cells, LABEL, "wwwwbb", 0, c, 0, 1, 0, letters[c]);
}

static void assert_reads_as(const GByteArray *shared, const GByteArray *cells, const char *text) {
  g_autofree char *path = cas_test_write_xls(shared, cells);
  g_autofree char *result = cas_test_read(path, (CasReadOptions){0});
  g_autofree char *expected = cas_test_read_text("a.csv", text, (CasReadOptions){0});
  g_assert_true(g_str_has_prefix(expected, "a:"));
  g_assert_cmpstr(result, ==, expected);
}

static void assert_refused(const char *path, const char *reason) {
  g_autofree char *result = cas_test_read(path, (CasReadOptions){0});
  cas_assert_contains(result, reason);
}

static void test_numbers_and_dates(void) {
  g_autoptr(GByteArray) cells = g_byte_array_new();
  cas_test_add_record(cells, MUL_RK, "wwwlwlwlw", 2, 0, 0, -5 * 4 + 2, 1, 45293 * 4 + 2, 2,
                      150 * 4 + 3, 2);
  add_names(cells, "abc");
  cas_test_add_record(cells, RK, "wwwl", 1, 0, 0, 0x3FF80000);
  cas_test_add_record(cells, NUMBER, "wwwd", 1, 1, 1, 45292.75);
  cas_test_add_record(cells, NUMBER, "wwwd", 1, 2, 2, 0.25);
  /* A chart's copy of a number. */
  cas_test_add_record(cells, BOF, "ww", 0x0600, 0x0020);
  cas_test_add_record(cells, NUMBER, "wwwd", 1, 0, 0, 99.0);
  cas_test_add_record(cells, END, "");
  assert_reads_as(NULL, cells, "a,b,c\n1.5,2024-01-01 18:00:00,06:00:00\n-5,2024-01-02,36:00:00\n");
  g_autoptr(GByteArray) shared = g_byte_array_new();
  cas_test_add_record(shared, DATE_1904, "w", 1);
  assert_reads_as(shared, cells,
                  "a,b,c\n1.5,2028-01-02 18:00:00,06:00:00\n-5,2028-01-03,36:00:00\n");
}

static void test_formulas_and_merges(void) {
  g_autoptr(GByteArray) cells = g_byte_array_new();
  add_names(cells, "abcd");
  cas_test_add_record(cells, FORMULA, "wwwd", 1, 0, 0, 0.1);
  cas_test_add_record(cells, FORMULA, "wwwwwww", 1, 1, 0, 0, 0, 0, 0xFFFF);
  cas_test_add_record(cells, STRING, "wbt", 3, 0, "red");
  cas_test_add_record(cells, FORMULA, "wwwwwww", 1, 2, 0, 1, 1, 0, 0xFFFF);
  cas_test_add_record(cells, FORMULA, "wwwwwww", 1, 3, 0, 2, 0x07, 0, 0xFFFF);
  cas_test_add_record(cells, NUMBER, "wwwd", 2, 0, 0, 0.2);
  cas_test_add_record(cells, BOOL_ERR, "wwwbb", 2, 2, 0, 0, 0);
  cas_test_add_record(cells, BOOL_ERR, "wwwbb", 2, 3, 0, 0x2A, 1);
  cas_test_add_record(cells, MERGE_CELLS, "wwwww", 1, 1, 2, 1, 1);
  assert_reads_as(NULL, cells, "a,b,c,d\n0.1,red,TRUE,#DIV/0!\n0.2,red,FALSE,#N/A\n");
}

/* The first string has formatting runs. The second is cut in two, and widens there. */
static void test_shared_strings(void) {
  g_autoptr(GByteArray) shared = g_byte_array_new();
  cas_test_add_record(shared, SST, "llwbwtlwbt", 3, 3, 4, 8, 1, "caf\xE9", 0, 4, 0, "o");
  cas_test_add_record(shared, CONTINUE, "bwww", 1, 0x65E5, 0xD83D, 0xDE00);
  cas_test_add_record(shared, CONTINUE, "wbt", 1, 0, "z");
  g_autoptr(GByteArray) cells = g_byte_array_new();
  add_names(cells, "ab");
  for (int i = 0; i < 3; i++) {
    cas_test_add_record(cells, NUMBER, "wwwd", i + 1, 0, 0, 1.0 * i);
    cas_test_add_record(cells, LABEL_SST, "wwwl", i + 1, 1, 0, i);
  }
  assert_reads_as(shared, cells, "a,b\n0,café\n1,o日😀\n2,z\n");

  g_autofree char *path = cas_test_write_xls(shared, cells);
  g_auto(GStrv) names = cas_source_sheets(path);
  g_assert_cmpstrv(names, ((const char *[]){"Old", "Data", NULL}));
  g_autoptr(CasTable) usual = cas_table_load(path, &(CasReadOptions){0}, NULL, NULL);
  cas_assert_contains(usual->format, "Data");
  g_autoptr(CasTable) named = cas_table_load(path, &(CasReadOptions){.sheet = "old"}, NULL, NULL);
  cas_assert_contains(named->format, "Old");
}

static void test_bare_sheet_with_codepage(void) {
  GByteArray *records = g_byte_array_new();
  cas_test_add_record(records, BOF, "ww", 0x0500, 0x0010);
  cas_test_add_record(records, CODE_PAGE, "w", 1251);
  cas_test_add_record(records, LABEL, "wwwwt", 0, 0, 0, 3, "\xE2\xE5\xF1");
  cas_test_add_record(records, NUMBER, "wwwd", 1, 0, 0, 2.5);
  cas_test_add_record(records, NUMBER, "wwwd", 2, 0, 0, 3.0);
  cas_test_add_record(records, END, "");
  g_autofree char *path = cas_test_write_bytes("a.xls", g_byte_array_free_to_bytes(records));
  g_autofree char *result = cas_test_read(path, (CasReadOptions){0});
  g_assert_cmpstr(result, ==, "вес:2.5|3; ");
}

static void test_impostors(void) {
  static const char *const files[][2] = {{"x\ty\n1\t2\n", "If it is text, rename it"},
                                         {"\ufeff <html><table>", "web page"},
                                         {"PK\3\4", "as an .xlsx"},
                                         {"\x09\x04\x06", "Excel 4 or older"},
                                         {"", "empty"}};
  for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autofree char *path = cas_test_write("a.xls", files[i][0]);
    assert_refused(path, files[i][1]);
  }
}

static gboolean is_fatal(const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                         G_GNUC_UNUSED const char *message, G_GNUC_UNUSED gpointer data) {
  return !domain || !g_str_has_prefix(domain, "libgsf");
}

static void test_damage(void) {
  g_test_log_set_fatal_handler(is_fatal, NULL);
  g_autoptr(GByteArray) cells = g_byte_array_new();
  for (int i = 0; i < 600; i++)
    cas_test_add_record(cells, NUMBER, "wwwd", i / 2, i % 2, 0, 1.0 * i);
  g_autofree char *good = cas_test_write_xls(NULL, cells);
  g_autoptr(GBytes) bytes = cas_test_contents(good);
  for (gsize size = 8; size < g_bytes_get_size(bytes) - 512; size += 499) {
    g_autofree char *path = cas_test_write_bytes("a.xls", g_bytes_new_from_bytes(bytes, 0, size));
    assert_refused(path, "damaged");
  }
  static const struct {
    int type;
    const char *fields;
  } faults[] = {{LABEL_SST, "wwwl"}, {NUMBER, "wwww"}, {LABEL, "wwww"}, {BOF, "wwww"}};
  for (gsize i = 0; i < G_N_ELEMENTS(faults); i++) {
    g_byte_array_set_size(cells, 0);
    cas_test_add_record(cells, faults[i].type, faults[i].fields, 0, 0, 0, 9);
    g_autofree char *path = cas_test_write_xls(NULL, cells);
    assert_refused(path, "damaged");
  }
  g_autoptr(GByteArray) shared = g_byte_array_new();
  cas_test_add_record(shared, FILE_PASS, "w", 1);
  g_autofree char *locked = cas_test_write_xls(shared, cells);
  assert_refused(locked, "password");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/xls/numbers-and-dates", test_numbers_and_dates);
  g_test_add_func("/xls/formulas-and-merges", test_formulas_and_merges);
  g_test_add_func("/xls/shared-strings", test_shared_strings);
  g_test_add_func("/xls/bare-sheet-with-codepage", test_bare_sheet_with_codepage);
  g_test_add_func("/xls/impostors", test_impostors);
  g_test_add_func("/xls/damage", test_damage);
  return g_test_run();
}
