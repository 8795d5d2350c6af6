#pragma once

#include "data/picture-format.h"
#include "model/onnx.h"

/* Declares the input "pixels", of bytes, and gives each picture's values as a row of doubles: its
 * pixels, or a pretrained network's features. NULL if that network's weights are missing. */
const char *cas_onnx_pictures(CasOnnx *graph, const CasPictureFormat *format, GError **error);
