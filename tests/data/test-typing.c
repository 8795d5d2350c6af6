/* What a column's cells are taken for. Each case is read as a short column, and again as many
 * copies of itself, since the length of a file must change nothing. */
#include "tests/data/tables.h"

typedef struct {
  const char *cells;  /* between bars */
  const char *type;   /* a type's id; or the start of the problem's message, after its place */
  const char *values; /* as cas_test_read() writes them; NULL if they are the cells */
  const char *remark; /* a part of one; or NULL if there must be none */
  const char *name;
} Case;

static char *write_column(const Case *sample, char separator, int copies) {
  g_auto(GStrv) cells = g_strsplit(sample->cells, "|", -1);
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "%s%cn\n", sample->name ? sample->name : "x", separator);
  for (int copy = 0; copy < copies; copy++)
    for (int i = 0; cells[i]; i++)
      g_string_append_printf(text, "\"%s\"%c%d\n", cells[i], separator, i % 3);
  return cas_test_write("a.csv", text->str);
}

static char *join_remarks(const CasTable *table) {
  GString *all = g_string_new(NULL);
  for (guint i = 0; i < table->remarks->len; i++)
    g_string_append(all, table->remarks->pdata[i]);
  return g_string_free(all, FALSE);
}

static void check_with(const Case *sample, char separator, CasReadOptions options) {
  g_test_message("%s", sample->cells);
  options.header = CAS_HEADER_YES;
  g_autofree char *path = write_column(sample, separator, 1);
  g_autoptr(CasTable) table = cas_table_load(path, &options, NULL, NULL);
  const CasColumn *column = cas_table_column(table, 0);
  if (column->problem) {
    cas_assert_contains(column->problem, sample->type);
    g_assert_null(sample->values);
    g_assert_nonnull(strchr(sample->type, ' '));
    return;
  }
  g_assert_cmpstr(cas_column_type_id(column->type), ==, sample->type);
  g_autofree char *dump = cas_test_read(path, options);
  *strstr(dump, "; n:") = '\0';
  g_assert_cmpstr(strchr(dump, ':') + 1, ==, sample->values ? sample->values : sample->cells);
  g_autofree char *remarks = join_remarks(table);
  if (sample->remark)
    cas_assert_contains(remarks, sample->remark);
  else
    g_assert_cmpstr(remarks, ==, "");

  g_autofree char *long_path = write_column(sample, separator, 1 + 1100 / table->n_rows);
  g_autofree char *long_dump = cas_test_read(long_path, options);
  g_assert_true(g_str_has_prefix(long_dump, dump));
}

#define CHECK_ALL(cases, separator)                                                                \
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)                                                  \
  check_with(&(cases)[i], separator, (CasReadOptions){0})

static void test_amounts(void) {
  static const Case cases[] = {
      {"998 CC|1248 cc|1500CC|", "number", "998|1248|1500|?", .remark = "in “CC”"},
      {"1 year|2 years|10 years|3", "number", "1|2|10|3", .remark = "in “year”"},
      {"62.1 bhp|null bhp|bhp|54 bhp|70 bhp", "number", "62.1|?|?|54|70",
       .remark = "“null bhp”, “bhp”"},
      {"12,5 m²|7 m²|80,25 m²", "number", "12.5|7|80.25", .remark = "in “m²”"},
      {"21.5°C|-3 °C|0°C", "number", "21.5|-3|0", .remark = "in “°C”"},
      {"$5|($12.30)|-$4|$-3|$ (2)|$1,200.50|$ -", "number", "5|-12.3|-4|-3|-2|1200.5|0",
       .remark = "“$”"},
      {"1.200,50 €|3,5€|-7 €|12,- €", "number", "1200.5|3.5|-7|12", .remark = "“€”"},
      {"USD 5|7 USD|Rs. 3", "category", "USD 5|7 USD|Rs. 3", .remark = "mixes units"},
      {"₹1,23,456|₹12,34,567|₹999", "number", "123456|1234567|999", .remark = "“₹”"},
      {"\u200b5|７７．５|6\x1a", "number", .values = "5|77.5|6"},
      {"(12)|5|7.5-|1 000", "number", .values = "-12|5|-7.5|1000"},
      {"€110.5M|€565K|€0", "number", "110500000|565000|0", .remark = "“€”"},
      {"950|1.2k|3M|12", "number", "950|1200|3000000|12", .remark = "“1.2k” are read as 1200"},
      {"1.50B|820.5M|9K", "number", "1500000000|820500000|9000", .remark = "are read as"},
      {"300 K|310 K|295 K|299 K|305 K|301", "number", "300|310|295|299|305|301",
       .remark = "in “K”"},
      {"40%|75|0|12.5%", "number", "0.4|0.75|0|0.125", .remark = "“75” are read as 0.75"},
      {"12,5\u202f%|3,5%", "number", .values = "0.125|0.035"},
      {"40%|0.75|–5%", "number", .values = "0.4|0.75|-0.05"},
      {"Rp791.000|Rp25.500|Rp9.990", "number", "791000|25500|9990", .remark = "as thousands"},
      {"$3.799|$3.341|$2.803", "number", "3.799|3.341|2.803", .remark = "in “$”"},
      {"12.000 km|9.500 km|150.000 km", "number", "12000|9500|150000", .remark = "as thousands"},
      {"5.5 l/100km|7 l/100km|6 l/100km", "number", "5.5|7|6", .remark = "in “l/100km”"},
      {"4.1/5|3.8/5|2.5/5", "number", "4.1|3.8|2.5", .remark = "in “/5”"},
      {"300 K|310 K|295 K", "number", "300|310|295", .remark = "in “K”"},
      {"22|155 b|75 e|: c|8 p", "number", "22|155|75|?|8", .remark = "as in “155 b”"},
      {"12*|7|9[1]", "number", "12|7|9", .remark = "as in “12*”"},
      {"5 g|3 kg|7 g|8 g|2 kg|9 g|1 g|4 g|6 g|7 kg|11 g", "text", NULL,
       .remark = "“5 g” and “3 kg”"},
      {"5 mW|3 MW|7 mW", .type = "category"},
      {"3G|4G|5G|4G", .type = "category"},
      {"1st|2nd|3rd|1st", .type = "category"},
      {"25M|31F|25M|44F", .type = "category"},
      {"1|2|3|4|5|6|7|8|9|1O", .type = "“1O” stands among numbers"},
  };
  CHECK_ALL(cases, '\t');
}

static void test_marks(void) {
  static const Case semicolons[] = {
      {"442|1.514|2.300|1.050", "number", "442|1514|2300|1050", .remark = "as thousands"},
      {"442|1,514|2,300|1,050", "number", "442|1514|2300|1050", .remark = "as thousands"},
      {"1.514|2.25|3", .type = "number"},
      {"1.514|1.200.000", "number", .values = "1514|1200000"},
      {"98.610|239.610", .type = "the point in “98.610” could mark"},
      {"1,234|5", .type = "the comma in “1,234” could mark"},
      {"1,5|2,5|3.5|4,5", .type = "“3.5” has another decimal mark"},
      {"1,234|2|oops|4", .type = "(--decimal).\nLine 4, column 1 (“x”): “oops”"},
      {"1|2|1e99", .type = "the number is too large"},
  };
  CHECK_ALL(semicolons, ';');
  static const Case commas[] = {
      {"98.611|239.612|120", .type = "number"},
      {"48,000|12,500", "number", "48000|12500", .remark = "as thousands"},
  };
  CHECK_ALL(commas, ',');
}

static void test_gaps(void) {
  static const Case cases[] = {
      {"1.5|..|-|2|—|unknown", "number", "1.5|?|?|2|?|?",
       .remark = "4 cells count as missing: “..”, “-”"},
      {"1|#DIV/0!|2|#VALUE!|#N/A", "number", "1|?|2|?|?", .remark = "“#DIV/0!”, “#VALUE!”."},
      {"red|#REF!|blue|-", "category", "red|?|blue|-", .remark = "“#REF!”"},
      {"+|-|+|-", .type = "category"},
      {"none|1|2|none|1", .type = "category"},
      {"4.8|<1.0|5.1|<0.5|1|2|3|4|5|6|7|8|9|10|11|12|13|14|15|16|17|18|19",
       .type = "2 cells from here on have words among the numbers: “<1.0”, “<0.5”"},
      {"EU|NA|AS|", "category", "EU|NA|AS|?", .remark = "“NA” is taken for a code"},
      {"K|Na|Ca", "category", NULL, .remark = "“Na” is taken for a code"},
      {"2024-03-14|0000-00-00|9999-12-31", "date", "2024-03-14|?|?", .remark = "count as missing"},
      {"YES|NA|NO", "category", .values = "YES|?|NO"},
      {"M|NA|F", "category", .values = "M|?|F"},
      {"|x||X", "category", "(blank)|X|(blank)|X", .remark = "one label"},
      {"|1||1", "category", .values = "(blank)|1|(blank)|1"},
      {"NA|yes|yes", "category", .values = "(blank)|yes|yes"},
  };
  CHECK_ALL(cases, ',');
  const char *const na[] = {"NA", NULL};
  check_with(&(Case){"Asia|NA|", "category", .values = "Asia|NA|?"}, ',',
             (CasReadOptions){.not_missing = na});
  check_with(&(Case){"EU|NA|AS", "category", .values = "EU|?|AS"}, ',',
             (CasReadOptions){.missing = na});
}

static void test_labels(void) {
  static const Case cases[] = {
      {"02134|SW1A|E1|N7|02134", .type = "category"},
      {"1.1|1.10|v2|v2|1.1", .type = "category"},
      {"02134|90210|02134", .type = "category"},
      {"01|02|03|01", .type = "category"},
      {"345989424480745804|345989424480745805", .type = "category"},
      {"999999999999998592|3999999", "number", .values = "9.99999999999999e+17|3999999"},
      {"Oct18|Nov 09|Oct18", .type = "category"},
      {"02134|90210|02134|10001|90210|SW1A", .type = "category"},
      {"007|12|300", "number", .values = "7|12|300"},
      {"AA|Aa|aa", "category", NULL, .remark = "letter case counts"},
      {"AaBb|AABB|aabb", "category", NULL, .remark = "letter case counts"},
      {"a|A|b|B", "category", NULL, .remark = "letter case counts"},
      {"m|M|F|f|M|F", "category", "M|M|F|F|M|F", .remark = "one label"},
      {"A|B|C|A|B|C|A|b", "category", "A|B|C|A|B|C|A|B", .remark = "“B” and “b” are taken for one"},
      {"yes|Yes|yes|no|yes.", "category", "yes|yes|yes|no|yes", .remark = "one label"},
      {"Co|CO|Ni|Co|CO", "category", NULL, .remark = "letter case counts"},
      {"No|NO|Yes|No", "category", "No|No|Yes|No", .remark = "one label"},
      {"NY|ny|NY|CA", "category", "NY|NY|NY|CA", .remark = "one label"},
      {"a  b|a b|a b|c", "category", .values = "a b|a b|a b|c"},
  };
  CHECK_ALL(cases, ',');
}

static guint count_labels(const char *usual, const char *rare, int n_rare) {
  g_autoptr(GString) text = g_string_new("x,n\n");
  for (int row = 0; row < 200; row++) {
    if (row < n_rare)
      g_string_append(text, rare);
    else
      g_string_append_c(text, usual[row % strlen(usual)]);
    g_string_append_printf(text, ",%d\n", row);
  }
  g_autofree char *path = cas_test_write("a.csv", text->str);
  g_autoptr(CasTable) table = cas_table_load(path, &(CasReadOptions){0}, NULL, NULL);
  return cas_table_column(table, 0)->categories->len;
}

static void test_what_recurs_is_no_slip(void) {
  static const struct {
    const char *usual, *rare;
    int n_rare;
    guint n_labels;
  } cases[] = {
      {"012", "3+", 5, 4}, {"012", "3+", 1, 0}, {"ABCDEFGH", "a", 20, 9}, {"ABCDEFGH", "a", 3, 8}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpuint(count_labels(cases[i].usual, cases[i].rare, cases[i].n_rare), ==,
                     cases[i].n_labels);
}

static void test_durations(void) {
  static const Case cases[] = {
      {"0:21:11|136:05:07|-01:30:00|00:01:23.5", "number", "1271|489907|-5400|83.5",
       .remark = "seconds"},
      {"8:30|14:05", "number", "30600|50700", .remark = "“8:30” is 30600"},
      {"3:25|4:01", "number", "205|241", "“3:25” is 205", "pace (min/km)"},
      {"59:30|1:02:10", "number", "3570|3730", .remark = "seconds"},
      {"29:49|18:05", "number", "1789|1085", .remark = "seconds"},
      {"9am|12 PM|11pm", "number", "32400|43200|82800", .remark = "seconds"},
      {"4h14|0:5:30|P1DT2H|2s 500ms", "number", "15240|330|93600|2.5", .remark = "seconds"},
      {"1:23.456|1:24.1", "number", "83.456|84.1", .remark = "seconds"},
      {"12:15 AM|6:30 pm", "number", "900|66600", .remark = "seconds"},
      {"18.00.00|19.30.00", "number", "64800|70200", .remark = "seconds"},
      {"2h 50m|19h|5m", "number", "10200|68400|300", .remark = "seconds"},
      {"0 days 00:21:11|1 day, 2:00:00|PT1H30M", "number", "1271|93600|5400", .remark = "seconds"},
      {"90 min|120 min|45 min", "number", "90|120|45", .remark = "in “min”"},
  };
  CHECK_ALL(cases, ',');
}

static void test_dates(void) {
  static const char *const spellings[] = {"2024-03-14",
                                          "2024/3/14",
                                          "14.03.2024",
                                          "14/03/24",
                                          "3/14/2024",
                                          "14 Mar 2024",
                                          "14-MAR-24",
                                          "March 14th, 2024",
                                          "14. März 2024",
                                          "Thu, 14 Mar 2024",
                                          "14 de marzo de 2024",
                                          "2024年3月14日",
                                          "20240314T000000",
                                          "20240314 00:00",
                                          "14MAR2024:00:00:00",
                                          "2024/03/14 2:00:00 AM GMT+2",
                                          "2024-03-14 12AM",
                                          "2024-03-14_00-00-00",
                                          "14.03.2024, 00.00 Uhr",
                                          "2024-03-14T02:00+02:00",
                                          "Thu Mar 14 00:00:00 UTC 2024",
                                          "3/14/2024 12:00:00 AM"};
  for (gsize i = 0; i < G_N_ELEMENTS(spellings); i++)
    check_with(&(Case){spellings[i], "date", .values = "2024-03-14"}, ';', (CasReadOptions){0});
  static const Case cases[] = {
      {"01/02/2024|13/02/2024", "date", .values = "2024-02-01|2024-02-13"},
      {"01/02/2024|01/13/2024 6:30 PM", "date", .values = "2024-01-02|2024-01-13 18:30:00"},
      {"01.02.2024|03.04.2024", "date", .values = "2024-02-01|2024-04-03"},
      {"01/11/2023|01/12/2023|01/11/2024", "date", .values = "2023-11-01|2023-12-01|2024-11-01"},
      {"10/03/2004 23:00|11/03/2004 00:00", "date", .values = "2004-03-10 23:00:00|2004-03-11"},
      {"24-03-14|24-04-01|24-04-26", "date", .values = "2024-03-14|2024-04-01|2024-04-26"},
      {"1949-01|Feb 1949|Mar-99|1949 Q3", "date",
       .values = "1949-01-01|1949-02-01|1999-03-01|1949-07-01"},
      {"20240314|20240315", "date", "2024-03-14|2024-03-15", "read as dates", "order date"},
      {"45365|45366.5", "date", "2024-03-14|2024-03-15 12:00:00", "is 2024-03-14", "Date"},
      {"2024M03|2021-W01|2020W53|Jan-49", "date",
       .values = "2024-03-01|2021-01-04|2020-12-28|1949-01-01"},
      {"20240314183005|03.2024", "date", "2024-03-14 18:30:05|2024-03-01", "read as dates",
       "Datum"},
      {"45365|41000", "number", .name = "Consolidated sales to date"},
      {"20240314|20240315", .type = "number"},
      {"1.2.10|1.3.11|1.2.10", .type = "category"},
      {"01/02/2024|03/04/2024", .type = "“01/02/2024” could have the day or the month first"},
  };
  CHECK_ALL(cases, ';');
  check_with(&(Case){"01/02/2024|03/04/2024", "date", .values = "2024-01-02|2024-03-04"}, ',',
             (CasReadOptions){.date_order = CAS_MONTH_FIRST});
  g_autofree char *both = cas_test_read_text(
      "a.csv", "from,to\n01/02/2024,25/02/2024\n03/04/2024,09/04/2024\n", (CasReadOptions){0});
  g_assert_cmpstr(both, ==, "from:2024-02-01|2024-04-03; to:2024-02-25|2024-04-09; ");
}

static void test_chosen_types(void) {
  const char *const first[] = {"1", NULL};
  CasReadOptions number = {.typed[CAS_COLUMN_NUMBER] = first};
  check_with(&(Case){"5 g|3 kg|7 g", "number", "5|?|7", .remark = "1 cell cannot be read"}, ',',
             number);
  check_with(&(Case){"02134|90210", "number", .values = "2134|90210"}, ',', number);
  check_with(&(Case){"red|blue", .type = "cannot be read as numbers: it holds “red”, “blue”"}, ',',
             number);
  check_with(&(Case){"1.1|1.10|2.0", .type = "category"}, ',',
             (CasReadOptions){.typed[CAS_COLUMN_CATEGORY] = first});
  check_with(
      &(Case){"20240314|20240315", "date", "2024-03-14|2024-03-15", .remark = "read as dates"}, ',',
      (CasReadOptions){.typed[CAS_COLUMN_DATE] = first});
}

/* The first thousand rows look like plain numbers, and only later ones show what the columns are.
 */
static void test_late_surprises(void) {
  g_autoptr(GString) text = g_string_new("zip;size;cost;tick\n");
  for (int row = 0; row < 3000; row++)
    g_string_append_printf(text, "%s;%s;%s;%s\n", row < 2000 ? "90210" : "02134",
                           row < 2000 ? "7" : "2,5", row < 2000 ? "10" : "12 €",
                           row % 2 ? "1" : "");
  g_autofree char *dump = cas_test_read_text("a.csv", text->str, (CasReadOptions){0});
  cas_assert_contains(dump, "|90210|02134|");
  cas_assert_contains(dump, "|7|2.5|");
  cas_assert_contains(dump, "|10|12|");
  cas_assert_contains(dump, "tick:(blank)|1|");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/typing/amounts", test_amounts);
  g_test_add_func("/typing/marks", test_marks);
  g_test_add_func("/typing/gaps", test_gaps);
  g_test_add_func("/typing/labels", test_labels);
  g_test_add_func("/typing/recurring", test_what_recurs_is_no_slip);
  g_test_add_func("/typing/durations", test_durations);
  g_test_add_func("/typing/dates", test_dates);
  g_test_add_func("/typing/chosen-types", test_chosen_types);
  g_test_add_func("/typing/late-surprises", test_late_surprises);
  return g_test_run();
}
