/* Runs the commands of docs/examples.md as they stand there, a section at a time. */
#include "tests/support/command.h"
#include "tests/support/support.h"

#include <math.h>

#define PROGRAM "cascade-lab-cli "
#define SIDE 24

static void write_table(const char *name, const char *header, const char *const classes[2]) {
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  g_autoptr(GString) text = g_string_new(header);
  for (int row = 0; row < 120; row++) {
    int first = cas_random_below(&random, 100);
    int second = cas_random_below(&random, 100);
    g_string_append_printf(text, "%d,%d,%s,%s\n", first, second, row % 3 ? "north" : "south",
                           classes[first + second + cas_random_below(&random, 40) > 120]);
  }
  g_free(cas_test_write(name, text->str));
}

/* Noise, with the upper or the lower half brighter. */
static void write_pictures(const char *folder, int class, int count, CasRandom *random) {
  g_autofree char *path = cas_test_path(folder);
  g_assert_cmpint(g_mkdir_with_parents(path, 0700), ==, 0);
  for (int i = 0; i < count; i++) {
    g_autoptr(GString) file = g_string_new(NULL);
    g_string_printf(file, "P5 %d %d 255\n", SIDE, SIDE);
    for (int at = 0; at < SIDE * SIDE; at++)
      g_string_append_c(file, (char)(1 + cas_random_below(random, 60) +
                                     (2 * at / (SIDE * SIDE) == class ? 60 : 0)));
    g_autofree char *name = g_strdup_printf("%s/%d.pgm", folder, i);
    g_free(cas_test_write(name, file->str));
  }
}

static void write_months(const char *name, int first, int end) {
  g_autoptr(GString) text = g_string_new("Month,Sales\n");
  for (int month = first; month < end; month++)
    g_string_append_printf(text, "%d-%02d,%d\n", 2021 + month / 12, 1 + month % 12,
                           (int)(900 + 5 * month + 200 * sin(G_PI * month / 6)) + month * 37 % 23);
  g_free(cas_test_write(name, text->str));
}

static void write_files(void) {
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  write_table("penguins.csv", "bill,flipper,island,species\n",
              (const char *[]){"Adelie", "Gentoo"});
  write_table("pumps.csv", "pressure,heat,site,failed\n", (const char *[]){"no", "yes"});
  write_pictures("photos/upper", 0, 20, &random);
  write_pictures("photos/lower", 1, 20, &random);
  write_pictures("new-photos", 1, 2, &random);
  write_months("sales.csv", 0, 36);
  write_months("newer.csv", 36, 39);
}

typedef struct {
  const char *name, *heading;
  const char *file; /* that the commands write, or NULL for what the last one prints */
  const char *text; /* that it holds */
} Example;

static const Example examples[] = {
    {"student", "A comparison to hand in", "sweep.pdf", "%PDF"},
    {"teacher", "Three algorithms on a projector", "five-units.pdf", "%PDF"},
    {"engineer", "A small model in C", "pumps.c", "int model_first_flagged("},
    {"photographs", "A folder of photographs", "labels.csv", "1.pgm,lower,"},
    {"sales", "Next year's sales", NULL, "high\n2024-04"},
};

static char *read_section(const char *heading) {
  g_autofree char *manual = NULL;
  g_assert_true(g_file_get_contents(CAS_SOURCE_DIR "/docs/examples.md", &manual, NULL, NULL));
  g_auto(GStrv) sections = g_strsplit(manual, "\n## ", -1);
  g_assert_cmpuint(g_strv_length(sections), ==, 1 + G_N_ELEMENTS(examples));
  char **section = sections;
  while (*section && !g_str_has_prefix(*section, heading))
    section++;
  g_assert_nonnull(*section);
  return g_strdup(*section);
}

static void test_example(gconstpointer data) {
  const Example *example = data;
  write_files();
  g_autofree char *section = read_section(example->heading);
  g_auto(GStrv) lines = g_strsplit(section, "\n", -1);
  g_autofree char *text = NULL;
  for (char **line = lines; *line; line++) {
    if (!g_str_has_prefix(*line, PROGRAM))
      continue;
    g_auto(CasCommandResult) result = cas_command_run(*line + strlen(PROGRAM));
    g_assert_cmpstr(result.status == 0 ? *line : result.err, ==, *line);
    g_free(text);
    text = g_steal_pointer(&result.out);
  }
  if (example->file) {
    g_autofree char *path = cas_test_path(example->file);
    g_clear_pointer(&text, g_free);
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  }
  cas_assert_contains(text ? text : "", example->text);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS(examples); i++) {
    g_autofree char *path = g_strconcat("/examples/", examples[i].name, NULL);
    g_test_add_data_func(path, &examples[i], test_example);
  }
  return g_test_run();
}
