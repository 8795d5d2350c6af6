#include "compute/opencl/program.h"

#include "core/error.h"
#include "core/file.h"
#include "core/parallel.h"
#include "kernels-resource.h"

#include <string.h>

/* A cached program starts with the checksum of the rest: drivers may crash on a damaged one. */
#define CHECKSUM G_CHECKSUM_SHA256
#define CHECKSUM_LENGTH 64

char *cas_cl_source(CasPath path, const CasClShape *shape) {
  const char *own =
      path == CAS_PATH_GENERAL ? "columns.h columns.cl"
      : path == CAS_PATH_NARROW
          ? "vectors.cl stopping.h annealing.h scoring.h launch.h tile.cl sums.cl train.cl"
      : shape->is_staged ? "vectors.cl matrix.h product.cl staged.cl rows.cl windows.h windows.cl"
                         : "vectors.cl matrix.h product.cl direct.cl rows.cl windows.h windows.cl";
  g_autofree char *names =
      g_strconcat("activations.h topology.h objective.h optimizer.h ", own, NULL);
  g_auto(GStrv) files = g_strsplit(names, " ", -1);
  GString *source = g_string_new(NULL);
  for (gsize i = 0; files[i]; i++) {
    g_autofree char *place = g_strconcat("/kernels/", files[i], NULL);
    g_autoptr(GBytes) text = g_resource_lookup_data(cas_kernels_get_resource(), place, 0, NULL);
    g_string_append_printf(source, "#line 1 \"%s\"\n%s", files[i],
                           (const char *)g_bytes_get_data(text, NULL));
  }
  return g_string_free(source, FALSE);
}

static char *cache_path(const CasClContext *context, const char *source, const char *options) {
  g_autofree char *subject = g_strjoin("\n", context->name, context->driver, options, source, NULL);
  g_autofree char *name = g_compute_checksum_for_string(CHECKSUM, subject, -1);
  return g_build_filename(g_get_user_cache_dir(), GETTEXT_PACKAGE, "programs", name, NULL);
}

static cl_program load(const CasClContext *context, const char *path, const char *options) {
  g_autofree char *bytes = NULL;
  gsize size = 0;
  if (!g_file_get_contents(path, &bytes, &size, NULL) || size <= CHECKSUM_LENGTH)
    return NULL;
  const guchar *binary = (guchar *)bytes + CHECKSUM_LENGTH;
  size -= CHECKSUM_LENGTH;
  g_autofree char *checksum = g_compute_checksum_for_data(CHECKSUM, binary, size);
  if (memcmp(checksum, bytes, CHECKSUM_LENGTH) != 0)
    return NULL;
  const CasClApi *cl = &context->cl;
  cl_program program = cl->CreateProgramWithBinary(context->context, 1, &context->device, &size,
                                                   &binary, NULL, NULL);
  if (program && cl->BuildProgram(program, 1, &context->device, options, NULL, NULL) != CL_SUCCESS)
    g_clear_pointer(&program, cl->ReleaseProgram);
  return program;
}

/* Where that fails, the next process builds from the source again. */
static void store(const CasClApi *cl, cl_program program, const char *path) {
  size_t size = 0;
  if (cl->GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) || size == 0)
    return;
  g_autofree guchar *bytes = g_malloc0(CHECKSUM_LENGTH + size);
  guchar *binary = bytes + CHECKSUM_LENGTH;
  if (cl->GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL))
    return;
  g_autofree char *checksum = g_compute_checksum_for_data(CHECKSUM, binary, size);
  memcpy(bytes, checksum, CHECKSUM_LENGTH);
  g_autofree char *folder = g_path_get_dirname(path);
  if (cas_file_make_folder(folder, NULL))
    cas_file_write(path, bytes, CHECKSUM_LENGTH + size, NULL);
}

static void report_log(const CasClContext *context, cl_program program, GError **error) {
  size_t size = 0;
  context->cl.GetProgramBuildInfo(program, context->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  g_autofree char *log = g_malloc0(size + 1);
  context->cl.GetProgramBuildInfo(program, context->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  g_autofree char *text = g_utf8_make_valid(log, -1);
  cas_error_set(error, CAS_ERROR_DEVICE, _("The OpenCL driver could not compile the kernels:\n%s"),
                text);
}

static cl_program compile(const CasClContext *context, const char *source, const char *options,
                          GError **error) {
  const CasClApi *cl = &context->cl;
  cl_int status = CL_SUCCESS;
  cl_program program = cl->CreateProgramWithSource(context->context, 1, &source, NULL, &status);
  if (!cas_cl_check(status, "clCreateProgramWithSource", error))
    return NULL;
  status = cl->BuildProgram(program, 1, &context->device, options, NULL, NULL);
  if (status == CL_BUILD_PROGRAM_FAILURE)
    report_log(context, program, error);
  else if (cas_cl_check(status, "clBuildProgram", error))
    return program;
  cl->ReleaseProgram(program);
  return NULL;
}

static cl_program build(const CasClContext *context, CasPath path, const CasClShape *shape,
                        GError **error) {
  g_autofree char *source = cas_cl_source(path, shape);
  g_autofree char *defines = cas_cl_shape_defines(path, shape);
  g_autofree char *options = g_strconcat("-cl-std=CL1.2 -cl-denorms-are-zero -w ", defines, NULL);
  g_autofree char *place = cache_path(context, source, options);
  cl_program program = load(context, place, options);
  if (!program && (program = compile(context, source, options, error)) && !context->is_on_trial)
    store(&context->cl, program, place);
  return program;
}

cl_program cas_cl_program(CasClContext *context, CasPath path, const CasClShape *shape,
                          GError **error) {
  CAS_LOCK_SCOPE(&context->lock);
  cl_program program = g_hash_table_lookup(context->programs, shape->name);
  if (!program && (program = build(context, path, shape, error)))
    g_hash_table_insert(context->programs, (gpointer)shape->name, program);
  return program;
}
