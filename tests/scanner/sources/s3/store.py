"""A small S3 on loopback, for what SeaweedFS will not do: keep any key, and fail on request."""

import hashlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, quote, unquote

ROOT = "s3://bucket"
PAGE = 40
GRANT = """<AccessControlPolicy xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
<Owner><ID>anna</ID></Owner><AccessControlList><Grant><Permission>READ</Permission>
<Grantee xsi:type="Group"><URI>http://acs.amazonaws.com/groups/global/{}</URI></Grantee>
</Grant></AccessControlList></AccessControlPolicy>"""
BLOCKED = """<PublicAccessBlockConfiguration><IgnorePublicAcls>true</IgnorePublicAcls>
<RestrictPublicBuckets>true</RestrictPublicBuckets></PublicAccessBlockConfiguration>"""


def error(status, code):
    return status, f"<Error><Code>{code}</Code><Message>hunter2</Message></Error>".encode(), {}


def tag(content):
    return f'"{hashlib.md5(content).hexdigest()}"'


class Store(ThreadingHTTPServer):
    """`fault(request)` may give an answer in the place of the right one. Status 0 hangs up."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Request)
        self.objects, self.headers, self.groups, self.public = {}, {}, {}, set()
        self.requests, self.fault, self.is_blocked = [], lambda _: None, False

    def write(self, texts):
        self.objects |= {key: text.encode() for key, text in texts.items()}

    def asked(self, kind):
        return [key for each, key in self.requests if each == kind]

    def handle_error(self, *_):
        """Clients hang up whenever they end."""


class Request(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def respond(self):
        path, _, query = self.path.partition("?")
        self.key, self.query = unquote(path[len("/bucket/") :]), dict(parse_qsl(query, True))
        self.kind = next(iter(self.query), self.command.lower())
        if "Authorization" not in self.headers:
            self.kind = "anonymous"
        self.server.requests.append((self.kind, self.key))
        status, body, headers = self.server.fault(self) or self.answer()
        self.close_connection = not status or "Content-Length" in headers
        if status:
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else body)

    do_GET = do_HEAD = respond  # noqa: N815

    def answer(self):
        store, key = self.server, self.key
        if self.kind == "list-type":
            return 200, self.page().encode(), {}
        if self.kind == "publicAccessBlock":
            return (200, BLOCKED.encode(), {}) if store.is_blocked else error(403, "AccessDenied")
        if self.kind == "anonymous" and key not in store.public:
            return error(403, "AccessDenied")
        if (content := store.objects.get(key)) is None:
            return error(404, "NoSuchKey")
        if self.kind == "acl":
            return 200, GRANT.format(store.groups.get(key, "LogDelivery")).encode(), {}
        headers = {"ETag": tag(content), "Last-Modified": "Mon, 02 Mar 2026 08:00:00 GMT"}
        if wanted := self.headers["Range"]:
            first, last = map(int, wanted.removeprefix("bytes=").split("-"))
            headers["Content-Range"] = f"bytes {first}-{last}/{len(content)}"
            return 206, content[first : last + 1], headers
        return 200, content, headers | store.headers.get(key, {})

    def page(self):
        query, objects = self.query, self.server.objects
        after = bytes.fromhex(query.get("continuation-token", "")).decode()
        after = after or query.get("start-after", "")
        keys = sorted(key for key in objects if key.startswith(query["prefix"]) and key > after)
        some = keys[: min(PAGE, int(query["max-keys"]))]
        rows = "".join(
            f"<Contents><Key>{quote(key)}</Key><Size>{len(objects[key])}</Size>"
            f"<ETag>{tag(objects[key])}</ETag>"
            "<LastModified>2026-03-02T08:00:00.250Z</LastModified></Contents>"
            for key in some
        )
        if is_cut := some != keys:
            rows += f"<NextContinuationToken>{some[-1].encode().hex()}</NextContinuationToken>"
        rows += f"<IsTruncated>{str(is_cut).lower()}</IsTruncated><EncodingType>url</EncodingType>"
        return f"<ListBucketResult>{rows}</ListBucketResult>"

    def log_message(self, *_):
        pass
