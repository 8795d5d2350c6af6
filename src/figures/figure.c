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

static const char *needs_few_inputs(const CasSetup *setup) {
  if (!needs_encoder(setup))
    return _("its network sees only an encoder’s code");
  return cas_encoding_axes(setup->encoding, NULL) > 0 && setup->scatter->len > 0
             ? NULL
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

static const char *needs_growth(const CasSetup *setup) {
  return setup->algorithm->grows ? NULL : _("its algorithm does not add units one at a time");
}

#define OF_POPULATION(id, title, painter)                                                          \
  { id, title, .draw = (painter), .of_population = TRUE }

static const CasFigure figures[] = {
    {"topology", N_("Network"), .draw = cas_paint_topology, .picks = CAS_PICKS_MEMBER,
     .zooms = TRUE},
    {"regions", N_("Casper’s regions"), .draw = cas_paint_regions, needs_regions, .zooms = TRUE},
    {"grid", N_("Weight grid"), .draw = cas_paint_grid, .zooms = TRUE},
    {"loss", N_("Loss"), .draw = cas_paint_loss, .by_epoch = TRUE},
    {"accuracy", N_("Accuracy"), N_("Fit"), .draw = cas_paint_accuracy, .by_epoch = TRUE},
    {"loss-by-units", N_("Loss by size"), .draw = cas_paint_loss_by_units,
     .objection = needs_growth},
    {"accuracy-by-units", N_("Accuracy by size"), N_("Fit by size"),
     .draw = cas_paint_accuracy_by_units, .objection = needs_growth},
    {"frontier", N_("Loss against connections"), .draw = cas_paint_frontier, needs_frontier,
     CAS_PICKS_POINT},
    {"reconstruction", N_("Reconstruction"), .draw = cas_paint_reconstruction,
     .objection = needs_encoder, .by_epoch = TRUE},
    {"candidates", N_("Candidate pool"), .draw = cas_paint_candidates,
     .objection = needs_candidates},
    {"surface", N_("Decision surface"), N_("Fitted function"), cas_paint_surface, needs_few_inputs,
     .is_square = TRUE},
    {"confusion", N_("Confusion matrix"), .draw = cas_paint_confusion, needs_classes,
     .is_square = TRUE},
    {"predicted", N_("Predicted against actual"), .draw = cas_paint_predicted, needs_numbers,
     .is_square = TRUE},
    {"population", N_("Population"), .draw = cas_paint_population, .is_large = TRUE,
     .of_population = TRUE},
    {"individual", N_("Individual"), .draw = cas_paint_individual, .zooms = TRUE,
     .of_population = TRUE},
    OF_POPULATION("matrices", N_("Matrices"), cas_paint_matrices),
    {"ancestry", N_("Ancestry"), .draw = cas_paint_ancestry, .is_square = TRUE,
     .of_population = TRUE},
    OF_POPULATION("fitness", N_("Fitness"), cas_paint_fitness),
    OF_POPULATION("population-connections", N_("Connections by generation"),
                  cas_paint_population_connections),
    OF_POPULATION("population-units", N_("Hidden units by generation"), cas_paint_population_units),
    OF_POPULATION("pareto", N_("Error against connections"), cas_paint_pareto),
    OF_POPULATION("steps", N_("EPNet’s steps"), cas_paint_steps),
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
