#include "app/draw/drawing-file.h"

#include "app/session/background.h"
#include "core/file.h"

typedef struct {
  char *text;
  char *path; /* NULL for a new file, until it is made */
  gboolean starts_a_file;
} Write;

struct _CasDrawingFile {
  GObject parent;
  GQueue writes; /* the first is under way */
  char *path;
  char *text; /* the latest; NULL if it could not be written */
  gboolean is_frozen;
};

G_DEFINE_FINAL_TYPE(CasDrawingFile, cas_drawing_file, G_TYPE_OBJECT)

static void free_write(gpointer write) {
  g_free(((Write *)write)->text);
  g_free(((Write *)write)->path);
  g_free(write);
}

/* Making the file claims its name from any other window. */
static char *claim_name(GError **error) {
  g_autofree char *folder =
      g_build_filename(g_get_user_data_dir(), "cascade-lab", "drawings", NULL);
  if (!cas_file_make_folder(folder, error))
    return NULL;
  for (int number = 1;; number++) {
    g_autoptr(GError) refusal = NULL;
    g_autofree char *name = g_strdup_printf("drawing-%d.csv", number);
    g_autoptr(GFile) file = g_file_new_build_filename(folder, name, NULL);
    g_autoptr(GFileOutputStream) stream = g_file_create(file, G_FILE_CREATE_NONE, NULL, &refusal);
    if (stream)
      return g_file_get_path(file);
    if (!g_error_matches(refusal, G_IO_ERROR, G_IO_ERROR_EXISTS)) {
      g_propagate_error(error, g_steal_pointer(&refusal));
      return NULL;
    }
  }
}

static gboolean work(gpointer data, GError **error) {
  Write *write = data;
  if (!write->path)
    write->path = claim_name(error);
  return write->path && cas_file_write(write->path, write->text, strlen(write->text), error);
}

static void on_done(gpointer file, gpointer data, const GError *error);

static void start(CasDrawingFile *self) {
  Write *write = g_queue_peek_head(&self->writes);
  write->path = write->starts_a_file ? NULL : g_strdup(self->path);
  cas_background_run(self, (CasBackgroundJob){work, on_done, write, free_write});
}

static void on_done(gpointer file, gpointer data, const GError *error) {
  CasDrawingFile *self = file;
  const Write *write = data;
  if (write->path && g_strcmp0(write->path, self->path) != 0)
    g_signal_emit_by_name(self, "made", write->path);
  g_free(self->path);
  self->path = g_strdup(write->path);
  g_queue_pop_head(&self->writes);
  if (self->writes.length > 0) {
    start(self);
  } else if (error) {
    g_clear_pointer(&self->text, g_free);
    g_signal_emit_by_name(self, "failed", error->message);
  } else {
    g_signal_emit_by_name(self, "written");
  }
}

void cas_drawing_file_write(CasDrawingFile *self, const char *text) {
  if (g_strcmp0(text, self->text) == 0)
    return;
  g_free(self->text);
  self->text = g_strdup(text);
  /* On a slow disk, a text that is still waiting is overtaken. */
  if (self->writes.length > 1 && !self->is_frozen) {
    Write *waiting = g_queue_peek_tail(&self->writes);
    g_free(waiting->text);
    waiting->text = g_strdup(text);
    return;
  }
  g_queue_push_tail(&self->writes,
                    g_memdup2(&(Write){g_strdup(text), NULL, self->is_frozen}, sizeof(Write)));
  self->is_frozen = FALSE;
  if (self->writes.length == 1)
    start(self);
}

void cas_drawing_file_freeze(CasDrawingFile *self) {
  self->is_frozen = TRUE;
}

const char *cas_drawing_file_get_path(CasDrawingFile *self) {
  return self->text && self->writes.length == 0 ? self->path : NULL;
}

static void finalize(GObject *object) {
  g_free(CAS_DRAWING_FILE(object)->path);
  g_free(CAS_DRAWING_FILE(object)->text);
  G_OBJECT_CLASS(cas_drawing_file_parent_class)->finalize(object);
}

static void cas_drawing_file_class_init(CasDrawingFileClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  g_signal_new("made", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_STRING);
  g_signal_new("written", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  g_signal_new("failed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void cas_drawing_file_init(G_GNUC_UNUSED CasDrawingFile *self) {}
