#include "cli/outline.h"
#include "compute/probe.h"
#include "core/locale.h"

#define PROGRAM "cascade-lab-cli"
#define EXIT_USAGE 2

static const CasCommandEntry commands[] = {
    {"devices", N_("List the devices that can train"), cas_command_devices},
    {"inspect", N_("Show how a data file is understood"), cas_command_inspect},
    {"train", N_("Train a network"), cas_command_train},
    {"predict", N_("Apply a saved run to new data"), cas_command_predict},
    {"export", N_("Write a saved run’s model as C or ONNX"), cas_command_export},
    {"compare", N_("Compare algorithms over many seeds or folds"), cas_command_compare},
    {"report", N_("Write a study’s figures, tables and methods"), cas_command_report},
    {"reproduce", N_("Repeat a paper’s experiments"), cas_command_reproduce},
    {"figure", N_("Draw a figure of a saved run or a study"), cas_command_figure},
    {"extract", N_("Save one EPNet individual as a model"), cas_command_extract},
};

static void print_usage(void (*print)(const char *format, ...)) {
  print(_("Usage: %s COMMAND [OPTION…]\n\nCommands:\n"), PROGRAM);
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
    print("  %-10s%s\n", commands[i].name, _(commands[i].summary));
  print(_("\n“%s COMMAND --help” lists a command’s options.\n"), PROGRAM);
}

static int run_command(CasCommand *run, int argc, char **argv) {
  g_autofree char *name = g_strconcat(PROGRAM " ", argv[0], NULL);
  g_set_prgname(name);
  g_autoptr(GError) error = NULL;
  if (run(argc, argv, &error) && fflush(stdout) == 0 && !ferror(stdout))
    return EXIT_SUCCESS;
  g_printerr(PROGRAM ": %s\n", error ? error->message : _("The result could not be written."));
  gboolean usage = error && (error->domain == G_OPTION_ERROR ||
                             g_error_matches(error, CAS_ERROR, CAS_ERROR_USAGE));
  return usage ? EXIT_USAGE : EXIT_FAILURE;
}

int main(int argc, char **argv) {
  cas_locale_init();
  const char *first = argc > 1 ? argv[1] : "";
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
    if (g_str_equal(first, commands[i].name))
      return run_command(commands[i].run, argc - 1, argv + 1);
  /* These three are for other programs, and are not listed. */
  if (g_str_equal(first, CAS_PROBE_COMMAND))
    cas_probe_serve(argv + 2);
  if (g_str_equal(first, "complete"))
    return cas_print_completions(commands, G_N_ELEMENTS(commands), argv + 2) ? EXIT_SUCCESS
                                                                             : EXIT_FAILURE;
  if (g_str_equal(first, "manual")) {
    cas_print_manual(commands, G_N_ELEMENTS(commands));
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
