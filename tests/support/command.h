#pragma once

#include <gio/gio.h>
#include <json-glib/json-glib.h>

/* Starts cascade-lab-cli in the test's folder. `environment` is "NAME=value" or NULL. */
GSubprocess *cas_command_start(const char *arguments, const char *environment);
/* The same, with `set_up` called in the child just before the program starts. */
GSubprocess *cas_command_start_with(const char *arguments, const char *environment,
                                    GSpawnChildSetupFunc set_up, gpointer data);

typedef struct {
  int status;
  char *out;
  char *err;
} CasCommandResult;

CasCommandResult cas_command_wait(GSubprocess *process);
CasCommandResult cas_command_run(const char *arguments);
void cas_command_result_clear(CasCommandResult *result);

/* Requires success and one JSON object on stdout. */
JsonNode *cas_command_json(const char *arguments);

/* The one node at a JSONPath such as "$.test.rows", as JSON text. */
char *cas_json_at(JsonNode *root, const char *path);
void cas_assert_json(JsonNode *root, const char *path, const char *expected);
double cas_json_number_at(JsonNode *root, const char *path);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasCommandResult, cas_command_result_clear)
