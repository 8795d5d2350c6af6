#include "app/widgets/thumbnails.h"

#include "app/session/background.h"
#include "core/error.h"
#include "data/pictures/rows.h"

#define GAP 4
#define MOST_SHOWN 64
/* Other work needs threads too, and a large photograph takes much memory. */
#define MOST_DECODING 3
#define ICON_SIDE 16

struct _CasThumbnails {
  GtkWidget parent;
  int side;
  CasTable *table;
  GArray *rows;
  GPtrArray *textures; /* of the first rows; NULL for one that cannot be read */
  gpointer job;        /* that is decoding the next; only compared */
};

G_DEFINE_FINAL_TYPE(CasThumbnails, cas_thumbnails, GTK_TYPE_WIDGET)

/* The widgets that wait for a thread, from the first to have asked. */
static GQueue waiting = G_QUEUE_INIT;
static int n_decoding;

typedef struct {
  CasTable *table;
  int row, size;
  CasPicture *picture;
} Job;

static gboolean decode(gpointer data, GError **error) {
  Job *job = data;
  job->picture = cas_table_thumbnail(job->table, job->row, job->size, error);
  return job->picture != NULL;
}

static void free_job(gpointer data) {
  Job *job = data;
  cas_table_unref(job->table);
  g_clear_pointer(&job->picture, cas_picture_free);
  g_free(job);
}

static guint count_fitting(CasThumbnails *self) {
  guint room = (gtk_widget_get_width(GTK_WIDGET(self)) + GAP) / (self->side + GAP);
  return MIN(self->rows->len, MAX(room, 1));
}

static void on_decoded(gpointer widget, gpointer data, const GError *error);

static void start_jobs(void) {
  while (n_decoding < MOST_DECODING && waiting.length > 0) {
    CasThumbnails *self = g_queue_pop_head(&waiting);
    Job job = {cas_table_ref(self->table), g_array_index(self->rows, int, self->textures->len),
               self->side * gtk_widget_get_scale_factor(GTK_WIDGET(self)), NULL};
    self->job = g_memdup2(&job, sizeof job);
    n_decoding++;
    cas_background_run(self, (CasBackgroundJob){decode, on_decoded, self->job, free_job});
  }
}

static void ask_for_next(CasThumbnails *self) {
  if (!self->job && gtk_widget_get_mapped(GTK_WIDGET(self)) &&
      self->textures->len < count_fitting(self) && !g_queue_find(&waiting, self))
    g_queue_push_tail(&waiting, self);
  start_jobs();
}

static GdkTexture *new_texture(const CasPicture *picture) {
  gsize stride = 3 * (gsize)picture->width;
  g_autoptr(GBytes) bytes = g_bytes_new(picture->pixels, stride * picture->height);
  return gdk_memory_texture_new(picture->width, picture->height, GDK_MEMORY_R8G8B8, bytes, stride);
}

static void on_decoded(gpointer widget, gpointer data, const GError *error) {
  CasThumbnails *self = widget;
  n_decoding--;
  if (self->job == data) {
    self->job = NULL;
    g_ptr_array_add(self->textures, error ? NULL : new_texture(((Job *)data)->picture));
    gtk_widget_queue_draw(widget);
  }
  ask_for_next(self);
}

static void paint_missing(CasThumbnails *self, GtkSnapshot *snapshot, const GdkRGBA *ink) {
  GtkWidget *widget = GTK_WIDGET(self);
  g_autoptr(GtkIconPaintable) icon = gtk_icon_theme_lookup_icon(
      gtk_icon_theme_get_for_display(gtk_widget_get_display(widget)), "image-missing-symbolic",
      NULL, ICON_SIDE, gtk_widget_get_scale_factor(widget), GTK_TEXT_DIR_NONE, 0);
  float inset = (float)(self->side - ICON_SIDE) / 2;
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(inset, inset));
  gtk_symbolic_paintable_snapshot_symbolic(GTK_SYMBOLIC_PAINTABLE(icon), snapshot, ICON_SIDE,
                                           ICON_SIDE, ink, 1);
  gtk_snapshot_restore(snapshot);
}

static void paint_one(CasThumbnails *self, GtkSnapshot *snapshot, guint index) {
  GdkTexture *texture = index < self->textures->len ? self->textures->pdata[index] : NULL;
  float side = (float)self->side;
  if (texture) {
    float width = (float)gdk_texture_get_width(texture);
    float height = (float)gdk_texture_get_height(texture);
    float scale = side / MAX(width, height);
    gtk_snapshot_append_texture(snapshot, texture,
                                &GRAPHENE_RECT_INIT((side - scale * width) / 2,
                                                    (side - scale * height) / 2, scale * width,
                                                    scale * height));
    return;
  }
  GdkRGBA ink;
  gtk_style_context_get_color(gtk_widget_get_style_context(GTK_WIDGET(self)), &ink);
  gtk_snapshot_append_color(snapshot, &(GdkRGBA){ink.red, ink.green, ink.blue, 0.08f},
                            &GRAPHENE_RECT_INIT(0, 0, side, side));
  if (index < self->textures->len)
    paint_missing(self, snapshot, &ink);
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
  CasThumbnails *self = CAS_THUMBNAILS(widget);
  gtk_snapshot_save(snapshot);
  for (guint i = 0; i < count_fitting(self); i++) {
    paint_one(self, snapshot, i);
    gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT((float)(self->side + GAP), 0));
  }
  gtk_snapshot_restore(snapshot);
  ask_for_next(self);
}

static void unmap(GtkWidget *widget) {
  g_queue_remove(&waiting, widget);
  GTK_WIDGET_CLASS(cas_thumbnails_parent_class)->unmap(widget);
}

/* A single picture leaves the tooltip to what is around it. */
static gboolean query_tooltip(GtkWidget *widget, int x, G_GNUC_UNUSED int y,
                              G_GNUC_UNUSED gboolean by_keyboard, GtkTooltip *tooltip) {
  CasThumbnails *self = CAS_THUMBNAILS(widget);
  guint index = MAX(x, 0) / (self->side + GAP);
  if (self->rows->len < 2 || index >= count_fitting(self))
    return FALSE;
  g_autofree char *name =
      cas_table_picture_name(self->table, g_array_index(self->rows, int, index));
  gtk_tooltip_set_text(tooltip, name);
  return TRUE;
}

void cas_thumbnails_show(CasThumbnails *self, CasTable *table, const int *rows, int count) {
  G_GNUC_UNUSED g_autoptr(CasTable) old = self->table;
  self->table = table ? cas_table_ref(table) : NULL;
  self->job = NULL;
  g_queue_remove(&waiting, self);
  g_ptr_array_set_size(self->textures, 0);
  g_array_set_size(self->rows, 0);
  g_array_append_vals(self->rows, rows, table ? MIN(count, MOST_SHOWN) : 0);
  g_autofree char *name = self->rows->len == 1 ? cas_table_picture_name(table, rows[0]) : NULL;
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 name ? name : _("Pictures"), -1);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

int cas_thumbnails_count_loaded(CasThumbnails *self) {
  int count = 0;
  for (guint i = 0; i < self->textures->len; i++)
    count += self->textures->pdata[i] != NULL;
  return count;
}

GtkWidget *cas_thumbnails_new(int side) {
  CasThumbnails *self = g_object_new(cas_thumbnails_get_type(), "width-request", side,
                                     "height-request", side, "has-tooltip", TRUE, NULL);
  self->side = side;
  return GTK_WIDGET(self);
}

static void finalize(GObject *object) {
  CasThumbnails *self = CAS_THUMBNAILS(object);
  g_clear_pointer(&self->table, cas_table_unref);
  g_array_unref(self->rows);
  g_ptr_array_unref(self->textures);
  G_OBJECT_CLASS(cas_thumbnails_parent_class)->finalize(object);
}

static void cas_thumbnails_class_init(CasThumbnailsClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  widget->snapshot = snapshot;
  widget->unmap = unmap;
  widget->query_tooltip = query_tooltip;
  gtk_widget_class_set_accessible_role(widget, GTK_ACCESSIBLE_ROLE_IMG);
}

static void free_texture(gpointer texture) {
  g_clear_object(&texture);
}

static void cas_thumbnails_init(CasThumbnails *self) {
  self->rows = g_array_new(FALSE, FALSE, sizeof(int));
  self->textures = g_ptr_array_new_with_free_func(free_texture);
}
