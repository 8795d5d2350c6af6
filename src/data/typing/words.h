#pragma once

/* The distinct texts of a column, so that each is judged once. */

#include "data/options.h"
#include "data/texts.h"

/* This many words show what a column is like. */
#define CAS_SURVEYED_WORDS 1000

typedef struct {
  const char *text; /* borrowed from the CasTexts */
  double value;     /* what its rows get; NaN for a gap or a stray */
  int count;
  int first_row;
  guint8 native;
  guint8 is_gap;
  guint8 is_stray; /* neither a gap nor a value */
} CasWord;

typedef struct {
  CasWord *items; /* as they first appear */
  int count;
  int *of_row; /* indices into `items` */
  int n_rows;
} CasWords;

/* Marks the gaps, by their usual spellings and those of the options. Where `merges_all` is FALSE, a
 * column of very many texts may keep one of them as several words, which is quicker. */
gboolean cas_words_gather(CasWords *words, const CasTexts *texts, const CasReadOptions *options,
                          gboolean merges_all, GError **error);
void cas_words_clear(CasWords *words);

static inline const CasWord *cas_words_at_row(const CasWords *words, int row) {
  return &words->items[words->of_row[row]];
}

/* The test that cas_words_gather() makes. */
gboolean cas_options_call_gap(const CasReadOptions *options, const char *text);

/* Adds “text” to a list for a message, unless that has several already. */
void cas_list_word(GString *list, const char *text, int index);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasWords, cas_words_clear)
