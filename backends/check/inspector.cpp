// Runs one launch in a GPU's shape, and judges each access that the kernel makes.
#include "backends/check/inspector.hpp"

#include <algorithm>

#include "backends/check/poison.hpp"

namespace trifid::check {
namespace {

constexpr std::uint64_t most_shared_bytes = 48 << 10; // CUDA's limit for memory that a kernel declares

std::size_t offset_of(const tf_access &access)
{
    return static_cast<std::size_t>(access.index) * static_cast<std::size_t>(access.bytes);
}

} // namespace

Inspector::Inspector(const Launch &launch, Threads &fibres, bool stops_at_nan)
    : launch_(launch), signature_(signature_of(launch)), fibres_(fibres), stops_at_nan_(stops_at_nan)
{
    threads = threads_for(launch);
    loans_.resize(static_cast<std::size_t>(threads));
    barriers_.resize(static_cast<std::size_t>(threads));
    for (std::size_t at = 0; at < launch.arguments.size(); at++) {
        const Memory *buffer = launch.arguments[at].buffer;
        bool may_change = false;
        for (std::size_t other = 0; other < launch.arguments.size(); other++)
            may_change |= launch.arguments[other].buffer == buffer && signature_.parameters[other].is_written();
        regions_.push_back(
            {signature_.parameters[at].name, static_cast<CheckedMemory *>(const_cast<Memory *>(buffer)), may_change});
    }
}

Inspector::~Inspector()
{
    for (const Region &region : regions_)
        if (region.memory != nullptr) region.memory->forget_histories();
}

void Inspector::run(cpu::RunGroup kernel)
{
    std::vector<tf_region> buffers(launch_.arguments.size());
    std::vector<const void *> arguments;
    for (const Argument &argument : launch_.arguments) {
        buffers[arguments.size()] = {static_cast<int>(arguments.size()), 0};
        arguments.push_back(argument.buffer != nullptr ? &buffers[arguments.size()] : argument.value);
    }
    const auto [width, height, depth] = launch_.groups;
    while (!fault_ && std::ssize(group_epochs_) < width * height * depth) run_group(kernel, arguments.data());
    if (!fault_ && !suspicion_.empty()) fail(suspicion_);
    if (fault_) std::rethrow_exception(fault_);
}

void Inspector::run_group(cpu::RunGroup kernel, const void *const *arguments)
{
    const std::int64_t at = std::ssize(group_epochs_), width = launch_.groups[0], height = launch_.groups[1];
    const tf_inspection inspection = {{at % width, at / width % height, at / width / height}, this};
    group_epochs_.push_back(++epoch_);
    has_lost_thread_ = false;
    for (CheckedMemory &memory : shared_) memory.clear();
    const std::function<void(int)> body = [&](int number) {
        become(number);
        kernel(inspection.group, arguments);
    };
    fibres_.start(threads, body);
    for (;; fibres_.resume([this](int number) { become(number); })) {
        if (!fault_ && !has_lost_thread_) check_barrier();
        if (!fault_ && suspects_shared_) fail(suspicion_);
        if (fault_ || has_lost_thread_ || fibres_.paused().empty()) return;
        epoch_++;
    }
}

void Inspector::become(int number)
{
    thread = item = number;
    loops = 0;
}

void Inspector::abandon()
{
    has_lost_thread_ = true;
    for (std::vector<Loan> &loans : loans_) loans.clear();
    fibres_.abandon(fault_ != nullptr);
}

bool Inspector::enter(tf_place place)
{
    return loops++ % 2 == 0 || guarded([&] {
               return fail(heading(place) + "nested loops: this TF_ITEMS is inside another, so a GPU would run only "
                                            "some of its items; make it a plain for loop");
           });
}

void Inspector::leave_early(tf_place place)
{
    guarded([&] {
        const Touch exit = touch_at(place);
        if (early_exit_.epoch != epoch_ || early_exit_.loops != exit.loops || exit.item < early_exit_.item)
            early_exit_ = exit;
        return true;
    });
}

/// No exception may leave a fibre.
template <class Step> bool Inspector::guarded(Step step)
{
    try {
        for (Loan &loan : loans_[thread]) // so that a statement sees what it has itself stored
            if (!store_if_changed(loan)) return false;
        return step();
    } catch (const std::exception &) {
        fault_ = std::current_exception();
        return false;
    }
}

bool Inspector::is_inside(const tf_access &access) const
{
    const auto count =
        static_cast<long long>(regions_[access.region].memory->size() / static_cast<std::size_t>(access.bytes));
    return access.index >= 0 && access.index < count;
}

bool Inspector::is_written(const tf_access &access) const
{
    const std::size_t offset = offset_of(access), bytes = access.bytes;
    return regions_[access.region].memory->first_unwritten(offset, bytes) == offset + bytes;
}

std::byte *Inspector::address_of(const tf_access &access) const
{
    return regions_[access.region].memory->data() + offset_of(access);
}

bool Inspector::read(const tf_access &access)
{
    return guarded([&] {
        if (!is_inside(access)) return fail_bounds(access, "reads");
        std::memcpy(access.value, address_of(access), access.bytes);
        return note_read(access, "reads") && (is_written(access) || suspect_unwritten(access));
    });
}

bool Inspector::write(const tf_access &access)
{
    return guarded([&] { return store(access); });
}

bool Inspector::lend(const tf_access &access)
{
    return guarded([&] {
        poison(access, poisons_++);
        const bool is_poison = !is_inside(access) || !regions_[access.region].memory->copy_written(
                                                         offset_of(access), access.bytes, access.value);
        std::memcpy(access.before, access.value, access.bytes);
        loans_[thread].push_back({&access, is_poison, false});
        return true;
    });
}

bool Inspector::settle(const tf_access &access)
{
    return guarded([&] {
        std::vector<Loan> &loans = loans_[thread];
        const auto place = std::ranges::find(loans, &access, &Loan::access);
        const Loan loan = *place;
        loans.erase(place);
        return conclude(loan);
    });
}

/// An element that kept its value was either read, or written with the same.
bool Inspector::conclude(const Loan &loan)
{
    const tf_access &access = *loan.access;
    if (loan.was_stored) return true;
    if (!is_inside(access)) return fail_bounds(access, "reads");
    return note_read(access, loan.is_poison ? "reads" : "uses") && (!loan.is_poison || suspect_unwritten(access));
}

bool Inspector::store_if_changed(Loan &loan)
{
    const tf_access &access = *loan.access;
    if (std::memcmp(access.value, access.before, access.bytes) == 0) return true;
    if (is_inside(access) && !is_written(access) && derives_from_poison(access))
        return note_read(access, "reads") && suspect_unwritten(access);
    loan.was_stored = true;
    const bool is_sound = store(access);
    std::memcpy(access.before, access.value, access.bytes);
    return is_sound;
}

bool Inspector::races_with(const Touch &earlier) const
{
    return earlier.epoch != 0 && (earlier.epoch < group_epochs_.back() ||
                                  (earlier.epoch == epoch_ && earlier.item != static_cast<std::uint32_t>(item)));
}

Touch Inspector::touch_at(tf_place place)
{
    auto file = std::ranges::find(files_, place.file);
    if (file == files_.end()) file = files_.insert(file, place.file);
    return {epoch_, static_cast<std::uint32_t>(item), static_cast<unsigned>(place.line) & 0xFFFFF,
            static_cast<unsigned>(file - files_.begin()) & 63, static_cast<unsigned>(loops) & 63};
}

bool Inspector::note_read(const tf_access &access, const char *verb)
{
    const Region &region = regions_[access.region];
    if (!region.may_change) return true;
    const Touch touch = touch_at(access.place);
    for (History &history : region.memory->histories(offset_of(access), access.bytes)) {
        if (races_with(history.write)) return fail_race(access, verb, history.write, "writes");
        auto &[first, second] = history.reads;
        if (!races_with(first))
            first = touch; // it replaces one that no later write could race with unless it also raced with this
        else if (first.epoch == epoch_)
            second = touch;
    }
    return true;
}

bool Inspector::store(const tf_access &access)
{
    if (!is_inside(access)) return fail_bounds(access, "writes");
    CheckedMemory &memory = *regions_[access.region].memory;
    const Touch touch = touch_at(access.place);
    for (History &history : memory.histories(offset_of(access), access.bytes)) {
        if (races_with(history.write)) return fail_race(access, "writes", history.write, "writes");
        for (const Touch &reading : history.reads)
            if (races_with(reading)) return fail_race(access, "writes", reading, "uses");
        history.write = touch;
    }
    if (early_exit_.epoch == epoch_ && early_exit_.loops == touch.loops && early_exit_.item < touch.item)
        return fail(heading(access.place) + "early exit: " + describe(access, "writes") +
                    ", which a CPU would skip, since item " + std::to_string(early_exit_.item) +
                    " leaves the loop of line " + std::to_string(early_exit_.line) +
                    "; use continue, not break or return");
    if (stops_at_nan_ && holds_nan(access))
        return fail(heading(access.place) + "NaN: " + describe(access, "writes NaN to") +
                    "; look at what that line reads, or use the device check to let NaN pass");
    std::memcpy(address_of(access), access.value, access.bytes);
    const int part = access.contents == TF_HOLDS_FLOATS ? 4 : access.contents == TF_HOLDS_DOUBLES ? 8 : access.bytes;
    for (int at = 0; at < access.bytes; at += part) // a complex number's parts are written one at a time
        if (access.before == nullptr ||
            std::memcmp(static_cast<char *>(access.value) + at, static_cast<char *>(access.before) + at, part) != 0)
            memory.mark_written(offset_of(access) + at, part);
    return true;
}

bool Inspector::share(const char *name, long long bytes, tf_place place, tf_region *region)
{
    return guarded([&] {
        auto known =
            std::ranges::find_if(regions_, [&](const Region &it) { return it.line == place.line && it.name == name; });
        if (known == regions_.end()) {
            if (shared_bytes_ + bytes > most_shared_bytes)
                return fail(heading(place) + "past a GPU's limit: " + name + " brings the group's memory to " +
                            std::to_string(shared_bytes_ + bytes) + " bytes, and the limit is " +
                            std::to_string(most_shared_bytes) + "; make TF_SHARED smaller");
            known = regions_.insert(known, {name, &shared_.emplace_back(bytes, shared_bytes_), true, place.line});
        }
        *region = {static_cast<int>(known - regions_.begin()), 0};
        return true;
    });
}

bool Inspector::barrier(tf_place place)
{
    return guarded([&] {
        if (loops % 2 == 1)
            return fail(heading(place) + "misplaced barrier: " + actor(item, loops, group_epochs_.size() - 1) +
                        " reaches TF_BARRIER inside TF_ITEMS; end the loop before it, and begin another after it");
        barriers_[thread] = place;
        fibres_.pause();
        return true;
    });
}

/// Either no thread waits, or all wait at one barrier.
void Inspector::check_barrier()
{
    const std::vector<int> &paused = fibres_.paused();
    if (paused.empty()) return;
    const tf_place place = barriers_[paused[0]];
    for (int number = 0; number < threads; number++) {
        if (number < std::ssize(paused) && paused[number] == number && barriers_[number].line == place.line) continue;
        fail(heading(place) + "misplaced barrier: " + actor(paused[0], 0, group_epochs_.size() - 1) +
             " waits at a TF_BARRIER that thread " + std::to_string(number) +
             " does not reach; let no return or branch that differs between threads come before it");
        return;
    }
}

} // namespace trifid::check
