#include "data/typing/values.h"

#include "data/cell.h"
#include "data/typing/amount.h"
#include "data/typing/notation.h"

#include <math.h>
#include <string.h>

#define FEW_CODES 10
#define MIN_NUMBERS 3
#define MAX_GAP_SPELLINGS 3
#define MAX_MIXED_UNITS 4
#define POSTCODE_DIGITS 5
#define SERIAL_WIDTHS 5 /* by which random serial numbers may differ in digits */

/* "None" is a level where the numbers are a few levels themselves. */
static void count_none_as_gap(CasWords *words, CasWordTally *tally) {
  for (int i = 0; i < words->count; i++) {
    CasWord *word = &words->items[i];
    if (!word->is_stray || g_ascii_strcasecmp(word->text, "none") != 0)
      continue;
    word->is_stray = FALSE;
    tally->n_strays -= word->count;
    tally->n_stray_words--;
  }
}

/* Such as "null bhp", or the unit alone. */
static gboolean is_unit_without_number(const char *text, const char *unit) {
  if (!unit || !g_str_has_suffix(text, unit))
    return FALSE;
  g_autofree char *rest = g_strndup(text, strlen(text) - strlen(unit));
  return cas_cell_is_gap(g_strchomp(rest)) || cas_cell_is_placeholder(rest);
}

static gboolean is_kept(const CasReadOptions *options, const char *text) {
  return options->not_missing && g_strv_contains(options->not_missing, text);
}

CasWordTally cas_words_read_values(CasWords *words, const CasNotation *notation,
                                   const CasReadOptions *options, gboolean are_measures) {
  CasWordTally tally = {0};
  for (CasWord *word = words->items; word < words->items + words->count; word++) {
    word->value = word->is_gap ? NAN : cas_notation_read_value(notation, word->text, word->native);
    word->is_stray = isnan(word->value) && !word->is_gap &&
                     (!cas_cell_is_placeholder(word->text) || is_kept(options, word->text)) &&
                     !is_unit_without_number(word->text, notation->unit);
    if (word->is_stray) {
      tally.n_strays += word->count;
      tally.n_stray_words++;
      tally.n_numeric_strays += cas_cell_is_number(word->text) ? word->count : 0;
    } else if (!isnan(word->value)) {
      tally.n_values += word->count;
      tally.n_value_words++;
    }
  }
  if (are_measures || tally.n_value_words > CAS_MAX_CODES)
    count_none_as_gap(words, &tally);
  return tally;
}

const CasWord *cas_words_align_percents(CasWords *words) {
  double sums[2] = {0}; /* of the sizes, without and with the sign */
  double counts[2] = {0};
  for (const CasWord *word = words->items; word < words->items + words->count; word++) {
    if (isnan(word->value) || word->value == 0)
      continue;
    gboolean has_sign = strchr(word->text, '%') != NULL;
    sums[has_sign] += fabs(word->value);
    counts[has_sign]++;
  }
  if (sums[0] * counts[1] <= 10 * sums[1] * counts[0])
    return NULL;
  const CasWord *first = NULL;
  for (CasWord *word = words->items; word < words->items + words->count; word++)
    if (fabs(word->value) > 0 && !strchr(word->text, '%')) {
      word->value /= 100;
      first = first ? first : word;
    }
  return first;
}

/* Postcodes and part numbers, whose zeros would be lost, and serial numbers, whose digits would. */
static gboolean are_codes(const CasWords *words, const CasWordTally *tally) {
  gsize least = G_MAXSIZE;
  gsize most = 0;
  gboolean padded = FALSE;
  for (const CasWord *word = words->items; word < words->items + words->count; word++) {
    if (isnan(word->value))
      continue;
    gsize digits = strspn(word->text, "0123456789");
    if (word->text[digits] || word->native)
      return FALSE;
    padded |= digits > 1 && *word->text == '0';
    least = MIN(least, digits);
    most = MAX(most, digits);
  }
  if (most > CAS_EXACT_DIGITS)
    return most - least <= SERIAL_WIDTHS;
  return padded && least == most && (most >= POSTCODE_DIGITS || tally->n_value_words <= FEW_CODES);
}

/* As where 207a, 207b and c168 stand among whole numbers. */
static gboolean mixes_in_codes(const CasWords *words, const CasWordTally *tally) {
  for (const CasWord *word = words->items; word < words->items + words->count; word++) {
    CasAmount amount;
    if (!word->is_stray && (isnan(word->value) || word->value == floor(word->value)))
      continue;
    gboolean is_code = !word->text[strspn(word->text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS)] &&
                       strpbrk(word->text, G_CSET_DIGITS);
    if (!word->is_stray || !is_code ||
        (cas_amount_read(word->text, '.', &amount) && strlen(amount.suffix) != 1))
      return FALSE;
  }
  return tally->n_stray_words > MAX_GAP_SPELLINGS;
}

/* As in 3G, 12A and 2nd, or in a choice between "36 months" and "60 months". */
static gboolean is_part_of_labels(const CasFindings *findings, const CasWordTally *tally) {
  CasAmount amount;
  if (!findings->units[0] ||
      (!cas_amount_read(findings->units[0]->text, '.', &amount) &&
       !cas_amount_read(findings->units[0]->text, ',', &amount)) ||
      *amount.currency)
    return FALSE;
  gboolean is_letter = !amount.spaced && strlen(amount.suffix) == 1;
  int n_words = tally->n_value_words + tally->n_stray_words;
  return findings->n_units > MAX_MIXED_UNITS || (is_letter && n_words <= FEW_CODES) ||
         (findings->n_units > 1 && (is_letter || n_words <= FEW_CODES)) ||
         (n_words <= 2 && tally->n_values > FEW_CODES);
}

/* Words among numbers are slips or unknown spellings of a gap, unless they are frequent and the
 * numbers are a few codes, or they are many and various, as among ticket numbers. */
static gboolean has_slips(const CasWordTally *tally) {
  if (tally->n_numeric_strays >= 0.9 * tally->n_strays)
    return TRUE;
  if (tally->n_values < MIN_NUMBERS)
    return FALSE;
  /* As "3+" does beside 0, 1 and 2, a word that recurs among a few levels is one of them. */
  if (tally->n_value_words <= FEW_CODES && tally->n_strays >= MIN_NUMBERS * tally->n_stray_words)
    return FALSE;
  gboolean few_codes = tally->n_value_words <= CAS_MAX_CODES;
  if (tally->n_values <= tally->n_strays)
    return !few_codes && tally->n_stray_words <= MAX_GAP_SPELLINGS;
  return tally->n_strays <= MAX(1, tally->n_values / 20) ||
         (!few_codes && tally->n_stray_words <= CAS_MAX_CODES);
}

gboolean cas_words_are_ticks(const CasWords *words, int n_distinct, int n_filled) {
  return n_distinct == 1 && n_filled > 1 && n_filled < words->n_rows;
}

gboolean cas_words_hold_values(const CasWords *words, const CasFindings *findings,
                               const CasWordTally *tally) {
  if (tally->n_values == 0 && tally->n_numeric_strays == 0)
    return FALSE;
  if (findings->notation.form != CAS_FORM_NUMBER)
    return TRUE;
  if (findings->n_units > 1 || is_part_of_labels(findings, tally))
    return FALSE;
  if (tally->n_strays > 0)
    return has_slips(tally) && !are_codes(words, tally) && !mixes_in_codes(words, tally);
  return !cas_words_are_ticks(words, tally->n_value_words, tally->n_values) &&
         !are_codes(words, tally);
}

gboolean cas_words_mix_units(const CasWords *words, const CasFindings *findings,
                             const CasWordTally *tally) {
  return findings->n_units > 1 && !is_part_of_labels(findings, tally) &&
         tally->n_values >= words->n_rows / 4;
}
