#pragma once

/* What a folder holds, at any depth. */

#include "data/formats/reading.h"

/* Paths within the folder, in an order that is the same on every file system. */
typedef struct {
  GPtrArray *pictures; /* by their names, or else by their content */
  GPtrArray *others;
  GPtrArray *hidden;
  GPtrArray *repeated; /* links to folders that are listed anyway, or that lead back */
  GPtrArray *closed;   /* folders that cannot be opened */
  GPtrArray *empty;    /* the outermost folders with no picture */
  int n_samples;       /* .npy files */
} CasFolderListing;

gboolean cas_list_folder(const CasReading *reading, CasFolderListing *listing, GError **error);
void cas_folder_listing_clear(CasFolderListing *listing);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasFolderListing, cas_folder_listing_clear)

/* The sorted names of all that is directly in a folder. */
GPtrArray *cas_folder_names(const char *path, GError **error);

/* For a message: the first of some paths, quoted, and a count of the rest. */
char *cas_quote_paths(const GPtrArray *paths);
