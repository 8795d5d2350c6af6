#pragma once

/* Entrants ranked on each data set by their mean test error, and tested over all of them as Demšar
 * (2006) advises: by Friedman's test and then Nemenyi's, or if they are two, by the sign test. */

#include "core/json.h"
#include "core/text-table.h"
#include "study/study.h"

/* Errors are counted in single precision, so means this close, as a share, are equal. */
#define CAS_TIE 1e-6

typedef struct {
  int count;                      /* of entrants */
  int entrants[CAS_MAX_ENTRANTS]; /* in the plan, the best first; the rest follows this order */
  double means[CAS_MAX_ENTRANTS];
  GArray *datasets; /* int: those that are ranked */
  double *ranks;    /* data sets x entrants */
  double statistic; /* Friedman's */
  double p;
  double critical_difference; /* of mean ranks; NaN for two entrants */
} CasRanks;

/* NULL unless a comparison has results for two entrants on two data sets. */
CasRanks *cas_ranks_new(const CasStudy *study);
void cas_ranks_free(CasRanks *ranks);

/* Of two places in the order, adjusted for all pairs. */
double cas_ranks_pair_p(const CasRanks *ranks, int a, int b);

/* Only if the test of all entrants finds a difference too. */
gboolean cas_ranks_differ(const CasRanks *ranks, int a, int b);

/* The test and its result, such as "Friedman test: chi-squared(2) = 7.60, p = 0.022". */
char *cas_ranks_describe_test(const CasRanks *ranks);

/* A row for each data set, and the mean ranks. NULL if the study has no ranks. */
CasTextTable *cas_study_ranks_table(const CasStudy *study);

/* Adds the member "ranks", if the study has any. */
void cas_study_write_ranks(const CasStudy *study, JsonBuilder *json);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasRanks, cas_ranks_free)
