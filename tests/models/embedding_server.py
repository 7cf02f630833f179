"""A loopback server of embeddings, in Ollama's and OpenAI's form. Its model counts words, and knows three synonyms."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from zlib import crc32

SAME_MEANING = {"car": "automobile", "repair": "mechanic", "garage": "gearbox"}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append((self.path, self.headers["Authorization"], body["input"]))
        vectors = [self.vector(text) for text in body["input"]]
        data = [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)]
        fine = 200, {"embeddings": vectors} if self.path == "/api/embed" else {"data": data[::-1]}
        status, answer = (server.answers.pop(0) if server.answers else None) or fine
        self.send_response(status)
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def vector(self, text):
        vector = [0] * self.server.size
        for word in text.rpartition(": ")[2].lower().replace(".", "").split():
            vector[crc32((self.server.salt + SAME_MEANING.get(word, word)).encode()) % len(vector)] += 1
        return vector

    def log_message(self, *_):
        pass


@contextmanager
def embedding_server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answers, server.size, server.salt = [], [], 512, ""
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
