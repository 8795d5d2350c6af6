#include "tests/support/hub.h"

#include "tests/support/support.h"

#define STORE "/store"

struct CasTestHub {
  CasHubManner manner;
  GBytes *file;
  char *astray; /* the address of a copy on the disk */
  GSocket *socket;
  GCancellable *stop;
  GThread *thread;
  GAsyncQueue *requests;
};

static void answer(CasTestHub *hub, GIOStream *connection) {
  g_autoptr(GDataInputStream) in =
      g_data_input_stream_new(g_io_stream_get_input_stream(connection));
  GOutputStream *out = g_io_stream_get_output_stream(connection);
  g_autofree char *head = g_data_input_stream_read_line(in, NULL, hub->stop, NULL);
  for (gboolean has_more = TRUE; has_more;) {
    g_autofree char *line = g_data_input_stream_read_line(in, NULL, hub->stop, NULL);
    has_more = line && *g_strchomp(line);
  }
  g_auto(GStrv) words = g_strsplit(head ? head : "", " ", -1);
  if (g_strv_length(words) != 3)
    return;
  g_async_queue_push(hub->requests, g_strdup(words[1]));
  gsize size = g_bytes_get_size(hub->file);
  if (hub->manner == CAS_HUB_LACKS) {
    g_output_stream_printf(out, NULL, hub->stop, NULL, "HTTP/1.0 404 Not Found\r\n\r\nNo.");
  } else if (!g_str_equal(words[1], STORE)) {
    g_output_stream_printf(out, NULL, hub->stop, NULL, "HTTP/1.0 302 Found\r\nLocation: %s\r\n\r\n",
                           hub->astray ? hub->astray : STORE);
  } else {
    g_output_stream_printf(out, NULL, hub->stop, NULL,
                           "HTTP/1.0 200 OK\r\nContent-Length: %zu\r\n\r\n", size);
    g_output_stream_write_all(out, g_bytes_get_data(hub->file, NULL),
                              hub->manner == CAS_HUB_SERVES ? size : size / 2, NULL, hub->stop,
                              NULL);
    if (hub->manner == CAS_HUB_STALLS)
      g_free(g_data_input_stream_read_line(in, NULL, hub->stop, NULL));
  }
}

static gpointer serve(gpointer data) {
  CasTestHub *hub = data;
  for (;;) {
    g_autoptr(GSocket) client = g_socket_accept(hub->socket, hub->stop, NULL);
    if (!client)
      return NULL;
    g_autoptr(GSocketConnection) connection = g_socket_connection_factory_create_connection(client);
    answer(hub, G_IO_STREAM(connection));
  }
}

CasTestHub *cas_test_hub_new(CasHubManner manner, GBytes *file) {
  CasTestHub *hub = g_new(CasTestHub, 1);
  *hub = (CasTestHub){manner, g_bytes_ref(file),
                      .socket = g_socket_new(G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM,
                                             G_SOCKET_PROTOCOL_TCP, NULL),
                      .stop = g_cancellable_new(), .requests = g_async_queue_new_full(g_free)};
  g_autoptr(GSocketAddress) any_port = g_inet_socket_address_new_from_string("127.0.0.1", 0);
  g_assert_true(g_socket_bind(hub->socket, any_port, FALSE, NULL));
  g_autoptr(GSocketAddress) bound = g_socket_get_local_address(hub->socket, NULL);
  g_autofree char *endpoint = g_strdup_printf(
      "http://127.0.0.1:%d/", g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound)));
  g_setenv("HF_ENDPOINT", endpoint, TRUE);
  g_setenv("no_proxy", "*", TRUE);
  if (manner == CAS_HUB_LEADS_ASTRAY) {
    g_autofree char *path = cas_test_path("astray");
    g_assert_true(g_file_set_contents(path, g_bytes_get_data(file, NULL),
                                      (gssize)g_bytes_get_size(file), NULL));
    hub->astray = g_filename_to_uri(path, NULL, NULL);
  }
  if (manner != CAS_HUB_IS_CLOSED) {
    g_assert_true(g_socket_listen(hub->socket, NULL));
    hub->thread = g_thread_new("hub", serve, hub);
  }
  return hub;
}

void cas_test_hub_free(CasTestHub *hub) {
  g_cancellable_cancel(hub->stop);
  if (hub->thread)
    g_thread_join(hub->thread);
  g_object_unref(hub->stop);
  g_object_unref(hub->socket);
  g_bytes_unref(hub->file);
  g_async_queue_unref(hub->requests);
  g_free(hub->astray);
  g_free(hub);
}

char *cas_test_hub_request(CasTestHub *hub, gboolean waits) {
  return waits ? g_async_queue_pop(hub->requests) : g_async_queue_try_pop(hub->requests);
}
