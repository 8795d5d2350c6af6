#include "pretrained/catalogue.h"

#include "core/error.h"

#include <errno.h>
#include <glib/gstdio.h>

static const CasPretrained catalogue[] = {
    {"resnet18", "ResNet-18", "timm/resnet18.a1_in1k", "Apache-2.0", 46807446,
     "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612", 512},
    {"resnet50", "ResNet-50", "timm/resnet50.a1_in1k", "Apache-2.0", 102469840,
     "773525d5821de224f8f30c33377b7a795d7863e08522698200d3217d3f2a41bb", 2048},
};

const CasPretrained *cas_pretrained_at(int index) {
  return index < (int)G_N_ELEMENTS(catalogue) ? &catalogue[index] : NULL;
}

const CasPretrained *cas_pretrained_find(const char *name) {
  for (gsize i = 0; name && i < G_N_ELEMENTS(catalogue); i++)
    if (g_ascii_strcasecmp(name, catalogue[i].name) == 0 ||
        g_ascii_strcasecmp(name, catalogue[i].title) == 0 ||
        g_str_equal(name, catalogue[i].checksum))
      return &catalogue[i];
  return NULL;
}

char *cas_pretrained_names(void) {
  GString *names = g_string_new(NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(catalogue); i++)
    g_string_append_printf(names, "%s%s", i ? ", " : "", catalogue[i].name);
  return g_string_free(names, FALSE);
}

/* Not the cache folder, which may be emptied at any time: saved runs need these files. */
char *cas_pretrained_folder(void) {
  const char *chosen = g_getenv("CASCADE_LAB_WEIGHTS");
  return chosen && *chosen
             ? g_canonicalize_filename(chosen, NULL)
             : g_build_filename(g_get_user_data_dir(), GETTEXT_PACKAGE, "weights", NULL);
}

char *cas_pretrained_path(const CasPretrained *pretrained) {
  g_autofree char *folder = cas_pretrained_folder();
  g_autofree char *name = g_strconcat(pretrained->name, ".safetensors", NULL);
  return g_build_filename(folder, name, NULL);
}

gboolean cas_pretrained_is_there(const CasPretrained *pretrained) {
  g_autofree char *path = cas_pretrained_path(pretrained);
  GStatBuf status;
  return g_stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
         (gsize)status.st_size == pretrained->size;
}

gboolean cas_pretrained_remove(const CasPretrained *pretrained, GError **error) {
  g_autofree char *path = cas_pretrained_path(pretrained);
  g_autofree char *shown = g_filename_display_name(path);
  return g_unlink(path) == 0 || errno == ENOENT ||
         cas_fail(error, CAS_ERROR_DATA, _("Cannot remove “%s”: %s."), shown, g_strerror(errno));
}
