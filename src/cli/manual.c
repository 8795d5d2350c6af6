/* Prints cascade-lab-cli(1), in English. */
#include "cli/command.h"

#include <stdio.h>

static const char head[] =
    ".TH CASCADE-LAB-CLI 1 \"\" \"Cascade Lab " CAS_VERSION "\" \"User Commands\"\n"
    ".SH NAME\n"
    "cascade-lab-cli \\- train and compare neural networks that design themselves\n"
    ".SH SYNOPSIS\n"
    ".B cascade-lab-cli\n"
    ".I COMMAND\n"
    ".RI [ OPTION ...]\n"
    ".SH DESCRIPTION\n"
    ".I DATA\n"
    "is a file, a folder, or a built-in sample such as\n"
    ".BR sample:iris .\n"
    "Results go to standard output, and progress and messages to standard error.\n"
    ".SH COMMANDS\n";

static const char tail[] =
    ".SH EXIT STATUS\n"
    "0 is success, 1 a failure with its cause named, and 2 wrong usage.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n"
    ".B CASCADE_LAB_PREFERRED_DEVICE\n"
    "The device that\n"
    ".B auto\n"
    "takes without timing it. The CPU still takes over if it fails.\n"
    ".TP\n"
    ".B CASCADE_LAB_DRIVER_SECONDS\n"
    "How long the OpenCL drivers may take to list their devices (default: 20).\n"
    "The check of a device may take six times as long.\n"
    ".TP\n"
    ".B CASCADE_LAB_WEIGHTS\n"
    "The folder of the pretrained networks' weights (default: "
    "~/.local/share/cascade-lab/weights).\n"
    ".TP\n"
    ".B HF_ENDPOINT\n"
    "The server that\n"
    ".B features fetch\n"
    "downloads from, in place of https://huggingface.co.\n"
    ".SH SEE ALSO\n"
    ".BR cascade-lab (1)\n";

/* A line of text, of which roff takes nothing for a request or a hyphen. */
static void print_line(const char *request, const char *text) {
  g_autoptr(GString) line = g_string_new(text);
  g_string_replace(line, "\\", "\\e", 0);
  g_string_replace(line, "-", "\\-", 0);
  g_string_replace(line, "\"", "\\(dq", 0);
  printf("%s\\&%s\n", request, line->str);
}

static void print_option(const CasOption *option) {
  g_autoptr(GString) usage = g_string_new(NULL);
  if (option->letter)
    g_string_printf(usage, "-%c, ", option->letter);
  g_string_append_printf(usage, "--%s", option->name);
  if (option->value)
    g_string_append_printf(usage, "=%s", option->value);
  print_line(".TP\n.B ", usage->str);
  print_line("", option->help);
}

/* In --help, two or more spaces stand between an indented term and its text, and one after the
 * value of a long --set. */
static void print_description(const char *description) {
  g_autoptr(GRegex) item = g_regex_new("^ +(--\\S+ \\S+|\\S+(?=  )) +(.+)", 0, 0, NULL);
  g_auto(GStrv) lines = g_strsplit(description, "\n", -1);
  for (char **line = lines; *line; line++) {
    g_auto(GStrv) parts = g_regex_split(item, *line, 0);
    if (g_strv_length(parts) > 2) {
      print_line(".TP\n.B ", parts[1]);
      print_line("", parts[2]);
    } else if (**line) {
      print_line(**line == ' ' ? ".br\n" : ".PP\n", g_strchug(*line));
    }
  }
}

static void print_command(const CasCommand *command, const char *first, const char *second) {
  g_autofree char *heading = g_strjoin(" ", first, second, NULL);
  g_autoptr(GArray) options = cas_command_options(command);
  g_autofree char *description = command->describe ? command->describe() : NULL;
  print_line(".SS ", heading);
  print_line("", command->summary);
  for (guint i = 0; i < options->len; i++)
    print_option(&g_array_index(options, CasOption, i));
  if (description)
    print_description(description);
}

void cas_print_manual(const CasCommand *const *commands) {
  printf("%s", head);
  for (; *commands; commands++) {
    const CasCommand *command = *commands;
    if (!command->subcommands)
      print_command(command, command->name, command->usage);
    for (int i = 0; command->subcommands && command->subcommands[i]; i++)
      print_command(command->subcommands[i], command->name, command->subcommands[i]->name);
  }
  printf("%s", tail);
}
