#include "devices/device-checks.h"

#include "core/error.h"
#include "core/file.h"
#include "core/parallel.h"
#include "devices/probe.h"

#define FILE_NAME "device-checks-1.ini"
#define REJECTION_SECONDS 3600

static char *cache_path(void) {
  return g_build_filename(g_get_user_cache_dir(), GETTEXT_PACKAGE, FILE_NAME, NULL);
}

static GKeyFile *load(void) {
  g_autofree char *path = cache_path();
  GKeyFile *results = g_key_file_new();
  g_key_file_load_from_file(results, path, G_KEY_FILE_NONE, NULL);
  return results;
}

/* Where the cache cannot be written, the next process checks again. */
static void store(GKeyFile *results) {
  g_autofree char *path = cache_path();
  g_autofree char *folder = g_path_get_dirname(path);
  if (cas_file_make_folder(folder, NULL))
    g_key_file_save_to_file(results, path, NULL);
}

static gint64 now(void) {
  return g_get_real_time() / G_USEC_PER_SEC;
}

static gboolean is_known(GKeyFile *results, const char *group) {
  gint64 checked = g_key_file_get_int64(results, group, "checked", NULL);
  return checked > 0 && (!g_key_file_has_key(results, group, "failure", NULL) ||
                         now() - checked < REJECTION_SECONDS);
}

static void check(GKeyFile *results, const char *group, const CasDevice *device, CasPath path) {
  g_autofree char *failure = cas_probe_check(device, path);
  g_key_file_remove_group(results, group, NULL);
  g_key_file_set_string(results, group, "device", device->name);
  g_key_file_set_int64(results, group, "checked", now());
  if (failure)
    g_key_file_set_string(results, group, "failure", failure);
  store(results);
}

gboolean cas_device_passes_check(CasDevice *device, CasPath path, CasCheckPolicy policy) {
  if (device->rejection || !device->driver)
    return !device->rejection;
  /* Held throughout, so that the runs of a study wait for one check. */
  static GMutex lock;
  static GKeyFile *results;
  CAS_LOCK_SCOPE(&lock);
  if (!results)
    results = load();

  g_autofree char *subject = g_strdup_printf(CAS_VERSION "\n%s\n%s\n%s\n%d", device->id,
                                             device->name, device->driver, path);
  g_autofree char *group = g_compute_checksum_for_string(G_CHECKSUM_MD5, subject, -1);
  gboolean known = is_known(results, group);
  if (!known && policy == CAS_CHECK_NEVER)
    return TRUE;
  if (!known || policy == CAS_CHECK_AGAIN)
    check(results, group, device, path);
  g_autofree char *failure = g_key_file_get_string(results, group, "failure", NULL);
  if (failure && g_str_has_suffix(failure, "."))
    failure[strlen(failure) - 1] = '\0';
  if (failure)
    device->rejection = g_strdup_printf(_("it failed its check: %s"), failure);
  return !failure;
}
