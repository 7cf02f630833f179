"""One conversation between the real Claude Code and a scripted API. Run this inside a network namespace.

It reads {"client", "flags", "ip", "turns": [{"prompt", "replies"}]}, and prints each turn's requests and events.
A reply is text, or a tool's name and its input.
"""

import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

FLAGS = "-p --verbose --input-format stream-json --output-format stream-json --permission-mode default"
PATIENCE = 90  # seconds
NOTED = "<the id last noted>"  # in a reply, it is read from the request as a model would

numbers = count()


class Api(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        reply = self.server.replies.pop(0) if self.server.replies else "Done."
        if ids := re.findall(r"\\n- (m[0-9a-f]{10})\b", json.dumps(request["messages"])):
            reply = json.loads(json.dumps(reply).replace(NOTED, ids[-1]))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events_for(reply, request["model"]):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *arguments):
        pass


def events_for(reply, model):
    name, usage = f"{os.getpid()}_{next(numbers)}", {"input_tokens": 1, "output_tokens": 1}
    if isinstance(reply, str):
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}, "end_turn"
    else:
        block = {"type": "tool_use", "id": f"toolu_{name}", "name": reply[0], "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(reply[1])}, "tool_use"
    message = {"id": f"msg_{name}", "type": "message", "role": "assistant", "model": model, "content": []}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


def take_turn(client, api, prompt, replies):
    api.requests, api.replies, events = [], replies, []
    print(json.dumps({"type": "user", "message": {"role": "user", "content": prompt}}), file=client.stdin, flush=True)
    for line in client.stdout:
        events.append(json.loads(line))
        if events[-1]["type"] == "result":
            return {"requests": api.requests, "events": events}
    sys.exit(f"the client stopped after {events}")


def main():
    script = json.load(sys.stdin)
    subprocess.run([script["ip"], "link", "set", "lo", "up"], check=True)
    api = ThreadingHTTPServer(("127.0.0.1", 0), Api)
    threading.Thread(target=api.serve_forever, daemon=True).start()
    environment = os.environ | {"ANTHROPIC_BASE_URL": f"http://127.0.0.1:{api.server_port}"}
    command, pipe = [script["client"], *FLAGS.split(), *script["flags"]], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8", env=environment) as client:
        (timer := threading.Timer(PATIENCE, client.kill)).daemon = True
        timer.start()
        turns = [take_turn(client, api, **turn) for turn in script["turns"]]
        client.communicate()
    json.dump(turns, sys.stdout)


if __name__ == "__main__":
    main()
