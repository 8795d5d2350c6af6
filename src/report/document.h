#pragma once

/* A document, as a list of blocks, apart from its format. All its text is plain text. Lengths are
 * in pixels at 96 to the inch. */

#include "core/text-table.h"
#include "figures/export.h"

#include <gio/gio.h>

/* Of the text on an A4 page. */
#define CAS_TEXT_WIDTH 650.0
#define CAS_FIGURE_GAP 14.0

/* A file says so near its start or its end, by which a later report knows that it may replace it.
 */
#define CAS_REPORT_MAKER "Cascade Lab report"

typedef enum {
  CAS_BLOCK_ANSWER,
  CAS_BLOCK_HEADING,
  CAS_BLOCK_SUBHEADING,
  CAS_BLOCK_PARAGRAPH,
  CAS_BLOCK_SMALL_PRINT,
  CAS_BLOCK_CODE,
  CAS_BLOCK_BULLETS, /* those before this are one text */
  CAS_BLOCK_REFERENCES,
  CAS_BLOCK_FACTS, /* a term, its text, the next term, and so on */
  CAS_BLOCK_TABLE,
  CAS_BLOCK_FIGURES, /* side by side */
} CasBlockKind;

typedef struct {
  const CasFigure *figure;
  CasScene scene; /* held */
  char *title;
} CasPlate;

typedef struct {
  CasBlockKind kind;
  GPtrArray *texts;    /* but for a table and for figures */
  CasTextTable *table; /* its title is its caption */
  GArray *plates;      /* CasPlate */
  double height;       /* of the plates */
} CasBlock;

typedef struct {
  char *title;
  char *subtitle;
  gboolean greyscale;
  gboolean is_one_page; /* and so numbers nothing, and shrinks if it must */
  GArray *blocks;       /* CasBlock */
  int n_tables, n_figures;
} CasDocument;

CasDocument *cas_document_new(const char *title, const char *subtitle, gboolean greyscale);
void cas_document_free(CasDocument *document);

void cas_document_add(CasDocument *document, CasBlockKind kind, const char *text);

/* Removes the column if its cells are all empty or `blank`. */
void cas_drop_blank_column(CasTextTable *table, int column, const char *blank);
void cas_drop_column(CasTextTable *table, int column);

/* These two take what they are given, and leave out what is empty. */
void cas_document_take_list(CasDocument *document, CasBlockKind kind, GPtrArray *texts);
void cas_document_take_table(CasDocument *document, CasTextTable *table);

/* Starts a row for the figures that are added next, which is left out if it stays empty. */
void cas_document_begin_figures(CasDocument *document, double height);
void cas_document_add_figure(CasDocument *document, const CasFigure *figure, const CasScene *scene);

static inline const CasBlock *cas_document_block(const CasDocument *document, guint index) {
  return &g_array_index(document->blocks, CasBlock, index);
}

/* Rows that start alike are a group, and every second group is shaded. FALSE for the first. */
gboolean cas_row_starts_group(const CasTextTable *table, int row);

/* The width of each plate on the page, and the factor by which it is drawn smaller than usual. */
double cas_plate_width(const CasBlock *block, double text_width);
double cas_plate_scale(const CasBlock *block);

GBytes *cas_document_to_html(const CasDocument *document, GCancellable *cancellable,
                             GError **error);
GBytes *cas_document_to_pdf(const CasDocument *document, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasDocument, cas_document_free)
