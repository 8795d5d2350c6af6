#pragma once

#include <glib.h>

/* The file's text as UTF-8 without a byte-order mark, with every line ending in "\n". Refuses an
 * empty file, and says where the bytes do not fit the encoding (NULL for UTF-8). */
char *cas_text_read(const char *path, const char *encoding, GError **error);
