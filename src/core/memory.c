#include "core/memory.h"

#include "core/error.h"

#include <unistd.h>

#define TRIVIAL_BYTES 1e6

static double capacity(void) {
  double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
  g_autofree char *text = NULL;
  if (g_file_get_contents("/sys/fs/cgroup/memory.max", &text, NULL, NULL) && g_ascii_isdigit(*text))
    return MIN(bytes, g_ascii_strtod(text, NULL));
  return bytes;
}

gboolean cas_memory_require(double bytes, GError **error) {
  if (bytes < TRIVIAL_BYTES)
    return TRUE;
  /* The untouched block costs nothing, and meets any limit on the address space. */
  g_autofree void *probe = bytes <= capacity() ? g_try_malloc((gsize)bytes) : NULL;
  if (probe)
    return TRUE;
  g_autofree char *size = g_format_size((guint64)MIN(bytes, 1e19));
  return cas_fail(error, CAS_ERROR_DATA, _("There is not enough memory: the data needs %s."), size);
}
