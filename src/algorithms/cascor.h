#pragma once

/* Cascade-Correlation's loop and settings, which its recurrent form shares. */

#include "algorithms/algorithm.h"

typedef struct {
  CasCommonSettings common;
  int n_candidates;
  int activation;
  int score;
  gboolean has_siblings;
  float weight_range;
  int residual;
  gboolean freezes;
  int stopping;
  /* Of the output phases, and then of the candidates' phases. */
  float decay;
  int epochs, patience;
  float change;
  int candidate_optimizer;
  float candidate_rate, candidate_decay;
  int candidate_epochs, candidate_patience;
  float candidate_change;
  /* Only for sequences. */
  gboolean has_loops;
  int block; /* the best candidates that join together; 0 stands for one */
  int readout;
  gboolean has_clock;
  gboolean keeps_largest; /* whatever the validation rows say */
  int final_epochs;
} CasCascorSettings;

static inline const CasCascorSettings *cas_cascor_settings(const CasTrainer *trainer) {
  return (const CasCascorSettings *)trainer->settings;
}

/* The steps in which a variant may differ. */
typedef struct {
  /* A phase that `is_final` learns from the validation rows too, for `final_epochs`. */
  gboolean (*train_outputs)(CasTrainer *trainer, const CasNetwork *cascade, gboolean is_final,
                            CasTrained *result);
  void (*draw_weights)(CasTrainer *trainer, CasPool *pool);
} CasCascorSteps;

extern const CasCascorSteps cas_cascor_steps;

/* Trains the first cascade's outputs, and adds units until the run ends. */
void cas_cascor_grow(CasTrainer *trainer, const CasNetwork *first, const CasCascorSteps *steps);

/* As in CasAlgorithm. */
void cas_cascor_complete(CasSettings *chosen, const CasDataset *data);
CasNeeds cas_cascor_needs(const void *values, const CasDataset *data);
double cas_cascor_progress(const void *values, const CasEvent *latest, const CasEvent *last_size);

extern const char *const cas_cascor_activation_choices[];
extern const char *const cas_cascor_score_choices[];

/* Rows of a settings table, as in common-settings.h. Their last arguments are the defaults. */
/* clang-format off */

#define CAS_SETTING_CANDIDATES                                                                     \
  {"candidates", CAS_AT(n_candidates), N_("Candidates"),                                           \
   N_("Units trained side by side for each place"), CAS_SETTING_INTEGER, "8", .min = 1, .max = 256}

#define CAS_SETTINGS_OF_CANDIDATE_KIND(first_activation)                                           \
  {"activation", CAS_AT(activation), N_("Hidden units"),                                           \
   N_("The function that a hidden unit applies to its sum; a mixed pool tries three"),             \
   CAS_SETTING_CHOICE, first_activation, .choices = cas_cascor_activation_choices},                \
  {"score", CAS_AT(score), N_("Candidate score"),                                                  \
   N_("Covariance with the error, or Cascade2’s error removed; by task, the second is for "        \
      "regression"),                                                                               \
   CAS_SETTING_CHOICE, "by-task", .choices = cas_cascor_score_choices}

#define CAS_SETTING_WEIGHT_RANGE(...)                                                              \
  {"weight-range", CAS_AT(weight_range), N_("First weights"),                                      \
   N_("Weights start within plus or minus this"), CAS_SETTING_REAL, __VA_ARGS__, .min = 1e-6,      \
   .max = 100}

#define CAS_SETTING_FREEZE(...)                                                                    \
  {"freeze", CAS_AT(freezes), N_("Freeze units"),                                                  \
   N_("Keep installed units fixed; otherwise backpropagate through all of them"),                  \
   CAS_SETTING_SWITCH, __VA_ARGS__}

#define CAS_SETTINGS_OF_OUTPUT_STEPS(...)                                                          \
  CAS_SETTING_EARLY_STOPPING(N_("End each output phase on its best validation weights")),          \
  CAS_SETTING_RATE("learning-rate", common.learning_rate, N_("Output rate")),                      \
  {"decay", CAS_AT(decay), N_("Output decay"), N_("Weight decay on the output weights"),           \
   CAS_SETTING_REAL, __VA_ARGS__, .min = 0, .max = 1000}

#define CAS_SETTING_OUTPUT_EPOCHS                                                                  \
  {"epochs", CAS_AT(epochs), N_("Output epochs"), N_("The most epochs in one output phase"),       \
   CAS_SETTING_INTEGER, "200", .min = 1, .max = CAS_MAX_EPOCHS, .batched = CAS_SETTING_AUTO}

#define CAS_SETTINGS_OF_OUTPUT_PATIENCE(...)                                                       \
  {"patience", CAS_AT(patience), N_("Output patience"),                                            \
   N_("Epochs that the error may stand still; 0 for no limit"), CAS_SETTING_INTEGER, __VA_ARGS__,  \
   .min = 0, .max = CAS_MAX_EPOCHS},                                                               \
  {"change", CAS_AT(change), N_("Output change"), N_("The fraction by which the error must move"), \
   CAS_SETTING_REAL, "0.01", .min = 0, .max = 1}

#define CAS_SETTINGS_OF_CANDIDATE_PHASE(other_epochs, first_patience)                              \
  CAS_SETTING_RATE("candidate-rate", candidate_rate, N_("Candidate rate")),                        \
  {"candidate-decay", CAS_AT(candidate_decay), N_("Candidate decay"),                              \
   N_("Weight decay on the candidates’ weights"), CAS_SETTING_REAL, "0", .min = 0, .max = 1000},   \
  {"candidate-epochs", CAS_AT(candidate_epochs), N_("Candidate epochs"),                           \
   N_("The most epochs for one pool"), CAS_SETTING_INTEGER, "200", .min = 1,                       \
   .max = CAS_MAX_EPOCHS, .batched = (other_epochs)},                                              \
  {"candidate-patience", CAS_AT(candidate_patience), N_("Candidate patience"),                     \
   N_("Epochs that the best score may stand still; 0 for no limit"), CAS_SETTING_INTEGER,          \
   first_patience, .min = 0, .max = CAS_MAX_EPOCHS},                                               \
  {"candidate-change", CAS_AT(candidate_change), N_("Candidate change"),                           \
   N_("The fraction by which the best score must move"), CAS_SETTING_REAL, "0.03", .min = 0,       \
   .max = 1}

/* clang-format on */
