#include "data/typing/units.h"

#include <math.h>
#include <string.h>

#define MAX_UNITS 5
/* Rarer than this among plain numbers, a unit is a slip such as 1O, or the one cell in pounds. */
#define MIN_UNIT_SHARE 0.2

typedef struct {
  char text[2 * CAS_MAX_UNIT_BYTES];
  const CasWord *first;
  int n_rows;
  gboolean is_scale, is_flag, is_currency;
  gboolean may_be_measure; /* kelvins or molar */
} Unit;

/* A currency may come with a unit, as in $/kg; its scale is no part of that. */
static Unit unit_of(const CasAmount *amount) {
  Unit unit = {.is_scale = cas_amount_scale(amount) > 0,
               .is_flag = cas_amount_is_flagged(amount),
               .is_currency = *amount->currency != '\0',
               .may_be_measure = amount->spaced && g_ascii_isupper(*amount->suffix)};
  g_strlcpy(unit.text, amount->currency, sizeof unit.text);
  if (!unit.is_currency || !(unit.is_scale || unit.is_flag))
    g_strlcat(unit.text, amount->suffix, sizeof unit.text);
  if (unit.is_currency)
    unit.is_scale = unit.is_flag = FALSE;
  return unit;
}

double cas_amount_in_unit(const CasAmount *amount, const char *unit) {
  if (!*amount->currency && !*amount->suffix)
    return amount->number;
  Unit own = unit_of(amount);
  gboolean agrees = unit && cas_units_agree(own.text, unit);
  double scale = agrees && !own.is_currency ? 0 : cas_amount_scale(amount);
  gboolean is_money = own.is_currency && g_str_equal(own.text, amount->currency);
  if (!agrees && (unit || !(own.is_scale || own.is_flag || is_money)))
    return NAN;
  return amount->number * (scale > 0 ? scale : 1);
}

typedef struct {
  Unit units[MAX_UNITS];
  int count; /* one more than there is room for means: too many */
  int n_plain;
} Tally;

static void add(Tally *tally, const CasWord *word, Unit unit) {
  int index = 0;
  while (index < MIN(tally->count, MAX_UNITS) &&
         !cas_units_agree(tally->units[index].text, unit.text))
    index++;
  if (index == tally->count && tally->count++ < MAX_UNITS) {
    unit.first = word;
    tally->units[index] = unit;
  }
  if (index < MAX_UNITS)
    tally->units[index].n_rows += word->count;
}

void cas_find_unit(const CasWords *words, CasFindings *findings) {
  Tally tally = {0};
  char mark = findings->notation.decimal_mark == ',' ? ',' : '.';
  for (int i = 0; i < words->count; i++) {
    const CasWord *word = &words->items[i];
    CasAmount amount;
    if (word->is_gap || !cas_amount_read(word->text, (char)(word->native ? '.' : mark), &amount))
      continue;
    if (*amount.currency || *amount.suffix)
      add(&tally, word, unit_of(&amount));
    else
      tally.n_plain += word->count;
  }
  const Unit *best = tally.units;
  gboolean all_scales = TRUE;
  gboolean all_flags = TRUE;
  int n_rows = tally.n_plain;
  for (int i = 0; i < MIN(tally.count, MAX_UNITS); i++) {
    best = tally.units[i].n_rows > best->n_rows ? &tally.units[i] : best;
    all_scales &= tally.units[i].is_scale;
    all_flags &= tally.units[i].is_flag;
    n_rows += tally.units[i].n_rows;
  }
  if (tally.count == 0)
    return;
  /* 300 K is a temperature, but not beside 1.2M or many plain numbers. */
  if (all_scales &&
      (tally.count > 1 || tally.n_plain > (best->may_be_measure ? MIN_UNIT_SHARE * n_rows : 0))) {
    findings->scaled = best->first;
    return;
  }
  if (all_flags && (tally.n_plain > 0 || !g_ascii_isalpha(*best->text))) {
    findings->flagged = best->first;
    return;
  }
  if (!best->is_currency && n_rows - tally.n_plain < MIN_UNIT_SHARE * n_rows)
    return;
  findings->notation.unit = g_strdup(best->text);
  findings->n_units = tally.count;
  findings->units[0] = best->first;
  findings->units[1] = tally.count > 1 ? tally.units[best == tally.units].first : NULL;
}
