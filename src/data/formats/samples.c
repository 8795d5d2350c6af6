#include "data/samples.h"

#include "core/error.h"
#include "core/random.h"
#include "data/formats/readers.h"
#include "data/formats/sequence-samples.h"
#include "samples-resource.h"

#include <math.h>

#define PARITY_PREFIX "parity-"
#define MAX_PARITY_BITS 16
#define SURFACE_ROWS 1000

static const CasSample samples[] = {
    {"two-spirals", N_("Two Spirals"), N_("The benchmark that made Cascade-Correlation famous")},
    {"parity-6", N_("Parity"), N_("Is the number of ones among six bits odd or even?")},
    {"surface", N_("Rippled Surface"), N_("Regression: a height from two coordinates")},
    {"iris", N_("Iris"), N_("Three species from four flower measurements (Fisher, 1936)")},
    {"wine", N_("Wine"), N_("Three cultivars from 13 chemical analyses (Forina and others)")},
    {"reber", N_("Reber Grammar"), N_("Sequences: which symbols may come next?")},
    {"embedded-reber", N_("Embedded Reber Grammar"),
     N_("Sequences: the same, with a symbol to remember until the end")},
    {"morse", N_("Morse Code"), N_("Sequences: name each letter as its signal ends")},
    {"mackey-glass", N_("Mackey-Glass"), N_("Sequences: a chaotic series, six steps ahead")},
};

const CasSample *cas_sample_at(int index) {
  return index < (int)G_N_ELEMENTS(samples) ? &samples[index] : NULL;
}

static void add_classes(CasTable *table, const char *name, const char *first, const char *second) {
  CasColumn *column = cas_table_add_column(table, name, CAS_COLUMN_CATEGORY);
  g_ptr_array_add(column->categories, g_strdup(first));
  g_ptr_array_add(column->categories, g_strdup(second));
}

static void add_point(CasTable *table, double x, double y, double target) {
  cas_column_append(cas_table_column(table, 0), x);
  cas_column_append(cas_table_column(table, 1), y);
  cas_column_append(cas_table_column(table, 2), target);
  table->n_rows++;
}

static void add_coordinates(CasTable *table) {
  cas_table_add_column(table, "x", CAS_COLUMN_NUMBER);
  cas_table_add_column(table, "y", CAS_COLUMN_NUMBER);
}

/* As in Fahlman and Lebiere (1990), where every row trains. */
static void fill_spirals(CasTable *table) {
  add_coordinates(table);
  add_classes(table, "spiral", "A", "B");
  for (int i = 0; i <= 96; i++) {
    double angle = i * G_PI / 16;
    double radius = 6.5 * (104 - i) / 104;
    add_point(table, radius * sin(angle), radius * cos(angle), 0);
    add_point(table, -radius * sin(angle), -radius * cos(angle), 1);
  }
  table->part_rows[CAS_TRAIN] = table->n_rows;
  table->is_puzzle = TRUE;
}

static void fill_parity(CasTable *table, int n_bits) {
  table->n_rows = 1 << n_bits;
  table->part_rows[CAS_TRAIN] = table->n_rows;
  for (int bit = 0; bit < n_bits; bit++) {
    g_autofree char *name = g_strdup_printf("bit %d", bit + 1);
    CasColumn *column = cas_table_add_column(table, name, CAS_COLUMN_NUMBER);
    for (int row = 0; row < table->n_rows; row++)
      cas_column_append(column, (row >> bit) & 1 ? 1 : -1);
  }
  add_classes(table, "parity", "even", "odd");
  for (int row = 0; row < table->n_rows; row++)
    cas_column_append(cas_table_column(table, n_bits), __builtin_parity(row));
}

static void fill_surface(CasTable *table) {
  add_coordinates(table);
  cas_table_add_column(table, "height", CAS_COLUMN_NUMBER);
  table->task = CAS_TASK_REGRESSION;
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int row = 0; row < SURFACE_ROWS; row++) {
    double x = 2 * cas_random_unit(&random) - 1;
    double y = 2 * cas_random_unit(&random) - 1;
    double noise = 0.1 * (cas_random_unit(&random) - 0.5);
    add_point(table, x, y, sin(3 * x) * cos(3 * y) + 0.5 * x * y + noise);
  }
}

static gboolean refuse(const char *id, GError **error) {
  g_autoptr(GString) ids = g_string_new(NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(samples); i++)
    g_string_append_printf(ids, "%s%s", i ? ", " : "", samples[i].id);
  return cas_fail(error, CAS_ERROR_DATA,
                  _("There is no sample “%s”. The samples are %s; parity takes 2 to %d bits."), id,
                  ids->str, MAX_PARITY_BITS);
}

gboolean cas_sample_fill(const char *id, CasTable *table, GError **error) {
  static const struct {
    const char *id;
    void (*fill)(CasTable *table);
  } made[] = {{"two-spirals", fill_spirals}, {"surface", fill_surface},
              {"reber", cas_fill_reber},     {"embedded-reber", cas_fill_embedded_reber},
              {"morse", cas_fill_morse},     {"mackey-glass", cas_fill_mackey_glass}};
  table->task = CAS_TASK_CLASSIFICATION;
  for (gsize i = 0; i < G_N_ELEMENTS(made); i++)
    if (g_str_equal(id, made[i].id)) {
      made[i].fill(table);
      return TRUE;
    }
  guint64 n_bits = 0;
  if (g_str_has_prefix(id, PARITY_PREFIX) &&
      g_ascii_string_to_unsigned(id + sizeof PARITY_PREFIX - 1, 10, 2, MAX_PARITY_BITS, &n_bits,
                                 NULL)) {
    fill_parity(table, (int)n_bits);
  } else {
    g_autofree char *path = g_strdup_printf("/samples/%s.csv", id);
    g_autoptr(GBytes) text = g_resource_lookup_data(cas_samples_get_resource(), path, 0, NULL);
    if (!text)
      return refuse(id, error);
    CasReading reading = {.options = &(CasReadOptions){0}, .table = table};
    g_autoptr(CasLines) lines = cas_lines_new_for_text(g_bytes_get_data(text, NULL));
    return cas_read_csv(&reading, lines, error);
  }
  return TRUE;
}
