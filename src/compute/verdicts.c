#include "compute/verdicts.h"

#include "compute/probe.h"
#include "core/error.h"
#include "core/file.h"
#include "core/parallel.h"

#define FILE_NAME "device-checks-1.ini"
#define REJECTION_SECONDS 3600

static char *cache_path(void) {
  return g_build_filename(g_get_user_cache_dir(), GETTEXT_PACKAGE, FILE_NAME, NULL);
}

static GKeyFile *load(void) {
  g_autofree char *path = cache_path();
  GKeyFile *verdicts = g_key_file_new();
  g_key_file_load_from_file(verdicts, path, G_KEY_FILE_NONE, NULL);
  return verdicts;
}

/* Where the cache cannot be written, the next process checks again. */
static void store(GKeyFile *verdicts) {
  g_autofree char *path = cache_path();
  g_autofree char *folder = g_path_get_dirname(path);
  if (cas_file_make_folder(folder, NULL))
    g_key_file_save_to_file(verdicts, path, NULL);
}

static gint64 now(void) {
  return g_get_real_time() / G_USEC_PER_SEC;
}

static gboolean is_known(GKeyFile *verdicts, const char *group) {
  gint64 checked = g_key_file_get_int64(verdicts, group, "checked", NULL);
  return checked > 0 && (!g_key_file_has_key(verdicts, group, "failure", NULL) ||
                         now() - checked < REJECTION_SECONDS);
}

static void check(GKeyFile *verdicts, const char *group, const CasDevice *device, CasPath path) {
  g_autofree char *failure = cas_probe_check(device, path);
  g_key_file_remove_group(verdicts, group, NULL);
  g_key_file_set_string(verdicts, group, "device", device->name);
  g_key_file_set_int64(verdicts, group, "checked", now());
  if (failure)
    g_key_file_set_string(verdicts, group, "failure", failure);
  store(verdicts);
}

gboolean cas_verdict_apply(CasDevice *device, CasPath path, CasVerdictWish wish) {
  if (device->rejection || !device->driver)
    return !device->rejection;
  /* Held throughout, so that the runs of a study wait for one check. */
  static GMutex lock;
  static GKeyFile *verdicts;
  CAS_LOCK_SCOPE(&lock);
  if (!verdicts)
    verdicts = load();

  g_autofree char *subject = g_strdup_printf(CAS_VERSION "\n%s\n%s\n%s\n%d", device->id,
                                             device->name, device->driver, path);
  g_autofree char *group = g_compute_checksum_for_string(G_CHECKSUM_MD5, subject, -1);
  gboolean known = is_known(verdicts, group);
  if (!known && wish == CAS_VERDICT_IF_KNOWN)
    return TRUE;
  if (!known || wish == CAS_VERDICT_CHECK_AGAIN)
    check(verdicts, group, device, path);
  g_autofree char *failure = g_key_file_get_string(verdicts, group, "failure", NULL);
  if (failure && g_str_has_suffix(failure, "."))
    failure[strlen(failure) - 1] = '\0';
  if (failure)
    device->rejection = g_strdup_printf(_("it failed its check: %s"), failure);
  return !failure;
}
