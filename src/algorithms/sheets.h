#pragma once

/* Khoo and Gedeon's networks of square sheets over a picture. Each sheet is a listed group whose
 * units lie a line at a time. A unit's sources are a patch of pixels, in the picture's own order;
 * and, after the first sheet, a patch of that sheet and the unit at its own place in each sheet
 * between. The outputs read every unit, and no pixel. */

#include "core/dataset.h"
#include "network/network.h"

#define CAS_FIRST_SHEET_SIDE 8
#define CAS_LATER_SHEET_SIDE 4
#define CAS_FIRST_SHEET_UNITS 64
#define CAS_LATER_SHEET_UNITS 16

typedef struct {
  CasImageShape image;
  /* The side of the first sheet's patches on a picture of 32 x 32. Later sheets read 4 more of the
   * picture, and 2 less of the first sheet. Patches grow and shrink with the picture. */
  int patch;
  gboolean is_symmetric; /* weights from pixels are tied to those of the unit's mirror image */
} CasSheetLayout;

/* With one sheet more than `smaller`, whose weights it keeps; the new ones are zero. With NULL, it
 * has only the first sheet. */
CasNetwork *cas_sheets_grow(const CasNetwork *smaller, CasSheetLayout layout, int n_outputs,
                            CasActivation output_activation);

/* Of a network with that many later sheets. Tied weights count each. */
double cas_sheets_count_weights(CasSheetLayout layout, int n_later, int n_outputs);

/* Whether any network has that form. Other code may then rely on it. */
gboolean cas_network_has_sheets(const CasNetwork *network);

static inline int cas_sheet_side(int sheet) {
  return sheet == 0 ? CAS_FIRST_SHEET_SIDE : CAS_LATER_SHEET_SIDE;
}
