/* The least, mean and greatest of some figure of the population, by generation. */
#include "figures/legend.h"
#include "figures/painters.h"
#include "figures/plot.h"
#include "figures/readout.h"

typedef struct {
  const char *title;
  const char *labels[3];
  double (*of)(const CasIndividual *individual);
  gboolean whole_numbers;
} Quantity;

static double fitness_of(const CasIndividual *individual) {
  return individual->fitness;
}

static double connections_of(const CasIndividual *individual) {
  return cas_network_connections(individual->trained.network);
}

static double units_of(const CasIndividual *individual) {
  return cas_network_hidden_units(individual->trained.network);
}

static void add_generation(GArray *lines[3], const CasPopulation *population,
                           const Quantity *quantity) {
  double values[3] = {G_MAXDOUBLE, 0, -G_MAXDOUBLE};
  for (int rank = 0; rank < (int)population->members->len; rank++) {
    double value = quantity->of(cas_population_member(population, rank));
    values[0] = fmin(values[0], value);
    values[1] += value / population->members->len;
    values[2] = fmax(values[2], value);
  }
  for (int i = 0; i < 3; i++)
    g_array_append_vals(lines[i], ((double[]){population->generation, values[i]}), 2);
}

static void paint(CasCanvas *canvas, const CasScene *scene, const Quantity *quantity) {
  const CasHistory *history = &scene->run->history;
  GArray *lines[3];
  CasLegendEntry legend[3];
  for (int i = 0; i < 3; i++) {
    lines[i] = g_array_new(FALSE, FALSE, sizeof(double));
    legend[i] = (CasLegendEntry){quantity->labels[i], CAS_SWATCH_LINE, canvas->theme->series[i], i};
  }
  for (int index = 0; index < (int)history->frames->len; index++) {
    const CasPopulation *population = cas_history_frame(history, index)->event.population;
    if (population && population->generation == (int)lines[0]->len / 2)
      add_generation(lines, population, quantity);
  }
  int n_known = (int)lines[0]->len / 2;
  int n_shown = MIN(cas_scene_frame(scene)->event.population->generation + 1, n_known);
  CasPlot plot = {
      .x = {_("Generation"), 0, MAX(n_known - 1, 1), .whole_numbers = TRUE, .tight = TRUE},
      .y = {quantity->title, CAS_EMPTY_RANGE, .whole_numbers = quantity->whole_numbers}};
  for (guint i = 1; i < lines[0]->len; i += 2) {
    cas_axis_include(&plot.y, g_array_index(lines[0], double, i));
    cas_axis_include(&plot.y, g_array_index(lines[2], double, i));
  }
  cas_draw_legend(canvas, legend, 3);
  cas_plot_begin(&plot, canvas);

  for (int i = 0; i < 3; i++) {
    const double *points = (const double *)lines[i]->data;
    cas_plot_line(&plot, canvas, points, n_shown, canvas->theme->series[i], i);
    if (n_shown == 1)
      cas_draw_marker(canvas, plot.x.start, cas_axis_pixel(&plot.y, points[1]), 2.5, i,
                      canvas->theme->series[i]);
    cas_plot_read(&plot, canvas, quantity->labels[i], points, n_shown, canvas->theme->series[i]);
    g_array_unref(lines[i]);
  }
}

void cas_paint_fitness(CasCanvas *canvas, const CasScene *scene) {
  paint(canvas, scene,
        &(Quantity){cas_fitness_title(canvas, scene->run->setup),
                    {_("Best"), _("Mean"), _("Worst")},
                    fitness_of,
                    FALSE});
}

void cas_paint_population_connections(CasCanvas *canvas, const CasScene *scene) {
  paint(canvas, scene,
        &(Quantity){_("Connections"), {_("Fewest"), _("Mean"), _("Most")}, connections_of, TRUE});
}

void cas_paint_population_units(CasCanvas *canvas, const CasScene *scene) {
  paint(canvas, scene,
        &(Quantity){_("Hidden units"), {_("Fewest"), _("Mean"), _("Most")}, units_of, TRUE});
}
