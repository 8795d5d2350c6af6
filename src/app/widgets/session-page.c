#include "app/widgets/session-page.h"

typedef struct {
  CasSession *session;
} CasSessionPagePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(CasSessionPage, cas_session_page, ADW_TYPE_BIN)

static CasSessionPagePrivate *private_of(gpointer page) {
  return cas_session_page_get_instance_private(CAS_SESSION_PAGE(page));
}

CasSession *cas_session_of(gpointer page) {
  return private_of(page)->session;
}

static void set_property(GObject *object, G_GNUC_UNUSED guint id, const GValue *value,
                         G_GNUC_UNUSED GParamSpec *spec) {
  private_of(object)->session = g_value_dup_object(value);
}

static void finalize(GObject *object) {
  g_object_unref(cas_session_of(object));
  G_OBJECT_CLASS(cas_session_page_parent_class)->finalize(object);
}

static void cas_session_page_class_init(CasSessionPageClass *class) {
  GObjectClass *object = G_OBJECT_CLASS(class);
  object->set_property = set_property;
  object->finalize = finalize;
  g_object_class_install_property(object, 1,
                                  g_param_spec_object("session", NULL, NULL, cas_session_get_type(),
                                                      G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY));
}

static void cas_session_page_init(G_GNUC_UNUSED CasSessionPage *self) {}
