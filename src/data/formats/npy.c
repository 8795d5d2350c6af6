#include "data/formats/npy.h"

#include "core/error.h"
#include "data/formats/readers.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
#define MAX_HEADER_BYTES 65536
#define BLOCK_ITEMS 4096
#define BLOCKS_A_REPORT 256

static gboolean read_bytes(CasNpy *array, void *bytes, gsize size, GError **error) {
  gssize count = array->entry ? cas_zip_read(array->entry, bytes, size, error)
                              : (gssize)fread(bytes, 1, size, array->file);
  return count == (gssize)size ||
         (count >= 0 && cas_fail(error, CAS_ERROR_DATA, _("The array is cut short.")));
}

/* What follows 'key': in the header, which is a Python dictionary. */
static const char *find_value(const char *header, const char *key) {
  const char *place = strstr(header, key);
  place = place ? strchr(place, ':') : NULL;
  return place ? place + 1 + strspn(place + 1, " ") : "";
}

static gboolean parse_type(CasNpy *array, const char *text, GError **error) {
  if (*text == '[')
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Structured arrays are not supported. Save a plain array of numbers."));
  if (strnlen(text, 4) < 4)
    return cas_fail(error, CAS_ERROR_DATA, _("The array’s header is damaged."));
  guint64 size = g_ascii_strtoull(text + 3, NULL, 10);
  array->kind = text[2];
  array->swapped = text[1] == (G_BYTE_ORDER == G_LITTLE_ENDIAN ? '>' : '<');
  array->item_size = (int)MIN(size, CAS_MAX_CELL_BYTES) * (array->kind == 'U' ? 4 : 1);
  if (array->kind == 'O')
    return cas_fail(error, CAS_ERROR_DATA,
                    _("The array holds pickled Python objects, which are not supported. Save it "
                      "with a numeric type, as astype(float) gives."));
  gboolean usual_size = size == 2 || size == 4 || size == 8 || (size == 1 && array->kind != 'f');
  if (cas_npy_is_text(array) ? size > 0 && size < CAS_MAX_CELL_BYTES
                             : strchr("biuf", array->kind) && usual_size)
    return TRUE;
  g_autofree char *name = g_utf8_make_valid(text + 1, (gssize)strcspn(text + 1, "'\""));
  return cas_fail(error, CAS_ERROR_DATA,
                  _("The array’s type “%s” is not supported. Save it as real or whole numbers."),
                  name);
}

static gboolean parse_shape(CasNpy *array, const char *text, GError **error) {
  double width = 1;
  gboolean valid = *text == '(';
  for (text += strspn(text, "( "); valid && *text != ')'; text += strspn(text, "L, ")) {
    char *end = NULL;
    valid = g_ascii_isdigit(*text) && array->n_axes < CAS_NPY_MAX_AXES;
    guint64 length = g_ascii_strtoull(text, &end, 10);
    if (valid)
      array->shape[array->n_axes++] = (gint64)MIN(length, G_MAXINT32);
    width *= array->n_axes > 1 ? (double)length : 1;
    text = end;
  }
  array->n_rows = array->n_axes > 0 ? array->shape[0] : 1;
  array->width = (gint64)MIN(width, G_MAXINT32);
  return valid || cas_fail(error, CAS_ERROR_DATA, _("The array’s header is damaged."));
}

static gboolean read_header(CasNpy *array, GError **error) {
  guint8 start[sizeof MAGIC + 1] = {0};
  guint32 length = 0;
  if (!read_bytes(array, start, sizeof start, error))
    return FALSE;
  if (memcmp(start, MAGIC, sizeof MAGIC - 1) != 0)
    return cas_fail(error, CAS_ERROR_DATA,
                    start[0] == 0x80 ? _("This is a Python pickle, which is not supported.")
                                     : _("This is not a NumPy array."));
  if (!read_bytes(array, &length, start[sizeof MAGIC - 1] == 1 ? 2 : 4, error))
    return FALSE;
  length = GUINT32_FROM_LE(length);
  if (length > MAX_HEADER_BYTES)
    return cas_fail(error, CAS_ERROR_DATA, _("The array’s header is damaged."));
  g_autofree char *header = g_malloc0(length + 1);
  if (!read_bytes(array, header, length, error))
    return FALSE;
  array->fortran_order = *find_value(header, "fortran_order") == 'T';
  return parse_type(array, find_value(header, "descr"), error) &&
         parse_shape(array, find_value(header, "shape"), error);
}

CasNpy *cas_npy_open(const char *path, const char *entry, GError **error) {
  g_autoptr(CasNpy) array = g_new0(CasNpy, 1);
  if (entry)
    array->entry = cas_zip_open(path, entry, G_MAXUINT64, error);
  else if (!(array->file = fopen(path, "rbe")))
    cas_error_set(error, CAS_ERROR_DATA, "%s", g_strerror(errno));
  return (array->file || array->entry) && read_header(array, error) ? g_steal_pointer(&array)
                                                                    : NULL;
}

void cas_npy_close(CasNpy *array) {
  if (array->file)
    (void)fclose(array->file);
  g_clear_pointer(&array->entry, cas_zip_close);
  g_free(array);
}

static double half_value(guint16 bits) {
  int exponent = (bits >> 10) & 31;
  int fraction = bits & 1023;
  double size = exponent == 0 ? ldexp(fraction, -24) : ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31)
    size = fraction ? NAN : INFINITY;
  return bits >> 15 ? -size : size;
}

static double item_value(const CasNpy *array, const guint8 *bytes) {
  int size = array->item_size;
  gboolean big_endian = array->swapped == (G_BYTE_ORDER == G_LITTLE_ENDIAN);
  guint64 bits = 0;
  for (int i = 0; i < size; i++)
    bits = bits << 8 | bytes[big_endian ? i : size - 1 - i];
  if (array->kind == 'i' && size < 8 && bytes[big_endian ? 0 : size - 1] >= 0x80)
    bits |= G_MAXUINT64 << (8 * size);
  if (array->kind != 'f')
    return array->kind == 'i' ? (double)(gint64)bits : (double)bits;
  if (size == 2)
    return half_value(bits);
  float narrow = 0;
  double wide = 0;
  memcpy(&narrow, &(guint32){bits}, sizeof narrow);
  memcpy(&wide, &bits, sizeof wide);
  return size == 4 ? narrow : wide;
}

/* Where the item that is stored at `index` in Fortran order goes in C order. */
static gint64 place_of(const CasNpy *array, gint64 index) {
  gint64 place = 0;
  for (int axis = 0; axis < array->n_axes; axis++) {
    place = place * array->shape[axis] + index % array->shape[axis];
    index /= array->shape[axis];
  }
  return place;
}

gboolean cas_npy_read_floats(CasNpy *array, float *values, const CasReading *reading,
                             GError **error) {
  if (cas_npy_is_text(array))
    return cas_fail(error, CAS_ERROR_DATA, _("The array holds text where numbers are needed."));
  gboolean as_stored = array->kind == 'f' && array->item_size == sizeof(float) && !array->swapped &&
                       !array->fortran_order;
  gint64 total = array->n_rows * array->width;
  guint8 block[BLOCK_ITEMS * sizeof(double)];
  for (gint64 done = 0; done < total; done += BLOCK_ITEMS) {
    gint64 count = MIN(BLOCK_ITEMS, total - done);
    if (!read_bytes(array, as_stored ? (void *)(values + done) : block, count * array->item_size,
                    error))
      return FALSE;
    for (gint64 i = 0; !as_stored && i < count; i++)
      values[array->fortran_order ? place_of(array, done + i) : done + i] =
          (float)item_value(array, block + i * array->item_size);
    if (reading && done / BLOCK_ITEMS % BLOCKS_A_REPORT == 0 &&
        !cas_reading_advance(reading, (double)done / (double)total, error))
      return FALSE;
  }
  return TRUE;
}

gboolean cas_npy_next_number(CasNpy *array, double *value, GError **error) {
  guint8 bytes[sizeof(double)] = {0};
  if (!read_bytes(array, bytes, array->item_size, error))
    return FALSE;
  *value = item_value(array, bytes);
  return !(fabs(*value) > CAS_MAX_MAGNITUDE) ||
         cas_fail(error, CAS_ERROR_DATA, _("A number is infinite or too large."));
}

char *cas_npy_next_text(CasNpy *array, GError **error) {
  g_autofree gunichar *item = g_new0(gunichar, array->item_size / 4 + 1);
  if (!read_bytes(array, item, array->item_size, error))
    return NULL;
  if (array->kind == 'S')
    return g_utf8_make_valid((char *)item, -1);
  for (gunichar *c = item; array->swapped && *c; c++)
    *c = GUINT32_SWAP_LE_BE(*c);
  g_autofree char *text = g_ucs4_to_utf8(item, -1, NULL, NULL, error);
  return text ? g_utf8_make_valid(text, -1) : NULL;
}

float *cas_table_add_matrix(CasTable *table, gint64 n_rows, gint64 width, GError **error) {
  if (n_rows == 0 || width == 0) {
    cas_error_set(error, CAS_ERROR_DATA, _("There are no rows of data."));
    return NULL;
  }
  if (!cas_check_shape(n_rows, width, error))
    return NULL;
  float *matrix = g_new(float, n_rows *width);
  table->n_rows = (int)n_rows;
  cas_table_add_numbered(table, "x", (int)width);
  cas_table_take_matrix(table, matrix);
  return matrix;
}

void cas_table_take_matrix(CasTable *table, float *matrix) {
  int width = (int)table->columns->len;
  table->matrix = g_bytes_new_take(matrix, sizeof(float) * table->n_rows * width);
  for (int c = 0; c < width; c++) {
    CasColumn *column = cas_table_column(table, c);
    column->cells = matrix + c;
    column->is_narrow = TRUE;
    column->stride = width;
    column->n_rows = table->n_rows;
  }
}

void cas_npy_note_axes(const CasNpy *array, const CasReading *reading) {
  for (int axis = 1; reading->axes && array->n_axes <= 4 && axis < array->n_axes; axis++)
    reading->axes[axis - 1] = (int)array->shape[axis];
}

gboolean cas_table_check_matrix(CasTable *table, GError **error) {
  int width = cas_table_column(table, 0)->stride;
  const float *values = g_bytes_get_data(table->matrix, NULL);
  for (int row = 0; row < table->n_rows; row++, values += width) {
    int ordinary = 0;
    for (int c = 0; c < width; c++)
      ordinary += fabsf(values[c]) <= (float)CAS_MAX_MAGNITUDE;
    for (int c = 0; ordinary < width && c < width; c++) {
      if (fabsf(values[c]) > (float)CAS_MAX_MAGNITUDE)
        return cas_fail(error, CAS_ERROR_DATA,
                        _("Row %d, column %d: the number is infinite or too large."), row + 1,
                        c + 1);
      cas_table_column(table, c)->missing += isnan(values[c]) != 0;
    }
  }
  return TRUE;
}

gboolean cas_read_npy(const CasReading *reading, GError **error) {
  g_autoptr(CasNpy) array = cas_npy_open(reading->path, NULL, error);
  float *matrix =
      array ? cas_table_add_matrix(reading->table, array->n_rows, array->width, error) : NULL;
  reading->table->format = g_strdup(_("NumPy array"));
  /* For training, its last value is the target, so it can hold no pictures. */
  if (matrix && reading->pictures)
    cas_npy_note_axes(array, reading);
  return matrix && cas_npy_read_floats(array, matrix, reading, error) &&
         cas_table_check_matrix(reading->table, error);
}
