/* Writes each shape of the kernels into a folder, as PATH-SHAPE.cl with its options in a first line
 * of comment: write-kernels FOLDER */
#include "compute/opencl/program.h"

int main(int argc, char **argv) {
  for (int path = 0; argc == 2 && path < CAS_N_PATHS; path++) {
    g_autofree const CasClShape **shapes =
        cas_cl_shapes_for(path, &(CasClTraits){1, G_MAXINT, G_MAXINT, TRUE});
    for (const CasClShape **shape = shapes; *shape; shape++) {
      g_autofree char *defines = cas_cl_shape_defines(path, *shape);
      g_autofree char *source = cas_cl_source(path, *shape);
      g_autofree char *text = g_strdup_printf("// %s\n%s", defines, source);
      g_autofree char *file =
          g_strdup_printf("%s/%s-%s.cl", argv[1], cas_path_ids[path], (*shape)->name);
      if (!g_file_set_contents(file, text, -1, NULL))
        return 1;
    }
  }
  return argc == 2 ? 0 : 2;
}
