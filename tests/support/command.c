#include "tests/support/command.h"

#include "tests/support/support.h"

GSubprocess *cas_command_start_with(const char *arguments, const char *environment,
                                    GSpawnChildSetupFunc set_up, gpointer data) {
  g_autofree char *program = g_shell_quote(CAS_BUILD_DIR "/src/cascade-lab-cli");
  g_autofree char *line =
      g_strjoin(" ", "env LC_ALL=C", environment ? environment : "", program, arguments, NULL);
  g_auto(GStrv) argv = NULL;
  g_assert_true(g_shell_parse_argv(line, NULL, &argv, NULL));
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_autofree char *folder = cas_test_path("");
  g_subprocess_launcher_set_cwd(launcher, folder);
  g_subprocess_launcher_set_child_setup(launcher, set_up, data, NULL);
  return g_subprocess_launcher_spawnv(launcher, (const char *const *)argv, NULL);
}

GSubprocess *cas_command_start(const char *arguments, const char *environment) {
  return cas_command_start_with(arguments, environment, NULL, NULL);
}

CasCommandResult cas_command_wait(GSubprocess *process) {
  CasCommandResult result = {0};
  g_assert_true(g_subprocess_communicate_utf8(process, NULL, NULL, &result.out, &result.err, NULL));
  g_assert_true(g_subprocess_get_if_exited(process));
  result.status = g_subprocess_get_exit_status(process);
  return result;
}

CasCommandResult cas_command_run(const char *arguments) {
  g_autoptr(GSubprocess) process = cas_command_start(arguments, NULL);
  return cas_command_wait(process);
}

void cas_command_result_clear(CasCommandResult *result) {
  g_free(result->out);
  g_free(result->err);
}

JsonNode *cas_command_json(const char *arguments) {
  g_auto(CasCommandResult) result = cas_command_run(arguments);
  g_assert_cmpstr(result.status == 0 ? "" : result.err, ==, "");
  JsonNode *root = json_from_string(result.out, NULL);
  g_assert_true(root && JSON_NODE_HOLDS_OBJECT(root));
  return root;
}

char *cas_json_at(JsonNode *root, const char *path) {
  g_autoptr(JsonNode) matches = json_path_query(path, root, NULL);
  g_assert_cmpstr(json_array_get_length(json_node_get_array(matches)) == 1 ? path : "one match", ==,
                  path);
  return json_to_string(json_array_get_element(json_node_get_array(matches), 0), FALSE);
}

void cas_assert_json(JsonNode *root, const char *path, const char *expected) {
  g_autofree char *actual = cas_json_at(root, path);
  g_assert_cmpstr(actual, ==, expected);
}

double cas_json_number_at(JsonNode *root, const char *path) {
  g_autofree char *text = cas_json_at(root, path);
  char *end = NULL;
  double number = g_ascii_strtod(text, &end);
  g_assert_cmpstr(end, ==, "");
  return number;
}
