/* The grammars and Morse code follow Fahlman (1991), and the Mackey-Glass series Yao and Liu
 * (1997). */
#include "data/formats/sequence-samples.h"

#include "core/random.h"

#include <math.h>
#include <string.h>

#define SYMBOLS "BTSXPVE"
#define REBER_STRINGS 128
#define EMBEDDED_STRINGS 256

#define DELAY 17
#define TICKS 10 /* of the integration, in one unit of time */
#define FIRST_TIME 118
#define N_TIMES 1000
#define SPACING 6
#define N_LAGS 4

enum { NAME, INPUT, TARGET };

static CasColumn *add_names(CasTable *table, const char *name, CasColumnType type) {
  table->sequence_column = g_strdup(name);
  table->is_encoded = TRUE;
  return cas_table_add_column(table, name, type);
}

static void add_letters(CasColumn *column, const char *letters) {
  for (; *letters; letters++)
    g_ptr_array_add(column->categories, g_strndup(letters, 1));
}

static void add_step(CasTable *table, int name, int input, int target, guint32 answers) {
  cas_column_append(cas_table_column(table, NAME), name);
  cas_column_append(cas_table_column(table, INPUT), input);
  cas_column_append(cas_table_column(table, TARGET), target);
  g_array_append_val(table->answers, answers);
  table->n_rows++;
}

typedef struct {
  CasTable *table;
  CasRandom random;
  const char *classes;
  int string;
  char last;
} Grammar;

/* Goes on with one of the symbols, all of which are legal here, and says which. */
static int go_on(Grammar *grammar, const char *legal) {
  int choice = legal[1] ? cas_random_below(&grammar->random, 2) : 0;
  guint32 answers = 0;
  for (const char *symbol = legal; *symbol; symbol++)
    answers |= 1U << (strchr(grammar->classes, *symbol) - grammar->classes);
  add_step(grammar->table, grammar->string, (int)(strchr(SYMBOLS, grammar->last) - SYMBOLS),
           (int)(strchr(grammar->classes, legal[choice]) - grammar->classes), answers);
  grammar->last = legal[choice];
  return choice;
}

/* From after its B to its E. */
static void walk(Grammar *grammar) {
  static const struct {
    const char *symbols;
    int next[2];
  } states[] = {{"TP", {1, 2}}, {"SX", {1, 3}}, {"TV", {2, 4}},
                {"XS", {2, 5}}, {"PV", {3, 5}}, {"E", {-1}}};
  for (int state = 0; state >= 0;)
    state = states[state].next[go_on(grammar, states[state].symbols)];
}

static void walk_embedded(Grammar *grammar) {
  int branch = go_on(grammar, "TP");
  go_on(grammar, "B");
  walk(grammar);
  go_on(grammar, branch == 0 ? "T" : "P");
  go_on(grammar, "E");
}

static void fill_grammar(CasTable *table, const char *classes, int n_strings,
                         void (*write_string)(Grammar *)) {
  add_names(table, "string", CAS_COLUMN_NUMBER);
  add_letters(cas_table_add_column(table, "symbol", CAS_COLUMN_CATEGORY), SYMBOLS);
  add_letters(cas_table_add_column(table, "next", CAS_COLUMN_CATEGORY), classes);
  table->task = CAS_TASK_CLASSIFICATION;
  table->answers = g_array_new(FALSE, FALSE, sizeof(guint32));
  Grammar grammar = {table, cas_random_new(1, CAS_STREAM_SAMPLE), .classes = classes};
  for (grammar.string = 1; grammar.string <= 2 * n_strings; grammar.string++) {
    grammar.last = 'B';
    write_string(&grammar);
    if (grammar.string == n_strings)
      table->part_rows[CAS_TRAIN] = table->n_rows;
  }
  table->part_rows[CAS_TEST] = table->n_rows - table->part_rows[CAS_TRAIN];
}

/* B never follows a symbol here, so it is no class. */
void cas_fill_reber(CasTable *table) {
  fill_grammar(table, &SYMBOLS[1], REBER_STRINGS, walk);
}

void cas_fill_embedded_reber(CasTable *table) {
  fill_grammar(table, SYMBOLS, EMBEDDED_STRINGS, walk_embedded);
}

/* Fahlman's strobe, which is on where a letter ends, is here the class of all other steps. */
void cas_fill_morse(CasTable *table) {
  static const char *const codes[] = {".-",   "-...", "-.-.", "-..",  ".",    "..-.", "--.",
                                      "....", "..",   ".---", "-.-",  ".-..", "--",   "-.",
                                      "---",  ".--.", "--.-", ".-.",  "...",  "-",    "..-",
                                      "...-", ".--",  "-..-", "-.--", "--.."};
  add_letters(add_names(table, "code", CAS_COLUMN_CATEGORY), G_CSET_A_2_Z);
  cas_table_add_column(table, "signal", CAS_COLUMN_NUMBER);
  CasColumn *letters = cas_table_add_column(table, "letter", CAS_COLUMN_CATEGORY);
  g_ptr_array_add(letters->categories, g_strdup("no letter"));
  add_letters(letters, G_CSET_A_2_Z);
  table->task = CAS_TASK_CLASSIFICATION;
  table->answers = g_array_new(FALSE, FALSE, sizeof(guint32));
  table->needs_clear_answers = table->is_puzzle = TRUE;
  for (int letter = 0; letter < (int)G_N_ELEMENTS(codes); letter++) {
    for (const char *mark = codes[letter]; *mark; mark++)
      for (const char *bit = *mark == '.' ? "10" : "110"; *bit; bit++)
        add_step(table, letter, *bit - '0', 0, 1);
    add_step(table, letter, 0, 1 + letter, 1U << (1 + letter));
  }
  table->part_rows[CAS_TRAIN] = table->n_rows;
}

static double slope(double x, double delayed) {
  return 0.2 * delayed / (1 + pow(delayed, 10)) - 0.1 * x;
}

/* By the fourth-order Runge-Kutta rule, with the delayed value interpolated between ticks. */
static double *integrate(int n_ticks) {
  double *x = g_new0(double, n_ticks + 1);
  double h = 1.0 / TICKS;
  x[0] = 1.2;
  for (int i = 0; i < n_ticks; i++) {
    int then = i - DELAY * TICKS;
    double early = then < 0 ? 0 : x[then];
    double late = then < 0 ? 0 : x[then + 1];
    double k1 = slope(x[i], early);
    double k2 = slope(x[i] + h / 2 * k1, (early + late) / 2);
    double k3 = slope(x[i] + h / 2 * k2, (early + late) / 2);
    x[i + 1] = x[i] + h / 6 * (k1 + 2 * k2 + 2 * k3 + slope(x[i] + h * k3, late));
  }
  return x;
}

void cas_fill_mackey_glass(CasTable *table) {
  static const char *const names[N_LAGS + 1] = {"x(t-18)", "x(t-12)", "x(t-6)", "x(t)", "x(t+6)"};
  g_autofree double *x = integrate((FIRST_TIME + N_TIMES + SPACING) * TICKS);
  CasColumn *halves = add_names(table, "half", CAS_COLUMN_NUMBER);
  CasColumn *times = cas_table_add_column(table, "t", CAS_COLUMN_NUMBER);
  table->n_rows = N_TIMES;
  for (int row = 0; row < N_TIMES; row++) {
    cas_column_append(halves, row < N_TIMES / 2 ? 1 : 2);
    cas_column_append(times, FIRST_TIME + row);
  }
  for (int c = 0; c <= N_LAGS; c++) {
    CasColumn *column = cas_table_add_column(table, names[c], CAS_COLUMN_NUMBER);
    for (gsize row = 0; row < N_TIMES; row++)
      cas_column_append(column, x[(FIRST_TIME + row + (gssize)SPACING * (c + 1 - N_LAGS)) * TICKS]);
  }
  table->task = CAS_TASK_REGRESSION;
  table->part_rows[CAS_TRAIN] = table->part_rows[CAS_TEST] = N_TIMES / 2;
}
