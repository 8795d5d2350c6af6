#pragma once

#include "run/runner.h"

/* Waits for the runner, showing progress on stderr: live on a terminal, otherwise a line every half
 * minute. Ctrl+C or SIGTERM stops the run cleanly; a second one ends the program at once. */
void cas_cli_follow(CasRunner *runner);

/* Call before the run starts, so that no signal is missed. */
void cas_cli_catch_signals(void);

/* Lets the signals end the program again. */
void cas_cli_release_signals(void);
