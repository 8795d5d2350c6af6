#pragma once

/* The search for a device's fastest shape of the kernels. Each shape is checked against the CPU and
 * timed in a child process of its own, so one that crashes or miscomputes is only passed over. */

#include "devices/device.h"

/* FALSE if CASCADE_LAB_TUNING is "off": the first shape that passes is then taken, untimed. */
gboolean cas_tuner_is_on(void);

/* Fails as cas_probe_try() did on the likeliest shape, if none passes. `watcher` may be NULL. */
gboolean cas_tune(const CasDevice *device, CasPath path, const CasDeviceWatcher *watcher,
                  CasClTuning *winner, GError **error);
