#pragma once

/* The safetensors format: the length of a JSON header in 8 bytes, that header, and then the
 * tensors' bytes, little-endian and not aligned. */

#include <glib.h>

#define CAS_TENSOR_MAX_RANK 8

typedef enum { CAS_TENSOR_F32, CAS_TENSOR_F16, CAS_TENSOR_BF16, CAS_TENSOR_OTHER } CasTensorType;

typedef struct {
  CasTensorType type;
  int rank;
  int shape[CAS_TENSOR_MAX_RANK];
  const guint8 *bytes; /* in the contents that were parsed */
  gsize size;          /* in bytes */
  gsize count;         /* of values; 0 for CAS_TENSOR_OTHER */
} CasTensor;

/* CasTensor by name. A message is a clause, to follow the file's name. */
GHashTable *cas_safetensors_parse(GBytes *contents, GError **error);

/* Its `count` values, for g_free(). */
float *cas_tensor_values(const CasTensor *tensor);
