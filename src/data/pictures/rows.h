#pragma once

/* The picture of a row, in any table with `pictures`: one that was loaded, or that of some cases or
 * kept rows. */

#include "data/pictures/picture.h"
#include "data/table.h"

/* Its file; NULL for a row of an array. */
const char *cas_table_picture_path(const CasTable *table, int row);

/* For the user, as UTF-8: its folder and file, such as "cats/1.jpg", or "Picture 12". */
char *cas_table_picture_name(const CasTable *table, int row);

/* All of it, at most `size` on each side. Where its file is gone, or it has none, the table's own
 * pixels serve; a row that has only features then fails. */
CasPicture *cas_table_thumbnail(const CasTable *table, int row, int size, GError **error);

/* Just as the model sees it, at the size of the format's shape. It fails as a thumbnail does. */
CasPicture *cas_table_picture(const CasTable *table, int row, GError **error);

/* A path as UTF-8. Bytes that are not are taken for Latin-1, so that different names stay so. */
char *cas_picture_display_name(const char *path);
