#pragma once

/* The `figure` command: figure.c has its options, and each subject a file of its own. */

#include "cli/cli.h"
#include "cli/data-arguments.h"
#include "figures/export.h"

/* For the figures that need rows. */
typedef struct {
  char *data;
  char *part;
  char *class_name, *target;
  char **columns;
  int row;
  char **values;
  CasDataArguments reading;
} CasRowFigureArguments;

extern const CasOption cas_row_figure_options[];

typedef struct {
  char *kind;
  char *output;
  char *size;
  char *dataset;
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

gboolean cas_cli_draw_run(const CasFigureArguments *arguments, const char *source, GError **error);
gboolean cas_cli_draw_rows(const CasFigureArguments *arguments, const char *source, GError **error);
gboolean cas_cli_draw_study(const CasFigureArguments *arguments, const char *folder,
                            GError **error);

/* As a still figure or an animation, to the output. */
gboolean cas_cli_write_figure(const CasFigureArguments *arguments, const CasFigure *figure,
                              const CasScene *scene, GError **error);
