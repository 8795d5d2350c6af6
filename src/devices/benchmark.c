#include "devices/benchmark.h"

#include "core/error.h"
#include "devices/devices.h"
#include "devices/timing.h"

#define MANY 30

static gboolean report(const CasDeviceWatcher *watcher, const char *activity) {
  return !watcher || !watcher->report || watcher->report(watcher->data, activity);
}

GArray *cas_benchmark_devices(GPtrArray *devices, const CasDeviceWatcher *watcher, GError **error) {
  if (!cas_devices_check(devices, FALSE, watcher, error))
    return NULL;
  g_autoptr(GArray) all = g_array_new(FALSE, TRUE, sizeof(CasDeviceSpeeds));
  g_array_set_size(all, devices->len);
  for (guint i = 0; i < devices->len; i++) {
    const CasDevice *device = devices->pdata[i];
    g_autofree char *activity = g_strdup_printf(_("Timing %s"), device->name);
    for (int work = 0; !device->rejection && work < CAS_N_WORKS; work++) {
      if (!report(watcher, activity)) {
        cas_error_set(error, CAS_ERROR_STOPPED, _("The benchmark was stopped."));
        return NULL;
      }
      CasPath path = work == CAS_WORK_WIDE ? CAS_PATH_WIDE : CAS_PATH_NARROW;
      g_array_index(all, CasDeviceSpeeds, i).gigaflops[work] =
          2e-9 * cas_time_work(device->id, &device->tunings[path], path,
                               work == CAS_WORK_MANY_SMALL ? MANY : 1, NULL);
    }
  }
  report(watcher, NULL);
  return g_steal_pointer(&all);
}

static void add_device(CasTextTable *table, const CasDevice *device, const CasDeviceSpeeds *own,
                       const CasDeviceSpeeds *cpu) {
  cas_text_table_add(table, device->id);
  for (int work = 0; work < CAS_N_WORKS; work++) {
    g_autofree char *speed = g_strdup_printf("%.1f (%.2f×)", own->gigaflops[work],
                                             own->gigaflops[work] / cpu->gigaflops[work]);
    cas_text_table_add(table, own->gigaflops[work] > 0 ? speed : "");
  }
  if (device->rejection)
    cas_text_table_note(table, _("%s is %s, and cannot be used: %s."), device->id, device->name,
                        device->rejection);
  else if (device->driver)
    cas_text_table_note(
        table, _("%s is %s, driver %s, with the kernel shapes %s, %s and %s."), device->id,
        device->name, device->driver, device->tunings[CAS_PATH_NARROW].shape->name,
        device->tunings[CAS_PATH_WIDE].shape->name, device->tunings[CAS_PATH_GENERAL].shape->name);
  else
    cas_text_table_note(table, _("%s is %s. Threads: %u."), device->id, device->name,
                        g_get_num_processors());
}

CasTextTable *cas_benchmark_table(const GPtrArray *devices, const GArray *speeds) {
  CasTextTable *table = cas_text_table_new(_("Training speed in GFLOP/s, and over the CPU’s"));
  g_autofree char *many = g_strdup_printf(_("%d small networks"), MANY);
  cas_text_table_add(table, _("Device"));
  cas_text_table_add(table, _("One small network"));
  cas_text_table_add(table, many);
  cas_text_table_add(table, _("One large layer"));
  cas_text_table_end_header(table);
  const CasDeviceSpeeds *cpu = (const CasDeviceSpeeds *)speeds->data;
  for (guint i = 0; i < devices->len; i++)
    add_device(table, devices->pdata[i], cpu + i, cpu);
  g_autofree char *advice = cas_devices_advice(devices);
  if (advice)
    cas_text_table_note(table, "%s", advice);
  cas_text_table_note(table,
                      _("Cascade Lab %s. A small network has 468 weights and 4,096 rows; the layer "
                        "has a million weights, and batches of 128."),
                      CAS_VERSION);
  return table;
}
