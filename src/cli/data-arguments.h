#pragma once

#include "algorithms/algorithm.h"
#include "cli/command.h"
#include "data/problem.h"
#include "data/series/series.h"
#include "model/prediction.h"

/* The options that say how to read data and what to learn from it. */
typedef struct {
  char **targets;
  char **inputs;
  char *group;
  char *task;
  char **ignored;
  char *split;
  char *split_by;
  char **missing;
  char **not_missing;
  char *decimal;
  char *date_order;
  char *uneven_rows;
  char *header;
  char *encoding;
  char *separator;
  char *sheet;
  char *part_files[CAS_N_PARTS];
  char **typed[CAS_N_COLUMN_TYPES];
  char *image_size;
  char *features;
  char *time;
  gboolean as_sequences;
  char *horizon;
  char **known_ahead;

  /* Set by the command. */
  gboolean follows_paper; /* a preset's rows are split at random */
  gboolean needs_pixels, wants_grey;
  const char *device; /* for pretrained features */
  int threads;
} CasDataArguments;

/* Both fill a CasDataArguments. Data whose columns a model knows needs only the second. */
extern const CasOption cas_task_options[];
extern const CasOption cas_reading_options[];

/* Reads the data as this algorithm and its preset need it. Either may be NULL. */
void cas_data_arguments_suit(CasDataArguments *arguments, const CasAlgorithm *algorithm,
                             const char *preset);

/* Loads the data, and prints the remarks on it to stderr. */
CasProblem *cas_data_arguments_load(const CasDataArguments *arguments, const char *source,
                                    GError **error);

/* The same, but a problem that cannot be trained comes back with its objection. */
CasProblem *cas_data_arguments_draft(const CasDataArguments *arguments, const char *source,
                                     GError **error);

/* Applies the model to the data, and prints the remarks to stderr. */
CasPrediction *cas_data_arguments_predict(const CasDataArguments *arguments, CasModel *model,
                                          const char *source, GError **error);

/* Loads the data as the series that --forecast asks for, and prints the remarks to stderr. */
CasSeriesSet *cas_data_arguments_series(const CasDataArguments *arguments, const char *source,
                                        int *horizon, GError **error);

/* The same for a forecaster's newer data. */
CasSeriesSet *cas_data_arguments_newer_series(const CasDataArguments *arguments,
                                              CasSeriesFormat *format, const char *source,
                                              GError **error);
