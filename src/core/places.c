#include "core/places.h"

#define COMMAND_LINE "cascade-lab-cli"

static char *own_folder(void) {
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  return program ? g_path_get_dirname(program) : g_strdup(CAS_BIN_DIR);
}

char *cas_place_of(const char *in_build_folder, const char *installed) {
  g_autofree char *folder = own_folder();
  g_autofree char *path = g_build_filename(CAS_BUILD_ROOT, in_build_folder, NULL);
  return g_str_has_prefix(folder, CAS_BUILD_ROOT "/") ? g_steal_pointer(&path)
                                                      : g_strdup(installed);
}

char *cas_place_of_command_line(void) {
  g_autofree char *folder = own_folder();
  g_autofree char *beside = g_build_filename(folder, COMMAND_LINE, NULL);
  return cas_place_of("src/" COMMAND_LINE, beside);
}
