/* Downloading weights from a server of the test's own. */
#include "pretrained/fetch.h"
#include "tests/support/command.h"
#include "tests/support/hub.h"
#include "tests/support/support.h"
#include "tests/support/tiny-resnet.h"

#include <glib/gstdio.h>
#include <signal.h>

#define IN_WEIGHTS "CASCADE_LAB_WEIGHTS=weights"

static GBytes *file;
static CasPretrained tiny = {"tiny", "Tiny", "someone/tiny", .licence = "CC0"};

static int count_files(const char *folder) {
  g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
  int count = 0;
  while (files && g_dir_read_name(files))
    count++;
  return count;
}

static void note_progress(double fraction, gpointer data) {
  double *last = data;
  g_assert_cmpfloat(fraction, >=, *last);
  *last = fraction;
}

static void assert_fetches(void) {
  g_autoptr(GError) error = NULL;
  double progress = 0;
  cas_pretrained_fetch(&tiny, note_progress, &progress, NULL, &error);
  g_assert_no_error(error);
  g_assert_cmpfloat(progress, ==, 1);
  g_autofree char *path = cas_pretrained_path(&tiny);
  g_autoptr(CasResnet) resnet = cas_resnet_open(path, tiny.checksum, &error);
  g_assert_no_error(error);
  g_assert_cmpint(resnet->n_features, ==, TINY_RESNET_FEATURES);
}

static void test_success(void) {
  g_autoptr(CasTestHub) hub = cas_test_hub_new(CAS_HUB_SERVES, file);
  g_assert_false(cas_pretrained_is_there(&tiny));
  assert_fetches();
  g_assert_true(cas_pretrained_is_there(&tiny));
  g_autofree char *asked = cas_test_hub_request(hub, FALSE);
  g_assert_cmpstr(asked, ==, "/someone/tiny/resolve/main/model.safetensors");
  g_free(cas_test_hub_request(hub, FALSE));

  g_assert_true(cas_pretrained_fetch(&tiny, NULL, NULL, NULL, NULL));
  g_assert_null(cas_test_hub_request(hub, FALSE));

  g_autofree char *path = cas_pretrained_path(&tiny);
  g_autofree char *zeros = g_malloc0(tiny.size);
  g_assert_true(g_file_set_contents(path, zeros, (gssize)tiny.size, NULL));
  assert_fetches();
  g_assert_true(cas_pretrained_remove(&tiny, NULL));
  g_assert_false(cas_pretrained_is_there(&tiny));
}

static void assert_fails(CasHubManner manner, GBytes *served, const char *reason) {
  G_GNUC_UNUSED g_autoptr(CasTestHub) hub = cas_test_hub_new(manner, served);
  g_autoptr(GError) error = NULL;
  g_autofree char *folder = cas_pretrained_folder();
  g_assert_false(cas_pretrained_fetch(&tiny, NULL, NULL, NULL, &error));
  cas_assert_contains(error->message, reason);
  g_assert_cmpint(count_files(folder), ==, 0);
}

static void test_failures(void) {
  g_autoptr(GBytes) shorter = g_bytes_new_from_bytes(file, 0, tiny.size - 1);
  g_autoptr(GBytes) zeros = g_bytes_new_take(g_malloc0(tiny.size), tiny.size);
  g_autoptr(GBytes) longer = g_bytes_new_take(g_malloc0(tiny.size + 1), tiny.size + 1);
  assert_fails(CAS_HUB_CUTS_OFF, file, "cut off after");
  assert_fails(CAS_HUB_SERVES, shorter, "cut off");
  assert_fails(CAS_HUB_SERVES, zeros, "checksum is wrong");
  assert_fails(CAS_HUB_SERVES, longer, "more than the expected");
  assert_fails(CAS_HUB_LACKS, file, "status 404");
  assert_fails(CAS_HUB_LEADS_ASTRAY, file, "could not be reached");
  assert_fails(CAS_HUB_IS_CLOSED, file, "Check the network connection");
}

static void test_password_is_not_shown(void) {
  G_GNUC_UNUSED g_autoptr(CasTestHub) hub = cas_test_hub_new(CAS_HUB_LACKS, file);
  g_autofree char *endpoint =
      g_strconcat("http://me:secret@", g_getenv("HF_ENDPOINT") + strlen("http://"), NULL);
  g_setenv("HF_ENDPOINT", endpoint, TRUE);
  g_autoptr(GError) error = NULL;
  g_assert_false(cas_pretrained_fetch(&tiny, NULL, NULL, NULL, &error));
  cas_assert_contains(error->message, "http://127.0.0.1");
  g_assert_null(strstr(error->message, "secret"));
}

static void expect(const char *arguments, int status, const char *in_output,
                   const char *in_messages) {
  g_autoptr(GSubprocess) process = cas_command_start(arguments, IN_WEIGHTS);
  g_auto(CasCommandResult) result = cas_command_wait(process);
  cas_assert_contains(result.err, in_messages);
  cas_assert_contains(result.out, in_output);
  g_assert_cmpint(result.status, ==, status);
}

static void test_commands(void) {
  g_autoptr(CasTestHub) hub = cas_test_hub_new(CAS_HUB_CUTS_OFF, file);
  g_autofree char *folder = cas_test_path("weights");
  expect("features", 2, "", "resnet18, resnet50");
  expect("features fetch", 2, "", "resnet18, resnet50");
  expect("features fetch resnet18 vgg", 2, "", "vgg");
  expect("features fetch --help", 0, "features fetch [", "");
  expect("features list", 0, "licence Apache-2.0, not downloaded", "");
  expect("features list --json", 0, "\"downloaded\" : false", "");
  expect("complete features fetch resnet5", 0, "resnet50", "");
  g_assert_null(cas_test_hub_request(hub, FALSE));

  expect("features fetch resnet18", 1, "", "cut off");
  g_autofree char *asked = cas_test_hub_request(hub, FALSE);
  g_assert_cmpstr(asked, ==, "/timm/resnet18.a1_in1k/resolve/main/model.safetensors");
  g_assert_cmpint(count_files(folder), ==, 0);
  g_free(cas_test_write("weights/resnet18.safetensors", "old"));
  expect("features remove resnet18", 0, "", "");
  g_assert_cmpint(count_files(folder), ==, 0);
}

static void test_stop(void) {
  g_autoptr(CasTestHub) hub = cas_test_hub_new(CAS_HUB_STALLS, file);
  g_autofree char *folder = cas_test_path("weights");
  g_autoptr(GSubprocess) process = cas_command_start("features fetch resnet18", IN_WEIGHTS);
  g_free(cas_test_hub_request(hub, TRUE));
  g_free(cas_test_hub_request(hub, TRUE));
  g_subprocess_send_signal(process, SIGINT);
  g_auto(CasCommandResult) result = cas_command_wait(process);
  cas_assert_contains(result.err, "Downloading ResNet-18 (licence Apache-2.0)");
  cas_assert_contains(result.err, "was stopped");
  g_assert_cmpint(result.status, ==, 1);
  g_assert_cmpint(count_files(folder), ==, 0);
}

int main(int argc, char **argv) {
  g_unsetenv("CASCADE_LAB_WEIGHTS");
  cas_test_init(&argc, &argv);
  g_autoptr(GBytes) contents = tiny_resnet_contents((TinyResnet){0});
  g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, contents);
  file = contents;
  tiny.size = g_bytes_get_size(file);
  tiny.checksum = checksum;
  g_test_add_func("/fetch/success", test_success);
  g_test_add_func("/fetch/failures", test_failures);
  g_test_add_func("/fetch/password", test_password_is_not_shown);
  g_test_add_func("/fetch/commands", test_commands);
  g_test_add_func("/fetch/stop", test_stop);
  return g_test_run();
}
