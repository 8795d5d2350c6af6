#pragma once

/* What the commands that run or show a study have in common. */

#include "cli/cli.h"
#include "study/study-runner.h"

typedef struct {
  char *output;
  char *shard;
  char *device;
  int threads;
  int runs;
  gboolean as_json;
  gboolean all_metrics;
} CasStudyArguments;

extern const CasOption cas_study_options[];

/* Also gives the device its default. */
gboolean cas_study_arguments_check(CasStudyArguments *arguments, GError **error);

/* Runs what is missing, with progress, gathers what other shards have finished, and prints the
 * result. It catches the signals: a stop fails with a message, and leaves the finished runs in the
 * folder. */
CasStudy *cas_cli_run_study(CasStudyPlan *plan, const CasStudyArguments *arguments, GError **error);

void cas_cli_print_study(const CasStudy *study, gboolean as_json, gboolean all_metrics);
