#pragma once

/* A saved run: a ZIP archive of run.json and numbers.bin, as docs/file-formats.md describes. */

#include "core/json.h"
#include "run/run.h"

#define CAS_RUN_EXTENSION ".cascade"
#define CAS_RUN_FORMAT "cascade-lab-run"
#define CAS_RUN_VERSION 5
#define CAS_RUN_JSON "run.json"
#define CAS_RUN_NUMBERS "numbers.bin"
#define CAS_RUN_MAX_JSON_BYTES ((gsize)256 << 20)
#define CAS_RUN_MAX_NUMBER_BYTES ((gsize)2 << 30)

/* The run must have an outcome. The write is atomic. What it writes opens again: a replay that
 * would pass a limit of the format is thinned, and a model that would is an error. */
gboolean cas_run_save(const CasRun *run, const char *path, GError **error);

/* With `omits_rows`, the file has no kept or plotted rows, and no predictions for any. */
gboolean cas_run_save_as(const CasRun *run, gboolean omits_rows, const char *path, GError **error);

CasRun *cas_run_load(const char *path, GError **error);
CasModel *cas_run_load_model(const char *path, GError **error);

/* The same as bytes. These also take a run that is under way, for its checkpoint. */
GBytes *cas_run_pack(const CasRun *run, GError **error);
CasRun *cas_run_unpack(GBytes *zip, gboolean under_way, GError **error);

/* The same from the archive's two parts. */
CasRun *cas_run_read(JsonObject *root, GBytes *numbers, gboolean under_way, GError **error);

/* The member "split_by", which studies have too. */
CasSplitBy cas_read_split_by(CasJsonReader *json, JsonObject *object);

/* By its extension or, for any other name, by its contents. */
gboolean cas_is_run_file(const char *path);
