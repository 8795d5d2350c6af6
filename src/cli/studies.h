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

/* Rows for a command whose `Arguments` has `size` and `page`. */
/* clang-format off */
#define CAS_OPTIONS_OF_PAGE                                                                        \
  {"size", 0, G_OPTION_ARG_STRING, offsetof(Arguments, size),                                      \
   N_("One or two columns wide, or millimetres"), "one-column|two-columns|WxH"},                   \
  {"dpi", 0, G_OPTION_ARG_INT, offsetof(Arguments, page.dpi),                                      \
   N_("The resolution of a PNG (default: 300)"), "N"},                                             \
  {"greyscale", 0, G_OPTION_ARG_NONE, offsetof(Arguments, page.greyscale), N_("Use no colour"),    \
   NULL},                                                                                          \
  {"no-title", 0, G_OPTION_ARG_NONE, offsetof(Arguments, page.untitled),                           \
   N_("Leave the title to the caption"), NULL}
/* clang-format on */

/* Also gives the device its default. */
gboolean cas_study_arguments_check(CasStudyArguments *arguments, GError **error);

/* Runs what is missing, with progress, gathers what other shards have finished, and prints the
 * result. It catches the signals: a stop fails with a message, and leaves the finished runs in the
 * folder. */
CasStudy *cas_cli_run_study(CasStudyPlan *plan, const CasStudyArguments *arguments, GError **error);

void cas_cli_print_study(const CasStudy *study, gboolean as_json, gboolean all_metrics);
