#include "core/zip.h"

#include "core/error.h"

#include <archive.h>
#include <archive_entry.h>

typedef struct archive Archive;
typedef struct archive_entry ArchiveEntry;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ArchiveEntry, archive_entry_free)

static GBytes *fail(Archive *archive, GError **error) {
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

static GBytes *read_entry(Archive *archive, const char *name, gsize limit, GError **error) {
  g_autoptr(GString) output = g_string_new(NULL);
  char block[1 << 16];
  for (;;) {
    la_ssize_t size = archive_read_data(archive, block, sizeof block);
    if (size < 0)
      return fail(archive, error);
    if (size == 0)
      return g_string_free_to_bytes(g_steal_pointer(&output));
    if (output->len + size > limit) {
      g_autofree char *allowed = g_format_size(limit);
      cas_error_set(error, CAS_ERROR_DATA, _("%s unpacks to more than %s"), name, allowed);
      return NULL;
    }
    g_string_append_len(output, block, size);
  }
}

GBytes *cas_zip_extract(GBytes *zip, const char *name, gsize limit, GError **error) {
  g_autoptr(Archive) archive = archive_read_new();
  archive_read_support_format_zip_seekable(archive);
  if (archive_read_open_memory(archive, g_bytes_get_data(zip, NULL), g_bytes_get_size(zip)) !=
      ARCHIVE_OK)
    return fail(archive, error);
  for (;;) {
    ArchiveEntry *header = NULL;
    int status = archive_read_next_header(archive, &header);
    if (status == ARCHIVE_EOF) {
      cas_error_set(error, CAS_ERROR_DATA, _("%s is missing from the archive"), name);
      return NULL;
    }
    if (status < ARCHIVE_WARN)
      return fail(archive, error);
    if (g_strcmp0(archive_entry_pathname(header), name) == 0)
      return read_entry(archive, name, limit, error);
  }
}
