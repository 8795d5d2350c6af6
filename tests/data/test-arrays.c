/* NumPy arrays, archives and folders. */
#include "data/encoding.h"
#include "data/formats/npy.h"
#include "data/formats/readers.h"
#include "tests/data/tables.h"

static GBytes *raw_array(const char *type, const char *shape, gboolean fortran, const void *bytes,
                         gsize size) {
  g_autofree char *header = g_strdup_printf("{'descr': %s, 'fortran_order': %s, 'shape': (%s), }\n",
                                            type, fortran ? "True" : "False", shape);
  GString *file = g_string_new_len("\x93NUMPY\1\0", 8);
  const char length[] = {(char)strlen(header), 0};
  g_string_append_len(file, length, sizeof length);
  g_string_append(file, header);
  return g_string_free_to_bytes(g_string_append_len(file, bytes, (gssize)size));
}

/* Each character of the text is one value, counted from '0'. */
static GBytes *digits(const char *shape, const char *text) {
  g_autofree char *bytes = g_strdup(text);
  for (char *c = bytes; *c; c++)
    *c -= '0';
  return raw_array("'|u1'", shape, FALSE, bytes, strlen(text));
}

static void assert_reads(char *path, const char *expected) {
  g_autofree char *result = cas_test_read(path, (CasReadOptions){0});
  cas_assert_contains(result, expected);
  g_free(path);
}

static void append_item(GByteArray *bytes, const char *type, int value) {
  int size = type[3] - '0';
  guint64 bits = value;
  guint32 narrow = 0;
  memcpy(&narrow, &(float){(float)value}, sizeof narrow);
  if (type[2] == 'f' && size == 8)
    memcpy(&bits, &(double){value}, sizeof bits);
  else if (type[2] == 'f' && size == 4)
    bits = narrow;
  else if (type[2] == 'f' && value != 0)
    bits = (narrow >> 16 & 0x8000) | ((narrow >> 13 & 0x3ffff) - (112 << 10));
  for (int i = 0; i < size; i++)
    g_byte_array_append(bytes, &(guint8){bits >> 8 * (type[1] == '>' ? size - 1 - i : i)}, 1);
}

static void test_random_arrays_round_trip(void) {
  static const char *const types[] = {"i1", "i2", "i4", "i8", "f2", "f4",
                                      "f8", "u1", "u2", "u4", "u8"};
  enum { ROWS = 4, HEIGHT = 2, WIDTH = 3, CELLS = ROWS * HEIGHT * WIDTH };
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (guint trial = 0; trial < 4 * G_N_ELEMENTS(types); trial++) {
    g_autofree char *type = g_strdup_printf("'%c%s'", "<>"[trial % 2], types[trial / 4]);
    gboolean fortran = trial % 4 >= 2;
    int values[CELLS];
    for (int i = 0; i < CELLS; i++)
      values[i] = cas_random_below(&random, 256) - (type[2] == 'u' ? 0 : 128);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (int i = 0; i < CELLS; i++)
      append_item(
          bytes, type,
          values[fortran ? (i % ROWS * HEIGHT + i / ROWS % HEIGHT) * WIDTH + i / (ROWS * HEIGHT)
                         : i]);
    g_autofree char *path =
        cas_test_write_bytes("a.npy", raw_array(type, "4, 2, 3", fortran, bytes->data, bytes->len));
    g_autoptr(CasTable) table = cas_table_load(path, &(CasReadOptions){0}, NULL, NULL);
    for (int i = 0; i < CELLS; i++)
      g_assert_cmpfloat(
          cas_column_value(cas_table_column(table, i % (HEIGHT * WIDTH)), i / (HEIGHT * WIDTH)), ==,
          values[i]);
  }
}

static void test_bad_arrays(void) {
  static const char *const arrays[][3] = {
      {"'|O'", "2,", "pickled"},
      {"'<c8'", "1,", "“<c8” is not supported"},
      {"[('a', '<f4')]", "1,", "Structured arrays"},
      {"'=f4'", "3,", "cut short"},
      {"'=f4'", "2,", "Row 2, column 1: the number is infinite"},
      {"'=f4'", "1L,", "x1:?; "},
      {"'<f4'", "0, 3", "no rows"},
      {"'<f4'", "-1,", "damaged"},
      {"'<f4'", "16000001,", "limit of 16000000 rows"},
      {"'<f4'", "1, 4294967296, 4294967296", "limit of 200000 columns"},
      {"'<f4'", "16000000, 200000", "the data needs 12.8"},
  };
  const float values[] = {NAN, INFINITY};
  for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
    assert_reads(cas_test_write_bytes(
                     "a.npy", raw_array(arrays[i][0], arrays[i][1], FALSE, values, sizeof values)),
                 arrays[i][2]);
}

static void test_archives(void) {
  const CasZipEntry labelled[] = {{"Y.npy", raw_array("'=U2'", "2,", FALSE, U"né\u00e0", 16)},
                                  {"X.npy", digits("2, 1, 2", "1234")}};
  assert_reads(cas_test_write_zip("a.npz", labelled, 2), "x1:1|3; x2:2|4; y:né|à; ");
  const CasZipEntry one_hot[] = {{"test_x.npy", digits("1,", "7")},
                                 {"test_y.npy", digits("1, 3", "100")},
                                 {"X_Train.npy", digits("2,", "56")},
                                 {"y_train.npy", digits("2, 3", "001010")}};
  assert_reads(cas_test_write_zip("a.npz", one_hot, 4), "x1:5|6|7; class:2|1|0; ");
  const CasZipEntry uneven[] = {{"x.npy", digits("2,", "12")}, {"y.npy", digits("1,", "1")}};
  assert_reads(cas_test_write_zip("a.npz", uneven, 2), "2 rows of inputs and 1 of targets");
  const CasZipEntry unnamed[] = {{"p.npy", digits("1,", "1")}, {"q.npy", digits("1,", "1")}};
  assert_reads(cas_test_write_zip("a.npz", unnamed, 2), "needs arrays named x and y");
  const CasZipEntry sparse[] = {{"format.npy", digits("1,", "1")},
                                {"shape.npy", digits("2,", "11")},
                                {"data.npy", digits("1,", "1")}};
  assert_reads(cas_test_write_zip("a.npz", sparse, 3), "sparse matrix of SciPy");
}

static void test_validation_is_carved_from_training(void) {
  const CasZipEntry entries[] = {{"x_train.npy", digits("10,", "0123456789")},
                                 {"y_train.npy", digits("10,", "0101010101")},
                                 {"x_test.npy", digits("2,", "12")},
                                 {"y_test.npy", digits("2,", "01")}};
  g_autofree char *path = cas_test_write_zip("a.npz", entries, 4);
  for (int halved = 0; halved < 2; halved++) {
    g_autoptr(CasProblem) problem =
        cas_test_problem(path, &(CasTaskOptions){.split = {halved, halved, halved}});
    g_autoptr(CasSplit) split = cas_split_new(problem, 3);
    g_assert_cmpint(split->rows[CAS_VALIDATION]->len, ==, halved ? 5 : 2);
    g_assert_cmpmem(split->rows[CAS_TEST]->data, split->rows[CAS_TEST]->len * sizeof(int),
                    ((int[]){10, 11}), 2 * sizeof(int));
  }
}

static void add_sample(const char *name, const char *values) {
  g_autofree char *shape = g_strdup_printf("%zu,", strlen(values));
  g_free(cas_test_write_bytes(name, digits(shape, values)));
}

static void test_folders(void) {
  add_sample("cars/train/00002_c1_0.npy", "34");
  add_sample("cars/train/00001_c9_1.npy", "12");
  add_sample("cars/train/._00001_c9_1.npy", "1");
  add_sample("cars/Val/00002_c1_2.npy", "56");
  add_sample("cars/test/00001_c1_3.npy", "78");
  assert_reads(cas_test_path("cars/"), "x1:1|3|5|7; x2:2|4|6|8; class:00001|00002|00002|00001; ");
  add_sample("pets/dog/a.npy", "1");
  add_sample("pets/cat/b.npy", "2");
  assert_reads(cas_test_path("pets"), "x1:2|1; class:cat|dog; ");
  add_sample("pets/dog/c.npy", "345");
  assert_reads(cas_test_path("pets"), "pets: dog/c.npy: The sample has 3 values");

  g_autofree char *path = cas_test_path("cars");
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  g_assert_null(cas_table_load(
      path, &(CasReadOptions){.progress = cas_test_cancel, .progress_data = cancellable},
      cancellable, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  /* Unscaled rows are the table's own, and outlive it. */
  CasProblem *problem = cas_test_problem(path, NULL);
  g_autoptr(CasSplit) split = cas_split_new(problem, 1);
  g_autoptr(CasEncoding) encoding = NULL;
  g_autoptr(CasDataset) data = cas_encode(problem, split, CAS_SCALING_NONE, &encoding, NULL);
  g_assert_true(data->parts[CAS_TRAIN].inputs == g_bytes_get_data(problem->table->matrix, NULL));
  cas_problem_unref(problem);
  g_assert_cmpfloat(data->parts[CAS_VALIDATION].inputs[1], ==, 6);
  g_assert_cmpfloat(data->parts[CAS_TEST].inputs[0], ==, 7);
}

static gboolean give_up_table(G_GNUC_UNUSED gpointer user, G_GNUC_UNUSED CasEncoding *encoding) {
  return TRUE;
}

/* With the target among the columns, and a split that shuffles the rows and leaves some out.
 */
static void test_encoding_in_place(void) {
  g_autoptr(CasTable) table = cas_table_new("array");
  g_assert_true(cas_table_add_matrix(table, 101, 5, NULL));
  float *cells = cas_table_column(table, 0)->cells;
  for (int i = 0; i < 101 * 5; i++)
    cells[i] = sinf((float)i);
  cas_table_settle_outputs(table, 1);
  g_assert_true(cas_table_check_matrix(table, NULL));
  g_autoptr(CasProblem) problem = cas_problem_new(table, &(CasTaskOptions){0}, NULL);
  g_autoptr(CasSplit) split = cas_split_new(problem, 3);
  g_array_set_size(split->rows[CAS_TRAIN], 40);
  g_autoptr(CasEncoding) encoding = NULL;
  g_autoptr(CasEncoding) again = NULL;
  g_autoptr(CasDataset) copied = cas_encode(problem, split, CAS_SCALING_STANDARD, &encoding, NULL);
  g_autoptr(CasDataset) in_place = cas_encode_and_release(problem, split, CAS_SCALING_STANDARD,
                                                          give_up_table, NULL, &again, NULL);
  g_assert_cmpint(copied->n_inputs, ==, 4);
  g_assert_true(in_place->parts->inputs == cells);
  for (int part = 0; part < CAS_N_PARTS; part++) {
    gsize size = sizeof(float) * copied->parts[part].n_rows;
    g_assert_cmpmem(in_place->parts[part].inputs, 4 * size, copied->parts[part].inputs, 4 * size);
    g_assert_cmpmem(in_place->parts[part].targets, size, copied->parts[part].targets, size);
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/arrays/random-arrays-round-trip", test_random_arrays_round_trip);
  g_test_add_func("/arrays/bad-arrays", test_bad_arrays);
  g_test_add_func("/arrays/archives", test_archives);
  g_test_add_func("/arrays/validation-is-carved-from-training",
                  test_validation_is_carved_from_training);
  g_test_add_func("/arrays/folders", test_folders);
  g_test_add_func("/arrays/encoding-in-place", test_encoding_in_place);
  return g_test_run();
}
