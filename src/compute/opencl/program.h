#pragma once

/* Building the kernels, and keeping what the driver made of them in the user's cache. */

#include "compute/opencl/context.h"

/* The one text that the driver compiles. */
char *cas_cl_source(CasPath path, const CasClShape *shape);

/* The path's kernels in that shape, which the context keeps. They come from the cache if it has
 * them whole and the driver takes them, and otherwise from the source. */
cl_program cas_cl_program(CasClContext *context, CasPath path, const CasClShape *shape,
                          GError **error);
