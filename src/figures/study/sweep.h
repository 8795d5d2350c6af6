#pragma once

/* The forms of a sweep's figure, and what they share. */

#include "figures/plot.h"
#include "figures/study/painters.h"
#include "study/standings.h"

typedef struct {
  const CasScene *scene;
  const CasStudyPlan *plan;
  /* CasStanding, of the entrants that have been run, the best first. For a learning curve, whose
   * `loss` is its error, they are in the plan's order. */
  GArray *standings;
  const char *measure; /* of the loss */
  int axes[2];         /* the first of the plan's that have several values */
} CasSweepView;

void cas_draw_sweep_curve(CasCanvas *canvas, const CasSweepView *view);
void cas_draw_sweep_map(CasCanvas *canvas, const CasSweepView *view);
void cas_draw_sweep_ranking(CasCanvas *canvas, const CasSweepView *view);

static inline const CasStanding *cas_view_standing(const CasSweepView *view, guint index) {
  return &g_array_index(view->standings, CasStanding, index);
}

/* Logarithmic if a few bad combinations would flatten the rest. With `with_spread` it holds the
 * bands too. */
CasAxis cas_sweep_loss_axis(const CasSweepView *view, guint count, gboolean with_spread);

/* One standard deviation each way, but no further than any run. */
CasInterval cas_standing_band(const CasStanding *standing);

/* The setting's name in the window, and its key in the tables and commands. */
char *cas_sweep_axis_title(const CasStudyPlan *plan, const CasSweepAxis *axis);

/* An axis of settings that are not on a scale. It has no ticks, and is labelled by the next. */
CasAxis cas_category_axis(const char *title);
double cas_category_value(int index, int count);
void cas_draw_x_categories(CasCanvas *canvas, const CasPlot *plot, const CasSweepAxis *axis);

/* Hollow if it was dropped, and ringed if it is chosen. */
void cas_draw_standing(CasCanvas *canvas, const CasSweepView *view, const CasStanding *standing,
                       double x, double y);

/* The algorithms, the winner with its test error, and the meaning of the marks. */
void cas_draw_sweep_legend(CasCanvas *canvas, const CasSweepView *view, gboolean of_cells);

void cas_read_out_standing(CasCanvas *canvas, const CasSweepView *view,
                           const CasStanding *standing);

/* Makes a combination selectable, with a read-out. */
void cas_offer_standing(CasCanvas *canvas, const CasSweepView *view, const CasStanding *standing,
                        CasRect area);
