#pragma once

/* A saved run: a ZIP archive of run.json and numbers.bin, as docs/file-formats.md describes. */

#include "run/run.h"

#define CAS_RUN_EXTENSION ".cascade"
#define CAS_RUN_FORMAT "cascade-lab-run"
#define CAS_RUN_VERSION 1
#define CAS_RUN_JSON "run.json"
#define CAS_RUN_NUMBERS "numbers.bin"

/* The run must have an outcome. The write is atomic. */
gboolean cas_run_save(const CasRun *run, const char *path, GError **error);

CasRun *cas_run_load(const char *path, GError **error);

/* The same as bytes. These also take a run that is under way, for its checkpoint. */
GBytes *cas_run_pack(const CasRun *run, GError **error);
CasRun *cas_run_unpack(GBytes *zip, gboolean under_way, GError **error);

/* By its extension or, for any other name, by its contents. */
gboolean cas_is_run_file(const char *path);
