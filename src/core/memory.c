#include "core/memory.h"

#include "core/error.h"

#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define TRIVIAL_BYTES 1e6

/* The number after `label` in a file of the system's; 0 if there is none. */
static double read_number(const char *path, const char *label) {
  g_autofree char *text = NULL;
  const char *place = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, label) : NULL;
  return place ? g_ascii_strtod(place + strlen(label), NULL) : 0;
}

double cas_memory_available(void) {
  double available = 1024 * read_number("/proc/meminfo", "MemAvailable:");
  if (available == 0)
    available = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
  double group_limit = read_number("/sys/fs/cgroup/memory.max", "");
  if (group_limit > 0)
    available = MIN(available, group_limit - read_number("/sys/fs/cgroup/memory.stat", "anon "));
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
    available =
        MIN(available, (double)limit.rlim_cur - 1024 * read_number("/proc/self/status", "VmSize:"));
  return MAX(available, 0);
}

double cas_memory_used(void) {
  return 1024 * read_number("/proc/self/status", "VmRSS:");
}

gboolean cas_memory_require(double bytes, GError **error) {
  if (bytes < TRIVIAL_BYTES)
    return TRUE;
  /* The untouched block costs nothing, and meets any limit on the address space. */
  g_autofree void *probe = bytes <= cas_memory_available() ? g_try_malloc((gsize)bytes) : NULL;
  if (probe)
    return TRUE;
  g_autofree char *size = g_format_size((guint64)MIN(bytes, 1e19));
  return cas_fail(error, CAS_ERROR_DATA, _("There is not enough memory: the data needs %s."), size);
}
