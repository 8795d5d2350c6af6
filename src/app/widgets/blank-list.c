#include "app/widgets/blank-list.h"

G_DECLARE_FINAL_TYPE(CasBlankList, cas_blank_list, CAS, BLANK_LIST, GObject)

struct _CasBlankList {
  GObject parent;
  guint count;
};

static GType get_item_type(G_GNUC_UNUSED GListModel *list) {
  return G_TYPE_OBJECT;
}

static guint get_n_items(GListModel *list) {
  return CAS_BLANK_LIST(list)->count;
}

static gpointer get_item(GListModel *list, guint position) {
  return position < get_n_items(list) ? g_object_new(G_TYPE_OBJECT, NULL) : NULL;
}

static void list_init(GListModelInterface *list) {
  list->get_item_type = get_item_type;
  list->get_n_items = get_n_items;
  list->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(CasBlankList, cas_blank_list, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_init))

static void cas_blank_list_class_init(G_GNUC_UNUSED CasBlankListClass *class) {}

static void cas_blank_list_init(G_GNUC_UNUSED CasBlankList *self) {}

GListModel *cas_blank_list_new(guint count) {
  CasBlankList *self = g_object_new(cas_blank_list_get_type(), NULL);
  self->count = count;
  return G_LIST_MODEL(self);
}
