#include "core/zip.h"

#include "core/error.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <string.h>

typedef struct archive Archive;
typedef struct archive_entry ArchiveEntry;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ArchiveEntry, archive_entry_free)

static gpointer fail(Archive *archive, GError **error) {
  const char *reason = archive_error_string(archive);
  g_autofree char *text = g_utf8_make_valid(reason ? reason : _("damaged archive"), -1);
  cas_error_set(error, CAS_ERROR_DATA, "%s", g_strchomp(text));
  return NULL;
}

static la_ssize_t append(G_GNUC_UNUSED Archive *archive, void *output, const void *bytes,
                         size_t size) {
  g_string_append_len(output, bytes, (gssize)size);
  return (la_ssize_t)size;
}

static gboolean write_entry(Archive *archive, const CasZipEntry *entry) {
  gsize size = 0;
  const void *bytes = g_bytes_get_data(entry->bytes, &size);
  g_autoptr(ArchiveEntry) header = archive_entry_new();
  archive_entry_set_pathname(header, entry->name);
  archive_entry_set_mode(header, AE_IFREG | 0644);
  archive_entry_set_size(header, (la_int64_t)size);
  return archive_write_header(archive, header) == ARCHIVE_OK &&
         archive_write_data(archive, bytes, size) == (la_ssize_t)size;
}

GBytes *cas_zip_pack(const CasZipEntry *entries, int n_entries, GError **error) {
  g_autoptr(GString) output = g_string_new(NULL);
  g_autoptr(Archive) archive = archive_write_new();
  archive_write_set_format_zip(archive);
  archive_write_set_bytes_in_last_block(archive, 1);
  gboolean written = archive_write_open(archive, output, NULL, append, NULL) == ARCHIVE_OK;
  for (int i = 0; written && i < n_entries; i++)
    written = write_entry(archive, &entries[i]);
  if (!written || archive_write_close(archive) != ARCHIVE_OK)
    return fail(archive, error);
  return g_string_free_to_bytes(g_steal_pointer(&output));
}

static gboolean check_size(const char *name, guint64 size, guint64 limit, GError **error) {
  if (size <= limit)
    return TRUE;
  g_autofree char *allowed = g_format_size(limit);
  return cas_fail(error, CAS_ERROR_DATA, _("%s unpacks to more than %s"), name, allowed);
}

static GBytes *read_entry(Archive *archive, const char *name, gsize limit, GError **error) {
  g_autoptr(GString) output = g_string_new(NULL);
  char block[1 << 16];
  for (;;) {
    la_ssize_t size = archive_read_data(archive, block, sizeof block);
    if (size < 0)
      return fail(archive, error);
    if (size == 0)
      return g_string_free_to_bytes(g_steal_pointer(&output));
    if (!check_size(name, output->len + size, limit, error))
      return NULL;
    g_string_append_len(output, block, size);
  }
}

int cas_zip_next_header(Archive *archive, ArchiveEntry **header, char **name) {
  /* libarchive gives names in the locale's encoding, and drops those that do not fit it. */
  locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
  locale_t usual = uselocale(utf8);
  int status = archive_read_next_header(archive, header);
  const char *path =
      status == ARCHIVE_OK || status == ARCHIVE_WARN ? archive_entry_pathname(*header) : NULL;
  *name = g_strdup(path && *path ? path : "?");
  uselocale(usual);
  g_clear_pointer(&utf8, freelocale);
  return status;
}

static ArchiveEntry *seek_entry(Archive *archive, const char *name,
                                int (*compare)(const char *, const char *), GError **error) {
  for (;;) {
    ArchiveEntry *header = NULL;
    g_autofree char *found = NULL;
    int status = cas_zip_next_header(archive, &header, &found);
    if (status == ARCHIVE_EOF) {
      cas_error_set(error, CAS_ERROR_DATA, _("%s is missing from the archive"), name);
      return NULL;
    }
    if (status < ARCHIVE_WARN)
      return fail(archive, error);
    if (compare(found, name) == 0)
      return header;
  }
}

GBytes *cas_zip_extract(GBytes *zip, const char *name, gsize limit, GError **error) {
  g_autoptr(Archive) archive = archive_read_new();
  archive_read_support_format_zip_seekable(archive);
  if (archive_read_open_memory(archive, g_bytes_get_data(zip, NULL), g_bytes_get_size(zip)) !=
      ARCHIVE_OK)
    return fail(archive, error);
  return seek_entry(archive, name, strcmp, error) ? read_entry(archive, name, limit, error) : NULL;
}

Archive *cas_zip_reader(const char *path, GError **error) {
  g_autoptr(Archive) archive = archive_read_new();
  archive_read_support_format_zip_seekable(archive);
  if (archive_read_open_filename(archive, path, 1 << 16) == ARCHIVE_OK)
    return g_steal_pointer(&archive);
  cas_error_set(error, CAS_ERROR_DATA,
                _("The file is not the zip archive that its name promises: it may be cut short, "
                  "or protected by a password."));
  return NULL;
}

GPtrArray *cas_zip_list(const char *path, GError **error) {
  g_autoptr(Archive) archive = cas_zip_reader(path, error);
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  while (archive) {
    ArchiveEntry *header = NULL;
    g_autofree char *name = NULL;
    int status = cas_zip_next_header(archive, &header, &name);
    if (status == ARCHIVE_EOF)
      return g_steal_pointer(&names);
    if (status < ARCHIVE_WARN)
      return fail(archive, error);
    g_ptr_array_add(names, g_steal_pointer(&name));
  }
  return NULL;
}

struct CasZipStream {
  Archive *archive;
  char *name;
  guint64 size; /* as declared, which need not be true */
  guint64 done;
  guint64 limit;
};

CasZipStream *cas_zip_open(const char *path, const char *name, guint64 limit, GError **error) {
  g_autoptr(Archive) archive = cas_zip_reader(path, error);
  ArchiveEntry *header = archive ? seek_entry(archive, name, strcmp, NULL) : NULL;
  if (archive && !header) {
    archive_free(archive);
    archive = cas_zip_reader(path, error);
    header = archive ? seek_entry(archive, name, g_ascii_strcasecmp, error) : NULL;
  }
  if (!header || !check_size(name, archive_entry_size(header), limit, error))
    return NULL;
  CasZipStream *stream = g_new(CasZipStream, 1);
  *stream = (CasZipStream){g_steal_pointer(&archive), g_utf8_make_valid(name, -1),
                           archive_entry_size(header), .limit = limit};
  return stream;
}

void cas_zip_close(CasZipStream *stream) {
  archive_free(stream->archive);
  g_free(stream->name);
  g_free(stream);
}

gssize cas_zip_read(CasZipStream *stream, void *buffer, gsize size, GError **error) {
  la_ssize_t count = archive_read_data(stream->archive, buffer, size);
  stream->done += MAX(count, 0);
  /* The checksum is only compared on reading past the end. */
  if (count < 0 || (count > 0 && stream->done == stream->size &&
                    archive_read_data(stream->archive, &(char){0}, 1) != 0)) {
    fail(stream->archive, error);
    g_prefix_error(error, _("The archive is damaged, in %s: "), stream->name);
    return -1;
  }
  return check_size(stream->name, stream->done, stream->limit, error) ? count : -1;
}

double cas_zip_fraction(const CasZipStream *stream) {
  return stream->done < stream->size ? (double)stream->done / (double)stream->size : 1;
}
