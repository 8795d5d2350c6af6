#pragma once

/* Xiong's experiment: four models on one split, and the time of their epochs. Each model is saved
 * when it ends and checkpointed while it trains, so the same plan takes up where it was cut off. */

#include "run/runner.h"

typedef enum {
  CAS_XIONG_MLP,
  CAS_XIONG_CASCOR,
  CAS_XIONG_ONE_LAYER,
  CAS_XIONG_THREE_LAYERS,
  CAS_XIONG_N_MODELS,
} CasXiongModel;

#define CAS_XIONG_TIMED_EPOCHS 5

/* The strings are borrowed. */
typedef struct {
  const char *folder;
  const char *const *assignments; /* each for the models that have the setting; or NULL */
  int shorten;                    /* divides the units and the epochs; 1 for the paper's */
  guint64 seed;
  const char *device;
  int threads;
} CasXiongPlan;

/* These are called on the thread that runs the experiment. */
typedef struct {
  void (*announce)(const char *step);
  void (*follow)(CasRunner *runner); /* returns once the run has ended, and may stop it */
  gboolean (*is_stopped)(void);
} CasXiongWatcher;

typedef struct {
  CasRun *runs[CAS_XIONG_N_MODELS];
  /* Of the timed epochs at full size. The MLP's place has the cascade under full backpropagation.
   */
  double seconds[CAS_XIONG_N_MODELS];
  gboolean is_altered; /* shortened, or with other settings than the paper's */
} CasXiongResults;

void cas_xiong_results_clear(CasXiongResults *results);

/* Checks the settings and the device, which needs no data. */
gboolean cas_xiong_check(const CasXiongPlan *plan, GError **error);

/* The plan must have passed its check. `results` starts as zeros, and needs clearing even after a
 * failure. */
gboolean cas_xiong_run(const CasXiongPlan *plan, CasProblem *problem,
                       const CasXiongWatcher *watcher, CasXiongResults *results, GError **error);

/* A model's rows of Tables 1 and 2. The names are the paper's, so they stay in English. */
typedef struct {
  const char *model;
  int hidden_units;
  double accuracy, published_accuracy; /* on the test rows, in percent */
  const char *method;
  double seconds, published_seconds;
} CasXiongRow;

CasXiongRow cas_xiong_row(const CasXiongResults *results, CasXiongModel model);

/* Both tables, as Markdown. */
char *cas_xiong_describe(const CasXiongResults *results);

/* Writes that, and each table as CSV. */
gboolean cas_xiong_write_tables(const CasXiongResults *results, const char *folder, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasXiongResults, cas_xiong_results_clear)
