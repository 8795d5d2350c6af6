#pragma once

/* What a finished run says of itself, for a user. All texts are plain, not markup. */

#include "core/text-table.h"
#include "run/run.h"

typedef struct {
  CasPart part; /* that the score is of: the last that has rows */
  CasScore score;
  char *headline; /* such as "12.50% error on 40 test rows" */
  /* Such as "95% interval 5.46% to 26.11% · baseline 37.50% (always “no”)". NULL where a saved run
   * does not say, as are the setup's sentences `question` and `split`, which belong beside it. */
  char *context;
  char *choice;        /* as from cas_run_describe_choice() */
  char *threshold;     /* as from cas_run_describe_threshold() */
  GPtrArray *warnings; /* sentences, the gravest first; often none */
} CasAssessment;

/* The run must have an outcome. */
CasAssessment cas_run_assess(const CasRun *run);
void cas_assessment_clear(CasAssessment *assessment);

/* Adds a row for each part that has any: its use, its rows, the loss if `in_detail`, the error, the
 * baseline's, and the balanced accuracy or R squared. */
void cas_run_add_scores(const CasRun *run, gboolean in_detail, CasTextTable *table);

/* A sentence on the rows that the model's intervals were calibrated on; NULL without intervals. */
char *cas_run_describe_intervals(const CasRun *run);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasAssessment, cas_assessment_clear)

/* As cas_row_use_describe(), but "test sequences" or "test pictures" where those are what is
 * scored. */
const char *cas_describe_cases(const CasSetup *setup, CasRowUse use);
