#pragma once

/* How `auto` chooses a device: by timing a typical network of the job's shape on its own rows. */

#include "devices/device.h"

/* FALSE where the CPU would have finished before a driver had started. */
gboolean cas_is_worth_a_race(const CasDeviceJob *job);

/* The fastest of the GPUs (CasDevice), which work on `gpu_path`, or NULL if the CPU is faster. Jobs
 * of one shape share a race, so the runs of a study agree. `reason` gets a sentence. */
const CasDevice *cas_race(const GPtrArray *gpus, const CasDeviceJob *job, CasPath gpu_path,
                          char **reason);
