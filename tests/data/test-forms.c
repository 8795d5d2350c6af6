/* One table, written in many forms, must give the same model and the same predictions. */
#include "model/prediction.h"
#include "tests/data/writers.h"

#include <math.h>

#define N_TABLES 4
#define FORMS_A_TABLE 30
#define MAX_ROWS 90
#define DAYS_TO_1970 25569

enum { AMOUNT, COUNT, SHARE, KIND, DAY, PRICE, N_COLUMNS };

static const char *const names[] = {"amount", "head count", "share", "kind", "day", "price"};
static const int decimals[] = {[AMOUNT] = 2, [SHARE] = 3, [PRICE] = 1};
static const char *const kinds[] = {"plain", "red, ripe", "12\" größe", "a;b|c", "007", "<b> & c"};

/* Numbers are in units of their last decimal, and dates in days since 1970. */
typedef struct {
  int n_rows;
  double cells[MAX_ROWS][N_COLUMNS];
} Table;

static Table draw_table(CasRandom *random) {
  Table table = {.n_rows = MAX_ROWS - cas_random_below(random, 30)};
  int blank_row = 5 + cas_random_below(random, 40);
  for (int r = 0; r < table.n_rows; r++) {
    double *row = table.cells[r];
    row[AMOUNT] = cas_random_below(random, 4000000) - 1000000;
    row[COUNT] = cas_random_below(random, 9000);
    row[SHARE] = cas_random_below(random, 3000);
    row[KIND] = cas_random_below(random, G_N_ELEMENTS(kinds));
    row[DAY] = 18000 + cas_random_below(random, 900);
    row[PRICE] =
        round(row[AMOUNT] / 300 + row[COUNT] + 2 * row[SHARE] + 900 * row[KIND]) + row[DAY];
    for (int c = 0; c < N_COLUMNS; c++)
      if (r == blank_row || cas_random_below(random, 12) == 0)
        row[c] = NAN;
  }
  return table;
}

typedef enum { TEXT, XLSX, ODS, XLS } Container;

typedef struct {
  Container container;
  const char *separator, *point, *thousands, *gap, *date, *line_end, *start, *packing;
  int n_titles;
  gboolean quotes_all, is_shuffled;
  int order[N_COLUMNS];
} Form;

static const Form plain_form = {TEXT, ",",  ".", "", "",
                                "%F", "\n", "",  "", .order = {0, 1, 2, 3, 4, 5}};

static const char *pick(CasRandom *random, const char *const *choices) {
  return choices[cas_random_below(random, (int)g_strv_length((char **)choices))];
}
#define PICK(...) pick(random, (const char *[]){__VA_ARGS__, NULL})

static Form draw_form(CasRandom *random) {
  Form form = plain_form;
  form.container = cas_random_below(random, 2) ? TEXT : XLSX + cas_random_below(random, 3);
  form.separator = PICK(",", ";", "\t", "|");
  form.point = PICK(".", ",");
  form.thousands = PICK("", *form.point == '.' ? "," : ".", "'", " ", "\u00A0");
  form.gap = PICK("", "", "?", "NA", "#N/A");
  form.date = PICK("%F", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%Y", "%Y/%m/%d");
  form.line_end = PICK("\n", "\r\n");
  form.start = PICK("", "\ufeff");
  form.packing = PICK("", "", "", ".gz", ".bz2", ".xz", ".zip");
  form.n_titles = cas_random_below(random, 3);
  form.quotes_all = cas_random_below(random, 3) == 0;
  form.is_shuffled = cas_random_below(random, 2);
  for (int c = 1; form.is_shuffled && c < N_COLUMNS; c++) {
    int other = cas_random_below(random, c + 1);
    form.order[c] = form.order[other];
    form.order[other] = c;
  }
  return form;
}

static char *spell_number(double units, int n_decimals, const char *point, const char *thousands) {
  g_autofree char *digits = g_strdup_printf("%0*d", n_decimals + 1, (int)fabs(units));
  GString *text = g_string_new(units < 0 ? "-" : "");
  for (int i = 0, n_whole = (int)strlen(digits) - n_decimals; digits[i]; i++) {
    if (i > 0 && i <= n_whole && (n_whole - i) % 3 == 0)
      g_string_append(text, i == n_whole ? point : thousands);
    g_string_append_c(text, digits[i]);
  }
  return g_string_free(text, FALSE);
}

static char *spell_date(double days, const char *format) {
  g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc((gint64)days * 86400);
  return g_date_time_format(moment, format);
}

typedef struct {
  const Form *form;
  GString *text;
  GByteArray *records;
  int row, column;
} Writer;

static void write_word(Writer *writer, const char *word) {
  const Form *form = writer->form;
  g_autofree char *escaped = g_markup_escape_text(word, -1);
  g_autofree char *latin = g_convert(word, -1, "ISO-8859-1", "UTF-8", NULL, NULL, NULL);
  g_autoptr(GString) doubled = g_string_new(word);
  g_string_replace(doubled, "\"", "\"\"", 0);
  gboolean quoted = form->quotes_all || strstr(word, form->separator) || strchr(word, '"');
  if (form->container == TEXT)
    g_string_append_printf(writer->text, quoted ? "%s\"%s\"" : "%s%s",
                           writer->column > 0 ? form->separator : "", doubled->str);
  else if (form->container == XLSX)
    g_string_append_printf(writer->text, "<c t='inlineStr'><is><t>%s</t></is></c>", escaped);
  else if (form->container == ODS)
    g_string_append_printf(writer->text, "<table-cell><p>%s</p></table-cell>", escaped);
  else
    cas_test_add_record(writer->records, 0x0204, "wwwwbt", writer->row, writer->column, 0,
                        (int)strlen(latin), 0, latin);
}

/* As a true number or date of a workbook. */
static void write_native(Writer *writer, double value, int column) {
  gboolean is_date = column == DAY;
  g_autofree char *number =
      spell_number(value + (is_date ? DAYS_TO_1970 : 0), decimals[column], ".", "");
  g_autofree char *date = is_date ? spell_date(value, "%F") : NULL;
  if (writer->form->container == XLSX)
    g_string_append_printf(writer->text, "<c s='%d'><v>%s</v></c>", is_date, number);
  else if (writer->form->container == ODS)
    g_string_append_printf(writer->text,
                           is_date ? "<table-cell value-type='date' date-value='%s'/>"
                                   : "<table-cell value-type='float' value='%s'/>",
                           is_date ? date : number);
  else
    cas_test_add_record(writer->records, 0x0203, "wwwd", writer->row, writer->column, is_date,
                        g_ascii_strtod(number, NULL));
}

static void write_value(Writer *writer, double value, int column) {
  const Form *form = writer->form;
  if (isnan(value) || column == KIND) {
    write_word(writer, isnan(value) ? form->gap : kinds[(int)value]);
  } else if (form->container != TEXT) {
    write_native(writer, value, column);
  } else {
    g_autofree char *text =
        column == DAY ? spell_date(value, form->date)
                      : spell_number(value, decimals[column], form->point, form->thousands);
    write_word(writer, text);
  }
}

/* Rows below 0 are the header and, above it, titles. */
static void write_row(Writer *writer, const Table *table, int row) {
  const Form *form = writer->form;
  const char *const starts[] = {"", "<row>", "<table-row>", ""};
  const char *const ends[] = {form->line_end, "</row>", "</table-row>", ""};
  g_string_append(writer->text, starts[form->container]);
  for (writer->column = 0; writer->column < (row < -1 ? 1 : N_COLUMNS); writer->column++) {
    int column = form->order[writer->column];
    if (row < -1)
      write_word(writer, row == -1 - form->n_titles ? "Sales by region" : "");
    else if (row == -1)
      write_word(writer, names[column]);
    else
      write_value(writer, table->cells[row][column], column);
  }
  g_string_append(writer->text, ends[form->container]);
  writer->row++;
}

static char *write_unpacked(const Table *table, const Form *form) {
  const char *const starts[] = {form->start, "", "<table name='S'>", ""};
  g_autoptr(GString) text = g_string_new(starts[form->container]);
  g_autoptr(GByteArray) records = g_byte_array_new();
  Writer writer = {form, text, .records = records};
  for (int row = -1 - form->n_titles; row < table->n_rows; row++)
    write_row(&writer, table, row);
  if (form->container == XLSX)
    return cas_test_write_workbook("", text->str, "");
  if (form->container == ODS)
    return cas_test_write_ods(g_string_append(text, "</table>")->str);
  return form->container == XLS ? cas_test_write_xls(NULL, records)
                                : cas_test_write_bytes("form.csv", cas_test_bytes(text->str));
}

static char *write_form(const Table *table, const Form *form) {
  g_autofree char *path = write_unpacked(table, form);
  if (!*form->packing)
    return g_steal_pointer(&path);
  g_autofree char *inner = g_path_get_basename(path);
  g_autofree char *outer = g_strconcat(inner, form->packing, NULL);
  if (g_str_equal(form->packing, ".zip"))
    return cas_test_write_zip(outer, &(CasZipEntry){inner, cas_test_contents(path)}, 1);
  return cas_test_write_compressed(outer, &(CasZipEntry){NULL, cas_test_contents(path)}, 1);
}

static CasModel *train(const char *path) {
  g_autoptr(GError) error = NULL;
  g_autoptr(CasTable) table = cas_table_load(path, &(CasReadOptions){0}, NULL, &error);
  g_assert_no_error(error);
  g_autoptr(CasProblem) problem =
      cas_problem_new(table, &(CasTaskOptions){.target = "price"}, &error);
  g_assert_no_error(error);
  g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){"linear", .seed = 1});
  CasModel *model = cas_run_model(run);
  g_assert_cmpint(model->inputs->len, ==, N_COLUMNS - 1);
  return model;
}

static CasPrediction *predict(CasModel *model, const char *path) {
  g_autoptr(GError) error = NULL;
  CasCases *cases = cas_cases_load(model, path, &(CasReadOptions){0}, NULL, &error);
  g_assert_no_error(error);
  return cas_predict(cases, NULL, NULL);
}

static void assert_alike(const Table *table, CasPrediction *first, CasPrediction *second) {
  g_assert_cmpint(first->n_rows, ==, table->n_rows);
  g_assert_cmpint(second->n_rows, ==, table->n_rows);
  for (int row = 0; row < table->n_rows; row++) {
    g_assert_cmpfloat(cas_prediction_value(first, row, 0), ==,
                      cas_prediction_value(second, row, 0));
    if (!isnan(table->cells[row][PRICE]))
      g_assert_cmpfloat(cas_prediction_actual(second, row, 0), ==, table->cells[row][PRICE] / 10);
  }
  cas_prediction_unref(first);
  cas_prediction_unref(second);
}

static void test_forms(gconstpointer seed) {
  CasRandom random = cas_random_new(GPOINTER_TO_INT(seed), CAS_STREAM_SAMPLE);
  Table table = draw_table(&random);
  g_autofree char *written = write_form(&table, &plain_form);
  g_autofree char *plain = cas_test_write_bytes("plain.csv", cas_test_contents(written));
  g_autoptr(CasModel) model = train(plain);
  for (int i = 0; i < FORMS_A_TABLE; i++) {
    Form form = draw_form(&random);
    g_autofree char *path = write_form(&table, &form);
    g_test_message("Form %d, %s: %s, “1%s234%s5”, %s, gap “%s”, %d titles", i, path, form.separator,
                   form.thousands, form.point, form.date, form.gap, form.n_titles);
    assert_alike(&table, predict(model, plain), predict(model, path));
    /* Columns in another order meet other starting weights. */
    g_autoptr(CasModel) other = train(path);
    assert_alike(&table, predict(form.is_shuffled ? other : model, plain), predict(other, path));
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  const char *wanted = g_getenv("CASCADE_LAB_CASES");
  for (int seed = 1; seed <= (wanted ? g_ascii_strtoll(wanted, NULL, 10) : N_TABLES); seed++) {
    g_autofree char *name = g_strdup_printf("/forms/table-%d", seed);
    g_test_add_data_func(name, GINT_TO_POINTER(seed), test_forms);
  }
  return g_test_run();
}
