#pragma once

/* Inputs that are the pixels of a picture. */

#include "data/encoding.h"

/* Some cells of a picture or of any grid, from its top left. */
typedef struct {
  int x, y, width, height;
} CasPatch;

/* The pictures' shape, where the inputs are their pixels and nothing else; otherwise all zero. */
static inline CasImageShape cas_encoding_image(const CasEncoding *encoding) {
  const CasPictureFormat *format = encoding->pictures;
  return format && !format->features && (int)encoding->inputs->len == format->n_values &&
                 (int)encoding->fields->len == format->n_values
             ? format->shape
             : (CasImageShape){0};
}
