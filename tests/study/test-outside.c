#include "study/folder.h"
#include "study/outside.h"
#include "tests/support/command.h"
#include "tests/support/support.h"

#define N_ROWS 40

static void run(const char *arguments) {
  g_auto(CasCommandResult) result = cas_command_run(arguments);
  g_assert_cmpstr(result.status == 0 ? "" : result.err, ==, "");
}

static CasStudy *open_study(void) {
  g_autofree char *folder = cas_test_path("study");
  CasStudy *study = cas_study_open(folder, NULL);
  g_assert_nonnull(study);
  return study;
}

/* An empty line follows row 2, and row 5 has no target. */
static void write_table(const char *name, const char *header, const char *format) {
  g_autoptr(GString) text = g_string_new(header);
  for (int row = 1; row <= N_ROWS; row++) {
    g_string_append_printf(text, "%d,%d,", row * 17 % 41, row * row % 23);
    g_string_append_printf(text,
                           row != 5              ? format
                           : strchr(format, ',') ? ","
                                                 : "",
                           row * 7 % 3, row * 17 % 41 + row % 5);
    g_string_append(text, row == 2 ? "\n\n" : "\n");
  }
  g_free(cas_test_write(name, text->str));
}

/* The lines of the splits with `predict`'s cells for their rows, by the study's own first entrant.
 */
static void write_own_predictions(const char *source, const char *name) {
  g_auto(CasCommandResult) splits = cas_command_run("splits study");
  g_auto(GStrv) lines = g_strsplit(splits.out, "\n", -1);
  g_autoptr(GString) text = g_string_new(NULL);
  g_auto(GStrv) predicted = NULL;
  for (int i = 1, trial = 0; *lines[i]; i++) {
    g_auto(GStrv) cells = g_strsplit(lines[i], ",", -1);
    if (g_ascii_strtoll(cells[1], NULL, 10) != trial) {
      g_autofree char *command =
          g_strdup_printf("predict study/runs/d1-a1-t%d.cascade %s", ++trial, source);
      g_auto(CasCommandResult) result = cas_command_run(command);
      g_strfreev(predicted);
      predicted = g_strsplit(result.out, "\n", -1);
    }
    g_assert_nonnull(predicted);
    if (i == 1)
      g_string_append_printf(text, "%s,%s\n", lines[0], predicted[0]);
    g_string_append_printf(text, "%s,%s\n", lines[i],
                           predicted[g_ascii_strtoll(cells[4], NULL, 10)]);
  }
  g_free(cas_test_write(name, text->str));
}

static void assert_scored_as_our_own(const char *options) {
  g_autofree char *command =
      g_strconcat("compare table.csv --algorithms linear --threads 1 -o study ", options, NULL);
  run(command);
  write_own_predictions("table.csv", "copy.csv");
  run("import study copy.csv");
  g_autoptr(CasStudy) study = open_study();
  g_assert_cmpstr(cas_plan_entrant(study->plan, 1)->label, ==, "copy");
  for (int i = 0; i < cas_plan_trials(study->plan, 0); i++) {
    const CasTrial *own = cas_study_trial(study, (CasJob){0, 0, i});
    const CasTrial *copy = cas_study_trial(study, (CasJob){0, 1, i});
    g_assert_cmpfloat_with_epsilon(copy->score.error, own->score.error, 1e-3);
    g_assert_cmpfloat_with_epsilon(copy->score.baseline, own->score.baseline, 1e-3);
    g_assert_cmpfloat_with_epsilon(copy->score.effective_rows, own->score.effective_rows, 1e-2);
    g_assert_cmpint(copy->stretches ? copy->stretches->len : 0, ==,
                    own->stretches ? own->stretches->len : 0);
    if (own->counts)
      g_assert_cmpmem(copy->counts, 3 * sizeof *own->counts, own->counts, 3 * sizeof *own->counts);
  }
  g_autofree char *again = g_strconcat(command, " --json", NULL);
  g_autoptr(JsonNode) resumed = cas_command_json(again);
  cas_assert_json(resumed, "$.complete", "true");
  cas_assert_json(resumed, "$.results[1].outside", "true");
}

static void test_classes(void) {
  write_table("table.csv", "a,b,y\n", "=k%d");
  assert_scored_as_our_own("--folds 3");
}

static void test_numbers_over_time(void) {
  write_table("table.csv", "a,b,y\n", "%d%d.5");
  assert_scored_as_our_own("--runs 2 --split-by time");
}

static void test_several_targets(void) {
  write_table("table.csv", "a,b,y,z\n", "%d.5,%d.5");
  assert_scored_as_our_own("--runs 2 --target y,z --task regression");
}

static void test_the_splits_name_the_rows_of_the_file(void) {
  write_table("=1+1.csv", "a,b,y\n", "%d");
  run("compare =1+1.csv --algorithms linear --runs 2 --seed 8 --split-by time -o study");
  g_auto(CasCommandResult) result = cas_command_run("splits study");
  cas_assert_contains(result.out, "dataset,trial,seed,part,row,line\n'=1+1,1,8,train,1,2\n"
                                  "'=1+1,1,8,train,2,3\n'=1+1,1,8,train,3,5\n"
                                  "'=1+1,1,8,train,4,6\n'=1+1,1,8,train,6,8\n");
  cas_assert_contains(result.out, "'=1+1,2,9,test,40,42\n");
  g_auto(CasCommandResult) over_data = cas_command_run("splits study -o =1+1.csv");
  cas_assert_contains(over_data.err, "would replace the input");
}

static void assert_refused(const char *text, const char *name, const char *message) {
  g_autofree char *path = cas_test_write("mine.csv", text);
  g_autoptr(CasStudy) study = open_study();
  g_autoptr(GError) error = NULL;
  g_assert_null(cas_study_add_outside(study, path, name, FALSE, NULL, &error));
  cas_assert_contains(error->message, message);
  g_autoptr(CasStudy) after = open_study();
  g_assert_cmpint(after->plan->entrants->len, ==, study->plan->entrants->len);
}

static void test_what_does_not_fit_is_refused(void) {
  write_table("table.csv", "a,b,y\n", "%d");
  run("compare table.csv --algorithms linear --runs 1 --task classification --split-by time "
      "--split 75,20,5 -o study");
  static const char *const cases[][2] = {
      {"row,prediction\n39,0\n", "Row 40 of table has no prediction in trial 1"},
      {"row,prediction\n39,0\n40,1\n39,2\n", "Line 4 repeats line 2"},
      {"row,prediction\n38,0\n39,1\n", "Line 2: In trial 1, row 38 of table is in the part "
                                       "“validation”, not “test”"},
      {"row,part,prediction\n39,train,0\n", "“test”, not “train”"},
      {"row,prediction\n5,0\n", "Row 5 of table has no part"},
      {"row,prediction\n0,0\n", "from 1 to 40, not “0”"},
      {"row,prediction\n39,0\n40,0.7\n", "Line 3: “0.7” is no class of table"},
      {"row,prediction\n39,0\n40,\n", "Line 3: “” is no class"},
      {"trial,row,prediction\n2,39,0\n", "“trial” must be a whole number from 1 to 1"},
      {"dataset,row,prediction\niris,39,0\n", "no data set “iris”. It has: table"},
      {"row,y\n39,0\n40,1\n", "the column “prediction”"},
      {"trial,accuracy\n1,0.9\n", "or the column “error”"},
      {"trial,error\n1,140\n", "from 0 to 100"},
      {"trial,error\n1,12%\n", "must be a number, not “12%”"},
      {"trial,error\n1,0.5\n", "Give a percentage, not a share"},
      {"trial,error\n1,nan\n", "must be a number"},
      {"trial,error\n1,50\n1,0\n", "Line 3 repeats line 2"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_refused(cases[i][0], NULL, cases[i][1]);
  assert_refused("error\n3\n", "Linear", "already has results named");
  assert_refused("error\n3\n", "a\nb", "on one line");

  g_free(cas_test_write("mine.csv", "Prediction;Row\r\n1.0;40\r\n\r\n1;39\r\n"));
  g_autoptr(JsonNode) json = cas_command_json("import study mine.csv --json");
  cas_assert_json(json, "$.results[1].test_error_percent.mean", "50.0");
  g_free(cas_test_write("study/splits-d1.zip", "PK"));
  assert_refused("error\n3\n", "other", "is damaged");
}

static void test_scores_stand_in_the_tests(void) {
  run("compare sample:iris sample:wine --algorithms linear --runs 3 --threads 1 -o study");
  assert_refused("trial,error\n1,2\n", NULL, "the column “dataset”");
  assert_refused("dataset,trial,error\niris,1,2\niris,2,2\niris,3,2\n", NULL,
                 "Trial 1 of wine is missing");
  g_free(cas_test_write("mine.csv",
                        "dataset;trial;error;connections\nwine;1;90,5;7\nwine;3;91,5;7\n"
                        "wine;2;91;\nIris;1;0;5\niris;2;10;5\niris;3;20;5\n"));
  g_autoptr(JsonNode) json = cas_command_json("import study mine.csv --name <b>a_b% --json");
  cas_assert_json(json, "$.results[1].algorithm", "\"<b>a_b%\"");
  cas_assert_json(json, "$.results[1].test_error_percent.mean", "10.0");
  cas_assert_json(json, "$.results[1].hidden_units.mean", "null");
  cas_assert_json(json, "$.results[3].test_error_percent.mean", "91.0");
  cas_assert_json(json, "$.results[3].connections.mean", "7.0");
  cas_assert_json(json, "$.results[3].verdict", "\"worse\"");

  run("import study mine.csv --name <b>a_b% --replace");
  assert_refused("error\n3\n", "<b>a_b%", "already has results named");
  g_autoptr(CasStudy) study = open_study();
  g_assert_cmpint(study->plan->entrants->len, ==, 2);
}

static void test_a_sweep_takes_none(void) {
  run("compare sample:iris --algorithms linear --sweep ridge=0,1 --runs 1 -o study");
  assert_refused("error\n3\n", NULL, "Only a plain comparison");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/outside/classes", test_classes);
  g_test_add_func("/outside/time", test_numbers_over_time);
  g_test_add_func("/outside/several-targets", test_several_targets);
  g_test_add_func("/outside/splits", test_the_splits_name_the_rows_of_the_file);
  g_test_add_func("/outside/refusals", test_what_does_not_fit_is_refused);
  g_test_add_func("/outside/scores", test_scores_stand_in_the_tests);
  g_test_add_func("/outside/sweep", test_a_sweep_takes_none);
  return g_test_run();
}
