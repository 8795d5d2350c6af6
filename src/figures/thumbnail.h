#pragma once

/* A network without labels, at any size down to a thumbnail. */

#include "figures/canvas.h"
#include "figures/diagram.h"

#define CAS_THUMBNAIL_MAX_BANDS 40

void cas_draw_thumbnail(CasCanvas *canvas, CasRect area, const CasEncoding *encoding,
                        const CasNetwork *network);

/* The same for one of a committee's members: steps are left out, and rules and wide layers, whose
 * links would be a blur, get a sign of their own. */
void cas_draw_member_thumbnail(CasCanvas *canvas, CasRect area, const CasEncoding *encoding,
                               const CasNetwork *network);

/* What a thumbnail with room for this many bands in a column draws. */
CasDiagram *cas_thumbnail_diagram(const CasEncoding *encoding, const CasNetwork *network, int rows);
