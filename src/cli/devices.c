#include "compute/devices.h"
#include "cli/cli.h"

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

gboolean cas_command_devices(int argc, char **argv, GError **error) {
  gboolean as_json = FALSE;
  gboolean checks = FALSE;
  const GOptionEntry entries[] = {
      {"check", 0, 0, G_OPTION_ARG_NONE, &checks, N_("Check each device against the CPU now"),
       NULL},
      {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_("Print one JSON object"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) context =
      cas_cli_context(NULL, _("List the devices that can train."), entries);
  if (!cas_cli_parse(context, argc, argv, NULL, error))
    return FALSE;
  g_autoptr(GError) opencl_error = NULL;
  g_autoptr(GPtrArray) devices = (checks ? cas_devices_check : cas_devices_list)(&opencl_error);
  (as_json ? print_json : print_text)(devices, opencl_error);
  return TRUE;
}
