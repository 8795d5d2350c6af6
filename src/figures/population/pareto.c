/* Fitness against connections for every individual so far, and the front that none of them beats.
 */
#include "figures/legend.h"
#include "figures/painters.h"
#include "figures/plot.h"

typedef struct {
  const CasIndividual *individual;
  int connections;
  gboolean alive;
} Dot;

static int by_size_then_fitness(gconstpointer a, gconstpointer b) {
  const Dot *first = a;
  const Dot *second = b;
  if (first->connections != second->connections)
    return first->connections - second->connections;
  return (first->individual->fitness > second->individual->fitness) -
         (first->individual->fitness < second->individual->fitness);
}

static GArray *gather(const CasScene *scene) {
  const CasPopulation *now = cas_scene_frame(scene)->event.population;
  GArray *dots = g_array_new(FALSE, FALSE, sizeof(Dot));
  for (int index = 0, generation = 0; index <= scene->frame; index++) {
    const CasPopulation *population =
        cas_history_frame(&scene->run->history, index)->event.population;
    if (!population || population->generation != generation)
      continue;
    for (int rank = 0; rank < (int)population->members->len; rank++) {
      const CasIndividual *member = cas_population_member(population, rank);
      if (member->generation == generation)
        g_array_append_vals(dots,
                            &(Dot){member, cas_network_connections(member->trained.network),
                                   g_ptr_array_find(now->members, member, NULL)},
                            1);
    }
    generation++;
  }
  g_array_sort(dots, by_size_then_fitness);
  return dots;
}

static void draw_front(const CasPlot *plot, CasCanvas *canvas, const Dot *dots, int count) {
  g_autoptr(GArray) stairs = g_array_new(FALSE, FALSE, sizeof(double));
  double best = plot->y.max;
  for (const Dot *dot = dots; dot < dots + count; dot++)
    if (dot == dots || dot->individual->fitness < best) {
      g_array_append_vals(
          stairs, ((double[]){dot->connections, best, dot->connections, dot->individual->fitness}),
          4);
      best = dot->individual->fitness;
    }
  g_array_append_vals(stairs, ((double[]){plot->x.max, best}), 2);
  cas_plot_line(plot, canvas, (const double *)stairs->data, (int)stairs->len / 2,
                canvas->theme->series[1], 0);
}

static void draw_dot(const CasPlot *plot, CasCanvas *canvas, const Dot *dot, const CasScene *scene,
                     gboolean selected) {
  const CasTheme *theme = canvas->theme;
  double x = cas_axis_pixel(&plot->x, dot->connections);
  double y = cas_axis_pixel(&plot->y, dot->individual->fitness);
  if (!isfinite(dot->individual->fitness))
    return;
  if (selected) {
    cas_draw_marker(canvas, x, y, 6.5, 0, theme->ink);
    cas_draw_marker(canvas, x, y, 5, 0, theme->paper);
  }
  cas_draw_marker(canvas, x, y, dot->alive ? 3.2 : 2, dot->alive ? 0 : 3,
                  dot->alive ? theme->series[0] : cas_colour_mix(theme->paper, theme->muted, 0.6));
  if (cas_add_target(canvas, (CasRect){x - 5, y - 5, 10, 10}, dot->individual->id))
    cas_read_out_individual(canvas, scene->run->setup, dot->individual);
}

void cas_paint_pareto(CasCanvas *canvas, const CasScene *scene) {
  const CasTheme *theme = canvas->theme;
  const CasLegendEntry legend[] = {
      {_("Alive"), CAS_SWATCH_MARKER, theme->series[0], 0},
      {_("Replaced"), CAS_SWATCH_MARKER, cas_colour_mix(theme->paper, theme->muted, 0.6), 3},
      {_("Pareto front"), CAS_SWATCH_LINE, theme->series[1], 0}};
  g_autoptr(GArray) array = gather(scene);
  const Dot *dots = (const Dot *)array->data;
  CasPlot plot = {.x = {_("Connections"), CAS_EMPTY_RANGE, .whole_numbers = TRUE},
                  .y = {cas_fitness_title(canvas, scene->run->setup), CAS_EMPTY_RANGE}};
  for (guint i = 0; i < array->len; i++) {
    cas_axis_include(&plot.x, dots[i].connections);
    cas_axis_include(&plot.y, dots[i].individual->fitness);
  }
  cas_draw_legend(canvas, legend, G_N_ELEMENTS(legend));
  cas_plot_begin(&plot, canvas);
  draw_front(&plot, canvas, dots, (int)array->len);
  const CasIndividual *selected = cas_scene_individual(scene);
  for (int layer = 0; layer < 3; layer++)
    for (guint i = 0; i < array->len; i++)
      if ((dots[i].individual == selected ? 2 : dots[i].alive) == layer)
        draw_dot(&plot, canvas, &dots[i], scene, layer == 2);
}
