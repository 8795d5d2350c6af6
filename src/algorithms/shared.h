#pragma once

/* Settings, and the code that reads them, that several algorithms have in common. */

#include "algorithms/algorithm.h"
#include "algorithms/encoder.h"
#include "algorithms/prune.h"
#include "algorithms/regime.h"
#include "core/error.h"

#define CAS_MAX_EPOCHS 1000000

/* Fahlman's criterion: an output is right when it is within 0.4 of its target. */
#define CAS_TOLERANCE 0.4f
#define CAS_FAHLMAN_FLAT_SPOT 0.1f

extern const char *const cas_scaling_choices[];
extern const char *const cas_outputs_choices[];
extern const char *const cas_hidden_activation_choices[]; /* in the order of CasActivation */
extern const char *const cas_optimizer_choices[];         /* in the order of CasOptimizerKind */

/* Every algorithm has this one. */
#define CAS_SETTING_SCALING                                                                        \
  {                                                                                                \
    "scaling", N_("Scaling"),                                                                      \
        N_("Standardise numbers on the training rows, or use them as they are"),                   \
        CAS_SETTING_CHOICE, "standard", .choices = cas_scaling_choices                             \
  }

#define CAS_SETTING_OUTPUTS(initial)                                                               \
  {                                                                                                \
    "outputs", N_("Output units"),                                                                 \
        N_("How classes are coded and scored; regression is always linear"), CAS_SETTING_CHOICE,   \
        initial, .choices = cas_outputs_choices, .batched = "softmax"                              \
  }

#define CAS_SETTING_ACTIVATION(initial)                                                            \
  {                                                                                                \
    "activation", N_("Hidden units"), N_("The function that a hidden unit applies to its sum"),    \
        CAS_SETTING_CHOICE, initial, .choices = cas_hidden_activation_choices                      \
  }

#define CAS_SETTING_OPTIMIZER(initial)                                                             \
  {                                                                                                \
    "optimizer", N_("Optimiser"), N_("How weights follow their gradients"), CAS_SETTING_CHOICE,    \
        initial, .choices = cas_optimizer_choices                                                  \
  }

/* For an algorithm that can take mini-batches. */
#define CAS_SETTING_BATCHED_OPTIMIZER(initial)                                                     \
  {                                                                                                \
    "optimizer", N_("Optimiser"), N_("How weights follow their gradients"), CAS_SETTING_CHOICE,    \
        initial, .choices = cas_optimizer_choices, .batched = "adam"                               \
  }

#define CAS_SETTING_RATE(key, label)                                                               \
  {                                                                                                \
    key, label, N_("RPROP’s first step, Quickprop’s epsilon, or the rate; 0 is automatic"),        \
        CAS_SETTING_REAL, "0", .min = 0, .max = 1e6                                                \
  }

/* What cas_trainer_size_trained() reads. */
#define CAS_SETTINGS_OF_GROWTH(batched_units, batched_patience)                                    \
  {"max-hidden",                                                                                   \
   N_("Most hidden units"),                                                                        \
   N_("The network grows no larger than this"),                                                    \
   CAS_SETTING_INTEGER,                                                                            \
   "30",                                                                                           \
   .min = 0,                                                                                       \
   .max = 4096,                                                                                    \
   .batched = (batched_units)},                                                                    \
      {"unit-patience",                                                                            \
       N_("Units without a gain"),                                                                 \
       N_("Stop after this many new units bring no gain on validation rows; 0 never stops"),       \
       CAS_SETTING_INTEGER,                                                                        \
       "6",                                                                                        \
       .min = 0,                                                                                   \
       .max = 500,                                                                                 \
       .batched = (batched_patience)},                                                             \
  {                                                                                                \
    "min-gain", N_("Least gain"),                                                                  \
        N_("The fraction by which a larger network must lower the validation loss to be kept"),    \
        CAS_SETTING_REAL, "0.01", .min = 0, .max = 0.5                                             \
  }

/* The output units and the objective that the `outputs` setting and the task call for. Without the
 * setting, classes have softmax outputs in Auto and sigmoid ones elsewhere. A flat spot applies
 * only to sigmoid outputs. */
CasObjective cas_choose_objective(const CasTrainer *trainer, float output_flat_spot);
CasActivation cas_choose_output_activation(const CasTrainer *trainer);

/* A cascade with no hidden unit and weights uniform in +-range. */
CasNetwork *cas_first_cascade(CasTrainer *trainer, double range);

/* Appends a layer that is fed by the last one, with weights in `scale` times Glorot's range. */
void cas_add_layer(CasTrainer *trainer, CasNetwork *network, int n_units, CasActivation activation,
                   double scale);

/* The `optimizer` setting at the given rate. A rate that multiplies the gradient is divided by the
 * training rows and by `fan_in`. */
CasOptimizer cas_choose_optimizer(CasTrainer *trainer, const char *rate_key, int fan_in);

/* Gives an automatic rate the usual value for the optimiser. */
void cas_complete_rate(CasSettings *settings, const char *rate_key);

/* The same for `learning-rate`, which mini-batches need to be lower. */
void cas_complete_learning_rate(CasSettings *settings, const CasDataset *data);
