#pragma once

/* The options that give a model of two classes its threshold. */

#include "cli/command.h"
#include "run/threshold.h"

typedef struct {
  char *goal;
  char *positive;
} CasThresholdArguments;

extern const CasOption cas_threshold_options[];

/* What can be checked before training; without a problem, only how the options are written. */
gboolean cas_threshold_arguments_check(const CasThresholdArguments *arguments,
                                       const CasProblem *problem, guint64 seed, GError **error);

/* The run with that threshold; the run itself, with a new reference, if none is asked for. */
CasRun *cas_threshold_arguments_apply(const CasThresholdArguments *arguments, CasRun *run,
                                      GError **error);

/* The threshold and what it does, if the run has one. */
void cas_cli_print_threshold(const CasRun *run);
