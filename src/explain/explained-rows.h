#pragma once

/* The rows that a model is examined on, with its answers: some that its run kept, or a file's. */

#include "model/prediction.h"
#include "run/run.h"

/* Reference-counted and never changed, so any thread may use it. */
typedef struct {
  CasRun *run;
  CasModel *model;
  CasPrediction *prediction;
  const CasKeptRows *kept; /* NULL for a file's rows */
  CasPart part;            /* of kept rows */
  char *description;       /* such as "200 test rows of houses" */
} CasExplainedRows;

/* The last part of which the run keeps rows; -1 if it keeps none. */
int cas_run_explained_part(const CasRun *run);

/* Fails, naming --data, if the run keeps no rows of that part. The model is one of the run's. */
CasExplainedRows *cas_explained_rows_of_part(CasRun *run, CasModel *model, int part,
                                             GCancellable *cancellable, GError **error);
CasExplainedRows *cas_explained_rows_of_file(CasRun *run, CasPrediction *prediction);

CasExplainedRows *cas_explained_rows_ref(CasExplainedRows *rows);
void cas_explained_rows_unref(CasExplainedRows *rows);

/* A row's number among the rows of its file, from 1. */
int cas_explained_row_number(const CasExplainedRows *rows, int row);

/* Such as "Row 12", "Sequence 3", or a picture's "cats/1.jpg". */
char *cas_explained_row_name(const CasExplainedRows *rows, int row);

/* The row with that number, or -1. */
int cas_explained_rows_find(const CasExplainedRows *rows, int number);

/* Such as "200 test rows of houses", or "12 pictures of signs" where `part` is -1. */
char *cas_describe_predicted_rows(const CasPrediction *prediction, int part, const char *name);

/* Such as "64 of the 200 test rows of houses", or just the description if they are all. */
char *cas_describe_some_rows(int count, int total, const char *description);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasExplainedRows, cas_explained_rows_unref)
