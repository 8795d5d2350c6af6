/* Guesses the target. Each column's name, place and kind add to its weight, and the heaviest wins.
 * The last place weighs so much that only good evidence displaces a plausible column there. */
#include "data/target.h"

#include "data/names.h"
#include "data/outcomes.h"
#include "data/repeats.h"
#include "data/survey.h"

#include <math.h>
#include <string.h>

#define LAST_PLACE 4
#define FIRST_PLACE 1
#define LAST_OF_TWO_VALUES 1.25
#define LONE_CLASSES 4.25
#define LONE_CODES 2.5
#define ONE_OF_MANY (-3.5)
#define NAMED_Y 8
#define Y_BESIDE_X 1.5

#define SURVEYED_ROWS 1000
#define SURVEYED_CELLS 200000
#define MIN_SURVEYED_ROWS 32
#define MAX_PANEL_ROWS 100000
#define MAX_CODES 10
#define MAX_CLASSES 30
#define ROWS_A_CLASS 8
#define CLEAR_EVIDENCE 3.5

static const char notes[] =
    " note notes remark remarks comment comments description desc memo annotation bemerkung "
    "bemerkungen anmerkung kommentar notiz notizen remarque remarques commentaire commentaires "
    "observaciones comentario comentarios notas observacoes commento opmerking opmerkingen uwagi "
    "примечание 备注 備考 ";
static const char whereabouts[] = CAS_YEAR_WORDS CAS_MONTH_WORDS CAS_DAY_WORDS CAS_DATE_WORDS
    " quarter latitude longitude lat lon lng split fold train partition subset set replicate "
    "rep file filename by ";

typedef struct {
  const CasColumn *column;
  int index;
  GStrv words;
  double *values; /* of the surveyed rows, as are the levels */
  int *levels;
  int n_levels; /* a gap is none */
  gboolean whole;
  double weight;
} Candidate;

typedef struct {
  const CasTable *table;
  int n_rows; /* surveyed */
  Candidate *all;
  int count;
} Field;

static void clear_candidate(gpointer data) {
  Candidate *candidate = data;
  g_strfreev(candidate->words);
  g_free(candidate->values);
  g_free(candidate->levels);
}

static gboolean has_labels(const Candidate *candidate) {
  return cas_column_has_labels(candidate->column);
}

static gboolean is_measurement(const Candidate *candidate) {
  return !has_labels(candidate) && (!candidate->whole || candidate->n_levels > MAX_CODES);
}

/* By its name, or because it is partly empty and holds phrases. */
static gboolean holds_notes(const Candidate *candidate) {
  const CasColumn *column = candidate->column;
  if (!has_labels(candidate))
    return FALSE;
  gboolean has_phrases = FALSE;
  gboolean has_blanks = 10 * column->missing > column->n_rows && !column->gap_spelling;
  for (guint i = 0; i < column->categories->len; i++) {
    const char *label = column->categories->pdata[i];
    has_phrases |= strchr(label, ' ') != strrchr(label, ' ');
    has_blanks |= g_str_equal(label, CAS_BLANK_LABEL);
  }
  return cas_any_word_is_in(candidate->words, notes) ||
         (has_blanks && has_phrases && candidate->weight <= 0);
}

/* As "Latitude", "start year", "fold" and "checked by" do, but not "calls per day". */
static gboolean tells_when_or_where(const Candidate *candidate) {
  guint count = g_strv_length(candidate->words);
  return count > 0 && count <= 2 && candidate->weight <= 0 &&
         cas_word_is_in(candidate->words[count - 1], whereabouts);
}

/* A column that is plainly the target stays so where it is constant or empty, and gets the blame.
 */
static gboolean is_plausible(const Candidate *candidate) {
  const CasColumn *column = candidate->column;
  if (holds_notes(candidate) || tells_when_or_where(candidate))
    return FALSE;
  if (column->problem || candidate->weight >= CAS_TELLING_NAME)
    return TRUE;
  return column->missing <= column->n_rows / 2 &&
         (candidate->n_levels > 1 || !cas_column_is_constant(column));
}

static gboolean has_column(const CasTable *table, const char *name) {
  for (int c = 0; c < (int)table->columns->len; c++)
    if (g_ascii_strcasecmp(cas_table_column(table, c)->name, name) == 0)
      return TRUE;
  return FALSE;
}

/* A "y" is the target, but beside an "x" it may be a coordinate. */
static double weigh_name(const CasTable *table, const Candidate *candidate) {
  GStrv words = candidate->words;
  if (table->lacks_names)
    return 0;
  if (cas_name_is_in(words, " y "))
    return has_column(table, "x") && table->columns->len > 2 ? Y_BESIDE_X : NAMED_Y;
  if (g_strv_length(words) == 2 && g_str_equal(words[0], "y") && g_ascii_isdigit(*words[1]))
    return FIRST_PLACE;
  gboolean holds_classes =
      has_labels(candidate) || (candidate->whole && candidate->n_levels <= MAX_CLASSES);
  return cas_outcome_weight(words, holds_classes, !has_labels(candidate));
}

static Candidate survey(const CasTable *table, int index, const GArray *rows) {
  const CasColumn *column = cas_table_column(table, index);
  Candidate candidate = {column, index, cas_name_words(column->name),
                         .values = cas_survey_values(column, rows)};
  candidate.levels = cas_number_levels(candidate.values, (int)rows->len, &candidate.n_levels);
  candidate.whole = cas_are_whole(candidate.values, (int)rows->len);
  gboolean has_gaps = FALSE;
  for (guint i = 0; i < rows->len; i++)
    has_gaps |= isnan(candidate.values[i]) != 0;
  candidate.n_levels -= has_gaps;
  candidate.weight = weigh_name(table, &candidate);
  return candidate;
}

/* As pixel7 and pixel8 are, or the wavelengths 400 and 402. */
static gboolean are_numbered_alike(const Candidate *a, const Candidate *b) {
  guint count = g_strv_length(a->words);
  if (count == 0 || count != g_strv_length(b->words) || !g_ascii_isdigit(*a->words[count - 1]))
    return FALSE;
  for (guint i = 0; i < count; i++)
    if (!g_str_equal(a->words[i], b->words[i]) &&
        !(g_ascii_isdigit(*a->words[i]) && g_ascii_isdigit(*b->words[i])))
      return FALSE;
  return TRUE;
}

static gboolean have_same_values(const Candidate *a, const Candidate *b) {
  const GPtrArray *labels = a->column->categories;
  if (is_measurement(a) || is_measurement(b) || a->n_levels != b->n_levels ||
      labels->len != b->column->categories->len)
    return FALSE;
  for (guint i = 0; i < labels->len; i++)
    if (!g_str_equal(labels->pdata[i], b->column->categories->pdata[i]))
      return FALSE;
  return TRUE;
}

/* A last column that is just one more of many alike gives way to a first that is not. */
static gboolean is_one_of_many(const Field *field) {
  const Candidate *first = field->all;
  const Candidate *last = &field->all[field->count - 1];
  gboolean nameless = field->table->lacks_names;
  gboolean (*alike)(const Candidate *, const Candidate *) =
      nameless ? have_same_values : are_numbered_alike;
  int count = 0;
  for (int i = 0; i < field->count; i++)
    count += alike(last, &field->all[i]);
  return count >= 3 && 3 * count >= 2 * field->count && !alike(last, first) &&
         (nameless ? has_labels(first)
                   : is_measurement(last) == is_measurement(last - 1) &&
                         has_labels(last) == has_labels(last - 1));
}

static gboolean shows_in(const Field *field, const Candidate *lone, const Candidate *other) {
  g_autofree double *ranks = cas_rank(other->values, field->n_rows);
  return cas_explained(cas_scatter(ranks, NULL, 1, field->n_rows),
                       cas_scatter(ranks, lone->levels, lone->n_levels + 1, field->n_rows))
             .evidence > CLEAR_EVIDENCE;
}

/* Classes show in the measurements. A factor of an experiment shows in none but the response at the
 * end, which follows it or the others. */
static gboolean is_factor(const Field *field, const Candidate *lone) {
  const Candidate *last = &field->all[field->count - 1];
  gboolean last_follows = shows_in(field, lone, last);
  for (const Candidate *other = field->all; other < last; other++) {
    if (other == lone)
      continue;
    if (shows_in(field, lone, other))
      return FALSE;
    double correlation = cas_correlation(other->values, last->values, field->n_rows);
    last_follows |= fabs(correlation) * sqrt(field->n_rows) > CLEAR_EVIDENCE;
  }
  return last_follows;
}

/* As a shop does, where the dates repeat and each has one row for each shop. */
static gboolean names_series(const Field *field, const Candidate *lone) {
  const CasTable *table = field->table;
  int c = 0;
  while (c < (int)table->columns->len && cas_table_column(table, c)->type != CAS_COLUMN_DATE)
    c++;
  if (c == (int)table->columns->len)
    return FALSE;
  const CasColumn *columns[] = {cas_table_column(table, c), lone->column};
  g_autoptr(GArray) rows = cas_survey_places(table->n_rows, MAX_PANEL_ROWS);
  int counts[2] = {0};
  for (int i = 0; i < 2; i++)
    g_free(
        cas_group_equal_rows(columns, i + 1, (const int *)rows->data, (int)rows->len, &counts[i]));
  return counts[0] < 0.9 * rows->len && counts[1] == (int)rows->len;
}

/* Whole numbers that count from 0 or 1 without a break, or are -1 and 1. */
static gboolean holds_codes(const Field *field, const Candidate *candidate) {
  double low = INFINITY;
  double high = -INFINITY;
  for (int i = 0; i < field->n_rows; i++) {
    low = fmin(low, candidate->values[i]);
    high = fmax(high, candidate->values[i]);
  }
  return !has_labels(candidate) && candidate->whole && fabs(low) <= 1 &&
         (high - low + 1 == candidate->n_levels || (low == -1 && high == 1));
}

/* The one column of classes among measurements: of words or, failing that, of codes. */
static Candidate *find_lone_classes(const Field *field) {
  Candidate *worded = NULL;
  Candidate *coded = NULL;
  int n_worded = 0;
  int n_coded = 0;
  for (Candidate *candidate = field->all; candidate < field->all + field->count; candidate++) {
    if (has_labels(candidate)) {
      worded = candidate;
      n_worded++;
    } else if (!is_measurement(candidate)) {
      coded = candidate;
      n_coded++;
    }
  }
  int n_measurements = field->count - n_worded - n_coded;
  if (n_worded > 1 || n_measurements < MAX(2, 3 * (n_coded - !worded)))
    return NULL;
  if (worded)
    return worded;
  coded = n_coded == 0 ? field->all : coded;
  return n_coded <= 1 && holds_codes(field, coded) ? coded : NULL;
}

/* Without names, a count at the end of a row of fractions stands out as much as classes do. */
static gboolean last_stands_out(const Field *field, const Candidate *lone) {
  const Candidate *last = &field->all[field->count - 1];
  for (const Candidate *other = field->all; other < last; other++)
    if (other != lone && other->whole)
      return FALSE;
  return field->table->lacks_names && last->whole;
}

/* Codes may be counts. Not so in the first column, if they are a flag or the rows are sorted by
 * them; and files without names often put their classes there. */
static gboolean leads_as_classes(const Field *field, const Candidate *coded) {
  int n_runs = 1;
  for (int i = 1; i < field->n_rows; i++)
    n_runs += coded->levels[i] != coded->levels[i - 1];
  return coded == field->all &&
         (field->table->lacks_names || coded->n_levels == 2 || n_runs == coded->n_levels);
}

static void weigh_kinds(const Field *field) {
  Candidate *last = &field->all[field->count - 1];
  if (is_one_of_many(field))
    last->weight += ONE_OF_MANY;
  else if (last->n_levels == 2 && last->weight >= 0)
    last->weight += LAST_OF_TWO_VALUES;
  Candidate *lone = find_lone_classes(field);
  if (!lone || lone->n_levels > MIN(MAX_CLASSES, MAX(field->n_rows / ROWS_A_CLASS, 3)))
    return;
  if (lone == last)
    lone->weight = MAX(lone->weight, 0); /* even if it is named as inputs are */
  else if (lone->weight >= 0 && !last_stands_out(field, lone) && !is_factor(field, lone) &&
           !names_series(field, lone))
    lone->weight += has_labels(lone) || leads_as_classes(field, lone) ? LONE_CLASSES : LONE_CODES;
}

static int heaviest(const Field *field) {
  weigh_kinds(field);
  field->all[0].weight += FIRST_PLACE;
  field->all[field->count - 1].weight += LAST_PLACE;
  const Candidate *best = field->all;
  for (int i = 1; i < field->count; i++)
    best = field->all[i].weight >= best->weight ? &field->all[i] : best;
  return best->index;
}

int cas_guess_target(const CasTable *table, const gboolean *taken) {
  int n_columns = (int)table->columns->len;
  g_autoptr(GArray) rows = cas_survey_places(
      table->n_rows, CLAMP(SURVEYED_CELLS / MAX(n_columns, 1), MIN_SURVEYED_ROWS, SURVEYED_ROWS));
  g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
  g_array_set_clear_func(candidates, clear_candidate);
  int last_free = -1;
  int last_fit = -1;
  for (int c = 0; c < n_columns; c++) {
    const CasColumn *column = cas_table_column(table, c);
    last_free = taken[c] ? last_free : c;
    if (taken[c] || column->is_identifier || column->type == CAS_COLUMN_DATE ||
        column->type == CAS_COLUMN_TEXT)
      continue;
    last_fit = c;
    Candidate candidate = survey(table, c, rows);
    if (is_plausible(&candidate))
      g_array_append_val(candidates, candidate);
    else
      clear_candidate(&candidate);
  }
  if (candidates->len == 0)
    return last_fit >= 0 ? last_fit : last_free;
  return heaviest(
      &(Field){table, (int)rows->len, (Candidate *)candidates->data, (int)candidates->len});
}
