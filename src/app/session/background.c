#include "app/session/background.h"

static void work(GTask *task, G_GNUC_UNUSED gpointer source, gpointer data,
                 G_GNUC_UNUSED GCancellable *cancellable) {
  const CasBackgroundJob *job = data;
  GError *error = NULL;
  if (job->work(job->data, &error))
    g_task_return_boolean(task, TRUE);
  else
    g_task_return_error(task, error);
}

static void on_done(G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer data) {
  g_autoptr(GObject) owner = data;
  const CasBackgroundJob *job = g_task_get_task_data(G_TASK(result));
  g_autoptr(GError) error = NULL;
  g_task_propagate_boolean(G_TASK(result), &error);
  if (job->done)
    job->done(owner, job->data, error);
  job->free_data(job->data);
  g_application_release(g_application_get_default());
}

void cas_background_run(gpointer owner, CasBackgroundJob job) {
  /* The owner is not the task's source object, which the thread could be the last to release. */
  g_autoptr(GTask) task = g_task_new(NULL, NULL, on_done, g_object_ref(owner));
  g_task_set_task_data(task, g_memdup2(&job, sizeof job), g_free);
  g_application_hold(g_application_get_default());
  g_task_run_in_thread(task, work);
}
