/* A series becomes a forecast in the window, and only the algorithms that apply are offered. */
#include "app/session/data-command.h"
#include "app/session/training-note.h"
#include "app/widgets/figure-view.h"
#include "app/widgets/forecast-view.h"
#include "run/run-file.h"
#include "tests/support/driver.h"
#include "tests/support/support.h"

#include <math.h>

/* Months from January 2015. With shops, each has a price, which runs on for a year. */
static char *write_months(int first, int end, gboolean with_shops) {
  GString *text = g_string_new(with_shops ? "Month,Shop,Price,Sales\n" : "Month,Sales\n");
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int i = first; i < end + 12 * with_shops; i++)
    for (int shop = 0; shop <= with_shops; shop++) {
      int price = 1 + cas_random_below(&random, 9);
      g_string_append_printf(text, "%d-%02d,", 2015 + i / 12, 1 + i % 12);
      if (with_shops)
        g_string_append_printf(text, "%s,%d.5,", shop ? "<South>" : "North", price);
      if (i < end)
        g_string_append_printf(text, "%d", 200 + 3 * i + (int)(40 * sin(i * G_PI / 6)) - price);
      g_string_append_c(text, '\n');
    }
  return g_string_free(text, FALSE);
}

static const CasDataState *await_state(CasWindow *window) {
  CasDataModel *data = cas_driver_data(window);
  cas_await(cas_data_model_get_state(data) &&
            !cas_session_is_opening(cas_window_get_session(window)));
  cas_driver_await_paint(window);
  return cas_data_model_get_state(data);
}

static const CasRun *train_linear(CasWindow *window) {
  cas_driver_choose(window, "algorithm", "Linear");
  g_assert_true(cas_driver_press(window, "<Control>Return"));
  const CasRun *run = cas_driver_await_result(window);
  cas_driver_await_paint(window);
  return run;
}

static void choose_mode(CasWindow *window, const char *name) {
  GtkWidget *button = cas_driver_find(window, name);
  g_assert_true(gtk_widget_grab_focus(button));
  g_assert_true(cas_driver_press(window, "space") || gtk_widget_activate(button));
  cas_await(gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(button)));
}

static gboolean offers(CasWindow *window, const char *id) {
  GListModel *names = adw_combo_row_get_model(cas_driver_find(window, "algorithm"));
  gboolean found = FALSE;
  for (guint i = 0; i < g_list_model_get_n_items(names); i++)
    found |= g_str_equal(gtk_string_list_get_string(GTK_STRING_LIST(names), i),
                         cas_algorithm_find(id, NULL, NULL)->name);
  return found;
}

static char *copied_text(CasWindow *window) {
  cas_driver_click(window, "copy_forecast_button");
  g_auto(GValue) value = G_VALUE_INIT;
  g_value_init(&value, G_TYPE_STRING);
  g_assert_true(gdk_content_provider_get_value(
      gdk_clipboard_get_content(gtk_widget_get_clipboard(GTK_WIDGET(window))), &value, NULL));
  return g_value_dup_string(&value);
}

static void continue_from(CasWindow *window, const char *name, const char *text) {
  g_autofree char *path = cas_test_write(name, text);
  cas_driver_click(window, "file_row");
  cas_driver_answer_file_dialog(path);
}

static void test_open_train_watch(void) {
  g_autofree char *text = write_months(0, 84, FALSE);
  CasWindow *window = cas_driver_open_text("sales.csv", text);
  g_assert_cmpint(await_state(window)->choices->horizon, ==, 12);
  g_assert_cmpstr(cas_driver_text(window, "verb"), ==, "Forecast");
  cas_assert_contains(cas_driver_text(window, "plan"), "84 months, from 2015-01 to 2021-12");
  g_assert_false(cas_driver_is_shown(window, "series_form"));
  g_assert_cmpstr(cas_data_state_role_label(await_state(window), 0), ==, "Time");

  cas_driver_type(window, "horizon", "80");
  g_assert_nonnull(cas_data_state_objection(await_state(window)));
  g_assert_false(g_action_group_get_action_enabled(G_ACTION_GROUP(window), "train"));
  cas_driver_type(window, "horizon", "6");
  await_state(window);
  const CasRun *run = train_linear(window);
  g_assert_cmpint(run->forecast->horizon, ==, 6);
  cas_assert_contains(run->setup->command, "--forecast=6");
  cas_assert_contains(cas_driver_text(window, "headline"), "baseline");
  g_assert_true(cas_driver_is_shown(window, "forecast_panel"));
  g_assert_false(cas_driver_is_shown(window, "scrubber"));

  g_assert_true(
      gtk_widget_grab_focus(cas_driver_find(cas_driver_find(window, "forecast_panel"), "view")));
  g_assert_true(cas_driver_press(window, "f"));
  cas_driver_await_paint(window);
  g_assert_true(cas_driver_press(window, "Escape"));
  cas_driver_await_paint(window);
  g_autofree char *copied = copied_text(window);
  g_assert_true(g_str_has_prefix(copied, "Time\tForecast\tLow\tHigh\n2022-01\t"));
  cas_assert_contains(copied, "\n2022-06\t");
  g_autofree char *path = cas_test_path("forecast.csv");
  cas_driver_click(window, "save_forecast_button");
  cas_driver_answer_file_dialog(path);
  cas_driver_await_file(path, "time,prediction,low,high");

  cas_driver_click(window, "newer_button");
  g_autofree char *newer = write_months(80, 90, FALSE);
  continue_from(window, "newer.csv", newer);
  CasForecastView *view = cas_driver_find(cas_driver_find(window, "forecast_box"), "forecast");
  cas_await(cas_forecast_view_get_forecast(view) &&
            cas_forecast_view_get_forecast(view) != run->forecast);
  g_autofree char *later = copied_text(window);
  cas_assert_contains(later, "High\n2022-07\t");
  g_assert_false(cas_driver_is_shown(window, "export_c_button"));
  continue_from(window, "other.csv", "Month,Costs\n2022-01,4\n2022-02,5\n");
  AdwStatusPage *status = cas_driver_find(view, "forecast_status");
  cas_await(strstr(adw_status_page_get_description(status), "“Sales”, which is missing"));

  g_assert_true(cas_driver_press(window, "<Alt>4"));
  cas_await(
      strstr(adw_status_page_get_title(cas_driver_find(window, "explain_status")), "Forecast"));
  g_assert_true(cas_driver_press(window, "<Alt>2"));
  choose_mode(window, "rows_mode");
  cas_driver_await_problem(window);
  g_assert_null(train_linear(window)->forecast);
  g_assert_false(cas_driver_is_shown(window, "forecast_panel"));
  g_assert_true(cas_driver_is_shown(window, "scrubber"));
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_several_series(void) {
  g_autofree char *text = write_months(0, 72, TRUE);
  CasWindow *window = cas_driver_open_text("shops.csv", text);
  g_assert_cmpint(await_state(window)->choices->horizon, ==, 0);
  choose_mode(window, "forecast_mode");
  g_assert_cmpint(await_state(window)->series.set->n_series, ==, 2);
  gtk_check_button_set_active(cas_driver_find(cas_driver_find(window, "known_ahead"), "Price"),
                              TRUE);
  const CasDataState *state = await_state(window);
  g_assert_true(state->series.set->format->others->is_known_ahead);

  g_autofree char *note = cas_data_choices_to_text(state->choices);
  CasDataChoices *noted = cas_data_choices_from_text(note);
  g_autofree char *options = cas_data_choices_as_options(noted);
  cas_data_choices_free(noted);
  cas_assert_contains(options, "--forecast=12 --known-ahead=Price");

  train_linear(window);
  g_autofree char *all = copied_text(window);
  cas_assert_contains(all, "\n<South>\t2021-12\t");
  cas_driver_choose(window, "series_chooser", "<South>");
  CasFigureView *view = cas_driver_find(cas_driver_find(window, "forecast_panel"), "view");
  g_assert_cmpint(cas_figure_view_get_scene(view)->part, ==, 2);
  g_autofree char *one = copied_text(window);
  g_assert_null(strstr(one, "North"));
  cas_driver_export(window, "forecast_panel", "south.svg", "<?xml");
  gtk_window_destroy(GTK_WINDOW(window));
}

/* Whether each of a visit's steps repeats the one before. */
static CasWindow *open_visits(void) {
  g_autoptr(GString) text = g_string_new("visit,signal,answer\n");
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int row = 0, before = 0; row < 40 * 6; row++) {
    int signal = cas_random_below(&random, 2);
    g_string_append_printf(text, "v%d,%d,%s\n", row / 6, signal, row % 6 && before ? "yes" : "no");
    before = signal;
  }
  return cas_driver_open_text("visits.csv", text->str);
}

static void test_sequences(void) {
  CasWindow *window = open_visits();
  cas_driver_await_problem(window);
  g_assert_false(offers(window, "rcc"));
  cas_data_choices_set_role(cas_data_model_edit(cas_driver_data(window)),
                            (const char *[]){"visit", NULL}, CAS_ROLE_GROUP);
  cas_data_model_apply(cas_driver_data(window), FALSE);
  await_state(window);
  choose_mode(window, "sequences_mode");
  g_assert_cmpint(await_state(window)->draft->sequences, ==, CAS_SEQUENCES_EACH_STEP);
  CasMethod *method = cas_session_get_method(cas_window_get_session(window));
  g_assert_cmpstr(cas_method_get_algorithm(method)->id, ==, "rcc");
  g_assert_true(cas_driver_press(window, "<Control>Return"));
  cas_driver_await_result(window);
  cas_driver_press(window, "<Alt>End");
  cas_await(cas_driver_is_shown(window, "sequence_chooser"));
  cas_driver_choose(window, "sequence_chooser", "Training");
  CasFigureView *view = cas_driver_find(cas_driver_find(window, "result_panel"), "view");
  g_assert_cmpstr(cas_figure_view_get_figure(view)->id, ==, "states");
  g_assert_cmpint(cas_figure_view_get_scene(view)->part, >, 0);
  cas_driver_await_paint(window);

  g_assert_true(cas_driver_press(window, "<Alt>3"));
  cas_await(cas_driver_is_shown(window, "rcc"));
  g_assert_true(cas_driver_press(window, "<Alt>2"));
  choose_mode(window, "rows_mode");
  await_state(window);
  g_assert_cmpstr(cas_method_get_algorithm(method)->id, ==, "auto");
  g_assert_true(cas_driver_press(window, "<Alt>3"));
  cas_await(cas_driver_is_shown(window, "casper"));
  g_assert_false(cas_driver_is_shown(window, "rcc"));
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_older_notes(void) {
  CasDataChoices *choices =
      cas_data_choices_from_text("(b'/a.csv', nothing, nothing, 0x3b, 0x00, 0, '', b'', b'', {}, "
                                 "{'y': 1}, 0, (0.0, 0.0, 0.0), '', 0, 0, 0)");
  g_assert_cmpint(choices->separator, ==, ';');
  g_assert_cmpint(choices->horizon, ==, 0);
  cas_data_choices_free(choices);
}

static void test_plain_table(void) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, "sample:iris");
  cas_driver_await_problem(window);
  g_assert_false(cas_driver_is_shown(window, "modes"));
  for (int i = 0; cas_algorithm_at(i); i++)
    g_assert_cmpint(offers(window, cas_algorithm_at(i)->id), ==,
                    cas_algorithm_at(i)->takes == CAS_TAKES_ROWS);
  gtk_window_destroy(GTK_WINDOW(window));
}

int main(int argc, char **argv) {
  cas_driver_init(&argc, &argv);
  g_test_add_func("/forecasting/open-train-watch", test_open_train_watch);
  g_test_add_func("/forecasting/several-series", test_several_series);
  g_test_add_func("/forecasting/sequences", test_sequences);
  g_test_add_func("/forecasting/older-notes", test_older_notes);
  g_test_add_func("/forecasting/plain-table", test_plain_table);
  return g_test_run();
}
