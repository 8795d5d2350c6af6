#include "core/library.h"

#include "core/error.h"

#include <gmodule.h>

gboolean cas_library_load(const char *file, const CasSymbol *symbols, GError **error) {
  GModule *library = g_module_open(file, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  gboolean loads = library != NULL;
  for (; loads && symbols->name; symbols++)
    loads = g_module_symbol(library, symbols->name, symbols->slot);
  return loads || cas_fail(error, CAS_ERROR_DEVICE, _("This needs %s, which cannot be loaded: %s"),
                           file, g_module_error());
}
