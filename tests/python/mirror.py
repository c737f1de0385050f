"""A server on loopback that answers as HITRAN, HITEMP, ExoMol and AER do, from the reference files."""

import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

#: By the global number of each molecule's first isotopologue.
LISTS = {
    "1": "hitran/h2o_7iso_0-25427.par",
    "7": "hitran/co2_12iso_0-14044.par",
    "26": "hitran/co_3iso_2000-2300.par",
    "32": "hitran/ch4_211_2833-3246.par",
    "36": "hapi/O2.data",
}
SET = "/db/CO/12C-16O/Li2015/12C-16O__Li2015"
EMAIL, PASSWORD = "user@example.org", "p&ss wörd=1"


def real_files(data):
    lines, physics = data / "lines", data / "physics"
    files = {
        "/files/HITEMP/bzip2format/13_HITEMP2020.par.bz2": lines / "hitemp/13_HITEMP2020.par.bz2",
        "/data/CIA/main/N2-N2_2021.cia": physics / "cia/N2-N2_2011.cia",
        "/data/CIA/CO2-CO2_2018.cia": physics / "cia/CO2-CO2_2018.cia",
        "/data/CIA/main/H2-H2_2011.cia": physics / "cia/H2-H2_thinned.cia",
        "/AER-RC/MT_CKD_H2O/master/data/absco-ref_wv-mt-ckd.nc": physics / "continuum/absco-ref_wv-mt-ckd.nc",
    }
    for path in (lines / "exomol").iterdir():
        files[("/db/CO/12C-16O/" if path.suffix == ".broad" else "/db/CO/12C-16O/Li2015/") + path.name] = path
    replies = {url: path.read_bytes() for url, path in files.items()}
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as water:
        water.write(lines / "hitran/h2o_2iso_2000-2100.par", "01_2000-2250_HITEMP2010.par")
    replies["/files/HITEMP/HITEMP-2010/H2O_line_list/01_02000-02250_HITEMP2010.zip"] = archive.getvalue()
    listed = [{"url": "exomol.com" + url, "size": len(reply)} for url, reply in replies.items() if url.startswith(SET)]
    sets = {"Li2015": {"files": listed, "recommended": True}}
    sets["Old"] = {"files": [{"url": "exomol.com/db/CO/12C-16O/Old/12C-16O__Old.def"}]}
    replies["/api/"] = json.dumps({"(12C)(16O)": {"molecule": "CO", "linelist": sets}}).encode()
    return replies


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, status, body=b"", cut=None, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body[:cut])

    def lines(self, query):
        name = LISTS.get(query["iso_ids_list"][0].split(",")[0])
        records = (self.server.data / "lines" / name).read_bytes().splitlines(True) if name else []
        low, high = float(query["numin"][0]), float(query["numax"][0])
        asked, own = query["request_params"][0].lower().split(",")[1:], []
        if name and 6200 <= low < high <= 6500 and "co2" in name:
            table = self.server.data / "physics/shapes/CO2_sdv.data"
            records, own = (
                table.read_bytes().splitlines(),
                json.loads(table.with_suffix(".header").read_text())["extra"],
            )

        def as_asked(record):
            values = dict(zip(own, record[161:].split(b","), strict=False))
            return b",".join([record[:160], *(values.get(column, b"#") for column in asked)]) + b"\n"

        return b"".join(as_asked(record) for record in records if low <= float(record[3:15]) <= high) or None

    def do_GET(self):
        url, mirror = urlsplit(self.path), self.server
        mirror.log.append((self.path, dict(self.headers)))
        if url.path == "/login/":
            return self.answer(200, b"<html>", Set_Cookie="csrftoken=abc; Path=/")
        if "HITEMP" in url.path and "session=yes" not in self.headers.get("Cookie", ""):
            return self.answer(200, b"<!DOCTYPE html>")
        body = self.lines(parse_qs(url.query)) if url.path == "/lbl/api" else mirror.replies.get(url.path)
        if body is None:
            return self.answer(404, b"<html>")
        if (fault := mirror.faults.pop(0) if mirror.faults else {}).get("status"):
            return self.answer(**fault)
        if url.path == "/lbl/api":
            return self.answer(200, body, **fault)
        tag = f'"{len(body)}"'
        if "Range" not in self.headers or self.headers["If-Range"] != tag:
            return self.answer(200, body, ETag=tag, **fault)
        first = int(self.headers["Range"][6:-1])
        return self.answer(206, body[first:], Content_Range=f"bytes {first}-{len(body) - 1}/{len(body)}", **fault)

    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        right = {"csrfmiddlewaretoken": ["abc"], "email": [EMAIL], "password": [PASSWORD]}
        if form == right and "csrftoken=abc" in self.headers["Cookie"] and self.headers["Referer"]:
            return self.answer(302, Location="/profile/", Set_Cookie="session=yes; Path=/")
        return self.answer(200, b"<html>")


class Mirror(ThreadingHTTPServer):
    """`faults` are keywords of `answer`, for the next requests for data."""

    def __init__(self, data):
        super().__init__(("127.0.0.1", 0), Handler)
        self.data, self.replies, self.log, self.faults = data, real_files(data), [], []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def environment(self, cache):
        root = f"http://127.0.0.1:{self.server_port}"
        return {f"TRIFID_MIRROR_{site}": root for site in ("HITRAN", "HITEMP", "EXOMOL", "AER")} | {
            "TRIFID_CACHE_DIR": str(cache),
            "TRIFID_HITEMP_EMAIL": EMAIL,
            "TRIFID_HITEMP_PASSWORD": PASSWORD,
            "no_proxy": "*",
        }
