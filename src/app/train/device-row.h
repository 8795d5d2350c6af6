#pragma once

#include "app/session/method.h"

#include <adwaita.h>

/* The choice of a device, which is remembered. It says why a device is missing or rejected. */
G_DECLARE_FINAL_TYPE(CasDeviceRow, cas_device_row, CAS, DEVICE_ROW, AdwComboRow)

/* Once. The devices are listed on a thread, since a driver may hang. */
void cas_device_row_set_method(CasDeviceRow *self, CasMethod *method);
