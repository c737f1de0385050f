// Compiles source with the system's C++ compiler, or finds it in the cache, and loads the result.
#pragma once

#include "backends/backend.hpp"
#include "backends/cpu/kernels.hpp"

namespace trifid::cpu {

class HostProgram final : public Program {
public:
    /// `text` defines trifid_entry.
    HostProgram(const Signature &kernel, const std::string &text, std::vector<std::string> flags);
    ~HostProgram() override;

    [[nodiscard]] RunGroup entry() const { return entry_; }

private:
    bool load(const std::string &library, std::string &problem);
    void unload();

    int descriptor_ = -1;
    void *handle_ = nullptr;
    RunGroup entry_ = nullptr;
};

} // namespace trifid::cpu
