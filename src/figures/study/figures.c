#include "figures/study/figures.h"

#include "figures/study/painters.h"
#include "study/report/ranks.h"
#include "study/report/sweep-table.h"
#include "study/tables.h"

#define DEFINE_CURVES(name, is_loss, course)                                                       \
  static void paint_##name(CasCanvas *canvas, const CasScene *scene) {                             \
    cas_paint_study_curves(canvas, scene, (CasCurveKind){is_loss, course});                        \
  }                                                                                                \
  static CasTextTable *name##_numbers(const CasScene *scene) {                                     \
    return cas_study_curve_numbers(scene, (CasCurveKind){is_loss, course});                        \
  }

DEFINE_CURVES(loss, TRUE, CAS_BY_EPOCH)
DEFINE_CURVES(accuracy, FALSE, CAS_BY_EPOCH)
DEFINE_CURVES(loss_by_units, TRUE, CAS_BY_UNITS)
DEFINE_CURVES(accuracy_by_units, FALSE, CAS_BY_UNITS)
DEFINE_CURVES(loss_by_seconds, TRUE, CAS_BY_SECONDS)
DEFINE_CURVES(accuracy_by_seconds, FALSE, CAS_BY_SECONDS)

static void paint_error(CasCanvas *canvas, const CasScene *scene) {
  cas_paint_boxes(canvas, scene, CAS_METRIC_ERROR);
}

static void paint_units(CasCanvas *canvas, const CasScene *scene) {
  cas_paint_boxes(canvas, scene, CAS_METRIC_UNITS);
}

static void paint_connections(CasCanvas *canvas, const CasScene *scene) {
  cas_paint_boxes(canvas, scene, CAS_METRIC_CONNECTIONS);
}

static CasTextTable *run_numbers(const CasScene *scene) {
  return cas_study_runs_table(scene->study, scene->dataset);
}

static CasTextTable *rank_numbers(const CasScene *scene) {
  return cas_study_ranks_table(scene->study);
}

static CasTextTable *sweep_numbers(const CasScene *scene) {
  return cas_sweep_table(scene->study, scene->dataset, G_MAXINT);
}

static gboolean has_sweep(const CasScene *scene) {
  return cas_plan_kind(scene->study->plan) == CAS_STUDY_SWEEP;
}

static gboolean has_learning_curve(const CasScene *scene) {
  return cas_plan_kind(scene->study->plan) == CAS_STUDY_LEARNING_CURVE;
}

static const char *needs_sweep(const CasScene *scene) {
  return has_sweep(scene) ? NULL : _("it sweeps no setting");
}

static const char *needs_learning_curve(const CasScene *scene) {
  return has_learning_curve(scene) ? NULL : _("it is no sweep of the training rows alone");
}

static const char *needs_ranks(const CasScene *scene) {
  g_autoptr(CasRanks) ranks = cas_ranks_new(scene->study);
  if (ranks)
    return NULL;
  return scene->study->plan->axes->len > 0
             ? _("only a comparison is ranked, and this is a sweep")
             : _("ranks need test errors of two algorithms on two data sets");
}

static gboolean has_ranks(const CasScene *scene) {
  return !needs_ranks(scene);
}

static gboolean has_surfaces(const CasScene *scene) {
  return !cas_surfaces_objection(scene);
}

#define CURVES(id, name, title, regression_title, sentence)                                        \
  {                                                                                                \
    {id, title, regression_title, paint_##name, .help = (sentence)}, name##_numbers,               \
        .has_panels = TRUE                                                                         \
  }

static const CasStudyFigure figures[] = {
    {{"error", N_("Error"), .draw = paint_error,
      .help = N_("Each dot is one run, and further left is better; boxes that overlap much may "
                 "differ only by chance.")},
     .numbers = run_numbers},
    {{"hidden-units", N_("Hidden units"), .draw = paint_units,
      .help = N_("Each dot is the number of hidden units that one run ended with.")},
     .numbers = run_numbers},
    {{"connections", N_("Connections"), .draw = paint_connections,
      .help = N_("Each dot is the number of weights, biases included, that one run ended with.")},
     .numbers = run_numbers},
    {{"error-by-connections", N_("Error against connections"),
      .draw = cas_paint_error_by_connections,
      .help = N_("Each mark is one run; those at the lower left are both accurate and small.")},
     .numbers = run_numbers},
    {{"topology", N_("Typical networks"), .draw = cas_paint_typical_networks, .is_large = TRUE,
      .help = N_("Each algorithm’s run of median size, with stronger lines for larger weights.")},
     .numbers = cas_typical_network_numbers},
    CURVES("loss", loss, N_("Loss by epoch"), NULL,
           N_("How the loss falls with passes over the data, as a mean over the runs; lower is "
              "better.")),
    CURVES("accuracy", accuracy, N_("Accuracy by epoch"), N_("R² by epoch"),
           N_("How the score rises with passes over the data, as a mean over the runs; higher is "
              "better.")),
    CURVES("loss-by-units", loss_by_units, N_("Loss by hidden units"), NULL,
           N_("What each added unit does to the loss; an algorithm that does not grow is a single "
              "point.")),
    CURVES("accuracy-by-units", accuracy_by_units, N_("Accuracy by hidden units"),
           N_("R² by hidden units"),
           N_("What each added unit does to the score; an algorithm that does not grow is a single "
              "point.")),
    CURVES("loss-by-seconds", loss_by_seconds, N_("Loss by training time"), NULL,
           N_("How the loss falls with seconds of training; the line that drops first learns "
              "fastest.")),
    CURVES("accuracy-by-seconds", accuracy_by_seconds, N_("Accuracy by training time"),
           N_("R² by training time"),
           N_("How the score rises with seconds of training; the line that climbs first learns "
              "fastest.")),
    {{"surface", N_("Decision surfaces"), N_("Fits"), cas_paint_typical_surfaces,
      .applies = has_surfaces, .is_large = TRUE,
      .help = N_("What each algorithm predicts after one of its runs; in a slice through more than "
                 "two inputs, a point on another colour need not be an error.")},
     .objection = cas_surfaces_objection},
    {{"sweep", N_("Sweep"), .draw = cas_paint_sweep, .applies = has_sweep,
      .help = N_("The mean loss of each combination on the validation rows; the lowest is chosen, "
                 "and only that is scored on the test rows.")},
     .numbers = sweep_numbers,
     .objection = needs_sweep},
    {{"learning-curve", N_("Learning curve"), .draw = cas_paint_sweep,
      .applies = has_learning_curve,
      .help = N_("The error with more and more training rows; while it still falls, more data "
                 "would help.")},
     .numbers = run_numbers,
     .objection = needs_learning_curve},
    {{"ranks", N_("Mean ranks"), .draw = cas_paint_ranks, .applies = has_ranks, .of_all_data = TRUE,
      .help = N_("Further left is better, and algorithms that a thick bar joins do not differ "
                 "significantly.")},
     .numbers = rank_numbers,
     .objection = needs_ranks},
};

const CasStudyFigure *cas_study_figure_at(int index) {
  return index < (int)G_N_ELEMENTS(figures) ? &figures[index] : NULL;
}

const CasStudyFigure *cas_study_figure_find(const char *id, GError **error) {
  g_autoptr(GString) ids = g_string_new(NULL);
  for (const CasStudyFigure *entry = figures; entry < figures + G_N_ELEMENTS(figures); entry++) {
    if (g_ascii_strcasecmp(entry->figure.id, id) == 0)
      return entry;
    g_string_append_printf(ids, "%s%s", ids->len > 0 ? ", " : "", entry->figure.id);
  }
  cas_error_set(error, CAS_ERROR_USAGE, _("A study has no figure “%s”. The kinds are: %s."), id,
                ids->str);
  return NULL;
}

const char *cas_study_figure_objection(const CasStudyFigure *entry, const CasStudy *study,
                                       int dataset) {
  return entry->objection ? entry->objection(&(CasScene){.study = study, .dataset = dataset})
                          : NULL;
}

const CasStudyFigure *cas_study_main_figure(const CasStudy *study) {
  const CasScene scene = {.study = study};
  const char *id = has_sweep(&scene)            ? "sweep"
                   : has_learning_curve(&scene) ? "learning-curve"
                   : has_ranks(&scene)          ? "ranks"
                                                : "error";
  return cas_study_figure_find(id, NULL);
}

int cas_study_count_panels(const CasStudy *study, int dataset) {
  g_autoptr(GArray) entrants =
      cas_scene_trained_entrants(NULL, &(CasScene){.study = study, .dataset = dataset});
  return (int)entrants->len;
}
