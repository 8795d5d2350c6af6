#pragma once

/* An auto-encoder as a compression step in front of any algorithm. */

#include "algorithms/trainer.h"

/* Every algorithm has these. */
#define CAS_SETTINGS_OF_ENCODER                                                                    \
  {"encoder",                                                                                      \
   N_("Encoder"),                                                                                  \
   N_("Compress the inputs first with an auto-encoder; these are its layers, down to the code"),   \
   CAS_SETTING_SIZES,                                                                              \
   "none",                                                                                         \
   .min = 1,                                                                                       \
   .max = 4096},                                                                                   \
      {"encoder-epochs",                                                                           \
       N_("Encoder epochs"),                                                                       \
       N_("How long the auto-encoder trains"),                                                     \
       CAS_SETTING_INTEGER,                                                                        \
       "20",                                                                                       \
       .min = 1,                                                                                   \
       .max = 100000},                                                                             \
  {                                                                                                \
    "encoder-rate", N_("Encoder rate"), N_("Adam’s first rate for the auto-encoder"),              \
        CAS_SETTING_REAL, "0.001", .min = 1e-9, .max = 1                                           \
  }

/* The size of the code; 0 without an encoder. */
int cas_encoder_code_size(const CasSettings *settings);

/* Fails unless the code is smaller than the inputs. */
gboolean cas_encoder_check(const CasSettings *settings, int n_inputs, GError **error);

/* The weights of the whole auto-encoder. */
double cas_encoder_count_weights(const CasSettings *settings, int n_inputs);

/* A view of the data in which the inputs are also the targets. Only training rows are learnt, and
 * validation rows are there to be measured. */
CasDataset cas_encoder_task(const CasDataset *data);

/* Trains on a wide backend that holds that view, and gives the encoding half: a layered network
 * whose outputs have mean 0 and deviation 1 on the training rows. NULL once the run has an outcome.
 */
CasNetwork *cas_encoder_train(CasTrainer *trainer);

/* The data with codes for inputs, computed on a wide backend that holds it. Check `interrupted`
 * afterwards. */
CasDataset *cas_encoder_apply(const CasNetwork *encoder, CasBackend *backend, GError **error);
