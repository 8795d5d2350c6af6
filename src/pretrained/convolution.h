#pragma once

/* One convolution of a picture on the CPU, by oneDNN, which is loaded when it is first needed. It
 * works on its caller's thread alone, and any number of threads may run it at once. */

#include "pretrained/pass.h"

#define CAS_CONVOLUTION_ALIGNMENT 64

typedef struct CasConvolution CasConvolution;

CasConvolution *cas_convolution_new(const CasStep *step, GError **error);
void cas_convolution_free(CasConvolution *convolution);

/* The bytes of aligned scratch memory that a run needs. */
gsize cas_convolution_scratch_size(const CasConvolution *convolution);

/* `output` holds the shortcut, if there is one. Fails only for lack of memory. */
gboolean cas_convolution_run(const CasConvolution *convolution, const float *input, float *output,
                             void *scratch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasConvolution, cas_convolution_free)
