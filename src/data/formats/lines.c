#include "data/formats/lines.h"

#include "core/error.h"

#include <glib/gstdio.h>
#include <string.h>

#define BYTE_ORDER_MARK "\ufeff"
#define BLOCK_BYTES (1 << 20)
#define MAX_LINES (4 * CAS_MAX_ROWS)

struct CasLines {
  const CasReading *reading;
  GInputStream *file;
  GInputStream *stream; /* NULL once it has all been read */
  double file_size;     /* 0 for an archive, which reports its own progress */
  guint64 n_bytes;
  GString *buffer;
  gsize start; /* of what has not been taken */
  int number;
  gboolean misfit; /* the buffer ends where the bytes stop fitting the encoding */
  GError *error;
};

static void refill(CasLines *lines) {
  g_string_erase(lines->buffer, 0, (gssize)lines->start);
  lines->start = 0;
  gsize kept = lines->buffer->len;
  gsize count = 0;
  g_string_set_size(lines->buffer, kept + BLOCK_BYTES);
  g_input_stream_read_all(lines->stream, lines->buffer->str + kept, BLOCK_BYTES, &count, NULL,
                          &lines->error);
  g_string_truncate(lines->buffer, kept + count);
  lines->misfit = g_error_matches(lines->error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA) ||
                  g_error_matches(lines->error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT);
  if (lines->misfit)
    g_clear_error(&lines->error);
  lines->n_bytes += count;
  if (count < BLOCK_BYTES)
    g_clear_object(&lines->stream);
  else if (cas_reading_may_go_on(lines->reading, lines->n_bytes, &lines->error) &&
           lines->file_size > 0)
    cas_reading_advance(lines->reading,
                        (double)g_seekable_tell(G_SEEKABLE(lines->file)) / lines->file_size,
                        &lines->error);
}

CasLines *cas_lines_new_for_text(const char *text) {
  CasLines *lines = g_new0(CasLines, 1);
  lines->buffer = g_string_new(text);
  return lines;
}

static GInputStream *decode(GInputStream *file, const char *encoding, GError **error) {
  if (!encoding)
    return g_object_ref(file);
  g_autoptr(GCharsetConverter) converter = g_charset_converter_new("UTF-8", encoding, error);
  return converter ? g_converter_input_stream_new(file, G_CONVERTER(converter)) : NULL;
}

CasLines *cas_lines_open(const CasReading *reading, GInputStream *unpacked, GError **error) {
  g_autoptr(CasLines) lines = cas_lines_new_for_text("");
  g_autoptr(GFile) file = g_file_new_for_path(reading->path);
  GStatBuf status;
  lines->reading = reading;
  if (!unpacked)
    lines->file_size = g_stat(reading->path, &status) == 0 ? MAX((double)status.st_size, 1) : 1;
  lines->file = unpacked ? g_object_ref(unpacked) : G_INPUT_STREAM(g_file_read(file, NULL, error));
  lines->stream = lines->file ? decode(lines->file, reading->options->encoding, error) : NULL;
  if (!lines->stream)
    return NULL;
  refill(lines);
  if (g_str_has_prefix(lines->buffer->str, BYTE_ORDER_MARK))
    lines->start = strlen(BYTE_ORDER_MARK);
  gsize blank = lines->start + strspn(cas_lines_head(lines), " \t\r\n");
  if (blank == lines->buffer->len && !lines->stream && !lines->error && !lines->misfit) {
    cas_error_set(error, CAS_ERROR_DATA, _("The file is empty."));
    return NULL;
  }
  return g_steal_pointer(&lines);
}

void cas_lines_free(CasLines *lines) {
  g_clear_object(&lines->stream);
  g_clear_object(&lines->file);
  g_string_free(lines->buffer, TRUE);
  g_clear_error(&lines->error);
  g_free(lines);
}

const char *cas_lines_head(const CasLines *lines) {
  return lines->buffer->str + lines->start;
}

static char *refuse_bytes(CasLines *lines, const char *line, const char *place) {
  const char *encoding = lines->reading ? lines->reading->options->encoding : NULL;
  cas_error_set(&lines->error, CAS_ERROR_DATA,
                _("Line %d is not %s text, from character %ld on. Save the file as “CSV UTF-8”, or "
                  "choose its encoding (--encoding), such as windows-1252 or utf-16."),
                lines->number, encoding ? encoding : "UTF-8",
                g_utf8_strlen(line, place - line) + 1);
  return NULL;
}

/* The length of the next line, once it and the whole of its end are in the buffer. */
static gsize buffer_line(CasLines *lines) {
  for (;;) {
    gsize length = strcspn(cas_lines_head(lines), "\r\n");
    if (length > CAS_MAX_LINE_BYTES && !lines->error)
      cas_error_set(&lines->error, CAS_ERROR_DATA, _("Line %d is past the limit of %d bytes."),
                    lines->number + 1, CAS_MAX_LINE_BYTES);
    if (lines->number > MAX_LINES && !lines->error)
      cas_error_set(&lines->error, CAS_ERROR_DATA, _("The file is past the limit of %d lines."),
                    MAX_LINES);
    if (lines->error || !lines->stream || lines->start + length + 1 < lines->buffer->len)
      return length;
    refill(lines);
  }
}

static gboolean is_ascii(const char *text, gsize length) {
  guchar bits = 0;
  for (gsize i = 0; i < length; i++)
    bits |= (guchar)text[i];
  return bits < 0x80;
}

char *cas_lines_next(CasLines *lines) {
  gsize length = buffer_line(lines);
  char *line = lines->buffer->str + lines->start;
  gboolean is_last = lines->start + length == lines->buffer->len;
  if (lines->error || (is_last && length == 0 && !lines->misfit))
    return NULL;
  lines->number++;
  const char *end = line + length;
  if ((!is_ascii(line, length) && !g_utf8_validate_len(line, length, &end)) ||
      (is_last ? lines->misfit : *end == '\0'))
    return refuse_bytes(lines, line, end);
  lines->start += length + !is_last + (end[0] == '\r' && end[1] == '\n');
  line[length] = '\0';
  return line;
}

char *cas_lines_next_filled(CasLines *lines) {
  char *line = cas_lines_next(lines);
  while (line && !*g_strstrip(line))
    line = cas_lines_next(lines);
  return line;
}

int cas_lines_number(const CasLines *lines) {
  return lines->number;
}

const GError *cas_lines_error(const CasLines *lines) {
  return lines->error;
}
