#pragma once

/* The settings that mean the same in every algorithm that has them, and their defaults. */

#include "algorithms/input-spread.h"
#include "core/error.h"
#include "core/settings.h"
#include "network/network.h"

typedef enum {
  CAS_OUTPUTS_SOFTMAX,
  CAS_OUTPUTS_SIGMOID,
  CAS_OUTPUTS_SIGMOID_LOG,
  CAS_OUTPUTS_LINEAR,
} CasOutputs;

enum { CAS_PRUNE_CONNECTIONS = 1, CAS_PRUNE_UNITS = 2 };

/* Every algorithm's struct starts with this, as `common`. What its table lacks is zero. */
typedef struct {
  int scaling;   /* CasScaling */
  int outputs;   /* CasOutputs */
  int optimizer; /* CasOptimizerKind */
  float learning_rate;
  float ridge;
  float lasso;
  int batch_size; /* 0 for all rows at once */
  gboolean fades;
  gboolean stops_early;
  int max_hidden;
  int max_connections; /* 0 for no limit */
  int unit_patience;
  float min_gain;
  float seconds;
  int prune; /* CAS_PRUNE_ bits */
  float prune_tolerance;
  CasSizes encoder;
  int encoder_epochs;
  float encoder_rate;
  gboolean is_swept; /* in no table: the run is to have a `validation_loss` */
} CasCommonSettings;

static inline const CasCommonSettings *cas_settings_common(const CasSettings *settings) {
  return cas_settings_values(settings);
}

/* What the `activation` setting stands for. */
static inline CasActivation cas_chosen_activation(int choice) {
  return cas_activation_find(cas_hidden_activation_ids[choice]);
}

/* Settles the batch size, and then the settings whose defaults depend on nothing else. */
void cas_complete_batching(CasSettings *settings, const CasDataset *data);

/* The epochs of a phase of mini-batches: the usual number, or more where an epoch is few updates.
 */
double cas_epochs_of_batches(const CasCommonSettings *settings, const CasDataset *data, int usual);

/* Factors of at most 1 on the papers' first steps and first weights, which suit a few dozen inputs.
 */
double cas_step_scale(CasInputSpread spread);
double cas_weight_scale(CasInputSpread spread);

/* For new units in mini-batches. */
double cas_adam_rate(CasInputSpread spread);

/* Penalties on the weights from the inputs. A ridge keeps many inputs from fitting few rows' noise,
 * and is 0 where the rows are many more. A lasso follows the noise in a gradient summed over rows,
 * and lets the wide blocks of mini-batch training ignore inputs that do not matter. */
double cas_usual_ridge(const CasDataset *data, CasInputSpread spread);
double cas_usual_lasso(const CasDataset *data);
void cas_complete_penalties(CasSettings *settings, const CasDataset *data, CasInputSpread spread);

/* The usual rate of the chosen optimiser. */
double cas_usual_rate(const CasCommonSettings *settings, CasInputSpread spread);

/* The same for the weights into the outputs, or for all of them if there are hidden layers. */
double cas_output_rate(const CasCommonSettings *settings, const CasDataset *data,
                       CasInputSpread spread, gboolean has_layers);

/* The rest are rows of a settings table. CAS_AT names a member of the file's `Settings`. */
#define CAS_AT(member) offsetof(Settings, member)
#define CAS_SETTINGS_END                                                                           \
  { .offset = sizeof(Settings) }

#define CAS_MAX_EPOCHS 1000000

extern const char *const cas_scaling_choices[];
extern const char *const cas_outputs_choices[];
extern const char *const cas_optimizer_choices[];
extern const char *const cas_prune_choices[];

/* clang-format off */

/* Every algorithm has this one, and those of the encoder. */
#define CAS_SETTING_SCALING                                                                        \
  {"scaling", CAS_AT(common.scaling), N_("Scaling"),                                               \
   N_("Standard also tames extreme cells and long tails; plain only centres and scales"),                        \
   CAS_SETTING_CHOICE, "standard", .choices = cas_scaling_choices}

#define CAS_SETTINGS_OF_ENCODER                                                                    \
  {"encoder", CAS_AT(common.encoder), N_("Encoder"),                                               \
   N_("Compress the inputs first with an auto-encoder; these are its layers, down to the code"),   \
   CAS_SETTING_SIZES, "none", .min = 1, .max = 4096},                                              \
  {"encoder-epochs", CAS_AT(common.encoder_epochs), N_("Encoder epochs"),                          \
   N_("How long the auto-encoder trains"), CAS_SETTING_INTEGER, "20", .min = 1, .max = 100000},    \
  {"encoder-rate", CAS_AT(common.encoder_rate), N_("Encoder rate"),                                \
   N_("Adam’s first rate for the auto-encoder"), CAS_SETTING_REAL, "0.001", .min = 1e-9, .max = 1}

#define CAS_SETTING_OUTPUTS(initial)                                                               \
  {"outputs", CAS_AT(common.outputs), N_("Output units"),                                          \
   N_("How classes are coded and scored; regression is always linear"),                            \
   CAS_SETTING_CHOICE, initial, .choices = cas_outputs_choices, .batched = "softmax"}

#define CAS_SETTING_ACTIVATION                                                                     \
  {"activation", CAS_AT(activation), N_("Hidden units"),                                           \
   N_("The function that a hidden unit applies to its sum"),                                       \
   CAS_SETTING_CHOICE, "sigmoid", .choices = cas_hidden_activation_ids, .batched = "gaussian"}

#define CAS_SETTING_OPTIMIZER(initial, with_batches)                                               \
  {"optimizer", CAS_AT(common.optimizer), N_("Optimiser"),                                         \
   N_("How weights follow their gradients"),                                                       \
   CAS_SETTING_CHOICE, initial, .choices = cas_optimizer_choices, .batched = (with_batches)}

#define CAS_SETTING_RATE(key, member, label)                                                       \
  {key, CAS_AT(member), label,                                                                     \
   N_("RPROP’s first step, Quickprop’s epsilon, or the rate; 0 is automatic"),                     \
   CAS_SETTING_REAL, "0", .min = 0, .max = 1e6}

#define CAS_SETTING_RIDGE                                                                          \
  {"ridge", CAS_AT(common.ridge), N_("Ridge"),                                                     \
   N_("A decay of the weights from the inputs; for many inputs and few rows"),                     \
   CAS_SETTING_REAL, "0", .min = 0, .max = 1e30, .batched = CAS_SETTING_AUTO}

#define CAS_SETTING_LASSO                                                                          \
  {"lasso", CAS_AT(common.lasso), N_("Lasso"),                                                     \
   N_("With Adam or SGD, a penalty that takes idle weights from the inputs to zero"),              \
   CAS_SETTING_REAL, "0", .min = 0, .max = 1e30, .batched = CAS_SETTING_AUTO}

#define CAS_SETTING_BATCH_SIZE                                                                     \
  {"batch-size", CAS_AT(common.batch_size), N_("Batch size"),                                      \
   N_("Rows for each update; 0 is all of them. Large data gets mini-batches"),                     \
   CAS_SETTING_INTEGER, "0", .min = 0, .max = 65536, .batched = CAS_SETTING_AUTO}

#define CAS_SETTING_FADE                                                                           \
  {"fade", CAS_AT(common.fades), N_("Fading rate"),                                                \
   N_("With mini-batches, lower the rate evenly to zero over a phase’s epochs"),                   \
   CAS_SETTING_SWITCH, .initial = "true"}

#define CAS_SETTING_EARLY_STOPPING(help)                                                           \
  {"early-stopping", CAS_AT(common.stops_early), N_("Early stopping"), help,                       \
   CAS_SETTING_SWITCH, .initial = "true"}

/* What cas_trainer_size_trained() reads. */
#define CAS_SETTINGS_OF_GROWTH(batched_units, batched_patience)                                    \
  {"max-hidden", CAS_AT(common.max_hidden), N_("Most hidden units"),                               \
   N_("The network grows no larger than this"),                                                    \
   CAS_SETTING_INTEGER, "30", .min = 0, .max = 4096, .batched = (batched_units)},                  \
  {"unit-patience", CAS_AT(common.unit_patience), N_("Units without a gain"),                      \
   N_("Stop after this many new units bring no gain on validation rows; 0 never stops"),           \
   CAS_SETTING_INTEGER, "6", .min = 0, .max = 500, .batched = (batched_patience)},                 \
  {"min-gain", CAS_AT(common.min_gain), N_("Least gain"),                                          \
   N_("The fraction by which a larger network must lower the validation loss to be kept"),         \
   CAS_SETTING_REAL, "0.01", .min = 0, .max = 0.5}

#define CAS_SETTING_MAX_CONNECTIONS                                                                \
  {"max-connections", CAS_AT(common.max_connections), N_("Most connections"),                      \
   N_("Keep the best network within this size, biases and any encoder included; 0 for no limit"),  \
   CAS_SETTING_INTEGER, "0", .min = 0, .max = 1e9}

#define CAS_SETTINGS_OF_PRUNING                                                                    \
  {"prune", CAS_AT(common.prune), N_("Prune"),                                                     \
   N_("What to remove from the trained network while that does no harm"),                          \
   CAS_SETTING_CHOICE, "none", .choices = cas_prune_choices},                                      \
  {"prune-tolerance", CAS_AT(common.prune_tolerance), N_("Pruning tolerance"),                     \
   N_("The fraction by which pruning may raise the validation loss"),                              \
   CAS_SETTING_REAL, "0.02", .min = 0, .max = 10}

/* clang-format on */
