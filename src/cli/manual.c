/* Prints cascade-lab-cli(1), in English. */
#include "cli/outline.h"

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

static void print_option(const GOptionEntry *option) {
  g_autoptr(GString) usage = g_string_new(NULL);
  if (option->short_name)
    g_string_printf(usage, "-%c, ", option->short_name);
  g_string_append_printf(usage, "--%s", option->long_name);
  if (option->arg_description)
    g_string_append_printf(usage, "=%s", option->arg_description);
  print_line(".TP\n.B ", usage->str);
  print_line("", option->description);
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

static void print_command(const CasCommandEntry *command, const char *word) {
  g_autoptr(CasOutline) outline = cas_outline_new(command, word);
  g_autofree char *usage = g_strjoin(" ", command->name, word ? word : outline->operands, NULL);
  print_line(".SS ", usage);
  print_line("", outline->summary ? outline->summary : command->summary);
  for (guint i = 0; i < outline->options->len; i++)
    print_option(&g_array_index(outline->options, GOptionEntry, i));
  if (outline->description)
    print_description(outline->description);
}

void cas_print_manual(const CasCommandEntry *commands, int n_commands) {
  printf("%s", head);
  for (const CasCommandEntry *command = commands; command < commands + n_commands; command++) {
    print_command(command, cas_outline_word_at(command, 0));
    for (int i = 1; cas_outline_word_at(command, i); i++)
      print_command(command, cas_outline_word_at(command, i));
  }
  printf("%s", tail);
}
