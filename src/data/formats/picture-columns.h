#pragma once

/* The last step of loading pictures, which puts their values before a table's other columns. */

#include "data/formats/reading.h"

/* The model's format, if the reading has one; or else what the options ask for, at `usual` where
 * they name no size. */
CasPictureFormat *cas_wanted_picture_format(const CasReading *reading, CasImageShape usual);

/* Decodes the table's `picture_paths` or `picture_array`. Rows whose pictures cannot be read go,
 * and are named among the remarks. */
gboolean cas_table_add_pictures(const CasReading *reading, const CasPictureFormat *wanted,
                                GError **error);

/* For a table that has its `pictures` and `copies`: completes its format's words and its remarks.
 */
void cas_table_describe_pictures(CasTable *table);

/* Where the first columns are an array with the reading's axes, and that is one of pictures, makes
 * the table one of pictures. */
gboolean cas_table_add_array_pictures(const CasReading *reading, GError **error);
