"""A Bot API server on loopback, written from the API's rules, and the user's side of the chat."""

import json
import os
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from threading import Condition, Thread

SECRET = "made-up_" + "x7" * 12  # not of the shape that the secret filter knows
TOKEN = f"4242:{SECRET}"
CHAT, STRANGER = 5_000_000_001, 77
GROUP, SUPERGROUP = -4_000_000_001, -1_002_000_000_001
BOT = {"id": 4242, "is_bot": True, "first_name": "Vault", "username": "vault_bot"}


class Refusal(Exception):
    def __init__(self, status, description, **parameters):
        self.status = status
        self.body = {"ok": False, "error_code": status, "description": description, "parameters": parameters}


class Telegram:
    def __init__(self):
        self.queue, self.messages, self.files, self.calls, self.toasts = [], {}, {}, [], []
        self.faults = {}  # by method, what its next calls get: a Refusal, "hang up", or None for the usual
        self.update_ids, self._ids, self._presses = count(1000), count(1), set()
        self._known, self._wanted, self._arrived, self.url = {CHAT}, None, Condition(), ""
        self.privacy_mode, self.admin_of, self._upgraded = False, set(), {}

    def allow(self, *chats, more=""):
        file = Path(os.environ["GRAPHIFY_HOME"], "config", "config.toml")
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"telegram_url = {self.url!r}\ntelegram_chats = {list(chats)}\n{more}")

    # The user

    def write(self, text=None, chat=CHAT, **more):
        self._known.add(chat)
        message = {"message_id": next(self._ids), "date": 1, "chat": {"id": chat, "first_name": "Ana"}} | more
        is_for_bot = not text or text.startswith("/") or "reply_to_message" in more
        if chat < 0 and self.privacy_mode and chat not in self.admin_of and not is_for_bot:
            return
        self._add("message", message | ({"text": text} if text else {}))

    def join(self, chat):
        self.write(chat=chat, new_chat_members=[BOT])

    def upgrade(self, group, supergroup):
        """Each of the two chats gets a service message, in no fixed order."""
        self._upgraded[group] = supergroup
        self.write(chat=supergroup, migrate_from_chat_id=group)
        self.write(chat=group, migrate_to_chat_id=supergroup)

    def speak(self, content, **about):
        self.files[key := f"file{next(self._ids)}"] = content
        self.write(voice={"file_id": key, "duration": 3} | about)

    def press(self, label, message=None, chat=CHAT):
        message = message or self.last
        self._presses.add(key := str(next(self._ids)))
        shown = {"message_id": message["message_id"], "chat": {"id": chat}}
        self._add("callback_query", {"id": key, "message": shown, "data": message["buttons"].get(label, label)})

    @property
    def last(self):
        return self.messages[max(self.messages)]

    @property
    def texts(self):
        return [message["text"] for message in self.messages.values()]

    def _add(self, kind, content):
        with self._arrived:
            if not self._wanted or kind in self._wanted:
                self.queue.append({"update_id": next(self.update_ids), kind: content})
                self._arrived.notify_all()

    # The methods

    def getUpdates(self, offset=0, timeout=0, limit=100, allowed_updates=None):
        with self._arrived:
            self._wanted = self._wanted if allowed_updates is None else allowed_updates
            self.queue = [update for update in self.queue if update["update_id"] >= offset]
            self._arrived.wait_for(lambda: self.queue, min(timeout, 50))
            return self.queue[:limit]

    def getMe(self):
        return BOT | {"can_read_all_group_messages": not self.privacy_mode}

    def getChatMember(self, chat_id, user_id):
        if chat_id not in self._known or user_id != BOT["id"]:
            raise Refusal(400, "Bad Request: chat not found")
        return {"user": BOT, "status": "administrator" if chat_id in self.admin_of else "member"}

    def sendChatAction(self, chat_id, action):
        self._check_writable(chat_id)
        if action != "typing":
            raise Refusal(400, "Bad Request: wrong parameter action in request")
        return True

    def _check_writable(self, chat):
        if chat not in self._known:
            raise Refusal(400, "Bad Request: chat not found")
        if chat in self._upgraded:
            description = "Bad Request: group chat was upgraded to a supergroup chat"
            raise Refusal(400, description, migrate_to_chat_id=self._upgraded[chat])

    def sendMessage(self, chat_id, text, link_preview_options, reply_markup=None, message_id=None):
        self._check_writable(chat_id)
        if not text.strip() or len(text.encode("utf-16-le")) > 2 * 4096:
            raise Refusal(400, "Bad Request: message is too long")
        rows = reply_markup["inline_keyboard"] if reply_markup else []
        buttons = {button["text"]: button["callback_data"] for row in rows for button in row}
        if not all(1 <= len(data.encode()) <= 64 for data in buttons.values()):
            raise Refusal(400, "Bad Request: BUTTON_DATA_INVALID")
        key = message_id or next(self._ids)
        self.messages[key] = {"message_id": key, "chat": {"id": chat_id}, "text": text, "buttons": buttons}
        return self.messages[key]

    def editMessageText(self, **edit):
        if edit["message_id"] not in self.messages:
            raise Refusal(400, "Bad Request: message to edit not found")
        return self.sendMessage(**edit)

    def answerCallbackQuery(self, callback_query_id, text=""):
        if callback_query_id not in self._presses or len(text) > 200:
            raise Refusal(400, "Bad Request: query is too old and response timeout expired or query ID is invalid")
        self._presses.remove(callback_query_id)
        self.toasts.append(text)
        return True

    def getFile(self, file_id):
        if len(self.files[file_id]) > 20 << 20:
            raise Refusal(400, "Bad Request: file is too big")
        return {"file_id": file_id, "file_path": f"voice/{file_id}"}

    def answer(self, path, body):
        if path.startswith(f"/file/bot{TOKEN}/voice/"):
            return self.files[path.rpartition("/")[2]]
        bot, _, method = path.rpartition("/")
        if bot != f"/bot{TOKEN}":
            raise Refusal(401, "Unauthorized")
        self.calls.append(method)
        if fault := (self.faults.get(method) or [None]).pop(0):
            raise fault if isinstance(fault, Refusal) else ConnectionAbortedError
        return json.dumps({"ok": True, "result": getattr(self, method)(**json.loads(body))}).encode()


@contextmanager
def running_telegram(monkeypatch):
    telegram = Telegram()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            try:
                status, body = (
                    200,
                    telegram.answer(self.path, self.rfile.read(int(self.headers["content-length"] or 0))),
                )
            except Refusal as refusal:
                status, body = refusal.status, json.dumps(refusal.body).encode()
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST

        def handle(self):
            with suppress(ConnectionError):
                super().handle()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        telegram.url = f"http://127.0.0.1:{server.server_port}"
        telegram.allow(CHAT)
        monkeypatch.setenv("GRAPHIFY_TELEGRAM_TOKEN", TOKEN)
        try:
            yield telegram
        finally:
            server.shutdown()
