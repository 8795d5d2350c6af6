#include "devices/probe.h"

#include "compute/opencl/context.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/places.h"
#include "devices/comparison.h"
#include "devices/timing.h"

#include <gio/gio.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

/* What went wrong or ""; each device's name, driver version, being a GPU, rejection and traits; and
 * a shape's merit and speeds. */
#define DEVICE "(ssbms(iiib))"
#define ANSWER "(sa" DEVICE "(dddd))"
#define REPORT_MILLISECONDS 100
#define LISTING_SECONDS 20
/* A check includes compiling the kernels. */
#define CHECK_FACTOR 6

typedef struct {
  GCancellable *cancellable;
  GBytes *output;
  gboolean is_over;
  const CasDeviceWatcher *watcher; /* or NULL */
  const char *activity;
  gboolean is_stopped;
  gint64 deadline;
} Wait;

static guint listing_seconds(void) {
  const char *text = g_getenv("CASCADE_LAB_DRIVER_SECONDS");
  guint64 seconds = 0;
  return text && g_ascii_string_to_unsigned(text, 10, 1, 3600, &seconds, NULL) ? seconds
                                                                               : LISTING_SECONDS;
}

/* Ctrl+C is not the driver's fault, so it must not reach the child, which dies with its parent. */
static void detach(G_GNUC_UNUSED gpointer data) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

static void on_ended(GObject *child, GAsyncResult *result, gpointer data) {
  Wait *wait = data;
  g_subprocess_communicate_finish(G_SUBPROCESS(child), result, &wait->output, NULL, NULL);
  wait->is_over = TRUE;
}

static gboolean on_tick(gpointer data) {
  Wait *wait = data;
  if (wait->watcher && wait->watcher->report)
    wait->is_stopped |= !wait->watcher->report(wait->watcher->data, wait->activity);
  if (wait->is_stopped || g_get_monotonic_time() >= wait->deadline)
    g_cancellable_cancel(wait->cancellable);
  return G_SOURCE_CONTINUE;
}

/* NULL if the time ran out or it was stopped. A child that is stuck in the kernel is not waited
 * for.
 */
static GBytes *await_output(GSubprocess *child, Wait *wait) {
  g_autoptr(GMainContext) context = g_main_context_new();
  g_autoptr(GCancellable) cancellable = wait->cancellable = g_cancellable_new();
  g_autoptr(GSource) timer = g_timeout_source_new(REPORT_MILLISECONDS);
  g_main_context_push_thread_default(context);
  g_source_set_callback(timer, on_tick, wait, NULL);
  g_source_attach(timer, context);
  on_tick(wait);
  g_subprocess_communicate_async(child, NULL, cancellable, on_ended, wait);
  while (!wait->is_over)
    g_main_context_iteration(context, TRUE);
  g_source_destroy(timer);
  while (g_main_context_iteration(context, FALSE))
    ;
  g_main_context_pop_thread_default(context);
  if (!wait->output)
    g_subprocess_force_exit(child);
  return wait->output;
}

/* `words` are four at most. The error is a clause that can follow a colon. */
static GVariant *ask(const char *const words[4], guint seconds, Wait wait, GError **error) {
  g_autofree char *program = cas_place_of_command_line();
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_subprocess_launcher_set_child_setup(launcher, detach, NULL, NULL);
  g_autoptr(GSubprocess) child = g_subprocess_launcher_spawn(
      launcher, error, program, CAS_PROBE_COMMAND, words[0], words[1], words[2], words[3], NULL);
  if (!child)
    return NULL;
  wait.deadline = g_get_monotonic_time() + (gint64)seconds * G_USEC_PER_SEC;
  g_autoptr(GBytes) output = await_output(child, &wait);
  gsize size = 0;
  const char *text = output ? g_bytes_get_data(output, &size) : NULL;
  GVariant *answer =
      size > 0 ? g_variant_parse(G_VARIANT_TYPE(ANSWER), text, text + size, NULL, NULL) : NULL;
  if (!output && wait.is_stopped)
    cas_error_set(error, CAS_ERROR_STOPPED, _("Stopped before training began."));
  else if (!output)
    cas_error_set(error, CAS_ERROR_DRIVER, _("the driver gave no answer within %u s"), seconds);
  else if (!answer && g_subprocess_get_if_signaled(child))
    cas_error_set(error, CAS_ERROR_DEVICE, _("the driver crashed (%s)"),
                  g_strsignal(g_subprocess_get_term_sig(child)));
  else if (!answer)
    cas_error_set(error, CAS_ERROR_DEVICE, _("the driver ended its process with status %d"),
                  g_subprocess_get_exit_status(child));
  return answer;
}

gboolean cas_probe_list(GPtrArray *devices, GError **error) {
  /* A study opens a device for each of its runs, and must not sit out a hang each time. */
  static GMutex lock;
  static GVariant *answer;
  static GError *accident;
  CAS_LOCK_SCOPE(&lock);
  if (!answer && !accident)
    answer = ask((const char *[4]){NULL}, listing_seconds(), (Wait){0}, &accident);
  if (!answer)
    return cas_fail(error, CAS_ERROR_DRIVER, _("The OpenCL devices could not be listed: %s."),
                    accident->message);

  g_autofree char *failure = NULL;
  g_autoptr(GVariantIter) found = NULL;
  g_variant_get_child(answer, 0, "s", &failure);
  g_variant_get_child(answer, 1, "a" DEVICE, &found);
  CasDevice device = {0};
  CasClTraits *traits = &device.traits;
  for (int index = 0;
       g_variant_iter_next(found, DEVICE, &device.name, &device.driver, &device.is_gpu,
                           &device.rejection, &traits->vector_width, &traits->max_items,
                           &traits->local_bytes, &traits->has_local_memory);
       index++) {
    g_autofree char *name = device.name;
    device.id = g_strdup_printf(CAS_OPENCL_PREFIX "%d", index);
    device.name = g_strdup_printf("OpenCL (%s)", name);
    g_ptr_array_add(devices, g_memdup2(&device, sizeof device));
  }
  return !*failure || cas_fail(error, CAS_ERROR_DEVICE, "%s", failure);
}

double cas_probe_try(const CasDevice *device, CasPath path, CasClTuning *tuning, gboolean times,
                     const CasDeviceWatcher *watcher, const char *activity, GError **error) {
  const char *const words[] = {device->id, cas_path_ids[path], tuning->shape->name,
                               times ? "time" : NULL};
  g_autoptr(GVariant) answer = ask(words, CHECK_FACTOR * listing_seconds(),
                                   (Wait){.watcher = watcher, .activity = activity}, error);
  if (!answer)
    return 0;
  const char *failure = NULL;
  double merit = 0;
  g_variant_get_child(answer, 0, "&s", &failure);
  g_variant_get_child(answer, 2, "(dddd)", &merit, &tuning->speed, &tuning->group_speed,
                      &tuning->launch_seconds);
  return *failure ? cas_fail(error, CAS_ERROR_DEVICE, "%s", failure) : merit;
}

static void describe_devices(GVariantBuilder *list, GError **error) {
  CasClApi cl;
  g_autoptr(GArray) found = cas_cl_load(&cl, error) ? cas_cl_list_devices(&cl, error) : NULL;
  for (guint i = 0; found && i < found->len; i++) {
    const CasClDevice *device = &g_array_index(found, CasClDevice, i);
    g_variant_builder_add(list, DEVICE, device->name, device->driver, device->is_gpu,
                          device->rejection, device->traits.vector_width, device->traits.max_items,
                          device->traits.local_bytes, device->traits.has_local_memory);
  }
}

/* `words` are as cas_probe_try() gives them. */
static double try_shape(char **words, CasClTuning *tuning, GError **error) {
  CasPath path = CAS_N_PATHS - 1;
  while (path > 0 && g_strcmp0(words[1], cas_path_ids[path]) != 0)
    path--;
  tuning->shape = words[1] ? cas_cl_shape_find(path, words[2]) : NULL;
  if (!tuning->shape || cas_opencl_index(words[0]) < 0)
    return cas_fail(error, CAS_ERROR_USAGE, _("the kernels have no such shape"));
  CasClContext *context = cas_cl_context_get(cas_opencl_index(words[0]), error);
  if (!context)
    return 0;
  context->is_on_trial = TRUE;
  if (!cas_device_compare(words[0], path, tuning->shape, error))
    return 0;
  return words[3] ? cas_time_shape(words[0], path, tuning, error) : 1;
}

void cas_probe_serve(char **arguments) {
  /* Drivers print, so the answer gets a descriptor to itself. */
  int channel = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  g_autoptr(GError) error = NULL;
  GVariantBuilder list;
  g_variant_builder_init(&list, G_VARIANT_TYPE("a" DEVICE));
  CasClTuning tuning = {0};
  double merit = 0;
  if (!arguments[0])
    describe_devices(&list, &error);
  else
    merit = try_shape(arguments, &tuning, &error);
  g_autofree char *failure = g_utf8_make_valid(error ? error->message : "", -1);
  g_autoptr(GVariant) answer = g_variant_ref_sink(g_variant_new(
      ANSWER, failure, &list, merit, tuning.speed, tuning.group_speed, tuning.launch_seconds));
  g_autofree char *text = g_variant_print(answer, FALSE);
  /* Not exit(): a driver's own tidying up may hang too. */
  _exit(dprintf(channel, "%s", text) > 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}
