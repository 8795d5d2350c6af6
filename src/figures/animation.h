#pragma once

#include "figures/export.h"

#include <gio/gio.h>

/* A figure over a series of scenes. */
typedef struct {
  const CasFigure *figure;
  const GArray *scenes; /* CasScene; thinned evenly where there are many */
  int milliseconds;     /* for each picture but the last, which stays longer */
} CasFilm;

/* Writes it as an animated PNG. `progress`, unless NULL, is kept at the thousandths done. */
gboolean cas_figure_film(const CasFilm *film, const CasPage *page, const char *path, int *progress,
                         GCancellable *cancellable, GError **error);

/* The film of a run up to the scene: a picture for each finished size, generation or pruning step.
 */
gboolean cas_figure_animate(const CasFigure *figure, const CasScene *scene, const CasPage *page,
                            const char *path, GError **error);
