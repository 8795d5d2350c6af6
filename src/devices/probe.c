#include "devices/probe.h"

#include "compute/opencl/api.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/places.h"
#include "devices/comparison.h"

#include <gio/gio.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

/* What went wrong or "", and each device's name, driver version, being a GPU, and rejection. */
#define ANSWER "(sa(ssbms))"
#define LISTING_SECONDS 20
/* A check includes compiling the kernels. */
#define CHECK_FACTOR 6

typedef struct {
  GCancellable *cancellable;
  GBytes *output;
  gboolean is_over;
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

static gboolean on_time_up(gpointer wait) {
  g_cancellable_cancel(((Wait *)wait)->cancellable);
  return G_SOURCE_REMOVE;
}

/* NULL if the time ran out. A child that is stuck in the kernel is not waited for. */
static GBytes *await_output(GSubprocess *child, guint seconds) {
  g_autoptr(GMainContext) context = g_main_context_new();
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GSource) timer = g_timeout_source_new(1000 * seconds);
  Wait wait = {.cancellable = cancellable};
  g_main_context_push_thread_default(context);
  g_source_set_callback(timer, on_time_up, &wait, NULL);
  g_source_attach(timer, context);
  g_subprocess_communicate_async(child, NULL, cancellable, on_ended, &wait);
  while (!wait.is_over)
    g_main_context_iteration(context, TRUE);
  g_source_destroy(timer);
  while (g_main_context_iteration(context, FALSE))
    ;
  g_main_context_pop_thread_default(context);
  if (!wait.output)
    g_subprocess_force_exit(child);
  return wait.output;
}

/* The error is a clause that can follow a colon. */
static GVariant *ask(const char *id, const char *path, guint seconds, GError **error) {
  g_autofree char *program = cas_place_of_command_line();
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_subprocess_launcher_set_child_setup(launcher, detach, NULL, NULL);
  g_autoptr(GSubprocess) child =
      g_subprocess_launcher_spawn(launcher, error, program, CAS_PROBE_COMMAND, id, path, NULL);
  if (!child)
    return NULL;
  g_autoptr(GBytes) output = await_output(child, seconds);
  gsize size = 0;
  const char *text = output ? g_bytes_get_data(output, &size) : NULL;
  GVariant *answer =
      size > 0 ? g_variant_parse(G_VARIANT_TYPE(ANSWER), text, text + size, NULL, NULL) : NULL;
  if (!output)
    cas_error_set(error, CAS_ERROR_DEVICE, _("the driver gave no answer within %u s"), seconds);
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
    answer = ask(NULL, NULL, listing_seconds(), &accident);
  if (!answer)
    return cas_fail(error, CAS_ERROR_DRIVER, _("The OpenCL devices could not be listed: %s."),
                    accident->message);

  g_autofree char *failure = NULL;
  g_autoptr(GVariantIter) found = NULL;
  g_variant_get(answer, ANSWER, &failure, &found);
  CasDevice device = {0};
  const char *name = NULL;
  for (int index = 0; g_variant_iter_next(found, "(&ssbms)", &name, &device.driver, &device.is_gpu,
                                          &device.rejection);
       index++) {
    device.id = g_strdup_printf(CAS_OPENCL_PREFIX "%d", index);
    device.name = g_strdup_printf("OpenCL (%s)", name);
    g_ptr_array_add(devices, g_memdup2(&device, sizeof device));
  }
  return !*failure || cas_fail(error, CAS_ERROR_DEVICE, "%s", failure);
}

char *cas_probe_check(const CasDevice *device, CasPath path) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GVariant) answer = ask(device->id, path == CAS_PATH_WIDE ? "wide" : "narrow",
                                   CHECK_FACTOR * listing_seconds(), &error);
  const char *failure = error ? error->message : "";
  if (answer)
    g_variant_get_child(answer, 0, "&s", &failure);
  return *failure ? g_strdup(failure) : NULL;
}

static void describe_devices(GVariantBuilder *list, GError **error) {
  CasClApi cl;
  g_autoptr(GArray) found = cas_cl_load(&cl, error) ? cas_cl_list_devices(&cl, error) : NULL;
  for (guint i = 0; found && i < found->len; i++) {
    const CasClDevice *device = &g_array_index(found, CasClDevice, i);
    g_variant_builder_add(list, "(ssbms)", device->name, device->driver, device->is_gpu,
                          device->rejection);
  }
}

void cas_probe_serve(char **arguments) {
  /* Drivers print, so the answer gets a descriptor to itself. */
  int channel = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  g_autoptr(GError) error = NULL;
  GVariantBuilder list;
  g_variant_builder_init(&list, G_VARIANT_TYPE("a(ssbms)"));
  if (!arguments[0])
    describe_devices(&list, &error);
  else
    cas_device_compare(arguments[0],
                       g_strcmp0(arguments[1], "wide") == 0 ? CAS_PATH_WIDE : CAS_PATH_NARROW,
                       &error);
  g_autofree char *failure = g_utf8_make_valid(error ? error->message : "", -1);
  g_autoptr(GVariant) answer = g_variant_ref_sink(g_variant_new(ANSWER, failure, &list));
  g_autofree char *text = g_variant_print(answer, FALSE);
  /* Not exit(): a driver's own tidying up may hang too. */
  _exit(dprintf(channel, "%s", text) > 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}
