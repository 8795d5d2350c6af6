#pragma once

#include "devices/device.h"

/* Trains a small cascade and a pool of candidates on the device and on the CPU, in this process,
 * and fails unless they agree. */
gboolean cas_device_compare(const char *id, CasPath path, GError **error);
