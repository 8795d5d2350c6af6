#pragma once

/* Reads a column's words as values, and judges whether that is what they are. */

#include "data/typing/findings.h"

/* With more distinct numbers than this, a column is not a set of codes. */
#define CAS_MAX_CODES 20

/* Of the words as they read in one notation. */
typedef struct {
  int n_values, n_strays; /* rows */
  int n_value_words, n_stray_words;
  int n_numeric_strays; /* rows with the other decimal mark */
} CasWordTally;

/* Sets each word's value. A dash or "unknown" is neither a value nor a stray: it becomes a gap if
 * the column holds values. `are_measures` says that this is known already. */
CasWordTally cas_words_read_values(CasWords *words, const CasNotation *notation,
                                   const CasReadOptions *options, gboolean are_measures);

/* Among percentages, 45 lacks its sign, though 0.45 does not. Gives such words their values, and
 * returns the first; or NULL. */
const CasWord *cas_words_align_percents(CasWords *words);

/* FALSE if they are labels. Otherwise any strays are slips. */
gboolean cas_words_hold_values(const CasWords *words, const CasFindings *findings,
                               const CasWordTally *tally);

/* Whether only their several units keep them from being values. */
gboolean cas_words_mix_units(const CasWords *words, const CasFindings *findings,
                             const CasWordTally *tally);

/* One value, more than once, and gaps: the rows are ticked or not. */
gboolean cas_words_are_ticks(const CasWords *words, int n_distinct, int n_filled);
