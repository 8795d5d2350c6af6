#pragma once

#include "devices/device.h"
#include "pretrained/pass.h"

/* The device must have passed the wide path's check. */
CasPass *cas_opencl_pass_new(const CasPassPlan *plan, const CasDevice *device, GError **error);
