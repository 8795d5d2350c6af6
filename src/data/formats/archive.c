/* Unless the file is a zip archive, its bytes pass through three layers, each of which lets through
 * what is not for it: gzip, the other compressions, and tar. libarchive could do all in one, but it
 * ignores gzip's checksum, and stops at the end of a tar archive before any other is checked. */
#include "data/formats/archive.h"

#include "core/error.h"
#include "core/file.h"
#include "core/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>
#include <zlib.h>

#define BLOCK_BYTES 30000 /* two must fit into an object */
#define CHECKED_BYTES 100000000

struct _CasArchive {
  GInputStream parent;
  const CasReading *reading;
  double file_size;
  gzFile gzip;
  struct archive *filters, *files;
  guint64 filtered, delivered; /* bytes that came out of each */
  int copy;                    /* a file descriptor, or -1 */
  GError *error;               /* the first, which the outer layers would only blur */
  char gzip_block[BLOCK_BYTES], filter_block[BLOCK_BYTES];
};

G_DEFINE_FINAL_TYPE(CasArchive, cas_archive, G_TYPE_INPUT_STREAM)

/* Returns what a failed read does. */
static int note_damage(CasArchive *self, const char *reason) {
  g_autofree char *text = g_utf8_make_valid(reason ? reason : _("damaged archive"), -1);
  if (!self->error)
    cas_error_set(&self->error, CAS_ERROR_DATA,
                  _("The file cannot be unpacked: it may be damaged or cut short (%s)."),
                  g_strchomp(text));
  return -1;
}

static gboolean pass_error(const CasArchive *self, GError **error) {
  if (self->error)
    g_propagate_error(error, g_error_copy(self->error));
  return !self->error;
}

static gboolean may_go_on(CasArchive *self, guint64 unpacked) {
  double taken =
      self->gzip ? (double)gzoffset(self->gzip) : (double)archive_filter_bytes(self->files, -1);
  return !self->error && cas_check_unpacked(unpacked, &self->error) &&
         cas_reading_advance(self->reading, taken / self->file_size, &self->error);
}

static la_ssize_t read_gzip(G_GNUC_UNUSED struct archive *archive, void *data, const void **block) {
  CasArchive *self = data;
  int count = gzread(self->gzip, self->gzip_block, BLOCK_BYTES);
  int status = Z_OK;
  const char *reason = gzerror(self->gzip, &status);
  *block = self->gzip_block;
  if (status == Z_OK)
    return count;
  const char *after_path = g_strrstr(reason, ": ");
  return note_damage(self, after_path ? after_path + 2 : reason);
}

static la_ssize_t read_filtered(G_GNUC_UNUSED struct archive *archive, void *data,
                                const void **block) {
  CasArchive *self = data;
  if (archive_format(self->filters) == ARCHIVE_FORMAT_EMPTY)
    return 0;
  la_ssize_t count = archive_read_data(self->filters, self->filter_block, BLOCK_BYTES);
  *block = self->filter_block;
  if (count < 0)
    return note_damage(self, archive_error_string(self->filters));
  self->filtered += count;
  return may_go_on(self, self->filtered) ? count : -1;
}

static gssize read_file(GInputStream *stream, void *buffer, gsize size,
                        G_GNUC_UNUSED GCancellable *cancellable, GError **error) {
  CasArchive *self = CAS_ARCHIVE(stream);
  la_ssize_t count = self->error ? 0 : archive_read_data(self->files, buffer, size);
  if (count < 0)
    note_damage(self, archive_error_string(self->files));
  self->delivered += MAX(count, 0);
  may_go_on(self, self->delivered);
  return pass_error(self, error) ? count : -1;
}

static void cas_archive_finalize(GObject *object) {
  CasArchive *self = CAS_ARCHIVE(object);
  archive_free(self->files);
  archive_free(self->filters);
  g_clear_pointer(&self->gzip, gzclose);
  if (self->copy >= 0)
    close(self->copy);
  g_clear_error(&self->error);
  G_OBJECT_CLASS(cas_archive_parent_class)->finalize(object);
}

static void cas_archive_class_init(CasArchiveClass *class) {
  G_OBJECT_CLASS(class)->finalize = cas_archive_finalize;
  G_INPUT_STREAM_CLASS(class)->read_fn = read_file;
}

static void cas_archive_init(CasArchive *self) {
  self->copy = -1;
}

static struct archive *new_passing_reader(void) {
  struct archive *archive = archive_read_new();
  archive_read_support_format_raw(archive);
  archive_read_support_format_empty(archive);
  return archive;
}

/* These two leave any failure in the archive. */
static void open_filters(CasArchive *self, const char *path) {
  self->gzip = gzopen(path, "rbe");
  if (!self->gzip) {
    note_damage(self, g_strerror(errno));
    return;
  }
  self->filters = new_passing_reader();
  archive_read_support_filter_bzip2(self->filters);
  archive_read_support_filter_xz(self->filters);
  struct archive_entry *whole = NULL;
  if (archive_read_open(self->filters, self, NULL, read_gzip, NULL) != ARCHIVE_OK ||
      archive_read_next_header(self->filters, &whole) < ARCHIVE_OK)
    note_damage(self, archive_error_string(self->filters));
  else if (gzdirect(self->gzip) && archive_filter_count(self->filters) == 1 &&
           !cas_file_has_extension(path, ".tar"))
    cas_error_set(&self->error, CAS_ERROR_DATA,
                  _("The file is not compressed as its name promises. It may be damaged; if it "
                    "is already unpacked, rename it."));
}

static void open_files(CasArchive *self) {
  self->files = new_passing_reader();
  archive_read_support_format_tar(self->files);
  if (archive_read_open(self->files, self, NULL, read_filtered, NULL) != ARCHIVE_OK)
    note_damage(self, archive_error_string(self->files));
}

CasArchive *cas_archive_open(const CasReading *reading, GError **error) {
  g_autoptr(CasArchive) self = g_object_new(CAS_TYPE_ARCHIVE, NULL);
  GStatBuf status;
  self->reading = reading;
  self->file_size = g_stat(reading->path, &status) == 0 ? MAX((double)status.st_size, 1) : 1;
  if (cas_file_has_extension(reading->path, ".zip"))
    self->files = cas_zip_reader(reading->path, &self->error);
  else
    open_filters(self, reading->path);
  if (!self->files && !self->error)
    open_files(self);
  return pass_error(self, error) ? g_steal_pointer(&self) : NULL;
}

static void read_to_checksum(CasArchive *self) {
  const void *block = NULL;
  guint64 last = self->filtered + CHECKED_BYTES;
  while (self->filters && read_filtered(NULL, self, &block) > 0)
    if (self->filtered > last)
      cas_error_set(&self->error, CAS_ERROR_DATA,
                    _("The file unpacks to a great many bytes that are no table. It is damaged, or "
                      "too large."));
}

gboolean cas_archive_next(CasArchive *self, char **path, GError **error) {
  *path = NULL;
  while (!self->error) {
    struct archive_entry *entry = NULL;
    g_autofree char *name = NULL;
    int status = cas_zip_next_header(self->files, &entry, &name);
    if (status == ARCHIVE_EOF) {
      read_to_checksum(self);
      break;
    }
    if (status < ARCHIVE_WARN) {
      note_damage(self, archive_error_string(self->files));
    } else if (archive_entry_is_encrypted(entry)) {
      cas_error_set(&self->error, CAS_ERROR_DATA,
                    _("The archive is protected by a password. Unpack it first."));
    } else if (archive_entry_filetype(entry) == AE_IFREG &&
               may_go_on(self, archive_entry_size(entry))) {
      *path = g_utf8_make_valid(archive_format(self->files) == ARCHIVE_FORMAT_RAW ? "" : name, -1);
      break;
    }
  }
  return pass_error(self, error);
}

gboolean cas_archive_check_damage(CasArchive *self, GError **error) {
  g_autofree char *block = g_malloc(BLOCK_BYTES);
  guint64 last = self->delivered + CHECKED_BYTES;
  while (self->delivered < last && read_file(&self->parent, block, BLOCK_BYTES, NULL, NULL) > 0)
    continue;
  if (self->error)
    g_clear_error(error);
  return pass_error(self, error);
}

char *cas_archive_copy_out(CasArchive *self, GError **error) {
  g_autofree char *name = NULL;
  self->copy = g_file_open_tmp(NULL, &name, error);
  if (self->copy < 0)
    return NULL;
  /* Without a name, it is gone however the program ends. */
  (void)g_unlink(name);
  g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", self->copy);
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GFileOutputStream) output = g_file_append_to(file, G_FILE_CREATE_NONE, NULL, error);
  return output && g_output_stream_splice(G_OUTPUT_STREAM(output), &self->parent,
                                          G_OUTPUT_STREAM_SPLICE_CLOSE_TARGET, NULL, error) >= 0
             ? g_steal_pointer(&path)
             : NULL;
}
