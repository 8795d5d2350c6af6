#pragma once

/* How fast a device trains, measured in this process. */

#include "devices/device.h"

/* Seconds for an epoch of `n_fits` copies of the network together; infinite if the device fails.
 * `batch_size` is as in CasBatching. */
double cas_time_epoch(CasBackend *backend, const CasNetwork *network, int n_fits, int batch_size,
                      GError **error);

/* Multiply-adds a second on made-up data, or 0 if the device fails. Narrow work is `n_fits` small
 * MLPs on one batch; wide work is one layer of 1,024 by 1,024 in mini-batches. */
double cas_time_work(const char *id, const CasClTuning *tuning, CasPath path, int n_fits,
                     GError **error);

/* Fills in the speeds of the tuning's shape. Returns the speed that shapes are chosen by. */
double cas_time_shape(const char *id, CasPath path, CasClTuning *tuning, GError **error);
