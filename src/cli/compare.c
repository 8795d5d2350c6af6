#include "cli/data-arguments.h"
#include "cli/studies.h"

#define USUAL_RUNS 10

typedef struct {
  char **sources;
  char *algorithms;
  char *preset;
  char **assignments;
  char *seed;
  char *folds;
} Arguments;

static void clear_arguments(Arguments *arguments) {
  g_strfreev(arguments->sources);
  g_free(arguments->algorithms);
  g_free(arguments->preset);
  g_strfreev(arguments->assignments);
  g_free(arguments->seed);
  g_free(arguments->folds);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, clear_arguments)

static GOptionContext *new_context(Arguments *arguments) {
  const GOptionEntry entries[] = {
      {"algorithms", 0, 0, G_OPTION_ARG_STRING, &arguments->algorithms,
       N_("The first is what the others are tested against; ID:KEY=VALUE varies one"), "ID,ID"},
      {"folds", 0, 0, G_OPTION_ARG_STRING, &arguments->folds,
       N_("Cross-validate with each seed: K folds, or one for each group"), "K|groups"},
      {"preset", 0, 0, G_OPTION_ARG_STRING, &arguments->preset,
       N_("For every algorithm that has it"), N_("NAME")},
      {"set", 0, 0, G_OPTION_ARG_STRING_ARRAY, &arguments->assignments,
       N_("For every algorithm that has the setting; repeatable"), N_("KEY=VALUE")},
      {"seed", 0, 0, G_OPTION_ARG_STRING, &arguments->seed, N_("The first seed (default: 1)"), "N"},
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->sources, NULL, NULL},
      G_OPTION_ENTRY_NULL,
  };
  return cas_cli_context(_("DATA…"),
                         _("Compare algorithms on the same splits. There are 10 seeds by default, "
                           "or one with --folds."),
                         entries);
}

/* The shard and the thread count change no result, so the command that repeats it has neither. */
static char *repeating_command(int argc, char **argv) {
  GString *command = g_string_new("cascade-lab-cli");
  for (int i = 0; i < argc; i++) {
    g_autofree char *word = g_filename_display_name(argv[i]);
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
  return check_shared_options(arguments, plan, error);
}

static CasStudyPlan *new_plan(const Arguments *arguments, const CasStudyArguments *study,
                              GError **error) {
  guint64 seed = 1;
  guint64 folds = 0;
  gboolean by_group = g_strcmp0(arguments->folds, "groups") == 0;
  if (!arguments->sources || !arguments->algorithms || !*arguments->algorithms)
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
  else
    return cas_study_plan_new(study->runs, seed, by_group ? CAS_LEAVE_ONE_GROUP_OUT : (int)folds,
                              study->device);
  return NULL;
}

gboolean cas_command_compare(int argc, char **argv, GError **error) {
  g_auto(Arguments) arguments = {0};
  g_auto(CasStudyArguments) study_arguments = {.runs = G_MININT};
  g_auto(CasDataArguments) data_arguments = {0};
  g_autoptr(GOptionContext) context = new_context(&arguments);
  cas_study_arguments_add(&study_arguments, context);
  cas_data_arguments_add(&data_arguments, context);
  g_autofree char *command = repeating_command(argc, argv);
  if (!cas_cli_parse(context, argc, argv, NULL, error))
    return FALSE;
  if (study_arguments.runs == G_MININT)
    study_arguments.runs = arguments.folds ? 1 : USUAL_RUNS;
  g_autoptr(CasStudyPlan) plan = cas_study_arguments_check(&study_arguments, error)
                                     ? new_plan(&arguments, &study_arguments, error)
                                     : NULL;
  if (!plan || !add_entrants(&arguments, plan, error))
    return FALSE;
  plan->command = g_steal_pointer(&command);
  for (char **source = arguments.sources; *source; source++) {
    g_autoptr(CasProblem) problem = cas_data_arguments_load(&data_arguments, *source, error);
    if (!problem || !cas_study_plan_add_data(plan, *source, problem, error))
      return FALSE;
  }
  g_autoptr(CasStudy) study = cas_cli_run_study(plan, &study_arguments, error);
  return study != NULL;
}
