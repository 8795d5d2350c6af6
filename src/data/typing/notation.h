#pragma once

/* Works out how a column writes its numbers, durations or dates, and reads them so. */

#include "data/typing/findings.h"

/* With CAS_FORM_UNKNOWN it also picks the form: that of nearly all the words, or else numbers. The
 * caller clears the notation. */
CasFindings cas_find_notation(const CasWords *words, CasForm form, const CasClues *clues);

/* The same for new cells of a column that training knew. They may differ from `known` in their
 * decimal mark and order of dates, but not in their unit. */
CasFindings cas_follow_notation(const CasWords *words, const CasNotation *known,
                                const CasClues *clues);

/* NaN if the text is no value in that notation. */
double cas_notation_read_value(const CasNotation *notation, const char *text, gboolean native);

/* As a date, as h:mm:ss, or as a number of up to seven digits. */
char *cas_notation_write_value(const CasNotation *notation, double value);
