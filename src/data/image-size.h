#pragma once

#include "core/dataset.h"

/* Reads "32x48", or with the channels "32x48x1". Without those, the shape keeps its own. */
gboolean cas_image_size_parse(const char *text, CasImageShape *shape, GError **error);
