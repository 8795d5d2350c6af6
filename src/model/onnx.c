#include "model/onnx.h"

#include "core/error.h"

#include <string.h>

/* The field numbers of onnx.proto, a message a line. */
enum { MODEL_IR = 1, MODEL_PRODUCER, MODEL_PRODUCER_VERSION, MODEL_GRAPH = 7, MODEL_OPSET };
enum { MODEL_METADATA = 14 };
enum { OPSET_DOMAIN = 1, OPSET_VERSION };
enum { ENTRY_KEY = 1, ENTRY_VALUE };
enum { GRAPH_NODE = 1, GRAPH_NAME, GRAPH_INITIALIZER = 5, GRAPH_INPUT = 11, GRAPH_OUTPUT };
enum { NODE_INPUT = 1, NODE_OUTPUT, NODE_NAME, NODE_OP, NODE_ATTRIBUTE };
enum {
  ATTRIBUTE_NAME = 1,
  ATTRIBUTE_INT = 3,
  ATTRIBUTE_GRAPH = 6,
  ATTRIBUTE_INTS = 8,
  ATTRIBUTE_TYPE = 20
};
enum { TENSOR_DIMS = 1, TENSOR_TYPE, TENSOR_STRINGS = 6, TENSOR_NAME = 8, TENSOR_RAW };
enum { VALUE_NAME = 1, VALUE_TYPE };
enum { TYPE_TENSOR = 1 };
enum { TENSOR_TYPE_ELEMENT = 1, TENSOR_TYPE_SHAPE };
enum { SHAPE_DIM = 1 };
enum { DIM_VALUE = 1, DIM_NAME };

#define ATTRIBUTE_IS_INT 2
#define ATTRIBUTE_IS_GRAPH 5
#define ATTRIBUTE_IS_INTS 7
#define WIRE_VARINT 0
#define WIRE_BYTES 2

/* A message's fields may come in any order, so both are only ever appended to. */
struct CasOnnx {
  GString *graph;
  GString *metadata;
  GPtrArray *names;
};

static void put_varint(GString *out, guint64 value) {
  for (; value >= 0x80; value >>= 7)
    g_string_append_c(out, (char)(value | 0x80));
  g_string_append_c(out, (char)value);
}

static GString *put_int(GString *out, int field, gint64 value) {
  put_varint(out, field << 3 | WIRE_VARINT);
  put_varint(out, value);
  return out;
}

static GString *put_bytes(GString *out, int field, const void *bytes, gsize size) {
  put_varint(out, field << 3 | WIRE_BYTES);
  put_varint(out, size);
  return g_string_append_len(out, bytes, (gssize)size);
}

static GString *put_text(GString *out, int field, const char *text) {
  return put_bytes(out, field, text, strlen(text));
}

/* Takes the message. */
static GString *put_message(GString *out, int field, GString *message) {
  put_bytes(out, field, message->str, message->len);
  g_string_free(message, TRUE);
  return out;
}

static GString *new_message(void) {
  return g_string_new(NULL);
}

CasOnnx *cas_onnx_new(const char *name) {
  CasOnnx *graph = g_new(CasOnnx, 1);
  *graph = (CasOnnx){put_text(new_message(), GRAPH_NAME, name), new_message(),
                     g_ptr_array_new_with_free_func(g_free)};
  return graph;
}

void cas_onnx_free(CasOnnx *graph) {
  g_string_free(graph->graph, TRUE);
  g_string_free(graph->metadata, TRUE);
  g_ptr_array_unref(graph->names);
  g_free(graph);
}

static const char *new_name(CasOnnx *graph, const char *stem) {
  char *name = g_strdup_printf("%s_%u", stem, graph->names->len);
  g_ptr_array_add(graph->names, name);
  return name;
}

static void declare(CasOnnx *graph, int field, const char *name, CasOnnxType type,
                    const int *sizes) {
  GString *shape = new_message();
  for (; *sizes; sizes++)
    put_message(shape, SHAPE_DIM,
                *sizes == CAS_ONNX_ROWS ? put_text(new_message(), DIM_NAME, "rows")
                                        : put_int(new_message(), DIM_VALUE, *sizes));
  GString *tensor =
      put_message(put_int(new_message(), TENSOR_TYPE_ELEMENT, type), TENSOR_TYPE_SHAPE, shape);
  GString *value = put_text(new_message(), VALUE_NAME, name);
  put_message(value, VALUE_TYPE, put_message(new_message(), TYPE_TENSOR, tensor));
  put_message(graph->graph, field, value);
}

static GString *new_attribute(const CasOnnxAttribute *attribute) {
  GString *message = put_text(new_message(), ATTRIBUTE_NAME, attribute->name);
  if (attribute->count == 0)
    return put_int(put_int(message, ATTRIBUTE_INT, attribute->value), ATTRIBUTE_TYPE,
                   ATTRIBUTE_IS_INT);
  for (int i = 0; i < attribute->count; i++)
    put_int(message, ATTRIBUTE_INTS, attribute->values ? attribute->values[i] : attribute->value);
  return put_int(message, ATTRIBUTE_TYPE, ATTRIBUTE_IS_INTS);
}

static GString *new_node(const char *op, const CasOnnxAttribute *attributes,
                         const char *const *inputs, const char *output) {
  GString *node = new_message();
  for (; *inputs; inputs++)
    put_text(node, NODE_INPUT, *inputs);
  put_text(node, NODE_OUTPUT, output);
  put_text(node, NODE_NAME, output);
  put_text(node, NODE_OP, op);
  for (; attributes && attributes->name; attributes++)
    put_message(node, NODE_ATTRIBUTE, new_attribute(attributes));
  return node;
}

const char *cas_onnx_input(CasOnnx *graph, const char *name, CasOnnxType type, const int *shape) {
  declare(graph, GRAPH_INPUT, name, type, shape);
  return name;
}

void cas_onnx_output(CasOnnx *graph, const char *name, CasOnnxType type, const int *shape,
                     const char *value) {
  put_message(graph->graph, GRAPH_NODE,
              new_node("Identity", NULL, (const char *const[]){value, NULL}, name));
  declare(graph, GRAPH_OUTPUT, name, type, shape);
}

static GString *little_endian(const char *values, gsize count, gsize size) {
  GString *raw = g_string_new_len(values, (gssize)(count * size));
  for (gsize i = 0; G_BYTE_ORDER == G_BIG_ENDIAN && i < raw->len; i++)
    raw->str[i] = values[i ^ (size - 1)];
  return raw;
}

const char *cas_onnx_constant(CasOnnx *graph, CasOnnxType type, const int *shape,
                              const void *values) {
  const char *name = new_name(graph, "constant");
  gsize count = 1;
  GString *tensor = put_int(put_text(new_message(), TENSOR_NAME, name), TENSOR_TYPE, type);
  for (; *shape; shape++) {
    put_int(tensor, TENSOR_DIMS, *shape);
    count *= *shape;
  }
  for (gsize i = 0; type == CAS_ONNX_STRING && i < count; i++)
    put_text(tensor, TENSOR_STRINGS, ((const char *const *)values)[i]);
  if (type != CAS_ONNX_STRING)
    put_message(tensor, TENSOR_RAW, little_endian(values, count, type == CAS_ONNX_FLOAT ? 4 : 8));
  put_message(graph->graph, GRAPH_INITIALIZER, tensor);
  return name;
}

const char *cas_onnx_tensor(CasOnnx *graph, CasOnnxType type, int n_rows, int n_columns,
                            const void *values) {
  return cas_onnx_constant(graph, type, CAS_ONNX_SHAPE(n_rows, n_columns), values);
}

const char *cas_onnx_scalar(CasOnnx *graph, float value) {
  return cas_onnx_tensor(graph, CAS_ONNX_FLOAT, 0, 0, &value);
}

const char *cas_onnx_index(CasOnnx *graph, gint64 value) {
  return cas_onnx_tensor(graph, CAS_ONNX_INT64, 1, 0, &value);
}

const char *cas_onnx_columns(CasOnnx *graph, const char *matrix, const GArray *indices) {
  return cas_onnx_op_with(
      graph, "Gather", "axis", 1, matrix,
      cas_onnx_tensor(graph, CAS_ONNX_INT64, (int)indices->len, 0, indices->data));
}

const char *cas_onnx_node(CasOnnx *graph, const char *op, const CasOnnxAttribute *attributes,
                          const char *const *inputs) {
  const char *output = new_name(graph, op);
  put_message(graph->graph, GRAPH_NODE, new_node(op, attributes, inputs, output));
  return output;
}

/* Scan's body takes the state and a row, and gives the next state and a row of the result. */
static GString *new_body(CasOnnx *graph, int width, CasOnnxStep step, gconstpointer data) {
  const int *shape = CAS_ONNX_SHAPE(width);
  CasOnnx body = {put_text(new_message(), GRAPH_NAME, new_name(graph, "step")), NULL, graph->names};
  const char *state = cas_onnx_input(&body, new_name(graph, "state"), CAS_ONNX_FLOAT, shape);
  const char *row = cas_onnx_input(&body, new_name(graph, "row"), CAS_ONNX_FLOAT, shape);
  const char *next = step(&body, state, row, data);
  cas_onnx_output(&body, new_name(graph, "next"), CAS_ONNX_FLOAT, shape, next);
  cas_onnx_output(&body, new_name(graph, "result"), CAS_ONNX_FLOAT, shape, next);
  return body.graph;
}

const char *cas_onnx_scan(CasOnnx *graph, const char *rows, int width, CasOnnxStep step,
                          gconstpointer data) {
  g_autofree float *zeros = g_new0(float, width);
  const char *const inputs[] = {cas_onnx_tensor(graph, CAS_ONNX_FLOAT, width, 0, zeros), rows,
                                NULL};
  GString *node = new_node("Scan", (const CasOnnxAttribute[]){{"num_scan_inputs", .value = 1}, {0}},
                           inputs, new_name(graph, "last"));
  const char *states = new_name(graph, "states");
  GString *body = put_message(put_text(new_message(), ATTRIBUTE_NAME, "body"), ATTRIBUTE_GRAPH,
                              new_body(graph, width, step, data));
  put_message(node, NODE_ATTRIBUTE, put_int(body, ATTRIBUTE_TYPE, ATTRIBUTE_IS_GRAPH));
  put_message(graph->graph, GRAPH_NODE, put_text(node, NODE_OUTPUT, states));
  return states;
}

void cas_onnx_metadata(CasOnnx *graph, const char *key, const char *value) {
  put_message(graph->metadata, MODEL_METADATA,
              put_text(put_text(new_message(), ENTRY_KEY, key), ENTRY_VALUE, value));
}

GBytes *cas_onnx_finish(CasOnnx *graph, int ir_version, int opset, GError **error) {
  g_autoptr(GString) file = put_int(new_message(), MODEL_IR, ir_version);
  put_text(file, MODEL_PRODUCER, "Cascade Lab");
  put_text(file, MODEL_PRODUCER_VERSION, CAS_VERSION);
  put_bytes(file, MODEL_GRAPH, graph->graph->str, graph->graph->len);
  put_message(file, MODEL_OPSET,
              put_int(put_text(new_message(), OPSET_DOMAIN, ""), OPSET_VERSION, opset));
  g_string_append_len(file, graph->metadata->str, (gssize)graph->metadata->len);
  if (file->len <= G_MAXINT32)
    return g_string_free_to_bytes(g_steal_pointer(&file));
  cas_error_set(error, CAS_ERROR_DATA, _("The model is past ONNX’s limit of 2 GB."));
  return NULL;
}
