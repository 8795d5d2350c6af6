/* The file is gathered in memory and written once its checksum is right, so that nothing which
 * ends the download, or the program, can leave a part of it behind. */
#include "pretrained/fetch.h"

#include "core/error.h"
#include "core/file.h"
#include "core/library.h"

#include <curl/curl.h>
#include <errno.h>
#include <unistd.h>

#define HUB "https://huggingface.co"
#define MAX_REDIRECTS 10L
#define PATIENCE_SECONDS 30L
#define REPORT_MICROSECONDS 50000

/* Linked, it and the two dozen libraries that it needs would double every command's start. */
#define LIBRARY "libcurl.so.4"
#define FUNCTIONS(X) X(init) X(setopt) X(perform) X(getinfo) X(strerror) X(cleanup)
#define MEMBER(name) __typeof__(curl_easy_##name) *(name);

typedef struct {
  FUNCTIONS(MEMBER)
} Libcurl;

typedef struct {
  const CasPretrained *wanted;
  GByteArray *bytes;
  CasFetchProgress progress;
  gpointer data;
  GCancellable *cancellable;
  gint64 reported_at;
} Download;

char *cas_pretrained_address(const CasPretrained *pretrained) {
  const char *chosen = g_getenv("HF_ENDPOINT");
  return g_build_path("/", chosen && *chosen ? chosen : HUB, pretrained->repository,
                      "resolve/main/model.safetensors", NULL);
}

static gboolean is_sound(const CasPretrained *pretrained, const void *bytes, gsize size) {
  g_autofree char *checksum = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, size);
  return g_str_equal(checksum, pretrained->checksum);
}

static gboolean is_kept(const CasPretrained *pretrained, const char *path) {
  g_autofree char *bytes = NULL;
  gsize size = 0;
  return cas_pretrained_is_there(pretrained) && g_file_get_contents(path, &bytes, &size, NULL) &&
         is_sound(pretrained, bytes, size);
}

static size_t receive(const char *bytes, G_GNUC_UNUSED size_t one, size_t count, void *data) {
  Download *download = data;
  if (count > download->wanted->size - download->bytes->len)
    return 0;
  g_byte_array_append(download->bytes, (const guint8 *)bytes, count);
  return count;
}

static int report(void *data, G_GNUC_UNUSED curl_off_t total, G_GNUC_UNUSED curl_off_t received,
                  G_GNUC_UNUSED curl_off_t to_send, G_GNUC_UNUSED curl_off_t sent) {
  Download *download = data;
  gint64 now = g_get_monotonic_time();
  if (download->progress && now - download->reported_at >= REPORT_MICROSECONDS) {
    download->reported_at = now;
    download->progress((double)download->bytes->len / (double)download->wanted->size,
                       download->data);
  }
  return g_cancellable_is_cancelled(download->cancellable);
}

static void set_up(const Libcurl *curl, CURL *handle, const char *address, Download *download) {
  curl->setopt(handle, CURLOPT_URL, address);
  curl->setopt(handle, CURLOPT_PROTOCOLS_STR, "https,http");
  curl->setopt(handle, CURLOPT_FOLLOWLOCATION, 1L);
  curl->setopt(handle, CURLOPT_MAXREDIRS, MAX_REDIRECTS);
  curl->setopt(handle, CURLOPT_FAILONERROR, 1L);
  curl->setopt(handle, CURLOPT_USERAGENT, GETTEXT_PACKAGE "/" CAS_VERSION);
  curl->setopt(handle, CURLOPT_NOSIGNAL, 1L);
  curl->setopt(handle, CURLOPT_CONNECTTIMEOUT, PATIENCE_SECONDS);
  curl->setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl->setopt(handle, CURLOPT_LOW_SPEED_TIME, PATIENCE_SECONDS);
  curl->setopt(handle, CURLOPT_WRITEFUNCTION, receive);
  curl->setopt(handle, CURLOPT_WRITEDATA, download);
  curl->setopt(handle, CURLOPT_XFERINFOFUNCTION, report);
  curl->setopt(handle, CURLOPT_XFERINFODATA, download);
  curl->setopt(handle, CURLOPT_NOPROGRESS, 0L);
  /* As the hub's own client does, for networks that have their own certificate authority. */
  const char *authorities = g_getenv("SSL_CERT_FILE");
  if (authorities && *authorities)
    curl->setopt(handle, CURLOPT_CAINFO, authorities);
}

/* Why what came is not the file; NULL if it is. */
static char *find_fault(const Download *download, CURLcode code, long status, const char *details) {
  const CasPretrained *wanted = download->wanted;
  const GByteArray *bytes = download->bytes;
  g_autofree char *size = g_format_size(wanted->size);
  g_autofree char *received = g_format_size(bytes->len);
  if (code == CURLE_HTTP_RETURNED_ERROR)
    return g_strdup_printf(_("The server answered with HTTP status %ld."), status);
  if (code == CURLE_WRITE_ERROR)
    return g_strdup_printf(_("The server sent another file, of more than the expected %s."), size);
  if (code == CURLE_PARTIAL_FILE || (code != CURLE_OK && bytes->len > 0))
    return g_strdup_printf(_("The download was cut off after %s of %s. Try again."), received,
                           size);
  if (code != CURLE_OK)
    return g_strdup_printf(_("The server could not be reached (%s). Check the network connection."),
                           details);
  if (bytes->len < wanted->size)
    return g_strdup_printf(_("The server sent %s in place of %s: the download was cut off, or it "
                             "is another file with another checksum."),
                           received, size);
  if (!is_sound(wanted, bytes->data, bytes->len))
    return g_strdup(_("Its SHA-256 checksum is wrong: the file was damaged on the way, or the "
                      "server has another."));
  return NULL;
}

/* A mirror's address may hold a password. */
static char *show_address(const char *address) {
  g_autoptr(GUri) uri = g_uri_parse(address, G_URI_FLAGS_ENCODED, NULL);
  return uri ? g_uri_to_string_partial(uri, G_URI_HIDE_USERINFO) : g_utf8_make_valid(address, -1);
}

static gboolean transfer(Download *download, GError **error) {
  Libcurl curl = {0};
#define SYMBOL(name) {"curl_easy_" #name, (gpointer *)&curl.name},
  const CasSymbol symbols[] = {FUNCTIONS(SYMBOL){0}};
  if (!cas_library_load(LIBRARY, symbols, error))
    return FALSE;
  g_autofree char *address = cas_pretrained_address(download->wanted);
  char details[CURL_ERROR_SIZE] = "";
  long status = 0;
  CURL *handle = curl.init();
  set_up(&curl, handle, address, download);
  curl.setopt(handle, CURLOPT_ERRORBUFFER, details);
  CURLcode code = curl.perform(handle);
  curl.getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
  curl.cleanup(handle);
  if (g_cancellable_set_error_if_cancelled(download->cancellable, error))
    return FALSE;
  g_autofree char *valid_details = g_utf8_make_valid(*details ? details : curl.strerror(code), -1);
  g_autofree char *fault = find_fault(download, code, status, valid_details);
  g_autofree char *shown = show_address(address);
  return !fault ||
         cas_fail(error, CAS_ERROR_WEIGHTS, _("Cannot download %s from %s. %s Nothing was saved."),
                  download->wanted->title, shown, fault);
}

static gboolean prepare_folder(GError **error) {
  g_autofree char *folder = cas_pretrained_folder();
  g_autofree char *shown = g_filename_display_name(folder);
  return cas_file_make_folder(folder, error) &&
         (access(folder, W_OK) == 0 ||
          cas_fail(error, CAS_ERROR_DATA, _("Cannot write “%s”: %s."), shown, g_strerror(errno)));
}

gboolean cas_pretrained_fetch(const CasPretrained *pretrained, CasFetchProgress progress,
                              gpointer data, GCancellable *cancellable, GError **error) {
  g_autofree char *path = cas_pretrained_path(pretrained);
  if (is_kept(pretrained, path))
    return TRUE;
  g_autoptr(GByteArray) bytes = g_byte_array_sized_new(pretrained->size);
  Download download = {pretrained, bytes, progress, data, cancellable, 0};
  if (!prepare_folder(error) || !transfer(&download, error))
    return FALSE;
  if (progress)
    progress(1, data);
  return cas_file_write(path, bytes->data, bytes->len, error);
}
