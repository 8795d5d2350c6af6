#pragma once

/* A student: a cascade of SiLU blocks over trainable steps, which learns its lessons while it is
 * pruned, a little at a time, to one size after another. */

#include "algorithms/auto/lessons.h"

/* Untrained, with enough to spare for pruning to `size` connections. */
CasNetwork *cas_student_new(CasTrainer *trainer, int size);

typedef struct {
  CasSyllabus syllabus;
  double n_shown;    /* rows, over all epochs, until it has the first size */
  double time_share; /* of what is left before the run's deadline; it learns less to keep to that */
} CasCourse;

/* The sizes fall. Gives the student (CasNetwork) at each size that it reached before the run ended
 * or it diverged. */
GPtrArray *cas_student_train(CasTrainer *trainer, const CasNetwork *student,
                             const CasCourse *course, const GArray *sizes);

/* Trains a masked network further, with the connections that it has. NULL if that was cut short. */
CasNetwork *cas_student_revise(CasTrainer *trainer, const CasNetwork *network,
                               const CasCourse *course);
