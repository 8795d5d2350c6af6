#pragma once

/* A drawing for each kind of network that Auto tries. Each fills the canvas's area. */

#include "figures/scene.h"

typedef struct {
  const CasScene *scene;
  const CasNetwork *network;
  const CasNetwork *model; /* that it is a member of, or itself: the curves show this one */
} CasMemberView;

/* Unit by unit, with steps folded into their inputs. Returns whether it drew every link. */
gboolean cas_draw_units(CasCanvas *canvas, const CasMemberView *view);

/* Whether it is layered, and too wide to draw unit by unit. */
gboolean cas_has_wide_layers(const CasNetwork *network);

/* A bar for each layer, and a ribbon for how much the first one reads each input. */
void cas_draw_layers(CasCanvas *canvas, const CasMemberView *view);

/* The strongest rules in words, under the curves of the inputs that they read most. */
void cas_draw_rules(CasCanvas *canvas, const CasMemberView *view);
