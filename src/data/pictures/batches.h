#pragma once

/* Streams any number of pictures into their values, a batch at a time and on all processors, so
 * that memory grows with the values alone. Features come from the cache where they can. */

#include "data/options.h"
#include "data/pictures/likeness.h"
#include "data/table.h"

/* One entry, or row, for each of the table's pictures. */
typedef struct {
  CasPictureFormat *format;
  float *values;
  CasLikeness *likenesses;
  GPtrArray *faults; /* why it could not be read, as a phrase; NULL if it was */
} CasReadPictures;

/* The pictures are the table's `picture_paths`, or its `picture_array`. What `wanted` lacks is
 * worked out: they are grey if all of them are. */
gboolean cas_read_pictures(const CasTable *table, const CasPictureFormat *wanted,
                           const CasReadOptions *options, GCancellable *cancellable,
                           CasReadPictures *read, GError **error);

void cas_read_pictures_clear(CasReadPictures *read);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasReadPictures, cas_read_pictures_clear)
