#pragma once

#include <glib.h>

typedef struct {
  const char *name;
  GBytes *bytes;
} CasZipEntry;

/* The same entries always give the same bytes. */
GBytes *cas_zip_pack(const CasZipEntry *entries, int n_entries, GError **error);

/* One entry of an archive, with a zero byte after its end. Fails if it is absent, damaged, or
 * unpacks to more than `limit`. */
GBytes *cas_zip_extract(GBytes *zip, const char *name, gsize limit, GError **error);

/* The names of the entries of an archive on disk. */
GPtrArray *cas_zip_list(const char *path, GError **error);

/* libarchive's reader of an archive on disk, and its archive_read_next_header(), which here also
 * gives the entry's name whatever the locale. */
struct archive;
struct archive_entry;
struct archive *cas_zip_reader(const char *path, GError **error);
int cas_zip_next_header(struct archive *archive, struct archive_entry **header, char **name);

/* One entry of an archive on disk, unpacked as it is read. If none has just that name, it may
 * differ in letter case, as the parts of a workbook may. */
typedef struct CasZipStream CasZipStream;

CasZipStream *cas_zip_open(const char *path, const char *name, guint64 limit, GError **error);
void cas_zip_close(CasZipStream *stream);

/* The number of bytes read, which is short only at the end; -1 on an error. */
gssize cas_zip_read(CasZipStream *stream, void *buffer, gsize size, GError **error);

/* How much of the entry has been read, from 0 to 1. */
double cas_zip_fraction(const CasZipStream *stream);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasZipStream, cas_zip_close)
