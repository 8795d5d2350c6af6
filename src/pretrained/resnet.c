/* Works out a ResNet's layers from the tensors, named as timm and torchvision name them. Every
 * tensor must find its place, since one left over means a variant that would be computed wrongly.
 */
#include "pretrained/resnet.h"

#include "core/error.h"
#include "pretrained/safetensors.h"

#include <math.h>
#include <string.h>

#define N_STAGES 4
#define MAX_LAYERS 1024
#define MAX_CHANNELS 8192
#define NORM_EPSILON 1e-5
#define FIRST_OF_BLOCKS "layer1.0.conv1.weight"

const float cas_resnet_means[3] = {0.485f, 0.456f, 0.406f};
const float cas_resnet_deviations[3] = {0.229f, 0.224f, 0.225f};

/* After the first failure, nothing more is read or added. */
typedef struct {
  GHashTable *tensors; /* those not yet used */
  const char *prefix;  /* of their names, such as "backbone." */
  GArray *layers;
  GError *failure;
} Builder;

static void refuse(Builder *builder, const char *format, const char *name) {
  if (!builder->failure)
    builder->failure = g_error_new(CAS_ERROR, CAS_ERROR_DATA, format, name);
}

static void refuse_shape(Builder *builder, const char *module) {
  refuse(builder, _("it is not a plain ResNet: “%s” has another shape"), module);
}

static const CasTensor *find(const Builder *builder, const char *module, const char *part) {
  g_autofree char *name = g_strconcat(module, ".", part, NULL);
  return g_hash_table_lookup(builder->tensors, name);
}

/* The values of a tensor that must have this shape; NULL on failure. */
static float *take(Builder *builder, const char *module, const char *part, int rank,
                   const int *shape) {
  g_autofree char *name = g_strconcat(module, ".", part, NULL);
  const CasTensor *tensor = g_hash_table_lookup(builder->tensors, name);
  if (!tensor)
    refuse(builder, _("it is not a plain ResNet: it lacks the tensor “%s”"), name);
  else if (tensor->type == CAS_TENSOR_OTHER)
    refuse(builder, _("the tensor “%s” is not of the type F32, F16 or BF16"), name);
  else if (tensor->rank != rank || memcmp(tensor->shape, shape, rank * sizeof *shape) != 0)
    refuse_shape(builder, name);
  float *values = builder->failure ? NULL : cas_tensor_values(tensor);
  g_hash_table_remove(builder->tensors, name);
  return values;
}

static void fold_norm(Builder *builder, CasLayer *layer, const char *norm) {
  g_autofree float *scales = take(builder, norm, "weight", 1, &layer->n_outputs);
  g_autofree float *means = take(builder, norm, "running_mean", 1, &layer->n_outputs);
  g_autofree float *variances = take(builder, norm, "running_var", 1, &layer->n_outputs);
  layer->biases = take(builder, norm, "bias", 1, &layer->n_outputs);
  if (!layer->weights || !scales || !means || !variances || !layer->biases)
    return;
  gsize depth = (gsize)layer->n_inputs * layer->size * layer->size;
  gboolean is_finite = TRUE;
  for (int output = 0; output < layer->n_outputs; output++) {
    float factor = (float)(scales[output] / sqrt(variances[output] + NORM_EPSILON));
    float *weights = layer->weights + output * depth;
    layer->biases[output] -= factor * means[output];
    is_finite &= isfinite(layer->biases[output]) && isfinite(variances[output]);
    for (gsize i = 0; i < depth; i++) {
      weights[i] *= factor;
      is_finite &= fabsf(weights[i]) <= G_MAXFLOAT;
    }
  }
  if (!is_finite)
    refuse(builder, _("it is damaged: the weights at “%s” are not all finite numbers"), norm);
}

static int channels_of(const Builder *builder, int layer) {
  return layer == CAS_LAYER_PICTURE ? 3 : g_array_index(builder->layers, CasLayer, layer).n_outputs;
}

static int add(Builder *builder, CasLayer layer) {
  g_array_append_val(builder->layers, layer);
  return (int)builder->layers->len - 1;
}

/* `layer` has its place in the network and its window. Returns its index. */
static int add_convolution(Builder *builder, CasLayer layer, const char *block,
                           const char *convolution_name, const char *norm_name) {
  g_autofree char *convolution = g_strconcat(block, convolution_name, NULL);
  g_autofree char *norm = g_strconcat(block, norm_name, NULL);
  const CasTensor *weights = find(builder, convolution, "weight");
  layer.n_inputs = channels_of(builder, layer.input);
  layer.n_outputs = layer.shortcut != CAS_LAYER_NONE ? channels_of(builder, layer.shortcut)
                    : weights                        ? CLAMP(weights->shape[0], 1, MAX_CHANNELS)
                                                     : 1;
  layer.weights = take(builder, convolution, "weight", 4,
                       (int[]){layer.n_outputs, layer.n_inputs, layer.size, layer.size});
  fold_norm(builder, &layer, norm);
  return add(builder, layer);
}

static CasLayer window(int input, int size, int stride) {
  return (CasLayer){CAS_LAYER_CONVOLUTION, input,           CAS_LAYER_NONE, TRUE,
                    .size = size,          .stride = stride};
}

static gboolean has(const Builder *builder, const char *block, const char *convolution_name) {
  g_autofree char *convolution = g_strconcat(block, convolution_name, NULL);
  return find(builder, convolution, "weight") != NULL;
}

/* A bottleneck strides in its 3 x 3 convolution, as it does in both libraries. */
static int add_block(Builder *builder, const char *block, int input, int stride) {
  gboolean is_bottleneck = has(builder, block, "conv3");
  int inner =
      add_convolution(builder, is_bottleneck ? window(input, 1, 1) : window(input, 3, stride),
                      block, "conv1", "bn1");
  if (is_bottleneck)
    inner = add_convolution(builder, window(inner, 3, stride), block, "conv2", "bn2");
  CasLayer last = window(inner, is_bottleneck ? 1 : 3, 1);
  last.shortcut = input;
  if (stride > 1 || has(builder, block, "downsample.0")) {
    CasLayer projection = window(input, 1, stride);
    projection.is_rectified = FALSE;
    last.shortcut = add_convolution(builder, projection, block, "downsample.0", "downsample.1");
  }
  return add_convolution(builder, last, block, is_bottleneck ? "conv3" : "conv2",
                         is_bottleneck ? "bn3" : "bn2");
}

static void add_layers(Builder *builder) {
  int last =
      add_convolution(builder, window(CAS_LAYER_PICTURE, 7, 2), builder->prefix, "conv1", "bn1");
  int channels = channels_of(builder, last);
  last = add(builder, (CasLayer){CAS_LAYER_MAX_POOL, last, CAS_LAYER_NONE, FALSE, channels,
                                 channels, .size = 3, .stride = 2});
  for (int stage = 1; stage <= N_STAGES; stage++)
    for (int index = 0; !builder->failure; index++) {
      g_autofree char *block = g_strdup_printf("%slayer%d.%d.", builder->prefix, stage, index);
      if (index > 0 && (last >= MAX_LAYERS || !has(builder, block, "conv1")))
        break;
      last = add_block(builder, block, last, stage > 1 && index == 0 ? 2 : 1);
    }
}

/* What lies outside the prefix is some head on the features, as the classifier is. */
static void refuse_leftovers(Builder *builder) {
  g_autoptr(GList) names =
      g_list_sort(g_hash_table_get_keys(builder->tensors), (GCompareFunc)strcmp);
  for (const GList *link = names; link; link = link->next) {
    const char *name = link->data;
    if (g_str_has_prefix(name, builder->prefix) &&
        !g_str_has_prefix(name + strlen(builder->prefix), "fc.") &&
        !g_str_has_suffix(name, ".num_batches_tracked"))
      refuse(builder, _("it is not a plain ResNet: it also has the tensor “%s”"), name);
  }
}

static char *find_prefix(GHashTable *tensors, GError **error) {
  g_autoptr(GList) names = g_hash_table_get_keys(tensors);
  const char *first = NULL;
  int count = 0;
  for (const GList *link = names; link; link = link->next)
    if (g_str_has_suffix(link->data, FIRST_OF_BLOCKS) && count++ == 0)
      first = link->data;
  if (count == 1)
    return g_strndup(first, strlen(first) - strlen(FIRST_OF_BLOCKS));
  if (count > 1)
    cas_error_set(error, CAS_ERROR_DATA, _("it holds several networks"));
  else
    cas_error_set(
        error, CAS_ERROR_DATA,
        _("it is not a ResNet with the tensor names of timm or torchvision, such as “%s”"),
        FIRST_OF_BLOCKS);
  return NULL;
}

CasResnet *cas_resnet_parse(GBytes *contents, GError **error) {
  g_autoptr(GHashTable) tensors = cas_safetensors_parse(contents, error);
  g_autofree char *prefix = tensors ? find_prefix(tensors, error) : NULL;
  if (!prefix)
    return NULL;
  Builder builder = {tensors, prefix, g_array_new(FALSE, FALSE, sizeof(CasLayer)), NULL};
  add_layers(&builder);
  refuse_leftovers(&builder);
  g_autoptr(CasResnet) resnet = g_new0(CasResnet, 1);
  resnet->n_layers = (int)builder.layers->len;
  resnet->n_features = channels_of(&builder, resnet->n_layers - 1);
  resnet->layers = (CasLayer *)g_array_free(builder.layers, FALSE);
  if (!builder.failure)
    return g_steal_pointer(&resnet);
  g_propagate_error(error, builder.failure);
  return NULL;
}

void cas_resnet_free(CasResnet *resnet) {
  for (int i = 0; i < resnet->n_layers; i++) {
    g_free(resnet->layers[i].weights);
    g_free(resnet->layers[i].biases);
  }
  g_free(resnet->layers);
  g_free(resnet->name);
  g_free(resnet->title);
  g_free(resnet->checksum);
  g_free(resnet);
}

int cas_resnet_map_side(const CasResnet *resnet, int side) {
  for (int i = resnet->n_layers - 1; i != CAS_LAYER_PICTURE; i = resnet->layers[i].input)
    side = cas_layer_side(&resnet->layers[i], side);
  return side;
}
