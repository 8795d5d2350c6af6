#pragma once

/* A category is its text. These say when two texts are nevertheless one label. */

#include "data/typing/words.h"

/* An example of what became of similar spellings. The texts are the words' own, or NULL. */
typedef struct {
  const char *kept, *other;
  gboolean merged; /* or else they were kept apart */
} CasSpellings;

/* Appends the labels of the words that are no gaps, in order, and makes each word's value the index
 * of its own. Spellings merge where they are plainly one label typed twice. */
CasSpellings cas_labels_from_words(CasWords *words, GPtrArray *labels);

/* Makes each word's value the index of the known label that it means, or NaN. A word that means
 * none and is no gap is a stray. Labels that were numbers in training have its `notation`. */
void cas_labels_match(CasWords *words, const GPtrArray *known, const CasNotation *notation);

/* 1 for true, yes, a tick and the like, 0 for their opposites, and otherwise -1. */
int cas_label_truth(const char *text);

/* Equal for texts that look the same: they differ only in spaces or Unicode form. */
char *cas_label_tidy(const char *text);

/* Equal too where they differ in letter case or a final dot. */
char *cas_label_loosen(const char *text);
