"""What the rig's small HTTPS servers share."""
import http.server
import os
import ssl
import sys
import threading
import time


class Server(http.server.ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, address):
        if not isinstance(sys.exc_info()[1], OSError):
            super().handle_error(request, address)


def serve(handler, cluster, out):
    """With the cluster's own certificate, until the parent process ends. Writes its port to OUT/port."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(cluster / "ca.crt", cluster / "tls.key")
    server = Server(("127.0.0.1", 0), handler)
    server.socket = tls.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    (out / "port.new").write_text(str(server.server_port))
    (out / "port.new").rename(out / "port")
    parent = os.getppid()
    while os.getppid() == parent:
        time.sleep(0.5)
