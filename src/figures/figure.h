#pragma once

#include "figures/canvas.h"
#include "run/run.h"

/* What a figure shows: a moment of a run, and how the viewer is looking at it. */
typedef struct {
  const CasRun *run;
  int frame;
  double epoch;         /* curves are drawn up to here */
  double arrival;       /* how far the newest hidden unit has arrived, from 0 to 1 */
  gboolean linear_loss; /* otherwise the loss axis is logarithmic */
  double zoom;          /* from 1 */
  double pan_x, pan_y;  /* from 0 to 1, over what the zoom hides */
} CasScene;

/* The latest moment of the run. */
CasScene cas_scene_new(const CasRun *run);

static inline const CasFrame *cas_scene_frame(const CasScene *scene) {
  return cas_history_frame(&scene->run->history, scene->frame);
}

/* The latest frame so far that has predictions, or NULL. */
const CasFrame *cas_scene_finished_size(const CasScene *scene);

/* `area` as enlarged and moved by the zoom. */
CasRect cas_scene_zoomed(const CasScene *scene, CasRect area);

typedef struct {
  const char *id;
  const char *title;            /* untranslated */
  const char *regression_title; /* where it differs */
  void (*draw)(CasCanvas *canvas, const CasScene *scene);
  /* Why the run has no such figure, or NULL. May itself be NULL. */
  const char *(*objection)(const CasSetup *setup);
  gboolean zooms;
  gboolean by_epoch; /* it changes between frames too */
  gboolean is_square;
} CasFigure;

/* The registry; NULL past the last. */
const CasFigure *cas_figure_at(int index);
const CasFigure *cas_figure_find(const char *id, GError **error);

const char *cas_figure_title(const CasFigure *figure, const CasSetup *setup);
const char *cas_figure_objection(const CasFigure *figure, const CasSetup *setup);

/* Paints the figure and its read-out, but no background. */
void cas_figure_draw(const CasFigure *figure, CasCanvas *canvas, const CasScene *scene);
