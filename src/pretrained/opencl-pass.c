/* A convolution is a product of the wide path: a row for each window of a batch of pictures, by a
 * column for each channel. */
#include "pretrained/opencl-pass.h"

#include "compute/opencl/matrices.h"
#include "kernels/windows.h"

#include <math.h>

#define MAX_BATCH 32
/* Of the largest buffer. The four together then fit a card of 1 GB. */
#define WANTED_BYTES (128 << 20)

typedef struct {
  gpointer weights, biases;
} Blocks;

typedef struct {
  CasPass base;
  const CasPassPlan *plan;
  CasMatrixDevice *device;
  CasClQueue *queue;
  int row_items;
  int unfold, pool, add_biases; /* kernels */
  Blocks *layers;
  gpointer buffers[CAS_N_BUFFERS];
  gpointer unfolded;
  float *inputs, *results; /* on the host */
} OpenclPass;

static int depth_of(const CasLayer *layer) {
  return layer->size * layer->size * layer->n_inputs;
}

static void slide(OpenclPass *self, int kernel, const CasStep *step, int n_windows, gpointer to) {
  CasWindows windows = {step->from.width,  step->from.height,   step->from.channels,
                        step->layer->size, step->layer->stride, step->to.width,
                        step->to.height};
  CasClCall call = {self->queue, kernel, 0};
  cas_cl_pass(&call, sizeof windows, &windows);
  cas_cl_pass(&call, sizeof(cl_mem), &self->buffers[step->from.buffer]);
  cas_cl_pass(&call, sizeof(cl_mem), &to);
  cas_cl_launch(&call, self->row_items, n_windows, 1);
}

static void convolve(OpenclPass *self, const CasStep *step, int n_windows, const Blocks *blocks) {
  const CasLayer *layer = step->layer;
  gboolean is_pointwise = layer->size == 1 && layer->stride == 1;
  if (!is_pointwise)
    slide(self, self->unfold, step, n_windows, self->unfolded);
  CasProduct product = {
      .plan = {n_windows, layer->n_outputs, depth_of(layer), .alpha = 1,
               .beta = layer->shortcut == CAS_LAYER_NONE ? 0 : 1},
      .a = {is_pointwise ? self->buffers[step->from.buffer] : self->unfolded, 0, depth_of(layer)},
      .b = {blocks->weights, 0, layer->n_outputs},
      .c = {self->buffers[step->to.buffer], 0, layer->n_outputs}};
  self->device->class->multiply(self->device, &product);

  CasClCall call = {self->queue, self->add_biases, 0};
  cas_cl_pass(&call, sizeof(cl_mem), &product.c.block);
  cas_cl_pass(&call, sizeof(cl_mem), &blocks->biases);
  cas_cl_pass(&call, sizeof(int), &layer->n_outputs);
  cas_cl_pass(&call, sizeof(float), &(float){layer->is_rectified ? 0 : -INFINITY});
  cas_cl_launch(&call, self->row_items, n_windows, 1);
}

static gboolean opencl_run(CasPass *pass, CasPictureBatch batch, GError **error) {
  OpenclPass *self = (OpenclPass *)pass;
  const CasPassPlan *plan = self->plan;
  CasMatrixDevice *device = self->device;
  cas_batch_normalise(plan, batch, self->inputs);
  device->class->write(device, (CasMatrix){.block = self->buffers[plan->picture.buffer]},
                       self->inputs, batch.n_pictures * cas_map_size(plan->picture));
  for (int i = 0; i < plan->n_steps; i++) {
    const CasStep *step = &plan->steps[i];
    int n_windows = batch.n_pictures * step->to.width * step->to.height;
    if (step->layer->kind == CAS_LAYER_MAX_POOL)
      slide(self, self->pool, step, n_windows, self->buffers[step->to.buffer]);
    else
      convolve(self, step, n_windows, &self->layers[i]);
  }
  device->class->read(device, (CasMatrix){.block = self->buffers[plan->result.buffer]},
                      self->results, batch.n_pictures * cas_map_size(plan->result));
  if (!device->class->wait(device, error))
    return FALSE;
  cas_batch_conclude(plan, batch, self->results);
  return TRUE;
}

static void release(CasMatrixDevice *device, gpointer block) {
  if (block)
    device->class->release(device, block);
}

static void opencl_free(CasPass *pass) {
  OpenclPass *self = (OpenclPass *)pass;
  for (int i = 0; i < self->plan->n_steps; i++) {
    release(self->device, self->layers[i].weights);
    release(self->device, self->layers[i].biases);
  }
  for (int i = 0; i < CAS_N_BUFFERS; i++)
    release(self->device, self->buffers[i]);
  release(self->device, self->unfolded);
  cas_matrix_device_free(self->device);
  g_free(self->layers);
  g_free(self->inputs);
  g_free(self->results);
  g_free(self);
}

/* The weights become a row for each place in a window and each input, as unfolding orders them. */
static gboolean upload(CasMatrixDevice *device, const CasLayer *layer, Blocks *blocks,
                       GError **error) {
  gsize n_places = (gsize)layer->size * layer->size;
  gsize count = (gsize)depth_of(layer) * layer->n_outputs;
  g_autofree float *weights = g_new(float, count);
  const float *given = layer->weights;
  for (int output = 0; output < layer->n_outputs; output++)
    for (int input = 0; input < layer->n_inputs; input++)
      for (gsize place = 0; place < n_places; place++)
        weights[(place * layer->n_inputs + input) * layer->n_outputs + output] = *given++;
  blocks->weights = device->class->reserve(device, count);
  blocks->biases = device->class->reserve(device, layer->n_outputs);
  device->class->write(device, (CasMatrix){.block = blocks->weights}, weights, count);
  device->class->write(device, (CasMatrix){.block = blocks->biases}, layer->biases,
                       layer->n_outputs);
  return device->class->wait(device, error);
}

/* The floats that one picture needs in the largest buffer. */
static gsize largest_size(const CasPassPlan *plan) {
  gsize size = plan->buffer_size;
  for (const CasStep *step = plan->steps; step < plan->steps + plan->n_steps; step++)
    if (step->layer->kind == CAS_LAYER_CONVOLUTION)
      size = MAX(size, (gsize)step->to.width * step->to.height * depth_of(step->layer));
  return size;
}

CasPass *cas_opencl_pass_new(const CasPassPlan *plan, const CasDevice *device, GError **error) {
  const CasClTuning *tuning = &device->tunings[CAS_PATH_WIDE];
  CasMatrixDevice *matrices = cas_opencl_device_new(cas_opencl_index(device->id), tuning, error);
  if (!matrices)
    return NULL;
  gsize largest = largest_size(plan);
  gsize fitting = MIN(matrices->largest_block, WANTED_BYTES) / sizeof(float) / largest;
  gsize batch_size = CLAMP(fitting, 1, MAX_BATCH);
  CasClQueue *queue = cas_opencl_device_queue(matrices);
  OpenclPass *self = g_new(OpenclPass, 1);
  *self = (OpenclPass){{opencl_run, opencl_free, matrices->id, (int)batch_size},
                       plan,
                       matrices,
                       queue,
                       tuning->shape->row_items,
                       .layers = g_new0(Blocks, plan->n_steps),
                       .inputs = g_new(float, batch_size *cas_map_size(plan->picture)),
                       .results = g_new(float, batch_size *cas_map_size(plan->result))};
  g_autoptr(CasPass) pass = &self->base;
  self->unfold = cas_cl_queue_add_kernel(queue, "unfold_windows");
  self->pool = cas_cl_queue_add_kernel(queue, "pool_windows");
  self->add_biases = cas_cl_queue_add_kernel(queue, "add_biases");
  self->unfolded = matrices->class->reserve(matrices, batch_size * largest);
  for (int i = 0; i < CAS_N_BUFFERS; i++)
    self->buffers[i] = matrices->class->reserve(matrices, batch_size * plan->buffer_size);
  for (int i = 0; i < plan->n_steps; i++)
    if (plan->steps[i].layer->kind == CAS_LAYER_CONVOLUTION &&
        !upload(matrices, plan->steps[i].layer, &self->layers[i], error))
      return NULL;
  return g_steal_pointer(&pass);
}
