#pragma once

/* How good a prediction is where the file has the answers, and what deserves a look. */

#include "model/prediction.h"
#include "model/score-text.h"

/* Of the rows that have the target. What does not apply is NaN. */
typedef struct {
  int n_rows;
  int n_unknown; /* rows of a class that the model does not know; they count as wrong */
  double error_percent;
  double balanced_accuracy_percent; /* the mean, over the classes present, of the share found */
  double rmse, mae, r2;
  CasScore score; /* the error or RMSE beside its baseline, as cas_score_write() takes it */
} CasScores;

CasScores cas_prediction_scores(const CasPrediction *prediction, int target);

/* How the intervals at a level do on the rows that have the target; NaN without any. */
typedef struct {
  int n_rows;
  double percent; /* of those rows that lie within their intervals */
  double mean_width;
} CasCoverage;

CasCoverage cas_prediction_coverage(const CasPrediction *prediction, int target, double level);

/* Such as "90% intervals hold 89.5% of 200 rows, and are 3.1 wide on average"; NULL without rows.
 */
char *cas_prediction_describe_coverage(const CasPrediction *prediction, int target, double level);

/* A line for each target that the file has, with any warnings; or one that says it has none. */
GPtrArray *cas_prediction_describe_scores(const CasPrediction *prediction);

/* Sentences: the reader's remarks, and how many rows have each flag. */
GPtrArray *cas_prediction_remarks(const CasPrediction *prediction);
