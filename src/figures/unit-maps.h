#pragma once

/* Small pictures of units' outputs over the plane. With one input they are curves, and where
 * the plane has an image they are the units' weights. */

#include "figures/plane.h"
#include "figures/scene.h"

/* Some neighbouring nodes of one network. */
typedef struct {
  const CasPlane *plane;
  int cells; /* along each axis */
  int first_node, n_nodes;
  float *values; /* (cells ^ axes) x nodes, top row first */
  float *ranges; /* nodes x 2: least and greatest, on the plane and on some training rows */
  const CasNetwork *network; /* in place of those two, for weights; otherwise NULL */
} CasMaps;

/* With cells to suit maps of that side in pixels, or fewer for a large network. The canvas keeps
 * them. NULL for no nodes, and where the network's weights or the run's encoder are missing. */
const CasMaps *cas_maps_of(CasCanvas *canvas, const CasScene *scene, const CasNetwork *network,
                           int first_node, int n_nodes, double side);

/* Fills the box, and leaves its frame to the caller. `maps` may be NULL, for a blank. */
void cas_draw_map(CasCanvas *canvas, const CasMaps *maps, int node, CasRect box);

/* Strong frames are for what is new or selected. */
void cas_frame_map(CasCanvas *canvas, CasRect box, CasColour colour, double width);

/* In the corner, where the box is large enough. */
void cas_number_map(CasCanvas *canvas, CasRect box, int number);

/* The node's value in the cell at a place from 0 to 1 along each axis. */
float cas_map_value(const CasMaps *maps, int node, double across, double up);

/* Sets the read-out to the place under the pointer and the node's value there. */
void cas_read_out_map(CasCanvas *canvas, const CasMaps *maps, int node, CasRect box,
                      const char *name);

/* Of a unit that is fully on. It is no class's and no sign's. */
CasColour cas_map_colour(const CasTheme *theme);

/* A line that says what maps show and names the plane, with `remark` at its end if there is one
 * and it fits. */
void cas_draw_maps_caption(CasCanvas *canvas, CasRect line, const CasPlane *plane,
                           const char *remark);

/* The values of `n_nodes` nodes from `first_node`, which may be inputs, for g_free(). */
float *cas_node_values(const CasNetwork *network, int first_node, int n_nodes, const float *inputs,
                       int n_rows);

/* Takes rows of the encoding's inputs, and gives them as the run's frames take them. */
float *cas_through_encoder(const CasRun *run, float *inputs, int n_rows);

/* The network whose units a scene numbers: a selected individual, a committee's shown member, or
 * the frame's. Steps do not count as units. */
typedef struct {
  const CasNetwork *network;
  int first_node, n_units;
} CasUnits;

CasUnits cas_scene_units(CasCanvas *canvas, const CasScene *scene);

/* The same count, for a caller that has no canvas. */
int cas_scene_count_units(const CasScene *scene);

/* Why those units have no maps, as a sentence; or NULL. */
const char *cas_units_objection(const CasScene *scene, CasUnits units);
