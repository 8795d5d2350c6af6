#pragma once

/* The data and the method of a run under way: what it takes to start the same run again, which then
 * finds its checkpoint. */

#include "app/session/data-model.h"
#include "app/session/method.h"

char *cas_training_note_new(const CasDataChoices *choices, const CasExperiment *experiment);

/* The data choices alone, on one line, and back. NULL if the text is damaged. */
char *cas_data_choices_to_text(const CasDataChoices *choices);
CasDataChoices *cas_data_choices_from_text(const char *text);

/* Opens the data and fills in the method. */
gboolean cas_training_note_apply(const char *note, CasDataModel *data, CasMethod *method,
                                 GError **error);
