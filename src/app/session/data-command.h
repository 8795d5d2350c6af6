#pragma once

#include "app/session/data-choices.h"

/* The source and the data options that give the command line the same problem, each word after a
 * space and quoted for a shell. */
char *cas_data_choices_as_options(const CasDataChoices *choices);
