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

void cas_study_arguments_add(CasStudyArguments *arguments, GOptionContext *context);
void cas_study_arguments_clear(CasStudyArguments *arguments);

/* Also gives the device its default. */
gboolean cas_study_arguments_check(CasStudyArguments *arguments, GError **error);

/* Runs what is missing, with progress, gathers what other shards have finished, and prints the
 * result. Ctrl+C fails with a message, and leaves the finished runs in the folder. */
CasStudy *cas_cli_run_study(CasStudyPlan *plan, const CasStudyArguments *arguments, GError **error);

void cas_cli_print_study(const CasStudy *study, gboolean as_json, gboolean all_metrics);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasStudyArguments, cas_study_arguments_clear)
