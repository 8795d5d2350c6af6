#pragma once

/* The functions behind the registry in figure.c. */

#include "core/error.h"
#include "figures/scene.h"

typedef void CasPainter(CasCanvas *canvas, const CasScene *scene);

CasPainter cas_paint_topology;
CasPainter cas_paint_committee;
CasPainter cas_paint_frontier;
CasPainter cas_paint_regions;
CasPainter cas_paint_grid;
CasPainter cas_paint_units;
CasPainter cas_paint_unit;
CasPainter cas_paint_loss;
CasPainter cas_paint_accuracy;
CasPainter cas_paint_loss_by_units;
CasPainter cas_paint_accuracy_by_units;
CasPainter cas_paint_reconstruction;
CasPainter cas_paint_candidates;
CasPainter cas_paint_surface;
CasPainter cas_paint_confusion;
CasPainter cas_paint_predicted;
CasPainter cas_paint_forecast;
CasPainter cas_paint_population;
CasPainter cas_paint_individual;
CasPainter cas_paint_matrices;
CasPainter cas_paint_ancestry;
CasPainter cas_paint_fitness;
CasPainter cas_paint_population_connections;
CasPainter cas_paint_population_units;
CasPainter cas_paint_pareto;
CasPainter cas_paint_steps;
CasPainter cas_paint_states;

/* In place of the network, its units and one unit, for LoCC and SymLoCC; see pictures/. */
gboolean cas_is_sheet_network(const CasEncoding *encoding, const CasNetwork *network);
gboolean cas_scene_has_sheets(const CasScene *scene);
CasPainter cas_paint_sheets;
CasPainter cas_paint_sheet_weights;
void cas_draw_sheets_thumbnail(CasCanvas *canvas, CasRect area, const CasEncoding *encoding,
                               const CasNetwork *network);

/* In place of one unit's figure, where it reads pixels or has a loop. The scene names the unit. */
CasPainter cas_paint_picture_unit;
CasPainter cas_paint_looped_unit;

/* In place of the bars of permutation importance, where the inputs are pixels. */
CasPainter cas_paint_importance_map;

/* Draws a network of pixels and outputs alone as an image for each output. Returns FALSE, and draws
 * nothing, for any other. */
gboolean cas_draw_class_weights(CasCanvas *canvas, const CasScene *scene,
                                const CasNetwork *network);

#define CAS_HEADLINE_SIZE 13.5

/* Takes up to that many lines off the top of the canvas's area. */
void cas_draw_paragraph(CasCanvas *canvas, const char *text, CasTextStyle style, int most_lines);

/* That of the surface, which a lane leaves out. */
CasPainter cas_draw_surface_legend;

/* A loss as figures show it. A regression's is the RMSE: in the targets' units if all are scaled
 * alike, since the loss is a mean over them. */
double cas_shown_loss(const CasSetup *setup, double loss);
char *cas_shown_loss_title(const CasSetup *setup);

/* It names the rows that fitness is measured on. */
const char *cas_fitness_title(const CasCanvas *canvas, const CasSetup *setup);

/* Such as "#34: unit deleted, from #12". */
char *cas_describe_birth(const CasIndividual *individual);

/* Sets the read-out to the individual's figures. */
void cas_read_out_individual(CasCanvas *canvas, const CasSetup *setup,
                             const CasIndividual *individual);

/* Such as "On test rows, 3 hidden units". */
char *cas_describe_shown_rows(const CasRun *run, const CasFrame *frame);

/* If the frame is the run's last: its error, the interval, the baseline and any warnings. */
void cas_draw_score(CasCanvas *canvas, const CasRun *run, const CasFrame *frame);
