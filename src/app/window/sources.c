#include "app/window/sources.h"

#include "app/session/background.h"
#include "core/error.h"
#include "data/samples.h"

#define ACTION "win.open-source"
/* GTK's file chooser lists all that it is used for under this program's name, exports too. */
#define GROUP "cascade-lab-sources"
#define LATEST_SEARCH_KEY "cas-recent-search"
#define MAX_RECENT 5
#define SHORT_TEXT 12

static int newest_first(gconstpointer a, gconstpointer b) {
  return g_date_time_compare(gtk_recent_info_get_modified((GtkRecentInfo *)b),
                             gtk_recent_info_get_modified((GtkRecentInfo *)a));
}

typedef struct {
  GPtrArray *paths;
  void (*found)(gpointer owner, const GPtrArray *paths);
} Search;

static gboolean drop_missing(gpointer data, G_GNUC_UNUSED GError **error) {
  GPtrArray *paths = ((Search *)data)->paths;
  for (guint i = 0; i < paths->len;)
    if (i < MAX_RECENT && g_file_test(paths->pdata[i], G_FILE_TEST_EXISTS))
      i++;
    else
      g_ptr_array_remove_index(paths, i);
  return TRUE;
}

static void on_searched(gpointer owner, gpointer data, G_GNUC_UNUSED const GError *error) {
  const Search *search = data;
  if (g_object_get_data(owner, LATEST_SEARCH_KEY) == search)
    search->found(owner, search->paths);
}

static void free_search(gpointer search) {
  g_ptr_array_unref(((Search *)search)->paths);
  g_free(search);
}

void cas_sources_find_recent(gpointer owner,
                             void (*found)(gpointer owner, const GPtrArray *paths)) {
  Search *search = g_new(Search, 1);
  *search = (Search){g_ptr_array_new_with_free_func(g_free), found};
  GList *items =
      g_list_sort(gtk_recent_manager_get_items(gtk_recent_manager_get_default()), newest_first);
  for (GList *item = items; item; item = item->next)
    if (gtk_recent_info_has_group(item->data, GROUP) && gtk_recent_info_is_local(item->data))
      g_ptr_array_add(search->paths,
                      g_filename_from_uri(gtk_recent_info_get_uri(item->data), NULL, NULL));
  g_list_free_full(items, (GDestroyNotify)gtk_recent_info_unref);
  g_object_set_data(owner, LATEST_SEARCH_KEY, search);
  cas_background_run(owner, (CasBackgroundJob){drop_missing, on_searched, search, free_search});
}

static void add_row(GtkListBox *list, const char *title, const char *subtitle, const char *source) {
  AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable", TRUE,
                                   "name", title, NULL);
  /* GTK 4.8 warns about a label that may end in an ellipsis and is narrower than one. */
  g_object_set(row, "title", title, "subtitle", subtitle, "title-lines", strlen(title) > SHORT_TEXT,
               "subtitle-lines", strlen(subtitle) > SHORT_TEXT, NULL);
  adw_action_row_add_suffix(row, gtk_image_new_from_icon_name("go-next-symbolic"));
  gtk_actionable_set_action_target_value(GTK_ACTIONABLE(row), g_variant_new_bytestring(source));
  gtk_actionable_set_action_name(GTK_ACTIONABLE(row), ACTION);
  gtk_list_box_append(list, GTK_WIDGET(row));
}

void cas_sources_fill_samples(GtkListBox *list) {
  for (int i = 0; cas_sample_at(i); i++) {
    const CasSample *sample = cas_sample_at(i);
    g_autofree char *source = g_strconcat(CAS_SAMPLE_PREFIX, sample->id, NULL);
    add_row(list, _(sample->title), _(sample->summary), source);
  }
}

void cas_sources_fill_recent(GtkListBox *list, const GPtrArray *paths) {
  while (gtk_list_box_get_row_at_index(list, 0))
    gtk_list_box_remove(list, GTK_WIDGET(gtk_list_box_get_row_at_index(list, 0)));
  for (guint i = 0; i < paths->len; i++) {
    g_autofree char *name = g_filename_display_basename(paths->pdata[i]);
    g_autofree char *folder = g_path_get_dirname(paths->pdata[i]);
    g_autofree char *place = g_filename_display_name(folder);
    add_row(list, name, place, paths->pdata[i]);
  }
}

static void add_item(GMenu *menu, const char *label, const char *source) {
  /* In a menu, a single underscore marks a mnemonic. */
  g_autoptr(GString) escaped = g_string_new(label);
  g_string_replace(escaped, "_", "__", 0);
  g_autoptr(GMenuItem) item = g_menu_item_new(escaped->str, NULL);
  g_menu_item_set_action_and_target_value(item, ACTION, g_variant_new_bytestring(source));
  g_menu_append_item(menu, item);
}

GMenuModel *cas_sources_new_menu(const GPtrArray *paths) {
  g_autoptr(GMenu) recent = g_menu_new();
  for (guint i = 0; i < paths->len; i++) {
    g_autofree char *name = g_filename_display_basename(paths->pdata[i]);
    add_item(recent, name, paths->pdata[i]);
  }
  g_autoptr(GMenu) samples = g_menu_new();
  for (int i = 0; cas_sample_at(i); i++) {
    g_autofree char *source = g_strconcat(CAS_SAMPLE_PREFIX, cas_sample_at(i)->id, NULL);
    add_item(samples, _(cas_sample_at(i)->title), source);
  }
  GMenu *menu = g_menu_new();
  g_menu_append(menu, _("Open a _Folder…"), "win.open-folder");
  g_menu_append(menu, _("_Paste Cells"), "win.paste");
  g_menu_append(menu, _("_Draw Your Own Data"), "win.draw");
  if (paths->len > 0)
    g_menu_append_section(menu, _("Recent"), G_MENU_MODEL(recent));
  g_menu_append_section(menu, _("Samples"), G_MENU_MODEL(samples));
  return G_MENU_MODEL(menu);
}

void cas_sources_remember(const char *path) {
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autofree char *uri = g_file_get_uri(file);
  g_autofree char *type = g_content_type_guess(path, NULL, 0, NULL);
  /* GTK 4.8 drops the groups if the lowest byte of the first one's address is zero. */
  static _Alignas(2) char padded[] = " " GROUP;
  GtkRecentData data = {.mime_type = type,
                        .app_name = (char *)g_get_application_name(),
                        .app_exec = "cascade-lab %f",
                        .groups = (char *[]){padded + 1, NULL}};
  gtk_recent_manager_add_full(gtk_recent_manager_get_default(), uri, &data);
}
