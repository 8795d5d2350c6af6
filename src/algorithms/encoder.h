#pragma once

/* An auto-encoder as a compression step in front of any algorithm. */

#include "algorithms/algorithm.h"

#define CAS_ENCODER_BATCH_SIZE 128

/* The size of the code; 0 without an encoder. */
int cas_encoder_code_size(const CasSettings *settings);

/* Fails unless the code is smaller than the inputs. */
gboolean cas_encoder_check(const CasSettings *settings, int n_inputs, GError **error);

/* Of training the whole auto-encoder, and of holding the codes. */
CasNeeds cas_encoder_needs(const CasSettings *settings, const CasDataset *data);

/* A view of the data in which the inputs are also the targets. Only training rows are learnt, and
 * validation rows are there to be measured. */
CasDataset cas_encoder_task(const CasDataset *data);

/* Trains on a wide backend that holds that view, and gives the encoding half: a layered network
 * whose outputs have mean 0 and deviation 1 on the training rows. NULL once the run has an outcome.
 */
CasNetwork *cas_encoder_train(CasTrainer *trainer);

/* The data with codes for inputs, computed on a wide backend that holds it. NULL with no error
 * means that the backend was stopped. */
CasDataset *cas_encoder_apply(const CasNetwork *encoder, CasBackend *backend, GError **error);
