#pragma once

#include "app/session/study-request.h"

#include <adwaita.h>

/* A line with a study's number of runs and its time, or with why it cannot run. The time is found
 * on a thread, once the request has stood for a moment. It emits "refused" if the data turns out
 * not to suit the study. */
G_DECLARE_FINAL_TYPE(CasEstimateLine, cas_estimate_line, CAS, ESTIMATE_LINE, AdwBin)

/* Takes the request. */
void cas_estimate_line_estimate(CasEstimateLine *self, CasStudyRequest *request);

/* Drops any estimate, and shows the objection or, with NULL, nothing. */
void cas_estimate_line_object(CasEstimateLine *self, const char *objection);

gboolean cas_estimate_line_objects(CasEstimateLine *self);
