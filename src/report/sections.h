#pragma once

/* The two documents, and the parts that they are made of. */

#include "report/document.h"

CasDocument *cas_study_document(const CasStudy *study, gboolean greyscale);
CasDocument *cas_model_card(const CasRun *run, gboolean greyscale, GCancellable *cancellable,
                            GError **error);

/* A study's leading figure, and then all its tables and other figures. */
void cas_add_main_figure(CasDocument *document, const CasStudy *study);
void cas_add_results(CasDocument *document, const CasStudy *study);

/* The sources of the methods that were used, in alphabetical order. */
GPtrArray *cas_study_references(const CasStudy *study);
GPtrArray *cas_run_references(const CasSetup *setup);

/* A recorded command in lines that fit a page, and still work when copied from it. It loses the
 * options that only say where results go, with which it would resume or overwrite. NULL if it is
 * not a command. */
char *cas_printable_command(const char *command, gboolean keeps_output);

/* A sentence on why the same command may give another model than this run's; or NULL. */
const char *cas_repeat_doubt(const CasRun *run);

/* A page or a window has no room for the name of the only data set in each row, which goes into the
 * title, nor for no failures, nor for the range of one run. */
void cas_tidy_study_table(CasTextTable *table, const CasStudy *study);
