#include "model/onnx-pictures.h"

#include "pretrained/resnet.h"

#define COLOURS 3

/* Convolutions take the channels before the height and the width. */
static const char *add_normalising(CasOnnx *graph, const char *pixels) {
  const char *x = cas_onnx_op_with(graph, "Cast", "to", CAS_ONNX_FLOAT, pixels);
  x = cas_onnx_op(graph, "Div", x, cas_onnx_scalar(graph, G_MAXUINT8));
  x = cas_onnx_op(graph, "Sub", x,
                  cas_onnx_tensor(graph, CAS_ONNX_FLOAT, COLOURS, 0, cas_resnet_means));
  x = cas_onnx_op(graph, "Div", x,
                  cas_onnx_tensor(graph, CAS_ONNX_FLOAT, COLOURS, 0, cas_resnet_deviations));
  const CasOnnxAttribute order[] = {{"perm", .count = 4, .values = (gint64[]){0, 3, 1, 2}}, {0}};
  return cas_onnx_node(graph, "Transpose", order, (const char *const[]){x, NULL});
}

static const char *add_window(CasOnnx *graph, const CasLayer *layer, const char *x) {
  const CasOnnxAttribute window[] = {{"kernel_shape", layer->size, .count = 2},
                                     {"strides", layer->stride, .count = 2},
                                     {"pads", layer->size / 2, .count = 4},
                                     {0}};
  if (layer->kind == CAS_LAYER_MAX_POOL)
    return cas_onnx_node(graph, "MaxPool", window, (const char *const[]){x, NULL});
  const char *weights = cas_onnx_constant(
      graph, CAS_ONNX_FLOAT,
      CAS_ONNX_SHAPE(layer->n_outputs, layer->n_inputs, layer->size, layer->size), layer->weights);
  const char *biases = cas_onnx_tensor(graph, CAS_ONNX_FLOAT, layer->n_outputs, 0, layer->biases);
  return cas_onnx_node(graph, "Conv", window, (const char *const[]){x, weights, biases, NULL});
}

static const char *add_resnet(CasOnnx *graph, const CasResnet *resnet, const char *pixels) {
  const char *picture = add_normalising(graph, pixels);
  g_autofree const char **maps = g_new0(const char *, resnet->n_layers);
  for (int i = 0; i < resnet->n_layers; i++) {
    const CasLayer *layer = &resnet->layers[i];
    const char *x =
        add_window(graph, layer, layer->input == CAS_LAYER_PICTURE ? picture : maps[layer->input]);
    if (layer->shortcut != CAS_LAYER_NONE)
      x = cas_onnx_op(graph, "Add", x, maps[layer->shortcut]);
    maps[i] = layer->is_rectified ? cas_onnx_op(graph, "Relu", x) : x;
  }
  return cas_onnx_op(graph, "GlobalAveragePool", maps[resnet->n_layers - 1]);
}

const char *cas_onnx_pictures(CasOnnx *graph, const CasPictureFormat *format, GError **error) {
  const CasImageShape *shape = &format->shape;
  const char *x =
      cas_onnx_input(graph, "pixels", CAS_ONNX_UINT8,
                     CAS_ONNX_SHAPE(CAS_ONNX_ROWS, shape->height, shape->width, shape->channels));
  if (format->features) {
    g_autoptr(CasResnet) resnet = cas_resnet_open(format->features, format->checksum, error);
    if (!resnet)
      return NULL;
    x = add_resnet(graph, resnet, x);
  }
  return cas_onnx_op_with(graph, "Cast", "to", CAS_ONNX_DOUBLE, cas_onnx_op(graph, "Flatten", x));
}
