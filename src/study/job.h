#pragma once

#include "run/runner.h"
#include "study/plan.h"

/* Starts one run of a plan that has its data. `encoders` may be NULL. */
CasRunner *cas_job_start(const CasStudyPlan *plan, CasJob job, const CasSplit *split, int threads,
                         CasEncoderCache *encoders);

/* What a study saves of a finished run. But for a race, that is a thinned replay, a few rows and
 * one model. */
CasRun *cas_job_record(const CasStudyPlan *plan, const CasRun *run);

/* How many runs train at a time on the CPU if `threads` are asked for, which may be 0; and how many
 * on an OpenCL device, where a run's thread mostly waits. */
int cas_job_threads(int threads);
int cas_job_opencl_threads(const CasStudyPlan *plan);

/* What a study holds of it in memory. `is_brief` is for all but the winners of a sweep. */
CasTrial *cas_job_trial(CasJob job, const CasRun *run, gboolean is_brief);
