// Downloads files from one site, or its mirror: with progress, retries and resuming.
#include "fetch/site.hpp"

#include <fcntl.h>

#include <fstream>
#include <iomanip>
#include <optional>
#include <thread>

#include "io/descriptor.hpp"
#include "io/numbers.hpp"

namespace trifid {
namespace {

namespace fs = std::filesystem;

constexpr int most_retries = 4;
constexpr double first_pause = 0.25, longest_pause = 60, notable_bytes = 1e9;

std::string variable(const std::string &name)
{
    const char *value = std::getenv(name.c_str());
    return value != nullptr ? value : "";
}

/// Less any name and password, with the path that follows it.
std::string after_scheme(const std::string &root)
{
    const std::string rest = root.substr(root.find("://") + 3);
    return rest.substr(rest.substr(0, rest.find('/')).rfind('@') + 1);
}

std::string host_of(const std::string &root)
{
    const std::string rest = after_scheme(root);
    return lower_case(rest.substr(0, rest.starts_with('[') ? rest.find(']') + 1 : rest.find_first_of(":/")));
}

/// A default entry is for anyone, and is not sent.
std::pair<std::string, std::string> netrc_login(const std::string &host)
{
    std::ifstream file(variable("NETRC").empty() ? variable("HOME") + "/.netrc" : variable("NETRC"));
    std::pair<std::string, std::string> login;
    bool is_its_entry = false;
    for (std::string key, value; file >> key;) {
        if (key.starts_with('#')) std::getline(file, value);
        if (key == "default") is_its_entry = false;
        if (!is_among(key, " machine login password account ") || !(file >> std::quoted(value))) continue;
        if (key == "machine") is_its_entry = is_among(lower_case(value), text(" ", host, " www.", host, " "));
        if (is_its_entry && key == "login") login.first = value;
        if (is_its_entry && key == "password") login.second = value;
    }
    return login;
}

bool is_web_page(const fs::path &path)
{
    char first = 0;
    std::ifstream file(path, std::ios::binary);
    while (file >> first && std::string_view("\xEF\xBB\xBF").find(first) != std::string_view::npos) {
    }
    return first == '<';
}

bool is_passing(const HttpReply &reply)
{
    return !reply.failure.empty() || reply.status >= 500 || reply.status == 408 || reply.status == 416 ||
           reply.status == 429;
}

} // namespace

Site::Site(std::string name, const std::string &root, const Progress &progress, Warnings &warnings)
    : name_(std::move(name)), root_(variable("TRIFID_MIRROR_" + name_)), progress_(progress), warnings_(warnings)
{
    if (root_.empty()) root_ = root;
    require(root_.starts_with("http://") || root_.starts_with("https://"),
            text("TRIFID_MIRROR_", name_, " is not a web address; begin it with https:// or http://"));
    while (root_.ends_with('/') && !root_.ends_with("://")) root_.pop_back();
}

std::string Site::url(const std::string &path) const
{
    return printable(root_.substr(0, root_.find("://") + 3) + after_scheme(root_) + path);
}

void Site::pause(double seconds) const
{
    constexpr double slice = 0.05;
    for (int k = 0; k < seconds / slice; k++) {
        progress_.named("waiting to try again").report(0);
        std::this_thread::sleep_for(std::chrono::duration<double>(slice));
    }
}

/// A part is carried on from only if the server can tell that the file is still the same.
HttpReply Site::attempt(const std::string &path, const fs::path &part, bool &has_grown)
{
    const std::string tag_path = part.string() + ".tag";
    std::string tag, task = "downloading " + part.stem().string();
    std::getline(std::ifstream(tag_path), tag);
    std::error_code absent;
    const std::uintmax_t before = !tag.empty() && fs::exists(part, absent) ? fs::file_size(part) : 0;
    std::optional<Descriptor> file;
    double done = 0, whole = NAN;
    bool is_misplaced = false;
    const auto begin = [&](const HttpReply &reply) {
        const bool goes_on = reply.status == 206;
        is_misplaced = goes_on && !reply.header("content-range").starts_with(text("bytes ", before, "-"));
        done = goes_on ? static_cast<double>(before) : 0;
        whole = done + parse_number(reply.header("content-length"));
        if (whole > notable_bytes) {
            task += ", of " + bytes_text(whole);
            warnings_.add(text(url(path), " is ", bytes_text(whole)));
        }
        if (whole - done > static_cast<double>(fs::space(part.parent_path()).available))
            throw Error(TRIFID_ERROR_FILE, text(url(path), " is ", bytes_text(whole),
                                                ", which the cache's disk has no room for; set TRIFID_CACHE_DIR"));
        progress_.named(task.c_str()).report(0);
        file.emplace(open(part.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | (goes_on ? O_APPEND : O_TRUNC), 0666));
        const std::string etag = reply.header("etag");
        if (!goes_on)
            std::ofstream(tag_path) << (etag.empty() || etag.starts_with("W/") ? reply.header("last-modified") : etag);
    };
    HttpRequest request = {.url = root_ + path, .take = [&](const HttpReply &reply, std::string_view bytes) {
                               if (!bytes.empty() && (reply.status == 200 || reply.status == 206)) {
                                   if (!file) begin(reply);
                                   if (!is_misplaced && !file->write(bytes))
                                       throw Error(TRIFID_ERROR_FILE,
                                                   text("cannot write ", printable(part.string()), ": ",
                                                        std::generic_category().message(errno), "; check its disk"));
                                   done += static_cast<double>(bytes.size());
                               }
                               progress_.named(task.c_str()).report(whole > 0 ? done / whole : 0);
                           }};
    if (before > 0) request.headers = {text("Range: bytes=", before, "-"), "If-Range: " + tag};
    HttpReply reply = session_.exchange(request);
    if (is_misplaced) reply.status = 416;
    if (reply.status == 416) fs::remove(part);
    if (reply.status == 200 && reply.failure.empty() && !file) std::ofstream(part).flush();
    has_grown = before > 0 && reply.status == 206 && done > static_cast<double>(before);
    return reply;
}

void Site::refuse(const std::string &path, const HttpReply &reply) const
{
    const std::string problem =
        reply.status == 0
            ? text("cannot be reached (", reply.failure, "); check the network, or set TRIFID_MIRROR_", name_)
        : !reply.failure.empty() ? text("was cut short each time (", reply.failure, "); run this again to go on")
        : reply.status == 403 && name_ == "HITRAN"
            ? "was refused, since HITRAN's daily limit has been reached; try tomorrow"
        : name_ == "HITEMP" && (reply.status == 401 || reply.status == 403)
            ? "was refused to this login; check it at hitran.org"
            : text("was answered with HTTP status ", reply.status, "; try later");
    throw Error(TRIFID_ERROR_FILE, text(url(path), " ", problem));
}

bool Site::download(const std::string &path, const fs::path &to)
{
    if (fs::exists(to)) return true;
    const fs::path part = to.string() + ".part";
    HttpReply reply;
    for (int retries = 0;; retries++) {
        bool has_grown = false;
        reply = attempt(path, part, has_grown);
        if (has_grown) retries = 0;
        if (!is_passing(reply) || retries == most_retries) break;
        pause(std::fmin(std::fmax(parse_number(reply.header("retry-after")), std::ldexp(first_pause, retries)),
                        longest_pause));
    }
    if (reply.status == 404) return false;
    if (is_passing(reply) || (reply.status != 200 && reply.status != 206)) refuse(path, reply);
    fs::remove(part.string() + ".tag");
    if (is_web_page(part)) {
        fs::remove(part);
        throw Error(
            TRIFID_ERROR_FORMAT,
            text(url(path), " gave a web page in place of data; ",
                 name_ == "HITEMP" ? "check the login" : "check that the network needs no login, or try later"));
    }
    fs::rename(part, to);
    return true;
}

void Site::log_in()
{
    const std::string host = host_of(root_), page = "/login/";
    auto [email, password] = std::pair(variable("TRIFID_HITEMP_EMAIL"), variable("TRIFID_HITEMP_PASSWORD"));
    if (email.empty() && password.empty()) std::tie(email, password) = netrc_login(host);
    require(!email.empty() && !password.empty(),
            text("HITEMP needs a login; set TRIFID_HITEMP_EMAIL and TRIFID_HITEMP_PASSWORD, or put ", printable(host),
                 " in .netrc"));
    require(root_.starts_with("https:") || is_among(host, " localhost 127.0.0.1 [::1] "),
            "a login is never sent in the clear; give TRIFID_MIRROR_HITEMP an https address");
    HttpRequest request = {.url = root_ + page, .take = [&](const HttpReply &, std::string_view) {
                               progress_.named("logging in").report(0);
                           }};
    HttpReply reply = session_.exchange(request);
    for (int retries = 0; is_passing(reply) && retries < most_retries; retries++) {
        pause(std::ldexp(first_pause, retries));
        reply = session_.exchange(request);
    }
    if (is_passing(reply) || reply.status != 200) refuse(page, reply);
    request.headers = {"Referer: " + url(page)};
    request.form = {{"csrfmiddlewaretoken", session_.cookie("csrftoken")}, {"email", email}, {"password", password}};
    reply = session_.exchange(request);
    if (reply.status == 200) reply.status = 403; // it is the form again
    if (reply.status != 302) refuse(page, reply);
}

} // namespace trifid
