#pragma once

/* Large libraries that few commands use are opened when they are needed, and then stay. */

#include <glib.h>

typedef struct {
  const char *name;
  gpointer *slot; /* receives its address */
} CasSymbol;

/* `symbols` end with a NULL name. The message is the loader's. */
gboolean cas_library_load(const char *file, const CasSymbol *symbols, GError **error);
