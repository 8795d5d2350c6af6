#pragma once

/* What the parts of the drawing of a network share: its layout in cascade-view.c, its nodes, its
 * links and its wording. */

#include "algorithms/epnet/genome.h"
#include "figures/member-views.h"
#include "figures/response.h"
#include "figures/unit-maps.h"
#include "network/cascade.h"

typedef struct {
  const CasScene *scene;
  const CasNetwork *network;
  gboolean by_region;
  const CasIndividual *individual; /* or NULL */
  const CasChange *change;         /* NULL unless a mutation or pruning changed the structure */
  const CasMemberView *member;     /* for a brief view; otherwise NULL */
  CasDiagram *diagram;
  CasResponses responses;
  double hidden_radius;
  double label_widths[2]; /* of inputs and of outputs */
  double picture_width;   /* 0 unless the inputs are drawn as a picture */
  int first_new, n_new;   /* the bands that are drawn as new */
  int hovered;            /* a band, or -1 */
  int focus;              /* the hovered band, or else the selected unit's, or -1 */
  gboolean *is_chief;     /* for each link; NULL where all are drawn */
  int n_drawn;            /* links */
  CasUnits units;         /* of the network whose outputs are mapped */
  const CasMaps *maps;    /* NULL where units are drawn as dots */
  CasRect winner;         /* where the newest unit comes from; it has no width if nowhere */
} CasCascadeView;

/* These four take a band's index. From 0 to 1: the units of a block arrive one after another. */
double cas_band_arrival(const CasCascadeView *view, int index);
/* A hidden band's number among `units`, from 1; 0 for several, or one that a mutation removed. */
int cas_band_unit(const CasCascadeView *view, int index);
double cas_band_radius(const CasCascadeView *view, int index);
void cas_draw_cascade_band(const CasCascadeView *view, CasCanvas *canvas, int index);

double cas_band_label_size(const CasCascadeView *view);

/* Where a layer's maps stand in several lanes, a ground shows that they are one layer. */
void cas_draw_layer_grounds(const CasCascadeView *view, CasCanvas *canvas);

/* Whether each link stands for the many weights of a large network. */
gboolean cas_links_are_bundled(const CasCascadeView *view);
/* Sets `is_chief`, which the caller frees, and `n_drawn`. */
void cas_choose_cascade_links(CasCascadeView *view, const CasCanvas *canvas);
void cas_draw_cascade_links(const CasCascadeView *view, CasCanvas *canvas);

CasColour cas_region_colour(const CasTheme *theme, CasRegion region);
void cas_draw_region_tags(const CasCascadeView *view, CasCanvas *canvas);

void cas_draw_cascade_legend(const CasCascadeView *view, CasCanvas *canvas);
void cas_draw_cascade_caption(const CasCascadeView *view, CasCanvas *canvas, CasRect line);
/* Of the hovered band. */
void cas_read_out_band(const CasCascadeView *view, CasCanvas *canvas);
