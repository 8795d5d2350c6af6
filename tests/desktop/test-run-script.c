/* `./run test` and the count of its results, on a small project and with stand-ins for apt. */
#include "tests/support/command.h"
#include "tests/support/support.h"

/* As on Debian 13 where OFFERED is "false": nothing is installed, and there is no oclgrind. */
static const char apt_get[] = "#!/bin/sh\n"
                              "case \" $* \" in *' oclgrind '*) $OFFERED || exit 100 ;; esac\n"
                              "case \" $* \" in *' --simulate '*) exit 0 ;; esac\n"
                              "echo \"$*\" >>apt.log\n";

static const char project[] =
    "project('small')\n"
    "foreach name, script : {\n"
    "  'good': 'echo 1..2; echo ok 1 /a; echo ok 2 /b',\n"
    "  'no-data': 'echo 1..2; echo ok 1 /a; echo \"ok 2 /b # SKIP no DATA\"',\n"
    "  'no-tool': 'echo \"1..0 # SKIP no tool\"',\n"
    "  'empty': 'echo 1..0',\n"
    "  'wrong': 'echo 1..2; echo not ok 1 /a; echo not ok 2 /b; exit 1',\n"
    "  'crash': 'echo 1..1; echo ok 1 /a; kill -KILL $$',\n"
    "  'leak': 'echo 1..1; echo ok 1 /a; exit 23',\n"
    "  'cut-short': 'echo 1..2; echo ok 1 /a',\n"
    "  'hang': 'echo 1..1; exec sleep 100',\n"
    "}\n"
    "  test(name, find_program('sh'), args: ['-c', script], protocol: 'tap',\n"
    "       timeout: name == 'hang' ? 1 : 100)\n"
    "endforeach\n";

static CasCommandResult run_shell(const char *script) {
  g_autofree char *folder = cas_test_path("");
  g_autofree char *line = g_strconcat("export PATH=$PWD:$PATH; ", script, NULL);
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_subprocess_launcher_set_cwd(launcher, folder);
  g_autoptr(GSubprocess) process =
      g_subprocess_launcher_spawn(launcher, NULL, "sh", "-c", line, NULL);
  return cas_command_wait(process);
}

static void make_project(void) {
  g_free(cas_test_write("meson.build", project));
  g_free(cas_test_write("apt-get", apt_get));
  g_free(cas_test_write("dpkg-query", "#!/bin/sh\nexit 1\n"));
  g_free(cas_test_write("sudo", "#!/bin/sh\nexec \"$@\"\n"));
  g_auto(CasCommandResult) result = run_shell(
      "chmod +x apt-get dpkg-query sudo && mkdir -p tests build/venv && "
      "touch tests/requirements.txt build/venv/requirements.txt && "
      "cp '" CAS_SOURCE_DIR "/run' . && cp '" CAS_SOURCE_DIR "/tests/count-results.py' tests");
  g_assert_cmpint(result.status, ==, 0);
}

static void expect_count(const char *script, const char *last_line, int status) {
  g_auto(CasCommandResult) result = run_shell(script);
  const char *line_end = strrchr(g_strchomp(result.out), '\n');
  g_assert_cmpstr(line_end ? line_end + 1 : result.out, ==, last_line);
  g_assert_cmpint(result.status, ==, status);
}

static void test_with_and_without_an_oclgrind_package(void) {
  make_project();
  g_auto(CasCommandResult) without =
      run_shell("OFFERED=false ./run test good no-tool && cat apt.log");
  g_assert_cmpint(without.status, ==, 0);
  cas_assert_contains(without.err, "Oclgrind cannot be installed");
  cas_assert_contains(without.out, "no-tool: no tool\n2 passed, 0 failed, 1 skipped\n");
  cas_assert_contains(strstr(without.out, "\ninstall "), " xvfb ");
  g_auto(CasCommandResult) with =
      run_shell("OFFERED=true ./run test good && grep oclgrind apt.log");
  g_assert_cmpint(with.status, ==, 0);
  g_assert_null(strstr(with.err, "Oclgrind cannot"));
}

static void test_every_failure_is_counted(void) {
  make_project();
  expect_count("OFFERED=true ./run test", "6 passed, 6 failed, 3 skipped", 1);
  expect_count("OFFERED=true ./run test absent", "0 passed, 1 failed, 0 skipped", 1);
}

static void test_skips_fail_in_ci(void) {
  make_project();
  expect_count("OFFERED=true ./run test no-data no-tool empty", "1 passed, 0 failed, 3 skipped", 0);
  expect_count("tests/count-results.py --fail-skips build", "1 passed, 3 failed, 0 skipped", 1);
  expect_count("tests/count-results.py --fail-skips --excuse DATA build",
               "1 passed, 2 failed, 1 skipped", 1);
  expect_count("tests/count-results.py --status 2 build", "1 passed, 1 failed, 3 skipped", 1);
  expect_count("tests/count-results.py build unbuilt", "1 passed, 1 failed, 3 skipped", 1);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/run-script/oclgrind", test_with_and_without_an_oclgrind_package);
  g_test_add_func("/run-script/failures", test_every_failure_is_counted);
  g_test_add_func("/run-script/skips", test_skips_fail_in_ci);
  return g_test_run();
}
