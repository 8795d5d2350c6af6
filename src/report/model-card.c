/* One page on a trained model: what it predicts, how well, from what, and where not to trust it. */
#include "core/error.h"
#include "figures/explain/figures.h"
#include "model/score-text.h"
#include "model/scores.h"
#include "report/sections.h"
#include "run/assessment.h"
#include "run/choice.h"
#include "run/threshold.h"
#include "study/report/methods.h"
#include "study/wording.h"

#define MAX_NAMES 12
#define INTERVAL_LEVEL 90
#define FIGURE_HEIGHT 215
#define FORECAST_HEIGHT 320

static void add_answer(CasDocument *document, const CasRun *run, const CasAssessment *assessment) {
  g_autofree char *targets = cas_describe_targets(run->setup->encoding);
  g_autofree char *score = g_strjoin(" · ", assessment->headline, assessment->context, NULL);
  guint count = run->setup->encoding->fields->len;
  g_autofree char *text =
      run->setup->encoding->pictures
          ? g_strdup_printf(_("Predicts %s from a picture: %s."), targets, score)
          : g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "Predicts %s from %u column: %s.",
                                        "Predicts %s from %u columns: %s.", count),
                            targets, count, score);
  cas_document_add(document, CAS_BLOCK_ANSWER, text);
}

/* Takes the text, which may be NULL. */
static void add_fact(GPtrArray *facts, const char *term, char *text) {
  if (!text)
    return;
  g_ptr_array_add(facts, g_strdup(term));
  g_ptr_array_add(facts, text);
}

static char *describe_model(const CasRun *run, const CasAssessment *assessment) {
  const CasNetwork *network = cas_run_last_frame(run)->event.network;
  g_autoptr(GPtrArray) out = cas_sentences_new();
  g_ptr_array_add(out, cas_describe_algorithm(run->setup->algorithm));
  cas_say(out, _("Hidden units: %d. Connections: %d. Training time: %.3g s on %s."),
          cas_network_hidden_units(network), cas_network_connections(network), run->seconds,
          run->setup->device_name);
  if (run->encoder)
    cas_say(out, _("An auto-encoder first compresses %d inputs to %d."), run->encoder->n_inputs,
            run->encoder->n_outputs);
  cas_say(out, "%s", assessment->choice ? assessment->choice : cas_outcome_describe(run->outcome));
  return cas_join_sentences(out);
}

static char *describe_threshold(const CasRun *run, const CasAssessment *assessment) {
  if (run->setup->encoding->classes->len != 2)
    return NULL;
  int positive = cas_run_positive_class(run);
  g_autofree char *rates = cas_run_describe_rates(run, assessment->part, positive);
  g_autofree char *usual = g_strdup_printf(_("Predicts “%s” where that is the likelier class."),
                                           (char *)run->setup->encoding->classes->pdata[positive]);
  return g_strjoin(" ", assessment->threshold ? assessment->threshold : usual, rates, NULL);
}

static char *describe_intervals(const CasRun *run, const CasExplainedRows *rows) {
  g_autofree char *source = cas_run_describe_intervals(run);
  g_autofree char *coverage =
      source && rows && rows->part == CAS_TEST &&
              cas_model_check_level(rows->model, INTERVAL_LEVEL, NULL)
          ? cas_prediction_describe_coverage(rows->prediction, 0, INTERVAL_LEVEL)
          : NULL;
  return coverage ? g_strdup_printf(_("%s On test rows, %s."), source, coverage) : g_strdup(source);
}

static void add_facts(CasDocument *document, const CasRun *run, const CasAssessment *assessment,
                      const CasExplainedRows *rows) {
  const CasSetup *setup = run->setup;
  const CasEncoding *encoding = setup->encoding;
  g_autoptr(GPtrArray) setups = g_ptr_array_new();
  g_ptr_array_add(setups, run->setup);
  GPtrArray *facts = cas_sentences_new();
  add_fact(facts, _("Model"), describe_model(run, assessment));
  add_fact(facts, _("Inputs"), cas_describe_inputs(encoding));
  add_fact(facts, _("Classes"),
           encoding->classes->len > 0 ? cas_join_names(encoding->classes, MAX_NAMES) : NULL);
  add_fact(facts, _("Split"), setup->split ? cas_drop_hints(setup->split) : NULL);
  add_fact(facts, _("Threshold"), describe_threshold(run, assessment));
  add_fact(facts, _("Intervals"), describe_intervals(run, rows));
  add_fact(facts, _("Settings"), cas_describe_settings(setups));
  cas_document_take_list(document, CAS_BLOCK_FACTS, facts);
}

static CasTextTable *scores_of(const CasRun *run) {
  gboolean classify = run->setup->encoding->task == CAS_TASK_CLASSIFICATION;
  const char *const headers[] = {_("Part"), _("Rows"), classify ? _("Error (%)") : _("RMSE"),
                                 _("Baseline"), classify ? _("Balanced accuracy (%)") : _("R²")};
  CasTextTable *table = cas_text_table_new(_("Scores"));
  for (gsize i = 0; i < G_N_ELEMENTS(headers); i++)
    cas_text_table_add(table, headers[i]);
  cas_text_table_end_header(table);
  cas_run_add_scores(run, FALSE, table);
  return table;
}

/* Returns whether the run has that figure. */
static gboolean add_run_figure(CasDocument *document, const CasRun *run, const char *id) {
  const CasFigure *figure = cas_figure_find(id, NULL);
  CasScene scene = cas_scene_new(run);
  if (!figure || cas_figure_run_objection(figure, run))
    return FALSE;
  cas_document_add_figure(document, figure, &scene);
  return TRUE;
}

static gboolean add_row_figure(CasDocument *document, CasExplainedRows *rows, const char *id,
                               GCancellable *cancellable) {
  const CasRowFigure *entry = rows ? cas_row_figure_find(id) : NULL;
  CasQuestion question = {rows, .output = -1, .column = -1, .other_column = -1};
  CasScene scene = {0};
  if (!entry || !entry->prepare(&question, &scene, cancellable, NULL))
    return FALSE;
  cas_document_add_figure(document, entry->figure, &scene);
  cas_scene_release(&scene);
  return TRUE;
}

/* A run that keeps no rows, or too few, shows how it trained instead. */
static void add_figures(CasDocument *document, const CasRun *run, CasExplainedRows *rows,
                        GCancellable *cancellable) {
  gboolean classify = run->setup->encoding->task == CAS_TASK_CLASSIFICATION;
  cas_document_begin_figures(document, FIGURE_HEIGHT);
  add_run_figure(document, run, classify ? "confusion" : "predicted");
  if (!add_row_figure(document, rows,
                      run->setup->encoding->pictures ? "misclassified" : "importance", cancellable))
    add_run_figure(document, run, "loss");
  if (!add_run_figure(document, run, "surface"))
    add_row_figure(document, rows, classify ? "calibration" : "residuals", cancellable);
}

static GPtrArray *limits_of(const CasRun *run, const CasAssessment *assessment) {
  const CasSetup *setup = run->setup;
  GPtrArray *limits = cas_sentences_new();
  for (guint i = 0; i < assessment->warnings->len; i++)
    g_ptr_array_add(limits, cas_drop_hints(assessment->warnings->pdata[i]));
  if (setup->target_guessed)
    cas_say(limits,
            _("The target was guessed from the file. Check that it is the column you mean."));
  cas_say(
      limits,
      setup->split_by == CAS_SPLIT_TIME
          ? _("The scores are of the period that followed the training rows of %s. Later "
              "periods may differ more.")
          : _("The scores hold for rows like those of %s. Other sources, later times, and values "
              "outside the training range may do worse."),
      setup->data_name);
  cas_say(limits, _("It has learnt what goes together in the data, with any bias there; that does "
                    "not show what causes what."));
  return limits;
}

static void add_repeating(CasDocument *document, const CasRun *run) {
  g_autofree char *command = cas_printable_command(run->setup->command, FALSE);
  if (!command)
    return;
  cas_document_add(document, CAS_BLOCK_SUBHEADING, _("To repeat it"));
  cas_document_add(document, CAS_BLOCK_CODE, command);
  cas_document_add(document, CAS_BLOCK_SMALL_PRINT, cas_repeat_doubt(run));
  if (cas_run_has_choice(run) ||
      (run->certainty.threshold.goal != CAS_GOAL_LIKELIEST && !strstr(command, "--threshold")))
    cas_document_add(
        document, CAS_BLOCK_SMALL_PRINT,
        _("A size or a threshold that was chosen after training must be chosen again."));
}

static void add_predictor(CasDocument *document, const CasRun *run, GCancellable *cancellable) {
  int part = cas_run_explained_part(run);
  g_autoptr(CasModel) model = cas_run_model(run);
  g_autoptr(CasExplainedRows) rows =
      part < 0 ? NULL : cas_explained_rows_of_part((CasRun *)run, model, part, cancellable, NULL);
  g_auto(CasAssessment) assessment = cas_run_assess(run);
  add_answer(document, run, &assessment);
  add_facts(document, run, &assessment, rows);
  cas_document_take_table(document, scores_of(run));
  add_figures(document, run, rows, cancellable);
  cas_document_add(document, CAS_BLOCK_SUBHEADING, _("Limits of use"));
  cas_document_take_list(document, CAS_BLOCK_BULLETS, limits_of(run, &assessment));
}

/* Its scores are those of its backtests; the network's own are of lags, in scaled units. */
static void add_forecaster(CasDocument *document, const CasRun *run) {
  g_autofree char *headline = cas_forecast_headline(run->forecast);
  g_autofree char *verdict = cas_forecast_describe_verdict(run->forecast);
  cas_document_add(document, CAS_BLOCK_ANSWER, headline);
  cas_document_add(document, CAS_BLOCK_PARAGRAPH, verdict);
  cas_document_begin_figures(document, FORECAST_HEIGHT);
  add_run_figure(document, run, "forecast");
  cas_document_add(document, CAS_BLOCK_SUBHEADING, _("Methods"));
  cas_document_take_list(document, CAS_BLOCK_BULLETS, cas_forecast_describe(run->forecast));
  cas_document_add(document, CAS_BLOCK_SUBHEADING, _("Limits of use"));
  cas_document_add(document, CAS_BLOCK_PARAGRAPH,
                   _("A forecast carries the history’s patterns forward. Neither it nor its "
                     "interval allows for a change that the history does not show."));
}

CasDocument *cas_model_card(const CasRun *run, gboolean greyscale, GCancellable *cancellable,
                            GError **error) {
  const CasSetup *setup = run->setup;
  if (run->outcome == CAS_OUTCOME_RUNNING || (setup->horizon > 0 && !run->forecast)) {
    cas_error_set(error, CAS_ERROR_USAGE, _("A run gets a model card once it has ended."));
    return NULL;
  }
  g_autofree char *title =
      g_strdup_printf(_("%s on %s"), setup->algorithm->short_name, setup->data_name);
  g_autofree char *subtitle = g_strdup_printf(_("Model card · seed %lld"), (long long)setup->seed);
  CasDocument *document = cas_document_new(title, subtitle, greyscale);
  document->is_one_page = TRUE;
  if (run->forecast)
    add_forecaster(document, run);
  else
    add_predictor(document, run, cancellable);
  add_repeating(document, run);
  g_autoptr(GPtrArray) references = cas_run_references(setup);
  cas_document_add(document, CAS_BLOCK_SUBHEADING, _("References"));
  for (guint i = 0; i < references->len; i++)
    cas_document_add(document, CAS_BLOCK_SMALL_PRINT, references->pdata[i]);
  return document;
}
