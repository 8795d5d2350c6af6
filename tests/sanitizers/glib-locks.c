/* ThreadSanitizer cannot see GLib's locks, queues, thread pools and reference counts, which use
 * futexes and atomics inside an uninstrumented library. These stand in front of them, and declare
 * the order that they make. */
#include <dlfcn.h>
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define GLIB(name) ((__typeof__(&(name)))look_up(#name))

static void *look_up(const char *name) {
  return dlsym(RTLD_NEXT, name);
}

void g_mutex_lock(GMutex *mutex) {
  GLIB(g_mutex_lock)(mutex);
  __tsan_acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex) {
  __tsan_release(mutex);
  GLIB(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *cond, GMutex *mutex) {
  __tsan_release(mutex);
  GLIB(g_cond_wait)(cond, mutex);
  __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time) {
  __tsan_release(mutex);
  gboolean signalled = GLIB(g_cond_wait_until)(cond, mutex, end_time);
  __tsan_acquire(mutex);
  return signalled;
}

void g_async_queue_push(GAsyncQueue *queue, gpointer data) {
  __tsan_release(queue);
  GLIB(g_async_queue_push)(queue, data);
}

gpointer g_async_queue_timeout_pop(GAsyncQueue *queue, guint64 timeout) {
  gpointer data = GLIB(g_async_queue_timeout_pop)(queue, timeout);
  if (data)
    __tsan_acquire(queue);
  return data;
}

static _Thread_local GDestroyNotify pending_clear;

static void acquire_and_clear(gpointer block) {
  __tsan_acquire(block);
  if (pending_clear)
    pending_clear(block);
}

void g_atomic_rc_box_release_full(gpointer mem_block, GDestroyNotify clear_func) {
  __tsan_release(mem_block);
  pending_clear = clear_func;
  GLIB(g_atomic_rc_box_release_full)(mem_block, acquire_and_clear);
}

/* Of all pools, only a team's has data of its own, and those share one function. */
static _Atomic GFunc pool_function;

static void acquire_and_work(gpointer job, gpointer team) {
  __tsan_acquire(team);
  pool_function(job, team);
}

GThreadPool *g_thread_pool_new(GFunc func, gpointer user_data, gint max_threads, gboolean exclusive,
                               GError **error) {
  if (!user_data)
    return GLIB(g_thread_pool_new)(func, NULL, max_threads, exclusive, error);
  pool_function = func;
  return GLIB(g_thread_pool_new)(acquire_and_work, user_data, max_threads, exclusive, error);
}

gboolean g_thread_pool_push(GThreadPool *pool, gpointer data, GError **error) {
  if (pool->user_data)
    __tsan_release(pool->user_data);
  return GLIB(g_thread_pool_push)(pool, data, error);
}
