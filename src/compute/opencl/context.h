#pragma once

/* What all runs on one OpenCL device share: its context, its built programs and its memory. It
 * lasts as long as the process, and any thread may use it. */

#include "compute/opencl/api.h"

typedef struct {
  CasClApi cl;
  cl_device_id device;
  cl_context context;
  char *id, *name; /* as a backend has them */
  char *driver;
  CasClTraits traits;
  int compute_units;
  gsize max_buffer_size;
  gboolean is_on_trial; /* its programs are candidates, and not worth keeping on disk */

  GMutex lock; /* of the rest */
  GHashTable *programs;
  gsize room;       /* the bytes that rows may still take up */
  GArray *uploads;  /* see matrices.c */
  GList *launchers; /* see launcher.h */
} CasClContext;

/* Of device `index` of cas_cl_list_devices(). */
CasClContext *cas_cl_context_get(int index, GError **error);

/* Fills in what the tuning, which may be NULL, leaves open. An unknown speed is taken to be low. */
CasClTuning cas_cl_context_tuning(const CasClContext *context, CasPath path,
                                  const CasClTuning *tuning);

/* Takes bytes of the room, unless there are too few; negative ones give it back. */
gboolean cas_cl_context_claim(CasClContext *context, gssize bytes);
