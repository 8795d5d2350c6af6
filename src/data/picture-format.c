#include "data/picture-format.h"

CasPictureFormat *cas_picture_format_new(void) {
  return g_atomic_rc_box_new0(CasPictureFormat);
}

CasPictureFormat *cas_picture_format_ref(CasPictureFormat *format) {
  return g_atomic_rc_box_acquire(format);
}

static void clear(gpointer data) {
  CasPictureFormat *format = data;
  g_free(format->features);
  g_free(format->checksum);
  g_free(format->column);
}

void cas_picture_format_unref(CasPictureFormat *format) {
  g_atomic_rc_box_release_full(format, clear);
}
