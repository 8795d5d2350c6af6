#pragma once

/* The `figure` command: figure.c has its options, and each subject a file of its own. */

#include "cli/explaining.h"
#include "figures/export.h"

/* For the figures that need rows. */
typedef struct {
  char *data;
  char *part;
  char **columns;
  int row;
  char **values;
  char *interval;
  CasExplainArguments explaining;
  CasDataArguments reading;
} CasRowFigureArguments;

extern const CasOption cas_row_figure_options[];

typedef struct {
  char *kind;
  char *output;
  char *size;
  char *dataset;
  char *series, *sequence;
  char *by; /* a race's course, and the place on it */
  double at;
  int units;
  int generation;
  gboolean animate;
  CasScene scene;
  CasPage page;
  CasRowFigureArguments rows;
} CasFigureArguments;

/* Whether that kind, which may be NULL, is a run's figure that can take its rows from --data. */
gboolean cas_cli_maps_units(const char *kind);

/* Whether the kind, or an option, asks for a figure that is worked out on rows. */
gboolean cas_cli_wants_rows(const CasFigureArguments *arguments);

gboolean cas_cli_draw_run(const CasFigureArguments *arguments, const char *source, GError **error);
gboolean cas_cli_draw_rows(const CasFigureArguments *arguments, const char *source, GError **error);
gboolean cas_cli_draw_study(const CasFigureArguments *arguments, const char *folder,
                            GError **error);

/* As a still figure or an animation, to the output. */
gboolean cas_cli_write_figure(const CasFigureArguments *arguments, const CasFigure *figure,
                              const CasScene *scene, GError **error);
