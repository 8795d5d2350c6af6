#include "data/load.h"

#include "core/error.h"
#include "core/file.h"
#include "data/readers.h"
#include "data/samples.h"

/* A file with any other extension is read as separated text. */
static const struct {
  const char *extension;
  CasReader *read;
} formats[] = {
    {".dt", cas_read_proben1}, {".csv", cas_read_csv},  {".tsv", cas_read_csv},
    {".txt", cas_read_csv},    {".data", cas_read_csv}, {".dat", cas_read_csv},
};

const char *cas_data_extension(int index) {
  return index < (int)G_N_ELEMENTS(formats) ? formats[index].extension : NULL;
}

static CasReader *reader_for(const char *path) {
  for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
    if (cas_file_has_extension(path, formats[i].extension))
      return formats[i].read;
  return cas_read_csv;
}

CasTable *cas_table_load(const char *source, const CasReadOptions *options,
                         GCancellable *cancellable, GError **error) {
  if (g_str_has_prefix(source, CAS_SAMPLE_PREFIX)) {
    const char *id = source + sizeof CAS_SAMPLE_PREFIX - 1;
    g_autoptr(CasTable) sample = cas_table_new(id);
    return cas_sample_fill(id, sample, error) ? g_steal_pointer(&sample) : NULL;
  }
  g_autofree char *name = cas_file_stem(source);
  g_autoptr(CasTable) table = cas_table_new(name);
  g_autoptr(GError) failure = NULL;
  if (reader_for(source)(source, options, table, cancellable, &failure))
    return g_steal_pointer(&table);
  /* GLib's own file errors already name the file. */
  g_autofree char *file = g_filename_display_basename(source);
  if (failure->domain != G_FILE_ERROR)
    g_prefix_error(&failure, "%s: ", file);
  g_propagate_error(error, g_steal_pointer(&failure));
  return NULL;
}
