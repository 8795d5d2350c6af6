#pragma once

/* A network without labels, at any size down to a thumbnail. */

#include "figures/canvas.h"
#include "figures/diagram.h"

#define CAS_THUMBNAIL_MAX_BANDS 40

void cas_draw_thumbnail(CasCanvas *canvas, CasRect area, const CasEncoding *encoding,
                        const CasNetwork *network);

/* What a thumbnail with room for this many bands in a column draws. */
CasDiagram *cas_thumbnail_diagram(const CasEncoding *encoding, const CasNetwork *network, int rows);
