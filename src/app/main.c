#include "app/application.h"
#include "core/locale.h"

int main(int argc, char **argv) {
  cas_locale_init();
  g_autoptr(CasApplication) application = cas_application_new();
  return g_application_run(G_APPLICATION(application), argc, argv);
}
