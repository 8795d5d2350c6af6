#include "compute/wide/state.h"

/* How much work may be queued: enough to keep a GPU busy, and little enough that Stop is prompt. */
#define QUEUED_MICROSECONDS 100000
#define MAX_QUEUED_STEPS 4096

CasMatrix cas_wide_slot(CasWide *wide, CasSlot slot, int n_rows, int stride) {
  CasMatrixDevice *device = wide->device;
  gsize count = MAX((gsize)n_rows * stride, 1);
  if (count > wide->block_floats[slot]) {
    if (wide->blocks[slot])
      device->class->release(device, wide->blocks[slot]);
    count = MAX(count, MIN(count + count / CAS_SLOT_SPARE, device->largest_block / sizeof(float)));
    wide->blocks[slot] = device->class->reserve(device, count);
    wide->block_floats[slot] = count;
  }
  return (CasMatrix){wide->blocks[slot], 0, stride};
}

gpointer cas_wide_upload(CasWide *wide, CasSlot slot, const void *values, int count) {
  if (!values)
    return NULL;
  CasMatrix matrix = cas_wide_slot(wide, slot, 1, count);
  wide->device->class->write(wide->device, matrix, values, count);
  return matrix.block;
}

gboolean cas_wide_wait(CasWide *wide) {
  gboolean works = wide->device->class->wait(wide->device, NULL);
  gint64 now = g_get_monotonic_time();
  gint64 fitting =
      wide->steps_since_wait * (gint64)QUEUED_MICROSECONDS / (now - wide->waited_at + 1);
  if (wide->steps_since_wait > 0)
    wide->steps_between_waits = (int)CLAMP(fitting, 1, MAX_QUEUED_STEPS);
  wide->steps_since_wait = 0;
  wide->waited_at = now;
  return works && !wide->base.interrupted;
}

gboolean cas_wide_goes_on(CasWide *wide) {
  if (wide->device->is_queued && wide->steps_since_wait >= wide->steps_between_waits &&
      !cas_wide_wait(wide))
    return FALSE;
  if (wide->steps_since_wait++ == 0)
    wide->waited_at = g_get_monotonic_time();
  return cas_backend_goes_on(&wide->base);
}
