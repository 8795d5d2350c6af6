#pragma once

/* Tells the rows of a table from what else stands among and below them. */

#include "data/formats/header.h"

typedef enum {
  CAS_ROW_DATA,
  CAS_ROW_HEADER,  /* once more, as where files were joined end to end */
  CAS_ROW_COMMENT, /* it starts with # */
  CAS_ROW_NOTE,    /* totals or a few words; but data after all, if more data follows */
} CasRowKind;

typedef struct CasNotes CasNotes;

/* It borrows both. */
CasNotes *cas_notes_new(const CasTableStart *start, const CasReadOptions *options);
void cas_notes_free(CasNotes *notes);

/* The row is not blank. The first rows of data teach it which words are usual. */
CasRowKind cas_notes_judge(CasNotes *notes, const CasRow *row, gboolean after_note);
