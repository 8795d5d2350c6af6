#pragma once

/* Runs the narrow tasks of all runs on a device in shared launches.
 *
 * Each run has a seat, and calls from its own thread. A call waits a moment for the runs that took
 * part in the last launches; then one of the callers launches for them all. A run's results do not
 * depend on its company. */

#include "compute/opencl/arena.h"
#include "kernels/launch.h"

typedef struct CasLauncher CasLauncher;

typedef struct {
  CasLauncher *launcher;
  const CasDataset *data;
  CasLayout layout;
  CasStretch inputs; /* shared by the seats that have equal data */
  CasStretch frozen, residuals;
  CasDeviceTraffic traffic; /* of the launches that it took part in */

  /* A call: its tasks, each with its groups and floats behind it, and where each starts. */
  GArray *words;
  GArray *starts;

  /* The launcher's. */
  GThread *thread;
  gboolean is_expected, is_waiting;
  GError *failure;
} CasSeat;

/* Uploads the data, unless a seat has the same. The tuning must be whole. */
CasSeat *cas_seat_new(CasClContext *context, const CasClTuning *tuning, const CasDataset *data,
                      GError **error);
void cas_seat_free(CasSeat *seat);

/* Makes room for that many columns in its frozen units or residuals, and keeps the first `kept`. */
gboolean cas_seat_reserve(CasSeat *seat, CasStretch *stretch, int n_columns, int kept,
                          GError **error);

static inline CasLaunchTask *cas_seat_task(const CasSeat *seat, int index) {
  return (CasLaunchTask *)&g_array_index(seat->words, float,
                                         g_array_index(seat->starts, int, index));
}

/* Runs the call's tasks for their passes, and leaves them as the device did. */
gboolean cas_seat_run(CasSeat *seat, GError **error);
