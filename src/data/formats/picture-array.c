/* Arrays of pictures: N x H x W, N x H x W x C or N x C x H x W. Their values stay as they are,
 * unless another size or features are wanted. */
#include "core/error.h"
#include "data/formats/picture-columns.h"
#include "data/pictures/likeness.h"
#include "data/pictures/resize.h"
#include "data/repeats.h"
#include "data/spread.h"
#include "data/survey.h"

/* Unless pictures are asked for, an array with other sides is taken for a table or for series. */
#define MIN_SIDE 8
#define MAX_ASPECT 4
#define SURVEYED_PICTURES 500

typedef struct {
  CasTable *table;
  CasImageShape shape; /* with 4 channels where it has alpha */
  gboolean has_channels_first;
  int n_values;
  double black, white;
  gboolean has_one_scale; /* most of its values vary over much of that range */
} Array;

static gboolean counts_channels(int length) {
  return length == 1 || length == 3 || length == 4;
}

static gboolean read_axes(Array *array, const int *axes) {
  array->has_channels_first = axes[2] > 0 && !counts_channels(axes[2]);
  array->shape = array->has_channels_first ? (CasImageShape){axes[2], axes[1], axes[0]}
                                           : (CasImageShape){axes[1], axes[0], MAX(axes[2], 1)};
  array->n_values = array->shape.width * array->shape.height * array->shape.channels;
  return MIN(array->shape.width, array->shape.height) > 1 && counts_channels(array->shape.channels);
}

/* By the rows that are no test of the data's own. */
static void find_range(Array *array) {
  static const double usual[][2] = {{0, 1}, {-1, 1}, {0, 255}, {0, 65535}};
  const CasTable *table = array->table;
  int n_rows = table->part_rows[CAS_TRAIN] ? table->part_rows[CAS_TRAIN] : table->n_rows;
  g_autoptr(GArray) rows = cas_survey_places(n_rows, SURVEYED_PICTURES);
  g_autofree CasSpread *spreads = cas_table_spreads(table, rows);
  double low = INFINITY;
  double high = -INFINITY;
  for (int c = 0; c < array->n_values; c++) {
    low = fmin(low, spreads[c].low);
    high = fmax(high, spreads[c].high);
  }
  int n_wide = 0;
  for (int c = 0; c < array->n_values; c++)
    n_wide += spreads[c].high - spreads[c].low >= (high - low) / 4;
  array->has_one_scale = 5 * n_wide >= 2 * array->n_values;
  array->black = low;
  array->white = high > low ? high : low + MAX(fabs(low), 1);
  for (gsize i = 0; i < G_N_ELEMENTS(usual); i++)
    if (low >= usual[i][0] && high <= usual[i][1] && high > usual[i][1] / 4) {
      array->black = usual[i][0];
      array->white = usual[i][1];
      return;
    }
}

/* The column of a value, counted as pixels lie in a picture. */
static CasColumn *column_of(const Array *array, int index) {
  int channels = array->shape.channels;
  return cas_table_column(array->table,
                          array->has_channels_first
                              ? index % channels * (array->n_values / channels) + index / channels
                              : index);
}

static CasImageShape without_alpha(CasImageShape shape) {
  return (CasImageShape){shape.width, shape.height, MIN(shape.channels, 3)};
}

static void write_bytes(const Array *array, int row, guint8 *bytes) {
  int channels = array->shape.channels;
  for (int first = 0; first < array->n_values; first += channels) {
    int pixel[4] = {0, 0, 0, 255};
    for (int c = 0; c < channels; c++)
      pixel[c] = cas_pixel_byte(cas_column_value(column_of(array, first + c), row), array->black,
                                array->white);
    for (int c = 0; c < MIN(channels, 3); c++)
      *bytes++ = (pixel[c] * pixel[3] + 127) / 255 + 255 - pixel[3];
  }
}

static gboolean convert(const CasReading *reading, const Array *array,
                        const CasPictureFormat *wanted, GError **error) {
  CasTable *table = array->table;
  CasImageShape shape = table->array_shape = without_alpha(array->shape);
  gsize size = (gsize)shape.width * shape.height * shape.channels;
  guint8 *bytes = g_malloc_n(table->n_rows, size);
  table->picture_array = g_bytes_new_take(bytes, table->n_rows * size);
  for (int row = 0; row < table->n_rows; row++)
    write_bytes(array, row, bytes + row * size);
  g_ptr_array_remove_range(table->columns, 0, array->n_values);
  g_clear_pointer(&table->matrix, g_bytes_unref);
  return cas_table_add_pictures(reading, wanted, error);
}

static gboolean are_photographs(const Array *array) {
  g_autoptr(GArray) rows = cas_survey_places(array->table->n_rows, SURVEYED_PICTURES);
  g_autofree CasLikeness *likenesses = g_new0(CasLikeness, rows->len);
  g_autofree guint8 *bytes = g_new0(guint8, array->n_values);
  for (guint i = 0; i < rows->len; i++) {
    write_bytes(array, g_array_index(rows, int, i), bytes);
    g_autoptr(CasPicture) picture = cas_picture_of_bytes(bytes, array->shape);
    likenesses[i] = cas_likeness_of(picture);
  }
  return cas_are_photographs(likenesses, (int)rows->len);
}

static int *find_copies(const Array *array) {
  int n_rows = array->table->n_rows;
  g_autoptr(GArray) rows = cas_survey_places(n_rows, n_rows);
  int n_groups = 0;
  g_autofree int *copies =
      cas_group_equal_rows((const CasColumn *const *)array->table->columns->pdata, array->n_values,
                           (const int *)rows->data, n_rows, &n_groups);
  g_autofree int *firsts = g_new0(int, n_groups);
  for (int row = n_rows - 1; row >= 0; row--)
    firsts[copies[row]] = row;
  for (int row = 0; row < n_rows; row++)
    copies[row] = firsts[copies[row]];
  return n_groups < n_rows ? g_steal_pointer(&copies) : NULL;
}

/* The columns keep their names, which tell their places in the array. */
static void adopt(const CasReading *reading, const Array *array, CasPictureFormat *format) {
  CasTable *table = array->table;
  format->n_values = array->n_values;
  table->pictures = cas_picture_format_ref(format);
  if (!reading->pictures) {
    table->are_photographs = are_photographs(array);
    table->copies = find_copies(array);
  }
  g_autofree gpointer *columns = g_new(gpointer, array->n_values);
  for (int index = 0; index < array->n_values; index++)
    columns[index] = column_of(array, index);
  memcpy(table->columns->pdata, columns, array->n_values * sizeof(gpointer));
  cas_table_describe_pictures(table);
}

/* A fourth channel may be anything, unless it never changes. */
static gboolean looks_like_pictures(const Array *array) {
  CasImageShape shape = array->shape;
  int shorter = MIN(shape.width, shape.height);
  for (int index = 3; shape.channels == 4 && index < array->n_values; index += 4)
    if (!cas_column_is_constant(column_of(array, index)) ||
        cas_column_value(column_of(array, index), 0) != array->white)
      return FALSE;
  return shorter >= MIN_SIDE && MAX(shape.width, shape.height) <= MAX_ASPECT * shorter &&
         (array->has_one_scale || shape.channels > 1 || (array->black == 0 && array->white == 255));
}

/* New arrays are on the scale of the training array, unless they are plainly on the other usual
 * one.
 */
static void follow_range(Array *array, const CasPictureFormat *training) {
  gboolean differs = (training->white == 1 && array->white == 255) ||
                     (training->white == 255 && array->white == 1 && array->black == 0);
  if (training->column || differs)
    return;
  array->black = training->black;
  array->white = training->white;
}

gboolean cas_table_add_array_pictures(const CasReading *reading, GError **error) {
  Array array = {.table = reading->table};
  if (!read_axes(&array, reading->axes))
    return TRUE;
  for (int c = 0; c < array.n_values; c++)
    if (cas_table_column(array.table, c)->missing > 0 ||
        cas_table_column(array.table, c)->type != CAS_COLUMN_NUMBER)
      return TRUE;
  find_range(&array);
  const CasReadOptions *options = reading->options;
  gboolean is_asked =
      reading->pictures || options->features || options->image.width || options->image.channels;
  if (!is_asked && !looks_like_pictures(&array))
    return TRUE;
  g_autoptr(CasPictureFormat) wanted =
      cas_wanted_picture_format(reading, without_alpha(array.shape));
  g_clear_pointer(&wanted->column, g_free);
  if (reading->pictures) {
    follow_range(&array, reading->pictures);
  } else {
    wanted->black = (float)array.black;
    wanted->white = (float)array.white;
  }
  if (wanted->features || memcmp(&wanted->shape, &array.shape, sizeof array.shape) != 0 ||
      wanted->black != (float)array.black || wanted->white != (float)array.white)
    return convert(reading, &array, wanted, error);
  adopt(reading, &array, wanted);
  return TRUE;
}
