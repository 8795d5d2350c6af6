#pragma once

/* Where the program's own files are, whether it is installed or runs from its build folder. */

#include <glib.h>

/* A path in the build folder if the program runs from there; otherwise a copy of `installed`. */
char *cas_place_of(const char *in_build_folder, const char *installed);

/* cascade-lab-cli, of the same build or installation as this program. */
char *cas_place_of_command_line(void);
