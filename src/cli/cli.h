#pragma once

#include "core/error.h"
#include "core/json.h"

#include <stdio.h>

/* argv[0] is the command's name. An error of CAS_ERROR_USAGE or G_OPTION_ERROR is wrong usage. */
typedef gboolean CasCommand(int argc, char **argv, GError **error);

CasCommand cas_command_devices;
CasCommand cas_command_inspect;
CasCommand cas_command_train;
CasCommand cas_command_figure;
CasCommand cas_command_compare;
CasCommand cas_command_report;
CasCommand cas_command_reproduce;
CasCommand cas_command_extract;
CasCommand cas_command_predict;
CasCommand cas_command_export;

/* Parses the options. With `operand`, exactly one argument must be left, which it receives. */
gboolean cas_cli_parse(GOptionContext *context, int argc, char **argv, const char **operand,
                       GError **error);

GOptionContext *cas_cli_context(const char *usage, const char *summary,
                                const GOptionEntry *entries);

/* In place of g_option_context_add_main_entries(), so that the manual page learns of them. */
void cas_cli_add_options(GOptionContext *context, const GOptionEntry *entries);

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
