#include "figures/diagram.h"

#include "core/error.h"
#include "data/image.h"
#include "figures/labels.h"
#include "network/sketch.h"
#include "network/steps.h"

#include <math.h>

/* A few huge weights would otherwise make all the others look alike. */
#define FULL_STRENGTH_QUANTILE 0.95
#define LINKS_INTO_UNIT 2
#define LINKS_INTO_OUTPUT 5

/* Only a view that is zoomed far in is worth a walk over all of a large network's weights. */
#define MIN_ROOM_FOR_WEIGHTS (3 * CAS_SKETCH_EDGE_BINS)

char *cas_output_label(const CasEncoding *encoding, int index) {
  const CasFeature *output = cas_encoding_output(encoding, index);
  gboolean name_says_it =
      output->category && encoding->outputs->len > 1 && !g_ascii_isdigit(output->category[0]);
  return name_says_it ? g_strdup(output->category) : cas_feature_label(output);
}

/* Without an encoding, the inputs are an encoder's code. */
static char *label_of(const CasBand *band, int first_of_kind, const CasEncoding *encoding) {
  int first = band->first_node - first_of_kind;
  int last = first + band->n_nodes;
  if (band->kind == CAS_BAND_HIDDEN)
    return band->n_nodes > 1 ? g_strdup_printf("%d–%d", first + 1, last)
                             : g_strdup_printf("%d", last);
  if (!encoding)
    return band->n_nodes > 1 ? g_strdup_printf(_("code %d–%d"), first + 1, last)
                             : g_strdup_printf(_("code %d"), last);
  if (band->n_nodes > 1)
    return g_strdup_printf(band->kind == CAS_BAND_INPUT ? _("inputs %d–%d") : _("outputs %d–%d"),
                           first + 1, last);
  if (band->kind == CAS_BAND_INPUT)
    return cas_feature_label(cas_encoding_input(encoding, first));
  return cas_output_label(encoding, first);
}

/* Cuts the nodes of `whole` into at most `room` bands, whose size is a multiple of `step`. */
static void add_bands(GArray *bands, CasBand whole, int first_of_kind, int room, int step,
                      const CasEncoding *encoding) {
  int size = (whole.n_nodes + MAX(room, 1) - 1) / MAX(room, 1);
  size = (size + step - 1) / step * step;
  for (int offset = 0; offset < whole.n_nodes; offset += size) {
    CasBand band = whole;
    band.first_node += offset;
    band.n_nodes = MIN(size, whole.n_nodes - offset);
    band.label = label_of(&band, first_of_kind, encoding);
    g_array_append_val(bands, band);
  }
}

/* The input that each of the first nodes stands for: itself, or the one that it is a step of. */
static int *find_owners(const CasNetwork *network, int n_steps) {
  int *owners = g_new0(int, network->n_inputs + n_steps);
  for (int node = 0; node < network->n_inputs + n_steps; node++)
    owners[node] = node < network->n_inputs ? node : cas_step_at(network, node).input;
  return owners;
}

/* For each input, the sum of the squares of the weights out of it and its steps. */
static double *weigh_inputs(const CasNetwork *network, int n_steps) {
  int first_unit = network->n_inputs + n_steps;
  g_autofree int *owners = find_owners(network, n_steps);
  double *squares = g_new0(double, network->n_inputs);
  for (int node = first_unit; node < network->n_nodes; node++) {
    const CasGroup *group = cas_network_group_of(network, node);
    const float *weights = cas_network_weights_into(network, node) + 1;
    for (int place = 0; group->first_source < first_unit && place < group->n_sources; place++) {
      int source = cas_network_source(network, group, node, place);
      if (source < first_unit)
        squares[owners[source]] += (double)weights[place] * weights[place];
    }
  }
  return squares;
}

/* Numbers are scaled to a variance of about 1. Categories are taken to be equally common. */
static double variance_of(const CasEncoding *encoding, int input) {
  const CasFeature *feature = cas_encoding_input(encoding, input);
  double frequency = feature->offset;
  if (feature->kind == CAS_FEATURE_CATEGORY)
    frequency = 1.0 / MAX(cas_encoding_field(encoding, feature->field)->n_features, 2);
  else if (feature->kind != CAS_FEATURE_GAP && feature->kind != CAS_FEATURE_NO_CATEGORY)
    return 1;
  return frequency * (1 - frequency) * feature->factor * feature->factor;
}

static void add_strongest_inputs(GArray *bands, const CasNetwork *network, int n_steps, int count,
                                 const CasEncoding *encoding) {
  g_autofree double *squares = weigh_inputs(network, n_steps);
  g_autofree gboolean *is_picked = g_new0(gboolean, network->n_inputs);
  for (int input = 0; encoding && input < network->n_inputs; input++)
    squares[input] *= variance_of(encoding, input);
  for (int rank = 0; rank < count; rank++) {
    int best = -1;
    for (int input = 0; input < network->n_inputs; input++)
      if (!is_picked[input] && (best < 0 || squares[input] > squares[best]))
        best = input;
    is_picked[MAX(best, 0)] = TRUE;
  }
  for (int input = 0; input < network->n_inputs; input++)
    if (is_picked[input])
      add_bands(bands, (CasBand){CAS_BAND_INPUT, input, .n_nodes = 1}, 0, 1, 1, encoding);
  CasBand rest = {CAS_BAND_INPUT, .n_nodes = network->n_inputs - count, .is_rest = TRUE};
  rest.label = g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%d other", "%d others", rest.n_nodes),
                               rest.n_nodes);
  g_array_append_val(bands, rest);
}

/* No one of a picture's pixels or features means anything by itself. */
static void add_picture_band(GArray *bands, const CasEncoding *encoding) {
  CasImageShape image = cas_encoding_image(encoding);
  int count = encoding->pictures->n_values;
  CasBand band = {CAS_BAND_INPUT, .n_nodes = (int)encoding->inputs->len, .is_whole = TRUE,
                  .is_picture = image.width > 0};
  band.label = band.is_picture
                   ? g_strdup_printf(_("%d × %d pixels"), image.width, image.height)
                   : g_strdup_printf(
                         g_dngettext(GETTEXT_PACKAGE, "%d feature", "%d features", count), count);
  g_array_append_val(bands, band);
}

static gboolean reads_only_pictures(const CasEncoding *encoding) {
  const CasPictureFormat *format = encoding ? encoding->pictures : NULL;
  return format && (format->features ? (int)encoding->fields->len <= format->n_values
                                     : cas_encoding_image(encoding).width > 0);
}

/* Neighbouring groups with the same sources make one layer. */
static GArray *find_layers(const CasNetwork *network, int first) {
  GArray *layers = g_array_new(FALSE, FALSE, sizeof(CasBand));
  const CasGroup *outputs = cas_network_group_of(network, network->n_nodes - network->n_outputs);
  for (const CasGroup *group = cas_network_group_of(network, first); group < outputs; group++) {
    if (layers->len == 0 || group->first_source != group[-1].first_source ||
        group->n_sources != group[-1].n_sources)
      g_array_append_vals(
          layers, &(CasBand){CAS_BAND_HIDDEN, group->first_node, .layer = (int)layers->len}, 1);
    g_array_index(layers, CasBand, layers->len - 1).n_nodes += group->n_units;
  }
  return layers;
}

/* Returns the number of layers. */
static int add_hidden_bands(GArray *bands, const CasNetwork *network, CasDiagramRoom room, int step,
                            int n_steps) {
  int first = network->n_inputs + n_steps;
  int n_hidden = cas_network_hidden_units(network) - n_steps;
  g_autoptr(GArray) layers = find_layers(network, first);
  int n_layers = (int)layers->len;
  if (n_layers == n_hidden || (network->sketch && cas_network_is_cascade(network)) ||
      n_layers > MIN(CAS_MAX_DRAWN_LAYERS, room.hidden)) {
    step = network->sketch && cas_network_is_cascade(network)
               ? MAX(step, network->groups[0].n_units)
               : step;
    add_bands(bands, (CasBand){CAS_BAND_HIDDEN, first, .n_nodes = n_hidden}, first, room.hidden,
              step, NULL);
    return 0;
  }
  for (int layer = 0; layer < n_layers; layer++)
    add_bands(bands, g_array_index(layers, CasBand, layer), first,
              room.is_brief ? room.layer : MIN(room.layer, room.hidden / n_layers), step, NULL);
  return n_layers;
}

typedef struct {
  int count;
  int change;
  double sum, squares;
} Total;

static void link_totals(CasDiagram *diagram, const Total *totals, int to) {
  for (int from = 0; from < to; from++)
    if (totals[from].count > 0) {
      double size = sqrt(totals[from].squares / totals[from].count);
      double weight = diagram->bands[from].is_whole
                          ? sqrt(totals[from].squares / diagram->bands[to].n_nodes)
                          : copysign(size, totals[from].sum);
      CasLink link = {from, to, totals[from].count, .weight = weight,
                      .change = totals[from].change};
      g_array_append_val(diagram->links, link);
    }
}

static void link_from_sketch(CasDiagram *diagram, const CasNetwork *network, const int *band_of) {
  g_autoptr(GArray) edges = cas_sketch_edges(network);
  const int *firsts = (const int *)edges->data;
  gsize n_bands = diagram->n_bands;
  g_autofree Total *totals = g_new0(Total, n_bands * n_bands);
  g_autofree int *counts = g_new0(int, edges->len);
  for (int to = 1; to < (int)edges->len - 1; to++) {
    cas_sketch_count(network, edges, to, counts);
    for (int from = 0; from <= to; from++) {
      double weight = g_array_index(network->sketch, float, cas_sketch_cell(from, to));
      Total *total =
          &totals[band_of[firsts[to]] * n_bands + (from > 0 ? band_of[firsts[from]] : 0)];
      total->count += counts[from];
      total->sum += counts[from] * weight;
      total->squares += counts[from] * weight * weight;
    }
  }
  for (int to = diagram->first_hidden; to < diagram->n_bands; to++)
    link_totals(diagram, totals + to * n_bands, to);
}

static void link_into(CasDiagram *diagram, const CasNetwork *network, const gint8 *changes,
                      const int *band_of, int to) {
  g_autofree Total *totals = g_new0(Total, diagram->n_bands);
  const CasBand *band = &diagram->bands[to];
  for (int node = band->first_node; node < band->first_node + band->n_nodes; node++) {
    const CasGroup *group = cas_network_group_of(network, node);
    const float *weights = cas_network_weights_into(network, node);
    for (int place = 0; place <= group->n_sources; place++) {
      int index = (int)(weights - network->weights) + place;
      if (!cas_network_has_weight(network, index))
        continue;
      Total *total =
          &totals[place == 0 ? 0 : band_of[cas_network_source(network, group, node, place - 1)]];
      total->count++;
      if (changes && changes[index] != 0)
        total->change = changes[index] > 0 ? 1 : -1;
      total->sum += weights[place];
      total->squares += (double)weights[place] * weights[place];
    }
  }
  link_totals(diagram, totals, to);
}

static void find_loop(CasBand *band, const CasNetwork *network) {
  Total total = {0};
  for (int node = band->first_node; node < band->first_node + band->n_nodes; node++) {
    int index = cas_network_weight_index(network, node, node);
    if (!cas_network_has_weight(network, index))
      continue;
    total.count++;
    total.sum += network->weights[index];
    total.squares += (double)network->weights[index] * network->weights[index];
  }
  band->has_loop = total.count > 0;
  band->loop = copysign(sqrt(total.squares / MAX(total.count, 1)), total.sum);
}

static int compare_links(gconstpointer a, gconstpointer b) {
  double first = fabs(((const CasLink *)a)->weight);
  double second = fabs(((const CasLink *)b)->weight);
  return (first > second) - (first < second);
}

static void add_links(CasDiagram *diagram, const CasNetwork *network, const gint8 *changes) {
  g_autofree int *band_of = g_new0(int, network->n_nodes);
  for (int input = 0; input < network->n_inputs; input++)
    band_of[input] = diagram->first_hidden - 1;
  for (int b = 1; b < diagram->n_bands; b++)
    for (int offset = 0; !diagram->bands[b].is_rest && offset < diagram->bands[b].n_nodes; offset++)
      band_of[diagram->bands[b].first_node + offset] = b;
  for (int node = network->n_inputs; node < network->n_inputs + diagram->n_steps; node++)
    band_of[node] = band_of[cas_step_at(network, node).input];
  if (diagram->is_sketched)
    link_from_sketch(diagram, network, band_of);
  for (int to = diagram->first_hidden; !diagram->is_sketched && to < diagram->n_bands; to++)
    link_into(diagram, network, changes, band_of, to);

  g_array_sort(diagram->links, compare_links);
  CasLink *links = (CasLink *)diagram->links->data;
  guint count = diagram->links->len;
  diagram->full_weight = count > 0 ? fabs(links[(int)(count * FULL_STRENGTH_QUANTILE)].weight) : 0;
  double largest_out = 0;
  for (guint i = 0; i < count; i++)
    if (links[i].to >= diagram->first_output && links[i].from > 0)
      largest_out = fabs(links[i].weight);
  for (guint i = 0; diagram->full_weight > 0 && i < count; i++) {
    links[i].strength = fmin(fabs(links[i].weight) / diagram->full_weight, 1);
    gboolean has_own_scale = links[i].to >= diagram->first_output && largest_out > 0;
    links[i].emphasis =
        fmax(links[i].strength, has_own_scale ? fmin(fabs(links[i].weight) / largest_out, 1) : 0);
  }
}

CasDiagram *cas_diagram_new(const CasNetwork *network, const CasEncoding *encoding,
                            CasDiagramRoom room, const gint8 *changes) {
  CasDiagram *diagram = g_new0(CasDiagram, 1);
  int n_hidden = cas_network_hidden_units(network);
  diagram->is_sketched =
      network->sketch &&
      (!network->weights || (room.inputs < MIN_ROOM_FOR_WEIGHTS && !room.is_brief));
  diagram->n_steps = room.is_brief ? cas_count_steps(network) : 0;
  CasBinSizes steps = diagram->is_sketched ? cas_sketch_bin_sizes(network) : (CasBinSizes){1, 1, 1};
  GArray *bands = g_array_new(FALSE, FALSE, sizeof(CasBand));
  CasBand bias = {CAS_BAND_BIAS, -1, 1, .label = g_strdup(_("bias"))};
  g_array_append_val(bands, bias);
  const CasEncoding *columns = network->n_inputs == (int)encoding->inputs->len ? encoding : NULL;
  gboolean ranks = room.is_brief || (room.ranks_inputs && columns && !diagram->is_sketched);
  if (reads_only_pictures(columns))
    add_picture_band(bands, columns);
  else if (ranks && network->weights && room.inputs > 1 && network->n_inputs > room.inputs)
    add_strongest_inputs(bands, network, diagram->n_steps, room.inputs - 1, columns);
  else
    add_bands(bands, (CasBand){CAS_BAND_INPUT, .n_nodes = network->n_inputs}, 0, room.inputs,
              steps.inputs, columns);
  diagram->first_hidden = (int)bands->len;
  diagram->n_layers = add_hidden_bands(bands, network, room, steps.hidden, diagram->n_steps);
  diagram->first_output = (int)bands->len;
  int first_output = network->n_inputs + n_hidden;
  add_bands(bands, (CasBand){CAS_BAND_OUTPUT, first_output, .n_nodes = network->n_outputs},
            first_output, room.is_brief && network->n_outputs > room.outputs ? 1 : room.outputs,
            steps.outputs, encoding);
  diagram->n_bands = (int)bands->len;
  diagram->bands = (CasBand *)g_array_free(bands, FALSE);
  diagram->links = g_array_new(FALSE, FALSE, sizeof(CasLink));
  add_links(diagram, network, changes);
  gboolean has_memory = cas_network_has_memory(network);
  for (int b = diagram->first_hidden; has_memory && b < diagram->first_output; b++)
    find_loop(&diagram->bands[b], network);
  return diagram;
}

void cas_diagram_free(CasDiagram *diagram) {
  for (int b = 0; b < diagram->n_bands; b++)
    g_free(diagram->bands[b].label);
  g_free(diagram->bands);
  g_array_unref(diagram->links);
  g_free(diagram);
}

/* The strongest links of all would be a tangle around a few units, and leave the rest unjoined. */
gboolean *cas_diagram_chief_links(const CasDiagram *diagram, int count) {
  const CasLink *links = (const CasLink *)diagram->links->data;
  gboolean *is_chief = g_new0(gboolean, diagram->links->len);
  g_autofree int *into = g_new0(int, diagram->n_bands);
  g_autofree gboolean *leads_on = g_new0(gboolean, diagram->n_bands);
  g_autofree gboolean *answers = g_new0(gboolean, diagram->n_bands);
  gboolean joins_units = count > 0;
  for (int i = (int)diagram->links->len - 1; i >= 0; i--) {
    int from = links[i].from;
    gboolean ends = links[i].to >= diagram->first_output;
    int most = from == 0 ? 0 : ends ? LINKS_INTO_OUTPUT : LINKS_INTO_UNIT;
    is_chief[i] = into[links[i].to] < most || !leads_on[from] ||
                  (joins_units && ends && from >= diagram->first_hidden && !answers[from]);
    into[links[i].to] += from > 0;
    leads_on[from] = TRUE;
    answers[from] |= ends;
    count -= is_chief[i];
  }
  for (int i = (int)diagram->links->len - 1; i >= 0 && count > 0; i--) {
    count -= !is_chief[i];
    is_chief[i] = TRUE;
  }
  return is_chief;
}

void cas_diagram_draw_label(const CasDiagram *diagram, const CasBand *band, CasCanvas *canvas,
                            double x, double y, CasTextStyle style) {
  gboolean is_output = band->kind == CAS_BAND_OUTPUT;
  const CasBand *first = diagram->bands + (is_output ? diagram->first_output : 0);
  int count = is_output ? diagram->n_bands - diagram->first_output : diagram->first_hidden;
  g_autofree const char **labels = g_new0(const char *, count);
  for (int b = 0; b < count; b++)
    labels[b] = first[b].label;
  cas_draw_label(canvas, x, y, labels, count, (int)(band - first), style);
}

char *cas_diagram_describe_band(const CasBand *band) {
  if (band->kind != CAS_BAND_HIDDEN)
    return g_strdup(band->label);
  return g_strdup_printf(band->n_nodes > 1 ? _("units %s") : _("unit %s"), band->label);
}

char *cas_diagram_describe_link(const CasDiagram *diagram, const CasLink *link) {
  g_autofree char *from = cas_diagram_describe_band(&diagram->bands[link->from]);
  g_autofree char *to = cas_diagram_describe_band(&diagram->bands[link->to]);
  if (diagram->bands[link->from].is_whole)
    return g_strdup_printf(_("%s → %s\n%d weights, of length %.4g into a unit"), from, to,
                           link->n_weights, link->weight);
  if (link->n_weights == 1)
    return g_strdup_printf(_("%s → %s\nWeight: %.4g"), from, to, link->weight);
  return g_strdup_printf(_("%s → %s\n%d weights, root mean square %.4g"), from, to, link->n_weights,
                         fabs(link->weight));
}
