#include "cli/command.h"
#include "cli/signals.h"
#include "core/locale.h"
#include "devices/probe.h"

#define PROGRAM "cascade-lab-cli"
#define EXIT_USAGE 2

static const CasCommand *const commands[] = {
    &cas_command_devices,
    &cas_command_inspect,
    &cas_command_train,
    &cas_command_predict,
    &cas_command_forecast,
    &cas_command_explain,
    &cas_command_export,
    &cas_command_compare,
    &cas_command_report,
    &cas_command_studies,
    &cas_command_splits,
    &cas_command_import,
    &cas_command_reproduce,
    &cas_command_figure,
    &cas_command_extract,
    &cas_command_features,
    NULL,
};

static void print_usage(void (*print)(const char *format, ...)) {
  print(_("Usage: %s COMMAND [OPTION…]\n\nCommands:\n"), PROGRAM);
  for (int i = 0; commands[i]; i++)
    print("  %-10s%s\n", commands[i]->name, _(commands[i]->brief));
  print(_("\n“%s COMMAND --help” lists a command’s options.\n"), PROGRAM);
}

static int run_command(const CasCommand *command, char **words) {
  g_autofree char *name = g_strconcat(PROGRAM " ", command->name, NULL);
  g_set_prgname(name);
  cas_cli_guard_streams();
  g_autoptr(GError) error = NULL;
  if (cas_command_execute(command, words, &error) && cas_cli_flush_stdout())
    return EXIT_SUCCESS;
  g_printerr(PROGRAM ": %s\n", error ? error->message : _("The result could not be written."));
  gboolean usage = error && (error->domain == G_OPTION_ERROR ||
                             g_error_matches(error, CAS_ERROR, CAS_ERROR_USAGE));
  return usage ? EXIT_USAGE : EXIT_FAILURE;
}

int main(int argc, char **argv) {
  cas_locale_init();
  const char *first = argc > 1 ? argv[1] : "";
  const CasCommand *command = cas_command_find(commands, first);
  if (command)
    return run_command(command, argv + 1);
  /* These three are for other programs, and are not listed. */
  if (g_str_equal(first, CAS_PROBE_COMMAND))
    cas_probe_serve(argv + 2);
  if (g_str_equal(first, "complete"))
    return cas_print_completions(commands, argv + 2) ? EXIT_SUCCESS : EXIT_FAILURE;
  if (g_str_equal(first, "manual")) {
    cas_print_manual(commands);
    return EXIT_SUCCESS;
  }
  if (g_str_equal(first, "--version")) {
    g_print(PROGRAM " " CAS_VERSION "\n");
    return EXIT_SUCCESS;
  }
  if (g_str_equal(first, "--help") || g_str_equal(first, "-h") || g_str_equal(first, "help")) {
    print_usage(g_print);
    return EXIT_SUCCESS;
  }
  if (*first)
    g_printerr(_("%s: there is no command “%s”.\n\n"), PROGRAM, first);
  print_usage(g_printerr);
  return EXIT_USAGE;
}
