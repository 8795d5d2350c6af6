#include "figures/figure.h"

#include "algorithms/encoder.h"
#include "figures/painters.h"
#include "figures/pinned-axes.h"
#include "figures/readout.h"

static const char *needs_regions(const CasSetup *setup) {
  return setup->algorithm->has_regions ? NULL : _("only Casper has regions");
}

static const char *needs_candidates(const CasSetup *setup) {
  return setup->algorithm->has_candidates ? NULL : _("its algorithm trains no candidates");
}

static const char *needs_encoder(const CasSetup *setup) {
  return cas_encoder_code_size(setup->settings) > 0 ? NULL : _("it has no encoder");
}

static const char *needs_no_memory(const CasSetup *setup) {
  return setup->algorithm->takes == CAS_TAKES_SEQUENCES
             ? _("a recurrent network’s answer depends on earlier steps too")
             : NULL;
}

static const char *needs_few_inputs(const CasSetup *setup) {
  if (needs_no_memory(setup))
    return needs_no_memory(setup);
  if (!needs_encoder(setup))
    return _("its network sees only an encoder’s code");
  if (cas_encoding_axes(setup->encoding, NULL) > 0 && setup->scatter->len > 0)
    return NULL;
  return cas_encoding_axes(setup->encoding, NULL) > 0 && !setup->kept[CAS_TRAIN]
             ? _("it holds no rows")
             : _("the data has more than two inputs");
}

static const char *needs_classes(const CasSetup *setup) {
  return setup->encoding->task == CAS_TASK_CLASSIFICATION ? NULL : _("it is a regression");
}

static const char *needs_numbers(const CasSetup *setup) {
  return setup->encoding->task == CAS_TASK_REGRESSION ? NULL : _("it is a classification");
}

static const char *needs_frontier(const CasSetup *setup) {
  return setup->algorithm->has_frontier ? NULL : _("only Auto offers several sizes");
}

static const char *needs_horizon(const CasSetup *setup) {
  return setup->horizon > 0 ? NULL : _("it is no forecast");
}

static const char *needs_growth(const CasSetup *setup) {
  return setup->algorithm->grows ? NULL : _("its algorithm does not add units one at a time");
}

static const char *needs_sequences(const CasSetup *setup) {
  if (setup->encoding->sequences == CAS_SEQUENCES_NONE)
    return _("its rows are not sequences");
  return setup->kept[CAS_TRAIN] ? NULL : _("it holds no rows");
}

#define OF_POPULATION(id, title, painter, sentence)                                                \
  { id, title, .draw = (painter), .help = (sentence), .of_population = TRUE }

static const CasFigure figures[] = {
    {"topology", N_("Network"), .draw = cas_paint_topology, .picks = CAS_PICKS_MEMBER,
     .help = N_("Inputs flow from left to right through the hidden units, and selecting one "
                "tells what it is for."),
     .zooms = TRUE},
    {"units", N_("Units"), .draw = cas_paint_units, needs_no_memory,
     .help = N_("Each square shows where one hidden unit is on, over the same plane of the data; "
                "for pictures, it shows the unit’s weights."),
     .zooms = TRUE},
    {"unit", N_("Hidden unit"), .draw = cas_paint_unit,
     .help = N_("The errors before and after one unit joined, where it is on, and what it reads; "
                "“without it” holds the unit at its mean, with no further training."),
     .is_large = TRUE},
    {"regions", N_("Casper’s regions"), .draw = cas_paint_regions, needs_regions,
     .help = N_("Weights into the newest unit learn fastest (L1), those out of it more slowly "
                "(L2), and all others hardly at all (L3)."),
     .zooms = TRUE},
    {"grid", N_("Weight grid"), .draw = cas_paint_grid,
     .help = N_("Each mark is a weight from a horizontal line into a vertical one; a box is "
                "frozen, and a cross "
                "is still learning."),
     .zooms = TRUE},
    {"loss", N_("Loss"), .draw = cas_paint_loss,
     .help = N_("How far the answers are from the targets as training goes on; lower is better."),
     .by_epoch = TRUE},
    {"accuracy", N_("Accuracy"), N_("Fit"), .draw = cas_paint_accuracy,
     .help = N_("The share of rows that are right, or of the target’s variance that is explained "
                "(R²), as training goes on."),
     .by_epoch = TRUE},
    {"loss-by-units", N_("Loss by size"), .draw = cas_paint_loss_by_units, needs_growth,
     .help = N_("The loss of each finished size; where the validation loss stops falling, more "
                "units no longer help.")},
    {"accuracy-by-units", N_("Accuracy by size"), N_("Fit by size"), cas_paint_accuracy_by_units,
     needs_growth, .help = N_("The accuracy or R² of each finished size; higher is better.")},
    {"frontier", N_("Loss against connections"), .draw = cas_paint_frontier, needs_frontier,
     CAS_PICKS_POINT,
     .help = N_("Each point is a model on offer: further left is smaller and lower is better; "
                "select one to use it.")},
    {"reconstruction", N_("Reconstruction"), .draw = cas_paint_reconstruction, needs_encoder,
     .help = N_("How much of the inputs is lost when the encoder squeezes them into its code."),
     .by_epoch = TRUE},
    {"candidates", N_("Candidate pool"), .draw = cas_paint_candidates, needs_candidates,
     .help = N_("Candidates compete to become the next unit; the tallest bar follows the remaining "
                "error best, and wins.")},
    {"surface", N_("Decision surface"), N_("Fitted function"), cas_paint_surface, needs_few_inputs,
     .help = N_("The network’s answer for every possible input, under the rows that it learnt "
                "from."),
     .is_square = TRUE},
    {"confusion", N_("Confusion matrix"), .draw = cas_paint_confusion, needs_classes,
     .help = N_("Rows are counted by their true and their predicted class; those on the diagonal "
                "are right."),
     .is_square = TRUE},
    {"predicted", N_("Predicted against actual"), .draw = cas_paint_predicted, needs_numbers,
     .help = N_("Each dot is a row; the nearer it lies to the diagonal, the better it is "
                "predicted."),
     .is_square = TRUE},
    {"states", N_("States"), .draw = cas_paint_states, needs_sequences,
     .help = N_("One sequence from left to right: its inputs, the state of each hidden unit, and "
                "the outputs; a unit that holds its colour is remembering something."),
     .is_large = TRUE},
    {"forecast", N_("Forecast"), .draw = cas_paint_forecast, needs_horizon,
     .help = N_("The series goes on as the forecast; each backtest is a forecast from an earlier "
                "time, to be set against what came next.")},
    {"population", N_("Population"), .draw = cas_paint_population,
     .help = N_("The networks of this generation, best first; select one to see it large."),
     .is_large = TRUE, .of_population = TRUE},
    {"individual", N_("Individual"), .draw = cas_paint_individual,
     .help = N_("The selected network, with what its mutation added and removed; each square shows "
                "where one hidden unit is on."),
     .zooms = TRUE, .of_population = TRUE},
    OF_POPULATION("matrices", N_("Matrices"), cas_paint_matrices,
                  N_("The selected network as EPNet stores it: which connections exist, and their "
                     "weights.")),
    {"ancestry", N_("Ancestry"), .draw = cas_paint_ancestry,
     .help = N_("The selected network’s line of descent, with the change that made each."),
     .is_square = TRUE, .of_population = TRUE},
    OF_POPULATION("fitness", N_("Fitness"), cas_paint_fitness,
                  N_("The best, mean and worst error in each generation; lower is better.")),
    OF_POPULATION("population-connections", N_("Connections by generation"),
                  cas_paint_population_connections,
                  N_("The fewest, mean and most connections in each generation.")),
    OF_POPULATION("population-units", N_("Hidden units by generation"), cas_paint_population_units,
                  N_("The fewest, mean and most hidden units in each generation.")),
    OF_POPULATION("pareto", N_("Error against connections"), cas_paint_pareto,
                  N_("Each dot is a network; for those on the line, none is both smaller and "
                     "better.")),
    OF_POPULATION("steps", N_("EPNet’s steps"), cas_paint_steps,
                  N_("EPNet tries these changes from the top down; each shows how often it was "
                     "tried and accepted.")),
};

const CasFigure *cas_figure_at(int index) {
  return index < (int)G_N_ELEMENTS(figures) ? &figures[index] : NULL;
}

const CasFigure *cas_figure_find(const char *id, GError **error) {
  g_autoptr(GString) ids = g_string_new(NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(figures); i++) {
    if (g_ascii_strcasecmp(figures[i].id, id) == 0)
      return &figures[i];
    g_string_append_printf(ids, "%s%s", i ? ", " : "", figures[i].id);
  }
  cas_error_set(error, CAS_ERROR_USAGE, _("There is no figure “%s”. The kinds are: %s."), id,
                ids->str);
  return NULL;
}

const char *cas_figure_title(const CasFigure *figure, const CasSetup *setup) {
  gboolean regression = setup->encoding->task == CAS_TASK_REGRESSION;
  return _(regression && figure->regression_title ? figure->regression_title : figure->title);
}

const char *cas_figure_objection(const CasFigure *figure, const CasSetup *setup) {
  if (figure->of_population && !setup->algorithm->evolves)
    return _("only EPNet has a population");
  gboolean judges_answers = figure->regression_title || figure->objection == needs_numbers ||
                            figure->picks == CAS_PICKS_POINT;
  if (setup->horizon > 0 && judges_answers)
    return _("its network is only a part of the forecast, which backtests judge");
  return figure->objection ? figure->objection(setup) : NULL;
}

const char *cas_figure_run_objection(const CasFigure *figure, const CasRun *run) {
  const char *objection = cas_figure_objection(figure, run->setup);
  return !objection && figure->picks == CAS_PICKS_POINT && !run->frontier
             ? _("it holds no sizes to choose from")
             : objection;
}

void cas_figure_draw(const CasFigure *figure, CasCanvas *canvas, const CasScene *scene) {
  CasRect whole = canvas->area;
  CasScene unzoomed = *scene;
  if (!figure->zooms && scene->zoom > 1) {
    canvas->view = whole;
    canvas->zoom = scene->zoom;
    canvas->area = cas_scene_zoomed(scene, whole);
    unzoomed.zoom = 1;
  }
  if (figure->of_population && !cas_scene_frame(scene)->event.population)
    cas_draw_placeholder(canvas, _("There is no population yet."));
  else if (figure->picks == CAS_PICKS_POINT && !scene->run->frontier)
    cas_draw_placeholder(canvas, _("There are no sizes to choose from."));
  else
    figure->draw(canvas, &unzoomed);
  canvas->area = whole;
  cas_draw_pinned_axes(canvas);
  cas_draw_readout(canvas);
}
