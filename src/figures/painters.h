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

/* That of the surface, which a lane leaves out. */
CasPainter cas_draw_surface_legend;

/* A loss as figures show it. A regression's is the RMSE: in the targets' units if all are scaled
 * alike, since the loss is a mean over them. */
double cas_shown_loss(const CasSetup *setup, double loss);
char *cas_shown_loss_title(const CasSetup *setup);

/* It names the rows that fitness is measured on. */
const char *cas_fitness_title(const CasSetup *setup);

/* Such as "#34: node deleted, from #12". */
char *cas_describe_birth(const CasIndividual *individual);

/* Sets the read-out to the individual's figures. */
void cas_read_out_individual(CasCanvas *canvas, const CasSetup *setup,
                             const CasIndividual *individual);

/* Such as "On test rows, 3 hidden units". */
char *cas_describe_shown_rows(const CasRun *run, const CasFrame *frame);

/* If the frame is the run's last: its error, the interval, the baseline and any warnings. */
void cas_draw_score(CasCanvas *canvas, const CasRun *run, const CasFrame *frame);
