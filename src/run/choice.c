#include "run/choice.h"

#include "core/error.h"
#include "run/held-out.h"
#include "run/threshold.h"

/* A difference of less than this many percent is called none. */
#define SAME_PERCENT 0.5

static void set_array(GArray **array, GArray *from) {
  g_clear_pointer(array, g_array_unref);
  *array = from ? g_array_ref(from) : NULL;
}

static void take_scores(CasRun *run, const CasRun *from) {
  memcpy(run->rmse, from->rmse, sizeof run->rmse);
  memcpy(run->scores, from->scores, sizeof run->scores);
  set_array(&run->unpredicted, from->unpredicted);
  run->validation_loss = from->validation_loss;
  set_array(&run->stretches, from->stretches);
  cas_certainty_clear(&run->certainty);
  run->certainty = cas_certainty_copy(&from->certainty);
}

static CasFrame *share_last_frame(const CasRun *run) {
  return cas_frame_ref(run->history.frames->pdata[run->history.frames->len - 1]);
}

CasRun *cas_run_result(const CasRun *run) {
  CasRun *result = cas_run_new(cas_setup_ref(run->setup));
  result->outcome = run->outcome;
  result->seconds = run->seconds;
  result->encoder = run->encoder ? cas_network_ref(run->encoder) : NULL;
  g_ptr_array_add(result->history.frames, share_last_frame(run));
  take_scores(result, run);
  return result;
}

CasRun *cas_run_of_individual(const CasRun *run, const CasIndividual *individual) {
  const CasTrained *trained = &individual->trained;
  const CasEncoding *encoding = run->setup->encoding;
  CasRun *model = cas_run_new(cas_setup_ref(run->setup));
  model->outcome = CAS_OUTCOME_CHOSEN;
  model->encoder = run->encoder ? cas_network_ref(run->encoder) : NULL;
  g_array_append_vals(model->reconstruction, run->reconstruction->data, run->reconstruction->len);
  cas_history_add_frame(&model->history,
                        cas_frame_new(&(CasEvent){CAS_EVENT_FINISHED, .network = trained->network,
                                                  .measures = trained->measures}));
  /* The loss is a mean over outputs, so it gives the error in the data's units only for one. */
  for (int part = 0; part < CAS_N_PARTS; part++)
    model->rmse[part] = encoding->outputs->len == 1 ? sqrtf(trained->measures.parts[part].loss) /
                                                          cas_encoding_output(encoding, 0)->factor
                                                    : NAN;
  for (int part = 0; part < CAS_N_PARTS; part++)
    model->scores[part] = (CasScore){cas_run_error(model, part), run->scores[part].baseline,
                                     run->scores[part].effective_rows, NAN};
  model->certainty = cas_measure_certainty_on_kept_rows(run, trained->network);
  return model;
}

gboolean cas_run_has_choice(const CasRun *run) {
  return run->frontier && cas_frontier_length(run->frontier) > 1;
}

/* The goal is pursued anew, since each network has probabilities of its own. If this one cannot
 * meet it, the threshold stays where it was. */
static CasRun *carry_threshold(CasRun *run, CasThreshold threshold) {
  CasRun *carried = cas_run_with_threshold(run, threshold, NULL);
  if (!carried && threshold.goal != CAS_GOAL_LIKELIEST)
    carried =
        cas_run_with_threshold(run,
                               (CasThreshold){CAS_GOAL_TYPED, threshold.positive,
                                              .wanted = cas_threshold_probability(&threshold)},
                               NULL);
  return carried ? carried : cas_run_ref(run);
}

CasRun *cas_run_choose(const CasRun *run, int point) {
  g_assert(run->frontier && point >= 0 && point < cas_frontier_length(run->frontier));
  const CasRun *result = run->results->pdata[point];
  g_autoptr(CasRun) chosen = cas_run_copy(run);
  GPtrArray *frames = chosen->history.frames;
  g_ptr_array_remove_index(frames, frames->len - 1);
  g_ptr_array_add(frames, share_last_frame(result));
  take_scores(chosen, result);
  chosen->chosen_point = point;
  return carry_threshold(chosen, run->certainty.threshold);
}

static char *describe_model(const CasFrontierPoint *point) {
  int units = cas_network_hidden_units(point->trained.network);
  if (units == 0)
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "a linear model with %d connection",
                                       "a linear model with %d connections", point->connections),
                           point->connections);
  return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%d hidden unit and %d connections",
                                     "%d hidden units and %d connections", units),
                         units, point->connections);
}

char *cas_run_describe_choice(const CasRun *run) {
  if (!run->frontier)
    return NULL;
  const CasFrontierPoint *point = cas_frontier_point(run->frontier, run->chosen_point);
  g_autofree char *model = describe_model(point);
  gboolean is_linear = cas_network_hidden_units(point->trained.network) == 0;
  double gain = 100 * (1 - point->loss / run->frontier->linear_loss);
  if (!isfinite(gain) || (is_linear && gain > -SAME_PERCENT))
    return g_strdup_printf(_("Chose %s."), model);
  if (is_linear)
    return g_strdup_printf(_("Chose %s; held-out loss is %.0f%% above the best linear model’s."),
                           model, -gain);
  if (fabs(gain) <= SAME_PERCENT)
    return g_strdup_printf(_("Chose %s; held-out loss is about the linear model’s."), model);
  return g_strdup_printf(gain > 0
                             ? _("Chose %s; held-out loss is %.0f%% below the linear model’s.")
                             : _("Chose %s; held-out loss is %.0f%% above the linear model’s."),
                         model, fabs(MIN(gain, 99)));
}

char *cas_run_describe_frontier_loss(const CasRun *run) {
  int n_rows = run->frontier->n_rows;
  return g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "Loss on %d held-out row", "Loss on %d held-out rows", n_rows),
      n_rows);
}
