/* The data options of the command line, also under a memory cap and another locale. */
#include "tests/data/tables.h"
#include "tests/support/command.h"

#define CLI "'" CAS_BUILD_DIR "/src/cascade-lab-cli' "

static CasCommandResult run_shell(const char *script) {
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_autofree char *folder = cas_test_path("");
  g_subprocess_launcher_set_cwd(launcher, folder);
  g_autoptr(GSubprocess) process =
      g_subprocess_launcher_spawn(launcher, NULL, "sh", "-c", script, NULL);
  CasCommandResult result = {0};
  g_assert_true(g_subprocess_communicate_utf8(process, NULL, NULL, &result.out, &result.err, NULL));
  g_assert_true(g_subprocess_get_if_exited(process));
  result.status = g_subprocess_get_exit_status(process);
  return result;
}

static void test_options(void) {
  g_free(cas_test_write("a.txt",
                        "who:code:p:q:note\nann:1:1:2:x\nbob:2:2:-9:y\ncy:1:3:4:x\nann:2:4:5:y\n"));
  g_free(cas_test_write("b.txt", "note:q:p:code:who\nx:7:8:3:di\n"));
  g_autoptr(JsonNode) json =
      cas_command_json("inspect a.txt --separator : --target p --target q --group who --category "
                       "code --text note --missing=-9 --test b.txt --preview 2 --json");
  static const char *const expected[][2] = {{"$.rows", "5"},
                                            {"$.missing_cells", "1"},
                                            {"$.target", "[\"p\",\"q\"]"},
                                            {"$.target_guessed", "false"},
                                            {"$.split_by", "\"file\""},
                                            {"$.split.test", "1"},
                                            {"$.columns[0].role", "\"group\""},
                                            {"$.columns[1].type", "\"category\""},
                                            {"$.columns[3].role", "\"target\""},
                                            {"$.columns[4].role", "\"ignore\""},
                                            {"$.preview[1]", "[\"bob\",\"2\",\"2\",null,\"y\"]"}};
  for (gsize i = 0; i < G_N_ELEMENTS(expected); i++)
    cas_assert_json(json, expected[i][0], expected[i][1]);
}

/* AddressSanitizer cannot run under a cap on the address space. */
#ifndef __SANITIZE_ADDRESS__
static void test_limits_under_a_memory_cap(void) {
  static const char *const cases[][2] = {
      {"yes 1,2 | head -n 16000001 >a.csv", "limit of 16000000 rows"},
      {"yes 1, | head -n 200001 | tr -d '\\n' >a.csv", "limit of 200000 columns"},
      {"yes | tr -d '\\n' | head -c 20000000 >a.csv", "limit of 16000000 bytes"},
      {"(echo a,b; echo '1,\"'; yes | head -n 1000000) >a.csv", "never closed"},
      {"(echo x,y; seq 10001 | sed 's/.*/&,c&/') >a.csv; set -- --category y",
       "limit of 10000 classes"},
      {"yes '1 1:1 100000:1' | head -n 5000 >a; ln -sf a a.svm; file=a.svm", "not enough memory"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *script = g_strconcat(
        "file=a.csv; ", cases[i][0],
        "; ulimit -v 800000; OPENBLAS_NUM_THREADS=1 exec " CLI "train $file \"$@\"", NULL);
    g_auto(CasCommandResult) result = run_shell(script);
    cas_assert_contains(result.err, cases[i][1]);
    g_assert_cmpint(result.status, ==, 1);
  }
}
#endif

static void test_decimal_comma_locale(void) {
  g_auto(CasCommandResult) locale =
      run_shell("localedef -i de_DE -f ISO-8859-1 ./de_DE && LOCPATH=$PWD LANGUAGE=en LC_ALL=de_DE "
                "locale decimal_point");
  if (locale.status != 0) {
    g_test_skip("The German locale's sources are not installed (Debian: locales)");
    return;
  }
  g_assert_cmpstr(locale.out, ==, ",\n");
  g_free(cas_test_write("a.csv", "x;y\n1,5;0,25\n2,5e0;1.000,5\n3;0,75\n"));
  g_free(cas_test_write(
      "a.arff", "@relation r\n@attribute x real\n@attribute y real\n@data\n.5,1.5\n2.5,3\n"));
  g_free(cas_test_write("a.svm", "0.5 1:.25\n1.5 1:2.5\n"));
  g_free(cas_test_write_workbook(
      "",
      "<row><c><v>1.5</v></c><c s='2'><v>45000.5</v></c></row><row><c><v>2.5</v></c><c "
      "s='2'><v>45001.25</v></c></row>",
      ""));
  const char *script =
      "for f in a.csv a.arff a.svm book.xlsx; do " CLI
      "inspect $f --preview 9 --missing 0.75 --json; done;" CLI "train '" CAS_SOURCE_DIR
      "/data/samples/iris.csv' --device cpu --split 0.5,0.25,0.25 --json | grep -v seconds";
  g_autofree char *german =
      g_strconcat("export LOCPATH=$PWD LANGUAGE=en LC_ALL=de_DE;", script, NULL);
  g_auto(CasCommandResult) usual = run_shell(script);
  g_auto(CasCommandResult) other = run_shell(german);
  cas_assert_contains(usual.out, "\"1000.5\"");
  cas_assert_contains(usual.out, "error_percent");
  g_assert_cmpstr(other.out, ==, usual.out);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/commands/options", test_options);
#ifndef __SANITIZE_ADDRESS__
  g_test_add_func("/commands/limits-under-a-memory-cap", test_limits_under_a_memory_cap);
#endif
  g_test_add_func("/commands/decimal-comma-locale", test_decimal_comma_locale);
  return g_test_run();
}
