/* Seeded random use of the real window, in which any warning is fatal, and its use of memory.
 * --sequences=N and --first=SEED choose the sequences, and --runs=N how long memory is watched. */
#include "app/widgets/figure-view.h"
#include "tests/support/driver.h"
#include "tests/support/planted.h"

#include <malloc.h>

#define MOVES_A_SEQUENCE 40
#define RUNS_A_STRETCH 25
/* A run of this size that stayed in memory would take ten times as much. */
#define MAX_BYTES_A_RUN 4000

static int n_sequences = 4;
static int first_seed = 1;
static int n_runs = 100;

typedef struct {
  CasWindow *window; /* NULL once it has gone */
  GRand *random;
} Monkey;

#define PICK(monkey, list) ((list)[g_rand_int_range((monkey)->random, 0, G_N_ELEMENTS(list))])

static void act(const Monkey *monkey, const char *action) {
  g_action_group_activate_action(G_ACTION_GROUP(monkey->window), action, NULL);
}

static char *pictures, *picture_table, *series;

static void make_data(void) {
  pictures = plant_folder("squares", 14);
  picture_table = plant_table(30);
  g_autoptr(GString) text = g_string_new("month,sales\n");
  for (int month = 0; month < 60; month++)
    g_string_append_printf(text, "%d-%02d-01,%d\n", 2000 + month / 12, 1 + month % 12,
                           100 + month + month % 12 * 5 + month * month % 7);
  series = cas_test_write("sales.csv", text->str);
}

static void open_something(const Monkey *monkey) {
  const char *const sources[] = {pictures,
                                 picture_table,
                                 series,
                                 "sample:reber",
                                 "sample:iris",
                                 "sample:two-spirals",
                                 "sample:parity-4",
                                 "sample:surface",
                                 CAS_SOURCE_DIR "/data/samples/wine.csv",
                                 CAS_SOURCE_DIR "/tests/files/v1-epnet-iris.cascade",
                                 CAS_SOURCE_DIR "/tests/files/v1-encoder-wine.cascade",
                                 CAS_SOURCE_DIR "/tests/files/v1-study",
                                 CAS_SOURCE_DIR "/meson.build",
                                 "absent.csv"};
  cas_driver_open(monkey->window, PICK(monkey, sources));
}

static void train(const Monkey *monkey) {
  static const char *const actions[] = {"train", "train", "train", "step"};
  AdwComboRow *algorithm = cas_driver_find(monkey->window, "algorithm");
  int n_algorithms = (int)g_list_model_get_n_items(adw_combo_row_get_model(algorithm));
  adw_combo_row_set_selected(algorithm, g_rand_int_range(monkey->random, 0, n_algorithms));
  act(monkey, PICK(monkey, actions));
}

static void steer(const Monkey *monkey) {
  static const char *const actions[] = {"pause",     "pause",   "stop", "stop", "step",
                                        "close-run", "compare", "race", "help"};
  act(monkey, PICK(monkey, actions));
}

static void scrub(const Monkey *monkey) {
  static const char *const actions[] = {"play", "go-to-start", "go-to-end", "previous-size",
                                        "next-size"};
  GtkRange *scrubber = cas_driver_find(monkey->window, "scrubber");
  double end = gtk_adjustment_get_upper(gtk_range_get_adjustment(scrubber));
  if (g_rand_boolean(monkey->random))
    gtk_range_set_value(scrubber, end * g_rand_double(monkey->random));
  else
    act(monkey, PICK(monkey, actions));
}

static void switch_page(const Monkey *monkey) {
  g_autoptr(GtkSelectionModel) pages =
      adw_view_stack_get_pages(cas_driver_find(monkey->window, "views"));
  int n_pages = (int)g_list_model_get_n_items(G_LIST_MODEL(pages));
  gtk_selection_model_select_item(pages, g_rand_int_range(monkey->random, 0, n_pages), TRUE);
}

static void switch_run(const Monkey *monkey) {
  GtkListBox *runs = cas_driver_find(monkey->window, "run_list");
  GtkListBoxRow *row = gtk_list_box_get_row_at_index(runs, g_rand_int_range(monkey->random, 0, 3));
  if (row)
    gtk_list_box_select_row(runs, row);
}

/* One that is on screen and can be used, or NULL. */
static GtkWidget *pick_widget(const Monkey *monkey, GType type) {
  g_autoptr(GPtrArray) widgets = cas_driver_on_screen(cas_driver_find(monkey->window, "CasStage"));
  for (guint i = widgets->len; i-- > 0;)
    if (G_OBJECT_TYPE(widgets->pdata[i]) != type || !gtk_widget_is_sensitive(widgets->pdata[i]) ||
        gtk_widget_get_ancestor(widgets->pdata[i], GTK_TYPE_MENU_BUTTON) ||
        gtk_widget_get_ancestor(widgets->pdata[i], GTK_TYPE_DROP_DOWN))
      g_ptr_array_remove_index(widgets, i);
  return widgets->len > 0 ? widgets->pdata[g_rand_int_range(monkey->random, 0, (int)widgets->len)]
                          : NULL;
}

/* Figures' tabs, the sections of a page, and the brushes are all toggle buttons. */
static void switch_view(const Monkey *monkey) {
  GtkWidget *button = pick_widget(monkey, GTK_TYPE_TOGGLE_BUTTON);
  if (button)
    g_signal_emit_by_name(button, "clicked");
}

static void work_a_figure(const Monkey *monkey) {
  static const char *const keys[] = {"f",  "f",    "plus", "plus",        "Right",
                                     "Up", "Down", "Left", "<Shift>Down", "Escape"};
  GtkWidget *view = pick_widget(monkey, cas_figure_view_get_type());
  if (view && cas_figure_view_get_figure(CAS_FIGURE_VIEW(view)) && gtk_widget_grab_focus(view))
    for (int left = 3; left > 0; left--)
      if (gtk_window_get_focus(GTK_WINDOW(monkey->window)) == view)
        cas_driver_press(monkey->window, PICK(monkey, keys));
}

static void draw(const Monkey *monkey) {
  static const char *const keys[] = {"<Shift>Left", "<Shift>Up", "space",      "space", "Right",
                                     "1",           "2",         "<Control>z", "e",     "Delete"};
  act(monkey, "draw");
  gtk_widget_grab_focus(cas_driver_find(monkey->window, "pad"));
  for (int left = 8; left > 0; left--)
    cas_driver_press(monkey->window, PICK(monkey, keys));
  act(monkey, "train");
}

/* On the Predict or Explain page, if one is in view. */
static void use_open_data(const Monkey *monkey) {
  if (cas_driver_is_shown(monkey->window, "CasPredictPage"))
    gtk_widget_activate_action(cas_driver_find(monkey->window, "CasPredictPage"),
                               "predict.use-open-data", NULL);
  if (cas_driver_is_shown(monkey->window, "CasExplainPage"))
    gtk_widget_activate_action(cas_driver_find(monkey->window, "CasExplainPage"),
                               "explain.use-open-data", NULL);
}

/* Such as a class's pictures, or a row to explain. */
static void open_item(const Monkey *monkey) {
  GtkWidget *list = pick_widget(monkey, GTK_TYPE_LIST_VIEW);
  if (list)
    gtk_widget_activate_action(list, "list.activate-item", "u",
                               g_rand_int_range(monkey->random, 0, 3));
}

/* Pixels, or features whose weights are not there. The monkey never presses Download. */
static void choose_features(const Monkey *monkey) {
  if (cas_driver_is_shown(monkey->window, "learn_from"))
    adw_combo_row_set_selected(cas_driver_find(monkey->window, "learn_from"),
                               g_rand_int_range(monkey->random, 0, 2));
}

/* Such as a run, a class, a series or a sequence. */
static void choose_item(const Monkey *monkey) {
  g_autoptr(GPtrArray) widgets = cas_driver_on_screen(monkey->window);
  for (guint i = widgets->len; i-- > 0;)
    if (!GTK_IS_DROP_DOWN(widgets->pdata[i]) || !gtk_widget_is_sensitive(widgets->pdata[i]))
      g_ptr_array_remove_index(widgets, i);
  if (widgets->len == 0)
    return;
  GtkDropDown *chooser = widgets->pdata[g_rand_int_range(monkey->random, 0, (int)widgets->len)];
  GListModel *items = gtk_drop_down_get_model(chooser);
  int count = items ? (int)g_list_model_get_n_items(items) : 0;
  if (count > 0)
    gtk_drop_down_set_selected(chooser, g_rand_int_range(monkey->random, 0, count));
}

/* Some are too far for the series. */
static void set_horizon(const Monkey *monkey) {
  if (cas_driver_is_shown(monkey->window, "horizon"))
    gtk_spin_button_set_value(cas_driver_find(monkey->window, "horizon"),
                              g_rand_int_range(monkey->random, 1, 50));
}

static void answer_dialogs(gboolean agrees) {
  for (AdwMessageDialog *dialog = cas_driver_dialog(ADW_TYPE_MESSAGE_DIALOG); dialog;
       dialog = cas_driver_dialog(ADW_TYPE_MESSAGE_DIALOG)) {
    G_GNUC_UNUSED g_autoptr(AdwMessageDialog) held = g_object_ref(dialog);
    const char *yes = adw_message_dialog_has_response(dialog, "remedy") ? "remedy" : "confirm";
    adw_message_dialog_response(
        dialog, agrees && adw_message_dialog_has_response(dialog, yes) ? yes : "close");
    gtk_window_destroy(GTK_WINDOW(dialog));
  }
}

/* Often no time at all, so that commands overtake the work that the last ones began. */
static void let_time_pass(const Monkey *monkey) {
  static const int milliseconds[] = {0, 0, 0, 2, 10, 40, 100};
  gint64 until = g_get_monotonic_time() + 1000L * PICK(monkey, milliseconds);
  cas_await(g_get_monotonic_time() >= until);
}

/* Trains something quick, and visits every page with it. */
static void train_on(const Monkey *monkey, const char *source) {
  static const char *const pages[] = {"data", "compare", "predict", "explain"};
  cas_driver_open(monkey->window, source);
  cas_await(g_action_group_get_action_enabled(G_ACTION_GROUP(monkey->window), "train"));
  if (source == pictures || source == series)
    cas_driver_choose(monkey->window, "algorithm", "Linear");
  else
    cas_driver_type(monkey->window, "max-hidden", "1");
  cas_driver_act(monkey->window, "train");
  const CasSetup *setup = cas_driver_await_result(monkey->window)->setup;
  g_assert_true(setup->encoding->pictures || setup->horizon > 0 || setup->encoding->sequences);
  for (gsize i = 0; i < G_N_ELEMENTS(pages); i++) {
    cas_session_set_page(cas_window_get_session(monkey->window), pages[i]);
    use_open_data(monkey);
    cas_driver_await_paint(monkey->window);
  }
}

static void test_sequence(gconstpointer seed) {
  static void (*const moves[])(const Monkey *) = {
      open_something, train,           train,         steer,       steer,
      scrub,          scrub,           switch_page,   switch_page, switch_run,
      switch_view,    work_a_figure,   work_a_figure, draw,        use_open_data,
      open_item,      choose_features, choose_item,   set_horizon};
  g_autoptr(GRand) random = g_rand_new_with_seed(GPOINTER_TO_UINT(seed));
  Monkey monkey = {cas_driver_new_window(), random};
  g_object_add_weak_pointer(G_OBJECT(monkey.window), (gpointer *)&monkey.window);
  /* The first few sequences reach a finished run of each special kind of data. */
  const char *const starts[] = {pictures, series, "sample:reber"};
  if (GPOINTER_TO_UINT(seed) - 1 < G_N_ELEMENTS(starts))
    train_on(&monkey, starts[GPOINTER_TO_UINT(seed) - 1]);
  else
    open_something(&monkey);
  for (int left = g_rand_int_range(random, 1, MOVES_A_SEQUENCE); left > 0; left--) {
    let_time_pass(&monkey);
    answer_dialogs(g_rand_boolean(random));
    PICK(&monkey, moves)(&monkey);
  }
  let_time_pass(&monkey);
  answer_dialogs(FALSE);
  gtk_window_close(GTK_WINDOW(monkey.window));
  answer_dialogs(TRUE);
  cas_await(!monkey.window);
}

static void train_and_close(CasWindow *window) {
  cas_driver_act(window, "train");
  cas_driver_await_result(window);
  cas_driver_act(window, "go-to-end");
  cas_driver_await_paint(window);
  cas_playback_set_saved(cas_driver_shown_run(window), TRUE);
  CasPlayback *playback = cas_driver_shown_run(window);
  g_object_add_weak_pointer(G_OBJECT(playback), (gpointer *)&playback);
  cas_driver_act(window, "close-run");
  cas_await(!playback);
}

static double bytes_in_use(void) {
  struct mallinfo2 heap = mallinfo2();
  return (double)(heap.uordblks + heap.hblkhd);
}

/* A run that is still being written for recovery holds its memory a little longer. */
static double least_bytes_in_stretch(CasWindow *window) {
  double least = G_MAXDOUBLE;
  for (int run = 0; run < RUNS_A_STRETCH; run++) {
    train_and_close(window);
    least = MIN(least, bytes_in_use());
  }
  return least;
}

static void test_memory_stays_flat(void) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, "sample:iris");
  cas_driver_type(window, "max-hidden", "2");
  /* GTK's caches grow now and then, but a leak grows in every stretch. */
  double before = least_bytes_in_stretch(window);
  double least_growth = G_MAXDOUBLE;
  for (int stretch = 0; stretch < n_runs / RUNS_A_STRETCH; stretch++) {
    double after = least_bytes_in_stretch(window);
    g_test_message("heap: from %.0f to %.0f bytes", before, after);
    least_growth = MIN(least_growth, after - before);
    before = after;
  }
  g_assert_cmpfloat(least_growth / RUNS_A_STRETCH, <, MAX_BYTES_A_RUN);
  gtk_window_close(GTK_WINDOW(window));
}

int main(int argc, char **argv) {
  const GOptionEntry entries[] = {
      {"sequences", 0, 0, G_OPTION_ARG_INT, &n_sequences, "How many sequences", "N"},
      {"first", 0, 0, G_OPTION_ARG_INT, &first_seed, "The seed of the first", "SEED"},
      {"runs", 0, 0, G_OPTION_ARG_INT, &n_runs, "How many runs to watch memory over", "N"},
      G_OPTION_ENTRY_NULL};
  g_unsetenv("CASCADE_LAB_WEIGHTS");
  cas_driver_init(&argc, &argv);
  make_data();
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_option_context_add_main_entries(context, entries, NULL);
  g_assert_true(g_option_context_parse(context, &argc, &argv, NULL));
  if (n_runs >= RUNS_A_STRETCH)
    g_test_add_func("/monkey/memory", test_memory_stays_flat);
  for (int seed = first_seed; seed < first_seed + n_sequences; seed++) {
    g_autofree char *path = g_strdup_printf("/monkey/sequence/%d", seed);
    g_test_add_data_func(path, GINT_TO_POINTER(seed), test_sequence);
  }
  return g_test_run();
}
