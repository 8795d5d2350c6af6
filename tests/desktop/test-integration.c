/* The files that tie the program into a desktop and a shell. */
#include "tests/support/command.h"
#include "tests/support/support.h"

#define BUILT(name) "'" CAS_BUILD_DIR "/data/desktop/" name "'"
#define ID "org.cascadelab.CascadeLab"

/* Requires success and no complaint, and gives the output; NULL if the tool is not installed. */
static char *run_tool(const char *tool, const char *script) {
  g_autofree char *program = g_find_program_in_path(tool);
  if (!program) {
    g_test_skip_printf("%s is not installed", tool);
    return NULL;
  }
  g_autofree char *folder = cas_test_path("");
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_subprocess_launcher_set_cwd(launcher, folder);
  g_subprocess_launcher_setenv(launcher, "LC_ALL", "C.UTF-8", TRUE);
  g_subprocess_launcher_unsetenv(launcher, "XDG_DATA_DIRS");
  g_autoptr(GSubprocess) process =
      g_subprocess_launcher_spawn(launcher, NULL, "bash", "-c", script, NULL);
  g_auto(CasCommandResult) result = cas_command_wait(process);
  g_assert_cmpstr(result.err, ==, "");
  g_assert_cmpstr(result.status == 0 ? "" : result.out, ==, "");
  g_assert_cmpint(result.status, ==, 0);
  return g_steal_pointer(&result.out);
}

static void expect_output(const char *tool, const char *script, const char *expected) {
  g_autofree char *output = run_tool(tool, script);
  if (output)
    g_assert_cmpstr(output, ==, expected);
}

static void test_desktop_entry(void) {
  expect_output("desktop-file-validate", "desktop-file-validate " BUILT(ID ".desktop"), "");
}

/* The project has no home page, which newer validators warn of. Any other warning fails. */
static void test_appstream(void) {
  expect_output("appstreamcli",
                "report=$(appstreamcli validate --no-net --no-color " BUILT(
                    ID ".metainfo.xml") "); "
                                        "grep -c Validation <<<$report; ! grep '^[EW]:' <<<$report "
                                        "| grep -v url-homepage-missing",
                "1\n");
}

static void test_mime_type(void) {
  expect_output(
      "gio",
      "export XDG_DATA_HOME=$PWD XDG_DATA_DIRS=$PWD; mkdir -p mime/packages && "
      "cp " BUILT(ID
                  ".xml") " mime/packages && update-mime-database $PWD/mime && "
                          "cp '" CAS_SOURCE_DIR "/tests/files/v1-cascor-iris.cascade' nameless && "
                          "gio info -a standard::content-type nameless | grep -o 'application/.*'",
      "application/x-cascade-lab-run\n");
}

static void test_manual_pages_are_well_formed(void) {
  expect_output(
      "groff", "groff -k -man -Tutf8 -ww -z " BUILT("cascade-lab-cli.1") " " BUILT("cascade-lab.1"),
      "");
}

static GStrv complete(const char *words) {
  g_autofree char *arguments = g_strconcat("complete ", words, NULL);
  g_auto(CasCommandResult) result = cas_command_run(arguments);
  return g_strsplit(g_strchomp(result.out), "\n", -1);
}

/* Returns the number of options. */
static int check_against_help(const char *command, const char *manual) {
  g_autofree char *heading = g_strconcat(".SS \\&", command, NULL);
  cas_assert_contains(manual, heading);
  const char *start = strstr(manual, heading) + 1;
  g_autofree char *section = g_strndup(start, strstr(start, "\n.S") - start);
  g_autofree char *asking = g_strconcat(command, " --help", NULL);
  g_autofree char *typed = g_strconcat(command, " --", NULL);
  g_auto(CasCommandResult) help = cas_command_run(asking);
  g_auto(GStrv) offered = complete(typed);
  g_assert_cmpint(help.status, ==, 0);
  g_autoptr(GRegex) option = g_regex_new("^  (?:-\\w, )?(--[-a-z]+)", G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  int count = 0;
  for (g_regex_match(option, help.out, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL), count++) {
    g_autofree char *name = g_match_info_fetch(match, 1);
    /* A whole entry: other options' names and texts may hold this name too. */
    g_autofree char *entry = g_strdup_printf("^\\.B \\\\&(-\\w, )?%s(=|$)", name);
    if (!g_strv_contains((const char *const *)offered, name) ||
        !(g_regex_match_simple(entry, section, G_REGEX_MULTILINE, 0) ||
          g_str_equal(name, "--help")))
      g_test_fail_printf("%s %s is not in the manual or not completed", command, name);
  }
  return count;
}

static void test_every_option_is_covered(void) {
  g_auto(CasCommandResult) printed = cas_command_run("manual");
  g_autoptr(GString) manual = g_string_new(printed.out);
  g_string_replace(manual, "\\-", "-", 0);
  g_auto(GStrv) commands = complete("''");
  int count = check_against_help("reproduce gedeon", manual->str) +
              check_against_help("reproduce xiong", manual->str);
  for (char **command = commands; *command; command++)
    count += check_against_help(*command, manual->str);
  g_assert_cmpint(count, >, 100);
}

static void test_values_are_completed(void) {
  static const struct {
    const char *words, *offered;
    gboolean files_too;
  } cases[] = {
      {"tr", "train\n", FALSE},
      {"reproduce x", "xiong\n", FALSE},
      {"train sample:ir", "sample:iris\n", TRUE},
      {"train ''", "", TRUE},
      {"train x -o ''", "", TRUE},
      {"train x --algorithm ep", "epnet\n", FALSE},
      {"train x --device=o", "--device=opencl\n", FALSE},
      {"train x --set max-hid", "max-hidden=\n", FALSE},
      {"train x --set optimizer=qu", "optimizer=quickprop\n", FALSE},
      {"compare x --algorithms mlp,lin", "mlp,linear\n", FALSE},
      {"figure x --kind topo", "topology\n", FALSE},
      {"fly ''", "", FALSE},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *arguments = g_strconcat("complete ", cases[i].words, NULL);
    g_auto(CasCommandResult) result = cas_command_run(arguments);
    g_assert_cmpstr(result.out, ==, cases[i].offered);
    g_assert_cmpint(result.status, ==, cases[i].files_too);
  }
}

static void test_translatable_files_are_listed(void) {
  expect_output("comm", "cd '" CAS_SOURCE_DIR "' && po/list-sources | comm -3 - po/POTFILES", "");
}

static void test_translations_are_complete(void) {
  expect_output(
      "msgcmp",
      "cd '" CAS_SOURCE_DIR "/po' && for language in $(grep -v '^#' LINGUAS); do "
      "msgcmp $language.po cascade-lab.pot && msgfmt --check -o /dev/null $language.po && "
      "printf '%s ' $language; done",
      "de zh_CN ");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/integration/desktop-entry", test_desktop_entry);
  g_test_add_func("/integration/appstream", test_appstream);
  g_test_add_func("/integration/mime-type", test_mime_type);
  g_test_add_func("/integration/manual-pages", test_manual_pages_are_well_formed);
  g_test_add_func("/integration/every-option", test_every_option_is_covered);
  g_test_add_func("/integration/completed-values", test_values_are_completed);
  g_test_add_func("/integration/translatable-files", test_translatable_files_are_listed);
  g_test_add_func("/integration/translations", test_translations_are_complete);
  return g_test_run();
}
