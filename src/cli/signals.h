#pragma once

/* Nothing that happens to the terminal, or to whatever reads the output, may cost a result. */

#include <glib.h>

/* Call first. From then on a write to a closed stdout or stderr only fails: it neither ends the
 * program nor lands in a file that has taken the descriptor. */
void cas_cli_guard_streams(void);

/* Call once all files are written. Says whether everything reached stdout; where its reader has
 * gone, the program ends here by SIGPIPE, as silently as any filter. */
gboolean cas_cli_flush_stdout(void);

/* From now on Ctrl+C, SIGTERM and a hang-up only ask for a stop. A second Ctrl+C or SIGTERM ends
 * the program at once. */
void cas_cli_catch_signals(void);
gboolean cas_cli_is_stopped(void);
