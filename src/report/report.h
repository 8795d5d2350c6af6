#pragma once

/* A study's report, and a run's model card, as one HTML or PDF file that needs nothing else. These
 * may take seconds, and may be called on any thread. They write atomically, and replace whatever
 * is at `path`. */

#include "study/study.h"

#include <gio/gio.h>

/* Whether the name ends in .html, .htm or .pdf. */
gboolean cas_report_names_a_file(const char *path);

/* Whether the file is one that the functions below wrote. */
gboolean cas_is_report_file(const char *path);

gboolean cas_report_write_study(const CasStudy *study, const char *path, gboolean greyscale,
                                GCancellable *cancellable, GError **error);

/* The run must have an outcome. */
gboolean cas_report_write_card(const CasRun *run, const char *path, gboolean greyscale,
                               GCancellable *cancellable, GError **error);
