#pragma once

#include "devices/device.h"

/* Trains a cascade and a pool of candidates on the CPU, and on the device in that shape in each way
 * that a job can be launched, in this process. Fails unless they agree. */
gboolean cas_device_compare(const char *id, CasPath path, const CasClShape *shape, GError **error);
