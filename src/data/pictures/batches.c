#include "data/pictures/batches.h"

#include "core/error.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "data/pictures/decode.h"
#include "data/pictures/feature-cache.h"
#include "data/pictures/resize.h"
#include "data/pictures/values.h"

#include <math.h>

#define PICTURES_A_THREAD 8
#define BYTES_A_THREAD 400e6 /* to decode a large photograph */
/* A larger file is seldom within the limit on pixels, so that is checked before it is all read. */
#define MAX_UNSEEN_BYTES 64000000

typedef struct {
  const CasTable *table;
  const CasReadOptions *options;
  GCancellable *cancellable;
  CasReadPictures *read;
  CasPictureReader *reader;
  gboolean has_stored[CAS_CACHE_SHELVES];

  /* The batch, which starts at the row `first`. */
  int first;
  CasPicture **pictures; /* NULL for one that failed or was in the cache */
  char **keys;
} Stream;

static float *values_of(const Stream *stream, int row) {
  return stream->read->values + (gsize)row * stream->read->format->n_values;
}

/* A picture of an array has its shape after its bytes, since that is part of its content. */
static GBytes *content_of(const CasTable *table, int row, GError **error) {
  if (table->picture_paths && table->picture_paths->pdata[row])
    return cas_picture_map(table->picture_paths->pdata[row], error);
  if (table->picture_paths) {
    cas_error_set(error, CAS_ERROR_DATA, "%s", _("no file is named"));
    return NULL;
  }
  gsize size = g_bytes_get_size(table->picture_array) / table->n_rows;
  GByteArray *bytes = g_byte_array_new();
  g_byte_array_append(bytes, g_bytes_get_region(table->picture_array, size, row * size, 1), size);
  g_byte_array_append(bytes, (const guint8 *)&table->array_shape, sizeof table->array_shape);
  return g_byte_array_free_to_bytes(bytes);
}

static CasPicture *decode(const Stream *stream, GBytes *content, GError **error) {
  const CasPictureFormat *format = stream->read->format;
  CasImageShape shape = format->shape;
  CasFraming framing = cas_picture_framing(format);
  if (stream->table->picture_paths)
    return cas_picture_decode(content, shape.width, shape.height, framing, error);
  g_autoptr(CasPicture) whole =
      cas_picture_of_bytes(g_bytes_get_data(content, NULL), stream->table->array_shape);
  return cas_picture_resize(whole, shape.width, shape.height, framing);
}

static void take_in(int index, G_GNUC_UNUSED int member, gpointer data) {
  const Stream *stream = data;
  const CasReadPictures *read = stream->read;
  int row = stream->first + index;
  if (g_cancellable_is_cancelled(stream->cancellable))
    return;
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) content = content_of(stream->table, row, &error);
  g_autoptr(CasPicture) picture = content && g_bytes_get_size(content) > MAX_UNSEEN_BYTES
                                      ? decode(stream, content, &error)
                                      : NULL;
  if (!error && read->format->features) {
    stream->keys[index] = cas_feature_cache_key(read->format, content);
    if (cas_feature_cache_find(stream->keys[index], values_of(stream, row), read->format->n_values,
                               &read->likenesses[row]))
      return;
  }
  if (!error && !picture)
    picture = decode(stream, content, &error);
  if (error)
    read->faults->pdata[row] = g_strdup(error->message);
  else
    read->likenesses[row] = cas_likeness_of(picture);
  stream->pictures[index] = g_steal_pointer(&picture);
}

static gboolean read_batch(Stream *stream, CasTeam *team, int count, GError **error) {
  int n_values = stream->read->format->n_values;
  g_autofree CasPicture **pictures = stream->pictures = g_new0(CasPicture *, count);
  g_autofree char **keys = stream->keys = g_new0(char *, count);
  cas_team_run(team, count, take_in, stream);
  g_autoptr(GPtrArray) decoded = g_ptr_array_new_with_free_func((GDestroyNotify)cas_picture_free);
  for (int i = 0; i < count; i++)
    if (pictures[i])
      g_ptr_array_add(decoded, pictures[i]);
  g_autofree float *values = g_new0(float, (gsize)decoded->len *n_values + 1);
  gboolean done = !g_cancellable_set_error_if_cancelled(stream->cancellable, error) &&
                  cas_picture_reader_values(stream->reader, (CasPicture **)decoded->pdata,
                                            (int)decoded->len, values, stream->cancellable, error);
  const float *next = values;
  for (int i = 0, row = stream->first; i < count; i++, row++) {
    if (done && pictures[i]) {
      memcpy(values_of(stream, row), next, n_values * sizeof(float));
      next += n_values;
    }
    if (done && pictures[i] && keys[i]) {
      cas_feature_cache_store(keys[i], values_of(stream, row), n_values,
                              &stream->read->likenesses[row]);
      stream->has_stored[cas_feature_cache_shelf(keys[i])] = TRUE;
    }
    g_free(keys[i]);
  }
  return done;
}

static gboolean has_colour(const CasReadPictures *read, int first, int end) {
  for (int row = first; row < end; row++)
    if (!read->faults->pdata[row] && !read->likenesses[row].is_grey)
      return TRUE;
  return FALSE;
}

static gboolean check_size(const CasPictureFormat *format, GError **error) {
  CasImageShape shape = format->shape;
  if (format->features)
    return MAX(shape.width, shape.height) <= CAS_MAX_FEATURES_SIDE ||
           cas_fail(error, CAS_ERROR_USAGE,
                    _("Features are past the limit of %d pixels a side (--image-size)."),
                    CAS_MAX_FEATURES_SIDE);
  return (double)shape.width * shape.height * shape.channels < CAS_MAX_COLUMNS ||
         cas_fail(error, CAS_ERROR_USAGE,
                  _("Pictures of %d × %d × %d values are past the limit of %d inputs. Choose a "
                    "smaller size (--image-size), or features (--features)."),
                  shape.width, shape.height, shape.channels, CAS_MAX_COLUMNS);
}

/* With `met_colour`, it ends as soon as it sets that. */
static gboolean read_all(Stream *stream, gboolean *met_colour, GError **error) {
  CasReadPictures *read = stream->read;
  const CasReadOptions *options = stream->options;
  int n_rows = stream->table->n_rows;
  g_autoptr(CasPictureReader) reader = stream->reader =
      check_size(read->format, error)
          ? cas_picture_reader_open(read->format, options, n_rows, error)
          : NULL;
  if (!reader || !cas_check_shape(n_rows, read->format->n_values, error))
    return FALSE;
  read->values = g_new0(float, (gsize)n_rows * read->format->n_values);
  read->likenesses = g_new0(CasLikeness, n_rows);
  read->faults = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_set_size(read->faults, n_rows);
  int threads = MIN(options->threads > 0 ? options->threads : (int)g_get_num_processors(), n_rows);
  g_autoptr(CasTeam) team =
      cas_team_new((int)fmax(fmin(cas_memory_available() / BYTES_A_THREAD, threads), 1));
  for (int count = 0; (stream->first += count) < n_rows && !(met_colour && *met_colour);) {
    count = MAX(PICTURES_A_THREAD * cas_team_size(team), cas_picture_reader_batch_size(reader));
    count = MIN(count, n_rows - stream->first);
    if (options->progress)
      options->progress((double)stream->first / n_rows, options->progress_data);
    if (!read_batch(stream, team, count, error))
      return FALSE;
    if (met_colour)
      *met_colour = has_colour(read, stream->first, stream->first + count);
  }
  return TRUE;
}

gboolean cas_read_pictures(const CasTable *table, const CasPictureFormat *wanted,
                           const CasReadOptions *options, GCancellable *cancellable,
                           CasReadPictures *read, GError **error) {
  /* Grey is tried first, as it takes a third of the memory. Colour usually shows at once. */
  for (gboolean tries_grey = !wanted->shape.channels && !wanted->features;; tries_grey = FALSE) {
    cas_read_pictures_clear(read);
    read->format = cas_picture_format_copy(wanted);
    if (!wanted->shape.channels)
      read->format->shape.channels = tries_grey ? 1 : 3;
    Stream stream = {table, options, cancellable, .read = read};
    gboolean met_colour = FALSE;
    gboolean done = read_all(&stream, tries_grey ? &met_colour : NULL, error);
    for (int shelf = 0; shelf < CAS_CACHE_SHELVES; shelf++)
      if (stream.has_stored[shelf])
        cas_feature_cache_trim(shelf, CAS_FEATURE_CACHE_BYTES / CAS_CACHE_SHELVES);
    if (!met_colour)
      return done;
  }
}

void cas_read_pictures_clear(CasReadPictures *read) {
  g_clear_pointer(&read->format, cas_picture_format_unref);
  g_clear_pointer(&read->values, g_free);
  g_clear_pointer(&read->likenesses, g_free);
  g_clear_pointer(&read->faults, g_ptr_array_unref);
}
