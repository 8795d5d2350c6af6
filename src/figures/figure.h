#pragma once

#include "figures/scene.h"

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
  gboolean is_large;      /* as is any figure that zooms */
  gboolean of_population; /* it needs a population, and follows the selection */
} CasFigure;

/* The registry; NULL past the last. */
const CasFigure *cas_figure_at(int index);
const CasFigure *cas_figure_find(const char *id, GError **error);

const char *cas_figure_title(const CasFigure *figure, const CasSetup *setup);
const char *cas_figure_objection(const CasFigure *figure, const CasSetup *setup);

/* Paints the figure and its read-out, but no background. */
void cas_figure_draw(const CasFigure *figure, CasCanvas *canvas, const CasScene *scene);
