#pragma once

#include "app/session/data-choices.h"
#include "run/runner.h"

/* The source and the data options that give the command line the same problem, each word after a
 * space and quoted for a shell. */
char *cas_data_choices_as_options(const CasDataChoices *choices);

/* The whole command that trains the same. */
char *cas_training_command(const CasDataChoices *choices, const CasExperiment *experiment);
