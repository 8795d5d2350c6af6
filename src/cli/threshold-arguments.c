#include "cli/threshold-arguments.h"

const CasOption cas_threshold_options[] = {
    {"threshold", 0, G_OPTION_ARG_STRING, offsetof(CasThresholdArguments, goal),
     N_("For two classes: f1, balanced, recall=PERCENT or precision=PERCENT, chosen on validation "
        "rows; a probability; or none"),
     N_("GOAL")},
    {"positive", 0, G_OPTION_ARG_FILENAME, offsetof(CasThresholdArguments, positive),
     N_("The class that the threshold looks for (default: the rarer)"), N_("CLASS")},
    {0},
};

gboolean cas_threshold_arguments_check(const CasThresholdArguments *arguments,
                                       const CasProblem *problem, guint64 seed, GError **error) {
  if (!arguments->goal)
    return !arguments->positive ||
           cas_fail(error, CAS_ERROR_USAGE, _("--positive goes with --threshold."));
  CasThreshold wish = {0};
  if (!cas_threshold_parse(arguments->goal, &wish, error))
    return FALSE;
  g_autoptr(CasSplit) split = problem ? cas_split_new(problem, seed) : NULL;
  return !split || cas_threshold_check(&wish, problem->classes, arguments->positive,
                                       (int)split->rows[CAS_VALIDATION]->len, error);
}

CasRun *cas_threshold_arguments_apply(const CasThresholdArguments *arguments, CasRun *run,
                                      GError **error) {
  if (!arguments->goal)
    return cas_run_ref(run);
  CasThreshold wish = {.positive = cas_run_positive_class(run)};
  return cas_threshold_parse(arguments->goal, &wish, error) &&
                 cas_threshold_check(&wish, run->setup->encoding->classes, arguments->positive,
                                     run->setup->n_rows[CAS_VALIDATION], error)
             ? cas_run_with_threshold(run, wish, error)
             : NULL;
}

void cas_cli_print_threshold(const CasRun *run) {
  g_autofree char *threshold = cas_run_describe_threshold(run);
  if (!threshold)
    return;
  g_print("%s\n", threshold);
  for (CasPart part = CAS_VALIDATION; part < CAS_N_PARTS; part++) {
    g_autofree char *rates = cas_run_describe_rates(run, part, cas_run_positive_class(run));
    if (rates)
      g_print("%s\n", rates);
  }
}
