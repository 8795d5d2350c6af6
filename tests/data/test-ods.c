#include "tests/data/writers.h"

#define SHEET(name, rows) "<table:table table:name='" name "'>" rows "</table:table>"
#define ROWS(count, cells)                                                                         \
  "<table:table-row table:number-rows-repeated='" #count "'>" cells "</table:table-row>"
#define ROW(cells) "<table:table-row>" cells "</table:table-row>"
#define CELL(attributes, inside) "<table:table-cell " attributes ">" inside "</table:table-cell>"
#define P(text) "<text:p>" text "</text:p>"
#define TEXT(text) CELL("office:value-type='string'", P(text))
#define VALUE(type, key, value) "office:value-type='" type "' office:" key "='" value "' "
#define FLOAT(value) VALUE("float", "value", #value)
#define NUMBER(value) CELL(FLOAT(value), P("shown"))
#define ACROSS(count) "table:number-columns-repeated='" #count "' "
#define FORMULA "table:formula='of:=A1' "
#define SMALL ROW(NUMBER(1) NUMBER(2)) ROW(NUMBER(3) NUMBER(4))

static void assert_reads(const char *sheets, const char *sheet, const char *expected) {
  g_autofree char *path = cas_test_write_ods(sheets);
  g_autofree char *result = cas_test_read(path, (CasReadOptions){.sheet = sheet});
  cas_assert_contains(result, expected);
}

/* Each cell is read as the text beside it would be. */
static void test_values(void) {
  static const char *const cells[][2] = {
      {CELL(VALUE("percentage", "value", "0.25"), P("25%")), "0.25"},
      {CELL(VALUE("currency", "value", "-1234.5"), P("-1.234,50 €")), "-1234.5"},
      {CELL(VALUE("boolean", "boolean-value", "true"), P("WAHR")), "TRUE"},
      {CELL(FORMULA FLOAT(0), P("FALSE")), "FALSE"},
      {CELL(VALUE("date", "date-value", "2024-02-29"), P("29.02.24")), "2024-02-29"},
      {CELL(VALUE("date", "date-value", "2024-02-29T17:59:59.9999"), ""), "2024-02-29 18:00:00"},
      {CELL(VALUE("time", "time-value", "PT136H05M07.5S"), ""), "136:05:07.500"},
      {CELL(VALUE("time", "time-value", "-P1DT2H"), ""), "-26:00:00"},
      {CELL(FORMULA "office:value-type='string' calcext:value-type='error'", P("Fehler:502")),
       "#VALUE!"},
      {CELL(FORMULA FLOAT(0), P("#DIV/0!")), "#DIV/0!"},
      {CELL(FORMULA, P("")), ""},
      {CELL(VALUE("string", "string-value", "meant"), P("shown")), "meant"},
      {TEXT("a<text:s text:c='2'/>b<text:span>c<text:s/></text:span>&amp;"), "a  bc &"},
      {CELL("", "\n " P("one") "\n " P("two")), "\"one\ntwo\""},
      {CELL("", "<office:annotation><dc:date>1</dc:date>" P("note") "</office:annotation>" P("a")),
       "a"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cells); i++) {
    g_autofree char *sheet =
        g_strdup_printf(SHEET("S", ROW(TEXT("n") TEXT("v")) ROWS(2, NUMBER(1) "%s")), cells[i][0]);
    g_autofree char *text = g_strdup_printf("n,v\n1,%s\n1,%s\n", cells[i][1], cells[i][1]);
    g_autofree char *expected = cas_test_read_text("a.csv", text, (CasReadOptions){0});
    g_assert_true(g_str_has_prefix(expected, "n:1|1; v:"));
    assert_reads(sheet, NULL, expected);
  }
}

static void test_repeats_and_merges(void) {
  // clang-format off
  assert_reads(SHEET("S",
      "<table:shapes><draw:frame><table:table>" SMALL "</table:table></draw:frame></table:shapes>"
      ROWS(3, CELL(ACROSS(16384), ""))
      "<table:table-header-rows>" ROW(TEXT("k") TEXT("a") TEXT("b") TEXT("c")) "</table:table-header-rows>"
      ROW(CELL("table:number-rows-spanned='3'", P("p")) CELL(ACROSS(3) FLOAT(7), "") CELL(ACROSS(16380), ""))
      ROWS(2, "<table:covered-table-cell>" P("under") "</table:covered-table-cell>"
              CELL(ACROSS(2), "") NUMBER(8))
      ROW(TEXT("q") NUMBER(1) NUMBER(2) NUMBER(3))
      ROWS(1048568, CELL(ACROSS(16384), ""))),
      NULL, "k:p|p|p|q; a:7|?|?|1; b:7|?|?|2; c:7|8|8|3; ");
  // clang-format on
}

static void test_sheets(void) {
  static const char sheets[] = SHEET("Cover", ROW(TEXT("Report")) ROW(NUMBER(2024)))
      SHEET("Old' table:style-name='hidden", ROWS(2, NUMBER(5) NUMBER(6))) SHEET("Empty", "")
          SHEET("Data", SMALL) SHEET("More", ROWS(5, "") ROW(NUMBER(1) CELL(FORMULA, "")));
  assert_reads(sheets, NULL, "column 1:1|3; column 2:2|4; ");
  assert_reads(sheets, "2", "column 1:5|5; column 2:6|6; ");
  assert_reads(sheets, "more", "Sheet “More”: Cell B6 holds a formula without its result");
  g_autofree char *path = cas_test_write_ods(sheets);
  g_auto(GStrv) names = cas_source_sheets(path);
  g_assert_cmpstrv(names, ((const char *[]){"Cover", "Old", "Empty", "Data", "More", NULL}));
  g_assert_cmpint(cas_source_kind(path), ==, CAS_SOURCE_WORKBOOK);
}

static void test_refusals(void) {
  static const char *const books[][2] = {
      {"", "no worksheet"},
      {SHEET("S", "<table:table-row>"), "damaged"},
      {SHEET("S", ROWS(1000000, CELL(ACROSS(16000) FLOAT(1), ""))), "unpacks to more than"},
      {SHEET("S", ROWS(99999999999, NUMBER(1))), "unpacks to more than"},
      {SHEET("S", ROWS(16000001, NUMBER(1))), "past the limit of 16000000 rows"},
      {SHEET("S", ROW(CELL(ACROSS(99999999999), "") NUMBER(1))), "damaged"},
      {SHEET("S", ROW(TEXT("a<text:s text:c='2000000000'/>"))), "A cell is past the limit"},
      {SHEET("S", ROW(CELL(ACROSS(16000), P("a<text:s text:c='99999'/>b")))), "Line 1 is past"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(books); i++)
    assert_reads(books[i][0], NULL, books[i][1]);
  const CasZipEntry locked[] = {
      {"META-INF/manifest.xml", cas_test_bytes("<m><manifest:encryption-data/></m>")},
      {"content.xml", cas_test_bytes("\x8F\x01")}};
  g_autofree char *path = cas_test_write_zip("a.ods", locked, 2);
  g_autofree char *result = cas_test_read(path, (CasReadOptions){0});
  cas_assert_contains(result, "password");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/ods/values", test_values);
  g_test_add_func("/ods/repeats-and-merges", test_repeats_and_merges);
  g_test_add_func("/ods/sheets", test_sheets);
  g_test_add_func("/ods/refusals", test_refusals);
  return g_test_run();
}
