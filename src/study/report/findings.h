#pragma once

/* What a study found, in plain sentences. */

#include "study/study.h"

/* The answer, in two or three sentences; for a study of any kind, at any stage. */
char *cas_study_answer(const CasStudy *study);

/* Sentences on which differences are significant, and which are not. */
GPtrArray *cas_study_significance(const CasStudy *study);
