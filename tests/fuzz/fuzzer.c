/* libFuzzer's entry points. tests/fuzz/fuzz builds and starts this. */
#include "tests/fuzz/targets.h"

#include <locale.h>
#include <signal.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* GLib ends a program with a signal that libFuzzer does not watch. */
static void on_trap(G_GNUC_UNUSED int number) {
  abort();
}

static const CasFuzzTarget *start(void) {
  (void)signal(SIGTRAP, on_trap);
  (void)setlocale(LC_CTYPE, "C.UTF-8");
  g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
  for (int i = 0; cas_fuzz_target_at(i); i++)
    if (g_strcmp0(cas_fuzz_target_at(i)->name, g_getenv("CASCADE_LAB_FUZZ")) == 0)
      return cas_fuzz_target_at(i);
  g_error("CASCADE_LAB_FUZZ names no target");
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static const CasFuzzTarget *target;
  target = target ? target : start();
  cas_fuzz(target, bytes, size, g_get_tmp_dir());
  return 0;
}
