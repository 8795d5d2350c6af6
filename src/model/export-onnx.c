/* A model as ONNX operators of the default domain. A user's text is only ever the value of a string
 * or of metadata, never a name in the graph. */
#include "core/json.h"
#include "model/export.h"
#include "model/onnx-network.h"
#include "model/onnx-pictures.h"

/* Strings can be compared from opset 19 on. Without them, older runtimes will do. */
#define PLAIN_IR 7
#define PLAIN_OPSET 13
#define STRINGS_IR 9
#define STRINGS_OPSET 19

/* The graph's inputs, by whether they hold categories. */
static const char *const input_names[] = {"numbers", "categories"};

static const char *double_scalar(CasOnnx *graph, double value) {
  return cas_onnx_tensor(graph, CAS_ONNX_DOUBLE, 0, 0, &value);
}

/* A vector of one double member of every feature. */
static const char *member_vector(CasOnnx *graph, const GArray *features, glong member) {
  g_autofree double *values = g_new(double, features->len);
  for (guint f = 0; f < features->len; f++)
    values[f] = G_STRUCT_MEMBER(double, &g_array_index(features, CasFeature, f), member);
  return cas_onnx_tensor(graph, CAS_ONNX_DOUBLE, (int)features->len, 0, values);
}
#define VECTOR(graph, features, member)                                                            \
  member_vector(graph, features, G_STRUCT_OFFSET(CasFeature, member))

static const char *to_doubles(CasOnnx *graph, const char *x) {
  return cas_onnx_op_with(graph, "Cast", "to", CAS_ONNX_DOUBLE, x);
}

/* The model's inputs before this one come from the graph's "pixels". An array of pictures may hold
 * any numbers, so those stay numbers. */
static int first_column(const CasModel *model) {
  const CasPictureFormat *pictures = model->encoding->pictures;
  return pictures && (pictures->column || pictures->features) ? pictures->n_values : 0;
}

static int count_inputs(const CasModel *model, gboolean categorical) {
  int count = 0;
  for (int i = first_column(model); i < (int)model->inputs->len; i++)
    count += (cas_model_input(model, i)->categories != NULL) == categorical;
  return count;
}

/* In the next six, `x` has a column for each of the features: the value that it transforms. */

static const char *add_admitted(CasOnnx *graph, const GArray *features, const char *x) {
  const char *above =
      cas_onnx_op(graph, "GreaterOrEqual", x, VECTOR(graph, features, limits.least));
  const char *below = cas_onnx_op(graph, "LessOrEqual", x, VECTOR(graph, features, limits.most));
  return cas_onnx_op(graph, "And", above, below);
}

static const char *add_limits(CasOnnx *graph, const GArray *features, const char *x) {
  const char *admitted = add_admitted(graph, features, x);
  x = cas_onnx_op(graph, "Max", x, VECTOR(graph, features, limits.floor));
  x = cas_onnx_op(graph, "Min", x, VECTOR(graph, features, limits.ceiling));
  return cas_onnx_op(graph, "Where", admitted, x, VECTOR(graph, features, fill));
}

static const char *add_logarithms(CasOnnx *graph, const GArray *features, const char *x) {
  x = cas_onnx_op(graph, "Sub", x, VECTOR(graph, features, origin));
  x = cas_onnx_op(graph, "Div", x, VECTOR(graph, features, width));
  const char *size = cas_onnx_op(graph, "Abs", x);
  size = cas_onnx_op(graph, "Add", size, double_scalar(graph, 1));
  size = cas_onnx_op(graph, "Log", size);
  return cas_onnx_op(graph, "Mul", size, cas_onnx_op(graph, "Sign", x));
}

static const char *add_waves(CasOnnx *graph, const GArray *features, const char *x) {
  x = cas_onnx_op(graph, "Sub", x, VECTOR(graph, features, origin));
  x = cas_onnx_op(graph, "Mul", x, double_scalar(graph, 2 * G_PI));
  return cas_onnx_op(graph, "Sin", cas_onnx_op(graph, "Div", x, VECTOR(graph, features, width)));
}

static const char *add_weekdays(CasOnnx *graph, const GArray *features, const char *x) {
  const char *week = VECTOR(graph, features, width);
  x = cas_onnx_op(graph, "Sub", x, VECTOR(graph, features, origin));
  x = cas_onnx_op_with(graph, "Mod", "fmod", 1, x, week);
  x = cas_onnx_op_with(graph, "Mod", "fmod", 1, cas_onnx_op(graph, "Add", x, week), week);
  return to_doubles(graph, cas_onnx_op(graph, "Less", x, double_scalar(graph, 1)));
}

/* A gap among categories is the empty string. */
static const char *add_matches(CasOnnx *graph, const GArray *features, const char *x) {
  g_autofree const char **names = g_new(const char *, features->len);
  for (guint f = 0; f < features->len; f++) {
    const char *name = g_array_index(features, CasFeature, f).category;
    names[f] = name ? name : "";
  }
  const char *known = cas_onnx_tensor(graph, CAS_ONNX_STRING, (int)features->len, 0, names);
  return to_doubles(graph, cas_onnx_op(graph, "Equal", x, known));
}

/* The features are of one field, and `x` has its column once. */
static const char *add_effects(CasOnnx *graph, const GArray *features, const CasField *field,
                               const char *x) {
  int n_categories = (int)field->categories->len;
  g_autoptr(GArray) table = g_array_new(FALSE, FALSE, sizeof(float));
  for (guint f = 0; f < features->len; f++)
    g_array_append_vals(table, g_array_index(features, CasFeature, f).effects->data, n_categories);
  const char *known =
      cas_onnx_tensor(graph, CAS_ONNX_STRING, n_categories, 0, field->categories->pdata);
  x = cas_onnx_op_with(graph, "Cast", "to", CAS_ONNX_FLOAT, cas_onnx_op(graph, "Equal", x, known));
  const char *effects =
      cas_onnx_tensor(graph, CAS_ONNX_FLOAT, (int)features->len, n_categories, table->data);
  return to_doubles(graph, cas_onnx_op_with(graph, "Gemm", "transB", 1, x, effects));
}

/* As cas_feature_apply(), for a batch of features of one kind. `columns` has each field's place in
 * its tensor, which is of numbers or of categories. */
static const char *add_batch(CasOnnx *graph, const CasModel *model, const GArray *batch,
                             const char *const tensors[2], const gint64 *columns) {
  const CasFeature *first = &g_array_index(batch, CasFeature, 0);
  g_autoptr(GArray) picked = g_array_new(FALSE, FALSE, sizeof(gint64));
  for (guint f = 0; f < (first->kind == CAS_FEATURE_EFFECT ? 1 : batch->len); f++)
    g_array_append_vals(picked, &columns[g_array_index(batch, CasFeature, f).field], 1);
  const char *x =
      cas_onnx_columns(graph, tensors[cas_feature_kind_is_categorical(first->kind)], picked);
  switch (first->kind) {
  case CAS_FEATURE_NUMBER:
  case CAS_FEATURE_TREND:
    return add_limits(graph, batch, x);
  case CAS_FEATURE_WAVE:
    return add_waves(graph, batch, add_limits(graph, batch, x));
  case CAS_FEATURE_WEEKDAY:
    return add_weekdays(graph, batch, add_limits(graph, batch, x));
  case CAS_FEATURE_LOG:
    return add_logarithms(graph, batch, add_limits(graph, batch, x));
  case CAS_FEATURE_GAP:
    return to_doubles(graph, cas_onnx_op(graph, "Not", add_admitted(graph, batch, x)));
  case CAS_FEATURE_CATEGORY:
  case CAS_FEATURE_NO_CATEGORY:
    return add_matches(graph, batch, x);
  case CAS_FEATURE_EFFECT:
    return add_effects(graph, batch, cas_model_input(model, first->field), x);
  }
  g_assert_not_reached();
}

/* Declares the graph's inputs, and gives the numbers, with a picture's `values` (or NULL) first. */
static const char *declare_inputs(CasOnnx *graph, const CasModel *model, const char *values) {
  for (int categorical = FALSE; categorical <= TRUE; categorical++)
    if (count_inputs(model, categorical) > 0)
      cas_onnx_input(graph, input_names[categorical],
                     categorical ? CAS_ONNX_STRING : CAS_ONNX_DOUBLE,
                     CAS_ONNX_SHAPE(CAS_ONNX_ROWS, count_inputs(model, categorical)));
  if (!values)
    return input_names[FALSE];
  return count_inputs(model, FALSE) > 0
             ? cas_onnx_op_with(graph, "Concat", "axis", 1, values, input_names[FALSE])
             : values;
}

/* Each field's column among the numbers, or among the categories. */
static gint64 *place_fields(const CasModel *model) {
  gint64 *columns = g_new(gint64, model->inputs->len);
  int counts[2] = {0};
  for (int i = 0; i < (int)model->inputs->len; i++)
    columns[i] = counts[cas_model_input(model, i)->categories != NULL]++;
  return columns;
}

/* The categories, with the blank's label for each empty cell of a column that has one. */
static const char *name_blanks(CasOnnx *graph, const CasModel *model) {
  g_autoptr(GPtrArray) empty = g_ptr_array_new();
  gboolean has_blanks = FALSE;
  for (int i = 0; i < (int)model->inputs->len; i++) {
    const CasField *input = cas_model_input(model, i);
    if (input->categories)
      g_ptr_array_add(empty, cas_field_has_blank(input) ? CAS_BLANK_LABEL : "");
    has_blanks |= cas_field_has_blank(input);
  }
  const char *x = input_names[TRUE];
  if (!has_blanks)
    return x;
  const char *nothing = cas_onnx_tensor(graph, CAS_ONNX_STRING, 0, 0, (const char *[]){""});
  return cas_onnx_op(graph, "Where", cas_onnx_op(graph, "Equal", x, nothing),
                     cas_onnx_tensor(graph, CAS_ONNX_STRING, (int)empty->len, 0, empty->pdata), x);
}

/* Doubles with a column for each feature. All of a kind go at once, so that the graph does not grow
 * with the columns; only effects go field by field. */
static const char *add_transforms(CasOnnx *graph, const CasModel *model, const char *numbers) {
  const GArray *features = model->encoding->inputs;
  g_autofree gint64 *columns = place_fields(model);
  const char *const tensors[] = {numbers, name_blanks(graph, model)};
  g_autoptr(GPtrArray) results = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  g_autoptr(GArray) batch = g_array_new(FALSE, FALSE, sizeof(CasFeature));
  g_autoptr(GArray) order = g_array_new(FALSE, TRUE, sizeof(gint64));
  g_array_set_size(order, features->len);
  gint64 placed = 0;
  for (guint kind = 0; cas_feature_kind_ids[kind]; kind++)
    for (guint f = 0; f < features->len; f++) {
      const CasFeature *feature = &g_array_index(features, CasFeature, f);
      if (feature->kind == kind) {
        g_array_index(order, gint64, f) = placed++;
        g_array_append_vals(batch, feature, 1);
      }
      if (batch->len > 0 && (f + 1 == features->len ||
                             (kind == CAS_FEATURE_EFFECT && feature[1].field != feature->field))) {
        g_ptr_array_add(results, (char *)add_batch(graph, model, batch, tensors, columns));
        g_array_set_size(batch, 0);
      }
    }
  const char *all =
      cas_onnx_node(graph, "Concat", (const CasOnnxAttribute[]){{"axis", .value = 1}, {0}},
                    (const char *const *)results->pdata);
  return cas_onnx_columns(graph, all, order);
}

/* As cas_feature_encode(). Doubles keep time stamps and the like apart until they are scaled. */
static const char *add_scaling(CasOnnx *graph, const GArray *features, const char *x) {
  const char *low = double_scalar(graph, -CAS_MAX_MAGNITUDE);
  const char *high = double_scalar(graph, CAS_MAX_MAGNITUDE);
  x = cas_onnx_op(graph, "Sub", x, VECTOR(graph, features, offset));
  x = cas_onnx_op(graph, "Mul", x, VECTOR(graph, features, factor));
  x = cas_onnx_op(graph, "Clip", x, low, high);
  return cas_onnx_op_with(graph, "Cast", "to", CAS_ONNX_FLOAT, x);
}

/* As cas_model_class_of(): whether the second probability is above the threshold, as an index. */
static const char *add_threshold(CasOnnx *graph, float threshold, const char *probabilities) {
  const char *second = cas_onnx_op_with(graph, "Gather", "axis", 1, probabilities,
                                        cas_onnx_tensor(graph, CAS_ONNX_INT64, 0, 0, &(gint64){1}));
  return cas_onnx_op_with(graph, "Cast", "to", CAS_ONNX_INT64,
                          cas_onnx_op(graph, "Greater", second, cas_onnx_scalar(graph, threshold)));
}

/* A whole sequence has one answer. */
static int answer_rows(const CasModel *model) {
  return model->encoding->sequences == CAS_SEQUENCES_WHOLE ? 1 : CAS_ONNX_ROWS;
}

/* As cas_model_probabilities() and cas_model_class_of(). */
static void add_classes(CasOnnx *graph, const CasModel *model, const char *outputs) {
  const char *one = cas_onnx_scalar(graph, 1);
  if (model->network->n_outputs == 1)
    outputs = cas_onnx_op_with(graph, "Concat", "axis", 1, cas_onnx_op(graph, "Sub", one, outputs),
                               outputs);
  const char *scores =
      cas_onnx_op(graph, "Clip", outputs, cas_onnx_scalar(graph, CAS_LEAST_SCORE), one);
  const char *total = cas_onnx_op(graph, "ReduceSum", scores, cas_onnx_index(graph, 1));
  const char *probabilities = cas_onnx_op(graph, "Div", scores, total);
  const char *best = model->threshold > 0
                         ? add_threshold(graph, model->threshold, probabilities)
                         : cas_onnx_node(graph, "ArgMax",
                                         (const CasOnnxAttribute[]){
                                             {"axis", .value = 1}, {"keepdims", .value = 0}, {0}},
                                         (const char *const[]){outputs, NULL});
  const char *names =
      cas_onnx_tensor(graph, CAS_ONNX_STRING, model->n_classes, 0, model->encoding->classes->pdata);
  cas_onnx_output(graph, "label", CAS_ONNX_STRING, CAS_ONNX_SHAPE(answer_rows(model)),
                  cas_onnx_op(graph, "Gather", names, best));
  cas_onnx_output(graph, "probabilities", CAS_ONNX_FLOAT,
                  CAS_ONNX_SHAPE(answer_rows(model), model->n_classes), probabilities);
}

/* As cas_feature_decode(). */
static void add_values(CasOnnx *graph, const CasModel *model, const char *outputs) {
  const GArray *features = model->encoding->outputs;
  const char *factor = VECTOR(graph, features, factor);
  const char *offset = VECTOR(graph, features, offset);
  const char *wide = to_doubles(graph, outputs);
  cas_onnx_output(graph, "values", CAS_ONNX_DOUBLE,
                  CAS_ONNX_SHAPE(answer_rows(model), (int)features->len),
                  cas_onnx_op(graph, "Add", cas_onnx_op(graph, "Div", wide, factor), offset));
}

static void add_metadata(CasOnnx *graph, const char *key, JsonBuilder *json) {
  g_autofree char *text = cas_json_to_text(json, FALSE);
  cas_onnx_metadata(graph, key, text);
  json_builder_reset(json);
}

/* JSON lists that name the columns of the inputs and outputs, and give the numbers' units and the
 * known categories. */
static void describe(CasOnnx *graph, const CasModel *model) {
  g_autoptr(JsonBuilder) json = json_builder_new();
  for (int categorical = FALSE; categorical <= TRUE; categorical++) {
    cas_json_begin_array(json, NULL);
    for (int i = first_column(model); i < (int)model->inputs->len; i++)
      if ((cas_model_input(model, i)->categories != NULL) == categorical)
        cas_json_add_text(json, NULL, cas_model_input(model, i)->name);
    add_metadata(graph, input_names[categorical], json_builder_end_array(json));
  }
  cas_json_begin_array(json, NULL);
  for (int i = first_column(model); i < (int)model->inputs->len; i++)
    if (!cas_model_input(model, i)->categories)
      cas_json_add_text(json, NULL, cas_export_unit(cas_model_input(model, i)));
  add_metadata(graph, "units", json_builder_end_array(json));
  cas_json_begin_array(json, NULL);
  for (int i = first_column(model); i < (int)model->inputs->len; i++)
    if (cas_model_input(model, i)->categories)
      cas_json_add_texts(json, NULL, cas_model_input(model, i)->categories);
  add_metadata(graph, "known_categories", json_builder_end_array(json));
  cas_json_begin_array(json, NULL);
  for (int o = 0; o < cas_model_n_outputs(model); o++) {
    g_autofree char *name = cas_model_output_name(model, o);
    cas_json_add_text(json, NULL, name);
  }
  add_metadata(graph, model->n_classes > 0 ? "probabilities" : "values",
               json_builder_end_array(json));
  if (model->encoding->sequences != CAS_SEQUENCES_NONE)
    cas_onnx_metadata(graph, "rows", "\"the steps of one sequence\"");
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  if (model->threshold > 0)
    cas_onnx_metadata(graph, "threshold",
                      g_ascii_formatd(text, sizeof text, "%.4f", model->threshold));
}

GBytes *cas_model_to_onnx(const CasModel *model, const char *prefix, GError **error) {
  g_autoptr(CasOnnx) graph = cas_onnx_new(prefix);
  const char *values = NULL;
  if (first_column(model) > 0) {
    values = cas_onnx_pictures(graph, model->encoding->pictures, error);
    if (!values)
      return NULL;
  }
  const char *features = add_transforms(graph, model, declare_inputs(graph, model, values));
  const char *outputs = cas_onnx_network(graph, model->network,
                                         add_scaling(graph, model->encoding->inputs, features));
  if (answer_rows(model) == 1)
    outputs = cas_onnx_op(graph, "Gather", outputs, cas_onnx_index(graph, -1));
  if (model->n_classes > 0)
    add_classes(graph, model, outputs);
  else
    add_values(graph, model, outputs);
  describe(graph, model);
  return count_inputs(model, TRUE) > 0 ? cas_onnx_finish(graph, STRINGS_IR, STRINGS_OPSET, error)
                                       : cas_onnx_finish(graph, PLAIN_IR, PLAIN_OPSET, error);
}
