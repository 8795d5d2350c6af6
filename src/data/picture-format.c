#include "data/picture-format.h"

#include "core/error.h"
#include "core/file.h"

#include <math.h>

#define MAX_COUNT 1000000 /* in a saved format: more than any table has columns */

CasPictureFormat *cas_picture_format_new(void) {
  CasPictureFormat *format = g_atomic_rc_box_new0(CasPictureFormat);
  format->white = 255;
  return format;
}

CasPictureFormat *cas_picture_format_copy(const CasPictureFormat *format) {
  CasPictureFormat *copy = cas_picture_format_new();
  *copy = *format;
  copy->features = g_strdup(format->features);
  copy->checksum = g_strdup(format->checksum);
  copy->column = g_strdup(format->column);
  return copy;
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

char *cas_picture_format_describe(const CasPictureFormat *format) {
  if (!format->features)
    return g_strdup_printf(format->shape.channels == 1 ? _("%d × %d grey pixels")
                                                       : _("%d × %d colour pixels"),
                           format->shape.width, format->shape.height);
  g_autofree char *network = g_filename_display_basename(format->features);
  return g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "%d feature of %s", "%d features of %s", format->n_values),
      format->n_values, network);
}

void cas_picture_format_write(const CasPictureFormat *format, JsonBuilder *json) {
  if (!format)
    return;
  cas_json_begin_object(json, "pictures");
  cas_json_add_int(json, "width", format->shape.width);
  cas_json_add_int(json, "height", format->shape.height);
  cas_json_add_int(json, "channels", format->shape.channels);
  cas_json_add_int(json, "values", format->n_values);
  cas_json_add_real(json, "black", format->black);
  cas_json_add_real(json, "white", format->white);
  if (format->features) {
    g_autofree char *network = g_filename_display_name(format->features);
    cas_json_add_text(json, "features", network);
    cas_json_add_text(json, "sha256", format->checksum);
  }
  if (format->column)
    cas_json_add_text(json, "column", format->column);
  json_builder_end_object(json);
}

CasPictureFormat *cas_picture_format_read(CasJsonReader *json, JsonObject *object) {
  if (!cas_json_has(object, "pictures"))
    return NULL;
  object = cas_json_object(json, object, "pictures");
  CasPictureFormat *format = cas_picture_format_new();
  CasImageShape *shape = &format->shape;
  shape->width = cas_json_int(json, object, "width", 1, MAX_COUNT);
  shape->height = cas_json_int(json, object, "height", 1, MAX_COUNT);
  shape->channels = cas_json_int(json, object, "channels", 1, 3);
  format->n_values = cas_json_int(json, object, "values", 1, MAX_COUNT);
  cas_json_require(json, shape->channels != 2, "channels");
  double black = cas_json_real(json, object, "black");
  double white = cas_json_real(json, object, "white");
  gboolean is_range = MAX(fabs(black), fabs(white)) <= G_MAXFLOAT && black < white;
  cas_json_require(json, is_range && (float)black < (float)white, "white");
  format->black = is_range ? (float)black : 0;
  format->white = is_range ? (float)white : 255;
  if (cas_json_has(object, "features")) {
    format->features = g_strdup(cas_json_text(json, object, "features"));
    format->checksum = g_strdup(cas_json_text(json, object, "sha256"));
    cas_json_require(json, MAX(shape->width, shape->height) <= CAS_MAX_FEATURES_SIDE, "width");
  } else {
    cas_json_require(
        json, (gint64)shape->width * shape->height * shape->channels == format->n_values, "values");
  }
  if (cas_json_has(object, "column"))
    format->column = g_strdup(cas_json_text(json, object, "column"));
  return format;
}

const char *cas_picture_extension(int index) {
  static const char *const extensions[] = {".png", ".jpg", ".jpeg", ".jpe", ".jfif",
                                           ".pgm", ".ppm", ".pbm",  ".pnm", ".bmp",
                                           ".gif", ".tif", ".tiff", ".webp"};
  return index < (int)G_N_ELEMENTS(extensions) ? extensions[index] : NULL;
}

gboolean cas_is_picture_name(const char *name) {
  for (int i = 0; cas_picture_extension(i); i++)
    if (cas_file_has_extension(name, cas_picture_extension(i)))
      return TRUE;
  return FALSE;
}
