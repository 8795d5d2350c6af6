/* ThreadSanitizer cannot see GLib's locks and reference counts, which use futexes and atomics
 * inside an uninstrumented library. These stand in front of them, and declare the order that they
 * make. */
#include <dlfcn.h>
#include <glib.h>

void __tsan_acquire(void *address);
void __tsan_release(void *address);

#define GLIB(name) ((__typeof__(&(name)))dlsym(dlopen("libglib-2.0.so.0", RTLD_LAZY), #name))

/* Looked up before any thread starts. */
static __typeof__(&g_mutex_lock) mutex_lock, mutex_unlock;
static __typeof__(&g_cond_wait) cond_wait;
static __typeof__(&g_cond_wait_until) cond_wait_until;

static void look_up(void) {
  if (mutex_lock)
    return;
  mutex_lock = GLIB(g_mutex_lock);
  mutex_unlock = GLIB(g_mutex_unlock);
  cond_wait = GLIB(g_cond_wait);
  cond_wait_until = GLIB(g_cond_wait_until);
}

void g_mutex_lock(GMutex *mutex) {
  look_up();
  mutex_lock(mutex);
  __tsan_acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex) {
  __tsan_release(mutex);
  mutex_unlock(mutex);
}

void g_cond_wait(GCond *cond, GMutex *mutex) {
  __tsan_release(mutex);
  cond_wait(cond, mutex);
  __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time) {
  __tsan_release(mutex);
  gboolean signalled = cond_wait_until(cond, mutex, end_time);
  __tsan_acquire(mutex);
  return signalled;
}
