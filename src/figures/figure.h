#pragma once

#include "figures/scene.h"

/* What the ids of a figure's targets stand for. */
typedef enum {
  CAS_PICKS_INDIVIDUAL,
  CAS_PICKS_MEMBER, /* as in CasScene */
  CAS_PICKS_POINT,  /* of the frontier */
  CAS_PICKS_PART,   /* of the subject */
} CasPicks;

typedef struct {
  const char *id;
  const char *title;            /* untranslated */
  const char *regression_title; /* where it differs */
  void (*draw)(CasCanvas *canvas, const CasScene *scene);
  /* Why the run has no such figure, or NULL. May itself be NULL. */
  const char *(*objection)(const CasSetup *setup);
  CasPicks picks;
  const char *help; /* untranslated: a sentence on how to read it */
  /* For a figure of a subject: whether this scene has it. May be NULL. */
  gboolean (*applies)(const CasScene *scene);
  gboolean zooms;    /* it lays itself out by the scene's zoom; any other is given more room */
  gboolean by_epoch; /* it changes between frames too */
  gboolean is_square;
  gboolean is_large;      /* as is any figure that zooms */
  gboolean of_population; /* it needs a population, and follows the selection */
  gboolean of_all_data;   /* of a study: it shows all its data sets at once */
} CasFigure;

/* The registry; NULL past the last. */
const CasFigure *cas_figure_at(int index);
const CasFigure *cas_figure_find(const char *id, GError **error);

const char *cas_figure_title(const CasFigure *figure, const CasSetup *setup);
const char *cas_figure_objection(const CasFigure *figure, const CasSetup *setup);

/* The same for a run, which may lack what only its end brings. */
const char *cas_figure_run_objection(const CasFigure *figure, const CasRun *run);

/* Paints the figure and its read-out, but no background. */
void cas_figure_draw(const CasFigure *figure, CasCanvas *canvas, const CasScene *scene);
