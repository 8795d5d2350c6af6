/* Fills in the @names@ of export.c.in, and keeps the lines after its @if name@ or its @else@. A
 * user's text goes only into string literals. */
#include "model-resource.h"
#include "model/export.h"

#define WEIGHTS_A_LINE 5
#define INDICES_A_LINE 12

/* The text for a name, to be written into. */
static GString *blank(GHashTable *blanks, const char *name) {
  if (!g_hash_table_contains(blanks, name))
    g_hash_table_insert(blanks, (char *)name, g_string_new(NULL));
  return g_hash_table_lookup(blanks, name);
}

static void free_blank(gpointer text) {
  g_string_free(text, TRUE);
}

/* Plain ASCII, whatever the compiler's character set. Question marks could start trigraphs. */
static void add_string(GString *out, const char *text) {
  g_autofree char *escaped = g_strescape(text, NULL);
  g_autoptr(GString) literal = g_string_new(escaped);
  g_string_replace(literal, "?", "\\?", 0);
  g_string_append_printf(out, "  \"%s\",\n", literal->str);
}

static void add_real(GString *out, const char *before, double value, const char *after) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  const char *infinity = value < 0 ? "-INFINITY" : "INFINITY";
  g_string_append_printf(out, "%s%s%s", before,
                         isinf(value) ? infinity : g_ascii_dtostr(text, sizeof text, value), after);
}

/* `index` is that of the first in its list. */
static void add_floats(GString *out, const float *values, int count, int index) {
  for (int i = 0; i < count; i++) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(out, (index + i) % WEIGHTS_A_LINE ? " %sf," : "\n  %sf,",
                           values[i] == 0 ? "0.0"
                                          : g_ascii_formatd(text, sizeof text, "%.8e", values[i]));
  }
}

static void add_index(GString *out, int value, int place) {
  g_string_append_printf(out, place % INDICES_A_LINE ? " %d," : "\n  %d,", value);
}

static void add_range(GString *out, const CasModel *model, int input) {
  CasLimits usual = cas_model_usual_range(model, input);
  const float ends[] = {(float)usual.floor, (float)usual.ceiling};
  g_string_append(out, "  {");
  for (gsize i = 0; i < G_N_ELEMENTS(ends); i++) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (isinf(ends[i]))
      add_real(out, "", ends[i], ", ");
    else
      g_string_append_printf(out, "%sf, ", g_ascii_formatd(text, sizeof text, "%#.9g", ends[i]));
  }
  add_real(out, "", usual.least, ", ");
  add_real(out, "", usual.most, ", ");
  g_string_append_printf(out, "%d},\n", cas_model_input(model, input)->expects_gaps != 0);
}

static void fill_inputs(GHashTable *blanks, const CasModel *model) {
  GString *firsts = g_string_append(blank(blanks, "first_categories"), "\n  0,");
  int n_categories = 0;
  for (int i = 0; i < (int)model->inputs->len; i++) {
    const CasField *input = cas_model_input(model, i);
    add_string(blank(blanks, "input_names"), input->name);
    add_string(blank(blanks, "input_units"), cas_export_unit(input));
    add_range(blank(blanks, "ranges"), model, i);
    for (guint c = 0; input->categories && c < input->categories->len; c++, n_categories++)
      add_string(blank(blanks, "categories"), input->categories->pdata[c]);
    add_index(firsts, n_categories, i + 1);
  }
}

/* The name that export.c.in has for a kind, after the prefix. */
static const char *name_of(CasFeatureKind kind) {
  switch (kind) {
  case CAS_FEATURE_NUMBER:
    return "NUMBER";
  case CAS_FEATURE_LOG:
    return "LOG";
  case CAS_FEATURE_GAP:
    return "GAP";
  case CAS_FEATURE_CATEGORY:
    return "CATEGORY";
  case CAS_FEATURE_NO_CATEGORY:
    return "NO_CATEGORY";
  case CAS_FEATURE_EFFECT:
    return "EFFECT";
  case CAS_FEATURE_TREND:
    return "TREND";
  case CAS_FEATURE_WAVE:
    return "WAVE";
  case CAS_FEATURE_WEEKDAY:
    return "WEEKDAY";
  }
  g_assert_not_reached();
}

static void fill_features(GHashTable *blanks, const CasEncoding *encoding) {
  GString *out = blank(blanks, "features");
  int n_effects = 0;
  for (int f = 0; f < (int)encoding->inputs->len; f++) {
    const CasFeature *feature = cas_encoding_input(encoding, f);
    const CasLimits *limits = &feature->limits;
    const double reals[] = {feature->offset, feature->factor, feature->fill,
                            limits->least,   limits->most,    limits->floor,
                            limits->ceiling, feature->origin, feature->width};
    g_string_append_printf(out, "  {%s_%s, %d, %d", blank(blanks, "PREFIX")->str,
                           name_of(feature->kind), feature->field,
                           feature->effects ? n_effects : feature->level);
    for (gsize i = 0; i < G_N_ELEMENTS(reals); i++)
      add_real(out, ", ", reals[i], i + 1 < G_N_ELEMENTS(reals) ? "" : "},\n");
    if (!feature->effects)
      continue;
    add_floats(blank(blanks, "effects"), (const float *)feature->effects->data,
               (int)feature->effects->len, n_effects);
    n_effects += (int)feature->effects->len;
  }
}

static void fill_outputs(GHashTable *blanks, const CasModel *model) {
  for (int o = 0; o < cas_model_n_outputs(model); o++) {
    g_autofree char *name = cas_model_output_name(model, o);
    add_string(blank(blanks, "output_names"), name);
    if (model->n_classes > 0)
      continue;
    const CasFeature *output = cas_encoding_output(model->encoding, o);
    add_real(blank(blanks, "targets"), "  {", output->offset, "");
    add_real(blank(blanks, "targets"), ", ", output->factor != 0 ? 1 / output->factor : 0, "},\n");
  }
}

static int count_sources_in_use(const CasNetwork *network, const CasGroup *group, int node) {
  const float *weights = cas_network_weights_into(network, node);
  int count = 0;
  for (int s = 0; s < group->n_sources; s++)
    count += weights[1 + s] != 0;
  return count;
}

/* Where most connections are gone, those that are left take less room with their sources. */
static gboolean lists_sources(const CasNetwork *network, const CasGroup *group) {
  double n_used = 0;
  for (int unit = 0; unit < group->n_units; unit++)
    n_used += count_sources_in_use(network, group, group->first_node + unit);
  return group->first_source == CAS_LISTED ||
         2 * n_used < (double)group->n_units * group->n_sources;
}

typedef struct {
  GString *weights, *listed;
  int n_weights, n_listed;
} Lists;

static void add_unit(Lists *lists, const CasNetwork *network, int node, gboolean is_listed) {
  const CasGroup *group = cas_network_group_of(network, node);
  const float *weights = cas_network_weights_into(network, node);
  if (is_listed)
    add_index(lists->listed, count_sources_in_use(network, group, node), lists->n_listed++);
  for (int w = 0; w < cas_group_stride(*group); w++) {
    gboolean is_listed_source = is_listed && w > 0 && w <= group->n_sources;
    if (is_listed_source && weights[w] == 0)
      continue;
    add_floats(lists->weights, weights + w, 1, lists->n_weights++);
    if (is_listed_source)
      add_index(lists->listed, cas_network_source(network, group, node, w - 1), lists->n_listed++);
  }
}

/* A model of sequences goes step by step, even one that has found no use for a memory. */
static gboolean takes_steps(const CasModel *model) {
  return model->encoding->sequences != CAS_SEQUENCES_NONE || cas_network_has_memory(model->network);
}

static void fill_network(GHashTable *blanks, const CasModel *model) {
  const CasNetwork *network = model->network;
  GString *groups = blank(blanks, "groups");
  guint used = 0;
  int n_memories = 0;
  Lists lists = {.weights = blank(blanks, "weights"), .listed = blank(blanks, "listed")};
  for (const CasGroup *group = network->groups; group < network->groups + network->n_groups;
       group++) {
    gboolean is_listed = lists_sources(network, group);
    for (int unit = 0; unit < group->n_units; unit++)
      add_unit(&lists, network, group->first_node + unit, is_listed);
    g_string_append_printf(groups, "  {%d, %d, %d, %d, %d", group->n_units,
                           is_listed ? CAS_LISTED : group->first_source, group->n_sources,
                           group->activation, group->activation == CAS_ACTIVATION_SOFTMAX);
    if (takes_steps(model))
      g_string_append_printf(groups, ", %d, %d", group->memory == CAS_MEMORY_LOOP,
                             group->memory == CAS_MEMORY_MEAN);
    g_string_append(groups, "},\n");
    n_memories += group->memory != CAS_MEMORY_NONE ? group->n_units : 0;
    if (!(used >> group->activation & 1))
      g_string_append_printf(blank(blanks, "activations"), "  case %d: /* %s */\n    return %s;\n",
                             group->activation, cas_activation_ids[group->activation],
                             cas_activation_formula(group->activation));
    used |= 1U << group->activation;
  }
  add_real(blank(blanks, "n_memories"), "", MAX(n_memories, 1), "");
}

static void fill_constants(GHashTable *blanks, const CasModel *model, const char *prefix) {
  const CasNetwork *network = model->network;
  const CasPictureFormat *pictures =
      model->encoding->pictures ? model->encoding->pictures : &(CasPictureFormat){0};
  const struct {
    const char *name;
    double value;
  } constants[] = {
      {"n_inputs", model->inputs->len},
      {"n_outputs", cas_model_n_outputs(model)},
      {"n_features", network->n_inputs},
      {"n_groups", network->n_groups},
      {"n_nodes", network->n_nodes},
      {"narrow", network->n_nodes <= G_MAXUINT16},
      {"n_connections", cas_network_connections(network)},
      {"n_last", network->n_outputs},
      {"limit", CAS_MAX_MAGNITUDE},
      {"is_classifier", model->n_classes > 0},
      {"least_score", CAS_LEAST_SCORE},
      {"threshold", model->threshold},
      {"steps", takes_steps(model)},
      {"whole", model->encoding->sequences == CAS_SEQUENCES_WHOLE},
      {"pixels", pictures->n_values > 0 && !pictures->features},
      {"pretrained", pictures->features != NULL},
      {"width", pictures->shape.width},
      {"height", pictures->shape.height},
      {"channels", pictures->shape.channels},
      {"n_picture_values", pictures->n_values},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(constants); i++)
    add_real(blank(blanks, constants[i].name), "", constants[i].value, "");
  for (const char *digit = pictures->checksum; digit && g_ascii_isxdigit(*digit); digit++)
    g_string_append_c(blank(blanks, "checksum"), *digit);
  g_string_append(blank(blanks, "blank"), CAS_BLANK_LABEL);
  g_string_append(blank(blanks, "version"), CAS_VERSION);
  g_string_append(blank(blanks, "prefix"), prefix);
  g_string_ascii_up(g_string_append(blank(blanks, "PREFIX"), prefix));
}

static GBytes *fill_in(const char *template, GHashTable *blanks) {
  g_auto(GStrv) pieces = g_strsplit(template, "@", -1);
  GString *out = g_string_new(pieces[0]);
  gboolean is_kept = TRUE;
  for (char **piece = pieces + 1; *piece; piece += 2) {
    const char *name = piece[0];
    const char *text = piece[1] + strlen("\n");
    if (g_str_has_prefix(name, "if ")) {
      is_kept = !g_str_equal(blank(blanks, name + strlen("if "))->str, "0");
    } else if (g_str_equal(name, "else")) {
      is_kept = !is_kept;
    } else if (g_str_equal(name, "end")) {
      is_kept = TRUE;
    } else {
      g_string_append(out, is_kept ? blank(blanks, name)->str : "");
      text = piece[1];
    }
    g_string_append(out, is_kept ? text : "");
  }
  return g_string_free_to_bytes(out);
}

GBytes *cas_model_to_c(const CasModel *model, const char *prefix, GError **error) {
  g_autoptr(GBytes) template =
      g_resource_lookup_data(cas_model_get_resource(), "/model/export.c.in", 0, error);
  if (!template)
    return NULL;
  g_autoptr(GHashTable) blanks = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_blank);
  fill_constants(blanks, model, prefix);
  fill_inputs(blanks, model);
  fill_features(blanks, model->encoding);
  fill_outputs(blanks, model);
  fill_network(blanks, model);
  return fill_in(g_bytes_get_data(template, NULL), blanks);
}
