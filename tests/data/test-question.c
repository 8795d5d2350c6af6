/* What is predicted when nobody says, and the remarks on it. */
#include "data/load.h"
#include "tests/support/support.h"

#define N_ROWS 240

/* A kind of column, by a letter: a measurement that follows the row's hidden class, one that does
 * not, or a whole one; the class as a word, a code or a flag; 0 or 1; yes or no; one of five words;
 * a counter, or a rising number with holes; a constant; a date; a year; and occasional phrases. */
static void add_cell(GString *text, char kind, int row, CasRandom *random) {
  static const char wholes[] = "wCFbirkY";
  int class = row * 7 / 5 % 3;
  double noise = cas_random_unit(random);
  if (strchr("mu", kind))
    g_string_append_printf(text, "%.3f", 10 * noise + (kind == 'm' ? 3 * class : 0));
  else if (strchr(wholes, kind))
    g_string_append_printf(text, "%d",
                           (int[]){(int)(200 * noise), class + 1, class > 0, noise < 0.5, row + 1,
                                   3 * row + (noise < 0.5), 7,
                                   2000 + row % 9}[strchr(wholes, kind) - wholes]);
  else if (kind == 'c')
    g_string_append(text, ((const char *[]){"oak", "elm", "ash"})[class]);
  else if (kind == 'y')
    g_string_append(text, noise < 0.5 ? "yes" : "no");
  else if (kind == 'f')
    g_string_append_printf(text, "%cx", "pqrst"[(int)(5 * noise)]);
  else if (kind == 'd')
    g_string_append_printf(text, "2024-%02d-%02d", 1 + row / 28, 1 + row % 28);
  else
    g_string_append(text, noise < 0.3 ? "see the log" : noise < 0.7 ? "ask again" : "");
}

static CasProblem *draft(const char *text, const CasTaskOptions *options) {
  g_autofree char *path = cas_test_write("a.csv", text);
  g_autoptr(GError) error = NULL;
  g_autoptr(CasTable) table = cas_table_load(path, &(CasReadOptions){0}, NULL, &error);
  g_assert_no_error(error);
  return cas_problem_draft(table, options ? options : &(CasTaskOptions){0}, NULL);
}

static CasProblem *draft_kinds(const char *header, const char *kinds,
                               const CasTaskOptions *options) {
  g_autoptr(GString) text = g_string_new(header);
  g_string_append(text, header ? "\n" : "");
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int row = 0; row < N_ROWS; row++)
    for (const char *kind = kinds; *kind; kind++) {
      add_cell(text, *kind, row, &random);
      g_string_append_c(text, kind[1] ? ',' : '\n');
    }
  return draft(text->str, options);
}

static char *remarks_of(const CasProblem *problem) {
  GString *all = g_string_new(NULL);
  for (guint i = 0; i < problem->remarks->len; i++)
    g_string_append_printf(all, "%s\n", (const char *)problem->remarks->pdata[i]);
  return g_string_free(all, FALSE);
}

static void test_names_settle_it_in_any_order(void) {
  static const struct {
    const char *name;
    char kind;
  } outcomes[] = {{"SURVIVED", 'b'},    {"is_fraud", 'b'},    {"hasChurned", 'y'},
                  {"Überlebt", 'y'},    {"Diagnóstico", 'f'}, {"Class label", 'f'},
                  {"y", 'u'},           {"SalePrice", 'w'},   {"Prix (€)", 'w'},
                  {"DEATH_EVENT", 'b'}, {"标签", 'b'},        {"Target variable", 'u'}};
  for (gsize i = 0; i < G_N_ELEMENTS(outcomes); i++)
    for (int place = 0; place < 5; place++) {
      g_autoptr(GString) header = g_string_new("aa,bb,cc,dd,");
      g_autoptr(GString) kinds = g_string_insert_c(g_string_new("ufuf"), place, outcomes[i].kind);
      g_string_insert(g_string_insert_c(header, 3L * place, ','), 3L * place, outcomes[i].name);
      g_autoptr(CasProblem) problem =
          draft_kinds(g_string_truncate(header, header->len - 1)->str, kinds->str, NULL);
      g_assert_cmpstr(cas_table_column(problem->table, problem->target)->name, ==,
                      outcomes[i].name);
      g_assert_true(problem->target_guessed);
    }
}

static void test_kinds_and_places(void) {
  static const struct {
    const char *header, *kinds;
    int target;
  } tables[] = {
      /* A lone column of classes. */
      {"tree,a,b,c", "cmmm", 0},
      {"a,tree,b,c", "mcmm", 1},
      {NULL, "cmmm", 0},
      {NULL, "Cmmmm", 0},
      {"flag,a,b,c", "Fmmm", 0},
      {NULL, "fyyyyy", 0},
      {"glyph,p1,p2,p3,p4", "wwwww", 0},
      /* A plausible last column stays. */
      {NULL, "cmmmw", 4},
      {"sex,a,b,c", "cmmm", 3},
      {"tree,a,b,c,cost", "cmmmm", 4},
      {"rooms,a,b,c", "Cmmm", 3},
      {"score,type,a,b", "ufuy", 3},
      {"Class,age,a,Survived", "fwub", 3},
      {"price,a,b,units sold", "uuuw", 3},
      {"previous result,target speed,a,b", "fuyf", 3},
      {"x,y,z,t", "uuuu", 3},
      {"x1,y1,x2,y2,gap", "uuuuu", 4},
      {"tree,x,y", "cmm", 2},
      {"price,a,b,c", "uuuy", 3},
      {"height,mass,foot,gender", "mmmc", 3},
      {"g1,g2,g3", "www", 2},
      {"a,churn,b,total charges", "uyuu", 1},
      /* These are never the target. */
      {"a,b,c,Checked by", "uuuf", 2},
      {"a,b,c,replicate", "uuuC", 2},
      {"a,b,c,Comments", "uuuf", 2},
      {"a,b,c,d", "uuun", 2},
      {"a,b,c,d", "uuuk", 2},
      {"a,b,c,d", "uuud", 2},
      {"a,b,c,Start year", "uuuY", 2},
      {"a,b,c,OrderNumber", "uuur", 2},
      {"n,d", "ud", 0},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(tables); i++) {
    g_test_message("%s %s", tables[i].header ? tables[i].header : "", tables[i].kinds);
    g_autoptr(CasProblem) problem = draft_kinds(tables[i].header, tables[i].kinds, NULL);
    g_assert_cmpint(problem->target, ==, tables[i].target);
    g_assert_cmpint(problem->n_targets, ==, 1);
    g_assert_null(problem->objection);
  }
}

static void test_a_factor_is_no_class(void) {
  g_autoptr(GString) text = g_string_new("mix,a,b,c\n");
  CasRandom random = cas_random_new(2, CAS_STREAM_SAMPLE);
  for (int row = 0; row < N_ROWS; row++) {
    float x[3];
    cas_random_fill(&random, x, 3, 1);
    g_string_append_printf(text, "%c,%f,%f,%f\n", "pq"[row % 2], x[0], x[1],
                           x[0] + x[2] + (float)(row % 2));
  }
  g_autoptr(CasProblem) problem = draft(text->str, NULL);
  g_assert_cmpint(problem->target, ==, 3);
}

static void test_sibling_outcomes(void) {
  g_autoptr(CasProblem) both = draft_kinds("X1,X2,X3,Y1,Y2", "uuuuu", NULL);
  g_autofree char *guessed = cas_problem_describe_question(both);
  cas_assert_contains(guessed, "The targets are “Y1”, “Y2”, and the task is regression. Both were");
  g_autoptr(CasProblem) one =
      draft_kinds("X1,X2,X3,Y1,Y2", "uuuuu", &(CasTaskOptions){"Y2", .task = CAS_TASK_REGRESSION});
  g_autofree char *given = cas_problem_describe_question(one);
  g_assert_cmpstr(given, ==, "The target is “Y2”, and the task is regression.");
  g_autofree char *remarks = remarks_of(one);
  cas_assert_contains(remarks, "“Y1” is an input, but is named like the target");
}

static void test_identifiers(void) {
  g_autoptr(CasProblem) problem = draft_kinds(
      "EmployeeNumber,patient,Lot no.,depth,Reynolds number,order,when,y", "rirrrCdu", NULL);
  for (int c = 0; c < 7; c++)
    g_assert_cmpint(problem->roles[c], ==, c < 3 ? CAS_ROLE_IGNORE : CAS_ROLE_INPUT);
}

typedef void Writer(GString *text, int row, const float *x);

/* Of a table with two columns of noise, and then what `write` adds. */
static CasProblem *draft_written(Writer *write, const char *names) {
  g_autoptr(GString) text = g_string_new("a,b,");
  g_string_append_printf(text, "%s\n", names);
  CasRandom random = cas_random_new(3, CAS_STREAM_SAMPLE);
  for (int row = 0; row < 600; row++) {
    float x[5];
    cas_random_fill(&random, x, 5, 1);
    g_string_append_printf(text, "%.3f,%.3f,", x[3], x[4]);
    write(text, row, x);
    g_string_append_c(text, '\n');
  }
  return draft(text->str, NULL);
}

#define WRITER(name, ...)                                                                          \
  static void name(GString *text, G_GNUC_UNUSED int row, const float *x) {                         \
    g_string_append_printf(text, __VA_ARGS__);                                                     \
  }

WRITER(nearly_the_class, "%c,%d", "pq"[(x[0] > 0) ^ (row % 30 == 0)], x[0] > 0)
WRITER(a_hint_of_the_class, "%c,%d", "pq"[(x[0] > 0) ^ (row % 7 == 0)], x[0] > 0)
WRITER(cut_into_classes, "%.3f,%d", x[0] + 0.02 * x[1], x[0] > 0.3)
WRITER(beside_a_rare_class, "%.3f,%d", x[0], row % 50 == 0)
WRITER(filled_in_afterwards, "%.*s,%d", x[0] > 0 ? 1 + row % 4 : 0, "7531", x[0] > 0)
WRITER(its_logarithm, "%.3f,%.3f", 4 * x[0] + 0.03 * x[1], exp(4 * x[0]))
WRITER(a_good_predictor, "%.3f,%.3f", x[0] + 0.25 * x[1], x[0])
WRITER(its_band, "%c,%.3f", "lmh"[(x[0] > -0.3) + (x[0] > 0.5)], x[0])
WRITER(its_parts, "%.2f,%.2f,%.2f", x[0], x[1], x[0] - x[1])
WRITER(a_plane, "%.2f,%.2f,%.2f", x[0], x[1], 2 * x[0] - x[1])
WRITER(coded_low, "%.2f,%.2f", row % 20 ? 900 + 500 * x[0] : -200, x[1])
WRITER(coded_high, "%.2f,%.2f", row % 20 ? 50 * x[0] : 9999, x[1])
WRITER(up_to_99, "%d,%.2f", (int)(50 + 50 * x[0]), x[1])
WRITER(mostly_zero, "%.0f,%.2f", row % 3 ? 0 : 900 + 50 * x[0], x[1])
WRITER(twelve_codes, "%.2f,%d", x[0], 1 + row % 12)
WRITER(a_class_named_na, "%.2f,%s", x[0], (const char *[]){"Europe", "NA", "Asia"}[row % 3])

static void test_remarks(void) {
  static const struct {
    Writer *write;
    const char *names, *remark, *gap;
  } tables[] = {
      {nearly_the_class, "c,y", "“c” alone gives the target away", NULL},
      {cut_into_classes, "c,y", "“c” alone gives the target away", NULL},
      {filled_in_afterwards, "c,y", "Whether “c” is missing gives the target away", NULL},
      {its_logarithm, "c,y", "“c” alone gives the target away", NULL},
      {its_band, "c,y", "“c” alone gives the target away", NULL},
      {its_parts, "c,d,y", "The sum “c” − “d” gives the target away", NULL},
      {coded_low, "c,y", "-200 stands apart from the other values of “c”", "-200"},
      {coded_high, "c,y", "(--missing)", "9999"},
      {twelve_codes, "c,d", "(--task classification)", NULL},
      {a_class_named_na, "c,y", "200 rows have no target and are left out. “NA” counts as a gap",
       NULL},
      {a_hint_of_the_class, "c,y", NULL, NULL},
      {beside_a_rare_class, "c,y", NULL, NULL},
      {a_good_predictor, "c,y", NULL, NULL},
      {a_plane, "c,d,y", NULL, NULL},
      {up_to_99, "c,y", NULL, NULL},
      {mostly_zero, "c,y", NULL, NULL},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(tables); i++) {
    g_autoptr(CasProblem) problem = draft_written(tables[i].write, tables[i].names);
    g_autofree char *remarks = remarks_of(problem);
    if (tables[i].remark)
      cas_assert_contains(remarks, tables[i].remark);
    else
      g_assert_cmpstr(remarks, ==, "");
    g_assert_cmpstr(problem->suspected_gap, ==, tables[i].gap);
  }
}

WRITER(with_slips, "%.2f%s,%.2f%s", x[0], row == 5 ? "oops!" : "", x[1], row == 9 ? "eek!" : "")

static void test_one_objection_names_every_column(void) {
  g_autoptr(CasProblem) problem = draft_written(with_slips, "c,y");
  g_assert_true(problem->misread);
  cas_assert_contains(problem->objection, "oops!");
  cas_assert_contains(problem->objection, "eek!");
  g_assert_cmpint(problem->remarks->len, ==, 0);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/question/names", test_names_settle_it_in_any_order);
  g_test_add_func("/question/kinds-and-places", test_kinds_and_places);
  g_test_add_func("/question/factor", test_a_factor_is_no_class);
  g_test_add_func("/question/siblings", test_sibling_outcomes);
  g_test_add_func("/question/identifiers", test_identifiers);
  g_test_add_func("/question/remarks", test_remarks);
  g_test_add_func("/question/objection", test_one_objection_names_every_column);
  return g_test_run();
}
