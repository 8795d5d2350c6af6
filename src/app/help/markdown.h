#pragma once

/* A Markdown page, read into blocks of Pango markup. Paths are from the manual's folder. */

#include <glib.h>

typedef enum {
  CAS_BLOCK_HEADING,
  CAS_BLOCK_PARAGRAPH,
  CAS_BLOCK_CODE,
  CAS_BLOCK_IMAGE,
  CAS_BLOCK_CELL, /* of a table, row by row */
} CasBlockKind;

typedef struct {
  CasBlockKind kind;
  GString *markup;
  GString *text;   /* the same without markup; of an image, its description */
  char *target;    /* a heading's anchor, or the path of an image, which a cell may be too */
  int level;       /* of a heading, from 1; else how deep it is in lists and quotations */
  char *bullet;    /* where it begins a list's item */
  int row, column; /* of a cell; row 0 has the titles */
  float align;     /* of a cell, from 0 to 1 */
} CasBlock;

typedef struct {
  char *path;
  char *title;
  GPtrArray *blocks; /* CasBlock */
  GPtrArray *links;  /* as in its markup: "PATH", "PATH#ANCHOR" or a web address */
} CasManualPage;

/* With GitHub's tables and anchors. HTML stays text. */
CasManualPage *cas_markdown_parse(const char *path, const char *text);
void cas_manual_page_free(gpointer page);
