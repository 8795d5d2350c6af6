#pragma once

/* Where a picture and its sheets stand: the picture and the first sheet side by side, the later
 * sheets in a row above them, and the outputs to the right of it all. */

#include "algorithms/sheets.h"
#include "figures/pixels.h"

typedef struct {
  const CasNetwork *network;
  CasImageShape image;
  CasRect picture, first;
  CasRect corner; /* above the picture, and free */
  CasRect strip;  /* of the later sheets */
  int n_places, columns;
  double pitch, side;
  double right; /* where links to the outputs end */
} CasSheetPlaces;

/* With places for `n_later` sheets after the first, and that much room above each box for a name.
 */
CasSheetPlaces cas_place_sheets(const CasNetwork *network, CasImageShape image, CasRect area,
                                int n_later, double heading);

/* Sheets count from 0. */
CasRect cas_sheet_box(const CasSheetPlaces *places, int sheet);

static inline int cas_count_sheets(const CasNetwork *network) {
  return network->n_groups - 1;
}

static inline int cas_sheet_of(const CasNetwork *network, int node) {
  return (int)(cas_network_group_of(network, node) - network->groups);
}

static inline CasImageShape cas_sheet_grid(int sheet) {
  return (CasImageShape){cas_sheet_side(sheet), cas_sheet_side(sheet), 1};
}

/* A unit's cell, in a box that holds its sheet. */
CasRect cas_cell_box(const CasNetwork *network, int node, CasRect sheet);

/* Dims all of a grid but the patch, and frames that. Returns its box. */
CasRect cas_mark_patch(CasCanvas *canvas, CasPatch patch, CasRect box, CasImageShape grid);

/* Such as "Unit 70: sheet 2, row 2, column 2". */
char *cas_describe_sheet_unit(const CasNetwork *network, int node);
