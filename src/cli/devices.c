#include "devices/devices.h"
#include "cli/cli.h"

typedef struct {
  gboolean checks;
  gboolean as_json;
} Arguments;

static const CasOption options[] = {
    {"check", 0, G_OPTION_ARG_NONE, offsetof(Arguments, checks),
     N_("Check each device against the CPU now"), NULL},
    {"json", 0, G_OPTION_ARG_NONE, offsetof(Arguments, as_json), N_("Print one JSON object"), NULL},
    {0},
};

static void print_json(const GPtrArray *devices, const GError *opencl_error) {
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
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  cas_json_add_text(json, "opencl_error", opencl_error ? opencl_error->message : NULL);
  cas_cli_print_json(json);
}

static void print_text(const GPtrArray *devices, const GError *opencl_error) {
  for (guint i = 0; i < devices->len; i++) {
    const CasDevice *device = devices->pdata[i];
    cas_cli_print_padded(device->id, 11);
    g_print("%s%s\n", device->name, device->is_gpu ? ", GPU" : "");
    if (device->rejection)
      g_print(_("           cannot be used: %s\n"), device->rejection);
  }
  if (opencl_error)
    g_printerr("%s\n", opencl_error->message);
}

static gboolean run(const CasCall *call, G_GNUC_UNUSED GError **error) {
  const Arguments *arguments = call->arguments;
  g_autoptr(GError) opencl_error = NULL;
  g_autoptr(GPtrArray) devices =
      (arguments->checks ? cas_devices_check : cas_devices_list)(&opencl_error);
  (arguments->as_json ? print_json : print_text)(devices, opencl_error);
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
