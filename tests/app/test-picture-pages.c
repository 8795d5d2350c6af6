/* Pictures in the window, from a folder to a prediction and its reason. */
#include "app/explain/answer-panel.h"
#include "app/widgets/download-button.h"
#include "app/widgets/thumbnails.h"
#include "explain/errors.h"
#include "explain/picture-map.h"
#include "run/run-file.h"
#include "tests/support/driver.h"
#include "tests/support/planted.h"
#include "tests/support/tiny-resnet.h"

#include <unistd.h>

#define BODY "made-up weights"

typedef enum { NOT_FOUND, STALLS, SERVES } Behaviour;

static int behaviour, n_requests;

/* Stands in for the hub. */
static gboolean serve(G_GNUC_UNUSED GSocketService *service, GIOStream *connection) {
  static const char *const replies[] = {
      [NOT_FOUND] = "HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n",
      [STALLS] = "HTTP/1.1 200 OK\r\n\r\nthe first bytes",
      [SERVES] = ("HTTP/1.1 200 OK\r\nContent-Length: 15\r\n\r\n" BODY)};
  const char *reply = replies[g_atomic_int_get(&behaviour)];
  GInputStream *input = g_io_stream_get_input_stream(connection);
  char request[4096];
  g_input_stream_read(input, request, sizeof request, NULL, NULL);
  g_output_stream_write_all(g_io_stream_get_output_stream(connection), reply, strlen(reply), NULL,
                            NULL, NULL);
  g_atomic_int_inc(&n_requests);
  while (g_input_stream_read(input, request, sizeof request, NULL, NULL) > 0)
    ;
  return TRUE;
}

static GtkWidget *show_page(CasWindow *window, const char *name, const char *type) {
  gtk_widget_activate_action(GTK_WIDGET(window), "win.view", "s", name);
  cas_driver_await_paint(window);
  return cas_driver_find(window, type);
}

/* Goes there as Tab does, and presses the key. */
static void press_in(gpointer root, const char *name, const char *key) {
  GtkRoot *window = gtk_widget_get_root(root);
  cas_await(cas_driver_is_shown(root, name));
  cas_driver_await_paint(window);
  gtk_root_set_focus(window, NULL);
  g_assert_true(gtk_widget_child_focus(cas_driver_find(root, name), GTK_DIR_TAB_FORWARD));
  g_assert_true(cas_driver_press(window, key));
}

static int count_thumbnails(gpointer root) {
  g_autoptr(GPtrArray) widgets = cas_driver_on_screen(root);
  int count = 0;
  for (guint i = 0; i < widgets->len; i++)
    if (CAS_IS_THUMBNAILS(widgets->pdata[i]))
      count += cas_thumbnails_count_loaded(widgets->pdata[i]);
  return count;
}

static gboolean says(gpointer root, const char *text) {
  g_autoptr(GPtrArray) widgets = cas_driver_on_screen(root);
  for (guint i = 0; i < widgets->len; i++)
    if (GTK_IS_LABEL(widgets->pdata[i]) && strstr(gtk_label_get_text(widgets->pdata[i]), text))
      return TRUE;
  return FALSE;
}

static void drop(GtkWidget *widget, const char *name) {
  g_autofree char *path = cas_test_path(name);
  g_auto(GValue) value = G_VALUE_INIT;
  g_value_take_object(g_value_init(&value, G_TYPE_FILE), g_file_new_for_path(path));
  gboolean taken = FALSE;
  g_signal_emit_by_name(cas_driver_controller(widget, GTK_TYPE_DROP_TARGET), "drop", &value, 0.0,
                        0.0, &taken);
  g_assert_true(taken);
}

static CasWindow *open_dropped(const char *name) {
  CasWindow *window = cas_driver_new_window();
  drop(GTK_WIDGET(window), name);
  cas_driver_await_problem(window);
  return window;
}

static const CasPictureFormat *await_format(CasWindow *window) {
  return cas_driver_await_problem(window)->table->pictures;
}

static void check_size(CasWindow *window) {
  int width = 0;
  int height = 0;
  GtkWidget *content = gtk_window_get_child(GTK_WINDOW(window));
  gtk_widget_measure(content, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
  g_assert_cmpint(width, <=, 1014);
  gtk_widget_measure(content, GTK_ORIENTATION_VERTICAL, 1014, &height, NULL, NULL, NULL);
  g_assert_cmpint(height, <=, 630);
}

static void test_gallery(void) {
  g_free(plant_folder("gallery", 15));
  g_free(cas_test_write("gallery/plain/cut.pgm", "P5 24 24 255\nabc"));
  CasWindow *window = open_dropped("gallery");
  GtkWidget *page = show_page(window, "data", "CasDataPage");
  cas_await(count_thumbnails(page) >= 10);
  g_assert_true(says(page, "15 pictures"));
  cas_assert_contains(cas_driver_text(page, "remark_text"), "cut.pgm");
  check_size(window);
  press_in(page, "class_list", "Return");
  cas_await(says(page, "00.pgm") && count_thumbnails(page) >= 5);
  g_assert_cmpstr(cas_driver_text(page, "class_title"), ==, "marked · 15 pictures");
  g_assert_true(cas_driver_press(window, "Escape"));
  g_assert_true(cas_driver_is_shown(page, "class_list"));
  GListModel *columns = G_LIST_MODEL(gtk_list_view_get_model(cas_driver_find(page, "column_list")));
  g_assert_cmpuint(g_list_model_get_n_items(columns), ==, 2);

  g_free(plant_table(40));
  drop(GTK_WIDGET(window), "lit.csv");
  cas_await(says(window, "from pictures") && says(window, "40 pictures"));
  show_page(window, "data", "CasDataPage");
  cas_await(says(cas_driver_find(page, "class_list"), "0.5 to ") && count_thumbnails(page) >= 10);
  gtk_window_destroy(GTK_WINDOW(window));
}

static void type_size(GtkWidget *form, const char *text) {
  cas_driver_type(form, "picture_size", text);
  g_signal_emit_by_name(cas_driver_find(form, "picture_size"), "apply");
}

static void test_choices(void) {
  g_free(plant_folder("choices", 4));
  CasWindow *window = open_dropped("choices");
  GtkWidget *form = cas_driver_find(window, "CasPictureForm");
  g_assert_true(says(form, "Pixels are recommended"));
  type_size(form, "12 x 8");
  g_assert_cmpint(await_format(window)->n_values, ==, 96);
  type_size(form, "large");
  g_assert_true(says(form, "such as 32x32"));

  g_autofree char *weights = write_tiny_resnet(g_get_home_dir(), 1);
  cas_driver_choose(form, "learn_from", "Features from");
  cas_driver_answer_file_dialog(weights);
  g_assert_cmpint(await_format(window)->n_values, ==, TINY_RESNET_FEATURES);
  g_assert_false(cas_driver_is_shown(form, "picture_size"));
  press_in(form, "advice_button", "space");
  cas_await(cas_driver_is_shown(form, "picture_size"));
  g_assert_null(await_format(window)->features);
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_failed_downloads(void) {
  g_free(plant_folder("choices", 4));
  CasWindow *window = open_dropped("choices");
  GtkWidget *form = cas_driver_find(window, "CasPictureForm");
  g_autofree char *size = g_format_size(cas_pretrained_at(0)->size);
  cas_driver_choose(form, "learn_from", "ResNet-18");
  cas_await(says(form, "Download ResNet-18"));
  g_assert_true(says(form, size) && says(form, cas_pretrained_at(0)->licence));
  g_assert_false(g_action_group_get_action_enabled(G_ACTION_GROUP(window), "train"));
  g_assert_cmpint(g_atomic_int_get(&n_requests), ==, 0);
  check_size(window);

  g_atomic_int_set(&behaviour, NOT_FOUND);
  press_in(form, "download_button", "space");
  cas_await(says(form, "404"));
  g_atomic_int_set(&behaviour, STALLS);
  cas_driver_click(form, "download_button");
  cas_await(g_atomic_int_get(&n_requests) == 2);
  g_assert_true(cas_driver_is_shown(form, "download_progress"));
  g_assert_true(cas_driver_press(window, "space"));
  cas_await(cas_driver_is_shown(form, "download_button"));
  g_assert_false(cas_driver_is_shown(form, "download_failure"));
  g_autoptr(GDir) folder = g_dir_open(g_getenv("CASCADE_LAB_WEIGHTS"), 0, NULL);
  g_assert_true(!folder || !g_dir_read_name(folder));

  cas_driver_choose(form, "learn_from", "Pixels");
  g_assert_null(await_format(window)->features);
  g_assert_false(cas_driver_is_shown(form, "download_button"));
  gtk_window_destroy(GTK_WINDOW(window));
}

/* The real weights' checksum is pinned, so a download that succeeds is of others. */
static void test_download(void) {
  static CasPretrained made_up = {"made-up", "Made Up", "nobody/made-up", "MIT", .size = 15};
  g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, BODY, -1);
  made_up.checksum = g_intern_string(checksum);
  CasDownloadButton *button = g_object_new(cas_download_button_get_type(), NULL);
  GtkWindow *window = g_object_new(GTK_TYPE_WINDOW, "child", button, NULL);
  g_signal_connect_swapped(button, "fetched", G_CALLBACK(gtk_widget_hide), window);
  cas_download_button_offer(button, &made_up);
  gtk_window_present(window);
  g_atomic_int_set(&behaviour, SERVES);
  cas_driver_click(window, "download_button");
  cas_await(!gtk_widget_get_visible(GTK_WIDGET(window)));
  g_assert_true(cas_pretrained_is_there(&made_up));
  gtk_window_destroy(window);
}

/* A file of the right size counts as the weights until it is read. */
static void test_photographs(void) {
  for (int i = 0; i < 8; i++) {
    g_autofree char *pixels = g_strnfill((gsize)300 * 2, (char)(40 + 10 * i));
    g_autofree char *name = g_strdup_printf("photographs/%d/%d.pgm", i % 2, i);
    g_autofree char *text = g_strconcat("P5 300 2 255\n", pixels, NULL);
    plant_picture(name, -1, 0, 0);
    g_free(cas_test_write(name, text));
  }
  CasWindow *window = open_dropped("photographs");
  g_assert_null(await_format(window)->features);
  g_assert_true(says(window, "Features are recommended") && says(window, "Download ResNet-18"));

  g_autofree char *path = cas_pretrained_path(cas_pretrained_at(0));
  g_assert_cmpint(g_mkdir_with_parents(g_getenv("CASCADE_LAB_WEIGHTS"), 0700), ==, 0);
  g_assert_true(g_file_set_contents(path, "", 0, NULL));
  g_assert_cmpint(truncate(path, (off_t)cas_pretrained_at(0)->size), ==, 0);
  drop(GTK_WIDGET(window), "photographs");
  GtkWidget *form = cas_driver_find(window, "CasPictureForm");
  cas_await(!cas_driver_is_shown(form, "picture_size"));
  cas_driver_choose(form, "learn_from", "Pixels");
  g_assert_null(await_format(window)->features);
  g_assert_cmpint(g_remove(path), ==, 0);
  gtk_window_destroy(GTK_WINDOW(window));
}

static gconstpointer answer_of(GtkWidget *page, const char *panel) {
  const CasScene *scene = cas_answer_panel_get_scene(cas_driver_find(page, panel));
  return scene ? scene->subject : NULL;
}

static void predict(CasWindow *window) {
  GtkWidget *page = show_page(window, "predict", "CasPredictPage");
  press_in(page, "choose_folder_button", "space");
  g_autofree char *folder = cas_test_path("new");
  cas_driver_answer_file_dialog(folder);
  GtkWidget *grid = cas_driver_find(page, "predicted_pictures");
  cas_await(count_thumbnails(grid) == 5);
  g_assert_true(says(grid, "marked") && says(grid, "%") && says(grid, "actual plain"));
  check_size(window);
  g_autofree char *csv = cas_test_path("new.csv");
  cas_driver_click(page, "save_csv_button");
  cas_driver_answer_file_dialog(csv);
  g_autofree char *text = NULL;
  cas_await(g_file_get_contents(csv, &text, NULL, NULL));
  cas_assert_contains(text, "plain/wrong.pgm");

  drop(page, "new/plain/00.pgm");
  cas_driver_click(page, "stop_predicting_button");
  g_assert_true(says(page, "Stopped"));
  drop(page, "new/plain/00.pgm");
  cas_await(count_thumbnails(grid) == 1);
  g_assert_true(says(grid, "plain") && !says(grid, "marked"));
}

static void explain(CasWindow *window) {
  GtkWidget *page = show_page(window, "explain", "CasExplainPage");
  cas_await(says(page, "marked/") && answer_of(page, "waterfall_panel"));
  g_assert_false(says(page, "Inputs") || says(page, "What If"));
  check_size(window);
  drop(page, "new");
  gtk_stack_set_visible_child_name(cas_driver_find(page, "sections"), "errors");
  cas_await(says(page, "On 5 pictures of new, 20"));
  g_assert_cmpint(((const CasErrors *)answer_of(page, "errors_panel"))->n_pictures, ==, 1);
  check_size(window);
  press_in(page, "worst_rows", "Return");
  cas_await(says(page, "plain/wrong.pgm: “marked” is"));
  cas_assert_contains(cas_driver_text(page, "why_reasons"), "Raised most by its top right");
  cas_driver_export(page, "waterfall_panel", "map.png", "\x89PNG");
  cas_driver_type(page, "row_number", "PLAIN/01");
  cas_await(says(page, "plain/01.pgm: “plain” is"));
}

static void test_using(void) {
  g_free(plant_folder("squares", 20));
  g_free(plant_folder("new", 2));
  plant_picture("new/plain/wrong.pgm", PATCH_LEFT, PATCH_TOP, 180);
  CasWindow *window = open_dropped("squares");
  cas_driver_choose(window, "algorithm", "Linear");
  g_assert_true(cas_driver_press(window, "<Control>Return"));
  cas_driver_await_result(window);
  predict(window);
  explain(window);
  cas_driver_close(window, "");
}

/* A run that names ResNet-18, whose pictures have gone too. */
static void test_things_missing(void) {
  g_autofree char *folder = plant_folder("leaving", 14);
  g_autofree char *weights = write_tiny_resnet(g_get_home_dir(), 1);
  g_autoptr(CasTable) table =
      cas_table_load(folder, &(CasReadOptions){.features = weights}, NULL, NULL);
  g_autoptr(CasProblem) problem = cas_problem_new(table, &(CasTaskOptions){0}, NULL);
  g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){.algorithm = "linear"});
  g_autofree char *own = cas_test_path("own.cascade");
  g_assert_true(cas_run_save_as(run, FALSE, own, NULL));
  g_free(table->pictures->features);
  table->pictures->features = g_strdup("resnet18");
  g_autofree char *named = cas_test_path("named.cascade");
  g_assert_true(cas_run_save_as(run, FALSE, named, NULL));
  g_autofree char *moved = cas_test_path("left");
  g_assert_cmpint(g_rename(folder, moved), ==, 0);

  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, own);
  cas_driver_await_result(window);
  GtkWidget *page = show_page(window, "explain", "CasExplainPage");
  cas_await(says(page, "pictures have moved"));
  drop(page, "left");
  cas_await(answer_of(page, "waterfall_panel") && !says(page, "moved"));

  cas_driver_open(window, named);
  cas_await(cas_driver_is_shown(window, "CasTrainPage"));
  show_page(window, "explain", "CasExplainPage");
  cas_await(says(page, "Download ResNet-18"));
  check_size(window);
  page = show_page(window, "predict", "CasPredictPage");
  g_assert_true(says(page, "Download ResNet-18") && !cas_driver_is_shown(page, "choose_button"));
  gtk_window_destroy(GTK_WINDOW(window));
}

int main(int argc, char **argv) {
  g_autoptr(GSocketService) hub = g_threaded_socket_service_new(2);
  g_autoptr(GSocketAddress) loopback = g_inet_socket_address_new_from_string("127.0.0.1", 0);
  g_autoptr(GSocketAddress) bound = NULL;
  g_assert_true(g_socket_listener_add_address(G_SOCKET_LISTENER(hub), loopback,
                                              G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL,
                                              &bound, NULL));
  g_signal_connect(hub, "run", G_CALLBACK(serve), NULL);
  g_autofree char *endpoint = g_strdup_printf(
      "http://127.0.0.1:%d", g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound)));
  g_autofree char *weights = cas_test_path("weights");
  g_setenv("HF_ENDPOINT", endpoint, TRUE);
  g_setenv("no_proxy", "127.0.0.1", TRUE);
  g_setenv("CASCADE_LAB_WEIGHTS", weights, TRUE);
  cas_driver_init(&argc, &argv);
  g_test_add_func("/pictures/gallery", test_gallery);
  g_test_add_func("/pictures/choices", test_choices);
  g_test_add_func("/pictures/failed-downloads", test_failed_downloads);
  g_test_add_func("/pictures/download", test_download);
  g_test_add_func("/pictures/photographs", test_photographs);
  g_test_add_func("/pictures/using", test_using);
  g_test_add_func("/pictures/things-missing", test_things_missing);
  return g_test_run();
}
