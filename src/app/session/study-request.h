#pragma once

/* A study as the user asks for it, and the data that it is run on. */

#include "app/session/data-choices.h"
#include "study/study.h"

/* A data set, and how it was read. */
typedef struct {
  CasDataChoices *choices;
  CasProblem *problem;
} CasStudySource;

/* These keep a copy of the choices, and a reference to the problem. */
CasStudySource *cas_study_source_new(const CasDataChoices *choices, CasProblem *problem);
GPtrArray *cas_study_sources_new(void);
void cas_study_source_free(gpointer data);

/* Reads it. It fails if nothing can be trained on it. */
CasStudySource *cas_study_source_load(const CasDataChoices *choices, GCancellable *cancellable,
                                      GError **error);

typedef struct {
  CasStudyPlan *plan; /* without data, until the request is completed */
  const char *preset; /* static; that all entrants were given, or NULL */
  GPtrArray *sources; /* CasStudySource */
} CasStudyRequest;

/* Takes the plan. */
CasStudyRequest *cas_study_request_new(CasStudyPlan *plan, const char *preset);
void cas_study_request_free(CasStudyRequest *request);

/* Gives the plan its data, split anew for a preset, and its command. It reads every row. */
gboolean cas_study_request_complete(CasStudyRequest *request, GError **error);

/* Notes in a study's folder how its data was read. */
gboolean cas_study_request_note(const CasStudyRequest *request, const char *folder, GError **error);

/* Finds the data that a kept study was run on: `open`, unless that is NULL or differs, or else the
 * file, read as was noted. */
CasStudySource *cas_study_find_source(const CasStudy *study, int dataset,
                                      const CasStudySource *open, GCancellable *cancellable,
                                      GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasStudyRequest, cas_study_request_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasStudySource, cas_study_source_free)
