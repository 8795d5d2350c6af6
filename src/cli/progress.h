#pragma once

#include "run/runner.h"

/* Waits for the runner, showing progress on stderr: live on a terminal, otherwise a line every half
 * minute. A caught signal stops the run cleanly. */
void cas_cli_follow(CasRunner *runner);
