#include "pretrained/pass.h"

#include <string.h>

static int last_reader(const CasResnet *resnet, int layer) {
  int last = resnet->n_layers - 1;
  while (last > layer && resnet->layers[last].input != layer &&
         resnet->layers[last].shortcut != layer)
    last--;
  return last;
}

CasPassPlan *cas_pass_plan_new(const CasResnet *resnet, int width, int height) {
  CasPassPlan *plan = g_malloc0(sizeof *plan + resnet->n_layers * sizeof(CasStep));
  plan->picture = (CasMap){width, height, 3, 0};
  plan->buffer_size = cas_map_size(plan->picture);
  plan->n_steps = resnet->n_layers;
  int needed_until[CAS_N_BUFFERS] = {0, -1, -1};
  for (int i = 0; i < resnet->n_layers; i++) {
    const CasLayer *layer = &resnet->layers[i];
    CasMap from = layer->input == CAS_LAYER_PICTURE ? plan->picture : plan->steps[layer->input].to;
    CasMap to = {cas_layer_side(layer, from.width), cas_layer_side(layer, from.height),
                 layer->n_outputs, 0};
    if (layer->shortcut != CAS_LAYER_NONE)
      to.buffer = plan->steps[layer->shortcut].to.buffer;
    else
      while (to.buffer < CAS_N_BUFFERS - 1 && needed_until[to.buffer] >= i)
        to.buffer++;
    needed_until[to.buffer] = last_reader(resnet, i);
    plan->steps[i] = (CasStep){layer, from, to};
    plan->buffer_size = MAX(plan->buffer_size, cas_map_size(to));
    plan->result = to;
  }
  return plan;
}

CasPictureBatch cas_batch_part(const CasPassPlan *plan, CasPictureBatch batch, int first,
                               int most) {
  return (CasPictureBatch){batch.pixels + first * cas_map_size(plan->picture),
                           MIN(most, batch.n_pictures - first),
                           batch.features + (gsize)first * plan->result.channels,
                           batch.maps ? batch.maps + first * cas_map_size(plan->result) : NULL};
}

void cas_batch_normalise(const CasPassPlan *plan, CasPictureBatch batch, float *inputs) {
  float values[3][256];
  for (int channel = 0; channel < 3; channel++)
    for (int level = 0; level < 256; level++)
      values[channel][level] =
          ((float)level / 255 - cas_resnet_means[channel]) / cas_resnet_deviations[channel];
  gsize size = batch.n_pictures * cas_map_size(plan->picture);
  for (gsize i = 0; i < size; i += 3)
    for (int channel = 0; channel < 3; channel++)
      inputs[i + channel] = values[channel][batch.pixels[i + channel]];
}

void cas_batch_conclude(const CasPassPlan *plan, CasPictureBatch batch, const float *results) {
  int n_places = plan->result.width * plan->result.height;
  gsize channels = plan->result.channels;
  if (batch.maps)
    memcpy(batch.maps, results, batch.n_pictures * cas_map_size(plan->result) * sizeof(float));
  for (int picture = 0; picture < batch.n_pictures; picture++) {
    float *features = batch.features + picture * channels;
    memset(features, 0, channels * sizeof(float));
    for (int place = 0; place < n_places; place++, results += channels)
      for (gsize channel = 0; channel < channels; channel++)
        features[channel] += results[channel];
    for (gsize channel = 0; channel < channels; channel++)
      features[channel] /= (float)n_places;
  }
}
