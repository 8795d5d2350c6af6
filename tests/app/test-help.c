/* The manual inside the program, and the sentences that explain figures and settings. */
#include "app/help/help-text.h"
#include "app/help/help-window.h"
#include "figures/study/figures.h"
#include "tests/support/driver.h"
#include "tests/support/support.h"

static CasManual *load(void) {
  g_autofree char *folder = cas_manual_folder();
  CasManual *manual = cas_manual_load(folder, NULL);
  g_assert_nonnull(manual);
  return manual;
}

static void check_page(const CasManual *manual, const CasManualPage *page) {
  for (guint i = 0; i < page->links->len; i++) {
    const char *link = page->links->pdata[i];
    if (!g_uri_peek_scheme(link) && !cas_manual_resolve(manual, link).page) {
      g_test_message("%s: the link to %s leads nowhere", page->path, link);
      g_test_fail();
    }
  }
  for (guint i = 0; i < page->blocks->len; i++) {
    const CasBlock *block = page->blocks->pdata[i];
    /* Only docs/ is installed. */
    g_autofree char *image = g_build_filename(manual->folder, block->target, NULL);
    if (block->target && block->kind != CAS_BLOCK_HEADING &&
        !(g_str_has_prefix(block->target, "docs/") && g_file_test(image, G_FILE_TEST_EXISTS)))
      g_test_fail_printf("%s: there is no image %s", page->path, block->target);
  }
  /* Bad markup would be a warning. */
  g_autoptr(GPtrArray) places = g_ptr_array_new();
  g_object_unref(g_object_ref_sink(cas_help_text_new(manual, page, places)));
}

static void test_every_link_resolves(void) {
  g_autoptr(CasManual) manual = load();
  for (guint i = 0; i < manual->pages->len; i++)
    check_page(manual, manual->pages->pdata[i]);
  g_autoptr(GDir) docs = g_dir_open(CAS_SOURCE_DIR "/docs", 0, NULL);
  for (const char *name = g_dir_read_name(docs); name; name = g_dir_read_name(docs)) {
    g_autofree char *path = g_strconcat("docs/", name, NULL);
    g_assert_true(!g_str_has_suffix(name, ".md") || cas_manual_resolve(manual, path).page);
  }
  g_assert_null(cas_manual_resolve(manual, CAS_FIRST_HELP_PAGE "#absent").page);
}

static void test_markdown(void) {
  CasManualPage *page = cas_markdown_parse("docs/a.md", "# It's `x`\n\n"
                                                        "<b> & **[on](../README.md#top)**\n\n"
                                                        "3. one\n4. ![two](images/b.png)\n\n"
                                                        "| a | b |\n|---|--:|\n| 1 | a\\|b |\n\n"
                                                        "```c\nif (a < b)\n```\n\n## It's x\n");
  const CasBlock *const *blocks = (const CasBlock *const *)page->blocks->pdata;
  g_assert_cmpint(page->blocks->len, ==, 10);
  g_assert_cmpstr(page->title, ==, "It's x");
  g_assert_cmpstr(blocks[0]->target, ==, "its-x");
  g_assert_cmpstr(blocks[1]->markup->str, ==,
                  "&lt;b&gt; &amp; <b><a href=\"README.md#top\">on</a></b>");
  g_assert_cmpstr(blocks[3]->bullet, ==, "4.");
  g_assert_cmpstr(blocks[3]->target, ==, "docs/images/b.png");
  g_assert_true(blocks[7]->row == 1 && blocks[7]->column == 1 && blocks[7]->align == 1);
  g_assert_cmpstr(blocks[7]->text->str, ==, "a|b");
  g_assert_cmpstr(blocks[8]->markup->str, ==, "if (a &lt; b)");
  g_assert_cmpstr(blocks[9]->target, ==, "its-x-1");
  cas_manual_page_free(page);
}

static const char *title_of(GtkWindow *help) {
  return adw_window_title_get_subtitle(cas_driver_find(help, "title"));
}

static const char *selected_in(GtkWindow *help) {
  return gtk_widget_get_name(
      GTK_WIDGET(gtk_list_box_get_selected_row(cas_driver_find(help, "contents"))));
}

static GtkWindow *ask_for_help(CasWindow *window) {
  cas_driver_press(window, "F1");
  cas_await(cas_driver_dialog(cas_help_window_get_type()));
  cas_driver_await_paint(cas_driver_dialog(cas_help_window_get_type()));
  return cas_driver_dialog(cas_help_window_get_type());
}

static void test_by_keys(void) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_press(window, "<Control>d");
  GtkWindow *help = ask_for_help(window);
  g_assert_cmpstr(selected_in(help), ==, "Drawing data");
  cas_await(gtk_adjustment_get_value(
                gtk_scrolled_window_get_vadjustment(cas_driver_find(help, "scroller"))) > 0);

  g_assert_true(cas_driver_press(help, "<Control>f"));
  cas_driver_type(help, "search", "ALGORITHM an adding");
  g_assert_true(cas_driver_press(help, "Return"));
  g_assert_cmpstr(title_of(help), ==, "Architecture");
  g_assert_true(cas_driver_press(help, "<Alt>Left"));
  g_assert_cmpstr(title_of(help), ==, "User guide");
  cas_driver_press(help, "Escape");
  cas_driver_press(help, "Escape");
  g_assert_false(gtk_widget_get_visible(GTK_WIDGET(help)));

  /* Each page has a place of its own. */
  g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_hash_table_add(places, g_strdup("User guide"));
  for (char key[] = "<Alt>1"; key[5] <= '5'; key[5]++) {
    cas_driver_press(window, key);
    g_assert_true(g_hash_table_add(places, g_strdup(selected_in(ask_for_help(window)))));
  }
  g_object_add_weak_pointer(G_OBJECT(help), (gpointer *)&help);
  gtk_window_close(GTK_WINDOW(window));
  cas_await(!help);
}

static void require_help(const char *name, const char *help) {
  if (!help || strlen(help) < 10) {
    g_test_message("%s does not explain itself", name);
    g_test_fail();
  }
}

/* Of any other figure, the panel that takes it warns, which is fatal in every window test. */
static void test_everything_explains_itself(void) {
  for (int i = 0; cas_figure_at(i); i++)
    require_help(cas_figure_at(i)->id, cas_figure_at(i)->help);
  for (int i = 0; cas_study_figure_at(i); i++)
    require_help(cas_study_figure_at(i)->figure.id, cas_study_figure_at(i)->figure.help);
  for (int i = 0; cas_algorithm_at(i); i++)
    for (const CasSettingSpec *spec = cas_algorithm_at(i)->settings; spec->key; spec++)
      require_help(spec->key, spec->help);
}

int main(int argc, char **argv) {
  cas_driver_init(&argc, &argv);
  g_test_add_func("/help/markdown", test_markdown);
  g_test_add_func("/help/sentences", test_everything_explains_itself);
  g_test_add_func("/help/links", test_every_link_resolves);
  g_test_add_func("/help/keys", test_by_keys);
  return g_test_run();
}
