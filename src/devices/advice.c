#include "devices/advice.h"

#include "core/error.h"

/* PCI's base class of display controllers, in the six digits of a class code. */
#define DISPLAY_CLASS "0x03"

static const struct {
  const char *vendor, *maker;
  const char *package; /* Debian's */
  const char *gallium; /* its driver in Mesa, whose Rusticl is off unless that is named */
} makers[] = {
    {"0x10de", "NVIDIA", "nvidia-opencl-icd", NULL},
    {"0x1002", "AMD", "mesa-opencl-icd", "radeonsi"},
    {"0x8086", "Intel", "intel-opencl-icd", "iris"},
};

static gboolean starts_with(const char *folder, const char *device, const char *file,
                            const char *prefix) {
  g_autofree char *path = g_build_filename(folder, device, file, NULL);
  g_autofree char *text = NULL;
  return g_file_get_contents(path, &text, NULL, NULL) && g_str_has_prefix(text, prefix);
}

static gboolean has_gpu_of(const char *folder, const char *vendor) {
  g_autoptr(GDir) devices = g_dir_open(folder, 0, NULL);
  for (const char *name; devices && (name = g_dir_read_name(devices));)
    if (starts_with(folder, name, "class", DISPLAY_CLASS) &&
        starts_with(folder, name, "vendor", vendor))
      return TRUE;
  return FALSE;
}

char *cas_advise_on_gpus(const char *pci_folder) {
  GString *advice = g_string_new(NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(makers); i++) {
    if (!has_gpu_of(pci_folder, makers[i].vendor))
      continue;
    g_string_append_printf(advice, "%s", advice->len > 0 ? " " : "");
    g_string_append_printf(advice,
                           _("This computer has a GPU from %s, but no OpenCL driver offers it. On "
                             "Debian, install %s."),
                           makers[i].maker, makers[i].package);
    if (!makers[i].gallium)
      continue;
    g_string_append_c(advice, ' ');
    g_string_append_printf(advice,
                           _("Mesa’s driver also needs RUSTICL_ENABLE=%s in the environment."),
                           makers[i].gallium);
  }
  return g_string_free(advice, advice->len == 0);
}
