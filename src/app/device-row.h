#pragma once

#include <adwaita.h>

/* The choice of a device, which is remembered. It says why a device is missing or rejected. */
G_DECLARE_FINAL_TYPE(CasDeviceRow, cas_device_row, CAS, DEVICE_ROW, AdwComboRow)

/* As --device takes it. */
const char *cas_device_row_get_id(CasDeviceRow *self);
