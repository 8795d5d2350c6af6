#include "compute/opencl/clblast.h"

#include <gmodule.h>

#define LIBRARY "libclblast.so.1"

/* From clblast_c.h, which the program does not need in order to build. */
enum { ROW_MAJOR = 101, AS_STORED = 111, TRANSPOSED = 112 };

struct CasClblast {
  int (*sgemm)(int layout, int a_transpose, int b_transpose, size_t m, size_t n, size_t k,
               float alpha, cl_mem a, size_t a_offset, size_t a_stride, cl_mem b, size_t b_offset,
               size_t b_stride, float beta, cl_mem c, size_t c_offset, size_t c_stride,
               cl_command_queue *queue, cl_event *event);
};

CasClblast *cas_clblast_open(void) {
  CasClblast clblast;
  GModule *library = g_module_open(LIBRARY, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  if (!library || !g_module_symbol(library, "CLBlastSgemm", (gpointer *)&clblast.sgemm))
    return NULL;
  g_module_make_resident(library);
  return g_memdup2(&clblast, sizeof clblast);
}

gboolean cas_clblast_multiply(const CasClblast *clblast, CasClQueue *queue,
                              const CasProduct *product) {
  const CasProductPlan *plan = &product->plan;
  return !queue->failure &&
         clblast->sgemm(ROW_MAJOR, plan->a_transposed ? TRANSPOSED : AS_STORED,
                        plan->b_transposed ? TRANSPOSED : AS_STORED, plan->m, plan->n, plan->k,
                        plan->alpha, product->a.block, product->a.at, product->a.stride,
                        product->b.block, product->b.at, product->b.stride, plan->beta,
                        product->c.block, product->c.at, product->c.stride, &queue->commands,
                        NULL) == 0;
}
