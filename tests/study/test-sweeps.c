#include "study/estimate.h"
#include "study/folder.h"
#include "study/standings.h"
#include "study/sweep.h"
#include "tests/support/command.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

#define GRID "--algorithms mlp --set epochs=25 --sweep hidden=1,3,4x2 --sweep ridge=0,5 --json "

static CasStudyPlan *plan_sweep(const char *algorithms, const char *sweeps, int n_seeds,
                                int folds) {
  g_auto(GStrv) ids = g_strsplit(algorithms, " ", -1);
  g_auto(GStrv) axes = g_strsplit(sweeps, " ", -1);
  g_autoptr(GError) error = NULL;
  CasStudyPlan *plan = cas_study_plan_new(n_seeds, 3, folds, "cpu");
  for (char **id = ids; *id; id++)
    g_assert_true(cas_study_plan_add_entrant(plan, *id, NULL, NULL, NULL));
  cas_study_plan_sweep(plan, (const char *const *)axes, FALSE, &error);
  g_assert_no_error(error);
  return plan;
}

static CasStudy *open_study(const char *name) {
  g_autofree char *folder = cas_test_path(name);
  g_autoptr(GError) error = NULL;
  CasStudy *study = cas_study_open(folder, &error);
  g_assert_no_error(error);
  return study;
}

static CasStudy *run_study(const char *arguments, const char *name) {
  g_autofree char *command = g_strdup_printf("compare %s --threads 1 -o %s", arguments, name);
  g_auto(CasCommandResult) result = cas_command_run(command);
  g_assert_cmpstr(result.status == 0 ? "" : result.err, ==, "");
  return open_study(name);
}

/* Rows from `first` on, of people who each have four. Those from `flipped` on get other targets. */
static void write_table(const char *name, int first, int end, gboolean has_classes, int flipped) {
  g_autoptr(GString) text = g_string_new("person,day,a,b,y\n");
  for (int row = first; row < end; row++) {
    CasRandom random = cas_random_new(row, CAS_STREAM_SAMPLE);
    int a = (int)(200 * cas_random_unit(&random)) - 100;
    int b = (int)(200 * cas_random_unit(&random)) - 100;
    int y = (a * b + (int)(1500 * cas_random_unit(&random))) * (row >= flipped ? -1 : 1);
    g_string_append_printf(text, "p%d,%d-01-01,%d,%d,", row / 4, 1800 + row, a, b);
    g_string_append_printf(text, has_classes ? y > 0 ? "up\n" : "down\n" : "%d.5\n", y);
  }
  g_free(cas_test_write(name, text->str));
}

static void test_values_and_ranges(void) {
  static const char *const cases[][2] = {
      {"epochs=2..5", "epochs=2,3,4,5"},
      {"Epochs=10..35+10,7", "epochs=10,20,30,7"},
      {"epochs=1..10x1.5", "epochs=1,2,3,5,8"},
      {"epochs=10..1000x3.162", "epochs=10,32,100,316,1000"},
      {"ridge=0..0.3+0.1", "ridge=0,0.1,0.2,0.3"},
      {"ridge=auto,0,1e-4..1x100", "ridge=auto,0,0.0001,0.01,1"},
      {"hidden=none,2..8x2,32x16", "hidden=none,2,4,8,32x16"},
      {"outputs=softmax,linear", "outputs=softmax,linear"},
      {"rows=20,25%..100%x2", "rows=20,25%,50%,100%"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(CasStudyPlan) plan = plan_sweep("mlp", cases[i][0], 1, 0);
    g_autofree char *text = cas_sweep_axis_text(cas_plan_axis(plan, 0));
    g_assert_cmpstr(text, ==, cases[i][1]);
  }
}

static void test_an_axis_applies_where_its_setting_exists(void) {
  g_autoptr(CasStudyPlan) plan =
      plan_sweep("mlp:epochs=9 cascor linear", "hidden=2,4x3 candidates=1..3", 1, 0);
  g_assert_cmpint(plan->entrants->len, ==, 2 + 3 + 1);
  g_assert_cmpstr(cas_plan_entrant(plan, 1)->id, ==, "mlp:epochs=9:hidden=4,3");
  g_assert_cmpstr(cas_plan_entrant(plan, 4)->label, ==, "Cascor candidates=3");
  g_assert_null(cas_sweep_value(plan, 4, 0));
  g_autoptr(CasSettings) settings =
      cas_entrant_settings(cas_plan_entrant(plan, 1), CAS_TASK_REGRESSION, NULL);
  g_assert_cmpstr(cas_settings_text(settings, "hidden"), ==, "4,3");
  g_assert_cmpint(cas_settings_int(settings, "epochs"), ==, 9);
}

static void test_the_impossible_is_refused_before_any_run(void) {
  static const char *const cases[][2] = {
      {"mlp --sweep hidden=4,0", "“hidden” must be"},
      {"mlp --sweep hidden=4,,8", "“hidden” must be"},
      {"mlp --sweep hidden=", "from 1 to"},
      {"mlp --sweep hidden", "KEY=VALUE"},
      {"mlp --sweep hiden=4", "Its settings are"},
      {"mlp,linear --sweep candidates=4", "None of the algorithms"},
      {"mlp --sweep ridge=1,1.0", "twice"},
      {"mlp --sweep ridge=1 --sweep ridge=2", "swept twice"},
      {"mlp --sweep ridge=1,2 --set ridge=3", "both set and swept"},
      {"mlp --sweep ridge=0..1x2", "A range"},
      {"mlp --sweep ridge=0.1..0.9", "A range"},
      {"mlp --sweep epochs=9..2", "A range"},
      {"mlp --sweep epochs=1..2+0.5", "whole number"},
      {"mlp --sweep ridge=0..1+1e-300", "too many values"},
      {"mlp --sweep epochs=1..200 --sweep hidden=1..200", "40000 combinations"},
      {"mlp --sweep encoder=2,4", "MLP encoder=4 cannot run on iris"},
      {"auto --sweep max-connections=50,2", "No model fits max-connections=2"},
      {"mlp --sweep rows=10,91", "3 to 90 rows, not on 91"},
      {"mlp --sweep rows=101%", "percentage"},
      {"mlp --sweep hidden=2,3 --split 80,0,20", "validation rows"},
      {"mlp --sweep hidden=2,3 --folds 140", "too few rows"},
      {"mlp --sweep hidden=2,3 --halving --runs 1", "two seeds"},
      {"mlp --sweep hidden=2,3 --halving --shard 1/2", "--shard cannot"},
      {"mlp --halving", "needs a sweep"},
      {"mlp --race", "A race is of 2 to 4"},
      {"mlp,linear --race --runs 2", "A race is of 2 to 4"},
  };
  g_autofree char *folder = cas_test_path("refused");
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *command =
        g_strconcat("compare sample:iris -o refused --algorithms ", cases[i][0], NULL);
    g_auto(CasCommandResult) result = cas_command_run(command);
    cas_assert_contains(result.err, cases[i][1]);
    g_assert_cmpint(result.status, >, 0);
    g_assert_false(g_file_test(folder, G_FILE_TEST_EXISTS));
  }
}

static gboolean same_rows(const GArray *a, const GArray *b) {
  return a->len == b->len && memcmp(a->data, b->data, a->len * sizeof(int)) == 0;
}

static int last_row(const GArray *rows) {
  return g_array_index(rows, int, rows->len - 1);
}

static void assert_test_rows_apart(const CasTaskOptions *options, int folds) {
  enum { N_ROWS = 120 };
  g_autofree char *path = cas_test_path("table.csv");
  g_autoptr(CasProblem) problem = cas_test_problem(path, options);
  g_autoptr(CasStudyPlan) plan = plan_sweep("linear", "ridge=0,1", 2, folds);
  g_assert_nonnull(cas_study_plan_add_data(plan, path, problem, NULL));
  g_autoptr(CasSplit) of_train = cas_split_new(problem, plan->first_seed);
  gboolean by_time = options->split_by == CAS_SPLIT_TIME;
  int validated[N_ROWS] = {0};
  int n_validated = 0;
  for (int trial = 0; trial < cas_plan_trials(plan, 0); trial++) {
    g_autoptr(CasSplit) split = cas_plan_split(plan, 0, trial);
    g_assert_true(same_rows(split->rows[CAS_TEST], of_train->rows[CAS_TEST]));
    int parts_of[N_ROWS] = {0};
    for (int part = 0; part < CAS_N_PARTS; part++)
      for (guint i = 0; i < split->rows[part]->len; i++) {
        int row = g_array_index(split->rows[part], int, i);
        int *parts = &parts_of[options->group ? row / 4 : row];
        g_assert_cmpint(*parts |= 1 << part, ==, 1 << part);
        n_validated += part == CAS_VALIDATION && validated[row]++ == 0;
      }
    g_assert_true(!by_time || last_row(split->rows[CAS_TRAIN]) <
                                  g_array_index(split->rows[CAS_VALIDATION], int, 0));
  }
  if (!by_time && folds != 0)
    g_assert_cmpint(n_validated, ==, N_ROWS - of_train->rows[CAS_TEST]->len);
  else if (!by_time)
    g_assert_cmpint(n_validated, >, of_train->rows[CAS_VALIDATION]->len);
}

static void test_no_trial_touches_the_test_rows(void) {
  write_table("table.csv", 0, 120, TRUE, G_MAXINT);
  for (int folds = 0; folds <= 3; folds += 3) {
    assert_test_rows_apart(&(CasTaskOptions){.split_by = CAS_SPLIT_RANDOM}, folds);
    assert_test_rows_apart(&(CasTaskOptions){.split_by = CAS_SPLIT_TIME}, folds);
    assert_test_rows_apart(&(CasTaskOptions){.split_by = CAS_SPLIT_RANDOM, .group = "person"},
                           folds);
  }
  assert_test_rows_apart(&(CasTaskOptions){.split_by = CAS_SPLIT_RANDOM, .group = "person"},
                         CAS_LEAVE_ONE_GROUP_OUT);
}

static void assert_same_standings(const CasStudy *a, const CasStudy *b) {
  g_autoptr(GArray) first = cas_sweep_standings(a, 0);
  g_autoptr(GArray) second = cas_sweep_standings(b, 0);
  g_assert_cmpint(cas_sweep_winner(a, 0), ==, g_array_index(first, CasStanding, 0).entrant);
  g_assert_cmpint(cas_sweep_winner(a, 0), ==, cas_sweep_winner(b, 0));
  for (guint i = 0; i < first->len; i++) {
    const CasStanding *x = &g_array_index(first, CasStanding, i);
    const CasStanding *y = &g_array_index(second, CasStanding, i);
    g_assert_cmpint(x->entrant, ==, y->entrant);
    g_assert_cmpint(x->n_runs, ==, y->n_runs);
    g_assert_cmpfloat(x->loss.mean, ==, y->loss.mean);
  }
}

static void test_flipping_the_test_targets_changes_no_choice(void) {
  static const char *const ways[] = {
      "early.csv --test late.csv --split-by random --runs 2",
      "early.csv --test late.csv --split-by random --folds 3 --halving",
      "all.csv --split-by time --split 60,20,20 --folds 2"};
  for (guint i = 0; i < 2 * G_N_ELEMENTS(ways); i++) {
    g_autofree char *arguments = g_strconcat(GRID "--ignore person,day ", ways[i / 2], NULL);
    g_autoptr(GPtrArray) studies = g_ptr_array_new_with_free_func((GDestroyNotify)cas_study_unref);
    for (int flips = 0; flips < 2; flips++) {
      write_table("early.csv", 0, 120, i % 2 == 0, G_MAXINT);
      write_table("late.csv", 120, 150, i % 2 == 0, flips ? 120 : G_MAXINT);
      write_table("all.csv", 0, 150, i % 2 == 0, flips ? 120 : G_MAXINT);
      g_autofree char *name = g_strdup_printf("study-%u-%d", i, flips);
      g_ptr_array_add(studies, run_study(arguments, name));
    }
    assert_same_standings(studies->pdata[0], studies->pdata[1]);
    int winner = cas_sweep_winner(studies->pdata[0], 0);
    g_assert_cmpfloat(cas_study_summary(studies->pdata[0], 0, winner, CAS_METRIC_ERROR).mean, !=,
                      cas_study_summary(studies->pdata[1], 0, winner, CAS_METRIC_ERROR).mean);
  }
}

static double number_of(JsonNode *json, int result, const char *member) {
  g_autofree char *path = g_strdup_printf("$.results[%d].%s", result, member);
  return cas_json_number_at(json, path);
}

static char *text_of(JsonNode *json, int result, const char *member) {
  g_autofree char *path = g_strdup_printf("$.results[%d].%s", result, member);
  return cas_json_at(json, path);
}

static void test_only_the_winner_shows_its_test_figures(void) {
  g_autoptr(JsonNode) json = cas_command_json("compare sample:iris sample:wine " GRID
                                              "--runs 1 --seed 7 --split=50,25,25 --threads 2");
  cas_assert_json(json, "$.results[5].settings", "{\"hidden\":\"4,2\",\"ridge\":\"5\"}");
  for (int first = 0; first < 12; first += 6) {
    int best = first;
    for (int i = first; i < first + 6; i++)
      if (number_of(json, i, "validation_loss.mean") <
          number_of(json, best, "validation_loss.mean"))
        best = i;
    for (int i = first; i < first + 6; i++) {
      g_autofree char *chosen = text_of(json, i, "chosen");
      g_autofree char *error = text_of(json, i, "test_error_percent.mean");
      g_autofree char *f1 = text_of(json, i, "f1_percent.mean");
      g_assert_cmpstr(chosen, ==, i == best ? "true" : "false");
      g_assert_cmpint(g_str_equal(error, "null"), ==, i != best);
      g_assert_cmpint(g_str_equal(f1, "null"), ==, i != best);
    }
    g_autofree char *command = text_of(json, best, "train_command");
    g_autofree char *arguments =
        g_strconcat(strstr(g_strdelimit(command, "\"", ' '), "train"), "--json", NULL);
    g_autoptr(JsonNode) run = cas_command_json(arguments);
    g_assert_cmpfloat(cas_json_number_at(run, "$.test.error_percent"), ==,
                      number_of(json, best, "test_error_percent.mean"));
    g_assert_cmpfloat(cas_json_number_at(run, "$.connections"), ==,
                      number_of(json, best, "connections.mean"));
  }
}

static void test_each_data_set_has_its_own_options(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:iris", NULL);
  g_autoptr(CasStudyPlan) plan = plan_sweep("mlp:epochs=5", "hidden=3x2", 1, 0);
  g_assert_nonnull(cas_study_plan_add_data(plan, "a.csv", problem, NULL));
  g_assert_nonnull(cas_study_plan_add_data(plan, "b c.csv", problem, NULL));
  plan->command = g_strdup("cli compare a.csv --test 'b c.csv' --halving --missing -9 -o x && "
                           "cli compare 'b c.csv' --target=z --runs 2");
  g_autofree char *first = cas_sweep_train_command(plan, 0, 0);
  g_autofree char *second = cas_sweep_train_command(plan, 1, 0);
  g_assert_cmpstr(first, ==,
                  "cascade-lab-cli train a.csv --test 'b c.csv' --missing -9 --algorithm mlp "
                  "--set epochs=5 --set hidden=3,2 --seed 3 --device cpu");
  cas_assert_contains(second, "train 'b c.csv' --target=z --algorithm");
}

static void test_shards_make_the_same_sweep(void) {
  g_autoptr(CasStudy) whole = run_study("sample:iris " GRID "--runs 2", "whole");
  g_autoptr(CasStudy) half = run_study("sample:iris " GRID "--runs 2 --shard 1/2", "shards");
  g_assert_cmpint(cas_sweep_winner(half, 0), ==, -1);
  for (int e = 0; e < 6; e++)
    g_assert_cmpint(cas_study_summary(half, 0, e, CAS_METRIC_ERROR).count, ==, 0);
  g_autoptr(CasStudy) merged = run_study("sample:iris " GRID "--runs 2 --shard 2/2", "shards");
  assert_same_standings(whole, merged);
  /* This is what keeps a large sweep's memory flat. */
  for (int e = 0; e < 6; e++)
    g_assert_cmpint(cas_study_trial(merged, (CasJob){0, e, 1})->result != NULL, ==,
                    e == cas_sweep_winner(merged, 0));
}

static double brier_score(const CasStudy *study, const CasProblem *problem, int entrant) {
  g_autoptr(CasRun) run = cas_study_read_run(study->folder, (CasJob){0, entrant, 0}, NULL);
  g_autoptr(CasSplit) split = cas_split_new(problem, 1);
  g_autoptr(CasEncoding) encoding = NULL;
  g_autoptr(CasDataset) data = cas_encode(problem, split, CAS_SCALING_STANDARD, &encoding, NULL);
  const CasRows *rows = &data->parts[CAS_VALIDATION];
  g_autofree float *outputs = cas_predict_rows(cas_test_network(run), rows);
  double total = 0;
  for (int i = 0; i < 3 * rows->n_rows; i++)
    total += pow((double)outputs[i] - (rows->labels[i / 3] == i % 3), 2);
  return total / rows->n_rows;
}

static void test_one_loss_for_all(void) {
  g_autoptr(CasProblem) iris = cas_test_problem("sample:iris", NULL);
  g_autoptr(CasStudy) classes = run_study(
      "sample:iris --algorithms linear --sweep outputs=softmax,sigmoid,linear --runs 1", "classes");
  for (int e = 0; e < 3; e++)
    g_assert_cmpfloat_with_epsilon(cas_sweep_loss(classes, 0, e).mean,
                                   brier_score(classes, iris, e), 1e-5);

  write_table("table.csv", 0, 100, FALSE, G_MAXINT);
  g_autoptr(CasStudy) numbers = run_study(
      "table.csv --ignore person,day --algorithms linear --sweep scaling=standard,none --runs 1",
      "numbers");
  double scaled = cas_sweep_loss(numbers, 0, 0).mean;
  g_assert_cmpfloat(scaled, >, 1000);
  g_assert_cmpfloat_with_epsilon(cas_sweep_loss(numbers, 0, 1).mean / scaled, 1, 0.2);
}

/* With shuffled classes there is nothing to learn, so any gain would come from the rows' own
 * labels.
 */
static void test_learning_from_validation_rows_gains_nothing(void) {
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  g_autoptr(GString) text = g_string_new("a,b,c,d,e,f,g,h,y\n");
  for (int cell = 0; cell < 9 * 60; cell++)
    g_string_append_printf(text, cell % 9 < 8 ? "%d," : "k%d\n",
                           cell % 9 < 8 ? (int)(999 * cas_random_unit(&random)) : cell / 9 % 2);
  g_free(cas_test_write("noise.csv", text->str));
  g_autoptr(CasStudy) study = run_study(
      "noise.csv --runs 1 --algorithms epnet:generations=1:population=2:initial-epochs=5:epochs=5,"
      "auto:max-hidden=2 --sweep final-epochs=0,300",
      "study");
  g_assert_cmpfloat(cas_sweep_loss(study, 0, 1).mean, ==, cas_sweep_loss(study, 0, 0).mean);
  g_assert_cmpfloat_with_epsilon(cas_sweep_loss(study, 0, 2).mean, 0.25, 0.06);
}

#define HALVED                                                                                     \
  "sample:iris --algorithms mlp --sweep hidden=1..5 --sweep epochs=5,20,200 --runs 6 --halving"

static void test_halving(void) {
  g_autoptr(CasStudy) study = run_study(HALVED, "study");
  g_assert_cmpint(study->n_jobs, ==, 15 + 8 + 4 * 2 + 2 * 2);
  g_assert_cmpint(study->n_done, ==, study->n_jobs);
  g_assert_cmpint(cas_study_count_results(study->folder), ==, study->n_jobs);
  g_autoptr(GArray) standings = cas_sweep_standings(study, 0);
  const CasStanding *places = (const CasStanding *)standings->data;
  for (int i = 0; i < 15; i++) {
    g_assert_cmpint(places[i].n_runs, ==, i < 2 ? 6 : i < 4 ? 4 : i < 8 ? 2 : 1);
    g_assert_cmpint(places[i].is_dropped, ==, i >= 2);
    g_assert_cmpint(places[i].is_chosen, ==, i == 0);
    double at_first = cas_study_trial(study, (CasJob){0, places[i].entrant, 0})->validation_loss;
    g_assert_true(i >= 8 || at_first <= places[8].loss.mean);
  }
}

/* A file that is written again is another file. */
static GHashTable *identify_runs(const CasStudy *study) {
  GHashTable *inodes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GArray) jobs = cas_plan_jobs(study->plan);
  for (const CasJob *job = (CasJob *)jobs->data; job < (CasJob *)jobs->data + jobs->len; job++) {
    g_autofree char *path = g_strdup_printf("%s/runs/d1-a%d-t%d.cascade", study->folder,
                                            job->entrant + 1, job->trial + 1);
    GStatBuf status;
    if (g_stat(path, &status) == 0)
      g_hash_table_add(inodes, g_strdup_printf("%s %lu %ld", path, (gulong)status.st_ino,
                                               (long)status.st_mtim.tv_nsec));
  }
  return inodes;
}

static void test_resuming_after_a_kill(void) {
  g_autoptr(CasStudy) whole = run_study(HALVED, "whole");
  g_autofree char *folder = cas_test_path("killed");
  g_assert_true(cas_study_folder_prepare(folder, whole->plan, NULL));
  /* Reading a pipe holds the sweep up in its third round, however late the kill comes. */
  g_autofree char *pipe =
      g_strdup_printf("%s/runs/d1-a%d-t4.cascade", folder, cas_sweep_winner(whole, 0) + 1);
  g_assert_cmpint(mkfifo(pipe, 0600), ==, 0);
  g_autoptr(GSubprocess) process =
      cas_command_start("compare " HALVED " --threads 2 -o killed", NULL);
  while (cas_study_count_results(folder) < 26) {
    g_assert_nonnull(g_subprocess_get_identifier(process));
    g_usleep(200);
  }
  g_subprocess_force_exit(process);
  g_assert_true(g_subprocess_wait(process, NULL, NULL));
  g_assert_cmpint(g_remove(pipe), ==, 0);
  g_autoptr(CasStudy) killed = open_study("killed");
  g_assert_cmpint(killed->n_done, >=, 25);
  g_assert_cmpint(killed->n_done, <=, 30);
  g_assert_cmpint(cas_sweep_winner(killed, 0), ==, -1);
  g_autoptr(GHashTable) before = identify_runs(killed);

  g_autoptr(CasStudy) resumed = run_study(HALVED, "killed");
  assert_same_standings(resumed, whole);
  g_autoptr(GHashTable) after = identify_runs(resumed);
  g_assert_cmpint(g_hash_table_size(after), ==, whole->n_jobs);
  g_autoptr(GList) kept = g_hash_table_get_keys(before);
  for (const GList *file = kept; file; file = file->next)
    g_assert_true(g_hash_table_contains(after, file->data));
}

static void test_a_setting_that_fails_does_not_win(void) {
  g_autoptr(GString) rows = g_string_new("x,y\n");
  for (int row = 0; row < 50; row++)
    g_string_append_printf(rows, "%de28,%d.5\n", row * 37 % 50, row * 37 % 50);
  g_free(cas_test_write("huge.csv", rows->str));
  g_autoptr(CasStudy) study = run_study(
      "huge.csv --algorithms linear --sweep scaling=none,plain,standard --runs 3 --halving",
      "study");
  g_assert_cmpint(cas_study_failures(study, 0, 0), ==, 1);
  g_assert_cmpint(cas_sweep_winner(study, 0), >, 0);
  g_assert_cmpint(study->n_done, ==, study->n_jobs);
}

static void test_learning_curves_have_only_their_rows(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:iris", NULL);
  g_autoptr(CasStudyPlan) plan = plan_sweep("linear", "rows=3,12,50%,100%", 1, 0);
  g_assert_nonnull(cas_study_plan_add_data(plan, "sample:iris", problem, NULL));
  g_autoptr(CasSplit) all = cas_plan_split(plan, 0, 0);
  const int sizes[] = {3, 12, 45, 90};
  int uses[150] = {0};
  for (int e = 0; e < 4; e++) {
    g_autoptr(CasSplit) split = cas_plan_job_split(plan, (CasJob){0, e, 0});
    g_assert_cmpint(split->rows[CAS_VALIDATION]->len, ==, sizes[e] / 3);
    g_assert_true(same_rows(split->rows[CAS_TEST], all->rows[CAS_TEST]));
    int counts[3] = {0};
    int n_new = 0;
    for (guint i = 0; i < split->rows[CAS_TRAIN]->len; i++) {
      int row = g_array_index(split->rows[CAS_TRAIN], int, i);
      counts[cas_problem_class(problem, row)]++;
      n_new += uses[row]++ == 0;
    }
    g_assert_cmpint(n_new, ==, sizes[e] - (e > 0 ? sizes[e - 1] : 0));
    for (int class = 0; class < 3; class ++)
      g_assert_cmpint(counts[class], ==, sizes[e] / 3);
  }

  g_autoptr(CasStudy) study = run_study(
      "sample:iris --algorithms linear --sweep rows=3,12 --seed 3 --runs 1 --set scaling=plain",
      "study");
  g_assert_cmpint(cas_sweep_winner(study, 0), ==, -1);
  g_assert_cmpint(cas_study_summary(study, 0, 0, CAS_METRIC_ERROR).count, ==, 1);
  g_autoptr(CasSplit) twelve = cas_plan_job_split(plan, (CasJob){0, 1, 0});
  double mean = 0;
  for (int i = 0; i < 12; i++)
    mean += cas_column_value(cas_table_column(problem->table, 0),
                             g_array_index(twelve->rows[CAS_TRAIN], int, i)) /
            12;
  const CasSetup *setup = cas_study_trial(study, (CasJob){0, 1, 0})->result->setup;
  g_assert_cmpfloat_with_epsilon(cas_feature_decode(cas_encoding_input(setup->encoding, 0), 0),
                                 mean, 1e-5);
}

static void test_later_periods_get_no_more_rows(void) {
  write_table("table.csv", 0, 120, FALSE, G_MAXINT);
  g_autofree char *path = cas_test_path("table.csv");
  g_autoptr(CasProblem) problem =
      cas_test_problem(path, &(CasTaskOptions){.split_by = CAS_SPLIT_TIME});
  g_autoptr(CasStudyPlan) plan = plan_sweep("linear", "rows=100%", 1, 2);
  g_assert_nonnull(cas_study_plan_add_data(plan, path, problem, NULL));
  g_autoptr(CasSplit) all = cas_plan_split(plan, 0, 1);
  g_autoptr(CasSplit) split = cas_plan_job_split(plan, (CasJob){0, 0, 1});
  int n_rows = cas_plan_training_rows(plan, 0, 0);
  g_assert_cmpint(split->rows[CAS_TRAIN]->len, ==, n_rows);
  g_assert_cmpint(g_array_index(split->rows[CAS_TRAIN], int, 0), ==,
                  last_row(all->rows[CAS_TRAIN]) - n_rows + 1);
}

static void test_each_number_of_rows_has_its_winner(void) {
  g_autoptr(CasStudy) study = run_study("sample:iris --algorithms linear --sweep rows=100%,15 "
                                        "--sweep ridge=0,1,99 --runs 2 --halving",
                                        "study");
  g_assert_cmpint(study->n_done, ==, 10);
  g_assert_cmpint(study->winners->len, ==, 2);
  g_assert_cmpint(cas_plan_training_rows(study->plan, 0, cas_sweep_winner(study, 0)), ==, 90);
}

static void test_the_size_is_told_first(void) {
  g_autoptr(JsonNode) json = cas_command_json("compare " HALVED " --dry-run --json -o study");
  cas_assert_json(json, "$.runs", "35");
  g_autofree char *folder = cas_test_path("study");
  g_assert_false(g_file_test(folder, G_FILE_TEST_EXISTS));
  g_auto(CasCommandResult) result = cas_command_run("compare sample:iris " GRID "--runs 1");
  cas_assert_contains(result.err, "6 runs, ");
  g_autofree char *text = cas_estimate_describe(&(CasEstimate){120, .seconds = 170});
  g_assert_cmpstr(text, ==, "120 runs, about 3 min");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/sweeps/values", test_values_and_ranges);
  g_test_add_func("/sweeps/axes", test_an_axis_applies_where_its_setting_exists);
  g_test_add_func("/sweeps/refusals", test_the_impossible_is_refused_before_any_run);
  g_test_add_func("/sweeps/test-rows", test_no_trial_touches_the_test_rows);
  g_test_add_func("/sweeps/flipped-targets", test_flipping_the_test_targets_changes_no_choice);
  g_test_add_func("/sweeps/winner", test_only_the_winner_shows_its_test_figures);
  g_test_add_func("/sweeps/train-command", test_each_data_set_has_its_own_options);
  g_test_add_func("/sweeps/shards", test_shards_make_the_same_sweep);
  g_test_add_func("/sweeps/one-loss", test_one_loss_for_all);
  g_test_add_func("/sweeps/honest-loss", test_learning_from_validation_rows_gains_nothing);
  g_test_add_func("/sweeps/halving", test_halving);
  g_test_add_func("/sweeps/resuming", test_resuming_after_a_kill);
  g_test_add_func("/sweeps/failures", test_a_setting_that_fails_does_not_win);
  g_test_add_func("/sweeps/learning-curves", test_learning_curves_have_only_their_rows);
  g_test_add_func("/sweeps/rows-by-time", test_later_periods_get_no_more_rows);
  g_test_add_func("/sweeps/rows-and-settings", test_each_number_of_rows_has_its_winner);
  g_test_add_func("/sweeps/estimate", test_the_size_is_told_first);
  return g_test_run();
}
