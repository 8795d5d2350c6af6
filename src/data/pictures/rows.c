#include "data/pictures/rows.h"

#include "core/error.h"
#include "data/pictures/resize.h"

char *cas_picture_display_name(const char *path) {
  GString *name = g_string_new(NULL);
  for (const char *end = NULL; !g_utf8_validate(path, -1, &end); path = end + 1)
    g_string_append_unichar(g_string_append_len(name, path, end - path), (guint8)*end);
  return g_string_free(g_string_append(name, path), FALSE);
}

const char *cas_table_picture_path(const CasTable *table, int row) {
  return table->picture_paths ? table->picture_paths->pdata[row] : NULL;
}

char *cas_table_picture_name(const CasTable *table, int row) {
  const char *path = cas_table_picture_path(table, row);
  if (!path)
    return g_strdup_printf(_("Picture %d"), row + 1);
  const char *start = path + strlen(path);
  for (int slashes = 0; start > path && (slashes += start[-1] == G_DIR_SEPARATOR) < 2;)
    start--;
  return cas_picture_display_name(start);
}

static CasPicture *picture_of_values(const CasTable *table, int row) {
  const CasPictureFormat *format = table->pictures;
  g_autofree guint8 *bytes = g_new0(guint8, format->n_values);
  for (int c = 0; c < format->n_values; c++)
    bytes[c] = cas_pixel_byte(cas_column_value(cas_table_column(table, c), row), format->black,
                              format->white);
  return cas_picture_of_bytes(bytes, format->shape);
}

/* From the row's file or array. */
static CasPicture *original(const CasTable *table, int row, int width, int height,
                            CasFraming framing, GError **error) {
  const char *path = cas_table_picture_path(table, row);
  if (path)
    return cas_picture_read(path, width, height, framing, error);
  if (!table->picture_array) {
    cas_error_set(error, CAS_ERROR_DATA, "%s", _("only its features were kept"));
    return NULL;
  }
  gsize size = g_bytes_get_size(table->picture_array) / table->n_rows;
  g_autoptr(CasPicture) whole = cas_picture_of_bytes(
      g_bytes_get_region(table->picture_array, size, row * size, 1), table->array_shape);
  return cas_picture_resize(whole, width, height, framing);
}

CasPicture *cas_table_thumbnail(const CasTable *table, int row, int size, GError **error) {
  gboolean has_pixels = !table->pictures->features;
  CasPicture *picture =
      original(table, row, size, size, CAS_FRAME_WITHIN, has_pixels ? NULL : error);
  if (picture || !has_pixels)
    return picture;
  g_autoptr(CasPicture) own = picture_of_values(table, row);
  return cas_picture_resize(own, size, size, CAS_FRAME_WITHIN);
}

CasPicture *cas_table_picture(const CasTable *table, int row, GError **error) {
  const CasPictureFormat *format = table->pictures;
  return format->features ? original(table, row, format->shape.width, format->shape.height,
                                     cas_picture_framing(format), error)
                          : picture_of_values(table, row);
}
