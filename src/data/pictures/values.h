#pragma once

/* Turns pictures into the values that a table holds and a model reads: pixels from 0 to 255, or a
 * pretrained network's features. */

#include "data/options.h"
#include "data/pictures/picture.h"

#include <gio/gio.h>

/* Use it from one thread at a time; it shares its work among all processors. */
typedef struct CasPictureReader CasPictureReader;

/* Fails, saying how to get them, if the format's weights are missing or are other ones. */
CasPictureReader *cas_picture_reader_new(CasPictureFormat *format, GError **error);

/* The same for about `count` pictures, on the options' device and threads. It fills in what a new
 * format lacks: its `n_values`, and the full name and checksum of its weights. */
CasPictureReader *cas_picture_reader_open(CasPictureFormat *format, const CasReadOptions *options,
                                          int count, GError **error);

/* How many pictures at a time keep its device busy, as far as is known yet. */
int cas_picture_reader_batch_size(const CasPictureReader *reader);

void cas_picture_reader_free(CasPictureReader *reader);

/* Fills `count` rows of the format's `n_values`. Each picture has the size of its shape. */
gboolean cas_picture_reader_values(CasPictureReader *reader, CasPicture *const *pictures, int count,
                                   float *values, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasPictureReader, cas_picture_reader_free)
