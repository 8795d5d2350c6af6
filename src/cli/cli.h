#pragma once

/* What the commands share. */

#include "cli/command.h"
#include "core/json.h"

#include <stdio.h>

gboolean cas_cli_check_threads(int threads, GError **error);

/* At a terminal, asks about a file that exists. A script has asked by naming it. */
gboolean cas_cli_may_replace(const char *path, GError **error);

/* Fails early, before any work, if `output` cannot or may not be written, or would replace `input`.
 * A run never replaces another kind of file. */
gboolean cas_cli_check_output(const char *output, const char *input, GError **error);
gboolean cas_cli_check_run_output(const char *output, const char *input, GError **error);

/* Ends the top object and prints it. */
void cas_cli_print_json(JsonBuilder *builder);

/* Prints the text and pads it to a width in columns: on its left if that is negative. */
void cas_cli_print_padded(const char *text, int width);
