#include "app/widgets/paste.h"

#include "app/session/background.h"
#include "app/session/data-choices.h"
#include "core/error.h"
#include "core/file.h"
#include "data/load.h"

#include <glib/gstdio.h>

typedef struct {
  GtkWidget *asker; /* a weak pointer */
  CasMessages *messages;
  int least_side;
  void (*pasted)(GtkWidget *asker, const char *path);
  char *text;
  char *path;
} Paste;

static void free_paste(gpointer data) {
  Paste *paste = data;
  g_clear_weak_pointer(&paste->asker);
  g_object_unref(paste->messages);
  g_free(paste->text);
  g_free(paste->path);
  g_free(paste);
}

static gboolean refuse(GError **error) {
  return cas_fail(error, CAS_ERROR_DATA,
                  _("The clipboard holds no table. Select some rows and columns in a spreadsheet, "
                    "with their names, and copy them."));
}

/* Cells that the reader refuses are still a table if they have a spreadsheet's tabs. Opening them
 * then names the fault and offers a way out. */
static gboolean is_table(const Paste *paste) {
  g_autoptr(CasTable) table = cas_table_load(paste->path, &(CasReadOptions){0}, NULL, NULL);
  if (table)
    return MIN(table->n_rows, (int)table->columns->len) >= paste->least_side;
  return g_regex_match_simple("\\S\\t.*\\n.*\\t", paste->text, 0, 0);
}

/* The same cells get the same name, so that a study of them can be resumed. */
static gboolean write_cells(gpointer data, GError **error) {
  Paste *paste = data;
  if (!paste->text)
    return refuse(error);
  g_autofree char *folder = cas_pasted_folder();
  g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, paste->text, -1);
  paste->path = g_strdup_printf("%s/pasted-%.8s.tsv", folder, digest);
  gboolean is_new = !g_file_test(paste->path, G_FILE_TEST_EXISTS);
  if (!cas_file_make_folder(folder, error))
    return FALSE;
  g_chmod(folder, 0700); /* the clipboard may hold anything */
  if (!cas_file_write(paste->path, paste->text, strlen(paste->text), error))
    return FALSE;
  if (is_table(paste))
    return TRUE;
  if (is_new)
    g_remove(paste->path);
  return refuse(error);
}

static void on_written(gpointer messages, gpointer data, const GError *error) {
  const Paste *paste = data;
  if (error)
    cas_messages_error(messages, _("Nothing Was Pasted"), error->message);
  else if (paste->asker && gtk_widget_get_realized(paste->asker))
    paste->pasted(paste->asker, paste->path);
}

static void on_read(GObject *clipboard, GAsyncResult *result, gpointer data) {
  Paste *paste = data;
  paste->text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
  cas_background_run(paste->messages,
                     (CasBackgroundJob){write_cells, on_written, paste, free_paste});
}

void cas_paste_cells(GtkWidget *asker, CasMessages *messages, int least_side,
                     void (*pasted)(GtkWidget *asker, const char *path)) {
  Paste *paste = g_new(Paste, 1);
  *paste = (Paste){.messages = g_object_ref(messages), .least_side = least_side, .pasted = pasted};
  g_set_weak_pointer(&paste->asker, asker);
  gdk_clipboard_read_text_async(gtk_widget_get_clipboard(asker), NULL, on_read, paste);
}
