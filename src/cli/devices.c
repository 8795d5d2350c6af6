#include "devices/devices.h"
#include "cli/cli.h"
#include "cli/progress.h"
#include "cli/signals.h"
#include "core/error.h"
#include "devices/benchmark.h"

typedef struct {
  gboolean checks;
  gboolean times;
  gboolean as_json;
} Arguments;

static const CasOption options[] = {
    {"check", 0, G_OPTION_ARG_NONE, offsetof(Arguments, checks),
     N_("Check each device against the CPU and tune it afresh"), NULL},
    {"benchmark", 0, G_OPTION_ARG_NONE, offsetof(Arguments, times),
     N_("Time each device on small and large networks"), NULL},
    {"json", 0, G_OPTION_ARG_NONE, offsetof(Arguments, as_json), N_("Print one JSON object"), NULL},
    {0},
};

static void add_speeds(JsonBuilder *json, const CasDevice *device, const CasDeviceSpeeds *speeds) {
  static const char *const works[CAS_N_WORKS] = {"narrow_gflops", "narrow_together_gflops",
                                                 "wide_gflops"};
  static const char *const paths[CAS_N_PATHS] = {"narrow_shape", "wide_shape", "general_shape"};
  for (int path = 0; path < CAS_N_PATHS; path++) {
    const CasClShape *shape = device->tunings[path].shape;
    cas_json_add_text(json, paths[path], shape ? shape->name : NULL);
  }
  for (int work = 0; speeds && work < CAS_N_WORKS; work++)
    cas_json_add_real(json, works[work],
                      speeds->gigaflops[work] > 0 ? speeds->gigaflops[work] : NAN);
}

static void print_json(const GPtrArray *devices, const GArray *speeds, const char *advice,
                       const GError *opencl_error) {
  g_autoptr(JsonBuilder) json = json_builder_new();
  cas_json_begin_object(json, NULL);
  cas_json_begin_array(json, "devices");
  for (guint i = 0; i < devices->len; i++) {
    const CasDevice *device = devices->pdata[i];
    cas_json_begin_object(json, NULL);
    cas_json_add_text(json, "id", device->id);
    cas_json_add_text(json, "name", device->name);
    cas_json_add_text(json, "driver", device->driver);
    cas_json_add_flag(json, "gpu", device->is_gpu);
    cas_json_add_text(json, "rejected", device->rejection);
    add_speeds(json, device, speeds ? &g_array_index(speeds, CasDeviceSpeeds, i) : NULL);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  cas_json_add_text(json, "opencl_error", opencl_error ? opencl_error->message : NULL);
  cas_json_add_text(json, "advice", advice);
  cas_cli_print_json(json);
}

static void print_list(const GPtrArray *devices, const char *advice) {
  for (guint i = 0; i < devices->len; i++) {
    const CasDevice *device = devices->pdata[i];
    cas_cli_print_padded(device->id, 11);
    g_print("%s%s\n", device->name, device->is_gpu ? ", GPU" : "");
    if (device->rejection)
      g_print(_("           cannot be used: %s\n"), device->rejection);
  }
  if (advice)
    g_print("%s\n", advice);
}

static void print_table(const GPtrArray *devices, const GArray *speeds) {
  g_autoptr(CasTextTable) table = cas_benchmark_table(devices, speeds);
  g_autofree char *text = cas_text_table_to_text(table);
  g_print("%s", text);
}

static gboolean report(gpointer shown, const char *activity) {
  cas_cli_show_activity(shown, activity);
  return !cas_cli_is_stopped();
}

static gboolean run(const CasCall *call, GError **error) {
  const Arguments *arguments = call->arguments;
  g_autoptr(GError) opencl_error = NULL;
  g_autoptr(GPtrArray) devices = cas_devices_list(&opencl_error);
  g_autofree char *shown = NULL;
  CasDeviceWatcher watcher = {report, &shown};
  g_autoptr(GArray) speeds = NULL;
  cas_cli_catch_signals();
  if ((arguments->checks && !cas_devices_check(devices, TRUE, &watcher, error)) ||
      (arguments->times && !(speeds = cas_benchmark_devices(devices, &watcher, error))))
    return FALSE;
  g_autofree char *advice = cas_devices_advice(devices);
  if (arguments->as_json)
    print_json(devices, speeds, advice, opencl_error);
  else if (speeds)
    print_table(devices, speeds);
  else
    print_list(devices, advice);
  if (opencl_error && !arguments->as_json)
    g_printerr("%s\n", opencl_error->message);
  return TRUE;
}

const CasCommand cas_command_devices = {
    .name = "devices",
    .brief = N_("List the devices that can train"),
    .summary = N_("List the devices that can train."),
    .size = sizeof(Arguments),
    .options = {{options, 0}},
    .run = run,
};
