#pragma once

#include "algorithms/algorithm.h"
#include "forecast/forecast.h"
#include "model/kept-rows.h"
#include "network/score.h"
#include "run/certainty.h"
#include "run/history.h"

/* The most rows that a run keeps for its figures. */
#define CAS_MAX_PLOTTED_ROWS 1500

/* What is known once training starts. Reference-counted and never changed once shared. */
typedef struct {
  char *data_name;
  const CasAlgorithm *algorithm;
  char *preset;  /* or NULL */
  char *command; /* that repeats the run; or NULL */
  CasSettings *settings;
  guint64 seed;
  char *device_id;
  char *device_name;
  char *device_reason; /* why `auto` chose it, or NULL; it is not saved */
  CasEncoding *encoding;
  gboolean cross_entropy; /* otherwise the loss is the mean squared error */
  int n_rows[CAS_N_PARTS];
  double target_variance[CAS_N_PARTS]; /* as encoded */

  /* Runs saved before version 3 have none of these. */
  char *question; /* sentences, as cas_problem_describe_question() gave them */
  char *split;
  gboolean target_guessed, task_guessed;
  CasSplitBy split_by;
  char *group_column; /* or NULL */
  GArray *baseline;   /* as in CasModel */

  /* The steps that it forecasts, or 0. A forecaster's rows are made of lags, none is a test row,
   * and its network is only one of its methods. */
  int horizon;

  /* A sample of each part that has rows. All are NULL in a run that was saved without rows,
   * or before version 4. */
  CasKeptRows *kept[CAS_N_PARTS];

  /* With one or two inputs: some training rows, each as its inputs and then its targets. */
  GArray *scatter;
  /* For regression: the targets of some shown rows. */
  GArray *actual;
} CasSetup;

CasSetup *cas_setup_new(void);
/* The copy names no device. */
CasSetup *cas_setup_copy(const CasSetup *setup);
CasSetup *cas_setup_ref(CasSetup *setup);
void cas_setup_unref(CasSetup *setup);

/* Whether the networks learn from the validation rows too, whose figures then come from folds. */
gboolean cas_setup_cross_validates(const CasSetup *setup);

/* The rows that the confusion matrix and the predictions show: the last part that has any. */
CasPart cas_setup_shown_part(const CasSetup *setup);

/* What a part's rows were to a network. */
typedef enum {
  CAS_USE_TRAINING,
  CAS_USE_CHOICE,       /* validation rows: they chose it */
  CAS_USE_FOLDS,        /* they chose it, and are scored by networks that did not learn from them */
  CAS_USE_CHOICE_FIRST, /* they chose it, and then it learnt from them */
  CAS_USE_TEST,
} CasRowUse;

/* For the networks on the way or, with `is_kept`, for the one that the run ends with. */
CasRowUse cas_setup_row_use(const CasSetup *setup, CasPart part, gboolean is_kept);

/* Such as "Validation (chose the model)". */
const char *cas_row_use_label(CasRowUse use);

/* Such as "validation rows that chose the model". */
const char *cas_row_use_describe(CasRowUse use);

/* Accuracy in percent for classification, R squared for regression; NaN without rows. */
double cas_setup_score(const CasSetup *setup, const CasMeasures *measures, CasPart part);

/* A run, or as much of it as there was when this copy was made. It has at least one frame, and its
 * last frame holds the kept network once it has an outcome. */
typedef struct {
  CasSetup *setup;
  CasHistory history;
  CasOutcome outcome;
  double seconds;           /* of training; loading and pauses are left out */
  double rmse[CAS_N_PARTS]; /* of the kept network, in the targets' own units */

  /* Of the kept network. Only the shown part has effective rows, unless it is the training part. */
  CasScore scores[CAS_N_PARTS];
  GArray *unpredicted; /* int: the classes that it never gives; or NULL */
  /* In a sweep, and otherwise NaN: the Brier score, or the RMSE in the targets' own units, of
   * outputs that had not learnt from the validation rows. It compares any two algorithms. */
  double validation_loss;
  GArray *stretches; /* float: after a split by time, the mean loss in each stretch of test rows */
  CasCertainty certainty;

  CasForecast *forecast; /* with a horizon, once it has an outcome; otherwise NULL */

  /* The models that it could have, once it has an outcome; see choice.h. */
  CasFrontier *frontier; /* or NULL */
  GPtrArray *results;    /* CasRun, one a point: its last frame and its scores, and nothing else */
  int chosen_point;

  /* With an encoder, the frames' networks take its code as their inputs. */
  CasNetwork *encoder;    /* NULL without one, and until it is trained */
  GArray *reconstruction; /* CasPoint: the auto-encoder's learning curve */
  double encoder_seconds; /* the part of `seconds` that it took */
} CasRun;

/* Takes the reference to `setup`. */
CasRun *cas_run_new(CasSetup *setup);
CasRun *cas_run_copy(const CasRun *run);
CasRun *cas_run_ref(CasRun *run);
void cas_run_unref(CasRun *run);

/* For a run that is not yet shared. */
void cas_run_drop_frontier(CasRun *run);

const CasFrame *cas_run_last_frame(const CasRun *run);

/* The kept network's error in percent, or its RMSE; NaN without rows. */
double cas_run_error(const CasRun *run, CasPart part);

/* What the part's rows were to that frame's network. */
CasRowUse cas_run_row_use(const CasRun *run, const CasFrame *frame, CasPart part);

/* What is left of a run that has an outcome, for predicting and exporting. */
CasModel *cas_run_model(const CasRun *run);

/* The model as it was at any frame, of a live run too. NULL where the frame has only a sketch of a
 * large network, or the encoder is not ready. */
CasModel *cas_run_frame_model(const CasRun *run, const CasFrame *frame);

/* The same run with at most 4,000 cells of each part's rows, for where many runs are saved. */
CasRun *cas_run_with_few_rows(const CasRun *run);

/* How much of the limits in its settings it has used; 0 if there is no telling yet. */
double cas_run_share_done(const CasRun *run);

/* Such as "up to 4 min left", from the pace so far and the limits in the settings. NULL for a run
 * that is over or too young to tell. */
char *cas_run_describe_time_left(const CasRun *run);

/* Any individual that ever lived in the run, or NULL. */
const CasIndividual *cas_run_find_individual(const CasRun *run, int id);

/* A finished run, with no replay, whose kept network is that individual's. */
CasRun *cas_run_of_individual(const CasRun *run, const CasIndividual *individual);

/* Untranslated names, in the order of CasOutcome and NULL-terminated. */
extern const char *const cas_outcome_ids[];

/* Why the run ended, as a sentence. */
const char *cas_outcome_describe(CasOutcome outcome);

/* Such as "Unit 4 · training outputs · epoch 812". */
char *cas_run_describe_frame(const CasRun *run, const CasFrame *frame);

/* Such as "1.6% test error". */
char *cas_run_describe_score(const CasRun *run, const CasFrame *frame);
char *cas_setup_describe_score(const CasSetup *setup, const CasMeasures *measures);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasSetup, cas_setup_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasRun, cas_run_unref)
