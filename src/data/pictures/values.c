#include "data/pictures/values.h"

#include "core/error.h"
#include "data/pictures/resize.h"
#include "pretrained/extractor.h"

struct CasPictureReader {
  CasPictureFormat *format;
  CasResnet *resnet; /* NULL for pixels */
  CasExtraction extraction;
  CasExtractor *extractor; /* NULL until a picture needs it */
};

static gboolean open_weights(CasPictureReader *reader, GError **error) {
  CasPictureFormat *format = reader->format;
  const CasResnet *resnet = reader->resnet =
      cas_resnet_open(format->features, format->checksum, error);
  if (resnet && !format->checksum) {
    g_free(format->features);
    format->features = g_strdup(resnet->name);
    format->checksum = g_strdup(resnet->checksum);
    format->n_values = resnet->n_features;
  }
  return resnet &&
         (resnet->n_features == format->n_values ||
          cas_fail(error, CAS_ERROR_WEIGHTS, _("%s gives %d features, and the model needs %d."),
                   resnet->title, resnet->n_features, format->n_values));
}

CasPictureReader *cas_picture_reader_open(CasPictureFormat *format, const CasReadOptions *options,
                                          int count, GError **error) {
  CasImageShape shape = format->shape;
  g_autoptr(CasPictureReader) reader = g_new(CasPictureReader, 1);
  *reader = (CasPictureReader){
      cas_picture_format_ref(format),
      .extraction = {shape.width, shape.height, options->device, options->threads, count}};
  if (!format->features && format->n_values == 0)
    format->n_values = shape.width * shape.height * shape.channels;
  return !format->features || open_weights(reader, error) ? g_steal_pointer(&reader) : NULL;
}

CasPictureReader *cas_picture_reader_new(CasPictureFormat *format, GError **error) {
  return cas_picture_reader_open(format, &(CasReadOptions){0}, 1, error);
}

void cas_picture_reader_free(CasPictureReader *reader) {
  g_clear_pointer(&reader->extractor, cas_extractor_free);
  g_clear_pointer(&reader->resnet, cas_resnet_free);
  cas_picture_format_unref(reader->format);
  g_free(reader);
}

int cas_picture_reader_batch_size(const CasPictureReader *reader) {
  return reader->extractor ? cas_extractor_batch_size(reader->extractor) : 1;
}

static int channel_of(const CasPicture *picture, gsize pixel, int channel, int n_channels) {
  const guint8 *colour = picture->pixels + 3 * pixel;
  return n_channels == 1 ? cas_luma(colour) : colour[channel];
}

static gboolean extract(CasPictureReader *reader, CasPicture *const *pictures, int count,
                        float *values, GCancellable *cancellable, GError **error) {
  if (!reader->extractor)
    reader->extractor = cas_extractor_new(reader->resnet, &reader->extraction, cancellable, error);
  if (!reader->extractor)
    return FALSE;
  CasImageShape shape = reader->format->shape;
  gsize size = (gsize)3 * shape.width * shape.height;
  g_autofree guint8 *pixels = g_malloc_n(count, size);
  for (int p = 0; p < count; p++) {
    memcpy(pixels + p * size, pictures[p]->pixels, size);
    for (gsize i = 0; shape.channels == 1 && i < size; i += 3)
      memset(pixels + p * size + i, cas_luma(pictures[p]->pixels + i), 3);
  }
  return cas_extractor_run(reader->extractor, pixels, count, values, NULL, cancellable, error);
}

gboolean cas_picture_reader_values(CasPictureReader *reader, CasPicture *const *pictures, int count,
                                   float *values, GCancellable *cancellable, GError **error) {
  if (reader->resnet && count > 0)
    return extract(reader, pictures, count, values, cancellable, error);
  const CasPictureFormat *format = reader->format;
  int channels = format->shape.channels;
  double step = ((double)format->white - format->black) / 255;
  for (int p = 0; p < count; p++)
    for (int pixel = 0; pixel < format->n_values / channels; pixel++)
      for (int c = 0; c < channels; c++)
        *values++ = (float)(format->black + step * channel_of(pictures[p], pixel, c, channels));
  return TRUE;
}
