#pragma once

/* A study on disk: study.json, and one file a job under runs/, each written atomically and none
 * depending on another. docs/file-formats.md describes it. */

#include "study/plan-file.h"
#include "study/study.h"

gboolean cas_is_study_folder(const char *path);

/* Makes the folder if need be. If it holds a study already, that must be the same one. */
gboolean cas_study_folder_prepare(const char *folder, const CasStudyPlan *plan, GError **error);

/* The plan with every result that the folder holds. */
CasStudy *cas_study_open(const char *folder, GError **error);

/* Reads the results that the study lacks and its folder has. */
void cas_study_gather(CasStudy *study);

/* NULL if the job has no readable file, so that it is run again. */
CasTrial *cas_study_read_trial(const char *folder, CasJob job);
CasRun *cas_study_read_run(const char *folder, CasJob job, GError **error);

/* By the files' names alone. */
int cas_study_count_results(const char *folder);

/* Either `run` or `failure` is NULL. */
gboolean cas_study_write_result(const char *folder, CasJob job, const CasRun *run,
                                const char *failure, GError **error);

/* Whether the job's file records an error, such as a device's, that a later attempt may not have.
 */
gboolean cas_study_job_erred(const char *folder, CasJob job);
