#include "cli/data-arguments.h"
#include "cli/studies.h"
#include "study/estimate.h"
#include "study/folder.h"
#include "study/sweep.h"

#define USUAL_RUNS 10
#define NOT_GIVEN G_MININT

typedef struct {
  char *algorithms;
  char *preset;
  char **assignments;
  char *seed;
  char *folds;
  char **sweeps;
  gboolean halves;
  gboolean is_race;
  gboolean is_dry;
  CasStudyArguments study;
  CasDataArguments data;
} Arguments;

static const CasOption options[] = {
    {"algorithms", 0, G_OPTION_ARG_STRING, offsetof(Arguments, algorithms),
     N_("The first is what the others are tested against; ID:KEY=VALUE varies one"), "ID,ID"},
    {"folds", 0, G_OPTION_ARG_STRING, offsetof(Arguments, folds),
     N_("Cross-validate with each seed: K folds, or one for each group"), "K|groups"},
    {"preset", 0, G_OPTION_ARG_STRING, offsetof(Arguments, preset),
     N_("For every algorithm that has it"), N_("NAME")},
    {"set", 0, G_OPTION_ARG_STRING_ARRAY, offsetof(Arguments, assignments),
     N_("For every algorithm that has the setting; repeatable"), N_("KEY=VALUE")},
    {"sweep", 0, G_OPTION_ARG_STRING_ARRAY, offsetof(Arguments, sweeps),
     N_("Try each value, or a range such as 2..8, 0..1+0.25 or 0.001..1x10, and choose on "
        "validation rows; the key “rows” gives a learning curve; repeatable"),
     N_("KEY=V1,V2")},
    {"halving", 0, G_OPTION_ARG_NONE, offsetof(Arguments, halves),
     N_("Drop the worse half of a sweep each time that its runs have doubled"), NULL},
    {"race", 0, G_OPTION_ARG_NONE, offsetof(Arguments, is_race),
     N_("Train 2 to 4 algorithms side by side on one split, and keep their whole replays"), NULL},
    {"dry-run", 0, G_OPTION_ARG_NONE, offsetof(Arguments, is_dry),
     N_("Only check the study, and tell its number of runs and about how long it takes"), NULL},
    {"seed", 0, G_OPTION_ARG_STRING, offsetof(Arguments, seed), N_("The first seed (default: 1)"),
     "N"},
    {0},
};

/* The shard and the thread count change no result, so the command that repeats it has neither. */
static char *repeating_command(char **words) {
  GString *command = g_string_new("cascade-lab-cli");
  for (guint i = 0; i < g_strv_length(words); i++) {
    g_autofree char *word = g_filename_display_name(words[i]);
    if (g_str_has_prefix(word, "--shard") || g_str_has_prefix(word, "--threads"))
      i += strchr(word, '=') == NULL;
    else
      cas_command_append(command, word);
  }
  return g_string_free(command, FALSE);
}

static gboolean check_shared_options(const Arguments *arguments, const CasStudyPlan *plan,
                                     GError **error) {
  gboolean preset_used = !arguments->preset;
  for (int e = 0; e < (int)plan->entrants->len; e++)
    preset_used |=
        cas_algorithm_preset(cas_plan_entrant(plan, e)->algorithm, arguments->preset) != NULL;
  if (!preset_used)
    return cas_fail(error, CAS_ERROR_USAGE, _("None of the algorithms has the preset “%s”."),
                    arguments->preset);
  for (char **assignment = arguments->assignments; assignment && *assignment; assignment++) {
    gboolean used = FALSE;
    for (int e = 0; e < (int)plan->entrants->len; e++)
      used |=
          g_strv_contains((const char *const *)cas_plan_entrant(plan, e)->assignments, *assignment);
    if (!used)
      return cas_fail(error, CAS_ERROR_USAGE, _("None of the algorithms has the setting in “%s”."),
                      *assignment);
  }
  return TRUE;
}

static gboolean add_entrants(const Arguments *arguments, CasStudyPlan *plan, GError **error) {
  /* A comma before a digit belongs to a value, as in mlp:hidden=32,16. */
  g_auto(GStrv) ids = g_regex_split_simple("\\s*,\\s*(?!\\d)", arguments->algorithms, 0, 0);
  for (char **id = ids; *id; id++)
    if (!cas_study_plan_add_entrant(plan, *id, arguments->preset,
                                    (const char *const *)arguments->assignments, error))
      return FALSE;
  return check_shared_options(arguments, plan, error) &&
         cas_study_plan_sweep(plan, (const char *const *)arguments->sweeps, arguments->halves,
                              error);
}

static CasStudyPlan *new_plan(const Arguments *arguments, char **sources, GError **error) {
  const CasStudyArguments *study = &arguments->study;
  guint64 seed = 1;
  guint64 folds = 0;
  gboolean by_group = g_strcmp0(arguments->folds, "groups") == 0;
  if (!*sources || !arguments->algorithms || !*arguments->algorithms)
    cas_error_set(error, CAS_ERROR_USAGE,
                  _("Name the data, and the algorithms with --algorithms."));
  else if (arguments->seed &&
           !g_ascii_string_to_unsigned(arguments->seed, 10, 0, G_MAXINT64 - CAS_MAX_STUDY_RUNS,
                                       &seed, NULL))
    cas_error_set(error, CAS_ERROR_USAGE, _("--seed must be a whole number from 0, not “%s”."),
                  arguments->seed);
  else if (arguments->folds && !by_group &&
           !g_ascii_string_to_unsigned(arguments->folds, 10, 2, CAS_MAX_STUDY_RUNS, &folds, NULL))
    cas_error_set(error, CAS_ERROR_USAGE, _("--folds must be a number from 2, or “groups”."));
  else if (arguments->data.horizon)
    cas_error_set(error, CAS_ERROR_USAGE,
                  _("A study cannot compare forecasts. Train each algorithm with --forecast: all "
                    "are tested from the same origins."));
  else if (study->shard && (arguments->halves || arguments->is_race))
    cas_error_set(error, CAS_ERROR_USAGE,
                  _("--shard cannot go with --halving or --race, whose runs wait for each other."));
  else
    return cas_study_plan_new(study->runs, seed, by_group ? CAS_LEAVE_ONE_GROUP_OUT : (int)folds,
                              study->device);
  return NULL;
}

static void print_estimate(const CasStudyPlan *plan, const Arguments *arguments) {
  CasEstimate estimate = cas_study_estimate(plan, arguments->study.threads, NULL);
  g_autofree char *text = cas_estimate_describe(&estimate);
  if (!arguments->is_dry || !arguments->study.as_json) {
    (arguments->is_dry ? g_print : g_printerr)("%s\n", text);
    return;
  }
  g_autoptr(JsonBuilder) json = json_builder_new();
  cas_json_begin_object(json, NULL);
  cas_json_add_int(json, "runs", estimate.n_runs);
  cas_json_add_real(json, "seconds", estimate.is_least ? NAN : estimate.seconds);
  cas_cli_print_json(json);
}

static gboolean is_starting_sweep(const CasStudyPlan *plan, const CasStudyArguments *study) {
  return plan->axes->len > 0 && !study->shard &&
         !(study->output && cas_is_study_folder(study->output));
}

static gboolean run(const CasCall *call, GError **error) {
  Arguments *arguments = call->arguments;
  if (arguments->study.runs == NOT_GIVEN)
    arguments->study.runs = arguments->folds || arguments->is_race ? 1 : USUAL_RUNS;
  if (!cas_study_arguments_check(&arguments->study, error))
    return FALSE;
  g_autoptr(CasStudyPlan) plan = new_plan(arguments, call->operands, error);
  if (!plan || !add_entrants(arguments, plan, error))
    return FALSE;
  plan->is_race = arguments->is_race;
  plan->command = repeating_command(call->words);
  for (int e = 0; e < (int)plan->entrants->len; e++)
    cas_data_arguments_suit(&arguments->data, cas_plan_entrant(plan, e)->algorithm,
                            cas_plan_entrant(plan, e)->preset);
  arguments->data.device = arguments->study.device;
  arguments->data.threads = arguments->study.threads;
  for (char **source = call->operands; *source; source++) {
    g_autoptr(CasProblem) problem = cas_data_arguments_load(&arguments->data, *source, error);
    if (!problem || !cas_study_plan_add_data(plan, *source, problem, error))
      return FALSE;
  }
  if (arguments->is_dry || is_starting_sweep(plan, &arguments->study))
    print_estimate(plan, arguments);
  if (arguments->is_dry)
    return TRUE;
  g_autoptr(CasStudy) study = cas_cli_run_study(plan, &arguments->study, error);
  return study != NULL;
}

const CasCommand cas_command_compare = {
    .name = "compare",
    .brief = N_("Compare algorithms or settings over many seeds or folds"),
    .usage = N_("DATA…"),
    .summary = N_("Compare algorithms on the same splits. There are 10 seeds by default, or one "
                  "with --folds."),
    .operands = CAS_ANY_OPERANDS,
    .size = sizeof(Arguments),
    .defaults = &(const Arguments){.study.runs = NOT_GIVEN},
    .options = {{options, 0},
                {cas_study_options, offsetof(Arguments, study)},
                {cas_task_options, offsetof(Arguments, data)},
                {cas_reading_options, offsetof(Arguments, data)}},
    .run = run,
};
