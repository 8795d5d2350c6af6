#pragma once

#include <glib.h>
#include <glib/gi18n-lib.h>

#define CAS_ERROR (cas_error_quark())

typedef enum {
  CAS_ERROR_DATA,     /* a data file, or the task chosen for it, cannot be used */
  CAS_ERROR_USAGE,    /* an unknown name, or a setting out of range */
  CAS_ERROR_DEVICE,   /* a compute device is missing or failed */
  CAS_ERROR_DRIVER,   /* an OpenCL driver crashed or hung when it was asked for its devices */
  CAS_ERROR_RUN_FILE, /* a saved run is damaged or too new */
  CAS_ERROR_FIGURE,   /* a figure cannot be drawn for this run */
  CAS_ERROR_STOPPED,  /* a run was stopped before it had a network to keep */
  CAS_ERROR_UNEVEN,   /* a data file has rows with too few or too many cells */
  CAS_ERROR_WEIGHTS,  /* a pretrained network's weights are missing, or are not those wanted */
} CasError;

GQuark cas_error_quark(void);

void cas_error_set(GError **error, CasError code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Sets the error and yields FALSE. A macro, so that static analysis sees the FALSE. */
#define cas_fail(...) (cas_error_set(__VA_ARGS__), FALSE)
