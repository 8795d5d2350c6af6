#pragma once

/* A network reduced to what there is room to draw. Where nodes are too many, neighbours merge into
 * a band, and the weights between two bands merge into one link. */

#include "data/encoding.h"
#include "figures/canvas.h"
#include "network/network.h"

typedef enum { CAS_BAND_BIAS, CAS_BAND_INPUT, CAS_BAND_HIDDEN, CAS_BAND_OUTPUT } CasBandKind;

typedef struct {
  CasBandKind kind;
  int first_node; /* -1 for the bias */
  int n_nodes;
  char *label;
  int layer;           /* of a hidden band in a layered network, from 0 */
  gboolean is_rest;    /* all inputs that have no band of their own; `first_node` says nothing */
  gboolean is_whole;   /* all the pixels or features of a picture */
  gboolean is_picture; /* the former */
  gboolean has_loop;
  double loop; /* the weight on its own value of the step before; of several, as for a link */
  double x, y; /* for the view to fill in */
} CasBand;

typedef struct {
  int from, to; /* bands */
  int n_weights;
  /* Of several: their root mean square, with the sign of their sum. From a whole picture, whose
   * weights are many and small: the root of their summed squares into a unit. */
  double weight;
  double strength; /* the weight's size from 0 to 1, relative to the large ones */
  /* The same, but links into the outputs have a scale of their own where they are all small, as
   * they are beside a cascade's frozen weights. */
  double emphasis;
  int change; /* 1 if a weight of it was added, -1 if one was removed */
} CasLink;

typedef struct {
  int n_bands; /* the bias, then inputs, hidden units and outputs */
  int first_hidden;
  int first_output;
  int n_steps;          /* hidden units that count as part of their inputs */
  int n_layers;         /* 0 where the hidden units form a cascade */
  gboolean is_sketched; /* the links come from the network's sketch */
  CasBand *bands;
  GArray *links;      /* CasLink, weakest first */
  double full_weight; /* the size at which strength reaches 1 */
} CasDiagram;

/* Any more are drawn as a cascade. */
#define CAS_MAX_DRAWN_LAYERS 12

/* The most bands of each kind. */
typedef struct {
  int inputs, hidden, outputs;
  int layer;             /* in one layer of a layered network */
  gboolean is_brief;     /* folds steps into their inputs, and ranks them */
  gboolean ranks_inputs; /* where they are too many, the strongest keep their bands and names */
} CasDiagramRoom;

/* `changes` is NULL, or has 1 or -1 for each weight that was added or removed. */
CasDiagram *cas_diagram_new(const CasNetwork *network, const CasEncoding *encoding,
                            CasDiagramRoom room, const gint8 *changes);
void cas_diagram_free(CasDiagram *diagram);

/* For g_free(), a flag for each link: a few into each unit, and the strongest out of each. With a
 * `count`, also each unit's strongest into an output, and then the strongest until there are as
 * many. */
gboolean *cas_diagram_chief_links(const CasDiagram *diagram, int count);

/* A class's name alone, where that says enough. */
char *cas_output_label(const CasEncoding *encoding, int index);

/* Draws an input's or output's label, told apart from the others on its side. */
void cas_diagram_draw_label(const CasDiagram *diagram, const CasBand *band, CasCanvas *canvas,
                            double x, double y, CasTextStyle style);

/* Such as "width → unit 2", and the weight on a second line. */
char *cas_diagram_describe_link(const CasDiagram *diagram, const CasLink *link);
char *cas_diagram_describe_band(const CasBand *band);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasDiagram, cas_diagram_free)
