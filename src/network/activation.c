#include "network/activation.h"

#include <math.h>

#define CAS_EXP expf
#define CAS_LOG logf
#define CAS_ABS fabsf
#define CAS_STEP(x) ((float)((x) > 0))
#define CAS_RATIO(a, b) ((a) / (b))

#define ID(name, id, ...) id,
const char *const cas_activation_ids[] = {CAS_ACTIVATIONS(ID) NULL};

#define ID_IF_ANYWHERE(id) id,
#define ID_IF_OUTPUTS(id)
#define HIDDEN_ID(name, id, place, ...) ID_IF_##place(id)
const char *const cas_hidden_activation_ids[] = {CAS_ACTIVATIONS(HIDDEN_ID) NULL};

enum { ANYWHERE, OUTPUTS };

#define ROW(name, id, place, value, derivative, onnx) {place, G_STRINGIFY(value), onnx},
static const struct {
  int place;
  const char *formula;
  const char *onnx;
} rows[] = {CAS_ACTIVATIONS(ROW)};

int cas_activation_find(const char *id) {
  for (int activation = 0; cas_activation_ids[activation]; activation++)
    if (g_str_equal(cas_activation_ids[activation], id))
      return activation;
  return -1;
}

gboolean cas_activation_may_be_hidden(CasActivation activation) {
  return rows[activation].place == ANYWHERE;
}

const char *cas_activation_formula(CasActivation activation) {
  return rows[activation].formula;
}

const char *cas_activation_onnx(CasActivation activation) {
  return rows[activation].onnx;
}

#define APPLY(name, id, place, value, ...)                                                         \
  case CAS_ACTIVATION_##name:                                                                      \
    for (int i = 0; i < count; i++) {                                                              \
      float s = values[i];                                                                         \
      values[i] = (value);                                                                         \
    }                                                                                              \
    break;

void cas_activation_apply(CasActivation activation, float *values, int count) {
  switch (activation) { CAS_ACTIVATIONS(APPLY) } /* NOLINT(bugprone-branch-clone) */
}
