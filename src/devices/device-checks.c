#include "devices/device-checks.h"

#include "core/error.h"
#include "core/file.h"
#include "core/parallel.h"
#include "devices/tuner.h"

#define FILE_NAME "device-checks-2.ini"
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

/* Without a shape if the entry is damaged. */
static CasClTuning kept_tuning(GKeyFile *results, const char *group, CasPath path) {
  g_autofree char *name = g_key_file_get_string(results, group, "shape", NULL);
  CasClTuning tuning = {cas_cl_shape_find(path, name),
                        g_key_file_get_double(results, group, "speed", NULL),
                        g_key_file_get_double(results, group, "group-speed", NULL),
                        g_key_file_get_double(results, group, "launch-seconds", NULL)};
  gboolean is_timed = isnormal(tuning.speed) && isnormal(tuning.group_speed) && tuning.speed > 0 &&
                      tuning.group_speed > 0 && tuning.launch_seconds >= 0;
  return is_timed ? tuning : (CasClTuning){.shape = cas_tuner_is_on() ? NULL : tuning.shape};
}

static gboolean is_known(GKeyFile *results, const char *group, CasPath path) {
  if (g_key_file_has_key(results, group, "failure", NULL))
    return now() - g_key_file_get_int64(results, group, "checked", NULL) < REJECTION_SECONDS;
  return kept_tuning(results, group, path).shape != NULL;
}

static gboolean check(GKeyFile *results, const char *group, const CasDevice *device, CasPath path,
                      const CasDeviceWatcher *watcher, GError **error) {
  g_autoptr(GError) failure = NULL;
  CasClTuning tuning = {0};
  cas_tune(device, path, watcher, &tuning, &failure);
  if (watcher && watcher->report)
    watcher->report(watcher->data, NULL);
  if (g_error_matches(failure, CAS_ERROR, CAS_ERROR_STOPPED)) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
  }
  g_key_file_remove_group(results, group, NULL);
  g_key_file_set_string(results, group, "device", device->name);
  g_key_file_set_int64(results, group, "checked", now());
  if (failure) {
    g_key_file_set_string(results, group, "failure", failure->message);
  } else {
    g_key_file_set_string(results, group, "shape", tuning.shape->name);
    g_key_file_set_double(results, group, "speed", tuning.speed);
    g_key_file_set_double(results, group, "group-speed", tuning.group_speed);
    g_key_file_set_double(results, group, "launch-seconds", tuning.launch_seconds);
  }
  store(results);
  return TRUE;
}

gboolean cas_device_passes_check(CasDevice *device, CasPath path, CasCheckPolicy policy,
                                 const CasDeviceWatcher *watcher, GError **error) {
  if (device->rejection || !device->driver)
    return !device->rejection;
  /* Held throughout, so that the runs of a study wait for one check. */
  static GMutex lock;
  static GKeyFile *results;
  CAS_LOCK_SCOPE(&lock);
  if (!results)
    results = load();

  g_autofree char *subject = g_strdup_printf(CAS_VERSION "\n%s\n%s\n%s\n%d\n%d", device->id,
                                             device->name, device->driver, path, cas_tuner_is_on());
  g_autofree char *group = g_compute_checksum_for_string(G_CHECKSUM_MD5, subject, -1);
  gboolean known = is_known(results, group, path);
  if (!known && policy == CAS_CHECK_NEVER)
    return TRUE;
  if ((!known || policy == CAS_CHECK_AGAIN) && !check(results, group, device, path, watcher, error))
    return FALSE;
  device->tunings[path] = kept_tuning(results, group, path);
  g_autofree char *failure = g_key_file_get_string(results, group, "failure", NULL);
  if (failure && g_str_has_suffix(failure, "."))
    failure[strlen(failure) - 1] = '\0';
  if (failure)
    device->rejection = g_strdup_printf(_("it failed its check: %s"), failure);
  return !failure;
}
