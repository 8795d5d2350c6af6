#pragma once

#include "data/pictures/picture.h"

/* The bytes of a regular file, which are read only as they are used. It fails as decoding does. */
GBytes *cas_picture_map(const char *path, GError **error);

/* Whether a regular file starts as a picture does. */
gboolean cas_is_picture_file(const char *path);
