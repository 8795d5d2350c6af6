/* oneDNN picks its code by the instructions that a processor has, where OpenBLAS goes by a list of
 * models and is several times slower on one that is newer than itself. */
#include "pretrained/convolution.h"

#include "core/error.h"
#include "core/library.h"
#include "core/parallel.h"
#include "onednn-name.h"

#include <oneapi/dnnl/dnnl.h>

/* Version 3 turned descriptions from structs into handles. */
#if DNNL_VERSION_MAJOR >= 3
#define OWN_FUNCTIONS(X)                                                                           \
  X(memory_desc_create_with_tag) X(memory_desc_destroy) X(convolution_forward_primitive_desc_create)
#define DESCRIBE dnnl.memory_desc_create_with_tag
#define DESCRIPTION(layout) (layout)
#else
#define OWN_FUNCTIONS(X)                                                                           \
  X(memory_desc_init_by_tag) X(convolution_forward_desc_init) X(primitive_desc_create)
#define DESCRIBE dnnl.memory_desc_init_by_tag
#define DESCRIPTION(layout) (&(layout))
#endif

#define FUNCTIONS(X)                                                                               \
  OWN_FUNCTIONS(X)                                                                                 \
  X(engine_create)                                                                                 \
  X(stream_create)                                                                                 \
  X(stream_wait)                                                                                   \
  X(stream_destroy)                                                                                \
  X(memory_desc_get_size)                                                                          \
  X(memory_create)                                                                                 \
  X(memory_destroy)                                                                                \
  X(post_ops_create)                                                                               \
  X(post_ops_append_sum)                                                                           \
  X(post_ops_append_eltwise)                                                                       \
  X(post_ops_destroy)                                                                              \
  X(primitive_attr_create)                                                                         \
  X(primitive_attr_set_post_ops)                                                                   \
  X(primitive_attr_set_scratchpad_mode)                                                            \
  X(primitive_attr_destroy)                                                                        \
  X(reorder_primitive_desc_create)                                                                 \
  X(primitive_desc_query_md)                                                                       \
  X(primitive_desc_destroy)                                                                        \
  X(primitive_create)                                                                              \
  X(primitive_execute)                                                                             \
  X(primitive_destroy)

/* Written once, under a lock. */
#define MEMBER(name) __typeof__(dnnl_##name) *(name);
static struct {
  FUNCTIONS(MEMBER)
  void (*set_openmp_threads)(int count);
  dnnl_engine_t engine;
} dnnl;

enum { INPUT, WEIGHTS, BIASES, OUTPUT, GIVEN_WEIGHTS, N_LAYOUTS };

struct CasConvolution {
  const CasLayer *layer;
  dnnl_memory_desc_t layouts[N_LAYOUTS];
  dnnl_primitive_desc_t description;
  dnnl_primitive_t primitive;
  void *weights; /* in the order that the primitive wants */
};

static gboolean fail_set_up(GError **error) {
  return cas_fail(error, CAS_ERROR_DEVICE, _("oneDNN could not set up a layer of the network."));
}

static gboolean load(GError **error) {
#define SYMBOL(name) {"dnnl_" #name, (gpointer *)&dnnl.name},
  const CasSymbol symbols[] = {
      FUNCTIONS(SYMBOL){"omp_set_num_threads", (gpointer *)&dnnl.set_openmp_threads}, {0}};
  static GMutex lock;
  CAS_LOCK_SCOPE(&lock);
  if (dnnl.engine)
    return TRUE;
  return cas_library_load(CAS_ONEDNN_NAME, symbols, error) &&
         (dnnl.engine_create(&dnnl.engine, dnnl_cpu, 0) == dnnl_success || fail_set_up(error));
}

/* One argument of a primitive. */
typedef struct {
  int role;
  dnnl_query_t layout;
  const void *values;
} Argument;

#define MAX_ARGUMENTS 5

static gboolean execute(const_dnnl_primitive_desc_t description, const_dnnl_primitive_t primitive,
                        const Argument *arguments, int count) {
  dnnl.set_openmp_threads(1);
  dnnl_exec_arg_t bound[MAX_ARGUMENTS] = {0};
  dnnl_stream_t stream = NULL;
  gboolean fails = dnnl.stream_create(&stream, dnnl.engine, dnnl_stream_default_flags);
  for (int i = 0; i < count && !fails; i++) {
    bound[i].arg = arguments[i].role;
    fails = dnnl.memory_create(&bound[i].memory,
                               dnnl.primitive_desc_query_md(description, arguments[i].layout,
                                                            bound[i].arg == DNNL_ARG_BIAS),
                               dnnl.engine, (void *)arguments[i].values);
  }
  fails =
      fails || dnnl.primitive_execute(primitive, stream, count, bound) || dnnl.stream_wait(stream);
  for (int i = 0; i < count; i++)
    dnnl.memory_destroy(bound[i].memory);
  dnnl.stream_destroy(stream);
  return !fails;
}

/* Here and below, a status other than 0 is a failure. */
static gboolean lay_out(CasConvolution *self, const CasStep *step) {
  const CasLayer *layer = step->layer;
  dnnl_dims_t input = {1, layer->n_inputs, step->from.height, step->from.width};
  dnnl_dims_t output = {1, layer->n_outputs, step->to.height, step->to.width};
  dnnl_dims_t weights = {layer->n_outputs, layer->n_inputs, layer->size, layer->size};
  return !(DESCRIBE(&self->layouts[INPUT], 4, input, dnnl_f32, dnnl_nhwc) ||
           DESCRIBE(&self->layouts[WEIGHTS], 4, weights, dnnl_f32, dnnl_format_tag_any) ||
           DESCRIBE(&self->layouts[BIASES], 1, weights, dnnl_f32, dnnl_x) ||
           DESCRIBE(&self->layouts[OUTPUT], 4, output, dnnl_f32, dnnl_nhwc) ||
           DESCRIBE(&self->layouts[GIVEN_WEIGHTS], 4, weights, dnnl_f32, dnnl_oihw));
}

static gboolean describe_with(CasConvolution *self, dnnl_primitive_attr_t attributes,
                              dnnl_post_ops_t finish) {
  const CasLayer *layer = self->layer;
  const dnnl_memory_desc_t *layouts = self->layouts;
  dnnl_dims_t strides = {layer->stride, layer->stride};
  dnnl_dims_t padding = {layer->size / 2, layer->size / 2};
  gboolean adds = layer->shortcut != CAS_LAYER_NONE;
#if DNNL_VERSION_MAJOR >= 3
  return !((adds && dnnl.post_ops_append_sum(finish, 1, 0, dnnl_f32)) ||
           (layer->is_rectified && dnnl.post_ops_append_eltwise(finish, dnnl_eltwise_relu, 0, 0)) ||
           dnnl.primitive_attr_set_post_ops(attributes, finish) ||
           dnnl.convolution_forward_primitive_desc_create(
               &self->description, dnnl.engine, dnnl_forward_inference, dnnl_convolution_direct,
               layouts[INPUT], layouts[WEIGHTS], layouts[BIASES], layouts[OUTPUT], strides, NULL,
               padding, padding, attributes));
#else
  dnnl_convolution_desc_t operation;
  return !(
      (adds && dnnl.post_ops_append_sum(finish, 1)) ||
      (layer->is_rectified && dnnl.post_ops_append_eltwise(finish, 1, dnnl_eltwise_relu, 0, 0)) ||
      dnnl.primitive_attr_set_post_ops(attributes, finish) ||
      dnnl.convolution_forward_desc_init(
          &operation, dnnl_forward_inference, dnnl_convolution_direct, &layouts[INPUT],
          &layouts[WEIGHTS], &layouts[BIASES], &layouts[OUTPUT], strides, padding, padding) ||
      dnnl.primitive_desc_create(&self->description, &operation, attributes, dnnl.engine, NULL));
#endif
}

/* With scratch memory of their own, threads can share a primitive. */
static gboolean describe(CasConvolution *self) {
  dnnl_primitive_attr_t attributes = NULL;
  dnnl_post_ops_t finish = NULL;
  gboolean works =
      !(dnnl.primitive_attr_create(&attributes) || dnnl.post_ops_create(&finish) ||
        dnnl.primitive_attr_set_scratchpad_mode(attributes, dnnl_scratchpad_mode_user)) &&
      describe_with(self, attributes, finish);
  dnnl.post_ops_destroy(finish);
  dnnl.primitive_attr_destroy(attributes);
  return works;
}

static gsize size_of(const CasConvolution *self, dnnl_query_t layout) {
  return dnnl.memory_desc_get_size(dnnl.primitive_desc_query_md(self->description, layout, 0));
}

static gboolean reorder_weights(CasConvolution *self) {
  self->weights =
      g_aligned_alloc0(size_of(self, dnnl_query_weights_md), 1, CAS_CONVOLUTION_ALIGNMENT);
  Argument arguments[] = {{DNNL_ARG_FROM, dnnl_query_src_md, self->layer->weights},
                          {DNNL_ARG_TO, dnnl_query_dst_md, self->weights}};
  dnnl_primitive_desc_t description = NULL;
  dnnl_primitive_t reorder = NULL;
  gboolean works = !(dnnl.reorder_primitive_desc_create(
                         &description, DESCRIPTION(self->layouts[GIVEN_WEIGHTS]), dnnl.engine,
                         dnnl.primitive_desc_query_md(self->description, dnnl_query_weights_md, 0),
                         dnnl.engine, NULL) ||
                     dnnl.primitive_create(&reorder, description)) &&
                   execute(description, reorder, arguments, G_N_ELEMENTS(arguments));
  dnnl.primitive_destroy(reorder);
  dnnl.primitive_desc_destroy(description);
  return works;
}

CasConvolution *cas_convolution_new(const CasStep *step, GError **error) {
  if (!load(error))
    return NULL;
  /* A primitive is planned for the threads that its maker has. */
  dnnl.set_openmp_threads(1);
  g_autoptr(CasConvolution) self = g_new0(CasConvolution, 1);
  self->layer = step->layer;
  if (lay_out(self, step) && describe(self) &&
      !dnnl.primitive_create(&self->primitive, self->description) && reorder_weights(self))
    return g_steal_pointer(&self);
  fail_set_up(error);
  return NULL;
}

void cas_convolution_free(CasConvolution *convolution) {
  dnnl.primitive_destroy(convolution->primitive);
  dnnl.primitive_desc_destroy(convolution->description);
#if DNNL_VERSION_MAJOR >= 3
  for (int i = 0; i < N_LAYOUTS; i++)
    dnnl.memory_desc_destroy(convolution->layouts[i]);
#endif
  g_aligned_free(convolution->weights);
  g_free(convolution);
}

gsize cas_convolution_scratch_size(const CasConvolution *convolution) {
  return size_of(convolution, dnnl_query_scratchpad_md);
}

gboolean cas_convolution_run(const CasConvolution *convolution, const float *input, float *output,
                             void *scratch) {
  Argument arguments[MAX_ARGUMENTS] = {
      {DNNL_ARG_SRC, dnnl_query_src_md, input},
      {DNNL_ARG_WEIGHTS, dnnl_query_weights_md, convolution->weights},
      {DNNL_ARG_BIAS, dnnl_query_weights_md, convolution->layer->biases},
      {DNNL_ARG_DST, dnnl_query_dst_md, output},
      {DNNL_ARG_SCRATCHPAD, dnnl_query_scratchpad_md, scratch}};
  return execute(convolution->description, convolution->primitive, arguments, MAX_ARGUMENTS);
}
