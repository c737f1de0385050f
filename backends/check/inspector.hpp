// Runs one launch in a GPU's shape, and judges each access that the kernel makes.
#pragma once

#include <deque>

#include "backends/check/memory.hpp"
#include "backends/check/threads.hpp"
#include "backends/cpu/kernels.hpp"
#include "dialect_inspector.h"

namespace trifid::check {

class Inspector final : public tf_inspector {
public:
    Inspector(const Launch &launch, Threads &fibres, bool stops_at_nan);
    Inspector(const Inspector &) = delete;
    Inspector &operator=(const Inspector &) = delete;
    ~Inspector();

    /// Throws BackendError for the first fault.
    void run(cpu::RunGroup kernel);

    bool read(const tf_access &access) override;
    bool write(const tf_access &access) override;
    bool lend(const tf_access &access) override;
    bool settle(const tf_access &access) override;
    bool share(const char *name, long long bytes, tf_place place, tf_region *region) override;
    bool barrier(tf_place place) override;
    bool enter(tf_place place) override;
    void leave_early(tf_place place) override;
    void abandon() override;

private:
    struct Region {
        std::string name;
        CheckedMemory *memory;
        bool may_change; ///< during this launch, under any name
        int line = 0;    ///< of its TF_SHARED; 0 for an argument
    };
    struct Loan {
        const tf_access *access;
        bool is_poison, was_stored;
    };

    void run_group(cpu::RunGroup kernel, const void *const *arguments);
    void become(int number);
    void check_barrier();

    [[nodiscard]] bool is_inside(const tf_access &access) const;
    [[nodiscard]] bool is_written(const tf_access &access) const;
    [[nodiscard]] std::byte *address_of(const tf_access &access) const;
    bool note_read(const tf_access &access, const char *verb);
    bool store_if_changed(Loan &loan);
    bool store(const tf_access &access);
    bool conclude(const Loan &loan);
    [[nodiscard]] bool races_with(const Touch &earlier) const;
    Touch touch_at(tf_place place);
    template <class Step> bool guarded(Step step);

    // Each records a fault or a suspicion, and returns false.
    bool fail(const std::string &message, bool is_race = false);
    bool fail_bounds(const tf_access &access, const char *verb);
    bool fail_race(const tf_access &access, const char *verb, const Touch &earlier, const char *earlier_verb);
    bool suspect_unwritten(const tf_access &access);
    [[nodiscard]] std::string heading(tf_place place) const;
    [[nodiscard]] std::string actor(std::uint32_t number, unsigned loop_count, std::size_t group) const;
    [[nodiscard]] std::string describe(const tf_access &access, const char *verb) const;

    const Launch &launch_;
    const Signature &signature_;
    Threads &fibres_;
    bool stops_at_nan_;
    std::vector<Region> regions_;
    std::uint64_t shared_bytes_ = 0;
    std::deque<CheckedMemory> shared_;
    std::vector<std::vector<Loan>> loans_; ///< for each thread
    std::vector<tf_place> barriers_;       ///< where each thread last paused
    std::vector<const char *> files_;
    std::vector<std::uint32_t> group_epochs_; ///< the first of each group so far
    std::uint32_t epoch_ = 0;
    unsigned poisons_ = 0;
    std::exception_ptr fault_;
    /// A read of what nothing wrote. Its thread stops, and the others go on in case it proves to be a race.
    std::string suspicion_;
    bool suspects_shared_ = false, has_lost_thread_ = false;
    Touch early_exit_{}; ///< the first item to leave its loop by break or return
};

} // namespace trifid::check
