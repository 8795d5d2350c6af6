#pragma once

/* Small curves: how a network's answer moves as one column goes through its range, while the others
 * stay typical. With several outputs, a curve is that of the one which moves most. */

#include "figures/diagram.h"

#define CAS_RESPONSE_WIDTH 36

/* The curves of one figure, which share a vertical scale. */
typedef struct {
  const CasEncoding *encoding;
  const CasNetwork *network;
  double swing; /* the largest rise or fall; 0 while there is no curve to draw */
} CasResponses;

/* The scale holds all inputs' curves or, where that would take long, those of the diagram. */
CasResponses cas_responses_of(CasCanvas *canvas, const CasEncoding *encoding,
                              const CasNetwork *network, const CasDiagram *diagram);

/* Only a single number or date has a curve. */
gboolean cas_band_has_response(const CasResponses *responses, const CasBand *band);

/* How far that curve rises or falls. */
double cas_response_swing(CasCanvas *canvas, const CasResponses *responses, const CasBand *band);

void cas_draw_response(CasCanvas *canvas, const CasResponses *responses, const CasBand *band,
                       CasRect box);

/* The box of a band whose links start at its right edge. */
CasRect cas_response_box(const CasDiagram *diagram, const CasBand *band);

/* For a legend. */
const char *cas_responses_label(void);
