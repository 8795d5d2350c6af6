/* Tables of file names, arrays of pictures, and predicting from each source. */
#include "core/zip.h"
#include "tests/pictures/made-pictures.h"
#include "tests/support/command.h"

static void test_file_names(void) {
  put_patches("set/a.png", 1, 65);
  put_patches("set/A.png", 2, 190);
  put_patches("set/in/e\u0301.png", 3, 128);
  put("set/t.csv", bytes_of("feature_1,photo,pixel_1_1\n1,a.png,5\n2,A.png,6\n3,gone.png,7\n4,,8\n"
                            "5,in\\é.png,9\n"));
  g_autoptr(CasTable) table = load("set/t.csv", (CasReadOptions){0});
  assert_rows(table, "1,a.png,5 2,A.png,6 5,in\\é.png,9");
  assert_remark(table->remarks, "“gone.png” is skipped: there is no such file");
  assert_remark(table->remarks, "row 4");
  g_assert_cmpfloat(cas_column_value(cas_table_column(table, 0), 1), >, 130);

  /* Columns count as in the file. */
  g_autoptr(CasProblem) problem = problem_of(table, (CasTaskOptions){.target = "1"});
  g_assert_cmpstr(cas_table_column(table, problem->target)->name, ==, "feature_1");
  g_assert_cmpint(problem->roles[0], ==, CAS_ROLE_INPUT);
  g_autoptr(CasProblem) without =
      problem_of(table, (CasTaskOptions){.ignored = (const char *[]){"photo", NULL}});
  g_autoptr(CasSplit) split = cas_split_new(without, 1);
  g_autoptr(CasEncoding) encoding = NULL;
  g_autoptr(CasDataset) data = cas_encode(without, split, CAS_SCALING_PLAIN, &encoding, NULL);
  g_assert_cmpint(data->n_inputs, ==, 1);
  g_assert_null(encoding->pictures);
  g_autoptr(CasTable) as_text = load(
      "set/t.csv", (CasReadOptions){.typed[CAS_COLUMN_TEXT] = (const char *[]){"photo", NULL}});
  g_assert_null(as_text->pictures);
}

static void test_list_without_header(void) {
  put_classes("set", 0, 1);
  put("set/t.csv", bytes_of("dark/0.png,cat\nlight/0.png,dog\n"));
  g_autoptr(CasTable) table = load("set/t.csv", (CasReadOptions){0});
  assert_rows(table, "dark/0.png,cat light/0.png,dog");
}

static void test_where_files_are(void) {
  put_patches("set/train_images/1.png", 1, 65);
  put_patches("set/test_images/1.png", 2, 190);
  static const char *const tables[] = {"set/train.csv", "set/test.csv", "set/all.csv", "far.csv"};
  for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
    put(tables[i], bytes_of("image,size,label\n1.png,3,cat\n"));
  g_autofree char *test = cas_test_path("set/test.csv");
  g_autoptr(CasTable) table = load("set/train.csv", (CasReadOptions){.part_files[CAS_TEST] = test});
  g_assert_true(g_str_has_suffix(cas_table_picture_path(table, 0), "train_images/1.png"));
  g_assert_true(g_str_has_suffix(cas_table_picture_path(table, 1), "test_images/1.png"));
  assert_refused("set/all.csv", (CasReadOptions){0}, "Several folders have a “1.png”");
  g_autoptr(CasTable) far = load("far.csv", (CasReadOptions){0});
  g_assert_null(far->pictures);
  assert_remark(far->remarks, "Pictures such as “1.png” are neither in");
  assert_refused("far.csv", (CasReadOptions){.image = {8, 8, 0}}, "are neither in");
}

static GBytes *array_of(const char *shape, const float *values, gsize count) {
  g_autofree char *header =
      g_strdup_printf("{'descr': '=f4', 'fortran_order': False, 'shape': (%s), }\n", shape);
  GString *file = g_string_new_len("\x93NUMPY\1\0", 8);
  const char length[] = {(char)strlen(header), 0};
  g_string_append_len(file, length, sizeof length);
  g_string_append(file, header);
  return g_string_free_to_bytes(
      g_string_append_len(file, (const char *)values, (gssize)(count * sizeof(float))));
}

#define N_ARRAYED 30

static int arrayed_value(int row, int pixel, int channel) {
  return (row % 2 ? 120 : 0) + (int)(((row + 1) * 7919U * (pixel * 3 + channel + 5)) % 131);
}

/* Pictures 10 wide and 8 high, of which the odd ones are light. A fourth channel is opaque. */
static void put_array(const char *name, const char *shape, int channels, gboolean channels_first,
                      float white) {
  float x[N_ARRAYED * 80 * 4];
  float y[N_ARRAYED];
  for (int i = 0; i < N_ARRAYED * 80 * channels; i++) {
    int row = i / (80 * channels);
    int channel = channels_first ? i / 80 % channels : i % channels;
    int value = arrayed_value(row, (channels_first ? i : i / channels) % 80, channel);
    x[i] = (float)(channel == 3 ? 255 : value) * white / 255;
    y[row] = (float)(row % 2);
  }
  g_autoptr(GBytes) inputs = array_of(shape, x, (gsize)N_ARRAYED * 80 * channels);
  g_autoptr(GBytes) targets = array_of("30,", y, N_ARRAYED);
  put(name, g_bytes_unref_to_array(
                cas_zip_pack((CasZipEntry[]){{"x.npy", inputs}, {"y.npy", targets}}, 2, NULL)));
}

static void test_arrays(void) {
  static const struct {
    const char *shape;
    int channels;
    gboolean channels_first;
    float white;
  } arrays[] = {{"30, 8, 10", 1, FALSE, 255},   {"30, 8, 10, 1", 1, FALSE, 1},
                {"30, 1, 8, 10", 1, TRUE, 255}, {"30, 8, 10, 3", 3, FALSE, 255},
                {"30, 3, 8, 10", 3, TRUE, 1},   {"30, 8, 10, 4", 4, FALSE, 255}};
  for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++) {
    put_array("a.npz", arrays[i].shape, arrays[i].channels, arrays[i].channels_first,
              arrays[i].white);
    g_autoptr(CasTable) table = load("a.npz", (CasReadOptions){0});
    g_autoptr(CasPicture) picture = cas_table_picture(table, 5, NULL);
    for (int v = 0; v < 240; v++)
      g_assert_cmpint(picture->pixels[v], ==,
                      arrayed_value(5, v / 3, arrays[i].channels > 1 ? v % 3 : 0));
    g_autoptr(CasProblem) problem = problem_of(table, (CasTaskOptions){0});
    g_autoptr(CasSplit) split = cas_split_new(problem, 1);
    g_autoptr(CasEncoding) encoding = NULL;
    g_autoptr(CasDataset) data = cas_encode(problem, split, CAS_SCALING_STANDARD, &encoding, NULL);
    g_assert_cmpmem(&data->image, sizeof data->image,
                    (&(CasImageShape){10, 8, MIN(arrays[i].channels, 3)}), sizeof data->image);
  }
  g_autoptr(CasTable) resized = load("a.npz", (CasReadOptions){.image = {5, 4, 1}});
  g_assert_cmpint(resized->columns->len, ==, 21);
  g_autoptr(CasPicture) original = cas_table_thumbnail(resized, 0, 64, NULL);
  g_assert_cmpint(original->width, ==, 10);
  put_array("series.npz", "30, 40, 2", 1, FALSE, 255);
  g_autoptr(CasTable) series = load("series.npz", (CasReadOptions){0});
  g_assert_null(series->pictures);
}

static void test_shape_changes_no_input(void) {
  CasDataset *data[2];
  for (int i = 0; i < 2; i++) {
    put_array("a.npz", i ? "30, 80" : "30, 8, 10", 1, FALSE, 255);
    g_autoptr(CasTable) table = load("a.npz", (CasReadOptions){0});
    g_autoptr(CasProblem) problem = problem_of(table, (CasTaskOptions){0});
    g_autoptr(CasSplit) split = cas_split_new(problem, 1);
    g_autoptr(CasEncoding) encoding = NULL;
    data[i] = cas_encode(problem, split, CAS_SCALING_STANDARD, &encoding, NULL);
  }
  gsize size = sizeof(float) * 80 * data[0]->parts[CAS_TRAIN].n_rows;
  g_assert_cmpmem(data[0]->parts[CAS_TRAIN].inputs, size, data[1]->parts[CAS_TRAIN].inputs, size);
  cas_dataset_free(data[0]);
  cas_dataset_free(data[1]);
}

static void assert_command(const char *arguments, int status, const char *out, const char *err) {
  g_auto(CasCommandResult) result = cas_command_run(arguments);
  cas_assert_contains(result.err, err);
  cas_assert_contains(result.out, out);
  g_assert_cmpint(result.status, ==, status);
}

#define TRAIN " --algorithm linear --device cpu --threads 1 -o run.cascade"

static void test_predicting_folders(void) {
  put_classes("set", 0, 15);
  put_classes("new", 20, 2);
  put_patches("loose/x, y.png", 99, 190);
  put("loose/red.jpg", encode(quarters(50, 20), "jpeg"));
  put("loose/bad.png", bytes_of("no"));
  put_patches("albums/summer/1.png", 98, 65);
  put("list.csv", bytes_of("new/light/20.png\nnew/dark/21.png\n"));
  put("plain.csv", bytes_of("a,b\n1,2\n"));
  assert_command("inspect set", 0, "   1  file    picture   input          0\n   2  class", "");
  assert_command("train set --image-size 8x8" TRAIN, 0, "", "");
  assert_command(
      "predict run.cascade new", 0,
      "file,prediction,probability:dark,probability:light,actual,flags\ndark/20.png,dark,",
      "in 4 rows: 0.00% error");
  assert_command("predict run.cascade loose", 0, "\"x, y.png\",light,", "“bad.png” is skipped");
  assert_command("predict run.cascade loose --with-data", 0, "probability:light,flags\n", "");
  assert_command("predict run.cascade albums", 0, "summer/1.png,dark,", "nothing is scored");
  assert_command("predict run.cascade new/dark/20.png", 0, "flags\n20.png,dark,", "");
  assert_command("predict run.cascade --value file=new/light/20.png", 0, "20.png,light,", "");
  assert_command("predict run.cascade list.csv", 0, "flags\nnew/light/20.png,light,", "");
  assert_command("predict run.cascade loose/bad.png", 1, "", "bad.png: The picture cannot be read");
  assert_command("predict run.cascade plain.csv", 1, "", "The model needs pictures");
  put_classes("ages/20", 0, 2);
  put_classes("ages/30", 2, 2);
  assert_command("train ages --number class --task regression --image-size 4x4" TRAIN, 0, "", "");
  assert_command("predict run.cascade ages", 0, "file,prediction,actual,", "in 8 rows: RMSE");
  assert_command("train sample:iris" TRAIN, 0, "", "");
  assert_command("predict run.cascade new", 1, "", "not trained on pictures");
}

/* The target is the picture's brightness, plus a column of the table. */
static void test_regression_with_other_inputs(void) {
  g_autoptr(GString) text = g_string_new("shift,photo,value\n");
  for (int i = 0; i < 60; i++) {
    g_autofree char *name = g_strdup_printf("set/%d.pgm", i);
    g_autofree char *pixels = g_strdup_printf("P2 1 1 255 %d\n", 100 + i * 7 % 61);
    put(name, bytes_of(pixels));
    g_string_append_printf(text, "%d,%d.pgm,%d\n", i * 5 % 11, i,
                           100 + i * 7 % 61 + 3 * (i * 5 % 11));
  }
  put("set/t.csv", bytes_of(text->str));
  g_autoptr(JsonNode) trained = cas_command_json("train set/t.csv --json --image-size 2x2" TRAIN);
  cas_assert_json(trained, "$.task", "\"regression\"");
  g_assert_cmpfloat(cas_json_number_at(trained, "$.test.rmse"), <, 3);
  put("new.csv", bytes_of("note,photo,shift\na,set/gone.pgm,1\nb,set/0.pgm,0\nc,set/1.pgm,10\n"));
  assert_command("predict run.cascade new.csv", 0, "\nset/1.pgm,13", "“set/gone.pgm” is skipped");
  assert_command("predict run.cascade new.csv --with-data", 0, ",c,10\n", "");
  assert_command("predict run.cascade set/1.pgm", 1, "", "needs the column “shift”");
}

static void test_predicting_arrays(void) {
  put_array("first.npz", "30, 3, 8, 10", 3, TRUE, 1);
  put_array("last.npz", "30, 8, 10, 3", 3, FALSE, 255);
  put_array("flat.npz", "30, 240", 3, TRUE, 1);
  assert_command("train first.npz" TRAIN, 0, "", "");
  g_auto(CasCommandResult) first = cas_command_run("predict run.cascade first.npz");
  assert_command("predict run.cascade flat.npz", 0, first.out, "0.00% error");
  g_autofree char *start = g_strndup(first.out, strcspn(first.out, "\n") + 8);
  assert_command("predict run.cascade last.npz", 0, start, "0.00% error");
  put_patches("new/0/a.png", 1, 65);
  put_patches("new/1/a.png", 2, 190);
  assert_command("predict run.cascade new", 0, "1/a.png,1,", "in 2 rows: 0.00% error");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/sources/file-names", test_file_names);
  g_test_add_func("/sources/list-without-header", test_list_without_header);
  g_test_add_func("/sources/where-files-are", test_where_files_are);
  g_test_add_func("/sources/arrays", test_arrays);
  g_test_add_func("/sources/shape-changes-no-input", test_shape_changes_no_input);
  g_test_add_func("/sources/predicting-folders", test_predicting_folders);
  g_test_add_func("/sources/regression-with-other-inputs", test_regression_with_other_inputs);
  g_test_add_func("/sources/predicting-arrays", test_predicting_arrays);
  return g_test_run();
}
