// Compiles source with the system's C++ compiler, or finds it in the cache, and loads the result.
#include "backends/cpu/compiler.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <iterator>

#include "backends/disk_cache.hpp"

namespace trifid::cpu {
namespace {

[[noreturn]] void fail(const std::string &message)
{
    throw BackendError(BackendError::Kind::no_compiler, message);
}

std::string variable(const char *name, const char *otherwise)
{
    const char *value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : otherwise;
}

class TemporaryFolder {
public:
    TemporaryFolder() : path_(variable("TMPDIR", "/tmp") + "/trifid-XXXXXX")
    {
        if (mkdtemp(path_.data()) == nullptr)
            fail("cannot make a folder in " + variable("TMPDIR", "/tmp") +
                 " to compile a kernel in: " + std::strerror(errno) + "; set TMPDIR to one that can be written");
    }
    TemporaryFolder(const TemporaryFolder &) = delete;
    TemporaryFolder &operator=(const TemporaryFolder &) = delete;
    ~TemporaryFolder()
    {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] std::string file(const char *name) const { return std::filesystem::absolute(path_) / name; }

private:
    std::string path_;
};

std::string contents_of(const std::string &path)
{
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

/// Runs a program, with no shell, and with its output in `log`. Returns the errno of a failure to start it.
int run(std::vector<std::string> words, const std::string &log)
{
    std::string english = "LC_ALL=C";
    std::vector<char *> arguments, environment = {english.data()};
    arguments.reserve(words.size() + 1);
    for (std::string &word : words) arguments.push_back(word.data());
    for (char **entry = environ; *entry != nullptr; entry++)
        if (!std::string_view(*entry).starts_with("LC_ALL=")) environment.push_back(*entry);
    arguments.push_back(nullptr);
    environment.push_back(nullptr);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    // A compiler waits for its own children, which it cannot if it inherits an ignored SIGCHLD.
    posix_spawnattr_t attributes;
    sigset_t defaults;
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGCHLD);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    pid_t child = 0;
    const int error = posix_spawnp(&child, arguments[0], &files, &attributes, arguments.data(), environment.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    // The caller's own handler may take the exit status, so the output file is what shows success.
    while (error == 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
    return error;
}

std::string compile(const Signature &kernel, const std::string &text, const std::vector<std::string> &flags)
{
    const TemporaryFolder folder;
    const std::string source = folder.file("kernel.cpp"), library = folder.file("kernel.so"), log = folder.file("log");
    if (!(std::ofstream(source) << text << std::flush))
        fail("cannot write " + source + "; set TMPDIR to a folder with free space");
    const std::string chosen = variable("TRIFID_CXX", "");
    const auto compilers = chosen.empty() ? std::vector<std::string>{"c++", "g++", "clang++"} : std::vector{chosen};
    int error = 0;
    for (const std::string &compiler : compilers) {
        std::vector<std::string> words = {compiler, source, "-o", library};
        words.insert(words.end(), flags.begin(), flags.end());
        error = run(std::move(words), log);
        if (error != 0) continue;
        std::string made = contents_of(library);
        if (made.empty()) reject_source(contents_of(log), kernel, compiler);
        return made;
    }
    fail("kernel " + kernel.name + " needs a C++ compiler, and " + (chosen.empty() ? "c++" : chosen) +
         " cannot be run: " + std::strerror(error) + "; install g++ or clang++, or set TRIFID_CXX to one");
}

/// By the process's number and not "self", so that a debugger can open it too.
std::string path_of(int descriptor)
{
    std::error_code ignored;
    return "/proc" / std::filesystem::read_symlink("/proc/self", ignored) / "fd" / std::to_string(descriptor);
}

} // namespace

HostProgram::HostProgram(const Signature &kernel, const std::string &text, std::vector<std::string> flags)
    : Program(kernel)
{
    flags.insert(flags.end(), {"-std=c++17", "-shared", "-fPIC", "-pipe", "-fvisibility=hidden", "-fno-exceptions",
                               "-fno-math-errno", "-Wno-narrowing", "-Wno-psabi", "-Wno-format", "-Werror=return-type",
                               "-Werror=vla", "-Werror=frame-larger-than=524288", "-Wl,-z,defs"});
    utsname system{};
    uname(&system);
    std::string key = system.machine + (" " + variable("TRIFID_CXX", "c++"));
    for (const std::string &flag : flags) key += " " + flag;
    const DiskCacheEntry cached(key + "\n" + text);
    std::string library = cached.read(), problem;
    if (!library.empty() && load(library, problem)) return;
    library = compile(kernel, text, flags);
    if (!load(library, problem))
        fail("kernel " + kernel.name + " compiled, but cannot be loaded: " + problem +
             "; check that /proc is mounted, and that TRIFID_CXX is a compiler for this machine");
    cached.write(library);
}

HostProgram::~HostProgram()
{
    unload();
}

/// From memory, so that no folder need be writable or executable, and no other process can change it meanwhile.
bool HostProgram::load(const std::string &library, std::string &problem)
{
    descriptor_ = memfd_create("trifid-kernel", MFD_CLOEXEC);
    if (descriptor_ < 0 || write(descriptor_, library.data(), library.size()) != std::ssize(library)) {
        problem = std::strerror(errno);
    } else {
        handle_ = dlopen(path_of(descriptor_).c_str(), RTLD_NOW | RTLD_LOCAL);
        entry_ = handle_ != nullptr ? reinterpret_cast<RunGroup>(dlsym(handle_, "trifid_entry")) : nullptr;
        if (entry_ != nullptr) return true;
        if (const char *text = dlerror()) problem = text;
    }
    unload();
    return false;
}

void HostProgram::unload()
{
    if (handle_ != nullptr) dlclose(handle_);
    // The loader knows a library by its path, so the number stays taken if the library has stayed.
    const bool stayed = handle_ != nullptr && dlopen(path_of(descriptor_).c_str(), RTLD_NOW | RTLD_NOLOAD) != nullptr;
    if (descriptor_ >= 0 && !stayed) close(descriptor_);
    handle_ = nullptr;
    descriptor_ = -1;
}

} // namespace trifid::cpu
