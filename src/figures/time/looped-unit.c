/* One recurrent unit: what its loop makes of it, and its largest weights. */
#include "figures/labelled-rows.h"
#include "figures/painters.h"
#include "figures/unit-maps.h"

#define LEAST_PITCH 15
#define MAX_SOURCES 12
#define FAINT_GAIN 0.25

typedef struct {
  int node;
  float weight;
} Source;

static int by_size(gconstpointer a, gconstpointer b) {
  float first = fabsf(((const Source *)a)->weight);
  float second = fabsf(((const Source *)b)->weight);
  return (first < second) - (first > second);
}

/* The loop comes first, and the others by size. */
static GArray *list_sources(const CasNetwork *network, int node, float loop) {
  const CasGroup *group = cas_network_group_of(network, node);
  const float *weights = cas_network_weights_into(network, node) + 1;
  GArray *sources = g_array_new(FALSE, FALSE, sizeof(Source));
  for (int place = 0; place < group->n_sources; place++)
    g_array_append_vals(
        sources, &(Source){cas_network_source(network, group, node, place), weights[place]}, 1);
  g_array_sort(sources, by_size);
  return g_array_prepend_vals(sources, &(Source){node, loop}, 1);
}

static char *name_source(const CasScene *scene, CasUnits units, int node) {
  if (node == units.first_node + scene->unit - 1)
    return g_strdup(_("itself, a step earlier"));
  return node >= units.first_node
             ? g_strdup_printf(_("unit %d"), node - units.first_node + 1)
             : cas_feature_label(cas_encoding_input(scene->run->setup->encoding, node));
}

/* By how much the loop multiplies a small change, where the unit is steepest. Beyond 1, the unit
 * has two states that last. NaN for a unit that is not S-shaped. */
static double gain_of(const CasGroup *group, double loop) {
  if (group->activation == CAS_ACTIVATION_TANH)
    return loop;
  return group->activation == CAS_ACTIVATION_SIGMOID || group->activation == CAS_ACTIVATION_LOGISTIC
             ? loop / 4
             : NAN;
}

static void draw_sentences(CasCanvas *canvas, int unit, const CasGroup *group, double loop) {
  double gain = gain_of(group, loop);
  const char *format = _("Unit %d has a loop");
  const char *text = _("At each step it reads its own value of the step before.");
  if (group->n_sources == 0) {
    format = _("Unit %d is a clock");
    text = _("It reads only itself and rises with each step, so that the others know how far a "
             "sequence has come.");
  } else if (fabs(gain) < FAINT_GAIN) {
    format = _("Unit %d hardly remembers");
    text = _("Its loop is weak, so it follows what it reads at each step.");
  } else if (gain > 1) {
    format = _("Unit %d holds its state");
    text = _("Its loop is strong and positive, so it can stay on or off until what it reads pushes "
             "it over.");
  } else if (gain > 0) {
    format = _("Unit %d remembers for a while");
    text = _("Its loop is positive, so what it has read fades over the next steps.");
  } else if (gain < 0) {
    format = _("Unit %d swings back");
    text = _("Its loop is negative, so it tends to the opposite of its last value.");
  }
  g_autofree char *headline = g_strdup_printf(format, unit);
  cas_draw_paragraph(canvas, headline, (CasTextStyle){.size = CAS_HEADLINE_SIZE, .bold = TRUE}, 2);
  cas_draw_paragraph(canvas, text, (CasTextStyle){0}, 3);
}

void cas_paint_looped_unit(CasCanvas *canvas, const CasScene *scene) {
  CasUnits units = cas_scene_units(canvas, scene);
  const CasNetwork *network = units.network;
  int node = units.first_node + scene->unit - 1;
  int index = cas_network_weight_index(network, node, node);
  float loop = index >= 0 ? network->weights[index] : 0;
  draw_sentences(canvas, scene->unit, cas_network_group_of(network, node), loop);

  g_autoptr(GArray) listed = list_sources(network, node, loop);
  const Source *sources = (const Source *)listed->data;
  int count = cas_count_fitting_rows(canvas, MIN((int)listed->len, MAX_SOURCES), LEAST_PITCH);
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  CasLabelledRows rows = {
      {.x = {.title = count < (int)listed->len ? _("Largest weights") : _("Weight")}},
      .count = count};
  for (int s = 0; s < count; s++) {
    g_ptr_array_add(names, name_source(scene, units, sources[s].node));
    cas_axis_include(&rows.plot.x, sources[s].weight);
  }
  rows.labels = (const char *const *)names->pdata;
  cas_labelled_rows_begin(&rows, canvas);
  for (int s = 0; s < count; s++) {
    if (isfinite(sources[s].weight))
      cas_draw_labelled_bar(&rows, canvas, s, sources[s].weight,
                            sources[s].weight < 0 ? canvas->theme->negative
                                                  : canvas->theme->positive);
    if (cas_pointer_in(canvas, cas_labelled_row(&rows, s)))
      cas_set_readout(canvas, _("%+.3g from %s"), sources[s].weight, rows.labels[s]);
  }
}
