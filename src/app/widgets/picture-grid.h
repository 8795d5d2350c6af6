#pragma once

#include "data/table.h"

#include <adwaita.h>

/* Pictures in a grid that scrolls, each above its name and a caption. Only those in view are read.
 */
G_DECLARE_FINAL_TYPE(CasPictureGrid, cas_picture_grid, CAS, PICTURE_GRID, AdwBin)

/* Plain text, which the grid frees. Any may be NULL. */
typedef struct {
  char *title, *detail, *warning;
  char *tooltip; /* below the picture's name */
} CasCaption;

/* `data` must last until the next call. */
typedef CasCaption CasCaptioner(gconstpointer data, int row);

/* Takes `listed`, the rows (int) in their order; NULL lists them all. The table may be NULL. */
void cas_picture_grid_show(CasPictureGrid *self, CasTable *table, GArray *listed,
                           CasCaptioner *caption, gconstpointer data);
