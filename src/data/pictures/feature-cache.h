#pragma once

/* Features that were computed before, in the user's cache folder, a file for each picture. Any
 * threads and processes may use it at once. Whatever goes wrong with it only costs time. */

#include "data/pictures/likeness.h"

#define CAS_FEATURE_CACHE_BYTES 2000000000

/* Of a picture's content, the format's weights, and how the picture is prepared for those. */
char *cas_feature_cache_key(const CasPictureFormat *format, GBytes *content);

/* FALSE if there is no such entry, or it is damaged. */
gboolean cas_feature_cache_find(const char *key, float *features, int n_features,
                                CasLikeness *likeness);
void cas_feature_cache_store(const char *key, const float *features, int n_features,
                             const CasLikeness *likeness);

/* The cache is in shelves, each with an equal share of the room. */
#define CAS_CACHE_SHELVES 256
int cas_feature_cache_shelf(const char *key);

/* Removes the shelf's entries that were used longest ago, until the rest fit in `room` bytes. */
void cas_feature_cache_trim(int shelf, gint64 room);
