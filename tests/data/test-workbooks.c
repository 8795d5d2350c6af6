#include "tests/data/writers.h"

#define TEXT(place, text) "<c r='" place "' t='inlineStr'><is><t>" text "</t></is></c>"
#define CELL(place, attributes, value) "<c r='" place "' " attributes "><v>" value "</v></c>"
#define SMALL "<row><c><v>1</v></c><c><v>2</v></c></row><row><c><v>3</v></c><c><v>4</v></c></row>"

static void assert_reads(const char *path, const char *sheet, const char *expected) {
  g_autofree char *result = cas_test_read(path, (CasReadOptions){.sheet = sheet});
  cas_assert_contains(result, expected);
}

static void test_cells(void) {
  // clang-format off
  static const char sheet[] =
      "<row r='1'>" TEXT("B1", "A title") "</row>"
      "<row r='3'>" CELL("B3", "t='s'", "0") CELL("C3", "t='s'", "1") TEXT("D3", "day")
                    TEXT("E3", "ok") TEXT("F3", "sum") "</row>"
      "<row r='4'>" CELL("B4", "s='3'", "1.234") CELL("C4", "t='s'", "2") CELL("D4", "s='1'", "45293")
                    CELL("E4", "t='b'", "1") "<c r='F4'><f>B4*2</f><v>2.468</v></c></row>"
      "<row r='5'>" TEXT("B5", "2,5") "<c r='C5'/>" CELL("D5", "s='2'", "45293.75")
                    CELL("E5", "t='b'", "0") CELL("F5", "t='e'", "#N/A") "</row>"
      "<row r='6'>" CELL("B6", "", "3E-2") "<c r='C6' t='str'><f>X</f><v>&lt;c&gt;</v></c>"
                    CELL("D6", "s='1'", "59") CELL("E6", "t='b'", "1") "</row>"
      "<row r='8'>" TEXT("D8", "A note below") "</row>"
      "<mergeCells><mergeCell ref='B1:F1'/><mergeCell ref='C4:C5'/></mergeCells>";
  // clang-format on
  g_autofree char *path = cas_test_write_workbook("", sheet, "");
  g_autofree char *result = cas_test_read(path, (CasReadOptions){0});
  g_assert_cmpstr(
      result, ==,
      "size:1.234|2.5|0.03; kind:a b|a b|<c>; day:2024-01-02|2024-01-02 18:00:00|1900-02-28; "
      "ok:TRUE|FALSE|TRUE; sum:2.468|?|?; ");
}

static void test_sheets(void) {
  g_autofree char *path = cas_test_write_workbook(
      "<row>" TEXT("A1", "Report") "</row><row>" TEXT("A2", "2024") "</row>", SMALL,
      SMALL "<row r='3'><c r='A3'><f>A1+A2</f><v></v></c></row>");
  assert_reads(path, NULL, "column 1:1|3; column 2:2|4; ");
  assert_reads(path, "1", "Report:2024; ");
  assert_reads(path, " more", "Sheet “More”: Cell A3 holds a formula without its result");
  assert_reads(path, "Less", "The sheets are “Cover”, “Data”, “More”");
  g_auto(GStrv) names = cas_source_sheets(path);
  g_assert_cmpstrv(names, ((const char *[]){"Cover", "Data", "More", NULL}));
}

/* The archive spells its parts in other case than the references to them do. */
static char *write_styled_workbook(const char *format, const char *cell) {
  g_autofree char *styles =
      g_strdup_printf("<s>%s<cellXfs><xf numFmtId='46'/></cellXfs></s>", format);
  g_autofree char *sheet =
      g_strdup_printf("<s><row>" TEXT("A1", "n")
                          TEXT("B1", "v") "</row><row>" CELL("A2", "s='9'", "1") "%s</row></s>",
                      cell);
  const CasZipEntry entries[] = {
      {"_RELS/.rels", cas_test_bytes("<r Type='r/officeDocument' Target='xl/book.xml'/>")},
      {"xl/_rels/Book.xml.rels",
       cas_test_bytes("<a><r Id='a' Type='r/worksheet' Target='sheet.xml'/><r Type='r/styles' "
                      "Target='Styles.xml'/></a>")},
      {"XL/Book.xml", cas_test_bytes("<sheet name='S' r:id='a'/>")},
      {"xl/styles.xml", cas_test_bytes(styles)},
      {"xl/Sheet.XML", cas_test_bytes(sheet)},
  };
  return cas_test_write_zip("book.xlsx", entries, G_N_ELEMENTS(entries));
}

#define FORMAT(code) "<numFmt numFmtId='46' formatCode='" code "'/>"

/* Each cell is read as the text beside it would be. */
static void test_durations_and_escapes(void) {
  static const char *const cells[][3] = {
      {"", CELL("B2", "", "1.5"), "36:00:00"},
      {FORMAT("[mm]:ss"), CELL("B2", "", "400"), "9600:00:00"},
      {FORMAT("[Red][h]"), CELL("B2", "", "-0.25"), "-06:00:00"},
      {FORMAT("mm:ss.000"), CELL("B2", "", "0.000965925925926"), "00:01:23.456"},
      {FORMAT("h:mm"), CELL("B2", "", "1.125"), "27:00:00"},
      {FORMAT("h:mm AM/PM"), CELL("B2", "", "45293.75"), "2024-01-02 18:00:00"},
      {FORMAT("[Magenta]0.0\\h"), CELL("B2", "", "1.5"), "1.5"},
      {"", TEXT("B2", "a_xD83D__xDE00__x005F_x0041_"), "a😀_x0041_"},
      {"", TEXT("B2", "_xD83D_a_xDE00_"), "\uFFFDa\uFFFD"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cells); i++) {
    g_autofree char *path = write_styled_workbook(cells[i][0], cells[i][1]);
    g_autofree char *text = g_strdup_printf("n,v\n1,%s\n", cells[i][2]);
    g_autofree char *expected = cas_test_read_text("a.csv", text, (CasReadOptions){0});
    g_assert_true(g_str_has_prefix(expected, "n:1; v:"));
    assert_reads(path, NULL, expected);
  }
}

static void test_numbers_as_typed(void) {
  g_autofree char *path = write_styled_workbook("", CELL("B2", "s='9'", "7.0000000000000007E-2"));
  g_autofree char *result = cas_test_read(
      path, (CasReadOptions){.typed[CAS_COLUMN_CATEGORY] = (const char *[]){"v", NULL}});
  g_assert_cmpstr(result, ==, "n:1; v:0.07; ");
}

static void test_bad_workbooks(void) {
  g_autofree char *letters = g_strnfill(CAS_MAX_CELL_BYTES + 1, 'a');
  g_autofree char *long_cell = g_strconcat("<row><c><v>", letters, "</v></c></row>", NULL);
  const char *const sheets[][2] = {{"", "no rows of data"},
                                   {"<row>" CELL("A1", "t='s'", "3") "</row>", "damaged"},
                                   {"<row>" CELL("ZZZZ1", "", "3") "</row>", "damaged"},
                                   {long_cell, "past the limit"}};
  for (gsize i = 0; i < G_N_ELEMENTS(sheets); i++) {
    g_autofree char *path = cas_test_write_workbook("", sheets[i][0], "");
    assert_reads(path, NULL, sheets[i][1]);
  }
  g_autofree char *renamed = cas_test_write("a.xlsx", "x,y\n1,2\n");
  assert_reads(renamed, NULL, "not the zip archive");
}

static void test_unpacked_limit(void) {
  g_autofree char *path = cas_test_write_workbook("", SMALL, "");
  g_autoptr(GError) error = NULL;
  g_assert_null(cas_zip_open(path, "xl/sheets/1.xml", 50, &error));
  cas_assert_contains(error->message, "unpacks to more than");
}

/* The same row for a sheet and for a CSV file. */
static void write_row(CasRandom *random, int row, int width, GString *sheet, GString *text) {
  g_string_append(sheet, "<row>");
  for (int c = 0; c < width; c++) {
    gboolean gap = row > 1 && c > 0 && cas_random_below(random, 8) == 0;
    g_autofree char *value = row == 1 ? g_strdup_printf("n%d", c)
                                      : g_strdup_printf("%d.125", cas_random_below(random, 999));
    g_string_append_printf(text, "%s%c", gap ? "" : value, c < width - 1 ? ',' : '\n');
    if (!gap)
      g_string_append_printf(sheet, "<c r='%s%c%d' t='%s'><v>%s</v></c>", c < 26 ? "" : "A",
                             'A' + c % 26, row, row == 1 ? "str" : "n", value);
  }
  g_string_append(sheet, "</row>");
}

static void test_random_sheets_round_trip(void) {
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int trial = 0; trial < 30; trial++) {
    int width = 3 + cas_random_below(&random, 30);
    g_autoptr(GString) sheet = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int row = 1, n_rows = 5 + cas_random_below(&random, 20); row <= n_rows; row++)
      write_row(&random, row, width, sheet, text);
    g_autofree char *path = cas_test_write_workbook("", sheet->str, "");
    g_autofree char *expected = cas_test_read_text("a.csv", text->str, (CasReadOptions){0});
    g_assert_true(g_str_has_prefix(expected, "n0:"));
    assert_reads(path, NULL, expected);
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/workbooks/cells", test_cells);
  g_test_add_func("/workbooks/sheets", test_sheets);
  g_test_add_func("/workbooks/durations-and-escapes", test_durations_and_escapes);
  g_test_add_func("/workbooks/numbers-as-typed", test_numbers_as_typed);
  g_test_add_func("/workbooks/bad-workbooks", test_bad_workbooks);
  g_test_add_func("/workbooks/unpacked-limit", test_unpacked_limit);
  g_test_add_func("/workbooks/random-sheets-round-trip", test_random_sheets_round_trip);
  return g_test_run();
}
