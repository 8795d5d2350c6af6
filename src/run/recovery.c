#include "run/recovery.h"

#include "core/file.h"
#include "run/run-file.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

struct CasRecovery {
  char *folder;
  int lock; /* a descriptor of the folder, or -1 */
  gint64 last_stamp;
  gboolean is_discarded;
};

static char *root_folder(void) {
  return g_build_filename(g_get_user_state_dir(), GETTEXT_PACKAGE, "recovery", NULL);
}

/* The system lets go of the lock however the process ends. */
static int lock_folder(const char *path, int manner) {
  int lock = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (lock < 0 || flock(lock, manner) == 0)
    return lock;
  close(lock);
  return -1;
}

static void unlock(int lock) {
  if (lock >= 0)
    close(lock);
}

static CasRecovery *new_at(const char *name) {
  g_autofree char *root = root_folder();
  CasRecovery *recovery = g_atomic_rc_box_new0(CasRecovery);
  recovery->folder = g_build_filename(root, name, NULL);
  recovery->lock = -1;
  return recovery;
}

CasRecovery *cas_recovery_new(void) {
  g_autofree char *name = g_uuid_string_random();
  return new_at(name);
}

CasRecovery *cas_recovery_ref(CasRecovery *recovery) {
  return g_atomic_rc_box_acquire(recovery);
}

static int by_text(gconstpointer a, gconstpointer b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

static GPtrArray *list_paths(const char *folder, const char *extension) {
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  for (const char *name = listing ? g_dir_read_name(listing) : NULL; name;
       name = g_dir_read_name(listing))
    if (!extension || cas_file_has_extension(name, extension))
      g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
  g_ptr_array_sort(paths, by_text);
  return paths;
}

static void clear(gpointer data) {
  CasRecovery *recovery = data;
  if (recovery->is_discarded && recovery->lock >= 0) {
    g_autoptr(GPtrArray) paths = list_paths(recovery->folder, NULL);
    for (guint i = 0; i < paths->len; i++)
      g_remove(paths->pdata[i]);
    g_rmdir(recovery->folder);
  }
  unlock(recovery->lock);
  g_free(recovery->folder);
}

void cas_recovery_unref(CasRecovery *recovery) {
  g_atomic_rc_box_release_full(recovery, clear);
}

void cas_recovery_discard(CasRecovery *recovery) {
  recovery->is_discarded = TRUE;
}

/* If this fails, so does the first write, which says why. */
static void make_folder(CasRecovery *recovery) {
  g_autofree char *root = root_folder();
  g_mkdir_with_parents(root, 0700);
  /* Nobody may look for abandoned folders between the making and the locking. */
  int root_lock = lock_folder(root, LOCK_EX);
  g_mkdir(recovery->folder, 0700);
  recovery->lock = lock_folder(recovery->folder, LOCK_EX | LOCK_NB);
  unlock(root_lock);
}

char *cas_recovery_path(CasRecovery *recovery, const char *name) {
  if (recovery->lock < 0)
    make_folder(recovery);
  return g_build_filename(recovery->folder, name, NULL);
}

char *cas_recovery_new_run_path(CasRecovery *recovery) {
  recovery->last_stamp = MAX(recovery->last_stamp + 1, g_get_real_time());
  g_autofree char *name =
      g_strdup_printf("%" G_GINT64_FORMAT CAS_RUN_EXTENSION, recovery->last_stamp);
  return cas_recovery_path(recovery, name);
}

GPtrArray *cas_recovery_runs(const CasRecovery *recovery) {
  return list_paths(recovery->folder, CAS_RUN_EXTENSION);
}

GPtrArray *cas_recovery_claim_abandoned(void) {
  GPtrArray *claimed = g_ptr_array_new_with_free_func((GDestroyNotify)cas_recovery_unref);
  g_autofree char *root = root_folder();
  int root_lock = lock_folder(root, LOCK_EX);
  g_autoptr(GPtrArray) paths = list_paths(root, NULL);
  for (guint i = 0; i < paths->len; i++) {
    g_autofree char *name = g_path_get_basename(paths->pdata[i]);
    int lock = g_uuid_string_is_valid(name) ? lock_folder(paths->pdata[i], LOCK_EX | LOCK_NB) : -1;
    if (lock < 0)
      continue;
    CasRecovery *recovery = new_at(name);
    recovery->lock = lock;
    g_ptr_array_add(claimed, recovery);
  }
  unlock(root_lock);
  return claimed;
}
