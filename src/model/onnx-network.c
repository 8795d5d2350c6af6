#include "model/onnx-network.h"

#include <string.h>

/* A listed group is written as a matrix if that is at most this many times as large. */
#define MAX_PADDING 4

/* A tensor with a column for each of some consecutive nodes of the network. */
typedef struct {
  const char *name;
  int first, end;
} Piece;

static GPtrArray *new_names(void) {
  return g_ptr_array_new_null_terminated(1, NULL, TRUE);
}

static const char *join(CasOnnx *graph, const GPtrArray *names) {
  return names->len == 1
             ? names->pdata[0]
             : cas_onnx_node(graph, "Concat", (const CasOnnxAttribute[]){{"axis", .value = 1}, {0}},
                             (const char *const *)names->pdata);
}

/* A tensor of the nodes from `first` to before `end`. The pieces that it spans become one, so each
 * unit of a cascade joins only the one before it to the rest. */
static const char *take_nodes(CasOnnx *graph, GArray *pieces, int first, int end) {
  guint at = 0;
  while (g_array_index(pieces, Piece, at).end <= first)
    at++;
  Piece *piece = &g_array_index(pieces, Piece, at);
  g_autoptr(GPtrArray) names = new_names();
  g_ptr_array_add(names, (char *)piece->name);
  while (piece->end < end) {
    piece->end = piece[names->len].end;
    g_ptr_array_add(names, (char *)piece[names->len].name);
  }
  piece->name = join(graph, names);
  g_array_remove_range(pieces, at + 1, names->len - 1);
  if (piece->first == first && piece->end == end)
    return piece->name;
  const char *starts = cas_onnx_index(graph, first - piece->first);
  const char *ends = cas_onnx_index(graph, end - piece->first);
  return cas_onnx_op(graph, "Slice", piece->name, starts, ends, cas_onnx_index(graph, 1));
}

/* The nodes that a group reads. */
typedef struct {
  const char *name;
  int count;
  int *columns; /* of each of the network's earlier nodes that is among them */
} Sources;

/* These are picked out of the pieces, which stay apart: other members' units may lie between. */
static Sources take_listed(CasOnnx *graph, const GArray *pieces, const CasNetwork *network,
                           const CasGroup *group) {
  Sources sources = {.columns = g_new0(int, group->first_node)};
  for (int node = group->first_node; node < group->first_node + group->n_units; node++)
    for (int s = 0; s < group->n_sources; s++)
      sources.columns[cas_network_source(network, group, node, s)] = TRUE;
  g_autoptr(GPtrArray) names = new_names();
  for (guint p = 0; p < pieces->len; p++) {
    const Piece *piece = &g_array_index(pieces, Piece, p);
    g_autoptr(GArray) picked = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (int node = piece->first; node < piece->end; node++)
      if (sources.columns[node]) {
        sources.columns[node] = sources.count++;
        g_array_append_vals(picked, &(gint64){node - piece->first}, 1);
      }
    if (picked->len > 0)
      g_ptr_array_add(names, (char *)((int)picked->len == piece->end - piece->first
                                          ? piece->name
                                          : cas_onnx_columns(graph, piece->name, picked)));
  }
  sources.name = join(graph, names);
  return sources;
}

/* A group without sources still needs the number of rows, so it reads a node with weight 0. */
static Sources take_sources(CasOnnx *graph, GArray *pieces, const CasNetwork *network,
                            const CasGroup *group) {
  if (group->n_sources > 0 && group->first_source == CAS_LISTED)
    return take_listed(graph, pieces, network, group);
  int first = group->n_sources > 0 ? group->first_source : 0;
  int count = MAX(group->n_sources, 1);
  return (Sources){take_nodes(graph, pieces, first, first + count), count, NULL};
}

static int column_of(const CasNetwork *network, const CasGroup *group, const Sources *sources,
                     int unit, int place) {
  return sources->columns
             ? sources->columns[cas_network_source(network, group, group->first_node + unit, place)]
             : place;
}

/* A vector of each unit's weight at one place, which is -1 for the bias. */
static const char *weights_at(CasOnnx *graph, const CasNetwork *network, const CasGroup *group,
                              int place) {
  g_autofree float *weights = g_new(float, group->n_units);
  for (int u = 0; u < group->n_units; u++)
    weights[u] = cas_network_weights_into(network, group->first_node + u)[1 + place];
  return cas_onnx_tensor(graph, CAS_ONNX_FLOAT, group->n_units, 0, weights);
}

static const char *sum_as_matrix(CasOnnx *graph, const CasNetwork *network, const CasGroup *group,
                                 const Sources *sources) {
  g_autofree float *weights = g_new0(float, (gsize)group->n_units * sources->count);
  for (int u = 0; u < group->n_units; u++) {
    const float *from = cas_network_weights_into(network, group->first_node + u);
    float *row = weights + (gsize)u * sources->count;
    for (int s = 0; s < group->n_sources; s++)
      row[column_of(network, group, sources, u, s)] += from[1 + s];
  }
  const char *matrix =
      cas_onnx_tensor(graph, CAS_ONNX_FLOAT, group->n_units, sources->count, weights);
  return cas_onnx_op_with(graph, "Gemm", "transB", 1, sources->name, matrix,
                          weights_at(graph, network, group, -1));
}

static const char *cast_if(CasOnnx *graph, gboolean wanted, CasOnnxType type, const char *x) {
  return wanted ? cas_onnx_op_with(graph, "Cast", "to", type, x) : x;
}

/* Every unit's first source, then every unit's second, so that no tensor is wider than the group.
 * One source is summed in doubles, as a steep step's bias cancels nearly all of its product. */
static const char *sum_by_place(CasOnnx *graph, const CasNetwork *network, const CasGroup *group,
                                const Sources *sources) {
  gboolean is_exact = group->n_sources == 1;
  const char *x = cast_if(graph, is_exact, CAS_ONNX_DOUBLE, sources->name);
  const char *sums =
      cast_if(graph, is_exact, CAS_ONNX_DOUBLE, weights_at(graph, network, group, -1));
  for (int s = 0; s < group->n_sources; s++) {
    g_autoptr(GArray) picked = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (int u = 0; u < group->n_units; u++)
      g_array_append_vals(picked, &(gint64){column_of(network, group, sources, u, s)}, 1);
    const char *weights =
        cast_if(graph, is_exact, CAS_ONNX_DOUBLE, weights_at(graph, network, group, s));
    const char *products = cas_onnx_op(graph, "Mul", cas_onnx_columns(graph, x, picked), weights);
    sums = cas_onnx_op(graph, "Add", products, sums);
  }
  return cast_if(graph, is_exact, CAS_ONNX_FLOAT, sums);
}

/* Follows the activation's postfix recipe. */
static const char *add_activation(CasOnnx *graph, CasActivation activation, const char *sums) {
  g_auto(GStrv) words = g_strsplit(cas_activation_onnx(activation), " ", -1);
  g_autofree const char **stack = g_new0(const char *, g_strv_length(words) + 1);
  int depth = 0;
  for (char **word = words; *word; word++) {
    char *colon = strchr(*word, ':');
    if (colon) {
      *colon = '\0';
      stack[depth] = NULL;
      depth -= g_ascii_digit_value(colon[1]);
      stack[depth] = cas_onnx_node(graph, *word, NULL, stack + depth);
    } else {
      stack[depth] = g_str_equal(*word, "s")
                         ? sums
                         : cas_onnx_scalar(graph, (float)g_ascii_strtod(*word, NULL));
    }
    depth++;
  }
  return stack[0];
}

typedef struct {
  const CasNetwork *network;
  const CasGroup *group;
} Loops;

static const char *add_looped_step(CasOnnx *graph, const char *state, const char *sums,
                                   gconstpointer data) {
  const Loops *loops = data;
  const char *weights = weights_at(graph, loops->network, loops->group, loops->group->n_sources);
  return add_activation(graph, loops->group->activation,
                        cas_onnx_op(graph, "Add", sums, cas_onnx_op(graph, "Mul", state, weights)));
}

/* In doubles, so that a long sequence's last steps still count. */
static const char *add_running_means(CasOnnx *graph, const char *sums) {
  const char *axis = cas_onnx_tensor(graph, CAS_ONNX_INT64, 0, 0, &(gint64){0});
  const char *one = cas_onnx_tensor(graph, CAS_ONNX_DOUBLE, 0, 0, &(double){1});
  const char *ones = cas_onnx_op(graph, "Expand", one, cas_onnx_op(graph, "Shape", sums));
  const char *totals =
      cas_onnx_op(graph, "CumSum", cast_if(graph, TRUE, CAS_ONNX_DOUBLE, sums), axis);
  return cast_if(graph, TRUE, CAS_ONNX_FLOAT,
                 cas_onnx_op(graph, "Div", totals, cas_onnx_op(graph, "CumSum", ones, axis)));
}

static const char *add_values(CasOnnx *graph, const CasNetwork *network, const CasGroup *group,
                              const char *sums) {
  switch ((CasMemory)group->memory) {
  case CAS_MEMORY_NONE:
    return add_activation(graph, group->activation, sums);
  case CAS_MEMORY_LOOP:
    return cas_onnx_scan(graph, sums, group->n_units, add_looped_step, &(Loops){network, group});
  case CAS_MEMORY_MEAN:
    return add_activation(graph, group->activation, add_running_means(graph, sums));
  }
  g_assert_not_reached();
}

static void add_group(CasOnnx *graph, GArray *pieces, const CasNetwork *network,
                      const CasGroup *group) {
  Sources sources = take_sources(graph, pieces, network, group);
  gboolean is_sparse =
      group->n_sources == 1 || sources.count > MAX_PADDING * MAX(group->n_sources, 1);
  const char *sums = (is_sparse ? sum_by_place : sum_as_matrix)(graph, network, group, &sources);
  g_free(sources.columns);
  Piece piece = {add_values(graph, network, group, sums), group->first_node,
                 group->first_node + group->n_units};
  g_array_append_val(pieces, piece);
}

const char *cas_onnx_network(CasOnnx *graph, const CasNetwork *network, const char *inputs) {
  g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
  g_array_append_vals(pieces, &(Piece){inputs, 0, network->n_inputs}, 1);
  for (int g = 0; g < network->n_groups; g++)
    add_group(graph, pieces, network, &network->groups[g]);
  return take_nodes(graph, pieces, network->n_nodes - network->n_outputs, network->n_nodes);
}
