/* Compressed files, and zip and tar archives. */
#include "tests/data/writers.h"

#include <locale.h>

#define TABLE "x,kind\n1,a\n2,b\n3,a\n"
#define READ "x:1|2|3; kind:a|b|a; "

static const char *const packings[] = {".gz", ".bz2", ".xz", ".zip", ".tar.gz", ".tar.xz", ".tgz"};

/* Takes the bytes. */
static char *pack(const char *name, const char *packing, GBytes *bytes) {
  g_autofree char *outer = g_strconcat(name, packing, NULL);
  if (g_str_equal(packing, ".zip"))
    return cas_test_write_zip(outer, &(CasZipEntry){name, bytes}, 1);
  return cas_test_write_compressed(outer, &(CasZipEntry){packing[1] == 't' ? name : NULL, bytes},
                                   1);
}

static void assert_reads(const char *path, CasReadOptions options, const char *expected) {
  g_autofree char *result = cas_test_read(path, options);
  cas_assert_contains(result, expected);
}

static void test_inner_formats(void) {
  static const char *const files[][3] = {
      {"a.csv", TABLE, READ},
      {"a", TABLE, READ},
      {"a.arff", "@relation r\n@attribute k {p,q}\n@data\nq\np\n", "k:q|p; "},
      {"a.t", "1 1:5 2:6\n0 2:7\n", "label:1|0; x1:5|0; x2:6|7; "},
      {"a.csv", "", "empty"},
      {"a.csv", "x\n1\n\xE9\n", "Line 3 is not UTF-8"},
      {"a.json", "{}", "JSON is not supported"},
      {"a.csv.gz", TABLE, "another archive"},
  };
  for (gsize p = 0; p < G_N_ELEMENTS(packings); p++) {
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
      g_autofree char *path = pack(files[i][0], packings[p], cas_test_bytes(files[i][1]));
      assert_reads(path, (CasReadOptions){0}, files[i][2]);
    }
    g_autofree char *path = pack("a.csv", packings[p], cas_test_bytes("caf\xE9,y\n1,2\n3,4\n"));
    assert_reads(path, (CasReadOptions){.encoding = "windows-1252"}, "café:1|3; ");
    g_assert_cmpint(cas_source_kind(path), ==, CAS_SOURCE_TEXT);
  }
}

static void test_inner_workbook(void) {
  g_autofree char *book = cas_test_write_workbook(
      "", "", "<row><c><v>1</v></c><c><v>2</v></c></row><row><c><v>3</v></c><c><v>4</v></c></row>");
  for (gsize p = 0; p < G_N_ELEMENTS(packings); p++) {
    g_autofree char *path = pack("a.xlsx", packings[p], cas_test_contents(book));
    assert_reads(path, (CasReadOptions){.sheet = "More"}, "column 1:1|3; column 2:2|4; ");
    g_assert_cmpint(cas_source_kind(path), ==, CAS_SOURCE_WORKBOOK);
    g_auto(GStrv) names = cas_source_sheets(path);
    g_assert_cmpstrv(names, ((const char *[]){"Cover", "Data", "More", NULL}));
  }
}

static void test_names(void) {
  static const char *const names[][3] = {{"iris.csv", ".gz", "iris"},
                                         {"iris.csv", ".tar.gz", "iris"},
                                         {"iris.CSV", ".zip", "iris"},
                                         {"iris.v2", ".xz", "iris.v2"}};
  for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autofree char *path = pack(names[i][0], names[i][1], cas_test_bytes(TABLE));
    g_autoptr(CasTable) table = cas_table_load(path, &(CasReadOptions){0}, NULL, NULL);
    g_assert_cmpstr(table->name, ==, names[i][2]);
  }
}

/* Of the names between spaces, those with a star hold the table. */
static char *write_members(const char *list, gboolean as_zip) {
  g_auto(GStrv) names = g_strsplit(list, " ", -1);
  CasZipEntry entries[8];
  int count = 0;
  for (; names[count]; count++) {
    gboolean is_table = *names[count] == '*';
    entries[count] =
        (CasZipEntry){names[count] + is_table, cas_test_bytes(is_table ? TABLE : "Hi")};
  }
  return as_zip ? cas_test_write_zip("a.zip", entries, count)
                : cas_test_write_compressed("a.tar.bz2", entries, count);
}

static void test_choice_of_file(void) {
  static const char *const archives[][2] = {
      {"__MACOSX/d/._a.csv d/.DS_Store README.txt *d/a.csv d/~$a.xlsx", READ},
      {"Index iris.names *./iris.data", READ},
      {"LICENSE *values.txt Read-me_en.txt plot.png", READ},
      {"*a.tsv columns.txt old.zip", READ},
      {"*a.out paper.pdf", READ},
      {"*train.csv README *test.csv", "several tables: “train.csv”, “test.csv”."},
      {"a.wav b.wav", "no table, but only “a.wav”, “b.wav”."},
      {"a.png b.png", "holds pictures. Unpack it"},
      {"README.md", "no table"},
  };
  for (gsize i = 0; i < 2 * G_N_ELEMENTS(archives); i++) {
    g_autofree char *path = write_members(archives[i / 2][0], i % 2 == 0);
    assert_reads(path, (CasReadOptions){0}, archives[i / 2][1]);
  }
  g_autofree char *namesake = write_members("*out/a.zip", TRUE);
  assert_reads(namesake, (CasReadOptions){0}, READ);
  g_autofree char *path = write_members("more.txt *données.csv", TRUE);
  (void)setlocale(LC_CTYPE, "C");
  g_autoptr(CasTable) table = cas_table_load(path, &(CasReadOptions){0}, NULL, NULL);
  (void)setlocale(LC_CTYPE, "C.UTF-8");
  g_assert_cmpstr(table->remarks->pdata[0], ==,
                  "“données.csv” was read; the archive holds “more.txt”, “données.csv”.");
}

static void test_joined_streams(void) {
  for (int p = 0; p < 3; p++) {
    g_autoptr(GByteArray) joined = g_byte_array_new();
    for (int half = 0; half < 2; half++) {
      g_autofree char *path =
          pack("half", packings[p], cas_test_bytes(half ? "2,b\n3,a\n" : "x,kind\n1,a\n"));
      g_autoptr(GBytes) bytes = cas_test_contents(path);
      g_byte_array_append(joined, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    }
    g_autofree char *name = g_strconcat("a.csv", packings[p], NULL);
    g_autofree char *path = cas_test_write_bytes(name, g_bytes_new(joined->data, joined->len));
    assert_reads(path, (CasReadOptions){0}, READ);
  }
}

/* A changed byte may be one that nothing depends on, such as a time stamp. */
static void assert_whole_or_refused(const char *name, GBytes *bytes, const char *whole) {
  g_autofree char *path = cas_test_write_bytes(name, bytes);
  g_autofree char *result = cas_test_read(path, (CasReadOptions){0});
  if (g_strcmp0(result, whole) != 0 && !strstr(result, "cut short"))
    cas_assert_contains(result, "damaged");
}

static void test_damage_never_gives_another_table(void) {
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  g_autoptr(GString) text = g_string_new("x,y\n");
  for (int row = 0; row < 300; row++)
    g_string_append_printf(text, "%d,%d\n", cas_random_below(&random, 9999), row % 7);
  g_autofree char *whole = cas_test_read_text("a.csv", text->str, (CasReadOptions){0});
  for (gsize p = 0; p < G_N_ELEMENTS(packings); p++) {
    g_autofree char *path = pack("a.csv", packings[p], cas_test_bytes(text->str));
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GBytes) good = cas_test_contents(path);
    int size = (int)g_bytes_get_size(good);
    for (int trial = 0; trial < 24; trial++) {
      int place = trial < 10 ? size - 1 - trial : 50 + cas_random_below(&random, size - 200);
      guint8 *changed = g_memdup2(g_bytes_get_data(good, NULL), size);
      changed[place] ^= 1 << trial % 8;
      assert_whole_or_refused(name, g_bytes_new_take(changed, size), whole);
      assert_whole_or_refused(name, g_bytes_new_from_bytes(good, 0, place), NULL);
    }
  }
  g_autofree char *plain = cas_test_write("plain.csv.gz", TABLE);
  assert_reads(plain, (CasReadOptions){0}, "not compressed as its name promises");
}

static void test_gzip_checksum(void) {
  for (int tar = 0; tar < 2; tar++) {
    g_autofree char *path = pack("a.csv", tar ? ".tgz" : ".gz", cas_test_bytes(TABLE));
    gsize size = 0;
    guint8 *bytes = g_bytes_unref_to_data(cas_test_contents(path), &size);
    bytes[size - 8] ^= 1;
    assert_whole_or_refused(strrchr(path, '/') + 1, g_bytes_new_take(bytes, size), NULL);
  }
}

static void test_declared_size(void) {
  g_autofree char *path = pack("a.csv", ".zip", cas_test_bytes(TABLE));
  gsize size = 0;
  guint8 *bytes = g_bytes_unref_to_data(cas_test_contents(path), &size);
  /* The top byte of the unpacked size, in the entry's header and in the central directory. */
  bytes[25] = 0xF0;
  for (gsize i = 0; i + 28 < size; i++)
    if (memcmp(bytes + i, "PK\1\2", 4) == 0)
      bytes[i + 27] = 0xF0;
  g_autofree char *large = cas_test_write_bytes("b.zip", g_bytes_new_take(bytes, size));
  assert_reads(large, (CasReadOptions){0}, "unpacks to more than the limit");
}

static void test_cancelling(void) {
  g_autofree char *path = pack("a.csv", ".xz", cas_test_bytes(TABLE));
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  CasReadOptions options = {.progress = cas_test_cancel, .progress_data = cancellable};
  g_assert_null(cas_table_load(path, &options, cancellable, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/archives/inner-formats", test_inner_formats);
  g_test_add_func("/archives/inner-workbook", test_inner_workbook);
  g_test_add_func("/archives/names", test_names);
  g_test_add_func("/archives/choice-of-file", test_choice_of_file);
  g_test_add_func("/archives/joined-streams", test_joined_streams);
  g_test_add_func("/archives/damage", test_damage_never_gives_another_table);
  g_test_add_func("/archives/gzip-checksum", test_gzip_checksum);
  g_test_add_func("/archives/declared-size", test_declared_size);
  g_test_add_func("/archives/cancelling", test_cancelling);
  return g_test_run();
}
