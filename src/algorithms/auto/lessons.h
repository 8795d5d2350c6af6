#pragma once

/* What a student learns from: real rows with their own targets, and made-up rows near them with a
 * teacher's outputs as targets. */

#include "algorithms/trainer.h"

typedef struct {
  const CasNetwork *teacher;
  int held_fold; /* its rows are left out; 0 for none */
  int n_rows;    /* at most */
  int n_made_up; /* of those, at most; real rows come first */
} CasSyllabus;

/* Whether the run has neither ended, nor been stopped, nor passed its deadline. */
gboolean cas_may_go_on(CasTrainer *trainer);

/* A regression with only training rows. A classifier's targets are probabilities. NULL once the run
 * has ended. */
CasDataset *cas_lessons_new(CasTrainer *trainer, const CasSyllabus *syllabus);
