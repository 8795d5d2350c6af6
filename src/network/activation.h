#pragma once

/* The columns of the table in kernels/activations.h, for the host. All strings are static. */

#include "kernels/activations.h"

#include <glib.h>

/* Untranslated names, NULL-terminated: all in the order of CasActivation, and those that a hidden
 * unit may have. */
extern const char *const cas_activation_ids[];
extern const char *const cas_hidden_activation_ids[];

/* The CasActivation with this id, or -1. */
int cas_activation_find(const char *id);

gboolean cas_activation_may_be_hidden(CasActivation activation);

/* The value as a C expression in the float s, which needs only <math.h>. For softmax it is s. */
const char *cas_activation_formula(CasActivation activation);

/* A postfix recipe for ONNX 13, in words apart by spaces. "s" pushes the sums (rows x units), a
 * number pushes a float, and "Name:N" applies an operator to the top N, the deepest first. */
const char *cas_activation_onnx(CasActivation activation);

/* Replaces sums by values. Softmax units stay sums. */
void cas_activation_apply(CasActivation activation, float *values, int count);
