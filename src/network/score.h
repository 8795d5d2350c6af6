#pragma once

/* An error on some rows, with what it takes to judge it. */

#include "core/dataset.h"

#include <math.h>

/* What is not known is NaN. */
typedef struct {
  double error;             /* in percent, or the RMSE in the targets' own units */
  double baseline;          /* the same, of the training rows' commonest class or mean */
  double effective_rows;    /* see below */
  double balanced_accuracy; /* in percent */
} CasScore;

#define CAS_NO_SCORE ((CasScore){NAN, NAN, NAN, NAN})

typedef struct {
  double low, high;
} CasInterval;

/* How many independent rows would measure the error as precisely as these do. A row's loss is 1 or
 * 0 for a wrong or right class, or its squared error; NaN leaves the row out. `groups` has a number
 * from 0 for each row, the same for rows that may err together, or is NULL. */
double cas_effective_rows(CasTask task, const double *losses, const int *groups, int n_rows);

/* Rows err like their neighbours in time. This turns each row's rank in time into its group: one
 * of 10 to 50 stretches of equal length. */
void cas_group_by_time(int *ranks, int n_rows);

/* The 95% interval of an error in percent, or of an RMSE. NaN if either number is. */
CasInterval cas_error_interval(CasTask task, double error, double effective_rows);
