#pragma once

/* What `explain` and the figures that need rows have in common. */

#include "cli/cli.h"
#include "cli/data-arguments.h"
#include "explain/background.h"

typedef struct {
  char *class_name, *target;
  char *background;
} CasExplainArguments;

extern const CasOption cas_explain_options[];

/* Sets `output` to the class or target that is asked for, or to -1. */
gboolean cas_cli_find_output(const CasExplainArguments *arguments, const CasModel *model,
                             int *output, GError **error);

/* A data file's rows, with the model's answers. */
CasExplainedRows *cas_cli_load_rows(const CasDataArguments *reading, CasRun *run, CasModel *model,
                                    const char *source, GError **error);

/* The file that is asked for, or the run's training rows, or else these rows. Says which on stderr.
 */
CasBackground *cas_cli_load_background(const CasExplainArguments *arguments,
                                       const CasDataArguments *reading,
                                       const CasExplainedRows *rows, GError **error);
