#pragma once

/* Builds an ONNX graph, in the wire format of Protocol Buffers. The names that these functions give
 * live as long as the graph. */

#include <glib.h>

/* TensorProto.DataType */
typedef enum {
  CAS_ONNX_FLOAT = 1,
  CAS_ONNX_UINT8 = 2,
  CAS_ONNX_INT64 = 7,
  CAS_ONNX_STRING = 8,
  CAS_ONNX_DOUBLE = 11,
} CasOnnxType;

typedef struct CasOnnx CasOnnx;

CasOnnx *cas_onnx_new(const char *name);
void cas_onnx_free(CasOnnx *graph);

/* As a size: the number of rows, which is left open. */
#define CAS_ONNX_ROWS (-1)

/* A list of sizes, which ends at the first 0. */
#define CAS_ONNX_SHAPE(...) ((const int[]){__VA_ARGS__, 0})

const char *cas_onnx_input(CasOnnx *graph, const char *name, CasOnnxType type, const int *shape);
void cas_onnx_output(CasOnnx *graph, const char *name, CasOnnxType type, const int *shape,
                     const char *value);

/* A constant of floats, gint64s, doubles or string pointers. */
const char *cas_onnx_constant(CasOnnx *graph, CasOnnxType type, const int *shape,
                              const void *values);

/* The same for a matrix; a vector, with no columns; or a scalar, with no rows either. */
const char *cas_onnx_tensor(CasOnnx *graph, CasOnnxType type, int n_rows, int n_columns,
                            const void *values);

const char *cas_onnx_scalar(CasOnnx *graph, float value);

/* A vector of one index. */
const char *cas_onnx_index(CasOnnx *graph, gint64 value);

/* Some columns of a matrix. The indices are gint64s. */
const char *cas_onnx_columns(CasOnnx *graph, const char *matrix, const GArray *indices);

typedef struct {
  const char *name;
  gint64 value;
  int count; /* above 0, the attribute is a list of that many: `values`, or else `value` repeated */
  const gint64 *values;
} CasOnnxAttribute;

/* Both lists end with a NULL name, and `attributes` may be NULL. Gives the node's output. */
const char *cas_onnx_node(CasOnnx *graph, const char *op, const CasOnnxAttribute *attributes,
                          const char *const *inputs);
#define cas_onnx_op(graph, op, ...)                                                                \
  cas_onnx_node(graph, op, NULL, (const char *const[]){__VA_ARGS__, NULL})
#define cas_onnx_op_with(graph, op, attribute, number, ...)                                        \
  cas_onnx_node(graph, op, (const CasOnnxAttribute[]){{attribute, number, .count = 0}, {0}},       \
                (const char *const[]){__VA_ARGS__, NULL})

/* Adds the nodes of one step, and gives the state after it. Both are vectors of floats. */
typedef const char *(*CasOnnxStep)(CasOnnx *graph, const char *state, const char *row,
                                   gconstpointer data);

/* The state after each row of a matrix of floats. It is as wide as they are, and starts at zero. */
const char *cas_onnx_scan(CasOnnx *graph, const char *rows, int width, CasOnnxStep step,
                          gconstpointer data);

void cas_onnx_metadata(CasOnnx *graph, const char *key, const char *value);

/* The file. It fails past the format's limit of 2 GB. */
GBytes *cas_onnx_finish(CasOnnx *graph, int ir_version, int opset, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasOnnx, cas_onnx_free)
