/* How a run stands, in the user's words. */
#include "algorithms/prune.h"
#include "core/error.h"
#include "network/members.h"
#include "network/size-text.h"
#include "run/run.h"

const char *cas_row_use_label(CasRowUse use) {
  static const char *const labels[] = {N_("Training"), N_("Validation (chose the model)"),
                                       N_("Cross-validation (chose the model)"),
                                       N_("Validation (chose, then trained it)"), N_("Test")};
  return _(labels[use]);
}

const char *cas_row_use_describe(CasRowUse use) {
  static const char *const phrases[] = {
      N_("training rows"), N_("validation rows that chose the model"),
      N_("cross-validated rows that chose the model"),
      N_("validation rows that chose and trained the model"), N_("test rows")};
  return _(phrases[use]);
}

const char *cas_outcome_describe(CasOutcome outcome) {
  static const char *const sentences[] = {
      [CAS_OUTCOME_RUNNING] = N_("Training is under way."),
      [CAS_OUTCOME_SOLVED] = N_("Solved: every training row is right."),
      [CAS_OUTCOME_NO_GAIN] = N_("Further training brought no gain."),
      [CAS_OUTCOME_SIZE_LIMIT] = N_("The limit on hidden units was reached."),
      [CAS_OUTCOME_EPOCH_LIMIT] = N_("The limit on epochs was reached."),
      [CAS_OUTCOME_GENERATION_LIMIT] = N_("The limit on generations was reached."),
      [CAS_OUTCOME_LINEAR] = N_("A linear model is enough: hidden units brought no clear gain."),
      [CAS_OUTCOME_TIME_LIMIT] = N_("The time budget is spent; the best network so far is kept."),
      [CAS_OUTCOME_CHOSEN] = N_("This network was chosen from a population."),
      [CAS_OUTCOME_STOPPED] = N_("Stopped; the best network so far is kept."),
      [CAS_OUTCOME_DIVERGED] =
          N_("Training diverged, even with smaller steps; the last good network is kept."),
      [CAS_OUTCOME_NOTHING_LEARNT] = N_("As far as the data can tell, nothing was learnt: always "
                                        "giving the same answer does about as well."),
      [CAS_OUTCOME_FAILED] = N_("The device failed; the best network so far is kept."),
  };
  return _(sentences[outcome]);
}

static char *describe_activity(const CasRun *run, const CasEvent *event) {
  switch (event->kind) {
  case CAS_EVENT_SEARCHING:
    return g_strdup(_("training candidates"));
  case CAS_EVENT_UNIT_ADDED:
    return g_strdup(_("added"));
  case CAS_EVENT_SIZE_TRAINED:
    return g_strdup(_("trained"));
  default:
    if (event->stage > 0)
      return g_strdup_printf(_("training, stage %d"), event->stage);
    return g_strdup(run->setup->algorithm->has_candidates ? _("training outputs") : _("training"));
  }
}

char *cas_run_describe_frame(const CasRun *run, const CasFrame *frame) {
  const CasEvent *event = &frame->event;
  int units = cas_network_hidden_units(event->network);
  if (event->kind == CAS_EVENT_FINISHED && cas_network_kind(event->network) == CAS_KIND_COMMITTEE)
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "Kept %d networks · %d hidden unit",
                                       "Kept %d networks · %d hidden units", units),
                           event->network->n_members, units);
  if (event->kind == CAS_EVENT_FINISHED)
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "Kept %d hidden unit · %d epochs in all",
                                       "Kept %d hidden units · %d epochs in all", units),
                           units, event->epoch);
  if (event->kind == CAS_EVENT_ENCODING)
    return run->encoder
               ? g_strdup(_("Encoder trained"))
               : g_strdup_printf(_("Training the encoder · epoch %u"), run->reconstruction->len);
  if (event->kind == CAS_EVENT_PRUNED ||
      (event->network->mask && cas_wants_pruning(run->setup->settings)))
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "Pruning · %d connection left · epoch %d",
                                       "Pruning · %d connections left · epoch %d",
                                       cas_network_connections(event->network)),
                           cas_network_connections(event->network), event->epoch);
  if (event->population)
    return g_strdup_printf(_("Generation %d · %s"), event->population->generation,
                           cas_origin_label(event->population->latest));
  if (!run->setup->algorithm->grows)
    return g_strdup_printf(run->setup->algorithm->evolves
                               ? _("Training the first population · epoch %d")
                               : _("Training · epoch %d"),
                           event->epoch);
  g_autofree char *activity = describe_activity(run, event);
  if (cas_setup_cross_validates(run->setup)) {
    g_autofree char *network = cas_network_describe(event->network);
    return g_strdup_printf(_("%s · %s · epoch %d"), network,
                           event->kind == CAS_EVENT_UNIT_ADDED ? _("new units") : activity,
                           event->epoch);
  }
  units += event->kind == CAS_EVENT_SEARCHING;
  if (units == 0)
    return g_strdup_printf(_("No hidden unit · %s · epoch %d"), activity, event->epoch);
  int block = event->network->groups[MAX(event->network->n_groups - 2, 0)].n_units;
  if (block > 1 && event->kind != CAS_EVENT_SEARCHING)
    return g_strdup_printf(_("Units %d–%d · %s · epoch %d"), units - block + 1, units, activity,
                           event->epoch);
  return g_strdup_printf(_("Unit %d · %s · epoch %d"), units, activity, event->epoch);
}

static char *describe_score(const CasSetup *setup, const CasMeasures *measures, CasRowUse use) {
  double score = cas_setup_score(setup, measures, cas_setup_shown_part(setup));
  if (setup->encoding->task == CAS_TASK_REGRESSION)
    return g_strdup_printf(_("R² %.3f on %s"), score, cas_row_use_describe(use));
  if (use == CAS_USE_TEST || use == CAS_USE_TRAINING)
    return g_strdup_printf(
        use == CAS_USE_TEST ? _("%.2f%% test error") : _("%.2f%% training error"), 100 - score);
  return g_strdup_printf(_("%.2f%% error on %s"), 100 - score, cas_row_use_describe(use));
}

char *cas_run_describe_score(const CasRun *run, const CasFrame *frame) {
  const GArray *curve = run->reconstruction;
  if (run->forecast && frame == cas_run_last_frame(run))
    return cas_forecast_headline(run->forecast);
  if (frame->event.kind == CAS_EVENT_ENCODING && curve->len > 0)
    return g_strdup_printf(
        _("reconstruction error %.4g"),
        g_array_index(curve, CasPoint, curve->len - 1).measures.parts[CAS_TRAIN].loss);
  if (!cas_frame_is_structural(frame) &&
      (run->history.points->len == 0 ||
       frame->event.epoch < cas_history_point(&run->history, 0)->epoch))
    return g_strdup(_("not measured yet"));
  return describe_score(run->setup, &frame->event.measures,
                        cas_run_row_use(run, frame, cas_setup_shown_part(run->setup)));
}

char *cas_setup_describe_score(const CasSetup *setup, const CasMeasures *measures) {
  return describe_score(setup, measures,
                        cas_setup_row_use(setup, cas_setup_shown_part(setup), FALSE));
}
