#include "figures/painters.h"

static const char *needs_regions(const CasSetup *setup) {
  return setup->algorithm->has_regions ? NULL : _("only Casper has regions");
}

static const char *needs_candidates(const CasSetup *setup) {
  return setup->algorithm->has_candidates ? NULL : _("its algorithm trains no candidates");
}

static const char *needs_few_inputs(const CasSetup *setup) {
  return setup->encoding->inputs->len <= 2 ? NULL : _("the data has more than two inputs");
}

static const char *needs_classes(const CasSetup *setup) {
  return setup->encoding->task == CAS_TASK_CLASSIFICATION ? NULL : _("it is a regression");
}

static const char *needs_numbers(const CasSetup *setup) {
  return setup->encoding->task == CAS_TASK_REGRESSION ? NULL : _("it is a classification");
}

static const CasFigure figures[] = {
    {"topology", N_("Network"), .draw = cas_paint_topology, .zooms = TRUE},
    {"regions", N_("Casper’s regions"), .draw = cas_paint_regions, needs_regions, .zooms = TRUE},
    {"grid", N_("Weight grid"), .draw = cas_paint_grid, .zooms = TRUE},
    {"loss", N_("Loss"), .draw = cas_paint_loss, .by_epoch = TRUE},
    {"accuracy", N_("Accuracy"), N_("Fit"), .draw = cas_paint_accuracy, .by_epoch = TRUE},
    {"loss-by-units", N_("Loss by size"), .draw = cas_paint_loss_by_units},
    {"accuracy-by-units", N_("Accuracy by size"), N_("Fit by size"),
     .draw = cas_paint_accuracy_by_units},
    {"candidates", N_("Candidate pool"), .draw = cas_paint_candidates,
     .objection = needs_candidates},
    {"surface", N_("Decision surface"), N_("Fitted function"), cas_paint_surface, needs_few_inputs,
     .is_square = TRUE},
    {"confusion", N_("Confusion matrix"), .draw = cas_paint_confusion, needs_classes,
     .is_square = TRUE},
    {"predicted", N_("Predicted against actual"), .draw = cas_paint_predicted, needs_numbers,
     .is_square = TRUE},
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
  return figure->objection ? figure->objection(setup) : NULL;
}

void cas_figure_draw(const CasFigure *figure, CasCanvas *canvas, const CasScene *scene) {
  CasRect whole = canvas->area;
  figure->draw(canvas, scene);
  canvas->area = whole;
  cas_draw_readout(canvas);
}

CasScene cas_scene_new(const CasRun *run) {
  return (CasScene){run, (int)run->history.frames->len - 1, cas_run_last_frame(run)->event.epoch,
                    .arrival = 1, .zoom = 1};
}

const CasFrame *cas_scene_finished_size(const CasScene *scene) {
  for (int index = scene->frame; index >= 0; index--) {
    const CasFrame *frame = cas_history_frame(&scene->run->history, index);
    if (frame->confusion || frame->predictions)
      return frame;
  }
  return NULL;
}

CasRect cas_scene_zoomed(const CasScene *scene, CasRect area) {
  return (CasRect){area.x - scene->pan_x * (scene->zoom - 1) * area.width,
                   area.y - scene->pan_y * (scene->zoom - 1) * area.height,
                   area.width * scene->zoom, area.height * scene->zoom};
}

char *cas_describe_shown_rows(const CasSetup *setup, const CasFrame *frame) {
  const char *const rows[] = {_("Training rows"), _("Validation rows"), _("Test rows")};
  int units = cas_network_hidden_units(frame->event.network);
  return g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "%s, %d hidden unit", "%s, %d hidden units", units),
      rows[cas_setup_shown_part(setup)], units);
}
