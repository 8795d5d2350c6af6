#pragma once

#include "run/runner.h"

/* Waits for the runner, showing progress on stderr: live on a terminal, otherwise a line every half
 * minute. A caught signal stops the run cleanly. */
void cas_cli_follow(CasRunner *runner);

/* Prints what is being done, or NULL at its end, if that differs from *shown, which it replaces. */
void cas_cli_show_activity(char **shown, const char *activity);
