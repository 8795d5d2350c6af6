#include "data/typing/notation.h"

#include "data/cell.h"
#include "data/table.h"
#include "data/typing/amount.h"
#include "data/typing/date.h"
#include "data/typing/duration.h"
#include "data/typing/marks.h"
#include "data/typing/units.h"

#include <math.h>
#include <string.h>

#define NEARLY_ALL 0.9
#define MINUTES_NAME "(?i)m:ss|(^|[^a-z])(min|mins|minutes|lap|pace)($|[^a-z])"

static gboolean is_duration(const char *text) {
  CasDuration duration;
  return cas_duration_read(text, &duration);
}

static gboolean is_bare_date(const char *text) {
  double days = 0;
  return cas_date_read_bare(text, &days);
}

static gboolean nearly_all(const CasWords *words, gboolean (*is)(const char *text)) {
  int n_fitting = 0;
  int n_others = 0;
  for (int i = 0; i < words->count && n_others <= (1 - NEARLY_ALL) * words->n_rows; i++) {
    const CasWord *word = &words->items[i];
    if (word->is_gap)
      continue;
    if (is(word->text))
      n_fitting += word->count;
    else if (!cas_cell_is_placeholder(word->text))
      n_others += word->count;
  }
  return n_fitting > 0 && n_fitting >= NEARLY_ALL * (n_fitting + n_others);
}

/* 3:25 is hours and minutes, as in a spreadsheet, unless it stands beside longer times that spell
 * out their hours, has tenths, runs past a day but not past 59, or the column's name says
 * otherwise. */
static gboolean counts_minutes(const CasWords *words, const char *name) {
  int most[4] = {-1, -1, -1, -1}; /* the largest first field, by the number of fields */
  for (int i = 0; i < words->count; i++) {
    CasDuration duration;
    if (!cas_duration_read(words->items[i].text, &duration))
      continue;
    if (duration.n_fields == 2 && duration.has_fraction)
      return TRUE;
    most[duration.n_fields] = MAX(most[duration.n_fields], duration.first);
  }
  if (most[2] >= 0 && most[3] >= 0)
    return most[2] >= 24 || most[3] < 6;
  return (most[2] > 24 && most[2] < 60) ||
         (most[2] >= 0 && g_regex_match_simple(MINUTES_NAME, name, 0, 0));
}

static CasFindings find_numbers(const CasWords *words, const CasClues *clues) {
  CasFindings findings = {.notation.form = CAS_FORM_NUMBER};
  cas_find_decimal_mark(words, 0, clues, &findings);
  cas_find_unit(words, &findings);
  return findings;
}

static gboolean holds_dates(const CasWords *words, const char *name) {
  return nearly_all(words, cas_cell_is_date) ||
         (nearly_all(words, is_bare_date) && cas_name_means_date(name));
}

/* 90 min is a number with a unit where the whole column is in minutes. */
static gboolean holds_durations(const CasWords *words, const CasFindings *as_numbers) {
  if (!nearly_all(words, is_duration))
    return FALSE;
  for (int i = 0; i < words->count; i++)
    if (is_duration(words->items[i].text) &&
        isnan(cas_notation_read_value(&as_numbers->notation, words->items[i].text, FALSE)))
      return TRUE;
  return FALSE;
}

CasFindings cas_find_notation(const CasWords *words, CasForm form, const CasClues *clues) {
  CasFindings findings = {.notation.form = CAS_FORM_DATE};
  if (form == CAS_FORM_DATE || holds_dates(words, clues->name)) {
    cas_find_date_order(words, CAS_DATE_ORDER_GUESS, clues, &findings);
    return findings;
  }
  findings = find_numbers(words, clues);
  if (!holds_durations(words, &findings))
    return findings;
  cas_notation_clear(&findings.notation);
  return (CasFindings){
      .notation = {CAS_FORM_DURATION, .counts_minutes = counts_minutes(words, clues->name)}};
}

CasFindings cas_follow_notation(const CasWords *words, const CasNotation *known,
                                const CasClues *clues) {
  CasFindings findings = {.notation = cas_notation_copy(known)};
  if (known->form == CAS_FORM_UNKNOWN && nearly_all(words, cas_cell_is_date))
    findings.notation.form = CAS_FORM_DATE;
  if (findings.notation.form == CAS_FORM_DATE)
    cas_find_date_order(words, known->date_order, clues, &findings);
  else
    cas_find_decimal_mark(words, known->decimal_mark, clues, &findings);
  return findings;
}

static double read_number(const CasNotation *notation, const char *text, gboolean native) {
  CasAmount amount;
  if (!cas_amount_read(text, native || notation->decimal_mark != ',' ? '.' : ',', &amount))
    return NAN;
  double number = cas_amount_in_unit(&amount, notation->unit);
  return fabs(number) <= CAS_MAX_MAGNITUDE ? number : NAN;
}

double cas_notation_read_value(const CasNotation *notation, const char *text, gboolean native) {
  double days = 0;
  CasDuration duration;
  if (notation->form == CAS_FORM_DATE)
    return cas_date_read(text, notation->date_order, &days) || cas_date_read_bare(text, &days)
               ? days
               : NAN;
  if (notation->form == CAS_FORM_DURATION && cas_duration_read(text, &duration))
    return duration.seconds / (duration.n_fields == 2 && notation->counts_minutes ? 60 : 1);
  return read_number(notation, text, native);
}

char *cas_notation_write_value(const CasNotation *notation, double value) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  if (notation->form == CAS_FORM_DATE)
    return cas_date_label(value);
  if (notation->form != CAS_FORM_DURATION || !(fabs(value) < 1e12))
    return g_strdup(g_ascii_formatd(text, sizeof text, "%.7g", value));
  gint64 hundredths = llround(fabs(value) * 100);
  GString *out = g_string_new(value < 0 ? "-" : "");
  g_string_append_printf(out, "%" G_GINT64_FORMAT ":%02d:%02d", hundredths / 360000,
                         (int)(hundredths / 6000 % 60), (int)(hundredths / 100 % 60));
  if (hundredths % 100 != 0)
    g_string_append_printf(out, ".%02d", (int)(hundredths % 100));
  return g_string_free(out, FALSE);
}
