#pragma once

/* Settles what a single cell leaves open: whether 1.234 is over a thousand, and whether 03/04 is in
 * March. The user's word goes first, then the column's other cells, the file's other columns and
 * the training file's `usual` choice, which may be 0. */

#include "data/typing/findings.h"

void cas_find_decimal_mark(const CasWords *words, char usual, const CasClues *clues,
                           CasFindings *findings);
void cas_find_date_order(const CasWords *words, CasDateOrder usual, const CasClues *clues,
                         CasFindings *findings);

/* 1 if the text is a number only with a decimal point, -1 if only with a comma, and otherwise 0. */
int cas_decimal_evidence(const char *text);
