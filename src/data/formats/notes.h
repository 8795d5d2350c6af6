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

/* `rows` are the sheet's first. It borrows the others. */
CasNotes *cas_notes_new(const GPtrArray *rows, const CasTableStart *start,
                        const CasReadOptions *options);
void cas_notes_free(CasNotes *notes);

/* The row is not blank. It is `set_apart` if it follows a note or an empty row. The first rows of
 * data teach it which words are usual. */
CasRowKind cas_notes_judge(CasNotes *notes, const CasRow *row, gboolean set_apart);
